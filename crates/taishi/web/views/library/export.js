// Games going out, as text or as a file.

import { describeEnding, namesOf } from "../../i18n/phrases.js";
import { language, text } from "../../i18n/strings.js";
import { dayAndTime, judgements, tagsOf } from "../../model/item.js";
import { here } from "../../model/state.js";
import { allNodes, endOfLine, gameAt, pathTo } from "../../model/tree.js";
import { ask, Slot } from "../../transport/engine.js";
import { button, dialog, download, find, select } from "../dom.js";

/**
 * @import {View} from "../../transport/engine.js"
 * @import {Item} from "../../model/item.js"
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
  const rowOf = new Map(allNodes(tree).map((id, row) => [id, row]));
  /** @param {number} id */
  const row = (id) => rowOf.get(id) ?? 0;
  const nodes = [...rowOf.keys()].map((id) => {
    const { move, children, comment, mark, time, score, ending } = tree.nodes[id];
    // A variation needs a move, so the result of a line that has none can only be told in words.
    const words = id === 0 && ending ? [comment, describeEnding(ending)] : [comment];
    return {
      move,
      children: children.map(row),
      comment: words.filter(Boolean).join("\n"),
      mark: judged.get(id)?.mark ?? mark,
      time,
      score,
      ending,
    };
  });
  const { move, parent, children: tries } = tree.nodes[tree.tip];
  if (tries.length > 0 && tree.tip > 0) {
    // A variation replaces a move, so this one starts by repeating the last.
    nodes[row(parent)].children.splice(1, 0, nodes.length);
    nodes.push({
      move,
      children: nodes[row(tree.tip)].children.splice(0),
      comment: "",
      mark: null,
      time: null,
      score: null,
      ending: null,
    });
  } else if (tries.length > 0 && tree.ending) {
    // They must not be taken for the moves that led to this result, and there is none to repeat.
    const lines = tries.map((first) =>
      pathTo(tree, endOfLine(tree, first)).map((id) => tree.nodes[id][language()]),
    );
    const comment = [nodes[0].comment, ...lines.map((line) => text("tried", line.join(" ")))]
      .join("\n")
      .trim();
    Object.assign(nodes[0], { children: [], comment });
  }
  return nodes;
}

/** @param {AbortSignal} signal */
async function write(signal) {
  const [format, { tree }] = [select("export-format").value, exported];
  /** @type {View} */
  const view = await ask("position", gameAt(tree, format === "sfen" ? position : tree.tip), signal);
  const [players, tags, nodes] = [namesOf(exported), tagsOf(exported), nodesToWrite(exported)];
  const record = { ...tree, format, players, tags, nodes, ending: tree.ending ?? view.ending };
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
export function openExport(item, cursor = item.tree.tip) {
  [exported, position] = [item, cursor];
  refresh();
  dialog("export-dialog").showModal();
}

/**
 * The day, the players, and enough of the id to tell two such games apart.
 * @param {Item} item
 */
function fileName(item) {
  const words = [
    dayAndTime(item.played)[0],
    ...namesOf(item).map((name) => name.slice(0, 24)),
    item.id.slice(-4),
  ];
  return words.join(" ").replace(/[^\p{L}\p{N}]+/gu, "-");
}

button("open-export").onclick = () => openExport(here().item, here().cursor);
select("export-format").onchange = refresh;
button("copy").onclick = () => navigator.clipboard.writeText(output.value);
button("download").onclick = () => {
  const format = select("export-format").value;
  // The ending .kifu tells a front-end that the KIF is in UTF-8.
  download(`${fileName(exported)}.${format === "kif" ? "kifu" : format}`, new Blob([output.value]));
};
