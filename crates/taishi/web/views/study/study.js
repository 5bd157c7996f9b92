// Changing what is on the Study tab. A game that was played, or a record with its result, is never
// changed by what is tried in it: a change to its moves is made in a copy.

import { button, byId, dialog, find, select } from "../dom.js";
import { copyOf, edit, namesOf } from "../../model/library.js";
import { notify } from "../notice.js";
import { goTo, here, onUpdate, study, update } from "../../model/state.js";
import { text } from "../../i18n/strings.js";
import {
  addMove,
  childBy,
  endOfLine,
  isOnMainLine,
  lastMove,
  pathTo,
  placeMove,
  removeMove,
} from "../../model/tree.js";

/**
 * @import {NamedMove, Side} from "../../transport/engine.js"
 * @import {Item} from "../../model/library.js"
 */

const comment = find("comment", HTMLTextAreaElement);
const [names, reason] = [
  ["black", "white"].map((side) => find(`name-${side}`, HTMLInputElement)),
  find("reason", HTMLInputElement),
];

/** @param {NamedMove} move */
export function tryMove(move) {
  const { item, cursor } = here();
  goTo(childBy(item.tree, cursor, move.move) ?? edit(item, ({ tree }) => addMove(tree, cursor, move)));
}

/**
 * Changes what is on the board, or a copy of it as a study, and gives what it changed.
 * @type {(needsCopy: boolean, change: (item: Item) => void) => Item}
 */
function revise(needsCopy, change) {
  const { item, cursor, flipped } = here();
  const revised = needsCopy ? { ...copyOf(item), match: null } : item;
  if (needsCopy) {
    revised.tree.players = namesOf(item);
    notify(text("copied"));
  }
  edit(revised, change);
  needsCopy ? study(revised, cursor, flipped) : update();
  return revised;
}

/** @param {Item} item */
const isRecord = ({ match, tree }) => !!match || !!tree.ending;

button("make-main").onclick = () => {
  const { item, cursor } = here();
  revise(isRecord(item), ({ tree }) => {
    for (const id of pathTo(tree, cursor)) placeMove(tree, id, 0);
    Object.assign(tree, { tip: tree.tip === null ? null : endOfLine(tree, cursor), ending: null });
  });
};

button("delete-move").onclick = () => {
  const { item, cursor } = here();
  const [{ tip, nodes }, isMain] = [item.tree, isOnMainLine(item.tree, cursor)];
  const place = nodes[nodes[cursor].parent].children.indexOf(cursor);
  const revised = revise(isMain && isRecord(item), ({ tree }) => {
    removeMove(tree, cursor);
    if (isMain && tip !== null) Object.assign(tree, { tip: nodes[cursor].parent, ending: null });
  });
  const undo = () => {
    edit(item, ({ tree }) => {
      // The record's own moves stay first.
      placeMove(tree, cursor, isMain ? 0 : Math.max(place, Number(tree.tip !== nodes[cursor].parent)));
      if (isMain) tree.tip = tip;
    });
    here().item === item ? goTo(cursor) : update();
  };
  if (revised === item) notify(text("moveDeleted"), { undo });
};

comment.oninput = () =>
  revise(false, ({ tree }) => {
    tree.nodes[here().cursor].comment = comment.value;
  });

select("rules").onchange = () => {
  const rules = select("rules").value;
  revise(!!here().item.match, ({ tree }) => Object.assign(tree, { rules }));
};

button("open-details").onclick = () => {
  const { item } = here();
  const { ending } = item.tree;
  for (const [index, name] of namesOf(item).entries()) names[index].value = names[index].defaultValue = name;
  select("result").value = ending ? (ending.winner ?? "draw") : "";
  reason.value = reason.defaultValue = text(ending?.reason ?? "");
  dialog("details-dialog").showModal();
};

byId("details-dialog").onsubmit = () => {
  const [{ match, tree }, result] = [here().item, select("result").value];
  const winner = result === "draw" ? null : /** @type {Side} */ (result);
  const isSameReason = reason.value === reason.defaultValue;
  const ending = result
    ? { winner, reason: isSameReason ? (tree.ending?.reason ?? "") : reason.value.trim() }
    : null;
  const isNewResult = ending?.winner !== tree.ending?.winner || ending?.reason !== tree.ending?.reason;
  revise(!!match && isNewResult, ({ tree }) => {
    for (const [index, { value, defaultValue }] of names.entries())
      if (value !== defaultValue) tree.players[index] = value.trim();
    if (isNewResult) Object.assign(tree, { ending, tip: ending ? lastMove(tree) : tree.tip });
  });
};

onUpdate(() => {
  const {
    item: { tree, match },
    cursor,
  } = here();
  const [words, isMain] = [tree.nodes[cursor].comment ?? "", isOnMainLine(tree, cursor)];
  if (comment.value !== words) comment.value = words;
  comment.placeholder = text("comment");
  select("rules").value = tree.rules;
  button("make-main").disabled = isMain;
  // The moves of a game against Taishi are taken back, not deleted.
  button("delete-move").disabled = cursor === 0 || (!!match && isMain);
});
