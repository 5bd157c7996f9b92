// The graph of Black's chances through a reviewed game, under the board.

import { reviewOf } from "../../model/item.js";
import { pathTo } from "../../model/tree.js";
import { goTo, here, onUpdate, state } from "../../state/state.js";
import { find, svg } from "../dom.js";
import { glanceAt } from "./review.js";

/**
 * @typedef {object} Plot
 * @property {number} last The node at which the graph ends.
 * @property {number[]} chances
 * @property {(string | null)[]} marks One for each move.
 */

/** The drawing's own size. It is stretched to the board's width. */
const [WIDTH, HEIGHT] = [400, 100];
const MARGIN = 6;

const graph = find("graph", SVGElement);

/**
 * The finished review, or else the first estimates of the one that is running.
 * @returns {Plot | null}
 */
function plotted() {
  const review = reviewOf(here().item);
  if (!review) {
    const glance = glanceAt(here().item);
    return glance && { ...glance, marks: [] };
  }
  const chances = [review.chance, ...review.moves.map(({ chance }) => chance)];
  return { last: review.last, chances, marks: review.moves.map(({ mark }) => mark) };
}

/** @param {Plot} plot */
const nodesOf = ({ last }) => [0, ...pathTo(here().item.tree, last)];

/** @param {Plot} plot */
function draw(plot) {
  const { chances, marks } = plot;
  const points = chances.map((chance, index) => [
    (WIDTH * index) / Math.max(chances.length - 1, 1),
    HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * chance) / 100,
  ]);
  // A stroke of no length is a dot that stays round when the drawing is stretched.
  const dots = marks.flatMap((mark, index) =>
    mark ? [svg("path", { d: `M${points[index + 1]}h0`, "data-mark": mark })] : [],
  );
  const cursor = points[nodesOf(plot).indexOf(here().cursor)];
  graph.replaceChildren(
    svg("path", { d: `M0 ${HEIGHT}L${points.join("L")}V${HEIGHT}Z`, class: "black" }),
    svg("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}`, class: "even" }),
    svg("path", { d: cursor ? `M${cursor[0]} 0V${HEIGHT}` : "", class: "cursor" }),
    ...dots,
  );
}

// A drag along the graph runs through the game.
graph.onpointerdown = graph.onpointermove = (event) => {
  const plot = plotted();
  if (!plot || event.buttons !== 1) return;
  const nodes = nodesOf(plot);
  const { left, width } = graph.getBoundingClientRect();
  const node = nodes[Math.round(((event.clientX - left) / width) * (nodes.length - 1))];
  if (node !== undefined && node !== here().cursor) goTo(node);
};

onUpdate(() => {
  const plot = state.mode === "study" && plotted();
  document.documentElement.classList.toggle("has-graph", !!plot);
  if (plot) draw(plot);
});
