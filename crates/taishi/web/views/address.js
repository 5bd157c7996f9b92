// The page's address. It holds the position on the board and the moves that led to it, for anyone. For this
// browser it also names the item and its tab, as in `&game=ID` or `&study=ID`.

import { isLive, newItem } from "../model/item.js";
import { here, onUpdate, open, study, tab, update } from "../model/state.js";
import { load, readAll, summaries } from "../model/storage/library.js";
import { gameAt, mainLine, nearestTo } from "../model/tree.js";
import { setup } from "../transport/engine.js";
import { readTrees } from "./library/import.js";
import { warn } from "./notice.js";

/**
 * @import {Item} from "../model/item.js"
 * @import {Tree} from "../model/tree.js"
 */

const PRESETS = ["standard", "bare-king", "fairy-stockfish"];
/** WebKit refuses more than 100 changes of address in 30 seconds. */
const PAUSE = 350;
/** @type {"free" | "pausing" | "owed"} */
let pace = "free";
let following = 0;

/** The position's part, and the item's. */
function parts() {
  const { item, cursor } = here();
  const { position, rules } = gameAt(item.tree, cursor);
  const line =
    item.tree.start === setup.starts.even ? position.replace(item.tree.start, "startpos") : position;
  return [
    `#${line.replaceAll(" ", "_")}${rules === "standard" ? "" : `&${rules}`}`,
    summaries.has(item.id) ? `&${tab() === "study" ? "study" : "game"}=${encodeURIComponent(item.id)}` : "",
  ];
}

function showAddress() {
  const address = parts().join("");
  if (following > 0 || location.hash === address) return;
  if (pace !== "free") {
    pace = "owed";
    return;
  }
  history.replaceState(null, "", address);
  pace = "pausing";
  setTimeout(() => {
    const isOwed = pace === "owed";
    pace = "free";
    if (isOwed) showAddress();
  }, PAUSE);
}

/** @type {(item: Item, line: Tree) => boolean} */ const hasLine = (item, line) =>
  !item.isDeleted &&
  item.tree.start === line.start &&
  item.tree.rules === line.rules &&
  nearestTo(item.tree, line.tip) === line.tip;

/**
 * The latest item that has a line. A game that is under way comes last.
 * @param {Tree} line
 */
async function holderOf(line) {
  const alike = [...summaries.values()].filter(
    ({ tree }) => tree.start === line.start && tree.rules === line.rules,
  );
  alike.sort((a, b) => Number(isLive(a)) - Number(isLive(b)) || b.updated - a.updated);
  const texts = alike.length > 0 ? await readAll() : new Map();
  const moves = mainLine(line).map((id) => line.nodes[id].move);
  for (const { id } of alike) {
    // Looking through the text spares reading nearly every item.
    const item = moves.every((move) => texts.get(id)?.includes(move)) ? await load(id) : undefined;
    if (item && hasLine(item, line)) return item;
  }
}

/**
 * Only a game's own address opens it for play, so no other can start its clock.
 * @param {string} hash
 */
async function follow(hash) {
  const [position, ...rest] = hash.slice(1).split("&");
  const [fields, written] = [
    new URLSearchParams(rest.join("&")),
    decodeURIComponent(position).replaceAll("_", " "),
  ];
  // Earlier versions wrote the start position at move 13 as `startpos3`. The note lets it have no elephants.
  const { trees } = await readTrees(
    new Blob([`${written.replace(/^startpos(?=\d)/, setup.starts.even)} # shoshogi`]),
  );
  const rules = PRESETS.find((preset) => fields.has(preset)) ?? "standard";
  const line = { ...trees[0], rules, ending: null, grows: true };
  const named = await load(fields.get("game") ?? fields.get("study") ?? "");
  if (named && hasLine(named, line)) return (fields.has("game") ? open : study)(named, line.tip);
  study((await holderOf(line)) ?? newItem(line), line.tip);
}

/**
 * Goes to an address that was typed or followed, if it is not that of the position in hand.
 * @param {string} hash
 */
export async function followAddress(hash) {
  const isInHand = hash === parts().join("") || (hash === parts()[0] && !isLive(here().item));
  following += 1;
  if (hash.length > 1 && !isInHand) await follow(hash).catch(warn);
  following -= 1;
  update();
}

onUpdate(showAddress);
