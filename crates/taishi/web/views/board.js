// The page's board, with the pieces in the chosen style and the words in the chosen language.

import { Board } from "../board/board.js";
import { squareName } from "../i18n/phrases.js";
import { language, text } from "../i18n/text.js";
import { kindOf, sideOf } from "../model/material.js";
import { preferences } from "../storage/preferences.js";
import { ask } from "../transport/engine.js";
import { byId, find } from "./dom.js";

/** @import {Piece} from "../model/types.js" */

// This is the engine's own drawing, and the one thing that enters the page as markup.
find("sprites", SVGElement).innerHTML = await ask("pieces");

export const pieceStyle = () => preferences.style ?? (language() === "ja" ? "kanji" : "letters");

/** @type {(piece: Piece, isUpright: boolean) => string} */
export const sprite = (piece, isUpright) => `#${pieceStyle()}-${isUpright ? "up" : "down"}-${piece}`;

/** @param {Piece} piece */
export const pieceName = (piece) => `${text(sideOf(piece))} ${text(kindOf(piece))}`;

export const board = new Board(
  {
    squares: byId("board"),
    arrows: find("arrows", SVGElement),
    promotion: byId("promotion"),
    files: byId("files"),
    ranks: byId("ranks"),
  },
  {
    sprite,
    describe: (square, piece, isTarget) =>
      [
        squareName(square),
        piece ? pieceName(piece) : text("empty"),
        ...(isTarget ? [text("canMove")] : []),
      ].join(", "),
    rankName: (rank) => text("ranks")[rank],
    choiceName: (promotes) => text(promotes ? "promote" : "decline"),
  },
);
