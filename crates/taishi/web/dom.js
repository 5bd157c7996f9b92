// Small helpers for building the page. Text only ever goes in as text, never as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);
/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);
/** @param {string} id */
export const select = (id) => find(id, HTMLSelectElement);

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Replaces a list of buttons, and keeps the keyboard's place in it.
 * @param {HTMLElement} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
  const place = [...parent.children].findIndex((child) => child.matches(":focus"));
  parent.replaceChildren(...children);
  const successor = parent.children[place];
  if (successor instanceof HTMLElement) successor.focus();
}

let noticeTimer = 0;

/** @param {unknown} problem */
export function notify(problem) {
  if (problem instanceof DOMException && problem.name === "AbortError") return;
  byId("notice").textContent = problem instanceof Error ? problem.message : String(problem);
  byId("notice").hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(dismissNotice, 8000);
}

export function dismissNotice() {
  byId("notice").hidden = true;
}
