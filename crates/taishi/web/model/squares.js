// The parts of a move in USI notation.

/** @import {Square, Usi} from "./types.js" */

/** @param {Usi} move */
export const endsOf = (move) => ({
  from: /** @type {Square} */ (move.slice(0, 2)),
  to: /** @type {Square} */ (move.slice(2, 4)),
});

/** @param {Usi} move */
export const isPromotion = (move) => move.endsWith("+");
