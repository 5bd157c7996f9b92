// This tab's library, joined to the browser's database, its locks and its other tabs.

import { History } from "../model/history.js";
import { Library } from "../model/library.js";
import { Database } from "./database.js";

/** @import {Locks, Outcome} from "../model/types.js" */

const RETRY_DELAY = 3000;

/** The page sets these to hear from the library. */
export const listeners = {
  onChange: () => {},
  /** @type {(id: string, outcome: Outcome) => void} */
  onMove: () => {},
};

/**
 * A browser has no locks for a page on plain HTTP, and refuses them where it blocks storage. Each tab is then a
 * writer. Two tabs on one game may fork it, but lose nothing.
 * @type {Locks}
 */
const locks = {
  async request(name, options, hold) {
    try {
      await navigator.locks.request(name, options, hold);
    } catch (error) {
      if (/** @type {Error} */ (error).name === "AbortError") throw error;
      await hold();
    }
  },
};

const otherTabs = new BroadcastChannel("taishi 4");

/** @type {Library} */
export const library = new Library({
  store: new Database(() => library.refresh("all")),
  locks,
  announce: (families) => otherTabs.postMessage(families),
  onChange: () => listeners.onChange(),
  onMove: (id, outcome) => listeners.onMove(id, outcome),
});

export const history = new History(library);

otherTabs.onmessage = ({ data: families }) => library.refresh(families);
setInterval(() => library.retry(), RETRY_DELAY);

/** @type {Promise<boolean> | undefined} */
let promise;

/** Asks the browser never to clear the database by itself, and says whether it agrees. */
export function isKeptForGood() {
  promise ??= navigator.storage?.persist?.().catch(() => false) ?? Promise.resolve(false);
  return promise;
}
