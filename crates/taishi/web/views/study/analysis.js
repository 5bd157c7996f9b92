// Live analysis of the position on the board, or the exact results of a solved ending.

import { moveName } from "../../i18n/phrases.js";
import { text, words } from "../../i18n/text.js";
import { judgements } from "../../model/item.js";
import { gameAt, keyOf } from "../../model/tree.js";
import { positionAt } from "../../state/positions.js";
import { here, onBoard, onUpdate, state, update } from "../../state/state.js";
import { prefer, preferences } from "../../storage/preferences.js";
import { ask, Slot, setup } from "../../transport/engine.js";
import { board } from "../board.js";
import { arrange, button, byId, find, html, part, select, write } from "../dom.js";
import { LineView } from "../line.js";
import { tryMove } from "./study.js";

/**
 * @import {Line as ScoredLine, Move, Report, SolvedMove} from "../../model/types.js"
 * @import {Line} from "../../state/lines.js"
 * @typedef {object} Entry One row. A click on its head makes its move.
 * @property {Move} move
 * @property {string} head
 * @property {Line | null} line
 * @property {string} [verdict]
 * @property {SolvedMove["result"]} [result]
 */

const slot = new Slot();
const toggle = find("analysis-on", HTMLInputElement);
/** @type {{report?: Report, solved?: SolvedMove[]}} */
let latest = {};
let isTriedOnly = false;
/** @type {Entry[]} */
let entries = [];
/**
 * The rows are kept, and only their words change, so that no click on one is lost.
 * @type {{element: HTMLElement, line: LineView}[]}
 */
const rows = [];

/** @param {number} rank */
function newRow(rank) {
  const head = html("button", { type: "button", class: "head" }, html("b"), html("span"));
  const moves = html("span");
  /** @type {{key: string, entry?: Entry}} */
  let pressed = { key: "" };
  // The lines may change places during a click, which is for the one that was pressed.
  head.onpointerdown = () => {
    pressed = { key: slot.key, entry: entries[rank] };
  };
  head.onclick = ({ detail }) => {
    const entry = (detail > 0 && pressed.key === slot.key && pressed.entry) || entries[rank];
    if (entry) tryMove(entry.move);
  };
  return { element: html("div", {}, head, moves), line: new LineView(moves) };
}

/** @param {number} chance */
function showChance(chance) {
  part(byId("chance-bar"), "div").style.setProperty("flex-basis", `${chance}%`);
  byId("chance-bar").title = text("chance", Math.round(chance), setup.level);
}

/** @type {(move: SolvedMove) => Entry} */
function solvedEntry(move) {
  const { result, plies } = move;
  const verdict =
    result === "draw" ? text("draw") : text(plies === null ? `${result}ByChecks` : `${result}In`, plies ?? 0);
  return { move, head: moveName(move), line: null, verdict, result };
}

/** @type {(line: ScoredLine) => Entry} */
const searchedEntry = ({ score, moves }) => ({
  move: moves[0],
  head: score,
  line: { title: words("engineLine", score), from: onBoard(), moves },
});

/** @param {number} count */
function showRows(count) {
  while (rows.length < count) rows.push(newRow(rows.length));
  for (const [rank, { element, line }] of rows.entries()) {
    const entry = entries.at(rank);
    write(part(element, ".head b"), entry?.head ?? "");
    write(part(element, ".head span"), entry?.verdict ?? "");
    part(element, ".head").title = entry?.line ? text("playFirstMove") : "";
    line.show(entry?.line ?? null);
    element.dataset.result = entry?.result ?? "";
    element.inert = !entry;
  }
  arrange(
    byId("analysis-lines"),
    rows.slice(0, count).map(({ element }) => element),
  );
}

function show() {
  const { report, solved } = latest;
  const best = report?.lines.at(0);
  entries = solved?.map(solvedEntry) ?? report?.lines.map(searchedEntry) ?? [];
  showRows(solved ? entries.length : preferences.analysis ? preferences.lines : 0);
  byId("analysis").classList.toggle("solved", !!solved);
  write(byId("analysis-depth"), solved ? text("solved") : best ? text("depth", best.depth) : "");
  byId("analysis-depth").title = report ? text("speed", (report.nps / 1e6).toFixed(1)) : "";
  const drawn = entries.slice(0, solved ? 1 : undefined);
  board.showArrows(
    "analysis",
    drawn.map(({ move }, rank) => ({ move: move.move, kind: rank === 0 ? "best" : "other" })),
  );
  if (solved) {
    const forMover = { win: 100, draw: 50, loss: 0 }[solved[0].result];
    showChance(solved[0].side === "black" ? forMover : 100 - forMover);
  } else if (best) showChance(best.chance);
}

/**
 * The moves to search, or none for all.
 * @returns {string[]}
 */
function chosenMoves() {
  const { tree, cursor } = onBoard();
  const tried = isTriedOnly ? tree.nodes[cursor].children.map((child) => tree.nodes[child].move) : [];
  return tried.filter((move) => positionAt(onBoard())?.legal.some((legal) => legal.move === move));
}

/** @param {AbortSignal} signal */
async function analyse(signal) {
  const moves = chosenMoves();
  const game = gameAt(onBoard());
  /** @param {typeof latest} news */
  const hear = (news) => {
    latest = news;
    show();
  };
  const solved = await ask("solve", game, { signal });
  if (solved?.length)
    return hear({ solved: solved.filter(({ move }) => moves.length === 0 || moves.includes(move)) });
  await ask(
    "analyse",
    { ...game, moves, lines: preferences.lines },
    { signal, onMessage: (report) => hear({ report }) },
  );
}

onUpdate(() => {
  const { analysis, lines } = preferences;
  const position = positionAt(onBoard());
  // No move can be made after a pass, and a tab that nobody sees leaves the processor to the others.
  const isOfUse = state.mode === "study" && !state.line?.line.passedAt && !document.hidden;
  const isWanted = isOfUse && analysis && position && !position.ending;
  const key = isWanted ? `${keyOf(onBoard())} ${lines} ${chosenMoves()}` : "";
  if (key !== slot.key) latest = {};
  slot.want(key, analyse);
  const ending = position?.ending;
  if (ending) showChance(ending.winner ? 100 * Number(ending.winner === "black") : 50);
  else if (!analysis) showChance(judgements(here().item).get(here().cursor)?.chance ?? 50);
  toggle.checked = analysis;
  button("tried-only").ariaPressed = String(isTriedOnly);
  button("tried-only").disabled = !analysis;
  select("analysis-count").value = String(lines);
  byId("analysis-lines").style.setProperty("--rows", String(analysis ? Math.max(lines, 3) : 0));
  byId("chance-bar").classList.toggle("flipped", here().flipped);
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
