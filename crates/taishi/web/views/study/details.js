// The dialog for the players' names and the result.

import { namesOf } from "../../i18n/phrases.js";
import { translated } from "../../i18n/text.js";
import { inHand } from "../../state/state.js";
import { button, byId, dialog, find, select } from "../dom.js";
import { revise } from "./study.js";

/** @import {Ending, Side, Tree} from "../../model/types.js" */

const names = ["black", "white"].map((side) => find(`name-${side}`, HTMLInputElement));
const reason = find("reason", HTMLInputElement);

/**
 * What the user has typed in a field, unless they have left it as it was.
 * @param {HTMLInputElement} field
 */
const typedIn = ({ value, defaultValue }) => (value === defaultValue ? null : value.trim());

button("open-details").onclick = () => {
  const { item } = inHand();
  const { ending } = item.tree;
  for (const [index, name] of namesOf(item).entries()) names[index].value = names[index].defaultValue = name;
  select("result").value = ending ? (ending.winner ?? "draw") : "";
  reason.value = reason.defaultValue = translated(ending?.reason ?? "");
  dialog("details-dialog").showModal();
};

byId("details-dialog").onsubmit = () => {
  const { match, tree } = inHand().item;
  const result = select("result").value;
  const winner = result === "draw" ? null : /** @type {Side} */ (result);
  /** @type {Ending | null} */
  const ending = result ? { winner, reason: typedIn(reason) ?? tree.ending?.reason ?? "" } : null;
  const isNewResult = ending?.winner !== tree.ending?.winner || ending?.reason !== tree.ending?.reason;
  const [black, white] = names.map(typedIn);
  if (!isNewResult && black === null && white === null) return;
  /** @param {Tree} tree */
  const edit = (tree) => {
    tree.players = [black ?? tree.players[0], white ?? tree.players[1]];
    if (isNewResult) Object.assign(tree, { ending, grows: tree.grows && (!ending || tree.tip === 0) });
  };
  revise(edit, { needsCopy: !!match && isNewResult });
};
