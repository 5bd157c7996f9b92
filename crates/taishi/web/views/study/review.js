// Reviewing the main line, and its score graph.

import { button, byId, find, html, svg, write } from "../dom.js";
import { Slot, search, setup } from "../../transport/engine.js";
import { edit, reviewOf } from "../../model/library.js";
import { goTo, here, onUpdate, update } from "../../model/state.js";
import { text } from "../../i18n/strings.js";
import { addMove, gameAt, keyOf, lastMove, mainLine, pathTo } from "../../model/tree.js";

/**
 * @import {NamedMove} from "../../transport/engine.js"
 * @import {Item, Rating, Review} from "../../model/library.js"
 * @typedef {{chance: number, players: Rating[], moves: {chance: number, mark: string | null, better: NamedMove[]}[]}} Answer
 */

const slot = new Slot();
const graph = find("graph", SVGElement);
const currentKey = () => here().item.id + keyOf(here().item.tree, lastMove(here().item.tree));
let progress = 0;

/**
 * Keeps a review beside the record, and adds its better lines as variations.
 * @type {(item: Item, last: number, rules: string, answer: Answer) => void}
 */
function adopt(item, last, rules, { chance, players, moves }) {
  edit(item, ({ tree }) => {
    for (const [index, id] of pathTo(tree, last).entries())
      moves[index].better.reduce((parent, move) => addMove(tree, parent, move), tree.nodes[id].parent);
    const judged = moves.map(({ chance, mark, better }) => ({
      chance: Math.round(10 * chance) / 10,
      mark,
      best: better[0]?.move,
    }));
    item.review = { last, rules, chance, players, moves: judged };
  });
}

/** @param {Review} review */
function drawGraph({ chance, moves }) {
  const chances = [chance, ...moves.map((judged) => judged.chance)];
  const points = chances.map((chance, index) => [
    (400 * index) / Math.max(moves.length, 1),
    96 - 0.92 * chance,
  ]);
  const marks = moves.flatMap(({ mark }, index) => {
    const [cx, cy] = points[index + 1];
    return mark
      ? [svg("circle", { cx, cy, r: 3.2, stroke: "#1b1a17", "stroke-width": 0.7, "data-mark": mark })]
      : [];
  });
  const cursor = points[[0, ...mainLine(here().item.tree)].indexOf(here().cursor)];
  graph.replaceChildren(
    svg("path", { d: `M0 100L${points.join("L")}V100Z`, fill: "#55504a" }),
    svg("path", { d: "M0 50H400", stroke: "#a49d90", "stroke-dasharray": 3 }),
    svg("path", { d: cursor ? `M${cursor[0]} 0V100` : "", stroke: "#e0a63c", "stroke-width": 2 }),
    ...marks,
  );
}

/** @type {(rating: Rating, index: number) => HTMLElement} */
function ratingRow(rating, index) {
  /** @type {(key: "inaccuracies" | "mistakes" | "blunders", mark: string) => HTMLElement} */
  const count = (key, mark) =>
    html("span", { "data-mark": mark, title: text(key) }, `${rating[key]} ${mark}`);
  const accuracy = rating.accuracy === null ? "" : text("accuracy", Math.round(rating.accuracy));
  const side = html("b", {}, text(index === 0 ? "blackShort" : "whiteShort"));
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

const showButton = () =>
  write(button("review"), slot.key ? text("reviewing", Math.round(100 * progress)) : text("review"));

export function startReview() {
  const { item } = here();
  const [last, { rules }] = [lastMove(item.tree), item.tree];
  /** @param {Answer | {progress: number}} message */
  const hear = (message) => {
    if ("progress" in message) progress = message.progress;
    else adopt(item, last, rules, message);
    showButton();
  };
  progress = 0;
  slot.want(currentKey(), (signal) =>
    search("review", gameAt(item.tree, last), signal, hear).finally(() => {
      if (!signal.aborted) slot.want("");
      update();
    }),
  );
  showButton();
}

button("review").onclick = () => (slot.key ? slot.want("") : startReview());

graph.onclick = (event) => {
  const [ids, box] = [[0, ...mainLine(here().item.tree)], graph.getBoundingClientRect()];
  goTo(ids[Math.round(((event.clientX - box.left) / box.width) * (ids.length - 1))] ?? here().cursor);
};

onUpdate(() => {
  const review = reviewOf(here().item);
  if (slot.key !== currentKey()) slot.want("");
  showButton();
  button("review").disabled = lastMove(here().item.tree) === 0;
  byId("review-result").hidden = !review;
  if (!review) return;
  drawGraph(review);
  byId("accuracy").replaceChildren(
    ...review.players.map(ratingRow),
    html("small", {}, text("whoseChances", setup.level)),
  );
});
