// This tab's count of the game's clock, and the clock's two faces. Only the game's writer counts, so no second
// counts twice. It uses the browser's steady timer, which a change of the computer's date does not move.

import { text } from "../../i18n/text.js";
import { isSameRevision } from "../../model/ancestry.js";
import { isHuman, moverIn } from "../../model/game.js";
import { library } from "../../storage/library.js";
import { byId, part, write } from "../dom.js";

/** @import {Clock, Item} from "../../model/types.js" */

/** How often the count is stored, in milliseconds. */
const BEAT = 1000;
/** After a longer gap between two readings, the computer was asleep and nobody was thinking. */
const LONGEST_GAP = 2000;

/**
 * The turn that is being counted. A new revision of the game starts a new count.
 * @type {{game: Item, spent: number, stored: number, readAt: number} | null}
 */
let count = null;

/** @param {Item} game */
const countOf = (game) =>
  count?.game.id === game.id && isSameRevision(count.game.ancestry, game.ancestry) ? count : null;

/**
 * A game's clock as it stands now.
 * @type {(game: Item) => Clock | null}
 */
export function clockOf(game) {
  const clock = game.match?.clock ?? null;
  return clock && { ...clock, spent: Math.max(clock.spent, countOf(game)?.spent ?? 0) };
}

/** Taishi's own count is never stored, since its thought starts afresh after any interruption. */
function storeCount() {
  const game = count && library.shelf.item(count.game.id);
  if (!count || !game || !countOf(game) || !isHuman(game, moverIn(game))) return;
  count.stored = count.spent;
  library.count(game.id, Math.round(count.spent));
}

/**
 * Counts the time since the last call for the game whose clock is running, if any is.
 * @param {Item | null} game
 */
export function countTime(game) {
  const now = performance.now();
  if (count) {
    count.spent += now - count.readAt < LONGEST_GAP ? now - count.readAt : 0;
    count.readAt = now;
  }
  const goesOn = game && countOf(game);
  if (!goesOn || goesOn.spent - goesOn.stored >= BEAT) storeCount();
  if (goesOn) return;
  const spent = game?.match?.clock?.spent ?? 0;
  count = game && { game, spent, stored: spent, readAt: now };
}

/** @type {(game: Item, isRunning: boolean) => void} */
export function showClocks(game, isRunning) {
  const clock = clockOf(game);
  for (const strip of [byId("player-top"), byId("player-bottom")]) {
    const side = strip.dataset.side === "black" ? "black" : "white";
    const isMover = side === moverIn(game);
    const main = clock ? clock[side] - (isMover ? clock.spent : 0) : 0;
    const byoyomi = clock?.byoyomi ?? 0;
    const seconds = Math.ceil(Math.max(main > 0 ? main : main + byoyomi, 0) / 1000);
    const face = part(strip, "time");
    write(face, clock ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "");
    write(
      part(strip, ".byoyomi"),
      byoyomi ? text(main > 0 ? "thenByoyomi" : "inByoyomi", byoyomi / 1000) : "",
    );
    face.classList.toggle("running", isRunning && isMover);
    face.classList.toggle("low", seconds <= 10);
  }
}
