// Changing what is on the Study tab. Nothing here changes a game that is under way, or the moves and result of
// one that was played or recorded: such a change is made in a copy, which is a study.

import { lineOf, namesOf } from "../../i18n/phrases.js";
import { words } from "../../i18n/text.js";
import { tagsOf } from "../../model/dates.js";
import { copyOf, isLive } from "../../model/item.js";
import {
  addLine,
  addNodes,
  childBy,
  endOfLine,
  isOnMainLine,
  movesTo,
  pathTo,
  removeMove,
  setTip,
} from "../../model/tree.js";
import { goTo, inHand, onBoard, onUpdate, state, studyTheGame, update } from "../../state/state.js";
import { history } from "../../storage/library.js";
import { button, dialog, find, isTyping, select } from "../dom.js";
import { notify } from "../notice.js";

/** @import {Item, MoveName, Rules, Tree} from "../../model/types.js" */

const comment = find("comment", HTMLTextAreaElement);

/** The place in hand, once a copy has taken over from an item that must stay as it is. */
export function placeToChange(needsCopy = false) {
  const { item } = inHand();
  if (!needsCopy && !isLive(item)) return inHand();
  const copy = { ...copyOf(item), match: null };
  copy.tree.grows ||= isLive(item);
  if (item.tree.tip > 0) {
    Object.assign(copy.tree, { players: namesOf(item), tags: tagsOf(item) });
    const holds = () => inHand().item.id === copy.id;
    notify(words(isLive(item) ? "copiedLive" : "copied"), { holds });
  }
  if (isLive(item) || item.tree.tip === 0) copy.played = Date.now();
  state.study = { ...inHand(), item: copy };
  return state.study;
}

/**
 * Changes the tree in hand, as a step that can be undone. The edit may give the node to go to.
 * @type {(edit: (tree: Tree) => unknown, how?: {needsCopy?: boolean, series?: string}) => void}
 */
export function revise(edit, { needsCopy, series } = {}) {
  const place = placeToChange(needsCopy);
  Object.assign(
    place,
    history.revise(place, ({ tree }) => edit(tree), series),
  );
  state.line = null;
  update();
}

/**
 * Makes a line that has been added after the tip the main line, if the tree grows.
 * @type {(tree: Tree, end: number) => void}
 */
function growTo(tree, end) {
  const extendsMainLine = tree.tip === 0 || pathTo(tree, end).includes(tree.tip);
  // A result that was given before the moves is that of the whole line, so it stays with the tip.
  if (tree.grows && extendsMainLine) tree.tip = end;
}

/**
 * Makes a move after the position on the board. If a line is being followed, its moves so far are added too.
 * @param {MoveName} move
 */
export function tryMove(move) {
  const { item, cursor } = inHand();
  const known = state.line ? undefined : childBy(item.tree, cursor, move.move);
  if (known !== undefined && !(item.tree.grows && item.tree.tip === cursor)) return goTo(known);
  const moves = [...movesTo(onBoard()), move];
  revise((tree) => {
    const end = addLine(tree, 0, moves);
    growTo(tree, end);
    return end;
  });
}

/** Keeps the line that is being followed. No record can hold a pass, so a threat is kept as a comment. */
export function keepLine() {
  if (!state.line) return;
  const { line, spot } = state.line;
  revise((tree) => {
    if (line.passedAt) {
      const cursor = addLine(tree, 0, movesTo(line.passedAt));
      const node = tree.nodes[cursor];
      node.comment = [node.comment, `${line.title()}: ${lineOf(line.moves)}`].filter(Boolean).join("\n");
      return cursor;
    }
    const root = addLine(tree, 0, movesTo(line.from));
    const end = line.branches ? addNodes(tree, root, line.branches) : addLine(tree, root, line.moves);
    // The solution of a problem is its study's main line.
    if (line.branches && root === tree.tip) growTo(tree, end);
    return spot.cursor;
  });
  // Practice has no list of moves in which the line would show.
  if (state.mode === "practice") notify(words("kept"));
}

/** @param {"undo" | "redo"} way */
function retrace(way) {
  if (state.mode !== "study") return;
  Object.assign(inHand(), history.retrace(inHand().item, way));
  update();
}

/**
 * Whether it tells how a game went. One in which a result has been set aside is a study already.
 * @param {Item} item
 */
const isRecord = ({ match, tree }) =>
  !!match || (!!tree.ending && !Object.values(tree.nodes).some(({ ending }) => ending));

button("make-main").onclick = () => {
  const { item, cursor } = inHand();
  revise((tree) => setTip(tree, endOfLine(tree, cursor)), { needsCopy: isRecord(item) });
};

button("delete-move").onclick = () => {
  const { item, cursor } = inHand();
  /** @param {Tree} tree */
  const edit = (tree) => {
    const { parent } = tree.nodes[cursor];
    removeMove(tree, cursor);
    return parent;
  };
  revise(edit, { needsCopy: isOnMainLine(item.tree, cursor) && isRecord(item) });
};

button("undo").onclick = () => retrace("undo");
button("redo").onclick = () => retrace("redo");
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (isTyping(event) || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  retrace(key === "z" && !event.shiftKey ? "undo" : "redo");
});

comment.oninput = () => {
  const { cursor } = inHand();
  const typed = comment.value;
  revise((tree) => Object.assign(tree.nodes[cursor], { comment: typed }), { series: `comment ${cursor}` });
};

select("rules").onchange = () => {
  const rules = /** @type {Rules} */ (select("rules").value);
  dialog("menu").close();
  revise((tree) => Object.assign(tree, { rules }), { needsCopy: !!inHand().item.match });
};

button("open-menu").onclick = () => {
  const { right, bottom } = button("open-menu").getBoundingClientRect();
  const menu = dialog("menu");
  menu.showModal();
  menu.style.left = `${Math.max(right - menu.offsetWidth, 0)}px`;
  menu.style.top = `${Math.max(bottom - menu.offsetHeight, 0)}px`;
};
button("study-the-game").onclick = studyTheGame;
// A click on the dialog itself is a click beside the menu.
dialog("menu").onclick = ({ target }) => target === dialog("menu") && dialog("menu").close();

onUpdate(() => {
  const { item, cursor } = inHand();
  const written = item.tree.nodes[cursor].comment ?? "";
  const isMain = isOnMainLine(item.tree, cursor);
  if (comment.value !== written) comment.value = written;
  comment.disabled = !!state.line;
  if (!dialog("menu").open) select("rules").value = item.tree.rules;
  button("make-main").disabled = isMain;
  // The moves of a game that was played here are taken back, not deleted.
  button("delete-move").disabled = cursor === 0 || (!!item.match && isMain);
  button("study-the-game").disabled = !state.study;
  for (const way of /** @type {const} */ (["undo", "redo"]))
    button(way).disabled = history.stepsOf(item)[way].length === 0;
});
