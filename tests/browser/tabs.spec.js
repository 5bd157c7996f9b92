// Several tabs, the browser's history and other people's addresses. Looking changes nothing.

import { expect } from "@playwright/test";
import {
  clickMove,
  clockOf,
  fromMenu,
  importText,
  library,
  moves,
  newGame,
  notice,
  play,
  reload,
  resign,
  storedItems,
  test,
  untilSaved,
  visit,
} from "./fixtures.js";

test.describe("tabs", { tag: "@page-only" }, () => {
  test("undoing in one tab leaves what another has added", async ({ page, context }) => {
    await page.locator("#tab-study").click();
    await clickMove(page, "7g7f");
    await expect(page).toHaveURL(/7g7f&study=/);
    const other = await visit(context, page.url());
    for (const move of ["3c3d", "2g2f"]) await clickMove(other, move);
    await expect(moves(page)).toHaveCount(3);
    for (const key of ["Control+Z", "Control+Y"]) await page.keyboard.press(key);
    await moves(page).last().click();
    await clickMove(page, "8c8d");
    await page.locator("#undo").click();
    await expect(page.locator("#undo")).toBeDisabled();
    await untilSaved(page);
    for (const tab of [page, other]) await expect(moves(tab)).toHaveCount(3);
    expect(await storedItems(page)).toHaveLength(1);
  });

  test("two tabs that change one study at once keep both versions, and say so", async ({ page, context }) => {
    await importText(page, "startpos moves 7g7f");
    await expect(page).toHaveURL(/7g7f&study=/);
    await context.addInitScript(() =>
      Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }),
    );
    const deaf = await visit(context, page.url());
    await page.locator("#comment").fill("first");
    await untilSaved(page);
    await deaf.locator("#comment").fill("second");
    await expect(deaf.locator("#notice")).toContainText("both versions are kept");
    await expect(deaf.locator("#comment")).toHaveValue("second");
    await expect(page.locator("#comment")).toHaveValue("first");
    await expect(await library(page)).toHaveCount(2);
  });

  test("Back shows a timed game as it stands, and none that was erased", async ({
    page,
    context,
    server,
  }) => {
    await newGame(page, { clock: "3" });
    await play(page, "7g7f");
    await page.goto(`${server.url}icon.svg`);
    const other = await visit(context, server.url);
    await play(other, "9g9f");
    await untilSaved(other);
    await page.goBack();
    await expect(moves(page)).toHaveText(await moves(other).allTextContents());
    await expect(page.locator('.move[aria-current="true"]')).toContainText("4.");

    await page.goto(`${server.url}icon.svg`);
    await (await library(other)).locator(".delete").click();
    await other.locator("#empty-bin").click();
    await other.locator("#confirm").click();
    await expect(other.locator("#library li")).toHaveCount(0);
    await page.goBack();
    await expect(page.locator("#move-list .empty")).toBeVisible();
    await untilSaved(page);
    expect(await storedItems(page)).toEqual([]);
  });

  test("no address, reload or new tab touches a paused game", async ({ page, context, server }) => {
    await newGame(page, { clock: "0" });
    await play(page, "7g7f");
    await expect(clockOf(page)).toHaveText("0:59");
    await page.locator("#tab-learn").click();
    await untilSaved(page);
    const before = await storedItems(page);
    for (const address of ["#startpos_moves_7g7f", "#startpos_moves_2g2f&study=nobody"]) {
      const other = await visit(context, server.url + address);
      await expect(other.locator("body")).toHaveAttribute("data-mode", "study");
      await reload(other);
      await untilSaved(other);
    }
    await reload(page);
    await untilSaved(page);
    expect(await storedItems(page)).toEqual(before);
  });

  test("someone's address whose moves start a game of ours is a new study", async ({
    page,
    context,
    server,
  }) => {
    await play(page, "7g7f");
    await resign(page);
    await untilSaved(page);
    const [game] = await storedItems(page);
    const other = await visit(context, `${server.url}#startpos_moves_7g7f`);
    await clickMove(other, "9a9b");
    await untilSaved(other);
    const items = await storedItems(page);
    expect(items).toHaveLength(2);
    expect(items).toContainEqual(game);
  });

  test("a new tab opens the game under way, though an old one was annotated last", async ({
    page,
    context,
    server,
  }) => {
    await play(page, "7g7f");
    await resign(page);
    await page.locator("#play-again").click();
    await play(page, "2g2f");
    await (await library(page)).last().locator(".open").click();
    await page.locator("#tab-study").click();
    await page.locator("#comment").fill("an old game");
    await untilSaved(page);
    await play(await visit(context, server.url), "2f2e");
  });

  test("a move in Play leaves the Study tab as it is", async ({ page }) => {
    await importText(page, "startpos moves 5g5f");
    await page.locator("#tab-play").click();
    await play(page, "7g7f");
    await page.locator("#tab-study").click();
    await expect(moves(page)).toHaveText(["1.P-5f"]);
    await fromMenu(page, "study-the-game");
    await expect(moves(page)).toHaveCount(2);
  });
});

test("a tab says that its game has been deleted in another @page-only", async ({ page, context, server }) => {
  await play(page, "7g7f");
  const other = await visit(context, server.url);
  await (await library(other)).locator(".delete").click();
  await expect(page.locator("#notice")).toContainText("deleted in another tab");
  await expect(notice(other)).toBeHidden();
});
