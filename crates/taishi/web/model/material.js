// What the pieces on the board show of a game's course.

/** @import {KindSymbol, Piece, Pieces, Side} from "./types.js" */

/** From the most valuable down. */
const UNPROMOTED = /** @type {const} */ (["K", "R", "B", "E", "G", "S", "N", "L", "P"]);

/** @type {(kind: KindSymbol, side: Side) => Piece} */
export const pieceOf = (kind, side) => /** @type {Piece} */ (side === "black" ? kind : kind.toLowerCase());

/** @type {(piece: Piece) => KindSymbol} */
export const kindOf = (piece) => /** @type {KindSymbol} */ (piece.toUpperCase());

/** @type {(piece: Piece) => Side} */
export const sideOf = (piece) => (piece === kindOf(piece) ? "black" : "white");

/** @type {(piece: Piece) => Piece} */
export const promoted = (piece) => /** @type {Piece} */ (`+${piece}`);

/**
 * How many of each of its pieces a side has lost between two positions. A promoted piece counts as what it was.
 * @type {(before: Pieces, now: Pieces, side: Side) => {piece: Piece, count: number}[]}
 */
export function losses(before, now, side) {
  /** @type {(pieces: Pieces, piece: Piece) => number} */
  const count = (pieces, piece) => Object.values(pieces).filter((one) => one.endsWith(piece)).length;
  return UNPROMOTED.map((kind) => pieceOf(kind, side))
    .map((piece) => ({ piece, count: count(before, piece) - count(now, piece) }))
    .filter(({ count }) => count > 0);
}

/** @type {(pieces: Pieces, side: Side) => {hasKing: boolean, hasPrince: boolean}} */
export function royalsOf(pieces, side) {
  const all = Object.values(pieces);
  return { hasKing: all.includes(pieceOf("K", side)), hasPrince: all.includes(pieceOf("+E", side)) };
}
