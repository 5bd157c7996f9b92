// The games and studies that the browser keeps. A change shows at once, and is stored in a transaction. If another
// tab has stored the item meanwhile, the change is made again to that state, so no tab can undo another's work.

import { randomName } from "../item.js";
import { straighten } from "../tree.js";
import { result, transact } from "./database.js";
import { pack, unpack } from "./format.js";

/**
 * @import {Item} from "../item.js"
 * @import {Summary} from "./format.js"
 * @typedef {(item: Item) => void} Change It may run twice, so it reads nothing but the item.
 */

const RETRY_DELAY = 3000;

/**
 * Every item, stored or not yet, by its id.
 * @type {Map<string, Summary>}
 */
export const summaries = new Map();

/**
 * There is one object for each item in a tab.
 * @type {Map<string, WeakRef<Item>>}
 */
const known = new Map();

/** @type {Map<Item, Change[]>} */
const unsaved = new Map();
export const unsavedItems = () => [...unsaved.keys()];

/** Why the last save failed, until one succeeds. */
export const storage = { failure: /** @type {"full" | "blocked" | null} */ (null), onChange: () => {} };

const otherTabs = new BroadcastChannel("taishi");
/** @type {Promise<void> | null} */
let saving = null;
let retry = 0;
let hasAskedToPersist = false;

/** @type {(item: Item, change: Change) => void} */
function make(item, change) {
  change(item);
  straighten(item.tree);
}

/**
 * Takes on another tab's state, and makes this tab's unsaved changes to that.
 * @type {(item: Item, packed: string) => void}
 */
function catchUp(item, packed) {
  const stored = unpack(JSON.parse(packed));
  // Nodes that were removed may still be named by a change, or come back by an undo.
  stored.tree.nodes = { ...item.tree.nodes, ...stored.tree.nodes };
  Object.assign(item, stored, { updated: Math.max(item.updated, stored.updated) });
  for (const change of unsaved.get(item) ?? []) make(item, change);
}

/** Stores all that is unsaved now, and says whether another tab had come first. */
async function write() {
  let hasCaughtUp = false;
  const written = await transact("readwrite", (items, headers) => {
    const writes = [...unsaved].map(async ([item, changes]) => {
      const stored = await result(headers.get(item.id));
      if (stored && stored.revision !== item.revision) {
        catchUp(item, await result(items.get(item.id)));
        hasCaughtUp = true;
      }
      const { packed, summary } = pack({ ...item, revision: randomName() });
      items.put(packed, item.id);
      headers.put(summary, item.id);
      return { item, summary, changes, count: changes.length };
    });
    return Promise.all(writes);
  });
  for (const { item, summary, changes, count } of written) {
    item.revision = summary.revision;
    changes.splice(0, count);
    if (changes.length === 0 && unsaved.delete(item)) summaries.set(item.id, summary);
  }
  otherTabs.postMessage(written.map(({ item }) => item.id));
  return hasCaughtUp;
}

async function writeAll() {
  const earlier = storage.failure;
  let hasNews = false;
  try {
    do hasNews = (await write()) || hasNews;
    while (unsaved.size > 0);
    storage.failure = null;
    // Otherwise the browser may clear the database when its disk fills.
    if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist = true;
  } catch (error) {
    storage.failure = /** @type {Error} */ (error)?.name === "QuotaExceededError" ? "full" : "blocked";
    clearTimeout(retry);
    retry = setTimeout(save, RETRY_DELAY);
  }
  saving = null;
  if (hasNews || storage.failure !== earlier) storage.onChange();
}

/** Resolves when all is stored, or when that has failed. After a failure it tries again by itself. */
export function save() {
  saving ??= writeAll();
  return saving;
}

/**
 * Puts an item in the library as it is, or with a change that does not count as work on it.
 * @type {(item: Item, change?: Change) => void}
 */
export function keep(item, change = () => {}) {
  make(item, change);
  if (!unsaved.get(item)?.push(change)) unsaved.set(item, [change]);
  known.set(item.id, new WeakRef(item));
  summaries.set(item.id, pack(item).summary);
  save();
}

/** @type {(item: Item, change: Change) => void} */
export function edit(item, change) {
  item.updated = Date.now();
  keep(item, change);
}

/**
 * The item with an id, if the library has it.
 * @type {(id: string) => Promise<Item | undefined>}
 */
export async function load(id) {
  const atHand = () => known.get(id)?.deref();
  if (!summaries.has(id)) return undefined;
  const packed = !atHand() && (await transact("readonly", (items) => result(items.get(id))));
  const item = atHand() ?? (packed ? unpack(JSON.parse(packed)) : undefined);
  if (item) known.set(id, new WeakRef(item));
  return item;
}

/**
 * The text of each item that the database has, by id.
 * @returns {Promise<Map<string, string>>}
 */
export const readStored = () =>
  transact("readonly", async (items) => {
    const [ids, texts] = await Promise.all([result(items.getAllKeys()), result(items.getAll())]);
    return new Map(ids.map((id, index) => [String(id), texts[index]]));
  });

/** The same for the whole library, with what is unsaved. */
export async function readAll() {
  const isAllAtHand = summaries.size === unsaved.size;
  const texts = isAllAtHand ? new Map() : await readStored();
  for (const item of unsaved.keys()) texts.set(item.id, pack(item).packed);
  return /** @type {Map<string, string>} */ (texts);
}

/** Removes the deleted items for good. */
export async function emptyBin() {
  const ids = [...summaries.values()].filter(({ isDeleted }) => isDeleted).map(({ id }) => id);
  // One that was never stored is only in memory.
  const stored = ids.filter((id) => summaries.get(id)?.revision);
  for (const item of unsaved.keys()) if (item.isDeleted) unsaved.delete(item);
  await saving;
  await transact("readwrite", async (items, headers) => {
    for (const id of ids) for (const store of [items, headers]) store.delete(id);
  }).catch((error) => stored.length === 0 || Promise.reject(error));
  for (const id of ids) summaries.delete(id);
  otherTabs.postMessage(ids);
}

/** @param {MessageEvent<string[]>} event */
otherTabs.onmessage = async ({ data: ids }) => {
  // A write under way may have come before the other tab's, and so not have caught up with it.
  await saving;
  await transact("readonly", (items, headers) => {
    const reads = ids.map(async (id) => {
      const item = known.get(id)?.deref();
      const [summary, packed] = await Promise.all([result(headers.get(id)), item && result(items.get(id))]);
      // An item with unsaved changes catches up when they are stored.
      if (item && unsaved.has(item)) return;
      summary ? summaries.set(id, summary) : summaries.delete(id);
      if (item && summary && summary.revision !== item.revision) catchUp(item, packed);
    });
    return Promise.all(reads);
  });
  storage.onChange();
};

/** Reads the list of what is stored. Where the browser refuses that, the library lasts as long as the tab. */
export async function openLibrary() {
  try {
    const stored = await transact("readonly", (_, headers) => result(headers.getAll()));
    for (const summary of stored) summaries.set(summary.id, summary);
  } catch {
    await save();
  }
}
