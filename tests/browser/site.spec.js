// What only the static site does.

import { appendFileSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { exported, host, moves, onlyOn, play, SITE, test, visit } from "./fixtures.js";

test.beforeEach(() => onlyOn("site"));

test("it works with its host gone, after one visit @analysis", async ({ page, context, server }) => {
  await expect(page.locator("#notice")).toContainText("ready to work offline");
  await server.stop();
  await page.close();
  const later = await visit(context, server.url);
  await play(later, "7g7f");
  await later.locator("#tab-study").click();
  await expect(later.locator("#arrows path")).toHaveCount(3);
  expect(await exported(later, "kif")).toContain("７六歩");
});

test("a search that is no longer wanted makes room for the next @analysis", async ({ page }) => {
  await play(page, "7g7f");
  await page.locator("#tab-study").click();
  // There are two workers, and an analysis would keep one for five minutes.
  for (const id of ["previous", "next", "previous", "previous", "next"]) {
    await expect(page.locator("#arrows path")).toHaveCount(3);
    await page.locator(`#${id}`).click();
  }
  await expect(page.locator("#arrows path")).toHaveCount(3);
  await expect(moves(page)).toHaveCount(2);
});

for (const file of ["worker.js", "bindings_bg.wasm"])
  test(`it says when ${file} cannot be loaded, and starts once it can`, async ({ browser, server }) => {
    const context = await browser.newContext({ serviceWorkers: "block" });
    await context.route(`**/${file}`, (route) => route.abort());
    const page = await context.newPage();
    await page.goto(server.url, { waitUntil: "commit" });
    await expect(page.locator("#engine-away")).toContainText("engine cannot be loaded");
    await expect(page.locator("#loading")).toBeVisible();
    await context.unrouteAll();
    await play(page, "7g7f");
    await expect(page.locator("#standing")).toBeEmpty();
    await context.close();
  });

test("it offers a new version, and keeps the game through it", async ({ browser }) => {
  const folder = test.info().outputPath("site");
  cpSync(SITE, folder, { recursive: true });
  const [own, context] = [await host("0", folder), await browser.newContext()];
  const page = await visit(context, own.url);
  await page.evaluate(() => navigator.serviceWorker.ready);
  await play(page, "7g7f");
  await expect(page.locator("#update")).toHaveCount(0);
  appendFileSync(join(folder, "offline.js"), "// changed\n");
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await Promise.all([page.waitForEvent("load"), page.locator("#update button").click()]);
  await expect(moves(page)).toHaveCount(2);
  await expect(page.locator("#update")).toHaveCount(0);
  await context.close();
  own.stop();
});

test("the example runs", async ({ page, server }) => {
  await page.goto(`${server.url}engine/example.html`);
  await expect(page.locator("body")).toHaveText(/^Of 26 moves, Taishi plays \d\w\d\w\.$/);
});

test("the download is under 5 MB, compressed", () => {
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const sizes = files.map(({ parentPath, name }) => gzipSync(readFileSync(join(parentPath, name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(5e6);
});
