// Games coming in: typed, pasted, dropped or chosen. Each becomes a new study.

import { button, byId, dialog, find } from "./dom.js";
import { ask } from "../transport/engine.js";
import { explainError } from "../i18n/errors.js";
import { newItem, store } from "../model/library.js";
import { notify, warn } from "./notice.js";
import { study } from "../model/state.js";
import { text } from "../i18n/strings.js";
import { addMove, newTree } from "../model/tree.js";

/**
 * @import {Import} from "../transport/engine.js"
 * @import {Tree} from "../model/tree.js"
 */

const importText = find("import-text", HTMLTextAreaElement);
const importFile = find("import-file", HTMLInputElement);

/**
 * A file's first game, with what the user should hear about it.
 * @type {(source: Blob) => Promise<{tree: Tree, notes: string[]}>}
 */
export async function readTree(source) {
  const { start, players, tags, comment, nodes, ending, hasMore, rules, remarks } = /** @type {Import} */ (
    await ask("import", source)
  );
  const tree = { ...newTree(start, rules ?? "standard"), players, tags, ending };
  tree.nodes[0].comment = comment;
  // A variation that repeats a move joins it. That is how a try after the last move is exported.
  const ids = [0];
  let last = 0;
  for (const { parent, comment, mark, time, score, ...move } of nodes) {
    if (parent === last) last = ids.length;
    ids.push(addMove(tree, ids[parent], move));
    const node = tree.nodes[ids[ids.length - 1]];
    node.comment = [node.comment, comment].filter(Boolean).join("\n");
    Object.assign(node, { mark: node.mark ?? mark, time: node.time ?? time, score: node.score ?? score });
  }
  tree.tip = last > 0 || ending ? ids[last] : null;
  return { tree, notes: [...remarks.map(explainError), ...(hasMore ? [text("firstOnly")] : [])] };
}

/** @param {Blob} source */
async function importStudy(source) {
  try {
    const { tree, notes } = await readTree(source);
    const item = newItem(tree);
    if (store(item) && notes.length > 0) notify(notes.join("\n"));
    study(item);
    for (const open of document.querySelectorAll("dialog")) open.close();
  } catch (error) {
    if (dialog("import-dialog").open) byId("import-error").textContent = explainError(error);
    else warn(error);
  }
}

/** @param {DataTransfer | null} transfer */
const receive = (transfer) => importStudy(transfer?.files[0] ?? new Blob([transfer?.getData("text") ?? ""]));

button("open-import").onclick = () => {
  [importText.value, importFile.value, byId("import-error").textContent] = ["", "", ""];
  dialog("import-dialog").showModal();
};
button("import").onclick = () => importStudy(new Blob([importText.value]));
importFile.onchange = () => importFile.files?.[0] && importStudy(importFile.files[0]);

addEventListener("paste", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest("textarea, input[type=text]");
  if (!isTyping && !document.querySelector("dialog[open]")) receive(event.clipboardData);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  receive(event.dataTransfer);
});
