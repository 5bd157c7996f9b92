// The browser's database. `items` has each item's packed text, and `summaries` what a list shows of it.

import { VERSION } from "./format.js";

const STORES = ["items", "summaries"];
/** @type {Promise<IDBDatabase> | null} */
let connection = null;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
export const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open("taishi", VERSION);
  request.onupgradeneeded = () => {
    for (const name of STORES) request.result.createObjectStore(name);
  };
  const database = await result(request);
  // A later version, in another tab, must not have to wait for this one.
  database.onversionchange = () => database.close();
  return database;
}

/**
 * Does `work` whole or not at all. It may wait for nothing but its own requests.
 * @type {<T>(mode: IDBTransactionMode, work: (items: IDBObjectStore, summaries: IDBObjectStore) => Promise<T>) => Promise<T>}
 */
export async function transact(mode, work) {
  connection ??= connect();
  const transaction = await connection
    .then((database) => database.transaction(STORES, mode))
    .catch((error) => {
      connection = null;
      throw error;
    });
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const done = work(transaction.objectStore("items"), transaction.objectStore("summaries"));
  done.catch(() => transaction.error ?? transaction.abort());
  return (await Promise.all([done, committed]))[0];
}
