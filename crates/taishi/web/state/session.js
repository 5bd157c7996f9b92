// Carrying a tab's state over a reload, with whatever the library has not stored yet.

import { fromVersion2 } from "../model/earliest-formats.js";
import { pack, parse, unpack, VERSION } from "../model/format.js";
import { isDraft, isLive } from "../model/item.js";
import { library } from "../storage/library.js";
import { migrate } from "../storage/migration.js";
import { readNote, writeNote } from "../storage/notes.js";
import { prefer } from "../storage/preferences.js";
import { placeIn, state } from "./state.js";

/**
 * @import {Item, Offer, Summary} from "../model/types.js"
 * @import {Place} from "./state.js"
 */

const KEY = "taishi:tab";

export function saveSession() {
  /** @param {Place | null} place */
  const note = (place) =>
    place && { ...place, item: place.item.id, draft: isDraft(place.item) ? pack(place.item) : null };
  const session = {
    version: VERSION,
    hash: location.hash,
    mode: state.mode,
    editor: state.editor,
    game: note(state.game),
    study: note(state.study),
    reviewing: [...state.reviewing],
  };
  const hasRoom = writeNote("sessionStorage", KEY, { ...session, unsaved: library.unsaved() });
  if (!hasRoom) writeNote("sessionStorage", KEY, session);
}

/** @type {(saved: any, text: string) => Item} */
const readItem = ({ version }, text) => (version === 2 ? fromVersion2(text) : unpack(parse(text)));

/** @type {(saved: any) => Offer[]} */
function unsavedIn(saved) {
  if (saved.version === VERSION) return saved.unsaved ?? [];
  // A draft of version 2 was also how a game that did not fit the storage was kept.
  const drafts = [saved.game, saved.study].flatMap((note) => note?.draft ?? []);
  /** @type {string[]} */
  const texts = saved.version === 2 ? drafts : (saved.unsaved ?? []);
  return texts
    .map((text) => readItem(saved, text))
    .filter(({ tree }) => saved.version > 2 || tree.nodes[0].children.length > 0)
    .map((item) => ({ text: pack(item), hasWork: true }));
}

/**
 * It says whether some unsaved work had to be kept as a second version.
 * @param {any} saved
 */
function resume(saved) {
  const offers = unsavedIn(saved);
  const outcomes = library.adopt(offers);
  const newIds = new Map(offers.map(({ text }, index) => [parse(text).id, outcomes[index]?.id]));
  /** @type {(note: any) => Place | null} */
  const reopen = (note) => {
    if (!note) return null;
    const draft = note.draft && { ...readItem(saved, note.draft), ancestry: {} };
    const item = library.shelf.item(newIds.get(note.item) ?? note.item) ?? draft;
    if (!item) return null;
    // A game under way opens as it stands, whatever has been played in another tab since.
    const keepsCursor = saved.version > 2 && note.cursor in item.tree.nodes && !isLive(item);
    return { ...placeIn(item, keepsCursor ? note.cursor : undefined), flipped: note.flipped };
  };
  state.mode = saved.mode;
  state.editor = saved.editor ?? null;
  state.game = reopen(saved.game) ?? state.game;
  state.study = reopen(saved.study);
  state.reviewing = new Set(saved.reviewing);
  return outcomes.some((outcome) => outcome?.kind === "forked");
}

/** @param {{id: string, saved: any}} open */
function resumeVersion1({ id, saved: { mode, flipped, language, style, analysis, lines } }) {
  const item = library.shelf.item(id);
  prefer({ language, style, analysis, lines });
  if (!item) return;
  state[item.match ? "game" : "study"] = { ...placeIn(item), flipped };
  state.mode = item.match ? mode : "study";
}

/** A new tab takes up the game under way, or else what was changed last. */
function takeUpTheLatest() {
  const kept = library.shelf
    .summaries()
    .filter(({ isDeleted }) => !isDeleted)
    .sort((a, b) => b.updated - a.updated);
  /** @param {Summary | undefined} summary */
  const placeFor = (summary) => {
    const item = summary && library.shelf.item(summary.id);
    return item ? placeIn(item) : null;
  };
  // An unfinished game is no longer under way once a later one has been begun.
  const [game] = kept.filter(({ match }) => match).sort((a, b) => b.played - a.played);
  const underWay = kept.find(isLive);
  const isTakenUp = underWay && underWay.updated >= game.played;
  state.game = placeFor(isTakenUp ? underWay : game) ?? state.game;
  if (kept[0]?.match) return;
  state.study = placeFor(kept[0]);
  if (state.study && !isTakenUp) state.mode = "study";
}

/**
 * Takes up what this tab had before a reload, or else the latest game. It gives the address that the tab had
 * then, and what the user must be told.
 * @returns {Promise<{hash?: string, hasDamage: boolean, hasForked: boolean}>}
 */
export async function restoreSession() {
  await library.refresh("all");
  const { hasDamage, open } = await migrate();
  const saved = readNote("sessionStorage", KEY);
  let hasForked = false;
  if (saved) hasForked = resume(saved);
  else if (open) resumeVersion1(open);
  else takeUpTheLatest();
  return { hash: saved?.hash, hasDamage, hasForked };
}
