// The list of games and studies.

import { arrange, button, byId, dialog, html, write } from "./dom.js";
import { openExport } from "./export.js";
import { allItems, emptyBin, isLive, namesOf, setDeleted } from "../model/library.js";
import { describeEnding } from "./play/result.js";
import { onUpdate, open, update } from "../model/state.js";
import { language, text } from "../i18n/strings.js";
import { mainLine } from "../model/tree.js";

/** @import {Item} from "../model/library.js" */

/**
 * The rows since the list was opened. Each stays where it is, even when its item is deleted.
 * @type {Map<Item, HTMLElement>}
 */
let rows = new Map();
let isEmptyingConfirmed = false;

/** @param {Item} item */
function newRow(item) {
  const opener = html("button", { type: "button", class: "open" }, html("b"), html("small"));
  const [exporter, deleter] = ["export", "delete"].map((name) =>
    html("button", { type: "button", class: name }, text(name)),
  );
  opener.onclick = () => {
    dialog("library-dialog").close();
    open(item);
  };
  exporter.onclick = () => openExport(item);
  deleter.onclick = () => {
    setDeleted(item, !item.isDeleted);
    update();
  };
  return html("li", {}, opener, exporter, deleter);
}

/** @type {(row: HTMLElement, item: Item) => void} */
function fill(row, item) {
  const [[opener, , deleter], { tree, match, isDeleted }] = [row.children, item];
  const names = namesOf(item);
  const [black, white] = ["black", "white"].map((side, index) => names[index] || text(side));
  const date = new Date(item.updated).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
  const status = isLive(item) ? text("inPlay") : tree.ending && describeEnding(tree.ending, match?.human);
  write(opener.children[0], names.some(Boolean) ? `${black} – ${white}` : text("study"));
  write(
    opener.children[1],
    [date, text("moveCount", mainLine(tree).length), status].filter(Boolean).join(" · "),
  );
  write(deleter, text(isDeleted ? "restore" : "delete"));
  opener.toggleAttribute("disabled", isDeleted);
  row.classList.toggle("deleted", isDeleted);
}

function show() {
  const items = allItems().sort((a, b) => Number(a.isDeleted) - Number(b.isDeleted));
  const present = new Set(items);
  for (const item of items) if (!rows.has(item)) rows.set(item, newRow(item));
  for (const [item, row] of rows) present.has(item) ? fill(row, item) : rows.delete(item);
  arrange(byId("library"), [...rows.values()]);
  byId("library-empty").hidden = items.length > 0;
  button("empty-bin").disabled = !items.some((item) => item.isDeleted);
  write(button("empty-bin"), text(isEmptyingConfirmed ? "confirmEmptyBin" : "emptyBin"));
}

button("open-library").onclick = () => {
  [rows, isEmptyingConfirmed] = [new Map(), false];
  show();
  dialog("library-dialog").showModal();
};

button("empty-bin").onclick = () => {
  if (isEmptyingConfirmed) emptyBin();
  isEmptyingConfirmed = !isEmptyingConfirmed;
  show();
};

onUpdate(() => dialog("library-dialog").open && show());
