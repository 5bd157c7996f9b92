// Undo and redo. A step is a whole earlier state of an item's moves and review. A history belongs to the
// revision that its last step made, so it ends when another tab changes the item, and never undoes that work.

import { isSameRevision } from "./ancestry.js";
import { pack, parse, unpack } from "./format.js";

/**
 * @import {Library} from "./library.js"
 * @import {Ancestry, Item} from "./types.js"
 * @typedef {{item: Item, cursor: number}} Position An item, and the node of it that is on the board.
 * @typedef {{text: string, cursor: number, otherCursor: number, series?: string}} Step
 * @typedef {{undo: Step[], redo: Step[]}} Steps
 */

/** The oldest steps go when an item's history has more letters than this. */
const MAX_LETTERS = 50e6;

export class History {
  /** @type {Map<string, Steps & {ancestry: Ancestry}>} */
  #byId = new Map();
  #library;

  /** @param {Library} library */
  constructor(library) {
    this.#library = library;
  }

  /** @type {(item: Item) => Steps} */
  stepsOf({ id, ancestry }) {
    const steps = this.#byId.get(id);
    return steps && isSameRevision(steps.ancestry, ancestry) ? steps : { undo: [], redo: [] };
  }

  /**
   * Changes an item, as a step that can be undone. The edit may give the node to go to. Changes of one
   * `series`, such as the letters of a comment, make one step.
   * @type {(before: Position, edit: (copy: Item) => unknown, series?: string) => Position}
   */
  revise(before, edit, series) {
    const { undo } = this.stepsOf(before.item);
    let { cursor } = before;
    const item = this.#library.change(before.item, (copy) => {
      const node = edit(copy);
      if (typeof node === "number") cursor = node;
    });
    if (!series || undo.at(-1)?.series !== series)
      undo.push({ text: pack(before.item), cursor: before.cursor, otherCursor: cursor, series });
    while (undo.length > 1 && undo.reduce((sum, { text }) => sum + text.length, 0) > MAX_LETTERS)
      undo.shift();
    this.#byId.set(item.id, { ancestry: item.ancestry, undo, redo: [] });
    return { item, cursor };
  }

  /**
   * Undoes or redoes a step, if there is one. That is a new revision too.
   * @type {(present: Item, way: keyof Steps) => Position | undefined}
   */
  retrace(present, way) {
    const steps = this.stepsOf(present);
    const step = steps[way].pop();
    if (!step) return undefined;
    const { tree, review } = unpack(parse(step.text));
    const item = this.#library.change(present, (copy) => Object.assign(copy, { tree, review }));
    const reverse = { text: pack(present), cursor: step.otherCursor, otherCursor: step.cursor };
    steps[way === "undo" ? "redo" : "undo"].push(reverse);
    // What is typed after this starts a step of its own.
    for (const earlier of steps.undo) earlier.series = undefined;
    this.#byId.set(item.id, { ...steps, ancestry: item.ancestry });
    return { item, cursor: step.cursor };
  }
}
