// How the moves of an exercise are judged: against its solution, or in an ending by the tables.

import { moveName } from "../../i18n/phrases.js";
import { inLanguage, words } from "../../i18n/text.js";
import { gameAt, movesTo } from "../../model/tree.js";
import { ask } from "../../transport/engine.js";

/**
 * @import {Game, Move, SolvedMove, Spot, Usi} from "../../model/types.js"
 * @import {Exercise} from "./exercises.js"
 * @import {Puzzle} from "./puzzle.js"
 * @typedef {Pick<Puzzle, "judge" | "answer">} Goal
 */

/** The engine's reply to a wrong move gets this byoyomi, in milliseconds. */
const THOUGHT = 600;
const SHOWN_REPLIES = 3;

/** @type {(spot: Spot, moves: {move: Usi}[]) => Game} */
function gameAfter(spot, moves) {
  const all = [...movesTo(spot), ...moves].map(({ move }) => move);
  return { ...gameAt(spot), position: `${spot.tree.start} moves ${all.join(" ")}` };
}

/** @type {(spot: Spot, moves: Usi[], signal: AbortSignal) => Promise<Move[]>} */
async function withNames(spot, moves, signal) {
  /** @type {Move[]} */
  const named = [];
  for (const usi of moves) {
    const { legal } = await ask("position", gameAfter(spot, named), { signal });
    named.push(...legal.filter(({ move }) => move === usi));
  }
  return named;
}

/**
 * Each of the learner's moves in the solution is the only one that does the task.
 * @type {(exercise: Exercise) => Goal}
 */
function bySolution({ goal, solution, lesson }) {
  /** @param {Spot} spot */
  const rest = (spot) => solution.slice(movesTo(spot).length);
  return {
    answer: (spot, signal) => withNames(spot, rest(spot), signal),
    async judge(spot, move, signal) {
      const name = () => moveName(move);
      if (move.move === rest(spot)[0]) {
        const [, ...replies] = await withNames(spot, rest(spot), signal);
        if (goal === "survive" || replies.length === 0)
          return { kind: "solved", says: () => inLanguage(lesson), replies };
        return { kind: "onTheWay", says: words("goOn", () => moveName(replies[0])), replies: [replies[0]] };
      }
      const game = gameAfter(spot, [move]);
      if ((await ask("position", game, { signal })).ending)
        return { kind: "wrong", says: words("isNotMate", name), replies: [] };
      const { moves } = (await ask("move", { ...game, clock: [0, 0, THOUGHT] }, { signal })).lines[0];
      const why = goal === "survive" ? "doesNotSave" : rest(spot).length > 1 ? "isNotInTime" : "isNoMate";
      const replies = moves.slice(0, goal === "survive" ? SHOWN_REPLIES : 1);
      return { kind: "wrong", says: words(why, name, () => moveName(moves[0])), replies };
    },
  };
}

/**
 * Any move that keeps the win will do, and the defence is perfect.
 * @type {(exercise: Exercise) => Goal}
 */
function byTables({ lesson }) {
  /** @type {(spot: Spot, moves: Move[], signal: AbortSignal) => Promise<SolvedMove | undefined>} */
  const bestAfter = async (spot, moves, signal) =>
    (await ask("solve", gameAfter(spot, moves), { signal }))?.[0];
  return {
    async answer(spot, signal) {
      /** @type {Move[]} */
      const line = [];
      let best = await bestAfter(spot, line, signal);
      while (best?.plies) {
        line.push(best);
        best = await bestAfter(spot, line, signal);
      }
      return line;
    },
    async judge(spot, move, signal) {
      const name = () => moveName(move);
      const { ending } = await ask("position", gameAfter(spot, [move]), { signal });
      if (ending?.winner === move.side)
        return { kind: "solved", says: () => inLanguage(lesson), replies: [] };
      const reply = ending ? undefined : await bestAfter(spot, [move], signal);
      if (!reply) return { kind: "wrong", says: words("onlyDraws", name), replies: [] };
      const replyName = () => moveName(reply);
      if (reply.result !== "loss")
        return { kind: "wrong", says: words("letsTheWinGo", name, replyName), replies: [reply] };
      return { kind: "onTheWay", says: words("winsIn", replyName, (reply.plies ?? 1) - 1), replies: [reply] };
    },
  };
}

/** @param {Exercise} exercise */
export const goalOf = (exercise) => (exercise.goal === "ending" ? byTables(exercise) : bySolution(exercise));
