// The sounds of a move, a capture and the end of a game. They are synthesised, so there is no file to load.

import { isLive } from "../model/item.js";
import { keyOf } from "../model/tree.js";
import { onBoard, onUpdate, state } from "../state/state.js";
import { preferences } from "../storage/preferences.js";

/** @typedef {{hertz: number, delay: number, length: number}} Tone Its times are in seconds. */

/** @satisfies {Record<string, Tone[]>} */
const SOUNDS = {
  move: [{ hertz: 620, delay: 0, length: 0.05 }],
  capture: [
    { hertz: 820, delay: 0, length: 0.04 },
    { hertz: 460, delay: 0.06, length: 0.07 },
  ],
  end: [
    { hertz: 523, delay: 0.2, length: 0.4 },
    { hertz: 784, delay: 0.38, length: 0.6 },
  ],
};
const LOUDNESS = 0.25;

/** @type {AudioContext | undefined} */
let audio;
let heard = { spot: "", liveGame: "" };

/** @param {keyof typeof SOUNDS} name */
function play(name) {
  // A browser plays nothing before the user has touched the page.
  if (!preferences.sound || document.hidden || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const { hertz, delay, length } of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: hertz });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(LOUDNESS, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

onUpdate(() => {
  const { tree, cursor } = onBoard();
  const { parent, en } = tree.nodes[cursor];
  const game = state.game.item;
  if (heard.spot === keyOf({ tree, cursor: parent })) play(en.includes("x") ? "capture" : "move");
  if (heard.liveGame === game.id && !isLive(game)) play("end");
  heard = { spot: keyOf({ tree, cursor }), liveGame: isLive(game) ? game.id : "" };
});
