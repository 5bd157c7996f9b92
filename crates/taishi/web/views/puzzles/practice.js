// Learning from your mistakes: at each move that the review marked, the player looks for a better one.

import { describeCost, moveName, namesOf } from "../../i18n/phrases.js";
import { text, words } from "../../i18n/text.js";
import { judgements, sideAgainstTaishi } from "../../model/item.js";
import { betterLine, refutationOf } from "../../model/review.js";
import { positionAt } from "../../state/positions.js";
import { inHand, onUpdate, setMode, state } from "../../state/state.js";
import { prefer, preferences } from "../../storage/preferences.js";
import { ask } from "../../transport/engine.js";
import { button } from "../dom.js";
import { pose } from "./puzzle.js";

/**
 * @import {Item, Judged, Move, MoveName, Spot, TreeNode} from "../../model/types.js"
 * @import {Verdict} from "./puzzle.js"
 * @typedef {{id: number, played: TreeNode, before: Spot, judged: Judged, better: MoveName[]}} Mistake
 */

/**
 * The human's in a game against Taishi, and otherwise both sides'. An oversight that was repeated is asked once.
 * @type {(item: Item) => Mistake[]}
 */
function mistakesIn(item) {
  const { tree } = item;
  return [...judgements(item)].flatMap(([id, judged]) => {
    const played = tree.nodes[id];
    if (!judged.mark || judged.repeats || played.side !== (sideAgainstTaishi(item) ?? played.side)) return [];
    const before = { tree, cursor: played.parent };
    const better = betterLine(before, judged);
    return better.length > 0 ? [{ id, played, before, judged, better }] : [];
  });
}

/**
 * A move is good if a review would not mark it.
 * @type {(mistake: Mistake, move: Move, signal: AbortSignal) => Promise<Verdict>}
 */
async function judge({ played, before, judged, better }, move, signal) {
  const name = () => moveName(move);
  /** @type {Verdict} */
  const solved = { kind: "solved", says: words("better", name), replies: [] };
  if (move.move === better[0].move) return solved;
  const game = { position: `${positionAt(before)?.sfen} moves ${move.move}`, rules: before.tree.rules };
  const tried = move.move === played.move ? judged : (await ask("review", game, { signal })).moves[0];
  if (!tried.mark) return solved;
  const says = () => [text("notBetter", name()), describeCost(tried.cost)].filter(Boolean).join(" ");
  return { kind: "wrong", says, replies: refutationOf(tried) };
}

/**
 * Notes the mistake that practice has reached in the item in hand, or that it has finished.
 * @param {number | undefined} node
 */
function rememberPlace(node) {
  const { [inHand().item.id]: _, ...others } = preferences.practice;
  prefer({ practice: node ? { ...others, [inHand().item.id]: node } : others });
}

/** @type {(mistakes: Mistake[], index: number) => void} */
function practise(mistakes, index) {
  const mistake = mistakes.at(index);
  rememberPlace(mistake?.id);
  if (!mistake) return setMode("study");
  const { played, before, better } = mistake;
  const mover = before.tree.players[played.side === "black" ? 0 : 1] || words(played.side);
  // Study goes on from here afterwards.
  if (mistake.id in inHand().item.tree.nodes) inHand().cursor = mistake.id;
  pose("practice", {
    title: words("mistakeNumber", index + 1, mistakes.length),
    task: words("findBetter", mover, () => moveName(played)),
    players: namesOf(inHand().item),
    start: before,
    mistake: played.move || undefined,
    judge: (_, move, signal) => judge(mistake, move, signal),
    answer: async () => better,
    next: {
      label: index + 1 < mistakes.length ? "nextMistake" : "finish",
      act: () => practise(mistakes, index + 1),
    },
  });
}

export function startPractice() {
  const { item } = inHand();
  const mistakes = mistakesIn(item);
  const reached = mistakes.findIndex(({ id }) => id === preferences.practice[item.id]);
  practise(mistakes, Math.max(reached, 0));
}

button("practise").onclick = startPractice;
button("practice-stop").onclick = () => setMode("study");

onUpdate(() => {
  if (state.mode === "study") button("practise").disabled = mistakesIn(inHand().item).length === 0;
});
