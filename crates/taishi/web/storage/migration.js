// Taking over what versions 1 and 2 kept in `localStorage` and `sessionStorage`.

import { fromVersion1, fromVersion2 } from "../model/earliest-formats.js";
import { pack } from "../model/format.js";
import { hash } from "../model/hash.js";
import { library } from "./library.js";
import { isNews } from "./preferences.js";

const VERSION_1_KEY = "taishi";
const VERSION_2_PREFIX = "taishi:item:";

/** Each entry of the earlier versions, this tab's own last. */
function oldEntries() {
  try {
    return [localStorage, sessionStorage].flatMap((store) =>
      Object.entries(store)
        .filter(([key]) => key === VERSION_1_KEY || key.startsWith(VERSION_2_PREFIX))
        .map(([key, text]) => ({ store, key, text })),
    );
  } catch {
    // A browser that blocks storage has kept nothing.
    return [];
  }
}

/**
 * Moves the earlier versions' items into the library. The old copies go only once the new ones are stored. It
 * says whether it has met an unreadable entry for the first time, and what version 1 had open.
 * @returns {Promise<{hasDamage: boolean, open?: {id: string, saved: any}}>}
 */
export async function migrate() {
  let hasDamage = false;
  const entries = oldEntries().flatMap((entry) => {
    try {
      return [{ ...entry, item: (entry.key === VERSION_1_KEY ? fromVersion1 : fromVersion2)(entry.text) }];
    } catch {
      if (isNews(`unreadable ${hash(entry.text)}`)) hasDamage = true;
      return [];
    }
  });
  const outcomes = library.adopt(entries.map(({ item }) => ({ text: pack(item), hasWork: true })));
  await library.save();
  for (const { store, key, text } of entries) {
    // A tab of the earlier version may still be writing.
    if (!library.failure && store.getItem(key) === text) store.removeItem(key);
  }
  const last = entries.findLastIndex(({ key }) => key === VERSION_1_KEY);
  const id = outcomes[last]?.id;
  return { hasDamage, open: id ? { id, saved: JSON.parse(entries[last].text) } : undefined };
}
