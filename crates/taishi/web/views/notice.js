// The passing message at the foot of the page.

import { button, byId } from "./dom.js";
import { explainError } from "../i18n/errors.js";

const SECONDS_SHOWN = 8;
let timer = 0;

/** @type {(words: string, options?: {isBad?: boolean, undo?: () => void}) => void} */
export function notify(words, { isBad = false, undo } = {}) {
  byId("notice-text").textContent = words;
  byId("notice").classList.toggle("bad", isBad);
  byId("notice").hidden = false;
  button("undo").hidden = !undo;
  button("undo").onclick = () => {
    dismissNotice();
    undo?.();
  };
  clearTimeout(timer);
  timer = setTimeout(dismissNotice, 1000 * SECONDS_SHOWN);
}

/** @param {unknown} error */
export function warn(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  notify(explainError(error), { isBad: true });
}

export function dismissNotice() {
  byId("notice").hidden = true;
}
