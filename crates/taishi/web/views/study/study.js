// Changing what is on the Study tab. Nothing here changes a game that is under way, or the moves and result of
// one that was played or recorded: such a change is made in a copy, which is a study.

import { namesOf } from "../../i18n/phrases.js";
import { text } from "../../i18n/strings.js";
import { apply, historyOf, remember } from "../../model/history.js";
import { copyOf, isLive, tagsOf } from "../../model/item.js";
import { goTo, here, onUpdate, state } from "../../model/state.js";
import { edit } from "../../model/storage/library.js";
import { addMove, childBy, endOfLine, isOnMainLine, removeMove, setTip } from "../../model/tree.js";
import { button, byId, dialog, find, select } from "../dom.js";
import { notify } from "../notice.js";

/**
 * @import {NamedMove, Side} from "../../transport/engine.js"
 * @import {Item} from "../../model/item.js"
 * @import {Tree} from "../../model/tree.js"
 */

const comment = find("comment", HTMLTextAreaElement);
const names = ["black", "white"].map((side) => find(`name-${side}`, HTMLInputElement));
const reason = find("reason", HTMLInputElement);

/** The item on the board, once a copy has taken the place of one that must stay as it is. */
export function itemToChange(needsCopy = false) {
  const { item } = here();
  if (!needsCopy && !isLive(item)) return item;
  const copy = { ...copyOf(item), match: null };
  copy.tree.grows ||= isLive(item);
  if (item.tree.tip > 0) {
    Object.assign(copy.tree, { players: namesOf(item), tags: tagsOf(item) });
    notify(text(isLive(item) ? "copiedLive" : "copied"));
  }
  if (isLive(item) || item.tree.tip === 0) copy.played = Date.now();
  state.study = { ...here(), item: copy };
  return copy;
}

/**
 * Changes the tree on the board, as a step that can be undone. The change may give the node to go to.
 * @type {(change: (tree: Tree) => unknown, how?: {needsCopy?: boolean, series?: string}) => void}
 */
export function revise(change, { needsCopy, series } = {}) {
  const [item, { cursor }] = [itemToChange(needsCopy), here()];
  const earlier = structuredClone(item.tree);
  let next = cursor;
  edit(item, ({ tree }) => {
    const node = change(tree);
    if (typeof node === "number") next = node;
  });
  remember(item, earlier, [cursor, next], series);
  goTo(next);
}

/** @param {NamedMove} move */
export function tryMove(move) {
  const { item, cursor } = here();
  const known = childBy(item.tree, cursor, move.move);
  if (known !== undefined && !(item.tree.grows && item.tree.tip === cursor)) return goTo(known);
  revise((tree) => {
    const id = addMove(tree, cursor, move);
    // A result that was given before the moves is that of the whole line.
    if (tree.grows && tree.tip === cursor) tree.ending ? Object.assign(tree, { tip: id }) : setTip(tree, id);
    return id;
  });
}

/** @param {"undo" | "redo"} way */
function retrace(way) {
  const [{ item }, isBack] = [here(), way === "undo"];
  const step = state.mode === "study" && historyOf(item)[way].pop();
  if (!step) return;
  const [from, to] = isBack ? [step.after, step.before] : [step.before, step.after];
  historyOf(item)[isBack ? "redo" : "undo"].push({ ...step, series: undefined });
  edit(item, ({ tree }) => apply(tree, from, to));
  goTo(step.cursors[isBack ? 0 : 1]);
}

/**
 * Whether it tells how a game went. One in which a result has been set aside is a study already.
 * @param {Item} item
 */
const isRecord = ({ match, tree }) =>
  !!match || (!!tree.ending && !Object.values(tree.nodes).some(({ ending }) => ending));

button("make-main").onclick = () => {
  const { item, cursor } = here();
  revise((tree) => setTip(tree, endOfLine(tree, cursor)), { needsCopy: isRecord(item) });
};

button("delete-move").onclick = () => {
  const { item, cursor } = here();
  /** @param {Tree} tree */
  const change = (tree) => {
    removeMove(tree, cursor);
    return tree.nodes[cursor].parent;
  };
  revise(change, { needsCopy: isOnMainLine(item.tree, cursor) && isRecord(item) });
};

button("undo").onclick = () => retrace("undo");
button("redo").onclick = () => retrace("redo");
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest("dialog, textarea");
  const key = event.key.toLowerCase();
  if (isTyping || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  retrace(key === "z" && !event.shiftKey ? "undo" : "redo");
});

comment.oninput = () => {
  const [{ cursor }, words] = [here(), comment.value];
  revise((tree) => Object.assign(tree.nodes[cursor], { comment: words }), { series: `comment ${cursor}` });
};

select("rules").onchange = () => {
  const rules = select("rules").value;
  revise((tree) => Object.assign(tree, { rules }), { needsCopy: !!here().item.match });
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
  const why = reason.value === reason.defaultValue ? (tree.ending?.reason ?? "") : reason.value.trim();
  const ending = result ? { winner, reason: why } : null;
  const isNewResult = ending?.winner !== tree.ending?.winner || ending?.reason !== tree.ending?.reason;
  const typed = names.map(({ value, defaultValue }) => (value === defaultValue ? null : value.trim()));
  if (!isNewResult && typed.every((name) => name === null)) return;
  /** @param {Tree} tree */
  const change = (tree) => {
    tree.players = tree.players.map((name, side) => typed[side] ?? name);
    if (isNewResult) Object.assign(tree, { ending, grows: tree.grows && (!ending || tree.tip === 0) });
  };
  revise(change, { needsCopy: !!match && isNewResult });
};

onUpdate(() => {
  const { item, cursor } = here();
  const [words, isMain] = [item.tree.nodes[cursor].comment ?? "", isOnMainLine(item.tree, cursor)];
  if (comment.value !== words) comment.value = words;
  comment.placeholder = text("comment");
  select("rules").value = item.tree.rules;
  button("make-main").disabled = isMain;
  // The moves of a game against Taishi are taken back, not deleted.
  button("delete-move").disabled = cursor === 0 || (!!item.match && isMain);
  for (const way of /** @type {const} */ (["undo", "redo"]))
    button(way).disabled = historyOf(item)[way].length === 0;
});
