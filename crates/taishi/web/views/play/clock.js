// This window's watch on the game's clock, and the clock's two faces.

import { text } from "../../i18n/strings.js";
import { BEAT, counted } from "../../model/clock.js";
import { edit } from "../../model/storage/library.js";
import { byId, write } from "../dom.js";

/**
 * @import {Side} from "../../transport/engine.js"
 * @import {Clock} from "../../model/clock.js"
 * @import {Item} from "../../model/item.js"
 */

/** @type {{item: Item, since: number} | null} */
let watch = null;

/**
 * A game's clock as it stands now.
 * @param {Item} item
 */
export function clockOf(item) {
  const clock = item.match?.clock ?? null;
  return clock && watch?.item === item ? counted(clock, watch.since, Date.now()) : clock;
}

/**
 * Changes a game, with its clock counted up to now.
 * @type {(item: Item, change?: (item: Item, now: number) => void) => void}
 */
export function changeGame(item, change) {
  const [since, now] = [watch?.item === item && watch.since, Date.now()];
  edit(item, (game) => {
    const { tree, match } = game;
    if (since && match?.clock && tree.tip > 0 && !tree.ending) match.clock = counted(match.clock, since, now);
    change?.(game, now);
  });
}

/**
 * Says which game's clock is running in sight of this window, if any is.
 * @param {Item | null} item
 */
export function watchClock(item) {
  const isDue = Date.now() - (item?.match?.clock?.countedUntil ?? 0) >= BEAT;
  if (watch && (watch.item !== item || isDue)) changeGame(watch.item);
  if (watch?.item !== item) watch = item && { item, since: Date.now() };
}

/** @type {(clock: Clock | null, mover: Side) => void} */
export function showClocks(clock, mover) {
  for (const player of [byId("player-top"), byId("player-bottom")]) {
    const [, , , period, face] = player.children;
    const side = player.dataset.side === "black" ? "black" : "white";
    const [main, byoyomi] = [
      clock ? clock[side] - (side === mover ? clock.spent : 0) : 0,
      clock?.byoyomi ?? 0,
    ];
    const seconds = Math.ceil(Math.max(main > 0 ? main : main + byoyomi, 0) / 1000);
    write(face, clock ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "");
    write(period, byoyomi ? text(main > 0 ? "thenByoyomi" : "inByoyomi", byoyomi / 1000) : "");
    face.classList.toggle("running", !!watch && side === mover);
    face.classList.toggle("low", seconds <= 10);
  }
}
