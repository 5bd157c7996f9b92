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

/** @type {(parent: Element, selector: string) => HTMLElement} */
export function part(parent, selector) {
  const found = parent.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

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

/** @param {string} id */
export const dialog = (id) => find(id, HTMLDialogElement);

/**
 * Gives a parent these children, and leaves in place those that it has already. An element that is
 * taken out, even for a moment, loses the click or the focus that it had.
 * @type {(parent: Element, children: Element[]) => void}
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Sets an element's text, if it differs.
 * @type {(element: Element, words: string) => void}
 */
export function write(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

/**
 * Gives a menu these values and labels, and chooses one.
 * @type {(id: string, options: string[][], chosen: string) => void}
 */
export function offer(id, options, chosen) {
  select(id).replaceChildren(
    ...options.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );
}

/** @type {(name: string, contents: Blob) => void} */
export function download(name, contents) {
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** The second half of a double click or tap comes sooner than this, in milliseconds. */
export const DOUBLE_CLICK = 500;

/**
 * Has a button act only once on a double click or tap.
 * @type {(id: string, act: () => void) => void}
 */
export function onSingleClick(id, act) {
  let last = Number.NEGATIVE_INFINITY;
  button(id).onclick = ({ timeStamp }) => {
    if (timeStamp - last < DOUBLE_CLICK) return;
    last = timeStamp;
    act();
  };
}

/**
 * Whether a key was pressed in a dialog or a field of text, where it means something else.
 * @param {Event} event
 */
export const isTyping = ({ target }) =>
  target instanceof HTMLTextAreaElement || !!document.querySelector("dialog[open]");
