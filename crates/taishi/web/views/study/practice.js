// Learning from your mistakes: at each move that the review marked, the player looks for a better one.

import { button, byId, write } from "../dom.js";
import { ask, Slot } from "../../transport/engine.js";
import { judgements } from "../../model/item.js";
import { goTo, here, onUpdate, setMode, state, update, viewOf } from "../../model/state.js";
import { language, text } from "../../i18n/strings.js";
import { tryMove } from "./study.js";
import { childBy } from "../../model/tree.js";

/**
 * @import {NamedMove} from "../../transport/engine.js"
 * @typedef {{id: number, best: string}} Mistake
 */

const judge = new Slot();
/** @type {Mistake[]} */
let mistakes = [];
let number = 0;
/** @type {{key: "findBetter" | "judging" | "notBetter" | "better" | "solutionIs", move?: NamedMove}} */
let verdict = { key: "findBetter" };

/** The human's in a game, and both sides' in a study. An oversight that was repeated is asked once. */
function findMistakes() {
  const { item } = here();
  return [...judgements(item)].flatMap(([id, { mark, best, repeats }]) => {
    const { side, parent } = item.tree.nodes[id];
    const isKnown = best && childBy(item.tree, parent, best) !== undefined;
    return mark && !repeats && isKnown && side === (item.match?.human ?? side) ? [{ id, best }] : [];
  });
}

export const isAwaitingAttempt = () =>
  state.mode === "practice" && (verdict.key === "findBetter" || verdict.key === "notBetter");

/** @param {number} next */
function pose(next) {
  judge.want("");
  if (next === mistakes.length) return setMode("study");
  [number, verdict, state.mode] = [next, { key: "findBetter" }, "practice"];
  goTo(here().item.tree.nodes[mistakes[number].id].parent);
}

/** @type {(key: typeof verdict.key, move: NamedMove) => void} */
function conclude(key, move) {
  verdict = { key, move };
  key === "better" || key === "solutionIs" ? tryMove(move) : update();
}

/** @param {NamedMove} move */
export function attempt(move) {
  const [{ item, cursor }, { id, best }] = [here(), mistakes[number]];
  if (move.move === best) return conclude("better", move);
  if (move.move === item.tree.nodes[id].move) return conclude("notBetter", move);
  conclude("judging", move);
  judge.want(move.move, async (signal) => {
    // A move is good if a review would not mark it.
    const position = `${viewOf(item.tree, cursor)?.sfen} moves ${move.move}`;
    /** @type {{moves: {mark: string | null}[]}} */
    const review = await ask("review", { position, rules: item.tree.rules }, signal);
    conclude(review.moves[0].mark ? "notBetter" : "better", move);
  });
}

button("practise").onclick = () => {
  mistakes = findMistakes();
  pose(0);
};
button("practice-next").onclick = () => pose(number + 1);
button("practice-stop").onclick = () => setMode("study");
button("practice-answer").onclick = () => {
  const {
    item: { tree },
    cursor,
  } = here();
  const best = childBy(tree, cursor, mistakes[number].best);
  if (best) conclude("solutionIs", tree.nodes[best]);
};

onUpdate(() => {
  button("practise").disabled = findMistakes().length === 0;
  if (state.mode !== "practice" || verdict.key !== "judging") judge.want("");
  if (state.mode !== "practice") return;
  const played = here().item.tree.nodes[mistakes[number].id];
  const words = verdict.move
    ? text(verdict.key, verdict.move[language()])
    : text("findBetter", text(played.side), played[language()]);
  write(byId("practice-title"), text("mistakeNumber", number + 1, mistakes.length));
  write(byId("practice-verdict"), words);
  byId("practice-verdict").dataset.verdict = verdict.key;
  button("practice-answer").disabled = !isAwaitingAttempt();
});
