// Taishi, a shō shōgi engine, for any page. taishi.d.ts describes it.

/** @import {Options, Taishi as Declared} from "./taishi.js" */

const MAX_REQUEST_SIZE = 2 << 20;

/** @param {Omit<import("./taishi.js").Refusal, "line" | "move">} fields */
const refusal = (fields) => Object.assign(new Error(fields.error), fields);

/** @param {unknown} cause */
const notLoaded = (cause) =>
  refusal({ error: `the engine cannot be loaded: ${cause}`, code: "not-loaded", values: [] });

/** Workers that are started as they are needed, up to a number. */
class Pool {
  /** @type {(Worker | null)[]} */
  #idle;
  /** @type {((worker: Worker | null) => void)[]} */
  #waiting = [];

  /** @param {number} size */
  constructor(size) {
    this.#idle = Array(size).fill(null);
  }

  async take() {
    const worker =
      this.#idle.length > 0 ? this.#idle.pop() : await new Promise((resolve) => this.#waiting.push(resolve));
    return /** @type {Worker} */ (
      worker ?? new Worker(new URL("worker.js", import.meta.url), { type: "module" })
    );
  }

  /** @param {Worker | null} worker None leaves room for a new one. */
  giveBack(worker) {
    const next = this.#waiting.shift();
    next ? next(worker) : this.#idle.push(worker);
  }
}

/** Not every host gives WebAssembly the type that compiling a stream needs. */
async function compile() {
  const response = await fetch(new URL("bindings_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`cannot load ${response.url}: ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @implements {Declared} */
export class Taishi {
  /** @type {Promise<WebAssembly.Module> | null} */
  #module = null;
  /** Every request goes here first, and a search is passed on. So no quick one waits for a search. */
  #clerk = new Pool(1);
  /** Moves have workers of their own, so that a game never waits for an analysis or a review. */
  #players = new Pool(2);
  #analysts = new Pool(2);

  /** @type {(route: string, body?: object, options?: Options<any>) => Promise<any>} */
  async request(route, body, { signal, onMessage } = {}) {
    const blob = body instanceof Blob ? body : new Blob([JSON.stringify(body ?? null)]);
    if (blob.size > MAX_REQUEST_SIZE)
      throw refusal({
        error: `this is larger than the limit of ${MAX_REQUEST_SIZE >> 20} MiB`,
        code: "too-large",
        values: [`${MAX_REQUEST_SIZE >> 20}`],
      });
    this.#module ??= compile().catch((cause) => {
      this.#module = null;
      throw notLoaded(cause);
    });
    const [module, bytes] = await Promise.all([this.#module, blob.arrayBuffer()]);
    const order = { module, route, bytes };
    let result = await this.#run(this.#clerk, order, { signal, onMessage });
    const searchers = route === "move" ? this.#players : this.#analysts;
    if (!result.isDone) result = await this.#run(searchers, order, { signal, onMessage });
    return result.last;
  }

  /** @type {(pool: Pool, order: object, options: Options<any>) => Promise<{isDone?: boolean, last: any}>} */
  async #run(pool, order, { signal, onMessage }) {
    const [worker, ticket] = [await pool.take(), URL.createObjectURL(new Blob())];
    const stop = () => URL.revokeObjectURL(ticket);
    let [last, isSound] = [undefined, true];
    signal?.addEventListener("abort", stop);
    try {
      signal?.throwIfAborted();
      /** @type {{error?: Error | string, isBroken?: boolean, isDone?: boolean}} */ const {
        error,
        isBroken,
        isDone,
      } = await new Promise((finish) => {
        worker.onerror = () => finish({ error: notLoaded("its worker does not start"), isBroken: true });
        worker.onmessage = ({ data }) => {
          if (data.message === undefined) return finish(data);
          last = JSON.parse(data.message);
          if (!signal?.aborted) onMessage?.(last);
        };
        worker.postMessage({ ...order, maySearch: pool !== this.#clerk, ticket });
      });
      isSound = !isBroken;
      signal?.throwIfAborted();
      if (error) throw typeof error === "string" ? refusal(JSON.parse(error)) : error;
      return { isDone, last };
    } finally {
      signal?.removeEventListener("abort", stop);
      stop();
      if (!isSound) worker.terminate();
      pool.giveBack(isSound ? worker : null);
    }
  }
}
