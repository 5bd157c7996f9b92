// The move list, and moving about in it.

import { arrange, button, byId, html, write } from "./dom.js";
import { judgements } from "../model/item.js";
import { goTo, here, onUpdate, state, update } from "../model/state.js";
import { language, text } from "../i18n/strings.js";
import { endOfLine, isOnMainLine } from "../model/tree.js";

/** @import {Judged} from "../model/item.js" */

const list = byId("move-list");
const placeholder = html("div", { class: "empty" });
/**
 * The elements of the item on the board, by name. They are kept, so that no click on one is lost.
 * @type {Map<string, HTMLElement>}
 */
const elements = new Map();
let shown = { id: "", cursor: -1, mode: "" };

/** @type {(name: string, make: () => HTMLElement) => HTMLElement} */
function element(name, make) {
  const found = elements.get(name) ?? make();
  elements.set(name, found);
  return found;
}

/** @type {(id: number, number: number, judged: Judged | undefined) => HTMLElement} */
function moveButton(id, number, judged) {
  const node = here().item.tree.nodes[id];
  const move = element(`move ${id}`, () =>
    html(
      "button",
      { type: "button", class: `move ${node.side}`, tabindex: -1, "data-id": id },
      html("small", {}, `${number}.`),
      html("span"),
    ),
  );
  write(move.children[1], node[language()] + (judged?.mark ?? node.mark ?? ""));
  move.classList.toggle("commented", !!node.comment);
  move.ariaCurrent = String(id === here().cursor);
  // Only the review's own marks have a colour.
  move.dataset.mark = judged?.mark ?? "";
  return move;
}

/**
 * A line from its first node on, with each move followed by its alternatives. Play shows only the game.
 * @type {(first: number | undefined, firstNumber: number, judged: Map<number, Judged>) => HTMLElement[]}
 */
function line(first, firstNumber, judged) {
  const { nodes, tip } = here().item.tree;
  const parts = [];
  for (let id = first, number = firstNumber; id !== undefined; id = nodes[id].children[0], number++) {
    const siblings = nodes[nodes[id].parent].children;
    parts.push(moveButton(id, number, judged.get(id)));
    if (id === siblings[0] && nodes[id].parent !== tip)
      parts.push(...variations(siblings.slice(1), number, judged));
    if (id === tip) return [...parts, ...variations(nodes[id].children, number + 1, judged)];
  }
  return parts;
}

/** @type {(firsts: number[], number: number, judged: Map<number, Judged>) => HTMLElement[]} */
function variations(firsts, number, judged) {
  return (state.mode === "play" ? [] : firsts).map((first) => {
    const box = element(`variation ${first}`, () => html("div", { class: "variations" }));
    arrange(box, line(first, number, judged));
    return box;
  });
}

const canStep = () => state.mode === "play" || state.mode === "study";

/** @param {number | undefined} id */
function stepTo(id) {
  const isShown =
    id !== undefined && id >= 0 && (state.mode === "study" || isOnMainLine(here().item.tree, id));
  if (canStep() && isShown) goTo(id);
}

/** @param {number} step */
function switchVariation(step) {
  const {
    item: { tree },
    cursor,
  } = here();
  const siblings = tree.nodes[tree.nodes[cursor].parent]?.children ?? [];
  stepTo(siblings[siblings.indexOf(cursor) + step]);
}

/** @type {Record<string, () => void>} */
const ACTIONS = {
  first: () => stepTo(0),
  previous: () => stepTo(here().item.tree.nodes[here().cursor].parent),
  next: () => stepTo(here().item.tree.nodes[here().cursor].children[0]),
  last() {
    const {
      item: { tree },
      cursor,
    } = here();
    stepTo(isOnMainLine(tree, cursor) ? tree.tip : endOfLine(tree, cursor));
  },
  flip() {
    here().flipped = !here().flipped;
    update();
  },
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
  const isTyping = event.target instanceof Element && event.target.closest("dialog, select, textarea");
  if (
    isTyping ||
    state.mode === "learn" ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    !Object.hasOwn(KEYS, event.key)
  )
    return;
  event.preventDefault();
  KEYS[event.key]();
});

list.onclick = (event) => {
  const move = event.target instanceof Element ? event.target.closest("[data-id]") : null;
  if (move) stepTo(Number(move.getAttribute("data-id")));
};

/** Scrolls the list as little as will show the present move. */
function reveal() {
  const current = elements.get(`move ${here().cursor}`);
  const [top, height] = [current?.offsetTop ?? 0, current?.offsetHeight ?? 0];
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + height - list.clientHeight), top);
}

onUpdate(() => {
  if (!canStep()) return;
  const { item, cursor } = here();
  const [judged, firsts] = [judgements(item), item.tree.nodes[0].children];
  if (shown.id !== item.id) elements.clear();
  const moves = item.tree.tip === 0 ? variations(firsts, 1, judged) : line(firsts[0], 1, judged);
  write(placeholder, text("noMoves"));
  arrange(list, moves.length > 0 ? moves : [placeholder]);
  if (shown.id !== item.id || shown.cursor !== cursor || shown.mode !== state.mode) reveal();
  shown = { id: item.id, cursor, mode: state.mode };
});
