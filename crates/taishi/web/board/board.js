// A board that draws a scene, and turns taps, drags and keys into moves. It knows no rules, and
// nothing of the page but the elements that it is given.

import { promoted, sideOf } from "../model/material.js";
import { endsOf } from "../model/squares.js";
import { html, svg } from "../views/dom.js";

/**
 * @import {Piece, Pieces, Square, Usi} from "../model/types.js"
 * @typedef {{move: Usi, kind: "best" | "other" | "danger"}} Arrow
 *
 * @typedef {object} Parts
 * @property {HTMLElement} squares
 * @property {SVGElement} arrows
 * @property {HTMLElement} promotion
 * @property {HTMLElement} files
 * @property {HTMLElement} ranks
 *
 * @typedef {object} Look
 * @property {(piece: Piece, isUpright: boolean) => string} sprite The address of a piece's picture.
 * @property {(square: Square, piece: Piece | undefined, isTarget: boolean) => string} describe
 * @property {(rank: number) => string} rankName
 * @property {(promotes: boolean) => string} choiceName
 *
 * @typedef {object} Scene
 * @property {Pieces} pieces
 * @property {boolean} flipped
 * @property {Usi | ""} [lastMove]
 * @property {Square | null} [check]
 * @property {(from: Square) => Square[] | null} targets Where a piece may go; null for anywhere.
 * @property {(from: Square, to: Square) => void} onMove
 * @property {(square: Square) => boolean} [onPress] Takes a press for itself, if it returns true.
 * @property {(piece: Piece) => void} [onPoint]
 */

const RANKS = "abcdefghi";
const DRAG_THRESHOLD = 5;
const ARROW_COLOURS = { best: "#0f6fc5", other: "#40566e", danger: "#c22b2b" };
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} href */
export const picture = (href) => svg("svg", { class: "piece", viewBox: "0 0 100 108" }, svg("use", { href }));

export class Board {
  #parts;
  #look;
  #cells = Array.from({ length: 81 }, (_, index) =>
    html("button", { type: "button", class: "square", tabindex: index === 58 ? 0 : -1 }),
  );
  /** @type {Scene} */
  #scene = { pieces: {}, flipped: false, targets: () => [], onMove: () => {} };
  /** @type {Square | null} */
  #selected = null;
  /**
   * The arrows, by the part of the page that drew them.
   * @type {Map<string, Arrow[]>}
   */
  #arrows = new Map();
  /** The move that was just dragged into place, and so needs no animation. */
  #dropped = "";
  /**
   * The move whose promotion is being asked about.
   * @type {{from: Square, to: Square} | null}
   */
  #asked = null;
  /** @type {{from: Square, x: number, y: number, wasSelected: boolean, moved: boolean} | null} */
  #drag = null;

  /**
   * @param {Parts} parts
   * @param {Look} look
   */
  constructor(parts, look) {
    this.#parts = parts;
    this.#look = look;
    const { squares } = parts;
    squares.append(...this.#cells);
    // A click does not take the focus, so that the arrow keys go on stepping through the game.
    squares.onmousedown = (event) => event.preventDefault();
    squares.onpointerdown = (event) => this.#grab(event);
    squares.onpointermove = (event) => this.#follow(event);
    squares.onpointerup = squares.onpointercancel = (event) => this.#release(event);
    // Enter and Space make a click with no pointer behind it.
    squares.onclick = (event) => {
      const index = event.target instanceof HTMLElement ? this.#cells.indexOf(event.target) : -1;
      if (event.detail === 0 && index >= 0) this.#press(this.#squareAt(index));
    };
    squares.onkeydown = (event) => this.#steer(event);
    squares.addEventListener("focusin", (event) => {
      for (const cell of this.#cells) cell.tabIndex = cell === event.target ? 0 : -1;
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.#scene;
    this.#scene = scene;
    const mayStillBeMade = this.#asked && scene.targets(this.#asked.from)?.includes(this.#asked.to);
    if (before.pieces !== scene.pieces || before.flipped !== scene.flipped || !mayStillBeMade)
      this.#parts.promotion.hidden = true;
    if (this.#selected && !this.#canPick(this.#selected)) this.#selected = null;
    this.#draw();
    if (before.flipped !== scene.flipped) this.#drawArrows();
    if (scene.lastMove) {
      const { from, to } = endsOf(scene.lastMove);
      const isNewMove = before.pieces[from] && !scene.pieces[from] && from + to !== this.#dropped;
      if (isNewMove && !matchMedia("(prefers-reduced-motion)").matches) this.#slide(scene.lastMove);
    }
    const diagonal = Array.from({ length: 9 }, (_, index) => this.#squareAt(10 * index));
    this.#parts.files.replaceChildren(...diagonal.map((square) => html("span", {}, square[0])));
    this.#parts.ranks.replaceChildren(
      ...diagonal.map((square) => html("span", {}, this.#look.rankName(RANKS.indexOf(square[1])))),
    );
  }

  /**
   * Replaces the arrows that an `owner` has drawn.
   * @type {(owner: string, arrows: Arrow[]) => void}
   */
  showArrows(owner, arrows) {
    if (JSON.stringify(arrows) === JSON.stringify(this.#arrows.get(owner) ?? [])) return;
    this.#arrows.set(owner, arrows);
    this.#drawArrows();
  }

  #drawArrows() {
    const arrows = [...this.#arrows.values()].flat().map((arrow) => this.#arrow(arrow));
    this.#parts.arrows.replaceChildren(...arrows.reverse());
  }

  /**
   * One that promotes ends in a plus.
   * @param {Arrow} arrow
   */
  #arrow({ move, kind }) {
    const isBold = kind !== "other";
    const [[x, y], [toX, toY]] = this.#ends(move);
    const [length, half] = [Math.hypot(toX - x, toY - y) - 6, isBold ? 9 : 6];
    const neck = length - 4 * half;
    const arrow = svg("path", {
      d: `M18 ${-half}H${neck}V${-2.7 * half}L${length} 0 ${neck} ${2.7 * half}V${half}H18Z`,
      transform: `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`,
    });
    const plus = svg("text", { x: toX + 14, y: toY - 12, class: "promotes" }, "+");
    const look = { class: kind, fill: ARROW_COLOURS[kind], opacity: isBold ? 0.75 : 0.5 };
    return svg("g", look, arrow, ...(move.endsWith("+") ? [plus] : []));
  }

  /**
   * Lets the player choose, beside the square, so that a double tap on it is no answer. Escape or a click
   * elsewhere drops the move.
   * @param {Square} from
   * @param {Square} square
   * @param {(promotes: boolean) => void} choose
   */
  askPromotion(from, square, choose) {
    const { promotion, squares } = this.#parts;
    const piece = this.#scene.pieces[from];
    if (!piece) return;
    this.#asked = { from, to: square };
    const returnTo = squares.contains(document.activeElement) ? this.#cells[this.#indexOf(square)] : null;
    const close = () => {
      promotion.hidden = true;
      returnTo?.focus();
    };
    const choices = [true, false].map((promotes) =>
      html(
        "button",
        { type: "button" },
        picture(this.#sprite(promotes ? promoted(piece) : piece)),
        this.#look.choiceName(promotes),
      ),
    );
    const [box, [x, y]] = [html("div", {}, ...choices), this.#centreOf(square)];
    box.style.left = `${Math.min(Math.max(x / 9, 18), 82)}%`;
    if (y < 972 / 2) box.style.top = `${(y + 64) / 9.72}%`;
    else box.style.bottom = `${(972 - y + 64) / 9.72}%`;
    promotion.replaceChildren(box);
    promotion.onmousedown = (event) => event.preventDefault();
    promotion.onclick = (event) => {
      const { detail, target } = event;
      if (detail > 0 && this.#squareUnder(event) === square) return;
      const chosen = choices.findIndex((choice) => target instanceof Node && choice.contains(target));
      close();
      if (chosen >= 0) choose(chosen === 0);
    };
    promotion.onkeydown = (event) => {
      if (event.key === "Escape") close();
      if (event.key in STEPS) choices[Number(document.activeElement === choices[0])].focus();
      event.stopPropagation();
    };
    promotion.hidden = false;
    choices[0].focus({ preventScroll: true });
  }

  /** @param {number} index */
  #squareAt(index) {
    const place = this.#scene.flipped ? 80 - index : index;
    return /** @type {Square} */ (`${9 - (place % 9)}${RANKS[Math.floor(place / 9)]}`);
  }

  /** @param {Square} square */
  #indexOf(square) {
    const place = 9 * RANKS.indexOf(square[1]) + 9 - Number(square[0]);
    return this.#scene.flipped ? 80 - place : place;
  }

  /** @param {Square} square */
  #centreOf(square) {
    const index = this.#indexOf(square);
    return [100 * (index % 9) + 50, 108 * Math.floor(index / 9) + 54];
  }

  /** @param {Usi} move */
  #ends(move) {
    const { from, to } = endsOf(move);
    return [this.#centreOf(from), this.#centreOf(to)];
  }

  /** @param {Piece} piece */
  #sprite(piece) {
    return this.#look.sprite(piece, (sideOf(piece) === "white") === this.#scene.flipped);
  }

  /** @param {Square} square */
  #canPick(square) {
    return !!this.#scene.pieces[square] && this.#scene.targets(square)?.length !== 0;
  }

  #draw() {
    const { pieces, lastMove, check } = this.#scene;
    const targets = (this.#selected && this.#scene.targets(this.#selected)) || [];
    this.#cells.forEach((cell, index) => {
      const square = this.#squareAt(index);
      const [piece, isTarget] = [pieces[square], targets.includes(square)];
      Object.assign(cell.dataset, { square, piece: piece ?? "" });
      cell.ariaLabel = this.#look.describe(square, piece, isTarget);
      const marks = {
        last: !!lastMove?.includes(square),
        check: check === square,
        selected: this.#selected === square,
        target: isTarget,
        occupied: !!piece,
        movable: this.#canPick(square),
      };
      for (const [name, isOn] of Object.entries(marks)) cell.classList.toggle(name, isOn);
      const [shown, wanted] = [cell.querySelector("use")?.getAttribute("href"), piece && this.#sprite(piece)];
      if (shown !== wanted) cell.replaceChildren(...(wanted ? [picture(wanted)] : []));
    });
  }

  /** @param {Usi} move */
  #slide(move) {
    const [[x, y], [toX, toY]] = this.#ends(move);
    const frames = [`${x - toX}% ${(y - toY) / 1.08}%`, "0 0"].map((translate) => ({ translate, zIndex: 4 }));
    this.#cells[this.#indexOf(endsOf(move).to)].firstElementChild?.animate(frames, {
      duration: 180,
      easing: "ease-out",
    });
  }

  /** @param {Square} square */
  #press(square) {
    const [from, scene] = [this.#selected, this.#scene];
    const piece = scene.pieces[square];
    this.#selected = null;
    if (piece) scene.onPoint?.(piece);
    if (scene.onPress?.(square)) return;
    if (from && from !== square && (scene.targets(from)?.includes(square) ?? true))
      scene.onMove(from, square);
    else if (from !== square && this.#canPick(square)) this.#selected = square;
    this.#draw();
  }

  /** @param {MouseEvent} event */
  #squareUnder(event) {
    const box = this.#parts.squares.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    return Math.min(x, y) >= 0 && Math.max(x, y) < 1
      ? this.#squareAt(9 * Math.floor(9 * y) + Math.floor(9 * x))
      : null;
  }

  /**
   * @param {Square} from
   * @param {string} offset
   */
  #carry(from, offset) {
    const image = this.#cells[this.#indexOf(from)].querySelector("svg");
    image?.classList.toggle("dragged", !!offset);
    image?.style.setProperty("translate", offset);
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    const square = this.#squareUnder(event);
    if (!square || event.button !== 0 || !event.isPrimary) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const wasSelected = this.#selected === square;
    this.#dropped = "";
    if (!wasSelected) this.#press(square);
    if (this.#selected !== square) return;
    this.#drag = { from: square, x: event.clientX, y: event.clientY, wasSelected, moved: false };
    this.#parts.squares.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const drag = this.#drag;
    if (!drag) {
      const square = this.#squareUnder(event);
      const piece = square && this.#scene.pieces[square];
      if (piece && !this.#selected) this.#scene.onPoint?.(piece);
      return;
    }
    const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.moved ||= Math.hypot(x, y) > DRAG_THRESHOLD;
    if (drag.moved) this.#carry(drag.from, `${x}px ${y}px`);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#drag) return;
    const [{ from, wasSelected }, square] = [this.#drag, this.#squareUnder(event)];
    this.#drag = null;
    this.#carry(from, "");
    if (event.type === "pointercancel" || (square === from && !wasSelected)) return;
    this.#dropped = from + (square ?? "");
    this.#press(square ?? from);
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    if (event.key === "Escape" && this.#selected) this.#press(this.#selected);
    if (!(event.key in STEPS)) return;
    const index = this.#cells.findIndex((cell) => cell.tabIndex === 0);
    const [column, row] = [index % 9, Math.floor(index / 9)].map((place, axis) =>
      Math.min(Math.max(place + STEPS[event.key][axis], 0), 8),
    );
    this.#cells[9 * row + column].focus();
    event.preventDefault();
    event.stopPropagation();
  }
}
