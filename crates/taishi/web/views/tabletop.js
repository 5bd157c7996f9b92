// The position on the board, and what a move on it does.

import { words } from "../i18n/text.js";
import { promoted, royalsOf } from "../model/material.js";
import { endsOf, isPromotion } from "../model/squares.js";
import { keyOf, turnAt } from "../model/tree.js";
import { positionAt } from "../state/positions.js";
import { here, isPuzzle, onBoard, onUpdate, state } from "../state/state.js";
import { board } from "./board.js";
import { notify } from "./notice.js";
import { explain } from "./piece-guide.js";
import { isHumansTurn, playHumansMove } from "./play/play.js";
import { attempt, isAwaitingAttempt } from "./puzzles/puzzle.js";
import { tryMove } from "./study/study.js";

/** @import {Move, Pieces, Spot} from "../model/types.js" */

/** @type {Pieces} */
let shown = {};
/** The last position whose loss of a royal was told of. */
let announced = "";

/** @type {(spot: Spot) => Spot} */
const parentOf = ({ tree, cursor }) => ({ tree, cursor: Math.max(tree.nodes[cursor].parent, 0) });

/**
 * A move shows at once, before the engine has described the position after it.
 * @type {(spot: Spot) => Pieces | undefined}
 */
function piecesAt(spot) {
  const position = positionAt(spot);
  const { move } = spot.tree.nodes[spot.cursor];
  if (position || !move) return position?.pieces;
  const { from, to } = endsOf(move);
  const { [from]: piece, ...others } = positionAt(parentOf(spot))?.pieces ?? {};
  return piece && { ...others, [to]: isPromotion(move) ? promoted(piece) : piece };
}

/**
 * What a move on the board does now, if one may be made.
 * @returns {((move: Move) => void) | null}
 */
function mover() {
  if (state.mode === "study") return state.line?.line.passedAt ? null : tryMove;
  if (isPuzzle()) return isAwaitingAttempt() && !state.line ? attempt : null;
  return isHumansTurn() && here().cursor === here().item.tree.tip ? playHumansMove : null;
}

function showPosition() {
  const spot = onBoard();
  const makeMove = mover();
  // Until the engine has answered, no move is legal. So none can be made twice.
  const position = positionAt(spot);
  /** @param {string} start */
  const movesFrom = (start) =>
    (makeMove && position?.legal.filter(({ move }) => move.startsWith(start))) || [];
  shown = piecesAt(spot) ?? shown;
  board.show({
    pieces: shown,
    flipped: here().flipped,
    lastMove: spot.tree.nodes[spot.cursor].move,
    check: position?.check,
    targets: (from) => movesFrom(from).map(({ move }) => endsOf(move).to),
    onPoint: explain,
    onMove(from, to) {
      const moves = movesFrom(from + to);
      if (moves.length === 1) return makeMove?.(moves[0]);
      board.askPromotion(from, to, (promotes) => {
        const chosen = moves.find(({ move }) => isPromotion(move) === promotes);
        if (chosen) makeMove?.(chosen);
      });
    },
  });
}

/** Says when a side that had two royals has lost one, since the game going on may be a surprise. */
function announceLostRoyal() {
  const spot = onBoard();
  const [before, after] = [positionAt(parentOf(spot)), positionAt(spot)];
  if (!before || !after || keyOf(spot) === announced) return;
  const side = turnAt(spot.tree, spot.cursor);
  const [had, has] = [before, after].map(({ pieces }) => royalsOf(pieces, side));
  announced = keyOf(spot);
  if (!had.hasKing || !had.hasPrince || (has.hasKing && has.hasPrince)) return;
  // It stays through the reply, which may come at once.
  const holds = () => [onBoard(), parentOf(onBoard())].map(keyOf).includes(keyOf(spot));
  notify(words(has.hasKing ? "princeHasFallen" : "kingHasFallen", words(`${side}Short`)), { holds });
}

onUpdate(() => {
  document.body.classList.toggle("following", !!state.line);
  if (state.mode === "edit") return;
  showPosition();
  announceLostRoyal();
});
