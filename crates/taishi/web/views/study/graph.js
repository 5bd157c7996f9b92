// The graph of Black's chances through a reviewed game, under the board.

import { reviewOf } from "../../model/item.js";
import { pathTo } from "../../model/tree.js";
import { goTo, here, onUpdate, state } from "../../state/state.js";
import { find, svg } from "../dom.js";

/** @import {StoredReview} from "../../model/types.js" */

/** The drawing's own size. It is stretched to the board's width. */
const [WIDTH, HEIGHT] = [400, 100];
const MARGIN = 6;

const graph = find("graph", SVGElement);

/** @param {StoredReview} review */
const nodesOf = ({ last }) => [0, ...pathTo(here().item.tree, last)];

/** @param {StoredReview} review */
function draw(review) {
  const chances = [review.chance, ...review.moves.map(({ chance }) => chance)];
  const points = chances.map((chance, index) => [
    (WIDTH * index) / Math.max(review.moves.length, 1),
    HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * chance) / 100,
  ]);
  // A stroke of no length is a dot that stays round when the drawing is stretched.
  const dots = review.moves.flatMap(({ mark }, index) =>
    mark ? [svg("path", { d: `M${points[index + 1]}h0`, "data-mark": mark })] : [],
  );
  const cursor = points[nodesOf(review).indexOf(here().cursor)];
  graph.replaceChildren(
    svg("path", { d: `M0 ${HEIGHT}L${points.join("L")}V${HEIGHT}Z`, class: "black" }),
    svg("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}`, class: "even" }),
    svg("path", { d: cursor ? `M${cursor[0]} 0V${HEIGHT}` : "", class: "cursor" }),
    ...dots,
  );
}

// A drag along the graph runs through the game.
graph.onpointerdown = graph.onpointermove = (event) => {
  const review = reviewOf(here().item);
  if (!review || event.buttons !== 1) return;
  const nodes = nodesOf(review);
  const { left, width } = graph.getBoundingClientRect();
  const node = nodes[Math.round(((event.clientX - left) / width) * (nodes.length - 1))];
  if (node !== undefined && node !== here().cursor) goTo(node);
};

onUpdate(() => {
  const review = state.mode === "study" && reviewOf(here().item);
  document.documentElement.classList.toggle("has-graph", !!review);
  if (review) draw(review);
});
