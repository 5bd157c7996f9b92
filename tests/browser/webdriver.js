// Firefox and WebKit as their makers ship them, which Playwright cannot drive and WebDriver can.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "@playwright/test";

const BROWSERS = {
  Firefox: {
    command: ["geckodriver"],
    capabilities: {
      "moz:firefoxOptions": { args: ["-headless"], prefs: { "dom.storageManager.prompt.testing": true } },
    },
  },
  WebKit: {
    command: ["xvfb-run", "-a", "-s", "-screen 0 1400x1000x24", "WebKitWebDriver"],
    capabilities: {},
  },
};
export const OTHER_BROWSERS = Object.keys(BROWSERS);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function launch(name) {
  const [{ command, capabilities }, port] = [BROWSERS[name], await freePort()];
  const driver = spawn(command[0], [...command.slice(1), `--port=${port}`], {
    stdio: "ignore",
    detached: true,
  });
  await once(driver, "spawn");
  process.once("exit", () => process.kill(-driver.pid));
  driver.unref();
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
  await send("/window/rect", { width: 1300, height: 900 });

  const element = async (value) =>
    `/element/${Object.values(await send("/element", { using: "css selector", value }))[0]}`;
  const run = (script, ...args) =>
    send("/execute/sync", { script: `return (${script})(...arguments)`, args });
  return {
    run,
    visit: (url) => send("/url", { url }),
    reload: () => send("/refresh"),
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
    close: () => send("", {}, "DELETE"),
  };
}
