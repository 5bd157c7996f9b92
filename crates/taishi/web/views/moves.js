// The move list, with its variations and comments.

import { describeCost, moveName } from "../i18n/phrases.js";
import { text } from "../i18n/text.js";
import { judgements } from "../model/item.js";
import { firstMoveNumber } from "../model/tree.js";
import { goTo, here, onUpdate, scene, state } from "../state/state.js";
import { arrange, byId, html, write } from "./dom.js";

/** @import {Judged} from "../model/types.js" */

const list = byId("move-list");
const placeholder = html("div", { class: "empty" });
/**
 * The elements of the item on the board, by name. They are kept, so that no click on one is lost.
 * @type {Map<string, HTMLElement>}
 */
const elements = new Map();
/** @type {Map<number, Judged>} */
let judged = new Map();
let shown = { id: "", scene: "" };

/** @type {(name: string, make: () => HTMLElement) => HTMLElement} */
function element(name, make) {
  const found = elements.get(name) ?? make();
  elements.set(name, found);
  return found;
}

/** @type {(id: number, number: number) => HTMLElement} */
function moveButton(id, number) {
  const node = here().item.tree.nodes[id];
  const mark = judged.get(id)?.mark;
  const attributes = { type: "button", class: `move ${node.side}`, tabindex: -1, "data-id": id };
  const move = element(`move ${id}`, () =>
    html("button", attributes, html("small", {}, `${number}.`), html("span")),
  );
  // The record's own mark stands, and the review's is added if it differs.
  const dissent = node.mark && mark && mark !== node.mark ? ` (${mark})` : "";
  write(move.children[1], moveName(node) + (node.mark ?? mark ?? "") + dissent);
  move.ariaCurrent = String(id === here().cursor);
  // Only the review's own marks have a colour.
  move.dataset.mark = mark ?? "";
  return move;
}

/**
 * What the review says that a move costs, and then the user's own comment.
 * @param {number} id
 */
function remarks(id) {
  if (state.mode === "play") return [];
  const said = { cost: describeCost(judged.get(id)?.cost), remark: here().item.tree.nodes[id].comment };
  return Object.entries(said).flatMap(([kind, sentence]) => {
    if (!sentence) return [];
    const paragraph = element(`${kind} ${id}`, () => html("p", { class: kind, "data-id": id }));
    write(paragraph, sentence);
    return [paragraph];
  });
}

/**
 * A line from its first node on, with each move followed by its comment and its alternatives.
 * @type {(first: number | undefined, firstNumber: number) => HTMLElement[]}
 */
function line(first, firstNumber) {
  const { nodes, tip } = here().item.tree;
  const parts = [];
  for (let id = first, number = firstNumber; id !== undefined; id = nodes[id].children[0], number++) {
    const siblings = nodes[nodes[id].parent].children;
    parts.push(moveButton(id, number), ...remarks(id));
    if (id === siblings[0] && nodes[id].parent !== tip) parts.push(...variations(siblings.slice(1), number));
    if (id === tip) return [...parts, ...variations(nodes[id].children, number + 1)];
  }
  return parts;
}

/**
 * Play shows only the game.
 * @type {(firsts: number[], number: number) => HTMLElement[]}
 */
function variations(firsts, number) {
  return (state.mode === "play" ? [] : firsts).map((first) => {
    const box = element(`variation ${first}`, () => html("div", { class: "variations" }));
    arrange(box, line(first, number));
    return box;
  });
}

/** Scrolls the list as little as will show the present move. */
function reveal() {
  const current = elements.get(`move ${here().cursor}`);
  const [top, height] = [current?.offsetTop ?? 0, current?.offsetHeight ?? 0];
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + height - list.clientHeight), top);
}

list.onclick = (event) => {
  const move = event.target instanceof Element ? event.target.closest("[data-id]") : null;
  if (move) goTo(Number(move.getAttribute("data-id")));
};

onUpdate(() => {
  if (state.mode !== "play" && state.mode !== "study") return;
  const { item } = here();
  const firsts = item.tree.nodes[0].children;
  const number = firstMoveNumber(item.tree);
  if (shown.id !== item.id) elements.clear();
  judged = judgements(item);
  const parts = [
    ...remarks(0),
    ...(item.tree.tip === 0 ? variations(firsts, number) : line(firsts[0], number)),
  ];
  write(placeholder, text("noMoves"));
  arrange(list, parts.length > 0 ? parts : [placeholder]);
  if (shown.scene !== scene()) reveal();
  shown = { id: item.id, scene: scene() };
});
