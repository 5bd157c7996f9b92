// What only the static site does.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { exported, moves, onlyOn, play, SITE, test, visit } from "./fixtures.js";

test.beforeEach(() => onlyOn("site"));

test("it works with its host gone, after one visit", async ({ page, context, server }) => {
  await page.evaluate(() => navigator.serviceWorker.ready);
  await server.stop();
  await page.close();
  const later = await visit(context, server.url);
  await play(later, "7g7f");
  await later.locator("#tab-study").click();
  await expect(later.locator("#arrows path")).toHaveCount(3);
  expect(await exported(later, "kif")).toContain("７六歩");
});

test("a search that is no longer wanted makes room for the next", async ({ page }) => {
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

test("the example runs", async ({ page, server }) => {
  await page.goto(`${server.url}engine/example.html`);
  await expect(page.locator("body")).toHaveText(/^Of 26 moves, Taishi plays \d\w\d\w\.$/);
});

test("the download is under 5 MB, compressed", () => {
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const sizes = files.map(({ parentPath, name }) => gzipSync(readFileSync(join(parentPath, name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(5e6);
});
