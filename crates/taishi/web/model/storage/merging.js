// Items that come from outside the database: a library's file, an earlier version, or a tab that could not save.

import { contains } from "../item.js";
import { pack, unpack, VERSION } from "./format.js";
import { keep, load, readAll, save, summaries } from "./library.js";

/** @import {Item} from "../item.js" */

const FILE_FORMAT = "taishi-library";
/** So many items are in memory at once. */
const BATCH = 200;

/**
 * Adds an item unless the library has all of it, and gives the id of the one that now does.
 * @type {(item: Item, fingerprints: Map<number, string>) => Promise<string>}
 */
async function mergeOne(item, fingerprints) {
  const { fingerprint } = pack(item).summary;
  const present = await load(fingerprints.get(fingerprint) ?? item.id);
  const isItsSuccessor = present?.id === item.id && item.updated >= present.updated;
  if (present && isItsSuccessor && (item.revision === present.revision || contains(item, present))) {
    const { id, revision, ...state } = item;
    const isSame = fingerprints.has(fingerprint) && present.isDeleted === item.isDeleted;
    if (!isSame) keep(present, (stored) => Object.assign(stored, structuredClone(state)));
  } else if (present && contains(present, item)) {
    if (present.isDeleted && !item.isDeleted)
      keep(present, (stored) => Object.assign(stored, { isDeleted: false }));
  } else {
    // Each of the two has work that the other lacks, so both stay.
    const id = present ? `${item.id}-${fingerprint.toString(36)}` : item.id;
    if (!summaries.has(id)) keep({ ...item, id, revision: "" });
    fingerprints.set(fingerprint, id);
    return id;
  }
  return present.id;
}

/**
 * Adds items to the library without making duplicates, and gives the id under which each is.
 * @param {Iterable<Item>} items
 */
export async function merge(items) {
  const fingerprints = new Map([...summaries.values()].map(({ fingerprint, id }) => [fingerprint, id]));
  const ids = [];
  for (const item of items) if (ids.push(await mergeOne(item, fingerprints)) % BATCH === 0) await save();
  if (ids.length > 0) await save();
  return ids;
}

/** The whole library, as a file's contents. */
export async function libraryFile() {
  const items = [...(await readAll()).values()].map((packed, index) => `${index > 0 ? "," : ""}\n${packed}`);
  return new Blob([`{"format":"${FILE_FORMAT}","version":${VERSION},"items":[`, ...items, "\n]}\n"]);
}

/**
 * Merges a library's file into this one. It gives how many items it had, how many of those are new, and the
 * numbers of those that are damaged. It gives nothing if the file is no library of a known version.
 * @param {Blob} file
 */
export async function restoreLibrary(file) {
  const saved = await new Response(file).json().catch(() => null);
  if (saved?.format !== FILE_FORMAT || saved.version !== VERSION || !Array.isArray(saved.items)) return null;
  const [before, damaged] = [summaries.size, /** @type {number[]} */ ([])];
  function* items() {
    for (const [index, item] of saved.items.entries()) {
      try {
        yield unpack(item);
      } catch {
        damaged.push(index + 1);
      }
    }
  }
  await merge(items());
  return { count: saved.items.length, added: summaries.size - before, damaged };
}
