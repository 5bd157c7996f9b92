// What the engine has said about positions: their pieces, their legal moves and their results.

import { gameAt, keyOf } from "../model/tree.js";
import { ask } from "../transport/engine.js";
import { update } from "./state.js";

/** @import {Position, Spot} from "../model/types.js" */

const MAX_KEPT = 2000;
/** The answer takes a millisecond, unless the server is busy with a large import. */
const PATIENCE = 10000;

/** @type {Map<string, Position | null>} */
const known = new Map();

/**
 * The position at a spot, if it is known. Otherwise it is asked for, and the page is updated when it comes.
 * @type {(spot: Spot) => Position | undefined}
 */
export function positionAt(spot) {
  const key = keyOf(spot);
  if (!known.has(key)) {
    if (known.size > MAX_KEPT) known.clear();
    known.set(key, null);
    ask("position", gameAt(spot), { patience: PATIENCE }).then((position) => {
      known.set(key, position);
      update();
    });
  }
  return known.get(key) ?? undefined;
}
