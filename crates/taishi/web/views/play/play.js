// A game against Taishi, or between two people at this screen.

import { moveName } from "../../i18n/phrases.js";
import { text, words } from "../../i18n/text.js";
import { hasFallen } from "../../model/clock.js";
import { isHuman, lastTurn, moverIn, playMove, takeBack } from "../../model/game.js";
import { copyOf, isDraft, isLive, sideAgainstTaishi } from "../../model/item.js";
import { isPromotion } from "../../model/squares.js";
import { gameAt, keyOf, opponentOf, tipOf } from "../../model/tree.js";
import { positionAt } from "../../state/positions.js";
import { goTo, onUpdate, scene, state, update } from "../../state/state.js";
import { library } from "../../storage/library.js";
import { ask, isEngineAway, Slot } from "../../transport/engine.js";
import { board } from "../board.js";
import { button, dialog, onSingleClick } from "../dom.js";
import { confirmFirst, notify } from "../notice.js";
import { clockOf, countTime, showClocks } from "./clock.js";

/** @import {Ending, Item, Move} from "../../model/types.js" */

/** An instant reply is hard to follow. The times are in milliseconds. */
const REPLY_DELAY = 250;
/** With less than this on its clock, the engine has no time for that. */
const HURRY = 20000;
/** The engine thinks at most this long. */
const LONGEST_THOUGHT = { withClock: 30000, without: 1000 };
/** A server whose move is this much later than that has hung. */
const GRACE = 6000;

const engine = new Slot();
const hint = new Slot();
/** Whether the browser has put the page away, to bring it back on Back. */
let isPutAway = false;
let wasLive = false;

const game = () => state.game.item;
const position = () => positionAt(tipOf(game().tree));
const turnKey = () => game().id + keyOf(tipOf(game().tree));
export const isPlaying = () => state.mode === "play" && isLive(game());
export const isHumansTurn = () => isPlaying() && isHuman(game(), moverIn(game()));
const isEnginesTurn = () => isPlaying() && !isHumansTurn();
/** Of the tabs that show a game, only its writer changes it without being asked. */
const isRunHere = () => isPlaying() && (isDraft(game()) || library.isWriter(game().id));

/**
 * Changes a game with its clock as it stands, and puts the result on the board.
 * @type {(edit: (game: Item) => void, base?: Item) => void}
 */
function changeGame(edit, base = game()) {
  const wasAtTip = state.game.cursor === game().tree.tip;
  const clock = clockOf(game());
  const item = library.change(base, (copy) => {
    if (copy.match) copy.match.clock = clock;
    edit(copy);
  });
  const keepsCursor = !wasAtTip && state.game.cursor in item.tree.nodes;
  state.game = { ...state.game, item, cursor: keepsCursor ? state.game.cursor : item.tree.tip };
}

/** @param {Move} move */
export function playHumansMove(move) {
  changeGame((copy) => playMove(copy, move));
  update();
}

/** @param {Ending} ending */
function end(ending) {
  changeGame(({ tree }) => Object.assign(tree, { ending }));
}

/** @param {AbortSignal} signal */
async function think(signal) {
  const { tree, match } = game();
  const clock = match?.clock;
  const left = clock ? Math.round(clock[moverIn(game())]) : Number.POSITIVE_INFINITY;
  const pause = new Promise((resolve) => setTimeout(resolve, left < HURRY ? 0 : REPLY_DELAY));
  const longest = clock
    ? Math.min(left + clock.increment + clock.byoyomi, LONGEST_THOUGHT.withClock)
    : LONGEST_THOUGHT.without;
  const report = await ask(
    "move",
    { ...gameAt(tipOf(tree)), skill: match?.level, clock: clock && [left, clock.increment, clock.byoyomi] },
    { signal, patience: longest + GRACE },
  );
  await pause;
  if (signal.aborted) return;
  changeGame((copy) => playMove(copy, report.lines[0].moves[0]));
  update();
}

/** @param {AbortSignal} signal */
async function giveHint(signal) {
  const report = await ask("move", gameAt(tipOf(game().tree)), { signal });
  const [best] = report.lines[0].moves;
  const couldPromote = position()?.legal.some(({ move }) => move === `${best.move}+`);
  const key = isPromotion(best.move) ? "hintPromote" : couldPromote ? "hintStay" : "hintIs";
  board.showArrows("hint", [{ move: best.move, kind: "best" }]);
  const itsScene = scene();
  const said = words(key, () => moveName(best));
  notify(said, { holds: () => scene() === itsScene && isHumansTurn() });
}

function runClock() {
  const hasBegun = isPlaying() && !!game().match?.clock && game().tree.tip > 0;
  // It waits for a page that is out of sight, and for an engine that is away or has not said which moves are legal.
  const isCounted = hasBegun && isRunHere() && !document.hidden && !isEngineAway() && !!position();
  countTime(isCounted ? game() : null);
  showClocks(game(), isCounted || (hasBegun && !isRunHere()));
  const clock = clockOf(game());
  // Taishi keeps to its clock, so its flag could fall only by the fault of a slow server. That is no win.
  if (!isCounted || !isHumansTurn() || !clock || !hasFallen(clock, moverIn(game()))) return;
  end({ winner: opponentOf(moverIn(game())), reason: "time forfeit" });
  update();
}

// It is registered before the others, so that they see a game that has just ended as over.
onUpdate(() => {
  const wouldRun = isPlaying() && !isPutAway && (!document.hidden || isEnginesTurn());
  // The last count is stored while this tab is still the writer.
  if (!wouldRun) countTime(null);
  library.lead(wouldRun && !isDraft(game()) ? game().id : "");
  const ending = isRunHere() && position()?.ending;
  if (ending) end(ending);
  if (wasLive && !isLive(game())) dialog("confirm-dialog").close();
  wasLive = isLive(game());

  engine.want(isEnginesTurn() && isRunHere() && position() ? turnKey() : "", think);
  const isAtTip = state.game.cursor === game().tree.tip;
  const mayHint = isHumansTurn() && isAtTip;
  if (!mayHint || hint.key !== turnKey()) hint.want("");
  if (!hint.key) board.showArrows("hint", []);
  document.body.classList.toggle("looking-back", isPlaying() && !isAtTip);
  // Taking back adds no time, so a game that was lost on time would be lost again at once.
  button("take-back").disabled =
    lastTurn(game()).length === 0 || game().tree.ending?.reason === "time forfeit";
  button("hint").disabled = !mayHint;
  button("resign").disabled = !isPlaying();
});

setInterval(runClock, 100);
for (const kind of ["pagehide", "pageshow"]) {
  addEventListener(kind, () => {
    isPutAway = kind === "pagehide";
    update();
  });
}

onSingleClick("take-back", () => {
  state.game.cursor = game().tree.tip;
  // A finished game stays in the library as it was played.
  const isFinished = !isLive(game());
  changeGame(takeBack, isFinished ? copyOf(game()) : game());
  const { id } = game();
  if (isFinished) notify(words("copied"), { holds: () => game().id === id });
  update();
});

button("hint").onclick = () => hint.restart(turnKey(), giveHint);
button("resume").onclick = () => goTo(game().tree.tip);
button("resign").onclick = () => {
  const human = sideAgainstTaishi(game());
  const loser = human ?? moverIn(game());
  const { id } = game();
  confirmFirst(human ? text("confirmResign") : text("confirmResignFor", text(loser)), "resign", () => {
    if (game().id === id) end({ winner: opponentOf(loser), reason: "resignation" });
    update();
  });
};
