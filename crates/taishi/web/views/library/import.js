// Games coming in: typed, pasted, dropped or chosen. Each becomes a new study.

import { explainError } from "../../i18n/errors.js";
import { text, words } from "../../i18n/text.js";
import { advanced, randomName } from "../../model/ancestry.js";
import { pack } from "../../model/format.js";
import { isDraft, newItem } from "../../model/item.js";
import { addNodes, newTree } from "../../model/tree.js";
import { study } from "../../state/state.js";
import { library } from "../../storage/library.js";
import { ask } from "../../transport/engine.js";
import { button, byId, dialog, find } from "../dom.js";
import { notify } from "../notice.js";
import { restoreFrom } from "./backup.js";
import { twinFinder } from "./twins.js";

/**
 * @import {Words} from "../../i18n/text.js"
 * @import {ImportedGame, Tree} from "../../model/types.js"
 * @typedef {{notes: Words[], faults: Words[]}} News What the user should hear: remarks, and what was left out.
 */

const importText = find("import-text", HTMLTextAreaElement);
const importFile = find("import-file", HTMLInputElement);

/** @type {(game: ImportedGame) => Tree} */
function treeOf({ start, players, tags, comment, nodes, ending, rules }) {
  const tree = { ...newTree(start, rules ?? "standard"), players, tags, ending };
  tree.nodes[0].comment = comment;
  const tip = addNodes(tree, 0, nodes);
  return { ...tree, tip, grows: tip === 0 };
}

/** @param {unknown} error */
const explained = (error) => () => explainError(error);

/**
 * A file's games, of which there is at least one.
 * @type {(source: Blob) => Promise<News & {trees: Tree[]}>}
 */
export async function readTrees(source) {
  const answer = await ask("import", source);
  const trees = [answer, ...answer.more].map(treeOf);
  return { trees, notes: answer.remarks.map(explained), faults: answer.faults.map(explained) };
}

/**
 * Stores the games that are not in the library yet, and opens the first. A single game that does not fit can still
 * be looked at, as a draft.
 * @type {(trees: Tree[]) => Promise<News>}
 */
async function keep(trees) {
  const twinOf = twinFinder(library.shelf);
  const items = trees.map((tree) => newItem(tree)).map((draft) => twinOf(draft) ?? draft);
  const drafts = items.filter(isDraft);
  const offers = drafts.map((draft) => {
    const text = pack({ ...draft, ancestry: advanced(draft.ancestry, randomName()) });
    return { text, hasWork: true };
  });
  const isStored = await library.add(offers);
  const first = drafts[0] ?? items[0];
  if (isStored || items.length === 1) study(library.shelf.item(first.id) ?? first);
  if (!isStored) return { notes: [], faults: [words("doesNotFit", drafts.length)] };
  const notes = [];
  if (drafts.length > 1) notes.push(words("imported", drafts.length));
  if (drafts.length < items.length) notes.push(words("importedBefore", items.length - drafts.length));
  return { notes, faults: [] };
}

/** @type {(source: Blob, isOneOfMany: boolean) => Promise<News & {trees?: Tree[]}>} */
async function read(source, isOneOfMany) {
  const name = source instanceof File ? source.name : "";
  const reader = /\.json$/i.test(name) ? restoreFrom : readTrees;
  const news = await reader(source).catch((error) => ({ notes: [], faults: [explained(error)] }));
  /** @type {(said: Words) => Words} */
  const placed = (said) => () => (isOneOfMany ? text("label", name) + said() : said());
  return { ...news, notes: news.notes.map(placed), faults: news.faults.map(placed) };
}

/** @param {Blob[]} sources */
async function importAll(sources) {
  const readings = [];
  for (const source of sources) readings.push(await read(source, sources.length > 1));
  const trees = readings.flatMap(({ trees }) => trees ?? []);
  const all = trees.length > 0 ? [await keep(trees), ...readings] : readings;
  const notes = all.flatMap(({ notes }) => notes);
  const faults = all.flatMap(({ faults }) => faults);
  const said = () => [...notes, ...faults].map((one) => one()).join("\n");
  if (faults.length === 0) for (const open of document.querySelectorAll("dialog")) open.close();
  // What was left out of an import that partly worked must not pass unread.
  else if (trees.length + notes.length > 0 || document.querySelector("dialog[open]"))
    return openDialog(said());
  if (said()) notify(said, { isBad: faults.length > 0 });
}

/** @param {string} error */
function openDialog(error) {
  byId("import-error").textContent = error;
  if (!dialog("import-dialog").open) dialog("import-dialog").showModal();
}

/**
 * A link to a board, whichever host it names, opens as this page's address.
 * @param {string} typed
 */
function receiveText(typed) {
  const [, hash] = /^\s*https?:\S*?(#\S+)\s*$/.exec(typed) ?? [];
  if (!hash) return importAll([new Blob([typed])]);
  dialog("import-dialog").close();
  location.hash = hash;
}

/** @param {DataTransfer | null} transfer */
const receive = (transfer) =>
  transfer?.files.length ? importAll([...transfer.files]) : receiveText(transfer?.getData("text") ?? "");

button("open-import").onclick = () => {
  importText.value = "";
  openDialog("");
};
button("import").onclick = () => receiveText(importText.value);
importFile.onchange = () => {
  const files = [...(importFile.files ?? [])];
  // Otherwise the same file, once it is mended, could not be chosen again.
  importFile.value = "";
  if (files.length > 0) importAll(files);
};
addEventListener("paste", (event) => {
  const isInField = event.target instanceof Element && event.target.closest("textarea, input");
  if (!isInField && !document.querySelector("dialog[open]")) receive(event.clipboardData);
});
// A page takes a drop only if it cancels both of these.
for (const kind of ["dragenter", "dragover"]) addEventListener(kind, (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  receive(event.dataTransfer);
});
