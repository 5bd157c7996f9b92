// Pictures of how the pieces move.

import { byId, html, svg } from "./dom.js";
import { setup } from "../transport/engine.js";
import { sprite } from "../board/pieces.js";
import { onUpdate, state } from "../model/state.js";
import { text } from "../i18n/strings.js";

/** The pieces that are new to a shogi player come first. */
const ORDER = ["E", "+E", "K", "G", "R", "+R", "B", "+B", "S", "+S", "N", "+N", "L", "+L", "P", "+P"];
const GRID = [1, 2, 3, 4].map((index) => `M${100 * index} 0V540M0 ${108 * index}H500`).join("");

let explained = "E";

/** @param {string} symbol */
function guide(symbol) {
  const {
    steps = [],
    slides = [],
    promoted = null,
  } = setup.kinds.find((kind) => kind.symbol === symbol) ?? {};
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
  const words = html(
    "div",
    {},
    html("b", {}, text(symbol)),
    html("small", {}, promoted ? text("promotesTo", text(promoted)) : ""),
  );
  return html("div", { class: "guide" }, picture, words);
}

/**
 * Shows how the piece under the pointer moves.
 * @param {string} piece
 */
export function explain(piece) {
  if (explained === piece.toUpperCase()) return;
  explained = piece.toUpperCase();
  byId("piece-help").replaceChildren(guide(explained));
}

onUpdate(() => {
  byId("piece-help").replaceChildren(guide(explained));
  if (state.mode === "learn") byId("piece-guide").replaceChildren(...ORDER.map(guide));
});
