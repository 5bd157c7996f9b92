// The list of games and studies.

import { describeDate, describeEnding, namesOf } from "../../i18n/phrases.js";
import { text, translated, words } from "../../i18n/text.js";
import { FORK_MARK } from "../../model/ancestry.js";
import { dateOf, inDigits } from "../../model/dates.js";
import { isLive, sideAgainstTaishi } from "../../model/item.js";
import { folded, matcher } from "../../model/search.js";
import { onUpdate, open, state, update } from "../../state/state.js";
import { library } from "../../storage/library.js";
import { Slot, setup } from "../../transport/engine.js";
import { arrange, button, byId, dialog, download, find, html, write } from "../dom.js";
import { confirmFirst } from "../notice.js";
import { report, today } from "./backup.js";
import { openExport, recordOf } from "./export.js";

/** @import {Item, Summary} from "../../model/types.js" */

/** The list grows by so many rows as it is scrolled. */
const PAGE = 40;
const list = byId("library");
const search = find("search", HTMLInputElement);
const exporter = new Slot();

/** How the list has looked since it was opened. A row stays where it is, even when its item is deleted. */
function newListing() {
  const deleted = library.shelf.summaries().filter(({ isDeleted }) => isDeleted);
  return {
    length: PAGE,
    wasDeleted: new Set(deleted.map(({ id }) => id)),
    rows: /** @type {Map<string, HTMLElement>} */ (new Map()),
    words: /** @type {WeakMap<Summary, {title: string, facts: string, all: string}>} */ (new WeakMap()),
  };
}
let listing = newListing();

/**
 * The result as PGN writes it, and as people say it.
 * @param {Summary} summary
 */
function otherWordsForResult(summary) {
  const { ending } = summary.tree;
  const human = sideAgainstTaishi(summary);
  if (!ending) return [];
  if (!ending.winner) return ["1/2-1/2"];
  const score = ending.winner === "black" ? "1-0" : "0-1";
  return human ? [score, text(ending.winner === human ? "wordsForWin" : "wordsForLoss")] : [score];
}

/** @param {Summary} summary */
function describe(summary) {
  const { id, tree, match, plies } = summary;
  const [black, white] = namesOf(summary);
  const isGame = black || white || match;
  const title = isGame ? `${black || text("black")} – ${white || text("white")}` : text("study");
  const handicap = Object.keys(setup.starts).find(
    (name) => name !== "even" && setup.starts[name] === tree.start,
  );
  const date = dateOf(summary);
  const facts = [
    describeDate(date),
    text("moveCount", plies),
    isLive(summary) ? text("inPlay") : tree.ending && describeEnding(tree.ending, sideAgainstTaishi(summary)),
    handicap && translated(handicap),
    summary.isCopy && text("aCopy"),
    id.includes(FORK_MARK) && text("otherVersion"),
  ].filter(Boolean);
  const all = [
    title,
    ...facts,
    describeDate(date, "long"),
    ...["-", ".", "/"].map((separator) => inDigits(date, separator)),
    ...otherWordsForResult(summary),
    ...tree.tags.map(([, value]) => value),
  ];
  return { title, facts: facts.join(" · "), all: folded(all.join(" · ")) };
}

/** @param {Summary} summary */
function wordsOf(summary) {
  const described = listing.words.get(summary) ?? describe(summary);
  listing.words.set(summary, described);
  return described;
}

/** @type {Record<"open" | "export" | "delete", (item: Item) => void>} */
const ACTIONS = {
  open(item) {
    dialog("library-dialog").close();
    // Whoever opens a finished game expects the Study tab to show it too.
    if (item.match && !isLive(item)) state.study = null;
    open(item);
  },
  export: (item) => openExport(item),
  delete(item) {
    library.setDeleted(item.id, !item.isDeleted);
    update();
  },
};

/** @param {string} id */
function newRow(id) {
  const buttons = Object.entries(ACTIONS).map(([name, act]) => {
    const content = name === "open" ? [html("b"), html("small")] : [translated(name)];
    const one = html("button", { type: "button", class: name }, ...content);
    one.onclick = () => {
      const item = library.shelf.item(id);
      if (item) act(item);
    };
    return one;
  });
  return html("li", {}, ...buttons);
}

/** @param {Summary} summary */
function rowOf(summary) {
  const row = listing.rows.get(summary.id) ?? newRow(summary.id);
  const [opener, , deleter] = row.children;
  const { title, facts } = wordsOf(summary);
  listing.rows.set(summary.id, row);
  write(opener.children[0], title);
  write(opener.children[1], facts);
  write(deleter, text(summary.isDeleted ? "restore" : "delete"));
  opener.toggleAttribute("disabled", summary.isDeleted);
  row.classList.toggle("deleted", summary.isDeleted);
  return row;
}

/** The items that match the search, the latest first and the bin last. */
function found() {
  const matches = matcher(search.value);
  /** @param {Summary} summary */
  const isInBin = ({ id }) => Number(listing.wasDeleted.has(id));
  return library.shelf
    .summaries()
    .filter((summary) => !search.value || matches(wordsOf(summary).all))
    .sort((a, b) => isInBin(a) - isInBin(b) || b.played - a.played || b.updated - a.updated);
}

/** The ids of those that are not deleted. */
const listed = () => found().flatMap(({ id, isDeleted }) => (isDeleted ? [] : [id]));

function show() {
  const all = library.shelf.summaries();
  const shown = found();
  arrange(list, shown.slice(0, listing.length).map(rowOf));
  write(
    byId("library-count"),
    all.length > 0 ? text("gameCount", shown.length, all.length) : text("noGames"),
  );
  button("empty-bin").disabled = !shown.some(({ isDeleted }) => isDeleted);
  button("export-listed").disabled = button("delete-listed").disabled = shown.every(
    ({ isDeleted }) => isDeleted,
  );
}

/** @param {AbortSignal} signal */
async function exportListed(signal) {
  const ids = listed();
  const games = [];
  for (const id of ids) {
    const item = library.shelf.item(id);
    if (item) games.push(await recordOf(item, "pgn", signal));
    report({ notes: [words("exporting", games.length, ids.length)] });
  }
  report({});
  download(`taishi-games-${today()}.pgn`, new Blob([games.map((game) => `${game.trimEnd()}\n`).join("\n")]));
}

button("open-library").onclick = () => {
  listing = newListing();
  search.value = "";
  report({});
  show();
  dialog("library-dialog").showModal();
};
search.oninput = () => {
  listing.length = PAGE;
  list.scrollTop = 0;
  show();
};
list.onscroll = () => {
  const isNearTheEnd = list.scrollTop + 2 * list.clientHeight >= list.scrollHeight;
  if (!isNearTheEnd || list.children.length < listing.length) return;
  listing.length += PAGE;
  show();
};
button("export-listed").onclick = () => exporter.restart("export", exportListed);
button("delete-listed").onclick = () => {
  const ids = listed();
  confirmFirst(text("confirmDeleteListed", ids.length), "delete", () => {
    for (const id of ids) library.setDeleted(id, true);
    report({ notes: [words("deletedCount", ids.length)] });
    update();
  });
};
button("empty-bin").onclick = () => {
  const ids = found().flatMap(({ id, isDeleted }) => (isDeleted ? [id] : []));
  confirmFirst(text("confirmEmptyBin", ids.length), "erase", () => {
    report({});
    library.emptyBin(ids).catch(() => report({ faults: [words("blocked")] }));
  });
};

onUpdate(() => dialog("library-dialog").open && show());
