// What stands on and around the board in a game or a study: the position, the players, the result.

import { askPromotion, show } from "./board.js";
import { byId } from "./dom.js";
import { explain } from "./learn.js";
import { isHumansTurn, isLive, playMove } from "./play.js";
import { change, onUpdate, state, viewOf } from "./state.js";
import { text } from "./strings.js";
import { addMove, endOfLine } from "./tree.js";

/** @import {NamedMove, Side, View} from "./api.js" */

/** @param {NamedMove} move */
export function makeMove(move) {
  if (state.mode === "play" && state.match) return playMove(move);
  // Moves added after a record's last make its result that of another game.
  if (state.cursor === endOfLine(state.tree, 0) && !state.match) state.tree.ending = null;
  return change({ cursor: addMove(state.tree, state.cursor, move) });
}

/** @param {View} view */
function showPosition(view) {
  const { mode, match, cursor, tree } = state;
  const mayMove =
    mode === "study" || (mode === "play" && (!match || (isHumansTurn() && cursor === match.tip)));
  /** @param {string} start */
  const movesFrom = (start) => (mayMove ? view.legal.filter(({ move }) => move.startsWith(start)) : []);
  show({
    pieces: view.pieces,
    lastMove: tree.nodes[cursor].move,
    check: view.check,
    targets: (from) => movesFrom(from).map(({ move }) => move.slice(2, 4)),
    onPoint: explain,
    onMove(from, to) {
      const moves = movesFrom(from + to);
      if (moves.length === 1) makeMove(moves[0]);
      else
        askPromotion(to, view.pieces[from], (promotes) =>
          makeMove(moves[Number(moves[1].move.endsWith("+") === promotes)]),
        );
    },
  });
}

/** @type {(id: string, side: Side, view: View) => void} */
function showPlayer(id, side, view) {
  const { match, tree, mode } = state;
  const [, name, activity] = byId(id).children;
  const inMatch = match && (side === match.human ? text("you") : text("engine", match.level));
  byId(id).dataset.side = side;
  name.textContent = inMatch || tree.players[side === "black" ? 0 : 1] || text(side);
  const now = (isLive() && match && viewOf(match.tip)) || view;
  const doing = isLive() ? text(side === match?.human ? "yourMove" : "thinking") : text("toMove");
  const isActive = now.turn === side && !now.ending && mode !== "edit" && !(mode === "play" && tree.ending);
  activity.textContent = isActive ? `${now.check ? text("check") : ""} ${doing}` : "";
}

onUpdate(() => {
  const { cursor, tree, flipped, mode, match } = state;
  const view = viewOf(cursor);
  if (!view) return;
  if (mode !== "edit") showPosition(view);
  showPlayer("player-top", flipped ? "black" : "white", view);
  showPlayer("player-bottom", flipped ? "white" : "black", view);
  const ending = view.ending ?? (cursor === (match?.tip ?? endOfLine(tree, 0)) ? tree.ending : null);
  const result = ending && (ending.winner ? text("wins", text(ending.winner)) : text("draw"));
  byId("status").textContent = [result, ending && text(ending.reason)].filter(Boolean).join(" · ");
});
