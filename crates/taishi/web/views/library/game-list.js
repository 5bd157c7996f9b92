// The list of games and studies, and saving them all to a file.

import { describeEnding, namesOf } from "../../i18n/phrases.js";
import { language, text } from "../../i18n/strings.js";
import { dayAndTime, isLive } from "../../model/item.js";
import { onUpdate, open, update } from "../../model/state.js";
import { edit, emptyBin, load, storage, summaries } from "../../model/storage/library.js";
import { libraryFile } from "../../model/storage/merging.js";
import { setup } from "../../transport/engine.js";
import { arrange, button, byId, dialog, download, find, html, write } from "../dom.js";
import { confirmFirst, stand } from "../notice.js";
import { openExport } from "./export.js";
import { readLibrary } from "./import.js";

/**
 * @import {Item} from "../../model/item.js"
 * @import {Summary} from "../../model/storage/format.js"
 */

/** The list grows by so many rows as it is scrolled. */
const PAGE = 40;
const [list, search, chooser] = [
  byId("library"),
  find("search", HTMLInputElement),
  find("library-file", HTMLInputElement),
];

/** How the list has looked since it was opened. A row stays where it is, even when its item is deleted. */
function newListing() {
  return {
    length: PAGE,
    wasDeleted: new Set([...summaries.values()].filter(({ isDeleted }) => isDeleted).map(({ id }) => id)),
    rows: /** @type {Map<string, HTMLElement>} */ (new Map()),
    words: /** @type {WeakMap<Summary, {title: string, facts: string, all: string}>} */ (new WeakMap()),
    dates: [undefined, /** @type {const} */ ("short")].map(
      (timeStyle) => new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle }),
    ),
  };
}
let listing = newListing();

/** @param {string} words */
const folded = (words) => words.normalize("NFKC").toLowerCase();

/** @param {Summary} summary */
function describe(summary) {
  const { tree, match, played, plies } = summary;
  const [names, [day, time]] = [namesOf(summary), dayAndTime(played)];
  const title = names.some(Boolean)
    ? `${names[0] || text("black")} – ${names[1] || text("white")}`
    : text("study");
  const handicap = Object.keys(setup.starts).find(
    (name) => name !== "even" && setup.starts[name] === tree.start,
  );
  const status = isLive(summary) ? text("inPlay") : tree.ending && describeEnding(tree.ending, match?.human);
  // A record often gives the day alone.
  const date = listing.dates[Number(time !== "00:00:00")].format(played);
  const facts = [date, text("moveCount", plies), status, handicap && text(handicap)]
    .filter(Boolean)
    .join(" · ");
  const all = [title, facts, day, day.replaceAll(".", "-"), ...tree.tags.map(([, value]) => value)];
  return { title, facts, all: folded(all.join(" ")) };
}

/** @param {Summary} summary */
function wordsOf(summary) {
  const words = listing.words.get(summary) ?? describe(summary);
  listing.words.set(summary, words);
  return words;
}

/** @type {Record<string, (item: Item) => void>} */
const ACTIONS = {
  open(item) {
    dialog("library-dialog").close();
    open(item);
  },
  export: (item) => openExport(item),
  delete(item) {
    const isDeleted = !item.isDeleted;
    edit(item, (stored) => Object.assign(stored, { isDeleted }));
    update();
  },
};

/** @param {string} id */
function newRow(id) {
  const buttons = Object.entries(ACTIONS).map(([name, act]) => {
    const content = name === "open" ? [html("b"), html("small")] : [text(name)];
    const one = html("button", { type: "button", class: name }, ...content);
    one.onclick = () => load(id).then((item) => item && act(item));
    return one;
  });
  return html("li", {}, ...buttons);
}

/** @param {Summary} summary */
function rowOf(summary) {
  const row = listing.rows.get(summary.id) ?? newRow(summary.id);
  const [[opener, , deleter], { title, facts }] = [row.children, wordsOf(summary)];
  listing.rows.set(summary.id, row);
  write(opener.children[0], title);
  write(opener.children[1], facts);
  write(deleter, text(summary.isDeleted ? "restore" : "delete"));
  opener.toggleAttribute("disabled", summary.isDeleted);
  row.classList.toggle("deleted", summary.isDeleted);
  return row;
}

function show() {
  const [all, terms] = [[...summaries.values()], folded(search.value).split(/\s+/).filter(Boolean)];
  const found = all.filter((summary) => terms.every((term) => wordsOf(summary).all.includes(term)));
  /** @param {Summary} summary */
  const isInBin = ({ id }) => Number(listing.wasDeleted.has(id));
  found.sort((a, b) => isInBin(a) - isInBin(b) || b.played - a.played || b.updated - a.updated);
  arrange(list, found.slice(0, listing.length).map(rowOf));
  write(
    byId("library-count"),
    all.length > 0 ? text("gameCount", found.length, all.length) : text("noGames"),
  );
  button("empty-bin").disabled = !all.some(({ isDeleted }) => isDeleted);
  button("save-library").disabled = all.length === 0;
}

async function saveLibrary() {
  download(`taishi-library-${dayAndTime(Date.now())[0].replaceAll(".", "-")}.json`, await libraryFile());
}

/** @type {(notes: string[], faults: string[]) => void} */
function report(notes, faults) {
  write(byId("library-news"), notes.join("\n"));
  write(byId("library-error"), faults.join("\n"));
}

button("open-library").onclick = () => {
  [listing, search.value] = [newListing(), ""];
  report([], []);
  show();
  dialog("library-dialog").showModal();
};
search.oninput = () => {
  [listing.length, list.scrollTop] = [PAGE, 0];
  show();
};
list.onscroll = () => {
  if (list.scrollTop + 2 * list.clientHeight < list.scrollHeight || list.children.length < listing.length)
    return;
  listing.length += PAGE;
  show();
};
button("empty-bin").onclick = () => confirmFirst("confirmEmptyBin", "erase", () => emptyBin().then(show));
button("save-library").onclick = saveLibrary;
button("restore-library").onclick = () => chooser.click();
chooser.onchange = async () => {
  const [file] = chooser.files ?? [];
  chooser.value = "";
  if (!file) return;
  report([text("restoring")], []);
  const { notes, faults } = await readLibrary(file);
  report(notes, faults);
};

onUpdate(() => {
  stand("unsaved", storage.failure && { words: storage.failure, remedy: "saveLibrary", act: saveLibrary });
  if (dialog("library-dialog").open) show();
});
