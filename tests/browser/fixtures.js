import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

async function serve(port) {
  const binary = process.env.TAISHI ?? inProject("target/debug/taishi");
  const child = spawn(binary, ["serve", "--port", port], { stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(child.stdout, "data");
  return { url: String(line).trim(), stop: () => child.kill("SIGKILL") && once(child, "exit") };
}

export const test = base.extend({
  server: async ({ browserName: _ }, use) => {
    const server = await serve("0");
    server.start = async () => Object.assign(server, await serve(new URL(server.url).port));
    await use(server);
    await server.stop();
  },
  // Every test also checks that no script fails, and that nothing is loaded from elsewhere.
  page: async ({ page, server }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().includes(server.url) || faults.push(request.url()));
    await page.goto(server.url);
    await expect(square(page, "5h")).toHaveAttribute("data-piece", "E");
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const square = (page, name) => page.locator(`[data-square="${name}"]`);
export const moves = (page) => page.locator("#move-list > .move");
export const screenshot = (page, name) =>
  page.screenshot({ path: inProject(`tests/browser/screenshots/${name}.png`), animations: "disabled" });

export async function clickMove(page, move) {
  await square(page, move.slice(0, 2)).click();
  await square(page, move.slice(2, 4)).click();
  const choices = page.locator("#promotion button");
  if (await choices.first().isVisible()) await choices.nth(move.endsWith("+") ? 0 : 1).click();
}

export async function newGame(page, { level = 1, ...choices } = {}) {
  await page.locator("#tab-play").click();
  await page.locator("#new-game").click();
  await page.locator("#new-level").fill(String(level));
  for (const [name, value] of Object.entries(choices)) await page.locator(`#new-${name}`).selectOption(value);
  await page.locator("#new-begin").click();
}

export async function importText(page, text) {
  await page.locator("#tab-study").click();
  await page.locator("#open-import").click();
  await page.locator("#import-text").fill(text);
  await page.locator("#import").click();
}
