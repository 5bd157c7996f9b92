// A browser as the model sees it: a store, locks and messages between tabs. Nothing happens until a test lets it.

import { familyOf } from "../../../crates/taishi/web/model/ancestry.js";
import { History } from "../../../crates/taishi/web/model/history.js";
import { Library } from "../../../crates/taishi/web/model/library.js";

const untilIdle = () => new Promise(setImmediate);

export class Browser {
  texts = new Map();
  name = "first";
  /** How many letters the store holds. */
  room = Number.POSITIVE_INFINITY;
  isBlocked = false;
  tabs = [];
  /** Transactions, their answers and messages, which may come in any order. */
  #waiting = [];
  #locks = new Map();

  /** Lets one waiting thing happen. */
  async step(choice) {
    await untilIdle();
    if (this.#waiting.length > 0) this.#waiting.splice(choice % this.#waiting.length, 1)[0]();
    await untilIdle();
  }

  async settle() {
    await untilIdle();
    while (this.#waiting.length > 0) await this.step(0);
  }

  /** It goes on until a promise of the library has resolved. */
  async finish(promise) {
    let isDone = false;
    const done = promise.finally(() => {
      isDone = true;
    });
    done.catch(() => {});
    while (!isDone) await this.step(0);
    return done;
  }

  async openTab(unsaved = []) {
    const tab = { isOpen: true, moves: [], releases: new Set() };
    tab.library = new Library({
      store: { update: (families, decide) => this.#update(tab, families, decide) },
      locks: { request: (name, options, hold) => this.#request(tab, name, options, hold) },
      announce: (families) => {
        for (const other of this.tabs.filter((one) => one !== tab))
          this.#waiting.push(() => other.library.refresh(families));
      },
      onChange() {},
      onMove: (id, outcome) => tab.moves.push({ id, outcome }),
    });
    tab.history = new History(tab.library);
    this.tabs.push(tab);
    await this.finish(tab.library.refresh("all"));
    tab.library.adopt(unsaved);
    return tab;
  }

  close(tab) {
    tab.isOpen = false;
    this.tabs = this.tabs.filter((one) => one !== tab);
    for (const release of tab.releases) release();
  }

  reload(tab) {
    const unsaved = structuredClone(tab.library.unsaved());
    this.close(tab);
    return this.openTab(unsaved);
  }

  clear() {
    this.texts = new Map();
    this.name += " again";
  }

  #update(tab, families, decide) {
    return new Promise((resolve, reject) => {
      this.#waiting.push(() => {
        if (!tab.isOpen) return;
        if (this.isBlocked) return reject(new DOMException("blocked", "SecurityError"));
        const read = [...this.texts].filter(([id]) => families === "all" || families.includes(familyOf(id)));
        const writes = [...decide(new Map(read), this.name)];
        const after = new Map([...new Map([...this.texts, ...writes])].filter(([, text]) => text !== null));
        const isTooLarge = writes.some(([, text]) => text) && [...after.values()].join("").length > this.room;
        if (isTooLarge) return reject(new DOMException("full", "QuotaExceededError"));
        this.texts = after;
        // The tab hears of the commit later, and may have closed by then.
        this.#waiting.push(() => {
          if (tab.isOpen) resolve();
        });
      });
    });
  }

  #request(tab, name, { steal, signal }, hold) {
    const queue = this.#locks.get(name) ?? [];
    this.#locks.set(name, queue);
    return new Promise((resolve, reject) => {
      const refuse = () => reject(new DOMException("aborted", "AbortError"));
      const request = { refuse, grant: () => hold().then(release).then(resolve) };
      const release = () => {
        const place = queue.indexOf(request);
        if (place >= 0) queue.splice(place, 1);
        if (place === 0) queue[0]?.grant();
      };
      tab.releases.add(release);
      signal?.addEventListener("abort", () => {
        if (queue.indexOf(request) <= 0) return;
        release();
        refuse();
      });
      if (steal) queue.splice(0, 1, request)[0]?.refuse();
      else queue.push(request);
      if (queue[0] === request) request.grant();
    });
  }
}
