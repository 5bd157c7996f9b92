// No game is lost, and none gets moves that were not played.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  clickMove,
  exported,
  importText,
  inProject,
  library,
  moves,
  newGame,
  paste,
  play,
  resign,
  screenshot,
  square,
  test,
  visit,
  reload,
} from "./fixtures.js";

const stored = (name) => readFileSync(inProject(`tests/data/${name}`), "utf8");

test("a game in one tab outlives a study in another", async ({ page, context, server }) => {
  await play(page, "7g7f");
  const other = await visit(context, server.url);
  await importText(other, "startpos moves 2g2f");
  await play(page, "9g9f");
  const game = await moves(page).allTextContents();
  await page.close();
  await clickMove(other, "3c3d");
  await other.close();

  const later = await visit(context, server.url);
  await expect(moves(later)).toHaveText(game);
  await later.locator("#tab-study").click();
  await expect(later.locator(".move")).toHaveText(["1.P-2f", "2.P-3d"]);
});

test("two tabs with the same game follow each other, and the engine answers once @page-only", async ({
  page,
  context,
  server,
}) => {
  await play(page, "7g7f");
  const other = await visit(context, server.url);
  await play(other, "9g9f");
  await expect(moves(page)).toHaveText(await moves(other).allTextContents());
  await play(page, "1g1f");
  await newGame(other);
  await play(other, "2g2f");
  await reload(page);
  await page.locator("#tab-study").click();
  await expect(page.locator(".move")).toHaveCount(6);
  await expect(await library(page)).toHaveCount(2);
});

test("an older address goes to that place, and replaces nothing", async ({ page, context }) => {
  await play(page, "7g7f");
  const older = page.url();
  await play(page, "9g9f");
  await page.goto(older);
  await expect(page.locator('.move[aria-current="true"]')).toContainText("2.");
  await expect(moves(page)).toHaveCount(4);

  await importText(page, "1. h4 {first} g6 (1... b6 {aside}) 2. h5 *");
  await page.locator(".variations .move").click();
  const other = await visit(context, page.url());
  await expect(other.locator("#comment")).toHaveValue("aside");
  await expect(other.locator(".move")).toHaveCount(4);

  await other.goto(older.replace(/#.*/, "#startpos_moves_5g5f&bare-king"));
  await expect(other.locator(".move")).toHaveText(["1.P-5f"]);
  await expect(other.locator("#rules")).toHaveValue("bare-king");
  await other.locator("#tab-play").click();
  await expect(moves(other)).toHaveCount(4);
});

test("pasting or editing a position leaves the game to go on", async ({ page }) => {
  await play(page, "7g7f");
  await paste(page, "4k4/9/9/9/9/9/9/4G4/4K4 b");
  await expect(square(page, "5h")).toHaveAttribute("data-piece", "G");
  await page.locator("#edit").click();
  await page.locator("#edit-done").click();
  await expect(page.locator("body")).toHaveAttribute("data-mode", "study");
  await page.locator("#tab-play").click();
  await play(page, "9g9f");
  await expect(moves(page)).toHaveCount(4);
  await expect(await library(page)).toHaveCount(3);
});

test("a try after a record's end is a variation, and comes back as one", async ({ page }) => {
  await importText(page, '[Result "1-0"]\n\n1. c4 g6 1-0');
  await clickMove(page, "2g2f");
  const [pgn, kif] = [await exported(page, "pgn"), await exported(page, "kif")];
  expect(pgn).toMatch(/\[Result "1-0"\][\s\S]*1\. c4 g6 \( 1\.\.\. g6 2\. h4 \)[^(]* 1-0/);
  expect(await exported(page, "usi")).toBe("position startpos moves 7g7f 3c3d\n");
  for (const text of [kif, pgn]) {
    await importText(page, text);
    await expect(page.locator("#import-dialog")).toBeHidden();
    await expect(page.locator(".variations .move")).toHaveText("3.P-2f");
  }

  await page.locator(".variations .move").click();
  await page.locator("#make-main").click();
  await expect(moves(page)).toHaveCount(3);
  await (await library(page)).nth(1).locator(".open").click();
  expect(await exported(page, "pgn")).toBe(pgn);
});

test("after resigning, a review and a take-back, the game has only the moves played", async ({ page }) => {
  await newGame(page, { level: 10 });
  await play(page, "7g7f", "8h3c+");
  const game = (await moves(page).allTextContents()).slice(0, 2);
  await resign(page);
  await page.locator("#result-review").click();
  await expect(page.locator(".variations").first()).toBeAttached({ timeout: 60_000 });
  await page.locator("#tab-play").click();
  await page.locator("#take-back").click();
  await page.locator("#last").click();
  await expect(page.locator(".move")).toHaveText(game);
  await page.locator("#tab-study").click();
  expect((await exported(page, "usi")).split(" ")).toHaveLength(5);
  await expect(await library(page)).toContainText([/Moves: 2 · In play/, /Moves: 4 · You lose/]);
});

test("the list reopens, exports, deletes and restores @page-only", async ({ page }) => {
  await play(page, "7g7f");
  await importText(page, '[White "Sente"]\n\n1. h4 *');
  let rows = await library(page);
  await rows.nth(1).locator(".export").click();
  await expect(page.locator("#export-text")).toHaveValue(/７六歩/);
  await page.keyboard.press("Escape");
  await rows.nth(1).locator(".delete").click();
  await screenshot(page, "library");
  await reload(page);
  await page.locator("#tab-play").click();
  await expect(moves(page)).toHaveCount(0);
  rows = await library(page);
  await rows.nth(1).getByText("Restore").click();
  await rows.nth(0).getByText("Delete").click();
  await page.locator("#empty-bin").dblclick();
  await expect(rows).toHaveCount(1);
  await rows.locator(".open").click();
  await play(page, "9g9f");
});

test("full storage is announced @page-only", async ({ page }) => {
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 8; key++) {
      try {
        localStorage.setItem(key, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await play(page, "7g7f");
  await expect(page.locator("#notice")).toContainText("storage is full");
});

test("what version 1 saved opens whole, once, with its address", async ({ page, context, server }) => {
  const study = JSON.parse(stored("v1/browser-study.json"));
  await page.evaluate(
    ([game, study]) => {
      localStorage.setItem("taishi", game);
      sessionStorage.setItem("taishi", study);
    },
    [stored("v1/browser.json"), JSON.stringify(study)],
  );
  for (const _ of ["migrated", "reloaded"]) {
    await reload(page);
    await expect(page.locator(".move")).toHaveCount(study.tree.nodes.length - 1);
    await expect(page.locator("#graph circle")).toHaveCount(
      study.ratings.reduce((sum, one) => sum + one.inaccuracies + one.mistakes + one.blunders, 0),
    );
    await expect(page.locator("#player-bottom b")).toHaveText("Sente");
  }
  expect(await exported(page, "pgn")).toMatch(/1\. c4 \{first\}[\s\S]*0-1/);

  const later = await visit(context, `${server.url}#startpos_moves_7g7f_3c3d`);
  await expect(moves(later)).toHaveText(["1.P-7f", "2.P-3d"]);
  await expect(later.locator("#player-top b")).toHaveText("Taishi, level 7");
  await expect(later.locator("#player-bottom time")).toHaveText(/^9:5\d$/);
  await expect(await library(later)).toHaveCount(2);
});

test("what version 2 saved opens @page-only", async ({ page, context, server }) => {
  await page.evaluate((saved) => Object.assign(localStorage, JSON.parse(saved)), stored("v2/browser.json"));
  const later = await visit(context, server.url);
  await expect(later.locator("#status")).toHaveText("You lose · resignation");
  await expect(moves(later).nth(2)).toHaveAttribute("data-mark", "??");
});
