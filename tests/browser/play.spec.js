import { expect } from "@playwright/test";
import { clickMove, importText, moves, newGame, screenshot, square, test } from "./fixtures.js";

const yourMove = (page) => expect(page.locator("#player-bottom .state")).toContainText("Your move");

test("a whole game against level 1", async ({ page, server }) => {
  await newGame(page);
  for (let played = 0; !(await page.locator("#status").textContent()); played += 2) {
    const position = new URL(page.url()).hash.slice(1).replaceAll("_", " ");
    const advice = await page.request.post(`${server.url}api/move`, {
      data: { position, rules: "standard", clock: [0, 0, 450] },
    });
    await clickMove(page, (await advice.json()).lines[0].moves[0].move);
    await expect(
      page
        .locator("#status:not(:empty)")
        .or(moves(page).nth(played + 1))
        .first(),
    ).toBeAttached();
    if (played === 10) await screenshot(page, "play");
  }
  await expect(page.locator("#status")).toHaveText(/Black \(sente\) wins · (checkmate|no legal move)/);
});

test("the elephant promotes, and the game outlives the king", async ({ page }) => {
  // Black's promotion answers the check, and White's best reply is to take the king.
  await importText(page, "4r3k/9/9/E8/9/9/9/9/4K4 b - 1");
  await expect(square(page, "5i")).toHaveClass(/check/);
  await newGame(page, { level: 20, start: "current" });
  await yourMove(page);
  await clickMove(page, "9d8c+");
  await expect(square(page, "8c")).toHaveAttribute("data-piece", "+E");
  await expect(square(page, "5i")).toHaveAttribute("data-piece", "+r");
  await yourMove(page);
  await clickMove(page, "8c8d");
  await expect(moves(page)).toHaveCount(4);
  await expect(page.locator("#status")).toBeEmpty();
});

test("a reload and a restart of the server lose nothing", async ({ page, server }) => {
  await newGame(page, { side: "white", clock: "4", start: "rook" });
  await expect(square(page, "8b")).toHaveAttribute("data-piece", "");
  await square(page, "3c").dragTo(square(page, "3d"));
  await expect(moves(page)).toHaveCount(2);
  const before = await moves(page).allTextContents();
  await page.reload();
  await expect(moves(page)).toHaveText(before);
  await expect(page.locator("#player-bottom time")).toHaveText(/^9:5\d$/);

  await server.stop();
  await clickMove(page, "9c9d");
  await expect(page.locator("#notice")).toContainText("not answering");
  await server.start();
  await expect(moves(page)).toHaveCount(4);
  await expect(page.locator("#notice")).toBeHidden();
});

test("hint, take back, flip, resign, and losing on time", async ({ page }) => {
  await page.locator("#hint").click();
  await expect(page.locator("#arrows path")).toHaveCount(1);
  await clickMove(page, "7g7f");
  await expect(moves(page)).toHaveCount(2);
  await page.locator("#take-back").click();
  await expect(square(page, "7g")).toHaveAttribute("data-piece", "P");
  await page.locator("#flip").click();
  await expect(page.locator(".square").first()).toHaveAttribute("data-square", "1i");
  await page.getByRole("button", { name: "Resign", exact: true }).click();
  await page.getByRole("button", { name: "Really resign?" }).click();
  await expect(page.locator("#status")).toHaveText("White (gote) wins · resignation");

  await page.clock.install();
  await page.reload();
  await newGame(page, { clock: "0" });
  await clickMove(page, "7g7f");
  await expect(moves(page)).toHaveCount(2);
  await page.clock.fastForward(61_000);
  await expect(page.locator("#status")).toHaveText("White (gote) wins · out of time");
});

test("the keyboard alone plays a move and steps through the game", async ({ page }) => {
  while (!(await page.locator(".square:focus").count())) await page.keyboard.press("Tab");
  for (const key of ["ArrowLeft", "ArrowLeft", "Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(moves(page).first()).toContainText("P-7f");
  await expect(moves(page)).toHaveCount(2);
  for (const key of ["Tab", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(square(page, "7g")).toHaveAttribute("data-piece", "P");
});

test("two tabs keep their own games", async ({ page, context, server }) => {
  await clickMove(page, "7g7f");
  await expect(moves(page)).toHaveCount(2);
  const other = await context.newPage();
  await other.goto(server.url);
  await expect(moves(other)).toHaveCount(2);
  await newGame(other);
  await clickMove(other, "2g2f");
  await expect(moves(other).first()).toContainText("P-2f");
  await page.reload();
  await expect(moves(page).first()).toContainText("P-7f");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true });

  test("the board fits and takes taps", async ({ page }) => {
    for (const name of ["7g", "7f"]) await square(page, name).tap();
    await expect(moves(page)).toHaveCount(2);
    await expect(page.locator("#board")).toBeInViewport({ ratio: 1 });
    await screenshot(page, "phone");
    for (const tab of ["study", "learn", "play"]) {
      await page.locator(`#tab-${tab}`).tap();
      await expect(page.locator("body")).toHaveAttribute("data-mode", tab);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    }
  });
});
