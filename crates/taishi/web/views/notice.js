// What the page tells the user: a passing notice, messages that stand while their cause does, and questions.

import { explainError } from "../i18n/errors.js";
import { text } from "../i18n/text.js";
import { button, byId, dialog, DOUBLE_CLICK, html, write } from "./dom.js";

/**
 * @import {Key, Words} from "../i18n/text.js"
 * @typedef {object} Manner
 * @property {boolean} [isBad] An error is about what the user last did, so it stays until they do something else.
 * @property {() => boolean} [holds] Whether the notice is still true. By default it is while the scene is the same.
 */

const SECONDS_SHOWN = 8;

/** @type {{words: Words, holds: () => boolean} | null} */
let shown = null;
let scene = "";
let timer = 0;
/** @type {Words[]} */
const waiting = [];

/** @type {(words: Words, manner?: Manner) => void} */
export function notify(words, { isBad = false, holds } = {}) {
  const itsScene = scene;
  shown = { words, holds: holds ?? (() => isBad || scene === itsScene) };
  write(byId("notice"), words());
  byId("notice").classList.toggle("bad", isBad);
  byId("notice").hidden = false;
  clearTimeout(timer);
  timer = setTimeout(dismissNotice, 1000 * SECONDS_SHOWN);
}

/**
 * Tells news that the user has not asked for, once no other notice is showing.
 * @param {Words} words
 */
export function mention(words) {
  if (shown) waiting.push(words);
  else notify(words, { holds: () => true });
}

/** @param {unknown} error */
export function warn(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  notify(() => explainError(error), { isBad: true });
}

function dismissNotice() {
  shown = null;
  byId("notice").hidden = true;
  const next = waiting.shift();
  if (next) mention(next);
}

/**
 * Takes away a notice that is no longer true, and keeps one that is in the page's language.
 * @param {string} presentScene
 */
export function refreshNotice(presentScene) {
  scene = presentScene;
  if (shown?.holds()) write(byId("notice"), shown.words());
  else dismissNotice();
}

/**
 * Shows the message of a kind, perhaps with a button for the way out, or takes it away.
 * @type {(kind: string, message: {words: Key, isBad?: boolean, remedy?: {label: Key, act: () => void}} | null) => void}
 */
export function stand(kind, message) {
  const present = document.getElementById(kind);
  if (!message) return present?.remove();
  if (present?.firstElementChild?.getAttribute("data-text") === message.words) return;
  const { words, isBad, remedy } = message;
  const bar = html(
    "p",
    { id: kind, class: isBad ? "bad" : "" },
    html("span", { "data-text": words }, text(words)),
  );
  if (remedy) {
    const wayOut = html("button", { type: "button", "data-text": remedy.label }, text(remedy.label));
    wayOut.onclick = remedy.act;
    bar.append(wayOut);
  }
  present?.remove();
  byId("standing").append(bar);
}

/**
 * Asks before something that is hard to undo. The second half of a double click cannot answer.
 * @type {(question: string, answer: Key, act: () => void) => void}
 */
export function confirmFirst(question, answer, act) {
  const buttons = [button("confirm"), button("confirm-cancel")];
  write(byId("question"), question);
  write(button("confirm"), text(answer));
  button("confirm").onclick = act;
  for (const one of buttons) one.disabled = true;
  dialog("confirm-dialog").showModal();
  setTimeout(() => {
    for (const one of buttons) one.disabled = false;
    button("confirm-cancel").focus();
  }, DOUBLE_CLICK);
}

// It goes on the click and not on the press, or the click would land on what is under it.
byId("notice").onclick = dismissNotice;
for (const kind of ["pointerdown", "keydown", "paste", "drop"]) {
  /** @param {Event} event */
  const moveOn = ({ target }) => {
    const staysFor = target instanceof Element && target.closest("#notice, #language");
    if (byId("notice").classList.contains("bad") && !staysFor) dismissNotice();
  };
  addEventListener(kind, moveOn, { capture: true });
}
addEventListener("input", ({ target }) => {
  if (target instanceof Element) target.closest("dialog")?.querySelector(".error")?.replaceChildren();
});
for (const closer of document.querySelectorAll("[data-close]"))
  closer.addEventListener("click", () => closer.closest("dialog")?.close());
