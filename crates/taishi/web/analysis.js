// Live analysis of the position on the board.

import { Slot, search } from "./api.js";
import { showArrows } from "./board.js";
import { byId, find, html, refill, select } from "./dom.js";
import { change, keyOf, onUpdate, state, viewOf } from "./state.js";
import { language, text } from "./strings.js";
import { makeMove } from "./table.js";
import { gameAt } from "./tree.js";

/** @import {Report} from "./api.js" */

const slot = new Slot();
const toggle = find("analysis-on", HTMLInputElement);
/** @type {Report | null} */
let latest = null;

/** @param {number} chance */
function showChance(chance) {
  byId("chance-bar").querySelector("div")?.style.setProperty("flex-basis", `${chance}%`);
  byId("chance-bar").title = text("chance", Math.round(chance));
}

function show() {
  const lines = latest?.lines ?? [];
  // Blank rows hold the panel's height while the first lines are on their way.
  const rows = Array.from({ length: state.analysis ? state.lines : 0 }, (_, rank) => {
    const line = lines[rank];
    if (!line) return html("button", { type: "button", tabindex: -1, "aria-hidden": true }, "\u00a0");
    const row = html(
      "button",
      { type: "button" },
      html("b", {}, line.score),
      line.moves.map((move) => move[language()]).join("\u2002"),
    );
    row.onclick = () => makeMove(line.moves[0]);
    return row;
  });
  refill(byId("analysis-lines"), rows);
  byId("analysis-depth").textContent =
    latest && lines[0] ? text("depth", lines[0].depth, (latest.nps / 1e6).toFixed(1)) : "";
  if (state.mode === "study") showArrows(lines.map((line) => line.moves[0].move));
  if (lines[0]) showChance(lines[0].chance);
}

onUpdate(() => {
  const { mode, analysis, lines, cursor, tree } = state;
  const ending = viewOf(cursor)?.ending;
  const key = mode === "study" && analysis && !ending ? `${keyOf(cursor)} ${lines}` : "";
  if (key !== slot.key) latest = null;
  slot.want(key, (signal) =>
    search("analyse", { ...gameAt(tree, cursor), lines }, signal, (/** @type {Report} */ report) => {
      latest = report;
      show();
    }),
  );
  if (ending) showChance(ending.winner ? 100 * Number(ending.winner === "black") : 50);
  else if (!analysis) showChance(tree.nodes[cursor].chance ?? 50);
  toggle.checked = analysis;
  select("analysis-count").value = String(lines);
  byId("chance-bar").classList.toggle("flipped", state.flipped);
  show();
});

toggle.onchange = () => change({ analysis: toggle.checked });
select("analysis-count").onchange = () => change({ lines: Number(select("analysis-count").value) });
