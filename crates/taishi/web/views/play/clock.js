// The game clock. It runs only while the game is on the screen.

import { byId, write } from "../dom.js";
import { text } from "../../i18n/strings.js";

/**
 * @import {Side} from "../../transport/engine.js"
 * @import {Clock} from "../../model/library.js"
 * @import {TreeNode} from "../../model/tree.js"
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
  control: [minutes, increment, byoyomi],
  black: 60000 * minutes,
  white: 60000 * minutes,
  increment: 1000 * increment,
  byoyomi: 1000 * byoyomi,
  spent: 0,
});

/** @type {(clock: Clock, side: Side) => boolean} */
export const hasFallen = (clock, side) => clock.spent >= clock[side] + clock.byoyomi;

/**
 * Ends a side's turn, and gives the time that it took.
 * @type {(clock: Clock, side: Side) => number}
 */
export function pressClock(clock, side) {
  const spent = Math.round(clock.spent);
  clock[side] = Math.max(clock[side] - spent, 0) + clock.increment;
  clock.spent = 0;
  return spent;
}

/**
 * Takes moves back. Each side has what it had before them, or what it has now if that is less.
 * @type {(clock: Clock, moves: TreeNode[]) => void}
 */
export function turnBack(clock, moves) {
  for (const { side, time } of moves) clock[side] -= Math.max(clock.increment - (time ?? 0), 0);
  clock.spent = 0;
}

/** @type {(clock: Clock | null, mover: Side, isRunning: boolean) => void} */
export function showClocks(clock, mover, isRunning) {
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
    face.classList.toggle("running", isRunning && side === mover);
    face.classList.toggle("low", seconds <= 10);
  }
}
