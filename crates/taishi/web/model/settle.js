// The one rule by which anything is stored, whether it comes from this tab, a file or an earlier version.
// A state replaces a stored one only if it descends from it. If it is an ancestor, the stored one stays.
// Otherwise both are kept.

import { descendsFrom, FORK_MARK, familyOf, isSameRevision, randomName } from "./ancestry.js";
import { parse } from "./format.js";

/**
 * @import {Stored} from "./format.js"
 * @import {Offer, Outcome, Texts} from "./types.js"
 */

/**
 * Where an offered state belongs among the stored versions of its family.
 * @type {(offered: Stored, family: Stored[]) => {kind: Outcome["kind"], id: string, stored?: Stored}}
 */
function placeFor(offered, family) {
  const descendant = family.find(({ ancestry }) => descendsFrom(ancestry, offered.ancestry));
  if (descendant) return { kind: "known", id: descendant.id, stored: descendant };
  const ancestor = family.find(({ ancestry }) => descendsFrom(offered.ancestry, ancestry));
  if (ancestor) return { kind: "updated", id: ancestor.id, stored: ancestor };
  if (!family.some(({ id }) => id === offered.id)) return { kind: "added", id: offered.id };
  return { kind: "forked", id: familyOf(offered.id) + FORK_MARK + randomName() };
}

/**
 * A stored state, with the further time that an offer of the same revision has counted on its clock.
 * @type {(stored: Stored, offered: Stored) => Stored}
 */
function withLaterClock(stored, offered) {
  const { match } = stored;
  const spent = offered.match?.clock?.spent ?? 0;
  if (!match?.clock || spent <= match.clock.spent || !isSameRevision(stored.ancestry, offered.ancestry))
    return stored;
  return { ...stored, match: { ...match, clock: { ...match.clock, spent } } };
}

/** @type {(offer: Offer, offered: Stored, family: Stored[]) => {state: Stored, outcome: Outcome} | null} */
function settleOne(offer, offered, family) {
  const { kind, id, stored } = placeFor(offered, family);
  if (!stored && !offer.hasWork) return null;
  const isKnown = stored && kind === "known";
  // Only the user puts a stored item in the bin, and new work takes it out.
  const staysDeleted = isKnown ? stored.isDeleted : offered.isDeleted && (stored?.isDeleted ?? true);
  const isDeleted = offer.isDeleted ?? staysDeleted;
  return {
    state: { ...(isKnown ? withLaterClock(stored, offered) : offered), id, isDeleted },
    outcome: { kind, id, wasDeleted: stored?.isDeleted ?? false, isDeleted },
  };
}

/**
 * Decides what to write for some offers, given the stored `texts` of their families. An offer has no outcome
 * if its item has been erased.
 * @type {(offers: Offer[], texts: Texts) => {writes: Texts, outcomes: (Outcome | null)[]}}
 */
export function settle(offers, texts) {
  /** @type {Map<string, Texts>} */
  const families = new Map();
  /** @param {string} id */
  const relativesOf = (id) => {
    const family = families.get(familyOf(id)) ?? new Map();
    families.set(familyOf(id), family);
    return /** @type {Texts} */ (family);
  };
  for (const [id, text] of texts) relativesOf(id).set(id, text);

  /** @type {Texts} */
  const writes = new Map();
  const outcomes = offers.map((offer) => {
    const offered = parse(offer.text);
    const relatives = relativesOf(offered.id);
    // If two versions would both do, the offer stays with its own id.
    const family = [...relatives.values()]
      .map(parse)
      .sort((a, b) => Number(b.id === offered.id) - Number(a.id === offered.id));
    const settled = settleOne(offer, offered, family);
    if (!settled) return null;
    const text = JSON.stringify(settled.state);
    if (text !== relatives.get(settled.state.id)) writes.set(settled.state.id, text);
    relatives.set(settled.state.id, text);
    return settled.outcome;
  });
  return { writes, outcomes };
}
