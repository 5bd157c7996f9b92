// What stands on and around the board: the position and the players.

import { byId, write } from "./dom.js";
import { explain } from "./learn.js";
import { namesOf } from "../i18n/phrases.js";
import { notify } from "./notice.js";
import { board } from "../board/pieces.js";
import { isHumansTurn, isPlaying, playMove } from "./play/play.js";
import { attempt, isAwaitingAttempt } from "./study/practice.js";
import { here, onUpdate, state, viewOf } from "../model/state.js";
import { text } from "../i18n/strings.js";
import { tryMove } from "./study/study.js";
import { keyOf, turnAt } from "../model/tree.js";

/**
 * @import {NamedMove, Pieces, Side} from "../transport/engine.js"
 * @import {Tree} from "../model/tree.js"
 */

/** @type {Pieces} */
let shown = {};

/**
 * A move shows at once, before the engine has described the position after it.
 * @type {(tree: Tree, id: number) => Pieces | undefined}
 */
function piecesAt(tree, id) {
  const [view, { move, parent }] = [viewOf(tree, id), tree.nodes[id]];
  const before = id > 0 && viewOf(tree, parent);
  if (view || !before) return view?.pieces;
  const { [move.slice(0, 2)]: piece, ...others } = before.pieces;
  return { ...others, [move.slice(2, 4)]: move.slice(4) + piece };
}

/**
 * What a move on the board does now, if one may be made.
 * @returns {((move: NamedMove) => void) | null}
 */
function mover() {
  const { item, cursor } = here();
  if (state.mode === "study") return tryMove;
  if (isAwaitingAttempt()) return attempt;
  return isHumansTurn() && cursor === item.tree.tip ? (move) => playMove(item, cursor, move) : null;
}

/**
 * Whether a side's king has been taken, and its prince has gone on in its place.
 * @type {(pieces: Pieces | undefined, side: Side) => boolean}
 */
function princeReigns(pieces, side) {
  const [king, prince] = (side === "black" ? ["K", "+E"] : ["k", "+e"]).map((royal) =>
    Object.values(pieces ?? {}).includes(royal),
  );
  return prince && !king;
}

/** The last position that was told of. */
let announced = "";

function announceSuccession() {
  const [{ tree }, { cursor }] = [here().item, here()];
  const side = turnAt(tree, cursor);
  const before = cursor > 0 && viewOf(tree, tree.nodes[cursor].parent);
  const isSuccession = before && princeReigns(shown, side) && !princeReigns(before.pieces, side);
  const key = isSuccession ? keyOf(tree, cursor) : "";
  if (key && key !== announced) notify(text("kingHasFallen", text(`${side}Short`)));
  announced = key;
}

function showPosition() {
  const [{ item, cursor, flipped }, makeMove] = [here(), mover()];
  // Until the engine has answered, no move is legal. So none can be made twice.
  const view = viewOf(item.tree, cursor);
  /** @param {string} start */
  const movesFrom = (start) => (makeMove && view?.legal.filter(({ move }) => move.startsWith(start))) || [];
  shown = piecesAt(item.tree, cursor) ?? shown;
  board.show({
    pieces: shown,
    flipped,
    lastMove: item.tree.nodes[cursor].move,
    check: view?.check,
    targets: (from) => movesFrom(from).map(({ move }) => move.slice(2, 4)),
    onPoint: explain,
    onMove(from, to) {
      const moves = movesFrom(from + to);
      if (moves.length === 1) makeMove?.(moves[0]);
      else
        board.askPromotion(from, to, (promotes) =>
          makeMove?.(moves[Number(moves[1].move.endsWith("+") === promotes)]),
        );
    },
  });
}

/** @type {(id: string, side: Side) => void} */
function showPlayer(id, side) {
  const [{ item, cursor }, [, name, activity]] = [here(), byId(id).children];
  const view = viewOf(item.tree, cursor);
  const isBehind = isPlaying() && cursor !== item.tree.tip;
  const doing = text(!isPlaying() ? "toMove" : side === item.match?.human ? "yourMove" : "thinking");
  const isOver = view?.ending || (item.tree.ending && cursor === item.tree.tip);
  const isActive =
    turnAt(item.tree, cursor) === side && view && !isOver && !isBehind && state.mode !== "edit";
  const isChecked = !!isActive && !!view.check;
  const reigns = state.mode !== "edit" && princeReigns(shown, side);
  byId(id).dataset.side = side;
  write(name, namesOf(item)[side === "black" ? 0 : 1] || text(side));
  write(
    activity,
    [isChecked && text("check"), isActive && doing, reigns && text("princeReigns")]
      .filter(Boolean)
      .join(" · "),
  );
  activity.classList.toggle("checked", isChecked);
}

onUpdate(() => {
  if (state.mode !== "edit") {
    showPosition();
    announceSuccession();
  }
  showPlayer("player-top", here().flipped ? "black" : "white");
  showPlayer("player-bottom", here().flipped ? "white" : "black");
});
