// Games coming in: typed, pasted, dropped or chosen. Each becomes a new study.

import { explainError } from "../../i18n/errors.js";
import { text } from "../../i18n/strings.js";
import { newItem } from "../../model/item.js";
import { study, update } from "../../model/state.js";
import { keep } from "../../model/storage/library.js";
import { restoreLibrary } from "../../model/storage/merging.js";
import { addMove, newTree } from "../../model/tree.js";
import { ask } from "../../transport/engine.js";
import { button, byId, dialog, find } from "../dom.js";
import { notify } from "../notice.js";

/**
 * @import {Import, ImportedGame} from "../../transport/engine.js"
 * @import {Tree} from "../../model/tree.js"
 * @typedef {{notes: string[], faults: string[]}} News What the user should hear: remarks, and what was left out.
 */

const importText = find("import-text", HTMLTextAreaElement);
const importFile = find("import-file", HTMLInputElement);

/** @type {(game: ImportedGame) => Tree} */
function treeOf({ start, players, tags, comment, nodes, ending, rules }) {
  const tree = { ...newTree(start, rules ?? "standard"), players, tags, ending };
  tree.nodes[0].comment = comment;
  // A variation that repeats a move joins it. That is how a try after the last move is exported.
  const ids = [0];
  let last = 0;
  for (const { parent, comment, mark, time, score, ending, ...move } of nodes) {
    if (parent === last) last = ids.length;
    ids.push(addMove(tree, ids[parent], move));
    const node = tree.nodes[ids[ids.length - 1]];
    node.comment = [node.comment, comment].filter(Boolean).join("\n");
    Object.assign(node, { mark: node.mark ?? mark, time: node.time ?? time, score: node.score ?? score });
    if (ending) node.ending = ending;
  }
  return { ...tree, tip: ids[last], grows: last === 0 };
}

/**
 * A file's games, of which there is at least one.
 * @type {(source: Blob) => Promise<News & {trees: Tree[]}>}
 */
export async function readTrees(source) {
  /** @type {Import} */
  const answer = await ask("import", source);
  const [notes, faults] = [answer.remarks, answer.faults].map((all) => all.map(explainError));
  return { trees: [answer, ...answer.more].map(treeOf), notes, faults };
}

/** @type {(file: Blob) => Promise<News>} */
export async function readLibrary(file) {
  const restored = await restoreLibrary(file);
  if (!restored) return { notes: [], faults: [text("notALibrary")] };
  update();
  const { count, added, damaged } = restored;
  const faults = damaged.length > 0 ? [text("damagedItems", damaged.join(", "))] : [];
  return { notes: [text("restored", count, added)], faults };
}

/** @param {Blob[]} sources */
async function importAll(sources) {
  const [items, notes, faults] = /** @type {[ReturnType<typeof newItem>[], string[], string[]]} */ ([
    [],
    [],
    [],
  ]);
  for (const source of sources) {
    const name = source instanceof File ? source.name : "";
    /** @type {News & {trees?: Tree[]}} */
    const read = await (/\.json$/i.test(name) ? readLibrary : readTrees)(source).catch((error) => ({
      notes: [],
      faults: [explainError(error)],
    }));
    /** @param {string} words */
    const placed = (words) => (sources.length > 1 ? `${name}: ${words}` : words);
    items.push(...(read.trees ?? []).map((tree) => newItem(tree)));
    notes.push(...read.notes.map(placed));
    faults.push(...read.faults.map(placed));
  }
  for (const item of items) keep(item);
  if (items.length > 0) study(items[0]);
  if (items.length > 1) notes.unshift(text("imported", items.length));
  const words = [...notes, ...faults].join("\n");
  if (faults.length === 0) for (const open of document.querySelectorAll("dialog")) open.close();
  // What was left out of an import that partly worked must not pass unread.
  else if (items.length + notes.length > 0 || document.querySelector("dialog[open]"))
    return openDialog(words);
  if (words) notify(words, { isBad: faults.length > 0 });
}

/** @param {string} error */
function openDialog(error) {
  byId("import-error").textContent = error;
  if (!dialog("import-dialog").open) dialog("import-dialog").showModal();
}

/** @param {DataTransfer | null} transfer */
const receive = (transfer) =>
  importAll(transfer?.files.length ? [...transfer.files] : [new Blob([transfer?.getData("text") ?? ""])]);

button("open-import").onclick = () => {
  importText.value = "";
  openDialog("");
};
button("import").onclick = () => importAll([new Blob([importText.value])]);
importFile.onchange = () => {
  const files = [...(importFile.files ?? [])];
  // Otherwise the same file, once it is mended, could not be chosen again.
  importFile.value = "";
  if (files.length > 0) importAll(files);
};
addEventListener("paste", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest("textarea, input");
  if (!isTyping && !document.querySelector("dialog[open]")) receive(event.clipboardData);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  receive(event.dataTransfer);
});
