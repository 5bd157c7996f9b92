// The whole library as one file, for a backup or for another browser.

import { check, READABLE_VERSIONS, upgrade, VERSION } from "./format.js";

/**
 * @import {Library} from "./library.js"
 * @import {Offer, Outcome} from "./types.js"
 * @typedef {Record<Outcome["kind"] | "undeleted" | "addedToBin", number>} Tally What a file changed, in items.
 */

const FORMAT = "taishi-library";

/** @param {Library} library */
export function libraryFile(library) {
  const items = [...library.shelf.texts().values()].map((text, index) => `${index > 0 ? "," : ""}\n${text}`);
  return new Blob([`{"format":"${FORMAT}","version":${VERSION},"items":[`, ...items, "\n]}\n"]);
}

/**
 * A file's sound items, and the numbers of its damaged ones. It gives nothing if the file is no library of a
 * known version.
 * @param {Blob} file
 */
export async function readLibraryFile(file) {
  const saved = await new Response(file).json().catch(() => null);
  if (saved?.format !== FORMAT || !READABLE_VERSIONS.includes(saved.version) || !Array.isArray(saved.items))
    return null;
  /** @type {Offer[]} */
  const offers = [];
  /** @type {number[]} */
  const damaged = [];
  for (const [index, item] of saved.items.entries()) {
    try {
      const stored = upgrade(item);
      check(stored);
      // A file can take an item out of the bin, but cannot put one in.
      offers.push({
        text: JSON.stringify(stored),
        hasWork: true,
        isDeleted: stored.isDeleted ? undefined : false,
      });
    } catch {
      damaged.push(index + 1);
    }
  }
  return { offers, damaged };
}

/** @type {(outcomes: (Outcome | null)[]) => Tally} */
export function tally(outcomes) {
  const counts = { added: 0, updated: 0, undeleted: 0, forked: 0, addedToBin: 0, known: 0 };
  for (const outcome of outcomes) {
    if (!outcome) continue;
    if (outcome.wasDeleted && !outcome.isDeleted) counts.undeleted += 1;
    else if (outcome.kind === "added" && outcome.isDeleted) counts.addedToBin += 1;
    else counts[outcome.kind] += 1;
  }
  return counts;
}
