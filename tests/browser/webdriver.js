// The three engines as their makers ship them, each in a window on a desktop of its own, driven by WebDriver.
// Playwright cannot drive two of them, and it keeps a page from ever being hidden.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { inProject } from "./fixtures.js";

const CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
// Chromium refuses to run as root with its sandbox.
if (process.getuid?.() === 0) CHROMIUM_FLAGS.push("--no-sandbox");

export const BROWSERS = {
  Chromium: { driver: "chromedriver", capabilities: { "goog:chromeOptions": { args: CHROMIUM_FLAGS } } },
  Firefox: {
    driver: "geckodriver",
    capabilities: { "moz:firefoxOptions": { prefs: { "dom.storageManager.prompt.testing": true } } },
  },
  WebKit: { driver: "WebKitWebDriver", capabilities: {} },
};
export const OTHER_BROWSERS = ["Firefox", "WebKit"];

const WINDOW = { x: 0, y: 0, width: 1300, height: 900 };

/** An X display with a window manager. Closing it ends every program that was started on it. */
async function openDesktop() {
  const children = [];
  const env = { ...process.env };
  async function start(program, ...parameters) {
    const child = spawn(program, parameters, { env, stdio: ["ignore", "pipe", "ignore"] });
    children.push(child);
    await once(child, "spawn");
    return child;
  }
  const close = () => {
    for (const child of children.splice(0).reverse()) child.kill();
  };
  process.once("exit", close);
  const display = await start("Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24");
  env.DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
  await start("openbox");
  const xdotool = (command) => promisify(execFile)("xdotool", command.split(" "), { env });
  return { start, close, xdotool };
}

/** Drags a "file" or its "text" with the mouse, from a small window beside the browser to the middle of the page. */
async function drop(desktop, kind, path) {
  const source = await desktop.start(inProject("tests/browser/drag_source.py"), kind, path);
  await once(source.stdout, "data");
  await desktop.xdotool("mousemove 1450 450 sleep 0.3 mousedown 1");
  for (let x = 1440; x >= 640; x -= 50) await desktop.xdotool(`mousemove ${x} 450 sleep 0.1`);
  await desktop.xdotool("sleep 0.5 mouseup 1");
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function launch(name) {
  const { driver, capabilities } = BROWSERS[name];
  const desktop = await openDesktop();
  const port = await freePort();
  (await desktop.start(driver, `--port=${port}`)).stdout.resume();
  let base = `http://127.0.0.1:${port}`;
  async function send(path, body = {}, method = "POST") {
    const response = await fetch(base + path, {
      method,
      headers: { "Content-Type": "application/json" },
      body: method === "POST" ? JSON.stringify(body) : undefined,
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${name}, ${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await expect(() => send("/status", {}, "GET")).toPass({ timeout: 20_000 });
  base += `/session/${(await send("/session", { capabilities: { alwaysMatch: capabilities } })).sessionId}`;
  await send("/window/rect", WINDOW);

  const element = async (value) =>
    `/element/${Object.values(await send("/element", { using: "css selector", value }))[0]}`;
  const run = (script, ...args) =>
    send("/execute/sync", { script: `return (${script})(...arguments)`, args });
  return {
    run,
    visit: (url) => send("/url", { url }),
    reload: () => send("/refresh"),
    back: () => send("/back"),
    tab: () => send("/window", {}, "GET"),
    // WebKit's driver leaves a new tab hidden, so this is a window.
    newTab: async () => (await send("/window/new", { type: "window" })).handle,
    switchTo: (handle) => send("/window", { handle }),
    async hideFor(milliseconds) {
      await send("/window/minimize");
      await sleep(milliseconds);
      await send("/window/rect", WINDOW);
    },
    drop: (kind, path) => drop(desktop, kind, path),
    /** It waits for an element that is there and enabled. */
    async click(selector) {
      await expect(() => element(`${selector}:not(:disabled)`)).toPass({ timeout: 20_000 });
      await send(`${await element(selector)}/click`);
    },
    type: async (selector, text) => send(`${await element(selector)}/value`, { text }),
    /** What the matching elements come to hold. */
    expectTexts: (selector, timeout = 20_000) =>
      expect.poll(
        () =>
          run(
            (all) => [...document.querySelectorAll(all)].map((one) => one.value || one.textContent),
            selector,
          ),
        { timeout },
      ),
    close: () => send("", {}, "DELETE").finally(desktop.close),
  };
}
