// One tab at a time writes an item: the one that holds its Web Lock. Only that tab runs the item's clock and
// its engine. The other tabs follow it, and take the lock when their user acts.

/** @import {Locks} from "./types.js" */

export class Writers {
  /**
   * The locks that this tab holds or waits for, by their items' ids.
   * @type {Map<string, {isHeld: boolean, end: AbortController}>}
   */
  #claims = new Map();
  #locks;
  #catchUp;
  #onChange;

  /**
   * @param {Locks} locks
   * @param {(id: string) => Promise<unknown>} catchUp Reads what the last writer stored.
   * @param {() => void} onChange Hears that a lock was gained or lost.
   */
  constructor(locks, catchUp, onChange) {
    this.#locks = locks;
    this.#catchUp = catchUp;
    this.#onChange = onChange;
  }

  /** @param {string} id */
  holds(id) {
    return this.#claims.get(id)?.isHeld ?? false;
  }

  /**
   * Makes this tab the writer at once.
   * @param {string} id
   */
  take(id) {
    if (this.holds(id)) return;
    this.#release(id);
    this.#claim(id, true);
  }

  /**
   * Makes this tab the writer when no other is.
   * @param {string} id
   */
  waitFor(id) {
    if (!this.#claims.has(id)) this.#claim(id, false);
  }

  /** @param {(id: string) => boolean} isNeeded */
  keepOnly(isNeeded) {
    for (const id of this.#claims.keys()) if (!isNeeded(id)) this.#release(id);
  }

  /** @param {string} id */
  #release(id) {
    this.#claims.get(id)?.end.abort();
    this.#claims.delete(id);
  }

  /** @type {(id: string, steals: boolean) => void} */
  #claim(id, steals) {
    const claim = { isHeld: steals, end: new AbortController() };
    const { signal } = claim.end;
    const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
    const hold = async () => {
      if (!steals) {
        await this.#catchUp(id);
        claim.isHeld = true;
        this.#onChange();
      }
      await ended;
    };
    this.#claims.set(id, claim);
    this.#locks.request(`taishi ${id}`, steals ? { steal: true } : { signal }, hold).catch(() => {
      if (signal.aborted) return;
      // Another tab has taken the lock.
      this.#release(id);
      this.#onChange();
    });
  }
}
