// The browser's database, as the library's store. The object store `items` has each item's text.

import { FORK_MARK, randomName } from "../model/ancestry.js";
import { VERSION } from "../model/format.js";

/** @import {Store, Texts} from "../model/types.js" */

/**
 * A second, empty object store has a random name that starts with this, by which a tab tells that the database was
 * cleared and made anew. A name needs no room, so a full database can still be upgraded.
 */
const NAME_PREFIX = "made as ";

/** No item has this key, since every id is a string. */
const UNUSED_KEY = 0;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * The items of version 3 stay as they are, since they are upgraded as they are read.
 * @param {IDBDatabase} database
 */
function createStores(database) {
  if (database.objectStoreNames.contains("summaries")) database.deleteObjectStore("summaries");
  if (!database.objectStoreNames.contains("items")) database.createObjectStore("items");
  database.createObjectStore(NAME_PREFIX + randomName());
}

/** @type {(items: IDBObjectStore, families: string[] | "all") => Promise<Texts>} */
async function read(items, families) {
  /** @param {string} family */
  const rangesOf = (family) => [family, IDBKeyRange.bound(family + FORK_MARK, `${family}${FORK_MARK}\uffff`)];
  const readings = (families === "all" ? [null] : families.flatMap(rangesOf)).map(async (range) => {
    const [ids, texts] = await Promise.all([result(items.getAllKeys(range)), result(items.getAll(range))]);
    return ids.map((id, index) => /** @type {const} */ ([String(id), texts[index]]));
  });
  return new Map((await Promise.all(readings)).flat());
}

/** @implements {Store} */
export class Database {
  /** @type {Promise<IDBDatabase> | null} */
  #connection = null;
  #onLost;
  /** It is pending while the page is put away in the browser's cache for Back. */
  #shown = Promise.resolve();
  /**
   * The transactions that cannot end without this page, since it has yet to decide what they write.
   * @type {Set<IDBTransaction>}
   */
  #undecided = new Set();

  /** @param {() => void} onLost Hears that the browser has closed the connection, as it does to clear the data. */
  constructor(onLost) {
    this.#onLost = onLost;
    addEventListener("pagehide", ({ persisted }) => persisted && this.#putAway());
  }

  /** @type {Store["update"]} */
  async update(families, decide) {
    await this.#shown;
    const shown = this.#shown;
    try {
      await this.#transact(families, decide);
    } catch (error) {
      const wasPutAway = this.#shown !== shown;
      if (!wasPutAway) throw error;
      await this.update(families, decide);
    }
  }

  /** Safari freezes a page that is put away with its transactions, which would keep every other tab waiting. */
  #putAway() {
    this.#shown = new Promise((resolve) => addEventListener("pageshow", () => resolve(), { once: true }));
    for (const transaction of this.#undecided) transaction.abort();
    this.#undecided.clear();
  }

  /** @type {Store["update"]} */
  async #transact(families, decide) {
    // A connection can be lost with no word, as in Safari after a sleep. A new one may work.
    const transaction = await this.#begin().catch(() => this.#begin());
    this.#undecided.add(transaction);
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const items = transaction.objectStore("items");
    const work = async () => {
      const name = [...transaction.db.objectStoreNames].find((one) => one.startsWith(NAME_PREFIX)) ?? "";
      for (const [id, text] of decide(await read(items, families), name)) {
        if (text === null) items.delete(id);
        else items.put(text, id);
      }
      this.#undecided.delete(transaction);
      transaction.commit();
    };
    const done = work().catch((error) => {
      if (this.#undecided.delete(transaction) && !transaction.error) transaction.abort();
      throw error;
    });
    await Promise.all([done, committed]).catch(async (error) => {
      if (error?.name === "QuotaExceededError") await this.#recountUsage();
      else this.#disconnect();
      throw error;
    });
  }

  /**
   * Chromium can go on counting a refused transaction's writes against the quota, and then refuses every later
   * write too. It counts afresh after a commit. This one deletes nothing, and so needs no room.
   */
  async #recountUsage() {
    const transaction = await this.#begin();
    transaction.objectStore("items").delete(UNUSED_KEY);
    transaction.commit();
    await new Promise((resolve) => {
      transaction.oncomplete = transaction.onabort = resolve;
    });
  }

  async #begin() {
    try {
      this.#connection ??= this.#connect();
      return (await this.#connection).transaction("items", "readwrite");
    } catch (error) {
      this.#disconnect();
      throw error;
    }
  }

  async #connect() {
    const request = indexedDB.open("taishi", VERSION);
    request.onupgradeneeded = () => createStores(request.result);
    const database = await result(request);
    // Neither a later version in another tab nor the deletion of the database must wait for this one.
    database.onversionchange = database.onclose = () => {
      this.#disconnect();
      this.#onLost();
    };
    return database;
  }

  #disconnect() {
    this.#connection?.then((database) => database.close()).catch(() => {});
    this.#connection = null;
  }
}
