// Stepping through a game, or through the line that is being followed, by buttons and by keys.

import { endOfLine, isOnMainLine } from "../model/tree.js";
import { follow, stopFollowing } from "../state/lines.js";
import { goTo, here, onUpdate, spotOf, state, update } from "../state/state.js";
import { button, byId, isTyping, write } from "./dom.js";
import { LineView } from "./line.js";
import { keepLine } from "./study/study.js";
import { text } from "../i18n/text.js";

const followed = new LineView(byId("followed-moves"));
/** The step of a line that was last scrolled into view. */
let revealed = state.line;

/**
 * Goes to a node of the item, or to a ply of the line if one is being followed.
 * @type {(node: number | undefined, ply: (now: number, last: number) => number) => void}
 */
function step(node, ply) {
  if (state.line) return follow(state.line.line, ply(state.line.ply, state.line.line.moves.length));
  if (node === undefined || node < 0) return;
  if (state.mode === "study" || (state.mode === "play" && isOnMainLine(here().item.tree, node))) goTo(node);
}

const nodeHere = () => here().item.tree.nodes[here().cursor];

/** @param {number} offset */
function switchVariation(offset) {
  const { tree, cursor } = spotOf();
  const siblings = tree.nodes[nodeHere().parent]?.children ?? [];
  step(siblings[siblings.indexOf(cursor) + offset], (now) => now);
}

const ACTIONS = {
  first: () => step(0, () => 0),
  previous: () => step(nodeHere().parent, (now) => now - 1),
  next: () => step(nodeHere().children[0], (now) => now + 1),
  last() {
    const { tree, cursor } = spotOf();
    step(isOnMainLine(tree, cursor) ? tree.tip : endOfLine(tree, cursor), (_, last) => last);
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
  Escape: stopFollowing,
  f: ACTIONS.flip,
};

for (const [id, action] of Object.entries(ACTIONS)) button(id).onclick = action;
button("close-line").onclick = stopFollowing;
button("keep-line").onclick = keepLine;

addEventListener("keydown", (event) => {
  const isOurs = Object.hasOwn(KEYS, event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
  // A list box keeps ↑ and ↓. So does a page of text, to scroll.
  const keepsUpAndDown = event.target instanceof HTMLSelectElement || state.mode === "learn";
  if (!isOurs || isTyping(event) || (keepsUpAndDown && ["ArrowUp", "ArrowDown"].includes(event.key))) return;
  event.preventDefault();
  KEYS[event.key]();
});

onUpdate(() => {
  const isNew = !!state.line && byId("followed").hidden;
  byId("followed").hidden = !state.line;
  followed.show(state.line?.line ?? null);
  if (!state.line) return;
  const { title, passedAt } = state.line.line;
  write(byId("followed-title"), title());
  write(button("keep-line"), text(passedAt ? "keepComment" : "keepVariation"));
  button("keep-line").hidden = state.mode === "learn";
  if (isNew) byId("followed").scrollIntoView({ block: "nearest" });
  // A long line scrolls within its box.
  if (revealed !== state.line)
    byId("followed").querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  revealed = state.line;
});
