// The clock counts each second that a player has the game in sight, once.

import { expect } from "@playwright/test";
import { clickMove, clockOf, moves, newGame, play, reload, test, untilSaved, visit } from "./fixtures.js";

const seconds = async (page) => {
  const [minutes, rest] = (await clockOf(page).textContent()).split(":");
  return 60 * minutes + Number(rest);
};

/** Real time passes too, so a little less may be left. */
async function expectAbout(page, left) {
  await expect.poll(() => seconds(page)).toBeLessThanOrEqual(left);
  expect(await seconds(page)).toBeGreaterThan(left - 9);
}

const setHidden = (page, value) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);

test.describe("a game of one minute", { tag: "@page-only" }, () => {
  test.beforeEach(async ({ page, context }) => {
    await context.clock.install();
    await reload(page);
    await newGame(page, { clock: "0" });
    await play(page, "7g7f");
    await context.clock.runFor(15_000);
    await expectAbout(page, 45);
  });

  test("has the same time in a second window, and after that closes", async ({ page, context, server }) => {
    const other = await visit(context, server.url);
    await expect(clockOf(other)).not.toBeEmpty();
    await expectAbout(other, 45);
    await context.clock.runFor(15_000);
    await expectAbout(other, 30);
    await other.close({ runBeforeUnload: true });
    await expectAbout(page, 30);
    await reload(page);
    await expect(clockOf(page)).not.toBeEmpty();
    await expectAbout(page, 30);
  });

  test("is untouched by a study of it in another tab", async ({ page, context, server }) => {
    const other = await visit(context, server.url);
    await other.locator("#tab-study").click();
    await context.clock.runFor(15_000);
    await expectAbout(page, 30);
    await other.close({ runBeforeUnload: true });
    await expectAbout(page, 30);
  });

  test("loses nothing when the computer's date jumps, or it sleeps", async ({ page, context }) => {
    await context.clock.setSystemTime(Date.now() + 3_600_000);
    await context.clock.runFor(1000);
    await context.clock.fastForward(3_600_000);
    await context.clock.runFor(1000);
    await expectAbout(page, 43);
  });

  test("is not won when the server hangs", async ({ page, context }) => {
    await page.route("**/api/move", () => {});
    await clickMove(page, "9g9f");
    await context.clock.runFor(200_000);
    await expect(page.locator("#engine-away")).toContainText("not answering", { timeout: 60_000 });
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await expect(moves(page)).toHaveCount(4, { timeout: 60_000 });
    await expect(page.locator("#status")).toBeEmpty();
    await expect(clockOf(page, "top")).toHaveText(/^(1:00|0:5\d)$/);
  });

  test("waits while its tab is hidden, or closed", async ({ page, context, server }) => {
    await setHidden(page, true);
    await context.clock.runFor(100_000);
    await setHidden(page, false);
    await expectAbout(page, 45);
    await untilSaved(page);
    await page.close();
    await context.clock.runFor(100_000);
    const later = await visit(context, server.url);
    await expect(clockOf(later)).not.toBeEmpty();
    await expectAbout(later, 45);
  });

  test("gains no time by taking back, and is lost when the time is gone", async ({ page, context }) => {
    await page.locator("#take-back").click();
    await expect(moves(page)).toHaveCount(0);
    await expectAbout(page, 45);
    await clickMove(page, "2g2f");
    await expect(moves(page)).toHaveCount(2);
    await context.clock.runFor(46_000);
    await expect(page.locator("#status")).toHaveText("You lose · out of time");
    await expect(clockOf(page)).toHaveText("0:00");
    await expect(page.locator("#take-back")).toBeDisabled();
  });
});
