// Dates. A game that was played here has a moment, which shows in the local time zone. A record has only the
// words of its tags, which are the same in every zone, and may leave out the day or the month.

/**
 * @import {Item, Summary, Tree} from "./types.js"
 * @typedef {{year: number, month?: number, day?: number, time?: string}} CalendarDate
 */

/** @type {(tree: Pick<Tree, "tags">) => CalendarDate | undefined} */
function recordedDate({ tags }) {
  const { Date: date = "", Time: clock = "" } = Object.fromEntries(tags);
  const [year, month, day] = date.split(/[./-]/).map(Number);
  if (!/^\d{4}\b/.test(date)) return undefined;
  if (!(month >= 1 && month <= 12)) return { year };
  if (!(day >= 1 && day <= 31)) return { year, month };
  return { year, month, day, time: /^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?$/.test(clock) ? clock : undefined };
}

/** @type {(moment: number) => Required<CalendarDate>} */
export function localDate(moment) {
  const date = new Date(moment);
  const time = date.toTimeString().slice(0, 8);
  return { year: date.getFullYear(), month: date.getMonth() + 1, day: date.getDate(), time };
}

/** @type {(item: Item | Summary) => CalendarDate} */
export const dateOf = ({ tree, played }) => recordedDate(tree) ?? localDate(played);

/**
 * The moment at which a clock on UTC shows this date. An unknown month or day counts as the first.
 * @param {CalendarDate} date
 */
export function asUtc({ year, month = 1, day = 1, time = "00:00" }) {
  const [hours, minutes] = time.split(":").map(Number);
  return Date.UTC(year, month - 1, day, hours, minutes);
}

/**
 * A moment by which a record is sorted among the games.
 * @param {Tree} tree
 */
export function recordedTime(tree) {
  const date = recordedDate(tree);
  return date && asUtc(date) + 60000 * new Date(asUtc(date)).getTimezoneOffset();
}

/**
 * The known parts in digits, such as `2027-01-03` or `1998`.
 * @type {(date: CalendarDate, separator: string) => string}
 */
export const inDigits = ({ year, month, day }, separator) =>
  [year, month, day].flatMap((part) => (part ? [String(part).padStart(2, "0")] : [])).join(separator);

/**
 * The tags, with the date of a game that was played here.
 * @type {(item: Item | Summary) => Tree["tags"]}
 */
export function tagsOf({ tree, match, played }) {
  const date = localDate(played);
  return match ? [["Date", inDigits(date, ".")], ["Time", date.time], ...tree.tags] : tree.tags;
}
