// A sentence from the engine, with the lines that bear it out.

import { text } from "../i18n/text.js";
import { arrange, html, part, write } from "./dom.js";
import { LineView } from "./line.js";

/** @import {Line} from "../state/lines.js" */

export class Finding {
  #element;
  #sentence = html("span", { class: "sentence" });
  /** @type {{element: HTMLElement, view: LineView}[]} */
  #rows = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /** @type {(sentence: string, lines?: Line[]) => void} */
  show(sentence, lines = []) {
    while (this.#rows.length < lines.length) {
      const moves = html("span");
      this.#rows.push({ element: html("div", {}, html("small"), moves), view: new LineView(moves) });
    }
    const rows = lines.map((line, index) => {
      const { element, view } = this.#rows[index];
      write(part(element, "small"), text("label", line.title()));
      view.show(line);
      return element;
    });
    write(this.#sentence, sentence);
    arrange(this.#element, sentence ? [this.#sentence, ...rows] : rows);
  }
}
