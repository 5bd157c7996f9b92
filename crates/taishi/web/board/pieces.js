// The page's board, with the pieces in the chosen style and the words in the chosen language.

import { Board } from "./board.js";
import { byId, find } from "../views/dom.js";
import { ask } from "../transport/engine.js";
import { preferences } from "../model/preferences.js";
import { squareName } from "../i18n/phrases.js";
import { text } from "../i18n/strings.js";

// This is the engine's own drawing, and the one thing that enters the page as markup.
find("sprites", SVGElement).innerHTML = await ask("pieces");

/** @type {(piece: string, isUpright: boolean) => string} */
export const sprite = (piece, isUpright) => `#${preferences.style}-${isUpright ? "up" : "down"}-${piece}`;

/** @param {string} piece */
export const pieceName = (piece) =>
  `${text(piece === piece.toUpperCase() ? "black" : "white")} ${text(piece.toUpperCase())}`;

export const board = new Board(
  {
    squares: byId("board"),
    arrows: find("arrows", SVGElement),
    threat: find("threat-arrow", SVGElement),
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
