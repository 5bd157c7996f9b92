// The strips above and below the board: each player's name, what they are doing, and what they have taken.

import { picture } from "../board/board.js";
import { namesOf } from "../i18n/phrases.js";
import { language, text } from "../i18n/text.js";
import { isHuman } from "../model/game.js";
import { sideAgainstTaishi } from "../model/item.js";
import { kindOf, losses, royalsOf } from "../model/material.js";
import { opponentOf, turnAt } from "../model/tree.js";
import { positionAt } from "../state/positions.js";
import { here, onBoard, onUpdate, state } from "../state/state.js";
import { pieceStyle, sprite } from "./board.js";
import { byId, html, part, write } from "./dom.js";
import { isPlaying } from "./play/play.js";

/** @import {Side} from "../model/types.js" */

/** @param {Side} side */
function activityOf(side) {
  const { item } = here();
  if (!isPlaying() || !sideAgainstTaishi(item)) return text("toMove");
  return text(isHuman(item, side) ? "yourMove" : "thinking");
}

/** @type {(element: HTMLElement, side: Side) => void} */
function showState(element, side) {
  const spot = onBoard();
  const { tree, cursor } = spot;
  const position = state.mode === "edit" ? undefined : positionAt(spot);
  const isOver = position?.ending || (tree.ending && cursor === tree.tip);
  const isBehind = isPlaying() && cursor !== tree.tip;
  const isActive = !!position && turnAt(tree, cursor) === side && !isOver && !isBehind;
  const isChecked = isActive && !!position.check;
  const { hasKing, hasPrince } = royalsOf(position?.pieces ?? {}, side);
  const facts = [
    isChecked && text("check"),
    isActive && activityOf(side),
    hasPrince && !hasKing && text("princeReigns"),
  ];
  write(element, facts.filter(Boolean).join(" · "));
  element.classList.toggle("checked", isChecked);
}

/** @type {(element: HTMLElement, side: Side) => void} */
function showTaken(element, side) {
  const [start, now] = [positionAt({ ...onBoard(), cursor: 0 }), positionAt(onBoard())];
  if (!start || !now) return;
  const taken = losses(start.pieces, now.pieces, opponentOf(side));
  const drawn = JSON.stringify([taken, pieceStyle(), language()]);
  if (element.dataset.drawn === drawn) return;
  const names = taken.map(({ piece, count }) => `${text(kindOf(piece))} ${count}`);
  element.dataset.drawn = drawn;
  element.ariaLabel = element.title = taken.length > 0 ? text("taken", names.join(", ")) : "";
  element.replaceChildren(
    ...taken.map(({ piece, count }) =>
      html("span", {}, picture(sprite(piece, true)), count > 1 ? `${count}` : ""),
    ),
  );
}

/** @type {(id: string, side: Side) => void} */
function showPlayer(id, side) {
  const strip = byId(id);
  strip.dataset.side = side;
  write(part(strip, "b"), namesOf(here().item)[side === "black" ? 0 : 1] || text(side));
  showState(part(strip, ".state"), side);
  if (state.mode === "play") showTaken(part(strip, ".taken"), side);
}

onUpdate(() => {
  showPlayer("player-top", here().flipped ? "black" : "white");
  showPlayer("player-bottom", here().flipped ? "white" : "black");
});
