// Live analysis of the position on the board, or the exact results of a solved ending.

import { lineOf } from "../../i18n/phrases.js";
import { arrange, button, byId, find, html, select, write } from "../dom.js";
import { ask, Slot, search, setup } from "../../transport/engine.js";
import { judgements } from "../../model/item.js";
import { prefer, preferences } from "../../model/preferences.js";
import { board } from "../../board/pieces.js";
import { here, onUpdate, state, update, viewOf } from "../../model/state.js";
import { language, text } from "../../i18n/strings.js";
import { tryMove } from "./study.js";
import { gameAt, keyOf } from "../../model/tree.js";

/**
 * @import {NamedMove, Report} from "../../transport/engine.js"
 * @typedef {NamedMove & {result: "win" | "draw" | "loss", plies: number | null}} Solved
 * @typedef {{move: NamedMove, verdict: string, words: string, result?: string}} Entry
 */

const slot = new Slot();
const toggle = find("analysis-on", HTMLInputElement);
/** @type {{report?: Report, solved?: Solved[]}} */
let latest = {};
let isTriedOnly = false;
/** @type {Entry[]} */
let entries = [];
/**
 * The rows are kept, and only their words change, so that no click on one is lost.
 * @type {HTMLElement[]}
 */
const rows = [];

/** @param {number} rank */
function newRow(rank) {
  const row = html("button", { type: "button" }, html("b"), html("span"));
  /** @type {{key: string, entry?: Entry}} */
  let pressed = { key: "" };
  // The lines may change places during a click, which is for the one that was pressed.
  row.onpointerdown = () => {
    pressed = { key: slot.key, entry: entries[rank] };
  };
  row.onclick = ({ detail }) => {
    const entry = (detail > 0 && pressed.key === slot.key && pressed.entry) || entries[rank];
    if (entry) tryMove(entry.move);
  };
  return row;
}

/** @param {number} chance */
function showChance(chance) {
  byId("chance-bar").querySelector("div")?.style.setProperty("flex-basis", `${chance}%`);
  byId("chance-bar").title = text("chance", Math.round(chance), setup.level);
}

/** @type {(solved: Solved) => Entry} */
function solvedEntry(solved) {
  const { result, plies } = solved;
  const words =
    result === "draw" ? text("draw") : text(plies === null ? `${result}ByChecks` : `${result}In`, plies ?? 0);
  return { move: solved, verdict: solved[language()], words, result };
}

function show() {
  const { report, solved } = latest;
  const lines = report?.lines ?? [];
  entries =
    solved?.map(solvedEntry) ??
    lines.map(({ score, moves }) => ({
      move: moves[0],
      verdict: score,
      words: lineOf(moves),
    }));
  const count = solved ? entries.length : preferences.analysis ? preferences.lines : 0;
  while (rows.length < count) rows.push(newRow(rows.length));
  for (const [rank, row] of rows.entries()) {
    write(row.children[0], entries[rank]?.verdict ?? "");
    write(row.children[1], entries[rank]?.words ?? "");
    row.dataset.result = entries[rank]?.result ?? "";
    row.tabIndex = entries[rank] ? 0 : -1;
    row.ariaHidden = String(!entries[rank]);
  }
  arrange(byId("analysis-lines"), rows.slice(0, count));
  byId("analysis").classList.toggle("solved", !!solved);
  const speed = report && lines[0] ? text("depth", lines[0].depth, (report.nps / 1e6).toFixed(1)) : "";
  write(byId("analysis-depth"), solved ? text("solved") : speed);
  if (state.mode === "study")
    board.showArrows(entries.slice(0, solved ? 1 : undefined).map(({ move }) => move.move));
  const forMover = solved && { win: 100, draw: 50, loss: 0 }[solved[0].result];
  if (forMover !== undefined) showChance(solved?.[0].side === "black" ? forMover : 100 - forMover);
  else if (lines[0]) showChance(lines[0].chance);
}

/** The moves to search, or none for all. */
function chosenMoves() {
  const [{ nodes }, { cursor }] = [here().item.tree, here()];
  const tried = isTriedOnly ? nodes[cursor].children.map((child) => nodes[child].move) : [];
  return tried.filter((move) => viewOf(here().item.tree, cursor)?.legal.some((legal) => legal.move === move));
}

/** @param {AbortSignal} signal */
async function analyse(signal) {
  const moves = chosenMoves();
  const game = gameAt(here().item.tree, here().cursor);
  /** @param {typeof latest} news */
  const hear = (news) => {
    latest = news;
    show();
  };
  /** @type {Solved[] | null} */
  const solved = await ask("solve", game, signal);
  if (solved?.length)
    return hear({ solved: solved.filter(({ move }) => moves.length === 0 || moves.includes(move)) });
  await search(
    "analyse",
    { ...game, moves, lines: preferences.lines },
    signal,
    (/** @type {Report} */ report) => hear({ report }),
  );
}

onUpdate(() => {
  const [{ item, cursor, flipped }, { analysis, lines }] = [here(), preferences];
  const view = viewOf(item.tree, cursor);
  const key =
    state.mode === "study" && analysis && view && !view.ending
      ? `${keyOf(item.tree, cursor)} ${lines} ${chosenMoves()}`
      : "";
  if (key !== slot.key) latest = {};
  slot.want(key, analyse);
  if (view?.ending) showChance(view.ending.winner ? 100 * Number(view.ending.winner === "black") : 50);
  else if (!analysis) showChance(judgements(item).get(cursor)?.chance ?? 50);
  toggle.checked = analysis;
  button("tried-only").ariaPressed = String(isTriedOnly);
  button("tried-only").disabled = !analysis;
  select("analysis-count").value = String(lines);
  byId("analysis-lines").style.setProperty("--rows", String(analysis ? Math.max(lines, 3) : 0));
  byId("chance-bar").classList.toggle("flipped", flipped);
  show();
});

byId("analysis").onchange = () => {
  prefer({ analysis: toggle.checked, lines: Number(select("analysis-count").value) });
  update();
};

button("tried-only").onclick = () => {
  isTriedOnly = !isTriedOnly;
  update();
};
