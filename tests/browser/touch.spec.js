// Phones, with real touch events.

import { expect } from "@playwright/test";
import { fromMenu, importText, moves, newGame, notice, play, screenshot, square, test } from "./fixtures.js";

async function swipe(page, from, to) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", from);
  for (let step = 1; step <= 8; step++)
    await touch("touchMove", {
      x: from.x + ((to.x - from.x) * step) / 8,
      y: from.y + ((to.y - from.y) * step) / 8,
    });
  await touch("touchEnd");
}

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

for (const [name, width, height] of [
  ["phone", 375, 667],
  ["small-phone", 320, 568],
  ["landscape", 667, 375],
]) {
  test.describe(name, { tag: name === "phone" ? [] : "@page-only" }, () => {
    test.use({ viewport: { width, height }, hasTouch: true, isMobile: true });

    test("the board, its steps and the piece's help are in view, and take taps and drags", async ({
      page,
    }) => {
      for (const name of ["7g", "7f"]) await square(page, name).tap({ force: true });
      await expect(square(page, "9g")).toHaveClass(/movable/);
      await swipe(page, await centreOf(square(page, "9g")), await centreOf(square(page, "9f")));
      await expect(moves(page)).toHaveCount(4);
      for (const id of ["board", "steps", "piece-help", "player-top", "player-bottom", "language"])
        await expect(page.locator(`#${id}`)).toBeInViewport({ ratio: 0.99 });
      await screenshot(page, name);
      for (const tab of ["study", "learn", "play"]) {
        await page.locator(`#tab-${tab}`).tap();
        await expect(page.locator("body")).toHaveAttribute("data-mode", tab);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
        if (tab !== "play") await screenshot(page, `${name}-${tab}`);
      }
    });

    test("a tap opens the choice of promotion, and a second there does not answer it", async ({ page }) => {
      for (const [rank, from, to, choice, piece] of [
        ["8E", "1d", "1c", "Promote", "+E"],
        ["E8", "9d", "9c", "Stay", "E"],
      ]) {
        await importText(page, `4k4/9/9/${rank}/9/9/9/9/4K4 b`);
        await expect(square(page, from)).toHaveClass(/movable/);
        for (const name of [from, to, to]) await square(page, name).tap({ force: true });
        await expect(page.locator("#promotion")).toBeVisible();
        await expect(moves(page)).toHaveCount(0);
        await page.locator("#promotion").getByRole("button", { name: choice }).tap();
        await expect(square(page, to)).toHaveAttribute("data-piece", piece);
      }
    });

    test("the list of games fits, and a review comes into view", async ({ page }) => {
      await importText(page, '[White "A player with a very long name indeed"]\n\n1. c4 g6 2. Bg7 Bxg7 0-1');
      await page.locator("#analysis-on").uncheck();
      await page.locator("#review").tap();
      await expect(page.locator("#graph")).toBeInViewport({ timeout: 60_000 });
      await page.locator("#open-library").tap();
      for (const part of ["#library .open", "#library .delete", "#save-library", "#empty-bin"])
        await expect(page.locator(part)).toBeInViewport({ ratio: 0.99 });
      await screenshot(page, `${name}-library`);
    });

    test("a long answer comes into view with its arrows", async ({ page }) => {
      await page.locator("#tab-learn").tap();
      await page.locator("#exercises button").last().tap();
      await page.locator("#puzzle-answer").tap();
      for (const part of ["#next", "#close-line"])
        await expect(page.locator(part)).toBeInViewport({ ratio: 0.9 });
    });

    test("a notice covers no button, and a tap on it only closes it", async ({ page }) => {
      await newGame(page, { clock: "6" });
      await play(page, "7g7f");
      await page.locator("#hint").tap();
      await expect(page.locator("#notice")).toBeVisible();
      const overlaps = await page.locator("#notice").evaluate((notice) => {
        const { left, right, top, bottom } = notice.getBoundingClientRect();
        const boxes = [...document.querySelectorAll("button, time")].map((one) =>
          one.getBoundingClientRect(),
        );
        return boxes.filter(
          (box) => box.left < right && box.right > left && box.top < bottom && box.bottom > top,
        );
      });
      expect(overlaps).toEqual([]);
      await page.locator("#notice").tap();
      await expect(notice(page)).toBeHidden();
      await expect(moves(page)).toHaveCount(2);
      const who = page.locator("#player-bottom .who");
      expect(await who.evaluate((row) => row.scrollWidth <= row.clientWidth)).toBe(true);
    });

    test("the board stays in sight while the panels are scrolled", async ({ page }) => {
      await page.locator("#tab-learn").tap();
      const top = async () => (await page.locator("#puzzle").boundingBox()).y;
      const before = await top();
      const { x, y } = await centreOf(page.locator("#panels"));
      await swipe(page, { x, y: y + 60 }, { x, y: y - 60 });
      await expect.poll(top).toBeLessThan(before - 80);
      await importText(page, "startpos moves 7g7f 3c3d");
      await moves(page).first().tap();
      await expect(page.locator("#board")).toBeInViewport({ ratio: 0.99 });
      await fromMenu(page, "edit");
      await page.locator("#palette > button").last().tap();
      await expect(page.locator("#board")).toBeInViewport({ ratio: 0.99 });
    });
  });
}
