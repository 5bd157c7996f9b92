// The items that one tab has, in memory. They are kept as text, and are parsed when they are first needed.

import { parse, summarise, unpack } from "./format.js";

/** @import {Item, Summary, Texts} from "./types.js" */

export class Shelf {
  /** @type {Map<string, {text: string, summary?: Summary, item?: WeakRef<Item>}>} */
  #entries = new Map();

  get size() {
    return this.#entries.size;
  }

  /** @param {string} id */
  has(id) {
    return this.#entries.has(id);
  }

  /** @param {string} id */
  text(id) {
    return this.#entries.get(id)?.text;
  }

  /** @returns {Texts} */
  texts() {
    return new Map([...this.#entries].map(([id, { text }]) => [id, text]));
  }

  ids() {
    return [...this.#entries.keys()];
  }

  /**
   * It is the same object for as long as the item does not change, and anything has it.
   * @type {(id: string) => Item | undefined}
   */
  item(id) {
    const entry = this.#entries.get(id);
    if (!entry) return undefined;
    const item = entry.item?.deref() ?? unpack(parse(entry.text));
    entry.item = new WeakRef(item);
    return item;
  }

  summaries() {
    return [...this.#entries.values()].map((entry) => {
      entry.summary ??= summarise(entry.text);
      return entry.summary;
    });
  }

  /** @type {(id: string, text: string, item?: Item) => void} */
  put(id, text, item) {
    if (text !== this.text(id)) this.#entries.set(id, { text, item: item && new WeakRef(item) });
  }

  /** @param {string} id */
  remove(id) {
    this.#entries.delete(id);
  }
}
