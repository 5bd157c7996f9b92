// The games and studies, as one tab has them. A change shows at once, and is then offered to the store, where
// settle.js decides what becomes of it. Nothing is ever merged.
//
// The law: no move, comment, name or result that a user made is lost or changed, unless that user deleted it.

import { advanced, descendsFrom, familyOf, isSameRevision, randomName } from "./ancestry.js";
import { pack, parse, summarise } from "./format.js";
import { settle } from "./settle.js";
import { Shelf } from "./shelf.js";
import { straighten } from "./tree.js";
import { Writers } from "./writers.js";

/**
 * @import {Ancestry, Item, Locks, Offer, Outcome, Store, Texts} from "./types.js"
 * @typedef {object} Surroundings What a library needs of the browser, and what it tells the page.
 * @property {Store} store
 * @property {Locks} locks
 * @property {(families: string[]) => void} announce Has the other tabs refresh these families.
 * @property {() => void} onChange Hears of any change that this tab's own calls did not make.
 * @property {(id: string, outcome: Outcome) => void} onMove Hears that this tab's version now has another id.
 */

/** @param {unknown} error */
const failureOf = (error) =>
  /** @type {Error} */ (error)?.name === "QuotaExceededError" ? "full" : "blocked";

/** @param {Iterable<string>} ids */
const familiesOf = (ids) => [...new Set([...ids].map(familyOf))];

export class Library {
  /** Every item, stored or not. Having them all, the page can save them to a file whatever becomes of the store. */
  shelf = new Shelf();
  /**
   * Why the last save failed, until one succeeds.
   * @type {"full" | "blocked" | null}
   */
  failure = null;
  /** Whether the browser has cleared the store while this tab was open. */
  wasCleared = false;

  /**
   * What the store may lack, by id, with the latest change last.
   * @type {Map<string, Offer>}
   */
  #unsaved = new Map();
  /**
   * This tab's run of changes to each item, and the revision that the run has reached.
   * @type {Map<string, {name: string, ancestry: Ancestry}>}
   */
  #runs = new Map();
  /** The game whose clock and engine this tab would run. */
  #led = "";
  #storeName = "";
  /** Whether a reading has failed, so that this tab may lack what another has stored. */
  #isBehind = false;
  /** Calls to the store take turns, so that an older reading never follows a newer one. */
  #turns = Promise.resolve();
  /**
   * A save that waits for its turn. It will also take the changes that are made until then.
   * @type {Promise<void> | null}
   */
  #nextSave = null;
  #surroundings;
  #writers;

  /** @param {Surroundings} surroundings */
  constructor(surroundings) {
    this.#surroundings = surroundings;
    this.#writers = new Writers(
      surroundings.locks,
      (id) => this.refresh([familyOf(id)]),
      () => this.#changed(),
    );
  }

  /**
   * Makes a new revision of an item, and gives it. A draft enters the library by its first change.
   * @type {(item: Item, edit?: (copy: Item) => void) => Item}
   */
  change(item, edit) {
    const next = structuredClone(this.shelf.item(item.id) ?? item);
    edit?.(next);
    straighten(next.tree);
    const run = this.#runs.get(next.id);
    const name = run && isSameRevision(run.ancestry, next.ancestry) ? run.name : randomName();
    Object.assign(next, { ancestry: advanced(next.ancestry, name), updated: Date.now(), isDeleted: false });
    this.#runs.set(next.id, { name, ancestry: next.ancestry });
    this.#writers.take(next.id);
    this.#offer(next, { hasWork: true, isDeleted: undefined });
    return next;
  }

  /**
   * Stores how much of this turn a game's clock has counted. That makes no revision.
   * @type {(id: string, spent: number) => void}
   */
  count(id, spent) {
    const item = this.shelf.item(id);
    if (!item?.match?.clock || spent <= item.match.clock.spent) return;
    this.#offer({ ...item, match: { ...item.match, clock: { ...item.match.clock, spent } } }, {});
  }

  /**
   * Puts an item in the bin, or takes it out.
   * @type {(id: string, isDeleted: boolean) => void}
   */
  setDeleted(id, isDeleted) {
    const item = this.shelf.item(id);
    if (item) this.#offer({ ...item, isDeleted }, { isDeleted });
  }

  /**
   * Says which game this tab would run, if any. It may do so while `isWriter` says so.
   * @param {string} id
   */
  lead(id) {
    this.#led = id;
    this.#writers.keepOnly((held) => held === id || this.#unsaved.has(held));
    if (id) this.#writers.waitFor(id);
  }

  /** @param {string} id */
  isWriter(id) {
    return this.#writers.holds(id);
  }

  /** What a reload of this tab must carry over. */
  unsaved() {
    return [...this.#unsaved.values()];
  }

  /** Tries again what has failed, if anything has. */
  retry() {
    if (this.failure) this.save();
    if (this.#isBehind) this.refresh("all");
  }

  /** Resolves when all is stored, or when that has failed. */
  save() {
    this.#nextSave ??= this.#inTurn(() => {
      this.#nextSave = null;
      return this.#saveAll();
    });
    return this.#nextSave;
  }

  /**
   * Reads what other tabs have stored. A failure changes nothing, and shows when there is something to save.
   * @param {string[] | "all"} families
   */
  refresh(families) {
    return this.#inTurn(async () => {
      if (families === "all") this.#isBehind = false;
      await this.#transact(families, () => new Map()).catch(() => {
        this.#isBehind = true;
      });
      this.#changed();
    });
  }

  /**
   * Adds states that come from elsewhere, all or none. It gives nothing if they do not fit in the store, so
   * that they take no room from the game in hand. If the store is blocked, they last as long as the tab.
   * @type {(offers: Offer[]) => Promise<(Outcome | null)[] | null>}
   */
  add(offers) {
    return this.#inTurn(async () => {
      await this.#saveAll();
      const outcomes = await this.#store(offers).catch((error) =>
        failureOf(error) === "full" ? null : this.adopt(offers),
      );
      this.#changed();
      return outcomes;
    });
  }

  /**
   * Takes on states that exist nowhere else, such as those from before a reload, as if this tab had made them.
   * @type {(offers: Offer[]) => (Outcome | null)[]}
   */
  adopt(offers) {
    const { writes, outcomes } = settle(offers, this.shelf.texts());
    for (const [index, outcome] of outcomes.entries()) {
      const text = outcome && writes.get(outcome.id);
      if (!text) continue;
      const { hasWork, isDeleted } = offers[index];
      this.#putUnsaved(outcome.id, { text, hasWork, ...(isDeleted !== undefined && { isDeleted }) });
    }
    this.save();
    return outcomes;
  }

  /** Erases those of these items that are in the bin, for good. It needs no room, so it is the way out of a full store. */
  emptyBin(ids = this.shelf.ids()) {
    const chosen = new Set(ids);
    const binned = this.shelf.summaries().filter(({ id, isDeleted }) => isDeleted && chosen.has(id));
    const seen = new Map(binned.map(({ id }) => [id, this.shelf.item(id)?.ancestry ?? {}]));
    return this.#inTurn(async () => {
      /** @param {Texts} texts */
      const decide = (texts) => {
        // A version that another tab has changed since is not the one that the user saw.
        const doomed = [...texts].filter(([id, text]) =>
          descendsFrom(seen.get(id) ?? {}, parse(text).ancestry),
        );
        return new Map(doomed.map(([id]) => [id, null]));
      };
      for (const id of seen.keys()) this.#unsaved.delete(id);
      // A store that has never opened has nothing to erase.
      if (this.#storeName) await this.#transact(familiesOf(seen.keys()), decide);
      else for (const id of seen.keys()) this.shelf.remove(id);
      await this.#saveAll();
      this.#changed();
    });
  }

  /** @type {(item: Item, news: Partial<Offer>) => void} */
  #offer(item, news) {
    this.#putUnsaved(item.id, { hasWork: false, text: pack(item), ...news }, item);
    this.save();
  }

  /** @type {(id: string, offer: Offer, item?: Item) => void} */
  #putUnsaved(id, offer, item) {
    const earlier = this.#unsaved.get(id);
    this.#unsaved.delete(id);
    this.#unsaved.set(id, { ...earlier, ...offer, hasWork: offer.hasWork || !!earlier?.hasWork });
    this.shelf.put(id, offer.text, item);
  }

  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  #inTurn(work) {
    const done = this.#turns.then(work);
    this.#turns = done.then(
      () => {},
      () => {},
    );
    return done;
  }

  #changed() {
    this.lead(this.#led);
    this.#surroundings.onChange();
  }

  async #saveAll() {
    if (this.#unsaved.size === 0 && !this.failure) return;
    try {
      await this.#store(this.unsaved());
      this.failure = null;
    } catch (error) {
      this.failure = failureOf(error);
      // What was changed last is in the user's hand, and may fit although the rest does not.
      if (this.failure === "full" && this.#unsaved.size > 1)
        await this.#store(this.unsaved().slice(-1)).catch(() => {});
    }
    this.#changed();
  }

  /** @param {Offer[]} offers */
  async #store(offers) {
    const ids = offers.map(({ text }) => summarise(text).id);
    /** @type {(Outcome | null)[]} */
    let outcomes = [];
    /** @param {Texts} texts */
    const decide = (texts) => {
      const settled = settle(offers, texts);
      outcomes = settled.outcomes;
      return settled.writes;
    };
    const onCommit = () => {
      for (const [index, id] of ids.entries()) {
        // An item that has changed again meanwhile stays unsaved.
        if (this.#unsaved.get(id) !== offers[index]) continue;
        this.#unsaved.delete(id);
        const outcome = outcomes[index];
        if (outcome && outcome.id !== id) this.#surroundings.onMove(id, outcome);
      }
    };
    await this.#transact(familiesOf(ids), decide, onCommit);
    return outcomes;
  }

  /**
   * Updates the store, and then takes its state of these families, except where this tab has unsaved changes.
   * @type {(families: string[] | "all", decide: (texts: Texts) => Map<string, string | null>, onCommit?: () => void) => Promise<void>}
   */
  async #transact(families, decide, onCommit) {
    /** @type {Map<string, string | null>} */
    let after = new Map();
    let storeName = "";
    await this.#surroundings.store.update(families, (texts, name) => {
      const writes = decide(texts);
      after = new Map([...texts, ...writes]);
      // This tab may close before it hears of the commit. The others' readings wait for the commit anyway.
      if (writes.size > 0 && families !== "all") this.#surroundings.announce(families);
      storeName = name;
      return writes;
    });
    if (this.#storeName && this.#storeName !== storeName) this.#storeAgain();
    this.#storeName = storeName;
    onCommit?.();

    const read = new Set(families);
    const asked = this.shelf.ids().filter((id) => families === "all" || read.has(familyOf(id)));
    for (const id of new Set([...asked, ...after.keys()])) {
      if (this.#unsaved.has(id)) continue;
      const text = after.get(id);
      if (text) this.shelf.put(id, text);
      else this.shelf.remove(id);
    }
  }

  /** The browser has cleared the store, so this tab may have the only copy of each item. */
  #storeAgain() {
    this.wasCleared ||= this.shelf.size > 0;
    const latest = [...this.#unsaved.keys()];
    for (const id of [...this.shelf.ids(), ...latest])
      this.#putUnsaved(id, { text: this.shelf.text(id) ?? "", hasWork: true });
    this.save();
  }
}
