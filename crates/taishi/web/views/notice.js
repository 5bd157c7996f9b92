// What the page tells the user: a passing notice, messages that stand while their cause does, and questions.

import { explainError } from "../i18n/errors.js";
import { text } from "../i18n/strings.js";
import { button, byId, dialog, html, write } from "./dom.js";

const SECONDS_SHOWN = 8;
/** The second half of a double click or tap comes sooner than this, and must not answer a question. */
const DOUBLE_CLICK = 500;
let timer = 0;

/** @type {(words: string, options?: {isBad?: boolean}) => void} */
export function notify(words, { isBad = false } = {}) {
  byId("notice").textContent = words;
  byId("notice").classList.toggle("bad", isBad);
  byId("notice").hidden = false;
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

/**
 * Shows the message of a kind, with a button for the way out, or takes it away. The words are keys of the strings.
 * @type {(kind: string, message: {words: string, remedy: string, act: () => void} | null) => void}
 */
export function stand(kind, message) {
  const shown = document.getElementById(kind);
  if (!message) return shown?.remove();
  const bar = shown ?? html("p", { id: kind }, html("span"), html("button", { type: "button" }));
  for (const [index, key] of [message.words, message.remedy].entries()) {
    bar.children[index].setAttribute("data-text", key);
    write(bar.children[index], text(key));
  }
  /** @type {HTMLElement} */ (bar.children[1]).onclick = message.act;
  if (!shown) byId("standing").append(bar);
}

/**
 * Asks before something that cannot be undone. The words are keys of the strings.
 * @type {(question: string, answer: string, act: () => void) => void}
 */
export function confirmFirst(question, answer, act) {
  const buttons = [button("confirm"), button("confirm-cancel")];
  write(byId("question"), text(question));
  write(button("confirm"), text(answer));
  button("confirm").onclick = act;
  for (const one of buttons) one.disabled = true;
  dialog("confirm-dialog").showModal();
  setTimeout(() => {
    for (const one of buttons) one.disabled = false;
    button("confirm-cancel").focus();
  }, DOUBLE_CLICK);
}

// An error is about what the user last did, and so goes when they do something else.
for (const kind of ["pointerdown", "keydown", "paste", "drop"])
  addEventListener(kind, () => byId("notice").classList.contains("bad") && dismissNotice(), {
    capture: true,
  });
addEventListener("input", ({ target }) => {
  if (target instanceof Element) target.closest("dialog")?.querySelector(".error")?.replaceChildren();
});
