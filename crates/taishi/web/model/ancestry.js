// Which state of an item comes from which. A tab gives a random name to each unbroken run of its changes,
// and a state counts the changes of each run that led to it. So the ancestry is a version vector: it answers
// as a list of all earlier revisions would, but does not grow with each letter of a comment.

/** @import {Ancestry} from "./types.js" */

/**
 * Whether a state is the same as an `earlier` one, or was made from it.
 * @type {(state: Ancestry, earlier: Ancestry) => boolean}
 */
export const descendsFrom = (state, earlier) =>
  Object.entries(earlier).every(([run, changes]) => (state[run] ?? 0) >= changes);

/** @type {(one: Ancestry, other: Ancestry) => boolean} */
export const isSameRevision = (one, other) => descendsFrom(one, other) && descendsFrom(other, one);

/**
 * The ancestry after one more change in a run.
 * @type {(ancestry: Ancestry, run: string) => Ancestry}
 */
export const advanced = (ancestry, run) => ({ ...ancestry, [run]: (ancestry[run] ?? 0) + 1 });

/** When two versions of an item are both kept, the second gets this and a random name after its id. */
export const FORK_MARK = "~";

/**
 * An item and all the versions that have forked from it share a family.
 * @param {string} id
 */
export const familyOf = (id) => id.split(FORK_MARK)[0];

export const randomName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
