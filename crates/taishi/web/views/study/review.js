// Reviewing the main line, and what the review says of the players and of the move in hand.

import { describeCost, lineOf } from "../../i18n/phrases.js";
import { text, words } from "../../i18n/text.js";
import { isDraft, judgements, reviewOf } from "../../model/item.js";
import { attachReview, betterLine, refutationOf } from "../../model/review.js";
import { firstMoveNumber, gameAt, isOnMainLine, tipOf } from "../../model/tree.js";
import { inHand, onUpdate, spotOf, state, update } from "../../state/state.js";
import { history, library } from "../../storage/library.js";
import { ask, Slot, setup } from "../../transport/engine.js";
import { button, byId, html, write } from "../dom.js";
import { Finding } from "../finding.js";
import { notify } from "../notice.js";
import { placeToChange } from "./study.js";

/**
 * @import {Item, Messages, Rating} from "../../model/types.js"
 * @import {Line} from "../../state/lines.js"
 */

/** Reviews take turns, and go on whatever is on the board. */
const slot = new Slot();
const why = new Finding(byId("why"));
/** How much of the running review is done, from 0 to 1. */
let progress = 0;
/**
 * The running review's first estimates of Black's chances, up to the node `last`.
 * @type {{id: string, last: number, chances: number[]} | null}
 */
let glance = null;

/** @param {Item} item */
export const glanceAt = ({ id, tree }) =>
  glance?.id === id && state.reviewing.has(id) && isOnMainLine(tree, glance.last) ? glance : null;

/** @type {(item: Item, signal: AbortSignal) => Promise<void>} */
async function review({ id, tree }, signal) {
  /** @param {Messages<"review">} message */
  const onMessage = (message) => {
    if (!("progress" in message)) return;
    progress = message.progress;
    if (!message.chances) return showButton();
    glance = { id, last: tree.tip, chances: message.chances };
    update();
  };
  progress = 0;
  glance = null;
  try {
    const answer = await ask("review", gameAt(tipOf(tree)), { signal, onMessage });
    const item = library.shelf.item(id);
    if (!item || item.isDeleted) return;
    const holds = () => true;
    if (!isOnMainLine(item.tree, tree.tip) || item.tree.rules !== tree.rules)
      return notify(words("reviewOutdated"), { holds });
    const isInHand = state.mode === "study" && inHand().item.id === id;
    const cursor = isInHand ? inHand().cursor : item.tree.tip;
    history.revise({ item, cursor }, (copy) => attachReview(copy, tree.tip, answer));
    if (!isInHand) notify(words("reviewReady"), { holds });
  } finally {
    if (!signal.aborted) state.reviewing.delete(id);
    update();
  }
}

export function startReview() {
  const place = placeToChange();
  // The review needs a stored item to belong to.
  if (isDraft(place.item)) place.item = library.change(place.item);
  state.reviewing.add(place.item.id);
  update();
}

/** @type {(rating: Rating, index: number) => HTMLElement} */
function ratingRow(rating, index) {
  /** @type {(key: "inaccuracies" | "mistakes" | "blunders", mark: string) => HTMLElement} */
  const count = (key, mark) =>
    html("span", { "data-mark": mark, title: text(key) }, `${rating[key]} ${mark}`);
  return html(
    "div",
    {},
    html("b", {}, text(index === 0 ? "blackShort" : "whiteShort")),
    html("span", {}, rating.accuracy === null ? "" : text("accuracy", Math.round(rating.accuracy))),
    count("inaccuracies", "?!"),
    count("mistakes", "?"),
    count("blunders", "??"),
  );
}

function showButton() {
  const { item } = inHand();
  const done = item.id === slot.key ? progress : 0;
  const isAsked = state.reviewing.has(item.id);
  write(button("review"), isAsked ? text("reviewing", Math.round(100 * done)) : text("review"));
  button("review").disabled = item.tree.tip === 0;
  button("review").classList.toggle("primary", !reviewOf(item));
}

function showWhy() {
  const spot = spotOf(inHand());
  const judged = judgements(inHand().item).get(spot.cursor);
  if (!judged?.mark) return why.show("");
  const refutation = refutationOf(judged);
  const before = { tree: spot.tree, cursor: spot.tree.nodes[spot.cursor].parent };
  const sentences = [
    describeCost(judged.cost),
    judged.repeats && text("repeats", judged.repeats - 1 + firstMoveNumber(spot.tree)),
    // A refutation that was stored without its moves can only be read.
    refutation.length === 0 &&
      judged.refutation?.length &&
      text("label", text("refutation")) + lineOf(judged.refutation),
  ];
  /** @type {Line[]} */
  const lines = [
    { title: words("refutation"), from: spot, moves: refutation },
    { title: words("betterLine"), from: before, moves: betterLine(before, judged) },
  ];
  why.show(
    sentences.filter(Boolean).join(" "),
    lines.filter(({ moves }) => moves.length > 0),
  );
}

button("review").onclick = () => {
  if (state.reviewing.delete(inHand().item.id)) update();
  else startReview();
};

onUpdate(() => {
  for (const id of state.reviewing) if (!library.shelf.has(id)) state.reviewing.delete(id);
  const [next = ""] = state.reviewing;
  const item = library.shelf.item(next);
  slot.want(next, item && ((signal) => review(item, signal)));

  const stored = reviewOf(inHand().item);
  showButton();
  byId("review-result").hidden = !stored;
  if (!stored) return;
  showWhy();
  byId("accuracy").replaceChildren(
    ...stored.players.map(ratingRow),
    html("small", {}, text("whoseChances", setup.level)),
  );
});
