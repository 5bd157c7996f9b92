// Games going out, as text or as a file.

import { button, dialog, find, html, select } from "./dom.js";
import { ask, Slot } from "../transport/engine.js";
import { judgements, namesOf } from "../model/library.js";
import { here } from "../model/state.js";
import { language, text } from "../i18n/strings.js";
import { endOfLine, gameAt, lastMove, pathTo } from "../model/tree.js";

/**
 * @import {View} from "../transport/engine.js"
 * @import {Item} from "../model/library.js"
 */

const output = find("export-text", HTMLTextAreaElement);
const slot = new Slot();
let { item: exported, cursor: position } = here();

/**
 * The nodes with the review's marks, and with the tries after the record's end kept out of its main line.
 * @param {Item} item
 */
function nodesToWrite(item) {
  const [{ tree }, judged] = [item, judgements(item)];
  const nodes = tree.nodes.map(({ move, children, comment, mark, time, score }, id) => ({
    move,
    children: [...children],
    comment,
    mark: judged.get(id)?.mark ?? mark,
    time,
    score,
  }));
  const tries = tree.tip === null ? [] : nodes[tree.tip].children.splice(0);
  if (tree.tip && tries.length > 0) {
    // A variation replaces a move, so this one starts by repeating the last.
    const blank = { comment: "", mark: null, time: null, score: null };
    nodes[tree.nodes[tree.tip].parent].children.splice(1, 0, nodes.length);
    nodes.push({ ...blank, move: nodes[tree.tip].move, children: tries });
  } else {
    // With no move to repeat, they can only be told of.
    const lines = tries.map((first) =>
      pathTo(tree, endOfLine(tree, first)).map((id) => tree.nodes[id][language()]),
    );
    nodes[0].comment = [nodes[0].comment, ...lines.map((line) => text("tried", line.join(" ")))]
      .filter(Boolean)
      .join("\n");
  }
  return nodes;
}

/** @param {AbortSignal} signal */
async function write(signal) {
  const [format, { tree }] = [select("export-format").value, exported];
  /** @type {View} */
  const view = await ask("position", gameAt(tree, format === "sfen" ? position : lastMove(tree)), signal);
  const record = {
    ...tree,
    format,
    players: namesOf(exported),
    nodes: nodesToWrite(exported),
    ending: tree.ending ?? view.ending,
  };
  output.value = format === "sfen" ? `${view.sfen}\n` : await ask("export", record, signal);
  button("copy").disabled = button("download").disabled = false;
}

function refresh() {
  output.value = "";
  button("copy").disabled = button("download").disabled = true;
  slot.want("");
  slot.want("export", write);
}

/**
 * An SFEN is that of the `cursor`.
 * @type {(item: Item, cursor?: number) => void}
 */
export function openExport(item, cursor = lastMove(item.tree)) {
  [exported, position] = [item, cursor];
  refresh();
  dialog("export-dialog").showModal();
}

button("open-export").onclick = () => openExport(here().item, here().cursor);
select("export-format").onchange = refresh;
button("copy").onclick = () => navigator.clipboard.writeText(output.value);
button("download").onclick = () => {
  const [format, href] = [select("export-format").value, URL.createObjectURL(new Blob([output.value]))];
  // The ending .kifu tells a front-end that the KIF is in UTF-8.
  html("a", { href, download: `taishi.${format === "kif" ? "kifu" : format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};
