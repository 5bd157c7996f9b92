// A position in which the user must find a move. Practising mistakes and the exercises both work through this.
// The moves are made in a draft, so no game or study changes.

import { moveName } from "../../i18n/phrases.js";
import { text, words } from "../../i18n/text.js";
import { newItem } from "../../model/item.js";
import { addLine, addMove, movesTo, newTree, turnAt } from "../../model/tree.js";
import { follow } from "../../state/lines.js";
import { isPuzzle, onUpdate, spotOf, state, update } from "../../state/state.js";
import { Slot } from "../../transport/engine.js";
import { board } from "../board.js";
import { button, byId, part, write } from "../dom.js";
import { Finding } from "../finding.js";
import { guide } from "../piece-guide.js";

/**
 * @import {Key, Words} from "../../i18n/text.js"
 * @import {KindSymbol, Move, MoveName, Spot, Usi} from "../../model/types.js"
 * @import {Line} from "../../state/lines.js"
 *
 * @typedef {object} Verdict
 * @property {"solved" | "onTheWay" | "wrong"} kind
 * @property {Words} says
 * @property {MoveName[]} replies What follows the move. After a wrong move they show why it fails.
 *
 * @typedef {object} Puzzle
 * @property {Words} title
 * @property {Words} task
 * @property {Spot} start
 * @property {[string, string]} [players]
 * @property {Usi} [mistake] The move that was played here, and is shown as an arrow.
 * @property {KindSymbol | null} [piece] The piece whose moves are drawn beside the task.
 * @property {(spot: Spot, move: Move, signal: AbortSignal) => Promise<Verdict>} judge
 * @property {(spot: Spot, signal: AbortSignal) => Promise<MoveName[]>} answer
 * @property {() => void} [onSolved]
 * @property {{label: Key, act: () => void}} next
 */

/** A reply comes after this many milliseconds, so that it can be told from the user's own move. */
const REPLY_DELAY = 450;

const slot = new Slot();
const finding = new Finding(byId("puzzle-verdict"));
/** @type {Puzzle | null} */
let puzzle = null;
/** @type {{kind: Verdict["kind"] | "posed" | "judging" | "answered", says?: Words, line?: Line}} */
let progress = { kind: "posed" };

/** The mode that the puzzle was posed in. It waits there while the user looks at another tab of the page. */
let posedIn = "";

export const hasExercise = () => posedIn === "learn";
export const isAwaitingAttempt = () => progress.kind !== "judging" && progress.kind !== "solved";

/** @type {(mode: "practice" | "learn", next: Puzzle) => void} */
export function pose(mode, next) {
  const { start } = next;
  const item = newItem({ ...newTree(start.tree.start, start.tree.rules), players: next.players ?? ["", ""] });
  const cursor = addLine(item.tree, 0, movesTo(start));
  slot.want("");
  puzzle = next;
  posedIn = mode;
  progress = { kind: "posed" };
  state.puzzle = { item, cursor, flipped: turnAt(item.tree, cursor) === "white" };
  state.mode = mode;
  update();
}

/** @param {MoveName} move */
function make(move) {
  if (state.puzzle) state.puzzle.cursor = addMove(state.puzzle.item.tree, state.puzzle.cursor, move);
  update();
}

/** @type {(from: Spot, move: Move, signal: AbortSignal) => Promise<void>} */
async function judge(from, move, signal) {
  const pause = () => new Promise((resolve) => setTimeout(resolve, REPLY_DELAY));
  const [verdict] = await Promise.all([puzzle?.judge(from, move, signal), pause()]);
  if (signal.aborted || !verdict || !state.puzzle) return;
  const { kind, says, replies } = verdict;
  if (kind === "wrong") {
    state.puzzle.cursor = from.cursor;
    const line = { title: words("refutation"), from, moves: [move, ...replies] };
    progress = { kind, says: () => `${says()} ${text("tryAgain")}`, line };
    return update();
  }
  for (const [index, reply] of replies.entries()) {
    if (index > 0) await pause();
    if (signal.aborted) return;
    make(reply);
  }
  progress = { kind, says };
  if (kind === "solved") puzzle?.onSolved?.();
  update();
}

/**
 * The move shows at once. A wrong one is taken back when it has been judged.
 * @param {Move} move
 */
export function attempt(move) {
  const from = spotOf();
  progress = { kind: "judging", says: words("judging") };
  make(move);
  slot.restart("judge", (signal) => judge(from, move, signal));
}

/** @param {AbortSignal} signal */
async function showAnswer(signal) {
  const from = spotOf();
  const moves = (await puzzle?.answer(from, signal)) ?? [];
  if (signal.aborted || !isPuzzle() || moves.length === 0) return;
  const line = { title: words("answer"), from, moves };
  progress = { kind: "answered", says: words("solutionIs", () => moveName(moves[0])), line };
  follow(line, 1);
}

button("puzzle-answer").onclick = () => slot.restart("answer", showAnswer);
button("puzzle-next").onclick = () => puzzle?.next.act();

onUpdate(() => {
  const isAtStart = isPuzzle() && !state.line && state.puzzle?.cursor === puzzle?.start.cursor;
  board.showArrows("puzzle", isAtStart && puzzle?.mistake ? [{ move: puzzle.mistake, kind: "danger" }] : []);
  if (!isPuzzle() || !puzzle) return;
  write(byId("puzzle-title"), puzzle.title());
  write(byId("puzzle-task"), puzzle.task());
  byId("puzzle-piece").replaceChildren(...(puzzle.piece ? [guide(puzzle.piece)] : []));
  finding.show(progress.says?.() ?? "", progress.line ? [progress.line] : []);
  const isNews = byId("puzzle").dataset.verdict !== progress.kind;
  byId("puzzle").dataset.verdict = progress.kind;
  // A phone has room for the task, for the answer with its arrows, or for the verdict.
  if (isNews && ["posed", "answered"].includes(progress.kind)) byId("panels").scrollTop = 0;
  else if (isNews) part(byId("puzzle"), ".buttons").scrollIntoView({ block: "nearest" });
  button("puzzle-answer").disabled = !isAwaitingAttempt();
  write(button("puzzle-next"), text(puzzle.next.label));
  button("puzzle-next").classList.toggle(
    "primary",
    progress.kind === "solved" || progress.kind === "answered",
  );
});
