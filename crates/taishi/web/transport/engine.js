// The page's one interface to the engine, which knows the rules, the notations and the search.

import { stand, warn } from "../views/notice.js";
import { carry } from "./carry.js";

/** @import {Messages, Options, Requests} from "../model/types.js" */

const RETRY_DELAY = 1000;

/** The requests that are waiting for the engine to come back. */
const stalled = new Set();

export const isEngineAway = () => stalled.size > 0;

/**
 * Makes a request, and gives its last message. It is repeated until the engine is back, so that a game outlives
 * a restart of the server.
 * @template {keyof Requests} Route
 * @param {Route} route
 * @param {Requests[Route][0]} [body]
 * @param {Options<Messages<Route>> & {patience?: number}} [options]
 * @returns {Promise<Requests[Route][1]>}
 */
export async function ask(route, body, { signal, onMessage, patience } = {}) {
  const request = Symbol();
  const resume = () => stalled.delete(request) && !isEngineAway() && stand("engine-away", null);
  /** @type {any} */
  let last;
  /** @param {Messages<Route>} message */
  const receive = (message) => {
    resume();
    last = message;
    if (!signal?.aborted) onMessage?.(message);
  };
  try {
    for (;;) {
      const state = await carry(route, body, { receive, signal, patience });
      signal?.throwIfAborted();
      if (state === "done") return last;
      stalled.add(request);
      stand("engine-away", { words: state, isBad: true });
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
    }
  } finally {
    resume();
  }
}

/** Keeps at most one search running for something that the page wants. */
export class Slot {
  key = "";
  #controller = new AbortController();

  /**
   * Starts `work` unless it has been started for this key already. An empty key only stops it.
   * @param {string} key
   * @param {(signal: AbortSignal) => Promise<unknown>} [work]
   */
  want(key, work) {
    if (key === this.key) return;
    this.#controller.abort();
    this.#controller = new AbortController();
    this.key = key;
    if (key) work?.(this.#controller.signal).catch(warn);
  }

  /**
   * Starts `work` afresh.
   * @type {(key: string, work: (signal: AbortSignal) => Promise<unknown>) => void}
   */
  restart(key, work) {
    this.want("");
    this.want(key, work);
  }
}

export const setup = await ask("setup");
