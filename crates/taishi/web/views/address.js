// Keeping the page's address up to date, and following one that is opened.

import { readAddress, writeAddress } from "../model/address.js";
import { isDraft, newItem } from "../model/item.js";
import { nearestTo, tipOf } from "../model/tree.js";
import { inHand, onUpdate, open, spotOf, study, tab, update } from "../state/state.js";
import { library } from "../storage/library.js";
import { setup } from "../transport/engine.js";
import { readTrees } from "./library/import.js";
import { warn } from "./notice.js";

/** @import {Named} from "../model/address.js" */

/** WebKit refuses more than 100 changes of address in 30 seconds. */
const PAUSE = 350;
let isPausing = false;
let following = 0;

function address() {
  const place = inHand();
  /** @type {Named} */
  const named = { id: place.item.id, tab: tab() === "study" ? "study" : "game" };
  return writeAddress(spotOf(place), isDraft(place.item) ? null : named, setup.starts.even);
}

function showAddress() {
  if (following > 0 || isPausing || location.hash === address()) return;
  history.replaceState(null, "", address());
  isPausing = true;
  setTimeout(() => {
    isPausing = false;
    showAddress();
  }, PAUSE);
}

/**
 * An address opens one of the user's items only by its id. Any other address is a new study.
 * @param {string} hash
 */
async function follow(hash) {
  const { position, rules, named } = readAddress(hash, setup.starts.even);
  // The note lets the position have no elephants.
  const { trees } = await readTrees(new Blob([`${position} # shoshogi`]));
  const line = { ...trees[0], rules, ending: null, grows: true };
  const item = named && library.shelf.item(named.id);
  if (item && !item.isDeleted && item.tree.start === line.start) {
    const nearest = nearestTo(item.tree, tipOf(line));
    const hasLine = nearest === line.tip;
    // A game whose moves have been taken back since opens as it stands.
    if (named.tab === "game") return open(item, hasLine ? nearest : undefined);
    if (hasLine) return study(item, nearest);
  }
  study(newItem(line));
}

/** @param {string} hash */
export async function followAddress(hash) {
  following += 1;
  if (hash.length > 1 && hash !== address()) await follow(hash).catch(warn);
  following -= 1;
  update();
}

onUpdate(showAddress);
