// The clock counts each second that a player has the game in sight, once.

import { expect } from "@playwright/test";
import {
  clickMove,
  clockOf,
  importText,
  moves,
  newGame,
  play,
  reload,
  test,
  untilSaved,
  visit,
} from "./fixtures.js";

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
    await context.clock.fastForward(15_000);
    await expectAbout(page, 45);
  });

  test("has the same time in a second window, and after that closes", async ({ page, context, server }) => {
    const other = await visit(context, server.url);
    await expect(clockOf(other)).not.toBeEmpty();
    await expectAbout(other, 45);
    await context.clock.fastForward(15_000);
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
    await context.clock.fastForward(15_000);
    await expectAbout(page, 30);
    await other.close({ runBeforeUnload: true });
    await expectAbout(page, 30);
  });

  test("is not started by the address of a study with its moves", async ({ page, context }) => {
    await expect(page).toHaveURL(/7g7f_\w{4}&/);
    const [line, game] = page.url().split("&game=");
    await importText(page, line.split("#")[1].replaceAll("_", " "));
    // The Study tab first shows the game itself.
    await expect(page).toHaveURL(new RegExp(`&study=(?!${game})`));
    const address = page.url();
    await untilSaved(page);
    for (const url of [address, line]) {
      const other = await visit(context, url);
      await expect(other).toHaveURL(address);
      await context.clock.fastForward(100_000);
    }
    await page.locator("#tab-play").click();
    await expect(clockOf(page)).not.toBeEmpty();
    await expectAbout(page, 45);
  });

  test("waits while its tab is hidden, or closed", async ({ page, context, server }) => {
    await setHidden(page, true);
    await context.clock.fastForward(100_000);
    await setHidden(page, false);
    await expectAbout(page, 45);
    await untilSaved(page);
    await page.close();
    await context.clock.fastForward(100_000);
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
    await context.clock.fastForward(46_000);
    await expect(page.locator("#status")).toHaveText("You lose · out of time");
    await expect(clockOf(page)).toHaveText("0:00");
    await expect(page.locator("#take-back")).toBeDisabled();
  });
});
