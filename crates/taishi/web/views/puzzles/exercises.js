// The Learn tab: short exercises, in order. A test in taishi-board has the prover or the tables confirm each answer.

import { inLanguage, text } from "../../i18n/text.js";
import { newTree } from "../../model/tree.js";
import { onUpdate, setMode, state } from "../../state/state.js";
import { prefer, preferences } from "../../storage/preferences.js";
import { byId, html, write } from "../dom.js";
import { goalOf } from "./goals.js";
import { hasExercise, pose } from "./puzzle.js";

/**
 * @import {KindSymbol, Usi} from "../../model/types.js"
 * @typedef {object} Exercise Its words are in English and in Japanese. The learner is Black.
 * @property {string} id
 * @property {"pieces" | "promotion" | "prince" | "mates" | "endings"} chapter
 * @property {KindSymbol | null} piece
 * @property {string} sfen
 * @property {"mate" | "survive" | "ending"} goal
 * @property {Usi[]} solution Both sides' moves. An ending has none, since the tables know them all.
 * @property {string[]} title
 * @property {string[]} task
 * @property {string[]} lesson
 */

/** @type {Exercise[]} */
const EXERCISES = await (await fetch("learn/exercises.json")).json();

/** @param {Exercise} exercise */
const isSolved = ({ id }) => preferences.solved.includes(id);

/** @param {number} index */
function openExercise(index) {
  const exercise = EXERCISES[index];
  const isLast = index + 1 === EXERCISES.length;
  prefer({ exercise: exercise.id });
  pose("learn", {
    title: () => `${index + 1}. ${inLanguage(exercise.title)}`,
    task: () => inLanguage(exercise.task),
    start: { tree: newTree(exercise.sfen, "standard"), cursor: 0 },
    piece: exercise.piece,
    ...goalOf(exercise),
    onSolved: () => prefer({ solved: [...new Set([...preferences.solved, exercise.id])] }),
    next: isLast
      ? { label: "playAGame", act: () => setMode("play") }
      : { label: "nextMistake", act: () => openExercise(index + 1) },
  });
  byId("panels").scrollTop = 0;
}

/** Opens the exercise that the user had reached. */
export function startExercises() {
  if (hasExercise()) return setMode("learn");
  openExercise(
    Math.max(
      EXERCISES.findIndex(({ id }) => id === preferences.exercise),
      0,
    ),
  );
}

const buttons = EXERCISES.map((_, index) => {
  const one = html("button", { type: "button" });
  one.onclick = () => openExercise(index);
  return one;
});
for (const chapter of new Set(EXERCISES.map(({ chapter }) => chapter))) {
  const own = buttons.filter((_, index) => EXERCISES[index].chapter === chapter);
  byId("exercises").append(html("h3", { "data-text": `chapter-${chapter}` }), html("div", {}, ...own));
}

onUpdate(() => {
  if (state.mode !== "learn") return;
  for (const [index, exercise] of EXERCISES.entries()) {
    write(buttons[index], inLanguage(exercise.title));
    buttons[index].ariaCurrent = String(exercise.id === preferences.exercise);
    buttons[index].classList.toggle("solved", isSolved(exercise));
  }
  write(byId("solved-count"), text("solvedCount", EXERCISES.filter(isSolved).length, EXERCISES.length));
});
