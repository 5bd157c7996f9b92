// Games going out, as text or as a file.

import { describeEnding, moveName, namesOf } from "../../i18n/phrases.js";
import { text } from "../../i18n/text.js";
import { dateOf, inDigits, tagsOf } from "../../model/dates.js";
import { judgements } from "../../model/item.js";
import { allNodes, endOfLine, gameAt, movesTo, tipOf } from "../../model/tree.js";
import { inHand, onBoard } from "../../state/state.js";
import { ask, Slot } from "../../transport/engine.js";
import { button, dialog, download, find, select } from "../dom.js";

/** @import {Export, ExportNode, Item, Spot} from "../../model/types.js" */

const output = find("export-text", HTMLTextAreaElement);
const slot = new Slot();
/** The item in the dialog, and the position that its SFEN is of. */
let exported = { item: inHand().item, spot: onBoard() };

/**
 * The nodes with the review's marks where they have none of their own, and with the tries after the record's end kept out of its main line.
 * @type {(item: Item) => ExportNode[]}
 */
function nodesToWrite(item) {
  const { tree } = item;
  const judged = judgements(item);
  const rowOf = new Map(allNodes(tree).map((id, row) => [id, row]));
  /** @param {number} id */
  const row = (id) => rowOf.get(id) ?? 0;
  /** @type {ExportNode[]} */
  const nodes = [...rowOf.keys()].map((id) => {
    const { move, children, comment, mark, time, score, ending } = tree.nodes[id];
    // A variation needs a move, so the result of a line that has none can only be told in words.
    const words = id === 0 && ending ? [comment, describeEnding(ending)] : [comment];
    return {
      move,
      children: children.map(row),
      comment: words.filter(Boolean).join("\n"),
      mark: mark ?? judged.get(id)?.mark,
      time,
      score,
      ending,
    };
  });
  const { move, parent, children: tries } = tree.nodes[tree.tip];
  if (tries.length > 0 && tree.tip > 0) {
    // A variation replaces a move, so this one starts by repeating the last.
    nodes[row(parent)].children.splice(1, 0, nodes.length);
    nodes.push({ move, children: nodes[row(tree.tip)].children.splice(0) });
  } else if (tries.length > 0 && tree.ending) {
    // They must not be taken for the moves that led to this result, and there is none to repeat.
    const lines = tries.map((first) =>
      text(
        "tried",
        movesTo({ tree, cursor: endOfLine(tree, first) })
          .map(moveName)
          .join(" "),
      ),
    );
    const comment = [nodes[0].comment, ...lines].join("\n").trim();
    Object.assign(nodes[0], { children: [], comment });
  }
  return nodes;
}

/** @type {(item: Item, format: Export["format"], signal: AbortSignal) => Promise<string>} */
export async function recordOf(item, format, signal) {
  const { start, rules } = item.tree;
  const ending = item.tree.ending ?? (await ask("position", gameAt(tipOf(item.tree)), { signal })).ending;
  const headers = { start, rules, players: namesOf(item), tags: tagsOf(item), ending };
  return ask("export", { format, ...headers, nodes: nodesToWrite(item) }, { signal });
}

/** @param {AbortSignal} signal */
async function write(signal) {
  const format = /** @type {Export["format"]} */ (select("export-format").value);
  output.value =
    format === "sfen"
      ? `${(await ask("position", gameAt(exported.spot), { signal })).sfen}\n`
      : await recordOf(exported.item, format, signal);
  button("copy").disabled = button("download").disabled = false;
}

function refresh() {
  output.value = "";
  button("copy").disabled = button("download").disabled = true;
  slot.restart("export", write);
}

/** @type {(item: Item, spot?: Spot) => void} */
export function openExport(item, spot = tipOf(item.tree)) {
  exported = { item, spot };
  refresh();
  dialog("export-dialog").showModal();
}

/**
 * The day, the players, and enough of the id to tell two such games apart.
 * @param {Item} item
 */
function fileName(item) {
  const words = [
    inDigits(dateOf(item), "-"),
    ...namesOf(item).map((name) => name.slice(0, 24)),
    item.id.slice(-4),
  ];
  return words.join(" ").replace(/[^\p{L}\p{N}]+/gu, "-");
}

button("open-export").onclick = () => openExport(inHand().item, onBoard());
select("export-format").onchange = refresh;
button("copy").onclick = () => navigator.clipboard.writeText(output.value);
button("download").onclick = () => {
  const format = select("export-format").value;
  // The ending .kifu tells a front-end that the KIF is in UTF-8.
  download(`${fileName(exported.item)}.${format === "kif" ? "kifu" : format}`, new Blob([output.value]));
};
