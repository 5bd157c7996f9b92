// Reviewing the main line, and its score graph.

import { text } from "../../i18n/strings.js";
import { lineOf } from "../../i18n/phrases.js";
import { judgements, reviewOf } from "../../model/item.js";
import { goTo, here, onUpdate, state, update } from "../../model/state.js";
import { edit, keep } from "../../model/storage/library.js";
import { addMove, gameAt, mainLine, pathTo } from "../../model/tree.js";
import { search, setup } from "../../transport/engine.js";
import { button, byId, find, html, svg, write } from "../dom.js";
import { notify, warn } from "../notice.js";
import { itemToChange } from "./study.js";

/**
 * @import {NamedMove} from "../../transport/engine.js"
 * @import {Item, Rating, Review} from "../../model/item.js"
 * @typedef {{chance: number, players: Rating[], moves: {chance: number, mark: string | null, better: NamedMove[], refutation: NamedMove[], cost: string[] | null, repeats: number | null}[]}} Answer
 */

/**
 * The reviews that have been asked for. They go on whatever is on the board.
 * @type {Map<Item, {controller: AbortController, progress: number}>}
 */
const jobs = new Map();
/** They take turns, so that a game always has a search left for it. */
let queue = Promise.resolve();
const graph = find("graph", SVGElement);

/**
 * Keeps a review beside the record, and adds its better lines as variations.
 * @type {(item: Item, last: number, rules: string, answer: Answer) => void}
 */
function adopt(item, last, rules, { chance, players, moves }) {
  edit(item, ({ tree }) => {
    for (const [index, id] of pathTo(tree, last).entries())
      moves[index].better.reduce((parent, move) => addMove(tree, parent, move), tree.nodes[id].parent);
    const judged = moves.map(({ chance, mark, better, refutation, cost, repeats }) => ({
      chance: Math.round(10 * chance) / 10,
      mark,
      best: better[0]?.move,
      ...(mark && { cost, repeats, refutation: refutation.map(({ en, ja }) => ({ en, ja })) }),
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

function showButton() {
  const job = jobs.get(here().item);
  write(button("review"), job ? text("reviewing", Math.round(100 * job.progress)) : text("review"));
}

/** On a phone it is below the fold. */
const reveal = (/** @type {string} */ id) => byId(id).scrollIntoView({ block: "nearest" });

export function startReview() {
  const [item, job] = [itemToChange(), { controller: new AbortController(), progress: 0 }];
  if (jobs.has(item)) return;
  const [{ tip, rules }, game, { signal }] = [item.tree, gameAt(item.tree, item.tree.tip), job.controller];
  /** @param {Answer | {progress: number}} message */
  const hear = (message) => {
    if ("progress" in message) {
      job.progress = message.progress;
      return showButton();
    }
    adopt(item, tip, rules, message);
    update();
    if (!reviewOf(item)) notify(text("reviewOutdated"));
    else if (state.mode === "study" && here().item === item) reveal("review-result");
    else notify(text("reviewReady"));
  };
  keep(item);
  jobs.set(item, job);
  queue = queue.then(async () => {
    await search("review", game, signal, hear).catch(warn);
    if (jobs.get(item) === job) jobs.delete(item);
    showButton();
  });
  update();
  reveal("review");
}

button("review").onclick = () => {
  jobs.get(here().item)?.controller.abort();
  jobs.delete(here().item) ? showButton() : startReview();
};

graph.onclick = (event) => {
  const [ids, box] = [[0, ...mainLine(here().item.tree)], graph.getBoundingClientRect()];
  goTo(ids[Math.round(((event.clientX - box.left) / box.width) * (ids.length - 1))] ?? here().cursor);
};

onUpdate(() => {
  const review = reviewOf(here().item);
  showButton();
  button("review").disabled = here().item.tree.tip === 0;
  byId("review-result").hidden = !review;
  if (!review) return;
  drawGraph(review);
  const { cost, repeats, refutation = [] } = judgements(here().item).get(here().cursor) ?? {};
  const why = [
    cost && text(cost[0], ...cost.slice(1).map((value) => text(value))),
    repeats && text("repeats", repeats),
    refutation.length > 0 && text("refutation", lineOf(refutation)),
  ];
  write(byId("why"), why.filter(Boolean).join(" "));
  byId("accuracy").replaceChildren(
    ...review.players.map(ratingRow),
    html("small", {}, text("whoseChances", setup.level)),
  );
});
