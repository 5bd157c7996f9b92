// The server, which knows the rules, the notations and the search.

import { notify } from "./dom.js";
import { text } from "./strings.js";

/**
 * @typedef {"black" | "white"} Side
 * @typedef {{move: string, side: Side, en: string, ja: string}} NamedMove
 * @typedef {{winner: Side | null, reason: string}} Ending
 * @typedef {Record<string, string>} Pieces SFEN symbols by square.
 * @typedef {{sfen: string, turn: Side, pieces: Pieces, legal: NamedMove[], check: string | null, ending: Ending | null}} View
 * @typedef {{score: string, chance: number, depth: number, moves: NamedMove[]}} Line
 * @typedef {{lines: Line[], nps: number}} Report
 * @typedef {{symbol: string, steps: number[][], slides: number[][], promoted: string | null}} Kind
 * @typedef {{starts: Record<string, string>, pieces: Pieces, kinds: Kind[]}} Setup
 */

const RETRY_DELAY = 1500;

/** The server is away or busy, so the request is worth repeating. */
class Unavailable extends Error {}

/** @type {(path: string, body: object, signal?: AbortSignal) => Promise<Response>} */
async function send(path, body, signal) {
  const isFile = body instanceof Blob;
  const response = await fetch(`/api/${path}`, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  });
  if (response.ok) return response;
  throw new (response.status === 429 ? Unavailable : Error)(await response.text());
}

/**
 * Repeats a request until the server is back, so that a game outlives a restart.
 * @template T
 * @param {() => Promise<T>} request
 * @returns {Promise<T>}
 */
async function persistently(request) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      // A failed connection is a TypeError.
      if (!(error instanceof TypeError || error instanceof Unavailable)) throw error;
      notify(error instanceof Unavailable ? error : text("offline"));
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
    }
  }
}

/** @type {<T>(path: string, body: object) => Promise<T>} */
export const ask = (path, body) => persistently(async () => (await send(path, body)).json());

/**
 * Runs a search, and passes on each line of its answer. Aborting `signal` stops it on the server.
 * @template T
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(message: T) => void} receive
 */
export async function search(path, body, signal, receive) {
  await persistently(async () => {
    const reader = (await send(path, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      for (const message of lines.map((line) => JSON.parse(line))) {
        signal.throwIfAborted();
        if (message.error) throw new Error(message.error);
        receive(message);
      }
    }
  });
}

/** Keeps at most one search running for something that the page wants. */
export class Slot {
  key = "";
  #controller = new AbortController();

  /**
   * Starts `work` unless it has been started for this key already. An empty key only stops it.
   * @param {string} key
   * @param {(signal: AbortSignal) => Promise<void>} [work]
   */
  want(key, work) {
    if (key === this.key) return;
    this.#controller.abort();
    this.#controller = new AbortController();
    this.key = key;
    if (key) work?.(this.#controller.signal).catch(notify);
  }
}

/** @type {Setup} */
export const setup = await persistently(async () => (await fetch("/api/setup")).json());
