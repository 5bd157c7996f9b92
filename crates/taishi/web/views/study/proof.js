// Proving a win from the position on the board.

import { moveName } from "../../i18n/phrases.js";
import { text, words } from "../../i18n/text.js";
import { addNodes, gameAt, keyOf, movesTo, newTree } from "../../model/tree.js";
import { positionAt } from "../../state/positions.js";
import { onBoard, onUpdate, state, update } from "../../state/state.js";
import { ask, Slot } from "../../transport/engine.js";
import { button, byId } from "../dom.js";
import { Finding } from "../finding.js";

/**
 * @import {Words} from "../../i18n/text.js"
 * @import {Messages, Proof} from "../../model/types.js"
 * @import {Line} from "../../state/lines.js"
 */

const SHOWN_COOKS = 5;
const slot = new Slot();
const finding = new Finding(byId("proof"));
/** @type {{isProving?: boolean, sentence?: Words, line?: Line}} */
let latest = {};

const key = () => (state.mode === "study" ? keyOf(onBoard()) : "");

/** @type {(proof: Proof) => typeof latest} */
function describe({ result, plies, searched, nodes, cooks }) {
  const from = onBoard();
  const tree = newTree(from.tree.start, from.tree.rules);
  const moves = movesTo({ tree, cursor: addNodes(tree, 0, nodes) });
  const sentence = () => {
    const others = cooks.slice(0, SHOWN_COOKS).map(([move, plies]) => `${moveName(move)} (${plies})`);
    if (cooks.length > SHOWN_COOKS) others.push("…");
    const verdict = text(`proof-${result}`, plies ?? searched, moves[0] ? moveName(moves[0]) : "");
    return others.length > 0 ? `${verdict} ${text("cooks", others.join(" "))}` : verdict;
  };
  return { sentence, line: moves[0] && { title: words("proof"), from, moves, branches: nodes } };
}

/** @param {AbortSignal} signal */
async function prove(signal) {
  /** @param {Messages<"mate">} news */
  const onMessage = (news) => {
    const sentence = words(news.plies ? "shortening" : "proving", news.plies ?? news.searched);
    latest = "result" in news ? describe(news) : { isProving: true, sentence };
    update();
  };
  await ask("mate", gameAt(onBoard()), { signal, onMessage }).finally(() => {
    if (signal.aborted) return;
    latest.isProving = false;
    update();
  });
}

button("prove").onclick = () => {
  latest = { isProving: !latest.isProving };
  slot.restart(latest.isProving ? key() : "", prove);
  update();
};

onUpdate(() => {
  const isFollowed = !!latest.line && state.line?.line === latest.line;
  if (slot.key !== key() && !isFollowed) {
    slot.want("");
    latest = {};
  }
  button("prove").disabled = positionAt(onBoard())?.ending !== null || !!state.line?.line.passedAt;
  button("prove").ariaPressed = String(!!latest.isProving);
  finding.show(latest.sentence?.() ?? "", latest.line ? [latest.line] : []);
});
