// Measures the search in the browser beside the native one and Fairy-Stockfish's WebAssembly build,
// taking turns on each position. Run it on a quiet machine:
//
//   TAISHI=../../target/release/taishi node speed.js /path/to/node_modules/fairy-stockfish-nnue.wasm

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { host, inProject, TAISHI } from "./fixtures.js";
import config from "./playwright.config.js";

const positions = readFileSync(inProject("crates/taishi-engine/src/bench-positions.txt"), "utf8")
  .trim()
  .split("\n");
const lastSpeed = (text) => Number([...text.matchAll(/ nps (\d+)/g)].at(-1)[1]);
// The peer needs threads, and so these headers.
const isolated = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const hosts = [await host("0"), await host("0", process.argv[2], isolated)];
const browser = await chromium.launch(config.use.launchOptions);
const [ours, theirs] = [await browser.newPage(), await browser.newPage()];

await ours.goto(`${hosts[0].url}engine/taishi.js`);
await ours.evaluate(async () => {
  const { Taishi } = await import("./taishi.js");
  const taishi = new Taishi();
  window.think = async (position) => (await taishi.request("move", { position, rules: "standard" })).nps;
});

await theirs.goto(`${hosts[1].url}stockfish.js`);
await theirs.addScriptTag({ url: "stockfish.js" });
await theirs.evaluate(async () => {
  const [engine, lines] = [await window.Stockfish(), []];
  let finish;
  engine.addMessageListener((line) =>
    line.startsWith("bestmove") ? finish(lines.splice(0).join("\n")) : lines.push(line),
  );
  for (const line of ["usi", "setoption name USI_Variant value shoshogi", "setoption name USI_Hash value 64"])
    engine.postMessage(line);
  window.think = (position) =>
    new Promise((resolve) => {
      finish = resolve;
      for (const line of [`position sfen ${position}`, "go movetime 1000"]) engine.postMessage(line);
    });
});

const engines = {
  "Taishi, native": (position) =>
    lastSpeed(
      execFileSync(TAISHI, {
        input: `usinewgame\nposition sfen ${position}\ngo movetime 1000\n`,
        encoding: "utf8",
      }),
    ),
  "Taishi, WebAssembly": (position) => ours.evaluate((position) => window.think(position), position),
  "Fairy-Stockfish, WebAssembly": async (position) =>
    lastSpeed(await theirs.evaluate((position) => window.think(position), position)),
};
const speeds = Object.fromEntries(Object.keys(engines).map((name) => [name, 0]));
for (const position of positions)
  for (const [name, speed] of Object.entries(engines))
    speeds[name] += (await speed(position)) / positions.length;
for (const [name, speed] of Object.entries(speeds))
  console.log(
    `${name}: ${(speed / 1e6).toFixed(2)} M nodes/s. Ours in the browser is ${(speeds["Taishi, WebAssembly"] / speed).toFixed(2)}x that`,
  );

await browser.close();
for (const { stop } of hosts) stop();
