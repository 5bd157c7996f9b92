// The move list, and moving about in it.

import { button, byId, html } from "./dom.js";
import { change, onUpdate, state } from "./state.js";
import { language, text } from "./strings.js";
import { endOfLine, mainLine, pathTo, removeMove } from "./tree.js";

const list = byId("move-list");

/** @type {(id: number, number: number) => HTMLElement} */
function moveButton(id, number) {
  const node = state.tree.nodes[id];
  const attributes = {
    type: "button",
    class: `move ${node.side} ${node.comment ? "commented" : ""}`,
    tabindex: -1,
    "aria-current": id === state.cursor,
    "data-id": id,
    "data-mark": node.mark ?? "",
  };
  return html("button", attributes, html("small", {}, `${number}.`), node[language()] + (node.mark ?? ""));
}

/**
 * A line from its first node on, with each move followed by its alternatives.
 * @type {(first: number | undefined, firstNumber: number) => HTMLElement[]}
 */
function line(first, firstNumber) {
  const { nodes } = state.tree;
  const parts = [];
  for (let id = first, number = firstNumber; id !== undefined; id = nodes[id].children[0], number++) {
    parts.push(moveButton(id, number));
    const [main, ...others] = nodes[nodes[id].parent].children;
    if (id === main)
      parts.push(...others.map((other) => html("div", { class: "variations" }, ...line(other, number))));
  }
  return parts;
}

/** @param {number | undefined} id */
function goTo(id) {
  if (id !== undefined && id >= 0 && (state.mode === "play" || state.mode === "study"))
    change({ cursor: id });
}

/** @param {number} step */
function switchVariation(step) {
  const { nodes } = state.tree;
  const siblings = nodes[nodes[state.cursor].parent]?.children ?? [];
  goTo(siblings[siblings.indexOf(state.cursor) + step]);
}

/** @type {Record<string, () => void>} */
const ACTIONS = {
  first: () => goTo(0),
  previous: () => goTo(state.tree.nodes[state.cursor].parent),
  next: () => goTo(state.tree.nodes[state.cursor].children[0]),
  last: () =>
    goTo(state.mode === "play" && state.match ? state.match.tip : endOfLine(state.tree, state.cursor)),
  flip: () => change({ flipped: !state.flipped }),
};

/** @type {Record<string, () => void>} */
const KEYS = {
  Home: ACTIONS.first,
  End: ACTIONS.last,
  ArrowLeft: ACTIONS.previous,
  ArrowRight: ACTIONS.next,
  ArrowUp: () => switchVariation(-1),
  ArrowDown: () => switchVariation(1),
  f: ACTIONS.flip,
};

for (const [id, action] of Object.entries(ACTIONS)) button(id).onclick = action;

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest("dialog, select, #learn");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
});

list.onclick = (event) => {
  const move = event.target instanceof Element ? event.target.closest("[data-id]") : null;
  if (move) goTo(Number(move.getAttribute("data-id")));
};

button("delete-move").onclick = () => {
  const { tree, cursor } = state;
  const isMain = mainLine(tree).includes(cursor);
  if (isMain && !state.match) tree.ending = null;
  removeMove(tree, cursor);
  change({ cursor: tree.nodes[cursor].parent, ratings: isMain ? null : state.ratings });
};

onUpdate(() => {
  const { tree, cursor, match } = state;
  const moves = line(tree.nodes[0].children[0], 1);
  list.replaceChildren(...(moves.length > 0 ? moves : [html("div", { class: "empty" }, text("noMoves"))]));
  const current = list.querySelector('[aria-current="true"]');
  list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
  byId("comment").textContent = tree.nodes[cursor].comment ?? "";
  // The moves of a game against Taishi are taken back, not deleted.
  button("delete-move").disabled = cursor === 0 || (!!match && pathTo(tree, match.tip).includes(cursor));
});
