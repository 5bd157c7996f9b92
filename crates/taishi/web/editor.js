// The position editor. The server judges the result.

import { ask, setup } from "./api.js";
import { describe, pieceImage, show } from "./board.js";
import { button, byId, html, refill, select } from "./dom.js";
import { change, onUpdate, state, study, viewOf } from "./state.js";
import { text } from "./strings.js";
import { newTree } from "./tree.js";

/** @import {Pieces} from "./api.js" */

/** @type {Pieces} */
let pieces = {};
/** A piece's symbol, or one of the two tools. */
let brush = "movePieces";

/** @type {(changes: Pieces) => void} */
function place(changes) {
  pieces = Object.fromEntries(Object.entries({ ...pieces, ...changes }).filter(([, piece]) => piece));
  draw();
}

/** @type {(choice: string, attributes: Record<string, string>, face: Node | string) => HTMLElement} */
function brushButton(choice, attributes, face) {
  const element = html("button", { type: "button", "aria-pressed": brush === choice, ...attributes }, face);
  element.onclick = () => {
    brush = choice;
    draw();
  };
  return element;
}

function draw() {
  show({
    pieces,
    targets: () => null,
    onMove: (from, to) => place({ [from]: "", [to]: pieces[from] }),
    onPress(square) {
      if (brush !== "movePieces")
        place({ [square]: brush === "erase" || brush === pieces[square] ? "" : brush });
      return brush !== "movePieces";
    },
  });
  const symbols = setup.kinds.map(({ symbol }) => symbol);
  const all = [...symbols.map((symbol) => symbol.toLowerCase()), ...symbols];
  refill(byId("palette"), [
    ...["movePieces", "erase"].map((tool) => brushButton(tool, { class: "tool" }, text(tool))),
    ...all.map((piece) => brushButton(piece, { title: describe(piece) }, pieceImage(piece))),
  ]);
}

/** @param {Pieces} start */
function reset(start) {
  pieces = {};
  place(start);
}

button("edit").onclick = () => {
  const view = viewOf(state.cursor);
  [pieces, brush, select("edit-turn").value] = [{ ...view?.pieces }, "movePieces", view?.turn ?? "black"];
  change({ mode: "edit" });
};
button("edit-clear").onclick = () => reset({});
button("edit-start").onclick = () => reset(setup.pieces);
button("edit-cancel").onclick = () => change({ mode: "study" });
button("edit-done").onclick = async () => {
  await study(
    newTree(await ask("compose", { pieces, turn: select("edit-turn").value }), state.tree.rules),
    0,
  );
};

onUpdate(() => state.mode === "edit" && draw());
