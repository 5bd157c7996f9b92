// The position editor. The engine judges the result, which becomes a new study.

import { picture } from "../../board/board.js";
import { button, byId, html, select, write } from "../dom.js";
import { ask, setup } from "../../transport/engine.js";
import { newItem } from "../../model/item.js";
import { keep } from "../../model/storage/library.js";
import { board, pieceName, sprite } from "../../board/pieces.js";
import { here, onUpdate, setMode, state, study, viewOf } from "../../model/state.js";
import { text } from "../../i18n/strings.js";
import { newTree, turnAt } from "../../model/tree.js";

/** @import {Pieces} from "../../transport/engine.js" */

const TOOLS = ["movePieces", "erase"];
const SYMBOLS = setup.kinds.map(({ symbol }) => symbol);

/** A piece's symbol, or one of the two tools. */
let brush = "movePieces";

/** @type {(changes: Pieces) => void} */
function place(changes) {
  const placed = Object.entries({ ...state.editor?.pieces, ...changes }).filter(([, piece]) => piece);
  state.editor &&= { ...state.editor, pieces: Object.fromEntries(placed) };
  draw();
}

const brushes = [...TOOLS, ...SYMBOLS.map((symbol) => symbol.toLowerCase()), ...SYMBOLS].map((choice) => {
  const element = TOOLS.includes(choice)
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
  const [{ flipped }, { pieces, turn }] = [here(), state.editor];
  select("edit-turn").value = turn;
  board.show({
    pieces,
    flipped,
    targets: () => null,
    onMove: (from, to) => place({ [from]: "", [to]: pieces[from] }),
    onPress(square) {
      if (brush !== "movePieces")
        place({ [square]: brush === "erase" || brush === pieces[square] ? "" : brush });
      return brush !== "movePieces";
    },
  });
  for (const { choice, element } of brushes) {
    element.ariaPressed = String(brush === choice);
    if (TOOLS.includes(choice)) write(element, text(choice));
    else element.title = pieceName(choice);
    element.querySelector("use")?.setAttribute("href", sprite(choice, SYMBOLS.includes(choice) !== flipped));
  }
}

/** @param {Pieces} start */
function reset(start) {
  state.editor &&= { ...state.editor, pieces: {} };
  place(start);
}

button("edit").onclick = () => {
  const [{ tree }, { cursor }] = [here().item, here()];
  state.editor ??= { pieces: { ...viewOf(tree, cursor)?.pieces }, turn: turnAt(tree, cursor) };
  brush = "movePieces";
  setMode("edit");
};
select("edit-turn").onchange = () => {
  state.editor &&= { ...state.editor, turn: select("edit-turn").value };
};
button("edit-clear").onclick = () => reset({});
button("edit-start").onclick = () => reset(setup.pieces);
button("edit-cancel").onclick = () => {
  state.editor = null;
  setMode("study");
};
button("edit-done").onclick = async () => {
  const start = await ask("compose", state.editor ?? {});
  if (state.mode !== "edit") return;
  const item = newItem(newTree(start, here().item.tree.rules));
  state.editor = null;
  keep(item);
  study(item, 0, here().flipped);
};

onUpdate(() => state.mode === "edit" && draw());
