// Reviewing the main line, and its score graph.

import { Slot, search } from "./api.js";
import { button, byId, find, html, svg } from "./dom.js";
import { change, keyOf, onUpdate, state } from "./state.js";
import { text } from "./strings.js";
import { addMove, endOfLine, gameAt, mainLine } from "./tree.js";

/**
 * @import {NamedMove} from "./api.js"
 * @import {Rating} from "./state.js"
 * @typedef {{chance: number, players: Rating[], moves: {chance: number, mark: string | null, better: NamedMove[]}[]}} Review
 */

const slot = new Slot();
const graph = find("graph", SVGElement);
const reviewed = () => [0, ...mainLine(state.tree)].filter((id) => state.tree.nodes[id].chance !== undefined);
const currentKey = () => keyOf(endOfLine(state.tree, 0));

/** @param {Review} review */
function adopt(review) {
  const { tree } = state;
  tree.nodes[0].chance = review.chance;
  mainLine(tree).forEach((id, index) => {
    const [node, { chance, mark, better }] = [tree.nodes[id], review.moves[index]];
    Object.assign(node, { chance, mark: mark ?? node.mark });
    better.reduce((parent, move) => addMove(tree, parent, move), node.parent);
  });
  change({ ratings: review.players });
}

function drawGraph() {
  const [ids, { nodes }] = [reviewed(), state.tree];
  const points = ids.map((id, index) => [
    (400 * index) / Math.max(ids.length - 1, 1),
    96 - 0.92 * (nodes[id].chance ?? 50),
  ]);
  const marks = ids.flatMap((id, index) => {
    const [[cx, cy], { mark }] = [points[index], nodes[id]];
    return mark
      ? [svg("circle", { cx, cy, r: 3.2, stroke: "#1b1a17", "stroke-width": 0.7, "data-mark": mark })]
      : [];
  });
  const here = points[ids.indexOf(state.cursor)];
  graph.replaceChildren(
    svg("path", { d: `M0 100L${points.join("L")}V100Z`, fill: "#55504a" }),
    svg("path", { d: "M0 50H400", stroke: "#a49d90", "stroke-dasharray": 3 }),
    svg("path", { d: here ? `M${here[0]} 0V100` : "", stroke: "#e0a63c", "stroke-width": 2 }),
    ...marks,
  );
}

/** @type {(rating: Rating, index: number) => HTMLElement} */
function ratingRow(rating, index) {
  /** @type {(key: "inaccuracies" | "mistakes" | "blunders", mark: string) => HTMLElement} */
  const count = (key, mark) =>
    html("span", { "data-mark": mark, title: text(key) }, `${rating[key]} ${mark}`);
  const accuracy = rating.accuracy === null ? "" : text("accuracy", Math.round(rating.accuracy));
  const side = html("b", {}, text(index === 0 ? "black" : "white"));
  return html(
    "div",
    {},
    side,
    html("span", {}, accuracy),
    count("inaccuracies", "?!"),
    count("mistakes", "?"),
    count("blunders", "??"),
  );
}

function stop() {
  slot.want("");
  button("review").textContent = text("review");
}

button("review").onclick = () => {
  if (slot.key) return stop();
  slot.want(currentKey(), (signal) =>
    search(
      "review",
      gameAt(state.tree, endOfLine(state.tree, 0)),
      signal,
      (/** @type {Review | {progress: number}} */ message) => {
        if ("progress" in message)
          button("review").textContent = text("reviewing", Math.round(100 * message.progress));
        else if (slot.key === currentKey()) adopt(message);
      },
    ).finally(() => signal.aborted || stop()),
  );
};

graph.onclick = (event) => {
  const [ids, box] = [reviewed(), graph.getBoundingClientRect()];
  change({
    cursor: ids[Math.round(((event.clientX - box.left) / box.width) * (ids.length - 1))] ?? state.cursor,
  });
};

onUpdate(() => {
  if (slot.key !== currentKey()) stop();
  button("review").disabled = state.tree.nodes[0].children.length === 0;
  byId("review-result").hidden = !state.ratings;
  if (!state.ratings) return;
  drawGraph();
  byId("accuracy").replaceChildren(...state.ratings.map(ratingRow));
});
