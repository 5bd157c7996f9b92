// A board that draws a scene, and turns taps, drags and keys into moves. It knows no rules, and
// nothing of the page but the elements that it is given.

import { html, svg } from "../views/dom.js";

/**
 * @typedef {object} Parts
 * @property {HTMLElement} squares
 * @property {SVGElement} arrows
 * @property {SVGElement} threat
 * @property {HTMLElement} promotion
 * @property {HTMLElement} files
 * @property {HTMLElement} ranks
 *
 * @typedef {object} Look
 * @property {(piece: string, isUpright: boolean) => string} sprite The address of a piece's picture.
 * @property {(square: string, piece: string | undefined, isTarget: boolean) => string} describe
 * @property {(rank: number) => string} rankName
 * @property {(promotes: boolean) => string} choiceName
 *
 * @typedef {object} Scene
 * @property {Record<string, string>} pieces SFEN symbols by square.
 * @property {boolean} flipped
 * @property {string} [lastMove]
 * @property {string | null} [check]
 * @property {(from: string) => string[] | null} targets Where a piece may go; null for anywhere.
 * @property {(from: string, to: string) => void} onMove
 * @property {(square: string) => boolean} [onPress] Takes a press for itself, if it returns true.
 * @property {(piece: string) => void} [onPoint]
 */

const RANKS = "abcdefghi";
const DRAG_THRESHOLD = 5;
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
  #selected = "";
  /** The move that was just dragged into place, and so needs no animation. */
  #dropped = "";
  /** The move whose promotion is being asked about. */
  #asked = { from: "", to: "" };
  /** @type {{from: string, x: number, y: number, wasSelected: boolean, moved: boolean} | null} */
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
      if (event.detail === 0 && event.target instanceof HTMLElement)
        this.#press(event.target.dataset.square ?? "");
    };
    squares.onkeydown = (event) => this.#steer(event);
    squares.addEventListener("focusin", (event) => {
      for (const cell of this.#cells) cell.tabIndex = cell === event.target ? 0 : -1;
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    const [before, move] = [this.#scene, scene.lastMove ?? ""];
    this.#scene = scene;
    const mayStillBeMade = scene.targets(this.#asked.from)?.includes(this.#asked.to);
    if (before.pieces !== scene.pieces || before.flipped !== scene.flipped || !mayStillBeMade)
      this.#parts.promotion.hidden = true;
    if (!this.#canPick(this.#selected)) this.#selected = "";
    this.#draw();
    const isNewMove = before.pieces[move.slice(0, 2)] && !scene.pieces[move.slice(0, 2)];
    if (isNewMove && move.slice(0, 4) !== this.#dropped && !matchMedia("(prefers-reduced-motion)").matches)
      this.#slide(move);
    const diagonal = Array.from({ length: 9 }, (_, index) => this.#squareAt(10 * index));
    this.#parts.files.replaceChildren(...diagonal.map((square) => html("span", {}, square[0])));
    this.#parts.ranks.replaceChildren(
      ...diagonal.map((square) => html("span", {}, this.#look.rankName(RANKS.indexOf(square[1])))),
    );
  }

  /**
   * Draws an arrow for each move, the first the boldest.
   * @param {string[]} moves
   */
  showArrows(moves) {
    const arrows = moves.map((move, rank) =>
      this.#arrow(move, rank === 0 ? "#0f6fc5" : "#40566e", rank === 0),
    );
    this.#parts.arrows.replaceChildren(...arrows.reverse());
  }

  /** @param {string | undefined} move */
  showThreat(move) {
    this.#parts.threat.replaceChildren(...(move ? [this.#arrow(move, "#c22b2b", true)] : []));
  }

  /**
   * One that promotes ends in a plus.
   * @type {(move: string, fill: string, isBold: boolean) => SVGElement}
   */
  #arrow(move, fill, isBold) {
    const [[x, y], [toX, toY]] = this.#ends(move);
    const [length, half] = [Math.hypot(toX - x, toY - y) - 6, isBold ? 9 : 6];
    const neck = length - 4 * half;
    const arrow = svg("path", {
      d: `M18 ${-half}H${neck}V${-2.7 * half}L${length} 0 ${neck} ${2.7 * half}V${half}H18Z`,
      transform: `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`,
    });
    const plus = svg("text", { x: toX + 14, y: toY - 12, class: "promotes" }, "+");
    return svg("g", { fill, opacity: isBold ? 0.75 : 0.5 }, arrow, ...(move.endsWith("+") ? [plus] : []));
  }

  /**
   * Lets the player choose, beside the square, so that a double tap on it is no answer. Escape or a click
   * elsewhere drops the move.
   * @param {string} from
   * @param {string} square
   * @param {(promotes: boolean) => void} choose
   */
  askPromotion(from, square, choose) {
    const [{ promotion, squares }, piece] = [this.#parts, this.#scene.pieces[from]];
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
        picture(this.#sprite(promotes ? `+${piece}` : piece)),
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
    return `${9 - (place % 9)}${RANKS[Math.floor(place / 9)]}`;
  }

  /** @param {string} square */
  #indexOf(square) {
    const place = 9 * RANKS.indexOf(square[1]) + 9 - Number(square[0]);
    return this.#scene.flipped ? 80 - place : place;
  }

  /** @param {string} square */
  #centreOf(square) {
    const index = this.#indexOf(square);
    return [100 * (index % 9) + 50, 108 * Math.floor(index / 9) + 54];
  }

  /** @param {string} move */
  #ends(move) {
    return [this.#centreOf(move.slice(0, 2)), this.#centreOf(move.slice(2, 4))];
  }

  /** @param {string} piece */
  #sprite(piece) {
    return this.#look.sprite(piece, (piece !== piece.toUpperCase()) === this.#scene.flipped);
  }

  /** @param {string} square */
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

  /** @param {string} move */
  #slide(move) {
    const [[x, y], [toX, toY]] = this.#ends(move);
    const frames = [`${x - toX}% ${(y - toY) / 1.08}%`, "0 0"].map((translate) => ({ translate, zIndex: 4 }));
    this.#cells[this.#indexOf(move.slice(2, 4))].firstElementChild?.animate(frames, {
      duration: 180,
      easing: "ease-out",
    });
  }

  /** @param {string} square */
  #press(square) {
    const [from, scene] = [this.#selected, this.#scene];
    this.#selected = "";
    if (scene.pieces[square]) scene.onPoint?.(scene.pieces[square]);
    if (scene.onPress?.(square)) return;
    if (from && from !== square && (scene.targets(from)?.includes(square) ?? true))
      scene.onMove(from, square);
    else if (from !== square && this.#canPick(square)) this.#selected = square;
    this.#draw();
  }

  /** @param {MouseEvent} event */ #squareUnder(event) {
    const box = this.#parts.squares.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    return Math.min(x, y) >= 0 && Math.max(x, y) < 1
      ? this.#squareAt(9 * Math.floor(9 * y) + Math.floor(9 * x))
      : "";
  }

  /**
   * @param {string} from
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
    const [drag, piece] = [this.#drag, this.#scene.pieces[this.#squareUnder(event)]];
    if (!drag) {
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
    this.#dropped = from + square;
    this.#press(square || from);
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    if (event.key === "Escape") this.#press(this.#selected);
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
