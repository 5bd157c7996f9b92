// The board: drawing it, and turning clicks, drags and keys into moves. It knows no rules.

import { byId, find, html, svg } from "./dom.js";
import { state } from "./state.js";
import { language, text } from "./strings.js";

/**
 * @import {Pieces} from "./api.js"
 * @typedef {object} Scene
 * @property {Pieces} pieces
 * @property {string} [lastMove]
 * @property {string | null} [check]
 * @property {(from: string) => string[] | null} targets Where a piece may go; null for anywhere.
 * @property {(from: string, to: string) => void} onMove
 * @property {(square: string) => boolean} [onPress] Takes a press for itself, if it returns true.
 * @property {(piece: string) => void} [onPoint]
 */

const RANKS = "abcdefghi";
const KANJI_RANKS = "一二三四五六七八九";
const DRAG_THRESHOLD = 5;
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const board = byId("board");
const promotion = byId("promotion");
const cells = Array.from({ length: 81 }, (_, index) =>
  html("button", { type: "button", class: "square", tabindex: index === 58 ? 0 : -1 }),
);
board.append(...cells);

/** @type {Scene} */
let scene = { pieces: {}, targets: () => [], onMove: () => {} };
let selected = "";
/** The move that was just dragged into place, and so needs no animation. */
let dropped = "";
/** @type {{from: string, x: number, y: number, wasSelected: boolean, moved: boolean} | null} */
let drag = null;

/** @param {number} index */
function squareAt(index) {
  const place = state.flipped ? 80 - index : index;
  return `${9 - (place % 9)}${RANKS[Math.floor(place / 9)]}`;
}

/** @param {string} square */
function indexOf(square) {
  const place = 9 * RANKS.indexOf(square[1]) + 9 - Number(square[0]);
  return state.flipped ? 80 - place : place;
}

/** @param {string} square */
const centreOf = (square) => [100 * (indexOf(square) % 9) + 50, 108 * Math.floor(indexOf(square) / 9) + 54];
/** @param {string} piece */
const sideOf = (piece) => (piece === piece.toUpperCase() ? "black" : "white");
/** @param {string} piece */
export const describe = (piece) => `${text(sideOf(piece))} ${text(piece.toUpperCase())}`;

/** @type {(piece: string, isUpright?: boolean) => string} */
export const spriteOf = (piece, isUpright = (sideOf(piece) === "white") === state.flipped) =>
  `#${state.style}-${isUpright ? "up" : "down"}-${piece}`;

/** @type {(piece: string, isUpright?: boolean) => SVGElement} */
export const pieceImage = (piece, isUpright) =>
  svg("svg", { class: "piece", viewBox: "0 0 100 108" }, svg("use", { href: spriteOf(piece, isUpright) }));

function draw() {
  const targets = (selected && scene.targets(selected)) || [];
  cells.forEach((cell, index) => {
    const square = squareAt(index);
    const piece = scene.pieces[square];
    const isTarget = targets.includes(square);
    Object.assign(cell.dataset, { square, piece: piece ?? "" });
    cell.ariaLabel = [
      square,
      piece ? describe(piece) : text("empty"),
      ...(isTarget ? [text("canMove")] : []),
    ].join(", ");
    const marks = {
      last: !!scene.lastMove?.includes(square),
      check: scene.check === square,
      selected: selected === square,
      target: isTarget,
      occupied: !!piece,
    };
    for (const [name, isOn] of Object.entries(marks)) cell.classList.toggle(name, isOn);
    const shown = cell.querySelector("use")?.getAttribute("href");
    if (shown !== (piece && spriteOf(piece))) cell.replaceChildren(...(piece ? [pieceImage(piece)] : []));
  });
}

/** @param {string} move */
function slide(move) {
  const [[x, y], [toX, toY]] = [move.slice(0, 2), move.slice(2, 4)].map(centreOf);
  const from = { translate: `${x - toX}% ${(y - toY) / 1.08}%`, zIndex: 4 };
  cells[indexOf(move.slice(2, 4))].firstElementChild?.animate([from, { translate: "0 0", zIndex: 4 }], {
    duration: 180,
    easing: "ease-out",
  });
}

/** @param {Scene} next */
export function show(next) {
  const { pieces: before } = scene;
  const move = next.lastMove ?? "";
  scene = next;
  if (before !== next.pieces) promotion.hidden = true;
  if (!canPick(selected)) selected = "";
  draw();
  const isNewMove = before[move.slice(0, 2)] && !next.pieces[move.slice(0, 2)];
  if (isNewMove && !move.startsWith(dropped || "-") && !matchMedia("(prefers-reduced-motion)").matches)
    slide(move);
  const diagonal = cells.filter((_, index) => index % 10 === 0).map((cell) => cell.dataset.square ?? "");
  /** @param {string} square */
  const rankName = (square) => (language() === "ja" ? KANJI_RANKS[RANKS.indexOf(square[1])] : square[1]);
  byId("files").replaceChildren(...diagonal.map((square) => html("span", {}, square[0])));
  byId("ranks").replaceChildren(...diagonal.map((square) => html("span", {}, rankName(square))));
}

/**
 * Draws an arrow for each move, the first the boldest.
 * @param {string[]} moves
 */
export function showArrows(moves) {
  const arrows = moves.map((move, rank) => {
    const [[x, y], [toX, toY]] = [move.slice(0, 2), move.slice(2, 4)].map(centreOf);
    const [length, half] = [Math.hypot(toX - x, toY - y) - 6, rank === 0 ? 9 : 6];
    const neck = length - 4 * half;
    return svg("path", {
      d: `M18 ${-half}H${neck}V${-2.7 * half}L${length} 0 ${neck} ${2.7 * half}V${half}H18Z`,
      transform: `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`,
      fill: rank === 0 ? "#0f6fc5" : "#40566e",
      opacity: rank === 0 ? 0.75 : 0.5,
    });
  });
  find("arrows", SVGElement).replaceChildren(...arrows.reverse());
}

/**
 * Lets the player choose, over the square. Escape or a click elsewhere drops the move.
 * @type {(square: string, piece: string, choose: (promotes: boolean) => void) => void}
 */
export function askPromotion(square, piece, choose) {
  const returnTo = board.contains(document.activeElement) ? cells[indexOf(square)] : null;
  const close = () => {
    promotion.hidden = true;
    returnTo?.focus();
  };
  const choices = [true, false].map((promotes) => {
    const choice = html(
      "button",
      { type: "button" },
      pieceImage(promotes ? `+${piece}` : piece),
      text(promotes ? "promote" : "decline"),
    );
    choice.onclick = () => choose(promotes);
    return choice;
  });
  const box = html("div", {}, ...choices);
  const [x, y] = centreOf(square);
  box.style.left = `${Math.min(Math.max(x / 9, 16), 84)}%`;
  box.style.top = `${Math.min(Math.max(y / 9.72, 11), 89)}%`;
  promotion.replaceChildren(box);
  promotion.onclick = close;
  promotion.onkeydown = (event) => {
    if (event.key === "Escape") close();
    if (event.key in STEPS) choices[Number(document.activeElement === choices[0])].focus();
    event.stopPropagation();
  };
  promotion.hidden = false;
  choices[0].focus();
}

/** @param {string} square */
const canPick = (square) => !!scene.pieces[square] && scene.targets(square)?.length !== 0;

/** @param {string} square */
function press(square) {
  const from = selected;
  selected = "";
  if (scene.pieces[square]) scene.onPoint?.(scene.pieces[square]);
  if (scene.onPress?.(square)) return;
  if (from && from !== square && (scene.targets(from)?.includes(square) ?? true)) scene.onMove(from, square);
  else if (from !== square && canPick(square)) selected = square;
  draw();
}

/** @param {PointerEvent} event */
function squareUnder(event) {
  const box = board.getBoundingClientRect();
  const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  return Math.min(x, y) >= 0 && Math.max(x, y) < 1 ? squareAt(9 * Math.floor(9 * y) + Math.floor(9 * x)) : "";
}

/** @type {(from: string, offset: string) => void} */
function carry(from, offset) {
  const image = cells[indexOf(from)].querySelector("svg");
  image?.classList.toggle("dragged", !!offset);
  image?.style.setProperty("translate", offset);
}

// A click does not take the focus, so that the arrow keys go on stepping through the game.
board.onmousedown = (event) => event.preventDefault();

board.onpointerdown = (event) => {
  const square = squareUnder(event);
  if (!square || event.button !== 0) return;
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const wasSelected = selected === square;
  dropped = "";
  if (!wasSelected) press(square);
  if (selected !== square) return;
  drag = { from: square, x: event.clientX, y: event.clientY, wasSelected, moved: false };
  board.setPointerCapture(event.pointerId);
};

board.onpointermove = (event) => {
  const piece = scene.pieces[squareUnder(event)];
  if (!drag) {
    if (piece && !selected) scene.onPoint?.(piece);
    return;
  }
  const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
  drag.moved ||= Math.hypot(x, y) > DRAG_THRESHOLD;
  if (drag.moved) carry(drag.from, `${x}px ${y}px`);
};

board.onpointerup = board.onpointercancel = (event) => {
  if (!drag) return;
  const [{ from, wasSelected }, square] = [drag, squareUnder(event)];
  drag = null;
  carry(from, "");
  if (event.type === "pointercancel" || (square === from && !wasSelected)) return;
  dropped = from + square;
  press(square || from);
};

// Enter and Space make a click with no pointer behind it.
board.onclick = (event) => {
  if (event.detail === 0 && event.target instanceof HTMLElement) press(event.target.dataset.square ?? "");
};

board.addEventListener("focusin", (event) => {
  for (const cell of cells) cell.tabIndex = cell === event.target ? 0 : -1;
});

board.onkeydown = (event) => {
  if (event.key === "Escape") press(selected);
  if (!(event.key in STEPS)) return;
  const index = cells.findIndex((cell) => cell.tabIndex === 0);
  const [column, row] = [index % 9, Math.floor(index / 9)].map((place, axis) =>
    Math.min(Math.max(place + STEPS[event.key][axis], 0), 8),
  );
  cells[9 * row + column].focus();
  event.preventDefault();
  event.stopPropagation();
};
