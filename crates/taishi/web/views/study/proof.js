// Proving a win from the position on the board. Its solution is added as a variation.

import { language, text } from "../../i18n/strings.js";
import { here, onUpdate, state, viewOf } from "../../model/state.js";
import { addMove, gameAt, keyOf, setTip } from "../../model/tree.js";
import { Slot, search } from "../../transport/engine.js";
import { button, byId, write } from "../dom.js";
import { revise } from "./study.js";

/** @import {Proof} from "../../transport/engine.js" */

const SHOWN_COOKS = 5;
const slot = new Slot();
let isProving = false;

const key = () => (state.mode === "study" ? keyOf(here().item.tree, here().cursor) : "");

/** @param {string} words */
function show(words) {
  write(byId("proof"), words);
  button("prove").ariaPressed = String(isProving);
}

/** @param {Proof} proof */
function adopt({ result, plies, searched, nodes, cooks }) {
  const { cursor } = here();
  if (nodes.length > 0)
    revise((tree) => {
      const ids = [cursor];
      let last = 0;
      for (const { parent, comment, ...move } of nodes) {
        if (parent === last) last = ids.length;
        ids.push(addMove(tree, ids[parent], move));
        tree.nodes[ids[ids.length - 1]].comment ||= comment;
      }
      if (tree.grows && tree.tip === cursor && !tree.ending) setTip(tree, ids[last]);
    });
  const others = cooks.map(([move, plies]) => `${move[language()]} (${plies})`);
  const listed = [...others.slice(0, SHOWN_COOKS), ...(others.length > SHOWN_COOKS ? ["…"] : [])].join(" ");
  show([text(`proof-${result}`, plies ?? searched), listed && text("cooks", listed)].join(" "));
}

button("prove").onclick = () => {
  isProving = !isProving;
  slot.want("");
  show("");
  /** @param {Proof | {searched: number, plies: number | null}} news */
  const hear = (news) => {
    isProving = !("result" in news);
    if ("result" in news) adopt(news);
    else show(text(news.plies ? "shortening" : "proving", news.plies ?? news.searched));
  };
  if (isProving)
    slot.want(key(), (signal) =>
      search("mate", gameAt(here().item.tree, here().cursor), signal, hear).catch((error) => {
        isProving &&= signal.aborted;
        button("prove").ariaPressed = String(isProving);
        throw error;
      }),
    );
};

onUpdate(() => {
  button("prove").disabled = viewOf(here().item.tree, here().cursor)?.ending !== null;
  if (slot.key === key()) return;
  slot.want("");
  isProving = false;
  show("");
});
