// Phones, with real touch events.

import { expect } from "@playwright/test";
import { importText, moves, screenshot, square, test } from "./fixtures.js";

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

    test("a swipe scrolls the rules", async ({ page }) => {
      await page.locator("#tab-learn").tap();
      const top = async () => (await page.locator("#piece-guide").boundingBox()).y;
      const before = await top();
      await swipe(page, { x: width / 3, y: 0.7 * height }, { x: width / 3, y: 0.3 * height });
      await expect.poll(top).toBeLessThan(before - 80);
    });
  });
}
