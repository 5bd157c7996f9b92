// The words for players, results, squares, moves and dates.

import { asUtc } from "../model/dates.js";
import { sideAgainstTaishi } from "../model/item.js";
import { language, text, translated } from "./text.js";

/**
 * @import {CalendarDate} from "../model/dates.js"
 * @import {Ending, Item, Judged, Side, Summary} from "../model/types.js"
 */

/**
 * The players, Black first. Those of a game against Taishi have names even if the user has given none.
 * @type {(item: Item | Summary) => [string, string]}
 */
export function namesOf(item) {
  const human = sideAgainstTaishi(item);
  /** @param {Side} side */
  const usual = (side) =>
    !human ? "" : side === human ? text("you") : text("engine", item.match?.level ?? 0);
  const [black, white] = item.tree.players;
  return [black || usual("black"), white || usual("white")];
}

/** @type {(ending: Ending, human?: Side) => string} */
export function describeEnding({ winner, reason }, human) {
  const forHuman = text(winner === human ? "youWin" : "youLose");
  const result = !winner ? text("draw") : human ? forHuman : text("wins", text(winner));
  return [result, translated(reason)].filter(Boolean).join(" · ");
}

/**
 * What a move loses or misses, as a sentence.
 * @param {Judged["cost"]} cost
 */
export const describeCost = (cost) => (cost ? text(cost[0], ...cost.slice(1).map(translated)) : "");

/**
 * `7g`, or in Japanese `７七`.
 * @param {string} square
 */
export function squareName(square) {
  if (language() !== "ja") return square;
  return "１２３４５６７８９"[Number(square[0]) - 1] + text("ranks")["abcdefghi".indexOf(square[1])];
}

/** @param {{en: string, ja: string}} move */
export const moveName = (move) => move[language()];

/** @param {{en: string, ja: string}[]} moves */
export const lineOf = (moves) => moves.map(moveName).join("\u2002");

/**
 * Making a format is slow, and a list may have thousands of dates.
 * @type {Map<string, Intl.DateTimeFormat>}
 */
const dateFormats = new Map();

/**
 * The known parts of a date, and no others.
 * @param {CalendarDate} date
 * @param {"short" | "long"} month
 */
export function describeDate(date, month = "short") {
  /** @type {Intl.DateTimeFormatOptions} */
  const options = {
    timeZone: "UTC",
    year: "numeric",
    ...(date.month && { month }),
    ...(date.day && { day: "numeric" }),
    ...(date.time && { hour: "numeric", minute: "2-digit" }),
  };
  const key = language() + month + Object.keys(options);
  const format = dateFormats.get(key) ?? new Intl.DateTimeFormat(language(), options);
  dateFormats.set(key, format);
  return format.format(asUtc(date));
}
