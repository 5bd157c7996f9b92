// The page's one interface to the engine, which knows the rules, the notations and the search.

import { dismissNotice, notify, warn } from "../views/notice.js";
import { text } from "../i18n/strings.js";
import { carry } from "./carry.js";

/**
 * @import * as engine from "../../../taishi-wasm/site/engine/taishi.js"
 * @typedef {engine.Side} Side
 * @typedef {engine.Move} NamedMove
 * @typedef {engine.Ending} Ending
 * @typedef {engine.Pieces} Pieces
 * @typedef {engine.Position} View
 * @typedef {engine.Line} Line
 * @typedef {engine.Report} Report
 * @typedef {engine.Proof} Proof
 * @typedef {engine.Kind} Kind
 * @typedef {engine.Setup} Setup
 * @typedef {engine.Import} Import
 * @typedef {engine.ImportedGame} ImportedGame
 */

const RETRY_DELAY = 1000;

/** The requests that are waiting for the engine to come back. */
const stalled = new Set();

export const isEngineAway = () => stalled.size > 0;

/**
 * Makes a request, and passes on each message of its answer. It is repeated until the engine is back,
 * so that a game outlives a restart of the server.
 * @template T
 * @param {string} route
 * @param {object | undefined} body
 * @param {AbortSignal | undefined} signal
 * @param {(message: T) => void} receive
 */
export async function search(route, body, signal, receive) {
  const request = Symbol();
  const resume = () => stalled.delete(request) && !isEngineAway() && dismissNotice();
  /** @param {T} message */
  const hear = (message) => {
    resume();
    if (!signal?.aborted) receive(message);
  };
  try {
    for (;;) {
      const state = await carry(route, body, hear, signal);
      if (state === "done") return;
      stalled.add(request);
      notify(text(state), { isBad: true });
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
    }
  } finally {
    resume();
  }
}

/**
 * Makes a request, and gives its last message.
 * @type {(route: string, body?: object, signal?: AbortSignal) => Promise<any>}
 */
export async function ask(route, body, signal) {
  let last;
  await search(route, body, signal, (message) => {
    last = message;
  });
  signal?.throwIfAborted();
  return last;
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
}

/** @type {Setup} */
export const setup = await ask("setup");
