// What the opponent would do if it were their move, for the user who asks.

import { text, words } from "../../i18n/text.js";
import { gameAt, keyOf, newTree } from "../../model/tree.js";
import { positionAt } from "../../state/positions.js";
import { onBoard, onUpdate, state, update } from "../../state/state.js";
import { ask, Slot } from "../../transport/engine.js";
import { board } from "../board.js";
import { button, byId } from "../dom.js";
import { Finding } from "../finding.js";

/**
 * @import {Position} from "../../model/types.js"
 * @import {Line} from "../../state/lines.js"
 */

const SHOWN_PLIES = 5;
const slot = new Slot();
const finding = new Finding(byId("threat-line"));
let isWanted = false;
/**
 * It is null if there is no threat, and undefined until that is known.
 * @type {Line | null | undefined}
 */
let threat;

/** The position on the board, or while a threat is followed, the position that it is a threat in. */
const threatened = () => state.line?.line.passedAt ?? onBoard();

/** @type {(position: Position, signal: AbortSignal) => Promise<void>} */
async function findThreat({ sfen, turn }, signal) {
  const passedAt = threatened();
  const found = (await ask("threat", gameAt(passedAt), { signal })).lines.at(0);
  const passed = sfen.replace(/ [bw] /, turn === "black" ? " w " : " b ");
  threat = found
    ? {
        title: words("threatIs", found.score),
        from: { tree: newTree(passed, passedAt.tree.rules), cursor: 0 },
        moves: found.moves.slice(0, SHOWN_PLIES),
        passedAt,
      }
    : null;
  update();
}

button("threat").onclick = () => {
  isWanted = !isWanted;
  update();
};

onUpdate(() => {
  const position = positionAt(threatened());
  const key = isWanted && state.mode === "study" && position && !position.ending ? keyOf(threatened()) : "";
  if (key !== slot.key) threat = undefined;
  slot.want(key, position && ((signal) => findThreat(position, signal)));
  button("threat").ariaPressed = String(isWanted);
  const sentence = threat === null ? text(position?.check ? "threatIsCheck" : "noThreat") : "";
  finding.show(sentence, threat ? [threat] : []);
  const first = state.line?.line.passedAt ? undefined : threat?.moves[0];
  board.showArrows("threat", first ? [{ move: first.move, kind: "danger" }] : []);
});
