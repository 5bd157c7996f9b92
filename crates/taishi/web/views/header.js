// The page's tabs, and the user's choices beside them.

import { language, text, translatePage } from "../i18n/text.js";
import { onUpdate, setMode, state, tab, update } from "../state/state.js";
import { prefer, preferences } from "../storage/preferences.js";
import { pieceStyle } from "./board.js";
import { button, byId, write } from "./dom.js";
import { startExercises } from "./puzzles/exercises.js";

let shownMode = state.mode;

const otherStyle = () => (pieceStyle() === "kanji" ? "letters" : "kanji");
const otherLanguage = () => (language() === "ja" ? "en" : "ja");

button("tab-play").onclick = () => setMode("play");
button("tab-study").onclick = () => setMode(state.editor ? "edit" : "study");
button("tab-learn").onclick = startExercises;

button("sound").onclick = () => {
  prefer({ sound: !preferences.sound });
  update();
};
button("piece-style").onclick = () => {
  prefer({ style: otherStyle() });
  update();
};
button("language").onclick = () => {
  prefer({ language: otherLanguage() });
  translatePage();
  update();
};

onUpdate(() => {
  if (shownMode !== state.mode) byId("panels").scrollTop = 0;
  shownMode = state.mode;
  for (const name of ["play", "study", "learn"]) button(`tab-${name}`).ariaCurrent = String(name === tab());
  button("sound").ariaPressed = String(preferences.sound);
  button("language").lang = otherLanguage();
  write(button("piece-style"), text(otherStyle()));
});
