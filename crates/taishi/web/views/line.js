// A line of moves as a row of buttons. Each one shows the line on the board, up to its own move.

import { moveName } from "../i18n/phrases.js";
import { follow } from "../state/lines.js";
import { state } from "../state/state.js";
import { arrange, html, write } from "./dom.js";

/** @import {Line} from "../state/lines.js" */

export class LineView {
  #element;
  /**
   * The buttons are kept, and only their words change, so that no click on one is lost.
   * @type {HTMLElement[]}
   */
  #buttons = [];
  /** @type {Line | null} */
  #line = null;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    element.classList.add("line");
  }

  /** @param {Line | null} line */
  show(line) {
    const moves = line?.moves ?? [];
    this.#line = line;
    while (this.#buttons.length < moves.length) this.#buttons.push(this.#newButton(this.#buttons.length + 1));
    for (const [index, move] of moves.entries()) {
      write(this.#buttons[index], moveName(move));
      this.#buttons[index].ariaCurrent = String(state.line?.line === line && state.line.ply === index + 1);
    }
    arrange(this.#element, this.#buttons.slice(0, moves.length));
  }

  /** @param {number} ply */
  #newButton(ply) {
    const button = html("button", { type: "button", tabindex: ply === 1 ? 0 : -1 });
    /** @type {Line | null} */
    let pressed = null;
    // An analysis may replace the line during a click, which is for the line that was pressed.
    button.onpointerdown = () => {
      pressed = this.#line;
    };
    button.onclick = ({ detail }) => {
      const line = detail > 0 ? pressed : this.#line;
      if (line) follow(line, ply);
    };
    return button;
  }
}
