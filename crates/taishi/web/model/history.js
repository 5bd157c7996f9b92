// Undo and redo. A step holds only what it changed, so taking it back keeps what another tab has added since.

/**
 * @import {Item} from "./item.js"
 * @import {Tree} from "./tree.js"
 * @typedef {Partial<Tree> & Pick<Tree, "nodes">} Part
 * @typedef {{before: Part, after: Part, cursors: number[], series?: string}} Step
 */

/** @type {Map<Item, {undo: Step[], redo: Step[]}>} */
const histories = new Map();

/** @param {Item} item */
export const historyOf = (item) => histories.get(item) ?? { undo: [], redo: [] };

/**
 * What two objects each have where they differ.
 * @type {(one: any, other: any) => any[]}
 */
function differences(one, other) {
  const keys = Object.keys({ ...one, ...other });
  const changed = keys.filter((key) => JSON.stringify(one[key]) !== JSON.stringify(other[key]));
  return [one, other].map((from) =>
    Object.fromEntries(changed.map((key) => [key, structuredClone(from[key])])),
  );
}

/**
 * Notes how an item's tree has come from an `earlier` one, with the cursor before and after. Changes of
 * one `series`, such as the letters of a comment, make one step.
 * @type {(item: Item, earlier: Tree, cursors: number[], series?: string) => void}
 */
export function remember(item, earlier, cursors, series) {
  const [before, after] = differences({ ...earlier, nodes: null }, { ...item.tree, nodes: null });
  [before.nodes, after.nodes] = differences(earlier.nodes, item.tree.nodes);
  const { undo } = historyOf(item);
  const last = undo.at(-1);
  if (series && last?.series === series) last.after = after;
  else undo.push({ before, after, cursors, series });
  histories.set(item, { undo, redo: [] });
}

/**
 * Makes in a tree the change that leads from one part to another.
 * @type {(tree: Tree, from: Part, to: Part) => void}
 */
export function apply(tree, from, to) {
  const { nodes, ...fields } = structuredClone(to);
  Object.assign(tree, fields);
  for (const id of Object.keys(nodes).map(Number)) {
    if (!nodes[id]) continue;
    const present = tree.nodes[id];
    if (!present || !from.nodes[id]) {
      tree.nodes[id] = nodes[id];
      continue;
    }
    const [, { children = present.children, ...notes }] = differences(from.nodes[id], nodes[id]);
    const known = [...children, ...from.nodes[id].children];
    Object.assign(present, notes, {
      children: [...children, ...present.children.filter((child) => !known.includes(child))],
    });
  }
}
