// No game is lost, and none gets moves that were not played.

import { writeFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import {
  clickMove,
  fromMenu,
  exported,
  importText,
  downloaded,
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
  untilSaved,
  visit,
  reload,
} from "./fixtures.js";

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
  await untilSaved(other);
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
  await expect(page).toHaveURL(/7g7f_\w{4}&game=/);
  const older = page.url();
  await play(page, "9g9f");
  await page.goto(older);
  await expect(page.locator('.move[aria-current="true"]')).toContainText("2.");
  await expect(moves(page)).toHaveCount(4);

  await importText(page, "1. h4 {first} g6 (1... b6 {aside}) 2. h5 *");
  await page.locator(".variations .move").click();
  await expect(page).toHaveURL(/8c8d&study=/);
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
  await fromMenu(page, "edit");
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
  await page.locator("#confirm").click();
  await expect(rows).toHaveCount(1);
  await rows.locator(".open").click();
  await expect(moves(page)).toHaveCount(2);
  await play(page, "9g9f");
});

test("nothing done in Study changes a game that is under way @page-only", async ({ page }) => {
  await play(page, "7g7f");
  await page.locator("#tab-study").click();
  await fromMenu(page, "open-details");
  await page.locator("#name-black").fill("Somebody");
  await page.locator("#details-done").click();
  await clickMove(page, "2g2f");
  await expect(page.locator("#player-bottom b")).toHaveText("Somebody");
  await expect(moves(page)).toHaveCount(3);
  await page.locator("#tab-play").click();
  await expect(page.locator("#player-bottom b")).toHaveText("You");
  await expect(moves(page)).toHaveCount(2);
});

test("a game is exported with its date, under a name of its own @page-only", async ({
  page,
  context,
  server,
}) => {
  await context.clock.setFixedTime(new Date(2031, 3, 5, 13, 20));
  const later = await visit(context, server.url);
  await page.close();
  await play(later, "7g7f");
  await resign(later);
  await context.clock.setFixedTime(new Date(2032, 0, 1));
  await later.locator("#tab-study").click();
  await later.locator("#comment").fill("touched later");
  await fromMenu(later, "open-export");
  const { name, text } = await downloaded(later, "#download");
  expect(name).toMatch(/^2031-04-05-You-Taishi-level-3-\w{4}\.kifu$/);
  expect(text).toContain("開始日時：2031/04/05 13:20:00");
  await later.keyboard.press("Escape");
  await expect(await library(later)).toContainText(["Apr 5, 2031"]);
});

test("every game of every dropped file is imported, and a bad one is named", async ({ page, context }) => {
  const games =
    '[White "One"]\n\n1. c4 *\n\n[White "Bad"]\n\n1. c5 *\n\n[White "Two"]\n[Date "2020.02.03"]\n\n1. h4 *\n';
  const path = test.info().outputPath("several.pgn");
  await writeFile(path, games);
  const data = { items: [], files: [path, inProject("tests/data/study.kifu")], dragOperationsMask: 1 };
  const session = await context.newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  await expect(page.locator("#import-error")).toContainText(
    /3 games are imported[\s\S]*several.pgn: line 7: c5 is illegal/,
  );
  await page.keyboard.press("Escape");
  await expect(await library(page)).toHaveCount(3);
  await page.locator("#search").fill("２０２０-02 two");
  await expect(page.locator("#library li")).toHaveText([/Two.*Feb 3, 2020 ·/]);
});

test.describe("the list", { tag: "@page-only" }, () => {
  test.use({ timezoneId: "Pacific/Kiritimati" });
  const games = [
    ["One", "2026.12.26"],
    ["Two", "2026.12.02"],
    ["Old", "1998.??.??"],
  ].map(([name, date]) => `[White "${name}"]\n[Date "${date}"]\n\n1. c4 {by ${name}} *\n`);

  test("finds a day, and shows only the known parts of a date", async ({ page }) => {
    await importText(page, games.join("\n"));
    const rows = await library(page);
    await expect(rows.locator("small")).toHaveText([/^Dec 26, 2026 ·/, /^Dec 2, 2026 ·/, /^1998 ·/]);
    await page.locator("#search").fill("Dec 26");
    await expect(rows).toHaveText([/One/]);
  });

  test("exports what it shows as one PGN, and deletes it at once", async ({ page }) => {
    await importText(page, games.join("\n"));
    const rows = await library(page);
    await page.locator("#search").fill("2026");
    const { name, text } = await downloaded(page, "#export-listed");
    expect([name.endsWith(".pgn"), text.match(/by \w+/g)]).toEqual([true, ["by One", "by Two"]]);
    await page.locator("#delete-listed").click();
    await page.locator("#confirm").click();
    await page.locator("#search").fill("");
    await expect(rows.locator(".delete")).toHaveText(["Restore", "Restore", "Delete"]);
    await page.keyboard.press("Escape");
    await paste(page, text);
    await expect(page.locator("#notice")).toContainText("2 games are imported");
  });
});

test("a game that comes back from its own export is not doubled, unless it has more @page-only", async ({
  page,
}) => {
  await newGame(page, { clock: "0" });
  await play(page, "7g7f");
  await resign(page);
  await page.locator("#tab-study").click();
  const pgn = await exported(page, "pgn");
  await importText(page, pgn);
  await expect(page.locator("#notice")).toHaveText("Under Games already, and not added again: 1.");
  await importText(page, pgn.replace("1. c4", "1. c4!"));
  await expect(await library(page)).toHaveCount(2);
});

test("a copy says what it is, and erasing keeps to the search @page-only", async ({ page }) => {
  await play(page, "7g7f");
  await resign(page);
  await page.locator("#take-back").click();
  await expect(page.locator("#notice")).toContainText("This is now a copy");
  const rows = await library(page);
  const month = new Date().toLocaleString("en", { month: "long" });
  for (const [query, count] of Object.entries({ lost: 1, "0-1": 1, "1-0": 0, won: 0, copy: 1, [month]: 2 })) {
    await page.locator("#search").fill(query);
    await expect(rows).toHaveCount(count);
  }
  for (const id of ["delete-listed", "confirm"]) await page.locator(`#${id}`).click();
  await page.keyboard.press("Escape");
  await expect(page.locator("#library-dialog")).toBeHidden();

  await library(page);
  await page.locator("#search").fill("copy");
  await page.locator("#empty-bin").click();
  await expect(page.locator("#question")).toContainText("(1)");
  await page.locator("#confirm").click();
  await page.locator("#search").fill("");
  await expect(rows).toHaveText([/You lose/]);
});

test("a link to a board can be imported @page-only", async ({ page }) => {
  await importText(page, "https://example.org/taishi/#startpos_moves_7g7f_3c3d");
  await expect(moves(page)).toHaveCount(2);
});
