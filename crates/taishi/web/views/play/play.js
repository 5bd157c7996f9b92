// A game against Taishi.

import { board } from "../../board/pieces.js";
import { language, text } from "../../i18n/strings.js";
import { hasFallen, pressClock, turnBack } from "../../model/clock.js";
import { copyOf, isLive } from "../../model/item.js";
import { goTo, onUpdate, state, update, viewOf } from "../../model/state.js";
import {
  addMove,
  gameAt,
  keyOf,
  mainLine,
  nearestTo,
  opponentOf,
  removeMove,
  turnAt,
} from "../../model/tree.js";
import { ask, isEngineAway, Slot } from "../../transport/engine.js";
import { button, dialog } from "../dom.js";
import { confirmFirst, notify } from "../notice.js";
import { changeGame, clockOf, showClocks, watchClock } from "./clock.js";

/**
 * @import {Ending, NamedMove, Report} from "../../transport/engine.js"
 * @import {Item} from "../../model/item.js"
 */

/** An instant reply is hard to follow. */
const REPLY_DELAY = 250;
/** With less than this on its clock, the engine has no time for that. */
const HURRY = 20000;

const [engine, hint] = [new Slot(), new Slot()];
/** The last move that this tab has seen, so that it can follow another's. */
let seen = { item: state.game.item, tip: 0, isLive: true };

const game = () => state.game.item;
const tip = () => game().tree.tip;
const mover = () => turnAt(game().tree, tip());
export const isPlaying = () => state.mode === "play" && isLive(game());
/** A hint is for one position, drawn one way up. */
const hintKey = () => keyOf(game().tree, tip()) + state.game.flipped;

export const isHumansTurn = () => isPlaying() && mover() === game().match?.human;

/**
 * Plays a move after a node, if the game still stands there. If another tab has moved first, a person's move stays as a try.
 * @type {(item: Item, node: number, move: NamedMove) => void}
 */
export function playMove(item, node, move) {
  changeGame(item, (stored, now) => {
    const { tree, match } = stored;
    const isInTime = tree.tip === node && !tree.ending;
    if (!isInTime && move.side !== match?.human) return;
    const id = addMove(tree, node, move);
    if (!isInTime) return;
    tree.tip = id;
    if (node === 0) stored.played = now;
    if (match?.clock) tree.nodes[id].time = pressClock(match.clock, move.side, now);
  });
  state.study = null;
  update();
}

/**
 * Ends the game, unless another tab has moved meanwhile.
 * @param {Ending} ending
 */
function end(ending) {
  const node = tip();
  changeGame(game(), ({ tree }) => {
    if (tree.tip === node || ending.reason === "resignation") tree.ending ??= ending;
  });
}

/** @param {AbortSignal} signal */
async function think(signal) {
  const [item, node, clock] = [game(), tip(), clockOf(game())];
  const times =
    clock && [Math.max(clock[mover()] - clock.spent, 0), clock.increment, clock.byoyomi].map(Math.round);
  const pause = new Promise((resolve) => setTimeout(resolve, times && times[0] < HURRY ? 0 : REPLY_DELAY));
  /** @type {Report} */
  const report = await ask(
    "move",
    { ...gameAt(item.tree, node), skill: item.match?.level, clock: times },
    signal,
  );
  await pause;
  if (!signal.aborted) playMove(item, node, report.lines[0].moves[0]);
}

/** @param {AbortSignal} signal */
async function giveHint(signal) {
  /** @type {Report} */
  const report = await ask("move", gameAt(game().tree, tip()), signal);
  const [best] = report.lines[0].moves;
  const couldPromote = viewOf(game().tree, tip())?.legal.some(({ move }) => move === `${best.move}+`);
  board.showArrows([best.move]);
  notify(
    text(best.move.endsWith("+") ? "hintPromote" : couldPromote ? "hintStay" : "hintIs", best[language()]),
  );
}

/**
 * The moves from the human's last one on.
 * @param {Item} item
 */
function lastTurn({ tree, match }) {
  const line = mainLine(tree);
  const first = line.findLastIndex((id) => tree.nodes[id].side === match?.human);
  return first < 0 ? [] : line.slice(first);
}

/** @param {Item} item */
function takeBack(item) {
  const [{ tree, match }, undone] = [item, lastTurn(item)];
  const moves = undone.map((id) => tree.nodes[id]);
  if (match?.clock) turnBack(match.clock, turnAt(tree, tree.tip), moves);
  // Moves that have been commented on or tried from stay, as a try.
  const isStudied = moves.some(
    ({ comment, children }) => comment || children.some((id) => !undone.includes(id)),
  );
  if (!isStudied) removeMove(tree, undone[0]);
  Object.assign(tree, { tip: moves[0].parent, ending: null });
}

function runClock() {
  // It waits for the first move, for an engine that is away, and for a page that is out of sight.
  const isRunning = isPlaying() && game().match?.clock && tip() > 0 && !isEngineAway() && !document.hidden;
  watchClock(isRunning ? game() : null);
  const clock = clockOf(game());
  showClocks(state.mode === "play" ? clock : null, mover());
  if (!isRunning || !clock || !hasFallen(clock, mover())) return;
  end({ winner: opponentOf(mover()), reason: "time forfeit" });
  update();
}

// It is registered before the others, so that they see a game that has just ended as over.
onUpdate(() => {
  const [item, view] = [game(), viewOf(game().tree, tip())];
  if (view?.ending && isLive(item)) end(view.ending);
  // That move is gone if another tab's engine answered first.
  if (seen.item === item && state.game.cursor === nearestTo(item.tree, seen.tip)) state.game.cursor = tip();
  if (seen.isLive && !isLive(item)) dialog("confirm-dialog").close();
  seen = { item, tip: tip(), isLive: isLive(item) };
  engine.want(isPlaying() && !isHumansTurn() && view ? item.id + keyOf(item.tree, tip()) : "", think);
  const mayHint = isHumansTurn() && state.game.cursor === tip();
  if (!mayHint || hint.key !== hintKey()) hint.want("");
  if (!hint.key && state.mode !== "study") board.showArrows([]);
  document.body.classList.toggle("looking-back", isPlaying() && state.game.cursor !== tip());
  // Taking back adds no time, so a game that was lost on time would be lost again at once.
  button("take-back").disabled = lastTurn(item).length === 0 || item.tree.ending?.reason === "time forfeit";
  button("hint").disabled = !mayHint;
  button("resign").disabled = !isPlaying();
});

setInterval(runClock, 100);
document.addEventListener("visibilitychange", runClock);
addEventListener("pagehide", () => watchClock(null));

button("take-back").onclick = () => {
  // A finished game stays in the library as it was played.
  const [item, node] = [game().tree.ending ? copyOf(game()) : game(), tip()];
  const wasLive = isLive(item);
  changeGame(item, (stored) => stored.tree.tip === node && isLive(stored) === wasLive && takeBack(stored));
  Object.assign(state.game, { item, cursor: item.tree.tip });
  update();
};

button("hint").onclick = () => {
  hint.want("");
  hint.want(hintKey(), giveHint);
};
button("resume").onclick = () => goTo(tip());
button("resign").onclick = () =>
  confirmFirst("confirmResign", "resign", () => {
    end({ winner: opponentOf(game().match?.human ?? "black"), reason: "resignation" });
    update();
  });
