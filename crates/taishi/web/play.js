// A game against Taishi.

import { Slot, search, setup } from "./api.js";
import { showArrows } from "./board.js";
import { hasFallen, newClock, pressClock, showClocks, TIME_CONTROLS } from "./clock.js";
import { button, byId, find, select } from "./dom.js";
import { change, keyOf, onUpdate, save, state, update, viewOf } from "./state.js";
import { text } from "./strings.js";
import { addMove, gameAt, makeMainLine, newTree, pathTo, removeMove } from "./tree.js";

/** @import {NamedMove, Report, Side} from "./api.js" */

/** An instant reply is hard to follow. */
const REPLY_DELAY = 250;

const [engine, hint] = [new Slot(), new Slot()];
const level = find("new-level", HTMLInputElement);
let lastTick = performance.now();

const mover = () => (state.match ? viewOf(state.match.tip)?.turn : undefined);
/** @type {(side: Side) => Side} */
const other = (side) => (side === "black" ? "white" : "black");

export const isLive = () => state.mode === "play" && !!state.match && !state.tree.ending;
export const isHumansTurn = () => isLive() && mover() === state.match?.human;

/** @param {NamedMove} move */
export function playMove(move) {
  const { match, tree } = state;
  if (!match || !isLive()) return update();
  const wasWatching = state.cursor === match.tip;
  match.tip = addMove(tree, match.tip, move);
  makeMainLine(tree, match.tip);
  if (match.clock) {
    tree.nodes[match.tip].time = Math.round(match.clock.spent);
    pressClock(match.clock, move.side);
  }
  return change({ cursor: wasWatching ? match.tip : state.cursor, ratings: null });
}

/** @type {(loser: Side, reason: string) => void} */
function forfeit(loser, reason) {
  state.tree.ending = { winner: other(loser), reason };
  change({ cursor: state.match?.tip });
}

/** @param {AbortSignal} signal */
async function think(signal) {
  const { match, tree } = state;
  if (!match) return;
  const { clock } = match;
  const times =
    clock &&
    [Math.max(clock[other(match.human)] - clock.spent, 0), clock.increment, clock.byoyomi].map(Math.round);
  const pause = new Promise((resolve) => setTimeout(resolve, times && times[0] < 20000 ? 0 : REPLY_DELAY));
  await search(
    "move",
    { ...gameAt(tree, match.tip), skill: match.level, clock: times },
    signal,
    async (/** @type {Report} */ report) => {
      await pause;
      if (!signal.aborted) playMove(report.lines[0].moves[0]);
    },
  );
}

/** The human's last move, or 0 if there is none. */
function lastOwnMove() {
  const { match, tree } = state;
  return (match && pathTo(tree, match.tip).findLast((id) => tree.nodes[id].side === match.human)) || 0;
}

// It is registered before the others, so that they see a game that has just ended as over.
onUpdate(() => {
  const { match, tree } = state;
  const ending = match && viewOf(match.tip)?.ending;
  if (ending && !tree.ending) {
    tree.ending = ending;
    save();
  }
  if (match)
    tree.players = ["black", "white"].map((side) =>
      side === match.human ? text("you") : text("engine", match.level),
    );
  engine.want(match && isLive() && !isHumansTurn() ? `${keyOf(match.tip)} ${match.level}` : "", think);
  hint.want("");
  if (state.mode !== "study") showArrows([]);
  button("take-back").disabled = !lastOwnMove();
  button("hint").disabled = !isHumansTurn() || state.cursor !== match?.tip;
  button("resign").disabled = !isLive();
  button("resign").textContent = text("resign");
});

setInterval(() => {
  const [clock, side, now] = [state.match?.clock ?? null, mover(), performance.now()];
  // The clock waits for the first move, and for a server that is away.
  const isRunning = isLive() && !!state.match?.tip && byId("notice").hidden === true;
  if (clock && side && isRunning) {
    clock.spent += now - lastTick;
    if (hasFallen(clock, side)) forfeit(side, "time forfeit");
  }
  lastTick = now;
  showClocks(clock, side, isRunning);
}, 100);
addEventListener("pagehide", save);

button("take-back").onclick = () => {
  const [{ match, tree }, undone] = [state, lastOwnMove()];
  if (!match || !undone) return;
  engine.want("");
  removeMove(tree, undone);
  match.tip = tree.nodes[undone].parent;
  tree.ending = null;
  if (match.clock) match.clock.spent = 0;
  change({ cursor: match.tip, ratings: null });
};

button("hint").onclick = () =>
  hint.want("hint", (signal) =>
    search("move", gameAt(state.tree, state.cursor), signal, (/** @type {Report} */ report) =>
      showArrows([report.lines[0].moves[0].move]),
    ),
  );

button("resign").onclick = () => {
  if (state.match && button("resign").textContent === text("confirmResign"))
    forfeit(state.match.human, "resignation");
  else button("resign").textContent = text("confirmResign");
};

/** @type {(id: string, options: string[][]) => void} */
function offer(id, options) {
  const chosen = select(id).value || options[0][0];
  select(id).replaceChildren(
    ...options.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );
}

level.oninput = () => {
  byId("new-level-number").textContent = level.value;
};

button("new-game").onclick = () => {
  const clocks = TIME_CONTROLS.map(([minutes, increment, byoyomi], index) => [
    String(index),
    text(increment ? "increment" : byoyomi ? "byoyomi" : "sudden", minutes, increment || byoyomi),
  ]);
  offer("new-clock", [["none", text("noClock")], ...clocks]);
  offer(
    "new-start",
    [...Object.keys(setup.starts), "current"].map((name) => [name, text(name)]),
  );
  level.value = String(state.match?.level ?? level.value);
  byId("new-level-number").textContent = level.value;
  find("new-game-dialog", HTMLDialogElement).showModal();
};

byId("new-game-dialog").onsubmit = () => {
  const side = select("new-side").value;
  const human = side === "white" || (side === "random" && Math.random() < 0.5) ? "white" : "black";
  const control = TIME_CONTROLS[Number(select("new-clock").value)];
  const start = setup.starts[select("new-start").value] ?? viewOf(state.cursor)?.sfen;
  engine.want("");
  change({
    tree: newTree(start, select("new-rules").value),
    match: { human, level: Number(level.value), tip: 0, clock: control ? newClock(control) : null },
    cursor: 0,
    ratings: null,
    flipped: human === "white",
  });
};
