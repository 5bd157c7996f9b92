// A game against Taishi.

import { hasFallen, pressClock, showClocks, turnBack } from "./clock.js";
import { button, write } from "../dom.js";
import { ask, isEngineAway, Slot } from "../../transport/engine.js";
import { copyOf, edit, isLive, load, store } from "../../model/library.js";
import { board } from "../../board/pieces.js";
import { onUpdate, state, update, viewOf } from "../../model/state.js";
import { text } from "../../i18n/strings.js";
import {
  addMove,
  gameAt,
  keyOf,
  lastMove,
  mainLine,
  opponentOf,
  placeMove,
  removeMove,
  turnAt,
} from "../../model/tree.js";

/**
 * @import {Ending, NamedMove, Report} from "../../transport/engine.js"
 * @import {Item} from "../../model/library.js"
 */

/** An instant reply is hard to follow. */
const REPLY_DELAY = 250;
/** With less than this on its clock, the engine has no time for that. */
const HURRY = 20000;

const [engine, hint] = [new Slot(), new Slot()];
let lastTick = performance.now();
let isResigning = false;
/** The last move that this tab has seen, so that it can follow another's. */
let seen = { item: state.game.item, tip: 0 };

const game = () => state.game.item;
const tip = () => lastMove(game().tree);
const mover = () => turnAt(game().tree, tip());
export const isPlaying = () => state.mode === "play" && isLive(game());
/** A hint is for one position, drawn one way up. */
const hintKey = () => keyOf(game().tree, tip()) + state.game.flipped;
export const isHumansTurn = () => isPlaying() && mover() === game().match?.human;

/**
 * Plays a move after a node, if the game still stands there. Another tab may have moved first.
 * @type {(item: Item, node: number, move: NamedMove) => void}
 */
export function playMove(item, node, move) {
  edit(item, ({ tree, match }) => {
    if (tree.tip !== node || tree.ending) return;
    tree.tip = addMove(tree, node, move);
    placeMove(tree, tree.tip, 0);
    if (match?.clock) tree.nodes[tree.tip].time = pressClock(match.clock, move.side);
  });
  state.study = null;
  update();
}

/** @param {Ending} ending */
function end(ending) {
  const node = tip();
  edit(game(), ({ tree }) => {
    if (tree.tip === node) tree.ending ??= ending;
  });
}

/** @param {AbortSignal} signal */
async function think(signal) {
  const [item, node] = [game(), tip()];
  const clock = item.match?.clock;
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
  if (undone.length === 0) return;
  if (match?.clock)
    turnBack(
      match.clock,
      undone.map((id) => tree.nodes[id]),
    );
  // Moves that have been commented on or tried from stay, as a try.
  const isStudied = undone.some(
    (id) => tree.nodes[id].comment || tree.nodes[id].children.some((child) => !undone.includes(child)),
  );
  if (!isStudied) removeMove(tree, undone[0]);
  Object.assign(tree, { tip: tree.nodes[undone[0]].parent, ending: null });
}

// It is registered before the others, so that they see a game that has just ended as over.
onUpdate(() => {
  const [item, view] = [game(), viewOf(game().tree, tip())];
  if (view?.ending && isLive(item)) end(view.ending);
  if (seen.item === item && seen.tip !== tip()) {
    if (state.game.cursor === seen.tip && state.mode === "play") state.game.cursor = tip();
    isResigning = false;
  }
  seen = { item, tip: tip() };
  isResigning &&= isPlaying();
  engine.want(isPlaying() && !isHumansTurn() && view ? item.id + keyOf(item.tree, tip()) : "", think);
  const mayHint = isHumansTurn() && state.game.cursor === tip();
  if (!mayHint || hint.key !== hintKey()) hint.want("");
  if (!hint.key && state.mode !== "study") board.showArrows([]);
  button("take-back").disabled = lastTurn(item).length === 0;
  button("hint").disabled = !mayHint;
  button("resign").disabled = !isPlaying();
  write(button("resign"), text(isResigning ? "confirmResign" : "resign"));
});

setInterval(() => {
  const [clock, side, now] = [game().match?.clock ?? null, mover(), performance.now()];
  // The clock waits for the first move, for an engine that is away, and for a page that is out of sight.
  const isRunning = isPlaying() && tip() > 0 && !isEngineAway() && !document.hidden;
  if (clock && isRunning) clock.spent += now - lastTick;
  if (clock && isRunning && hasFallen(clock, side)) {
    end({ winner: opponentOf(side), reason: "time forfeit" });
    update();
  }
  lastTick = now;
  showClocks(state.mode === "play" ? clock : null, side, isRunning);
}, 100);

/** The time spent on the present move is all that is not stored at once. */
function storeClock() {
  lastTick = performance.now();
  if (isLive(game()) && game().match?.clock && load(game().id)) store(game());
}
addEventListener("pagehide", storeClock);
document.addEventListener("visibilitychange", storeClock);

button("take-back").onclick = () => {
  // A finished game stays in the library as it was played.
  const item = game().tree.ending ? copyOf(game()) : game();
  edit(item, takeBack);
  Object.assign(state.game, { item, cursor: lastMove(item.tree) });
  update();
};

button("hint").onclick = () =>
  hint.want(hintKey(), async (signal) => {
    /** @type {Report} */
    const report = await ask("move", gameAt(game().tree, tip()), signal);
    board.showArrows([report.lines[0].moves[0].move]);
  });

button("resign").onclick = () => {
  const human = game().match?.human;
  if (isResigning && human) end({ winner: opponentOf(human), reason: "resignation" });
  isResigning = !isResigning;
  update();
};
