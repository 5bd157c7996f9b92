// Pictures of how the pieces move.

import { text } from "../i18n/text.js";
import { kindOf } from "../model/material.js";
import { onUpdate, state } from "../state/state.js";
import { setup } from "../transport/engine.js";
import { sprite } from "./board.js";
import { byId, html, svg } from "./dom.js";

/** @import {KindSymbol, Piece} from "../model/types.js" */

/**
 * The pieces that are new to a shogi player come first.
 * @type {KindSymbol[]}
 */
const ORDER = ["E", "+E", "K", "G", "R", "+R", "B", "+B", "S", "+S", "N", "+N", "L", "+L", "P", "+P"];
const GRID = [1, 2, 3, 4].map((index) => `M${100 * index} 0V540M0 ${108 * index}H500`).join("");

/** @type {KindSymbol} */
let explained = "E";

/** @param {KindSymbol} symbol */
export function guide(symbol) {
  const { steps = [], slides = [], promoted } = setup.kinds.find((kind) => kind.symbol === symbol) ?? {};
  const picture = svg(
    "svg",
    { viewBox: "0 0 500 540", "aria-hidden": true },
    svg("path", { d: GRID, stroke: "#4a341380", "stroke-width": 3 }),
    ...slides.map(([x, y]) =>
      svg("path", { d: `M250 270l${100 * x} ${108 * y}`, stroke: "#1f6b2b", "stroke-width": 20 }),
    ),
    ...steps.map(([x, y]) => svg("circle", { cx: 250 + 100 * x, cy: 270 + 108 * y, r: 24, fill: "#1f6b2b" })),
    svg("use", { href: sprite(symbol, true), x: 190, y: 205, width: 120, height: 130 }),
  );
  const caption = html(
    "div",
    {},
    html("b", {}, text(symbol)),
    html("small", {}, promoted ? text("promotesTo", text(promoted)) : ""),
  );
  return html("div", { class: "guide" }, picture, caption);
}

function showHelp() {
  byId("piece-help").replaceChildren(guide(explained));
}

/**
 * Shows how the piece under the pointer moves.
 * @param {Piece} piece
 */
export function explain(piece) {
  if (explained === kindOf(piece)) return;
  explained = kindOf(piece);
  showHelp();
}

onUpdate(() => {
  showHelp();
  if (state.mode === "learn") byId("piece-guide").replaceChildren(...ORDER.map(guide));
});
