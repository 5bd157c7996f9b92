// Recognising an imported game that the library has already. A twin must hold all that the import does, so
// leaving the import out loses nothing.

import { namesOf } from "../../i18n/phrases.js";
import { tagsOf } from "../../model/dates.js";
import { isLive, judgements } from "../../model/item.js";
import { mainLine } from "../../model/tree.js";

/**
 * @import {Shelf} from "../../model/shelf.js"
 * @import {Item, Summary} from "../../model/types.js"
 */

/**
 * What can be compared without reading an item's moves.
 * @type {(item: Item | Summary, plies: number) => string}
 */
function headingOf(item, plies) {
  const { start, ending } = item.tree;
  const tags = tagsOf(item).map(String).sort();
  return JSON.stringify([start, plies, namesOf(item), ending?.winner, ending?.reason, tags]);
}

/** @type {(stored: Item, imported: Item) => boolean} */
function holdsAllOf(stored, { tree }) {
  const judged = judgements(stored);
  const hasEveryNode = Object.entries(tree.nodes).every(([id, { comment, mark, time, score, ending }]) => {
    const own = stored.tree.nodes[Number(id)];
    if (!own) return false;
    const pairs = [
      [comment, own.comment],
      [mark, own.mark ?? judged.get(Number(id))?.mark],
      [time, own.time],
      [score, own.score],
      [ending, own.ending],
    ];
    return pairs.every(([theirs, ours]) => !theirs || JSON.stringify(theirs) === JSON.stringify(ours));
  });
  return hasEveryNode && stored.tree.tip === tree.tip && stored.tree.rules === tree.rules;
}

/** @type {(shelf: Shelf) => (imported: Item) => Item | undefined} */
export function twinFinder(shelf) {
  /** @type {Map<string, string[]>} */
  const idsByHeading = new Map();
  for (const summary of shelf.summaries()) {
    if (summary.isDeleted || isLive(summary)) continue;
    const heading = headingOf(summary, summary.plies);
    idsByHeading.set(heading, [...(idsByHeading.get(heading) ?? []), summary.id]);
  }
  return (imported) => {
    for (const id of idsByHeading.get(headingOf(imported, mainLine(imported.tree).length)) ?? []) {
      const stored = shelf.item(id);
      if (stored && holdsAllOf(stored, imported)) return stored;
    }
    return undefined;
  };
}
