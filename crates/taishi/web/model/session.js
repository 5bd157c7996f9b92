// Carrying a tab's state over a reload, with whatever the library has not stored yet.

import { isLive } from "./item.js";
import { prefer } from "./preferences.js";
import { placeIn, state, tab } from "./state.js";
import { pack, unpack, VERSION } from "./storage/format.js";
import { load, openLibrary, summaries, unsavedItems } from "./storage/library.js";
import { merge } from "./storage/merging.js";
import { fromVersion2, migrate } from "./storage/migration.js";
import { readNote, writeNote } from "./storage/notes.js";

/** @import {Place} from "./state.js" */

const KEY = "taishi:tab";

export function saveSession() {
  /** @param {Place | null} place An item that nothing has been done in is not in the library. */
  const note = (place) =>
    place && {
      ...place,
      item: place.item.id,
      draft: summaries.has(place.item.id) ? null : pack(place.item).packed,
    };
  const [mode, { editor }] = [state.mode === "edit" ? "edit" : tab(), state];
  const session = {
    version: VERSION,
    hash: location.hash,
    mode,
    editor,
    game: note(state.game),
    study: note(state.study),
  };
  const unsaved = unsavedItems().map((item) => pack(item).packed);
  if (!writeNote("sessionStorage", KEY, { ...session, unsaved })) writeNote("sessionStorage", KEY, session);
}

/** @param {any} saved */
async function resume(saved) {
  /** @param {string} packed */
  const read = (packed) => (saved.version === 2 ? fromVersion2(packed) : unpack(JSON.parse(packed)));
  // A draft of version 2 was also how a game that did not fit the storage was kept.
  const drafts = saved.version === 2 ? [saved.game, saved.study].flatMap((note) => note?.draft ?? []) : [];
  const worked = drafts.map(read).filter(({ tree }) => tree.nodes[0].children.length > 0);
  const unsaved = [...worked, ...(saved.unsaved ?? []).map(read)];
  const ids = await merge(unsaved);
  /** @type {(note: any) => Promise<Place | null>} */
  const reopen = async (note) => {
    const id = ids[unsaved.findIndex(({ id }) => id === note?.item)] ?? note?.item;
    const item = note && ((await load(id)) ?? (note.draft && read(note.draft)));
    return item
      ? { ...placeIn(item, saved.version === 2 ? undefined : note.cursor), flipped: note.flipped }
      : null;
  };
  const [game, study] = [await reopen(saved.game), await reopen(saved.study)];
  Object.assign(state, { mode: saved.mode, editor: saved.editor ?? null, game: game ?? state.game, study });
}

/** @param {{id: string, saved: any}} open */
async function resumeVersion1({ id, saved: { mode, flipped, language, style, analysis, lines } }) {
  const item = await load(id);
  prefer({ language, style, analysis, lines });
  if (!item) return;
  state[item.match ? "game" : "study"] = { ...placeIn(item), flipped };
  state.mode = item.match ? mode : "study";
}

async function takeUpTheLatest() {
  const kept = [...summaries.values()]
    .filter(({ isDeleted }) => !isDeleted)
    .sort((a, b) => b.updated - a.updated);
  const game = await load(kept.find(({ match }) => match)?.id ?? "");
  const study = await load(kept[0] && !kept[0].match ? kept[0].id : "");
  if (game) state.game = placeIn(game);
  if (study) state.study = placeIn(study);
  if (study && !(game && isLive(game))) state.mode = "study";
}

/**
 * Takes up what this tab had before a reload, or else the latest game. It gives the address that the
 * tab had then, and the number of stored items that cannot be read.
 * @returns {Promise<{hash?: string, unreadable: number}>}
 */
export async function restoreSession() {
  await openLibrary();
  const [{ unreadable, open }, saved] = [await migrate(), readNote("sessionStorage", KEY)];
  if (saved) await resume(saved);
  else if (open) await resumeVersion1(open);
  else await takeUpTheLatest();
  return { hash: saved?.hash, unreadable };
}
