// The part of the page's address after `#`. It holds the position on the board and the moves that led to it,
// for anyone. For this browser it may also name an item and its tab, as in `&game=ID` or `&study=ID`.

import { gameAt } from "./tree.js";

/**
 * @import {Rules, Spot} from "./types.js"
 * @typedef {{id: string, tab: "game" | "study"}} Named
 */

/** @type {Rules[]} */
const OTHER_PRESETS = ["bare-king", "fairy-stockfish"];

/** @type {(spot: Spot, named: Named | null, usualStart: string) => string} */
export function writeAddress(spot, named, usualStart) {
  const { position, rules } = gameAt(spot);
  const line = spot.tree.start === usualStart ? position.replace(usualStart, "startpos") : position;
  const preset = OTHER_PRESETS.includes(rules) ? `&${rules}` : "";
  const item = named ? `&${named.tab}=${encodeURIComponent(named.id)}` : "";
  return `#${line.replaceAll(" ", "_")}${preset}${item}`;
}

/** @type {(address: string, usualStart: string) => {position: string, rules: Rules, named: Named | null}} */
export function readAddress(address, usualStart) {
  const [line, ...rest] = address.slice(1).split("&");
  const fields = new URLSearchParams(rest.join("&"));
  const tab = fields.has("game") ? "game" : "study";
  const id = fields.get(tab);
  return {
    // Version 2 wrote the start position at move 13 as `startpos3`.
    position: decodeURIComponent(line)
      .replaceAll("_", " ")
      .replace(/^startpos(?=\d)/, usualStart),
    rules: OTHER_PRESETS.find((preset) => fields.has(preset)) ?? "standard",
    named: id ? { id, tab } : null,
  };
}
