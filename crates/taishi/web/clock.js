// The game clock. It runs only while the game is on the screen.

import { byId } from "./dom.js";

/**
 * @import {Side} from "./api.js"
 * @import {Clock} from "./state.js"
 */

/** Minutes, seconds of increment, and seconds of byoyomi. */
export const TIME_CONTROLS = [
  [1, 0, 0],
  [3, 2, 0],
  [5, 5, 0],
  [10, 0, 0],
  [10, 0, 10],
  [15, 0, 30],
  [30, 0, 60],
];

/** @type {(control: number[]) => Clock} */
export const newClock = ([minutes, increment, byoyomi]) => ({
  black: 60000 * minutes,
  white: 60000 * minutes,
  increment: 1000 * increment,
  byoyomi: 1000 * byoyomi,
  spent: 0,
});

/** @type {(clock: Clock, side: Side) => boolean} */
export const hasFallen = (clock, side) => clock.spent >= clock[side] + clock.byoyomi;

/** @type {(clock: Clock, side: Side) => void} */
export function pressClock(clock, side) {
  clock[side] = Math.max(clock[side] - clock.spent, 0) + clock.increment;
  clock.spent = 0;
}

/** @type {(clock: Clock | null, mover: Side | undefined, isRunning: boolean) => void} */
export function showClocks(clock, mover, isRunning) {
  for (const player of [byId("player-top"), byId("player-bottom")]) {
    const face = player.children[3];
    const side = player.dataset.side === "black" ? "black" : "white";
    const main = clock ? clock[side] - (side === mover ? clock.spent : 0) : 0;
    const seconds = Math.ceil(Math.max(main > 0 ? main : main + (clock?.byoyomi ?? 0), 0) / 1000);
    face.textContent = clock ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "";
    face.classList.toggle("running", isRunning && side === mover);
    face.classList.toggle("low", seconds <= 10);
  }
}
