// The position editor. The engine judges the result, which becomes a new study.

import { picture } from "../../board/board.js";
import { text } from "../../i18n/text.js";
import { newItem } from "../../model/item.js";
import { pieceOf, sideOf } from "../../model/material.js";
import { newTree } from "../../model/tree.js";
import { positionAt } from "../../state/positions.js";
import { here, onBoard, onUpdate, setMode, state, study } from "../../state/state.js";
import { library } from "../../storage/library.js";
import { ask, setup } from "../../transport/engine.js";
import { board, pieceName, sprite } from "../board.js";
import { button, byId, html, select, write } from "../dom.js";

/**
 * @import {Piece, Pieces, Side} from "../../model/types.js"
 * @typedef {"movePieces" | "erase"} Tool
 */

/** @type {Tool[]} */
const TOOLS = ["movePieces", "erase"];
/** @type {Side[]} */
const SIDES = ["white", "black"];
const PIECES = SIDES.flatMap((side) => setup.kinds.map(({ symbol }) => pieceOf(symbol, side)));

/** @type {Tool | Piece} */
let brush = "movePieces";

/** @type {(choice: Tool | Piece) => choice is Tool} */
const isTool = (choice) => choice === "movePieces" || choice === "erase";

/**
 * A square whose change has no piece is emptied.
 * @param {Pieces} changes
 */
function place(changes) {
  const placed = Object.entries({ ...state.editor?.pieces, ...changes }).filter(([, piece]) => piece);
  state.editor &&= { ...state.editor, pieces: Object.fromEntries(placed) };
  draw();
}

const brushes = [...TOOLS, ...PIECES].map((choice) => {
  const element = isTool(choice)
    ? html("button", { type: "button", class: "tool" })
    : html("button", { type: "button" }, picture(""));
  element.onclick = () => {
    brush = choice;
    draw();
  };
  return { choice, element };
});
byId("palette").append(...brushes.map(({ element }) => element));

function draw() {
  if (!state.editor) return;
  const { flipped } = here();
  const { pieces, turn } = state.editor;
  select("edit-turn").value = turn;
  board.show({
    pieces,
    flipped,
    targets: () => null,
    onMove: (from, to) => place({ [from]: undefined, [to]: pieces[from] }),
    onPress(square) {
      if (brush === "movePieces") return false;
      place({ [square]: brush === "erase" || brush === pieces[square] ? undefined : brush });
      return true;
    },
  });
  for (const { choice, element } of brushes) {
    element.ariaPressed = String(brush === choice);
    if (isTool(choice)) {
      write(element, text(choice));
      continue;
    }
    element.title = pieceName(choice);
    element
      .querySelector("use")
      ?.setAttribute("href", sprite(choice, (sideOf(choice) === "black") !== flipped));
  }
}

/** @param {Pieces} start */
function reset(start) {
  state.editor &&= { ...state.editor, pieces: {} };
  place(start);
}

button("edit").onclick = () => {
  const { pieces = {}, turn = "black" } = positionAt(onBoard()) ?? {};
  state.editor ??= { pieces: { ...pieces }, turn };
  brush = "movePieces";
  setMode("edit");
};
select("edit-turn").onchange = () => {
  state.editor &&= { ...state.editor, turn: /** @type {Side} */ (select("edit-turn").value) };
};
button("edit-clear").onclick = () => reset({});
button("edit-start").onclick = () => reset(setup.pieces);
button("edit-cancel").onclick = () => {
  state.editor = null;
  setMode("study");
};
button("edit-done").onclick = async () => {
  if (!state.editor) return;
  const start = await ask("compose", state.editor);
  if (state.mode !== "edit") return;
  study(library.change(newItem(newTree(start, here().item.tree.rules))), 0, here().flipped);
};

onUpdate(() => state.mode === "edit" && draw());
