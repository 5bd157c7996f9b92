import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const TAISHI = process.env.TAISHI ?? inProject("target/debug/taishi");
export const SITE = process.env.SITE ?? inProject("target/site");

export async function serve(port) {
  const child = spawn(TAISHI, ["serve", "--port", port], { stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(child.stdout, "data");
  return { url: String(line).trim(), stop: () => child.kill("SIGKILL") && once(child, "exit") };
}

/** The plainest of static hosts: a sub-path, no special header, and no type for WebAssembly. */
export async function host(port, folder = SITE, headers = {}) {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = createServer(async (request, response) => {
    const [, path] = /^\/some\/path\/([^?]*)/.exec(request.url) ?? [];
    const body = await readFile(join(folder, path === "" ? "index.html" : String(path))).catch(() => null);
    const type = types[extname(path || "index.html")] ?? "application/octet-stream";
    response
      .writeHead(body ? 200 : 404, { "Content-Type": type, "Cache-Control": "no-store", ...headers })
      .end(body);
  });
  await once(server.listen(Number(port), "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/some/path/`,
    stop: () => server.close().closeAllConnections(),
  };
}

const untilDrawn = (page) => expect(page.locator(".square[data-square]")).toHaveCount(81);

export async function visit(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await untilDrawn(page);
  return page;
}

export async function reload(page) {
  await page.reload();
  await untilDrawn(page);
}

/** Live analysis keeps a core busy for as long as Study is open, so only the tests with its tag start with it. */
function startWithoutAnalysis() {
  if (location.protocol === "http:") localStorage["taishi:preferences"] ??= '{"version":2,"analysis":false}';
}

export const test = base.extend({
  server: async ({ browserName: _ }, use, { project }) => {
    const start = project.name === "site" ? host : serve;
    const server = await start("0");
    server.start = async () => Object.assign(server, await start(new URL(server.url).port));
    await use(server);
    await server.stop();
  },
  // Every test also checks that no script fails, and that nothing is loaded from elsewhere.
  page: async ({ context, server }, use, { tags }) => {
    if (!tags.includes("@analysis")) await context.addInitScript(startWithoutAnalysis);
    const [faults, { origin }] = [[], new URL(server.url)];
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("request", (request) => request.url().includes(origin) || faults.push(request.url()));
    const page = await visit(context, server.url);
    await expect(square(page, "5h")).toHaveAttribute("data-piece", "E");
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const onlyOn = (name) => test.skip(test.info().project.name !== name);

export const square = (page, name) => page.locator(`[data-square="${name}"]`);
export const moves = (page) => page.locator("#move-list > .move");
/** The notice, unless it is the news that the site works offline, which may come at any moment. */
export const notice = (page) => page.locator("#notice", { hasNotText: /offline|オフライン/ });
export const screenshot = (page, name) =>
  page.screenshot({ path: inProject(`tests/browser/screenshots/${name}.png`), animations: "disabled" });

export async function clickMove(page, move) {
  await expect(square(page, move.slice(0, 2))).toHaveClass(/movable/);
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
  await expect(page.locator("#new-game-dialog")).toBeHidden();
}

export async function importText(page, text) {
  await page.locator("#tab-study").click();
  await page.locator("#open-import").click();
  await page.locator("#import-text").fill(text);
  await page.locator("#import").click();
  await expect(page.locator("#import-dialog:not([open]), #import-error:not(:empty)").first()).toBeAttached();
}

export async function fromMenu(page, id) {
  await page.locator("#open-menu").click();
  await page.locator(`#${id}`).click();
}

export async function chooseRules(page, rules) {
  await page.locator("#open-menu").click();
  await page.locator("#rules").selectOption(rules);
}

export async function review(page) {
  await page.locator("#analysis-on").uncheck();
  await page.locator("#review").click();
  await expect(page.locator("#accuracy")).toContainText("% accuracy", { timeout: 90_000 });
  await expect(page.locator("#review")).toHaveText("Review game", { timeout: 90_000 });
}

export async function exported(page, format) {
  await fromMenu(page, "open-export");
  await page.locator("#export-format").selectOption(format);
  await expect(page.locator("#copy")).toBeEnabled();
  const text = await page.locator("#export-text").inputValue();
  await page.keyboard.press("Escape");
  return text;
}

/** Plays moves against the engine, each after its reply. */
export async function play(page, ...own) {
  for (const move of own) {
    const count = await moves(page).count();
    await clickMove(page, move);
    await expect(moves(page)).toHaveCount(count + 2);
  }
}

export async function resign(page) {
  await page.locator("#resign").click();
  await page.locator("#confirm").click();
  await expect(page.locator("#status")).toHaveText("You lose · resignation");
}

export async function library(page) {
  await page.locator("#open-library").click();
  return page.locator("#library li");
}

export async function downloaded(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator(trigger).click()]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
}

/** Waits until the page has nothing left to store. */
export const untilSaved = (page) =>
  page.evaluate(async () => (await import("./storage/library.js")).library.save());

/** The text of each item in the database, read with none of the page's code. */
export const storedItems = (page) =>
  page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await result(indexedDB.open("taishi"));
    const texts = await result(database.transaction("items").objectStore("items").getAll());
    database.close();
    return texts.map((text) => JSON.parse(text));
  });

export const restore = (page, text) =>
  page
    .locator("#library-file")
    .setInputFiles({ name: "games.json", mimeType: "application/json", buffer: Buffer.from(text) });

/** The file that "Save all to a file" gives. It leaves the list of games open. */
export async function savedFile(page) {
  if (await page.locator("#library-dialog").isHidden()) await library(page);
  return (await downloaded(page, "#save-library")).text;
}

export const clockOf = (page, place = "bottom") => page.locator(`#player-${place} time`);

export const paste = (page, text) =>
  page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
