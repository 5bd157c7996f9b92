import { expect } from "@playwright/test";
import {
  clickMove,
  importText,
  inProject,
  library,
  moves,
  newGame,
  notice,
  onlyOn,
  paste,
  play,
  reload,
  resign,
  screenshot,
  square,
  test,
  visit,
} from "./fixtures.js";

const yourMove = (page) => expect(page.locator("#player-bottom .state")).toContainText("Your move");
const seconds = async (page, id) => {
  const [minutes, rest] = (await page.locator(`#player-${id} time`).textContent()).split(":");
  return 60 * minutes + Number(rest);
};

test("a whole game against level 1, and what comes after it", async ({ page }) => {
  await newGame(page);
  for (let played = 0; !(await page.locator("#status").textContent()); played += 2) {
    const advice = await page.evaluate(async () => {
      const { ask } = await import("./transport/engine.js");
      const { gameAt } = await import("./model/tree.js");
      const { spotOf } = await import("./state/state.js");
      return ask("move", { ...gameAt(spotOf()), clock: [0, 0, 450] });
    });
    await clickMove(page, advice.lines[0].moves[0].move);
    await expect(
      page
        .locator("#status:not(:empty)")
        .or(moves(page).nth(played + 1))
        .first(),
    ).toBeAttached();
    await expect(page.locator("#status:not(:empty), #player-bottom .state:not(:empty)")).toBeAttached();
    if (played === 10) await screenshot(page, "play");
  }
  await page.locator("#first").click();
  await expect(page.locator("#status")).toHaveText(/You win · (checkmate|no legal move)/);
  await screenshot(page, "won");
  await page.locator("#result-save").click();
  await expect(page.locator("#export-text")).toHaveValue(/先手：You[\s\S]*先手の勝ち/);
  await page.keyboard.press("Escape");
  await page.locator("#play-again").click();
  await expect(moves(page)).toHaveCount(0);
  await expect(page.locator("#player-top b")).toHaveText("Taishi, level 1");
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
  await expect(page.locator("#notice")).toContainText("Black’s king has fallen");
  await expect(page.locator("#player-bottom .state")).toContainText("The prince reigns");
  await clickMove(page, "8c8d");
  await expect(moves(page)).toHaveCount(4);
  await expect(page.locator("#status")).toBeEmpty();
});

test("a reload and a restart of the server lose nothing", async ({ page, server }) => {
  onlyOn("server");
  await newGame(page, { side: "white", clock: "4", start: "rook" });
  await expect(square(page, "8b")).toHaveAttribute("data-piece", "");
  await square(page, "3c").dragTo(square(page, "3d"));
  await expect(moves(page)).toHaveCount(2);
  const before = await moves(page).allTextContents();
  await reload(page);
  await expect(moves(page)).toHaveText(before);
  await expect(page.locator("#player-bottom time")).toHaveText(/^9:5\d$/);
  await expect(page.locator("#player-bottom .byoyomi")).toHaveText("+ 10 s byoyomi");
  await page.locator("#new-game").click();
  await expect(page.locator("#new-start")).toHaveValue("rook");
  await page.keyboard.press("Escape");
  await yourMove(page);

  await server.stop();
  await clickMove(page, "9c9d");
  await expect(page.locator("#engine-away")).toContainText("not answering");
  await expect(square(page, "9d")).toHaveAttribute("data-piece", "p");
  for (const name of ["9c", "9d", "9d", "9e"]) await square(page, name).click();
  await server.start();
  await expect(moves(page)).toHaveCount(4);
  await expect(page.locator("#engine-away")).toHaveCount(0);
  await reload(page);
  await yourMove(page);
  await expect(moves(page)).toHaveCount(4);
});

test("a reload that asks for the address of a move ago carries on the game @page-only", async ({ page }) => {
  await newGame(page, { side: "black" });
  await clickMove(page, "7g7f");
  await expect(page).toHaveURL(/_7g7f_\w+&game=/);
  const stale = page.url().replace(/_7g7f_\w+/, "_7g7f");
  await page.addInitScript((url) => history.replaceState(null, "", url), stale);
  await reload(page);
  await expect(moves(page)).toHaveCount(2);
  await yourMove(page);
});

test("hint, take back, flip and resign", async ({ page }) => {
  await page.locator("#hint").click();
  const upright = await page.locator("#arrows path").getAttribute("transform");
  await page.locator("#flip").click();
  await expect(page.locator(".square").first()).toHaveAttribute("data-square", "1i");
  await expect(page.locator("#arrows path")).not.toHaveAttribute("transform", upright);
  await page.locator("#language").click();
  await expect(page.locator("#notice")).toContainText("ヒント");
  await page.locator("#language").click();
  await expect(page.locator("#notice", { hasText: "Hint" })).toBeVisible();
  await clickMove(page, "7g7f");
  expect(await notice(page).isVisible()).toBe(false);
  await expect(moves(page)).toHaveCount(2);
  await play(page, "9g9f");
  await page.locator("#take-back").dblclick();
  await expect(moves(page)).toHaveCount(2);
  await play(page, "9g9f");
  await expect(page.locator('.move[aria-current="true"]')).toContainText("4.");
  await expect(page).toHaveURL(/_9g9f_[\w+]+&game=/);
  await resign(page);
  await expect(page.locator("#status")).toHaveAttribute("data-outcome", "loss");
});

test("the keyboard alone plays a move and steps through the game @page-only", async ({ page }) => {
  while (!(await page.locator(".square:focus").count())) await page.keyboard.press("Tab");
  for (const key of ["ArrowLeft", "ArrowLeft", "Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(moves(page).first()).toContainText("P-7f");
  await expect(moves(page)).toHaveCount(2);
  for (const key of ["Tab", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(square(page, "7g")).toHaveAttribute("data-piece", "P");
});

test("taking back gains no time, and a bad paste stops no clock @page-only", async ({ page }) => {
  await newGame(page, { clock: "2" });
  for (let round = 0; round < 3; round++) {
    await play(page, "7g7f");
    await page.locator("#take-back").click({ delay: 500 });
    for (const id of ["bottom", "top"])
      await expect(page.locator(`#player-${id} time`)).toHaveText(/^(5:00|4:5\d)$/);
  }
  await play(page, "7g7f");
  await paste(page, "hello");
  await expect(page.locator("#notice")).toContainText("found no game");
  const before = await seconds(page, "bottom");
  await expect.poll(() => seconds(page, "bottom")).toBeLessThan(before - 1);
  await expect(page.locator("#notice")).toBeVisible();
  await square(page, "9g").click();
  await expect(notice(page)).toBeHidden();
});

test("a double click on Resign leaves the question open @page-only", async ({ page }) => {
  await importText(page, "4k4/9/9/8E/9/9/9/9/4K4 b");
  await newGame(page, { start: "current" });
  await page.locator("#resign").dblclick();
  await page.locator("#confirm-cancel").click();
  await yourMove(page);

  await square(page, "1d").click();
  await square(page, "1c").dblclick();
  await expect(page.locator("#promotion")).toBeVisible();
  await resign(page);
  await expect(page.locator("#promotion")).toBeHidden();
});

test("a hint says when to promote", async ({ page }) => {
  await importText(page, "8k/6G2/8p/9/9/9/9/9/K6R1 b - 1");
  await newGame(page, { start: "current" });
  await page.locator("#hint").click();
  await expect(page.locator("#notice")).toHaveText(/^Hint: R-2[ab]\+, and promote$/);
  await expect(page.locator("#arrows .promotes")).toBeVisible();
  await screenshot(page, "hint");
  await resign(page);
  await expect(notice(page)).toBeHidden({ timeout: 1000 });
});

test("an earlier position says so, and leads back @page-only", async ({ page }) => {
  await newGame(page, { clock: "0" });
  await play(page, "7g7f");
  await page.locator("#previous").dblclick();
  await expect(page.locator("#behind")).toBeVisible();
  await expect(page.locator("#player-bottom .state")).toBeEmpty();
  await screenshot(page, "behind");
  await page.locator("#resume").click();
  await play(page, "9g9f");
});

test("no game starts from a finished position @page-only", async ({ page }) => {
  for (const finished of ["4k4/9/4PG3/9/9/9/9/9/4K4 b moves 4c5b", "4k4/4G4/9/p8/9/9/9/9/4K4 b moves 5b5a"]) {
    await importText(page, finished);
    await expect(moves(page)).toHaveCount(1);
    for (const id of ["tab-play", "new-game"]) await page.locator(`#${id}`).click();
    await page.locator("#new-start").selectOption("current");
    await page.locator("#new-begin").click();
    await expect(page.locator("#new-error")).toContainText("The game is over");
    await page.keyboard.press("Escape");
  }
  await importText(page, "4k4/9/9/9/4p4/4G4/9/9/4K4 b moves 5f5e 5a4a # Rules: bare-king");
  for (const id of ["tab-play", "new-game"]) await page.locator(`#${id}`).click();
  await page.locator("#new-start").selectOption("current");
  await page.locator("#new-rules").selectOption("bare-king");
  await page.locator("#new-begin").click();
  await expect(page.locator("#new-error")).toContainText("The game is over");
  await page.keyboard.press("Escape");
  await expect(await library(page)).toHaveCount(3);
});

test("two people play at one screen, see what they have taken, and review the game", async ({ page }) => {
  await page.locator("#new-game").click();
  await page.locator("#new-side").selectOption("both");
  await page.locator("#new-clock").selectOption("3");
  await page.locator("#new-begin").click();
  for (const move of ["7g7f", "3c3d", "8h2b+", "9c9d"]) await clickMove(page, move);
  await page.locator("#take-back").click();
  await expect(moves(page)).toHaveCount(3);
  await expect(page.locator("#player-top time")).toHaveClass(/running/);
  await expect(page.locator("#player-bottom .taken")).toHaveAttribute("aria-label", "Taken: Bishop 1");
  await expect(page.locator("#player-top .taken")).toBeEmpty();
  await page.locator("#resign").click();
  await expect(page.locator("#question")).toHaveText("Does White (gote) resign?");
  await page.locator("#confirm").click();
  await expect(page.locator("#status")).toHaveText("Black (sente) wins · resignation");
  await page.locator("#result-review").click();
  await expect(page.locator("#review-result")).toBeVisible({ timeout: 60_000 });
});

test("moves make sounds until they are turned off @page-only", async ({ page }) => {
  await page.evaluate(() => {
    const { start } = OscillatorNode.prototype;
    window.tones = 0;
    OscillatorNode.prototype.start = function (time) {
      window.tones += 1;
      start.call(this, time);
    };
  });
  await play(page, "7g7f");
  expect(await page.evaluate(() => window.tones)).toBe(2);
  await page.locator("#sound").click();
  await play(page, "9g9f");
  expect(await page.evaluate(() => window.tones)).toBe(2);
  await reload(page);
  await expect(page.locator("#sound")).toHaveAttribute("aria-pressed", "false");
});

test("a lost prince is announced, and a game from move 40 is numbered so @page-only", async ({ page }) => {
  await importText(page, "4k4/4+E4/9/9/9/9/9/P8/4K4 w - 40");
  await clickMove(page, "5a5b");
  await expect(page.locator("#notice")).toContainText("Black’s prince has fallen");
  await expect(moves(page)).toHaveText(["40.Kx5b"]);
});

test("a game gets its move while two other tabs analyse and review @analysis", async ({
  page,
  context,
  server,
}) => {
  onlyOn("server");
  for (const _ of [1, 2]) {
    const other = await visit(context, server.url);
    await other.locator("#tab-study").click();
    await other.locator("#import-file").setInputFiles(inProject("tests/data/xboard-game.pgn"));
    await moves(other).nth(20).click();
    await other.locator("#review").click();
  }
  await play(page, "7g7f");
  await expect(context.pages().at(-1).locator("#review")).toContainText("Reviewing");
});

test("full strength opens from the book, and not alike after each reload", async ({ page }) => {
  const openings = new Set();
  for (let visit = 0; visit < 12 && openings.size < 2; visit++) {
    await reload(page);
    const report = await page.evaluate(async () => {
      const { ask } = await import("./transport/engine.js");
      return ask("move", { position: "startpos", rules: "standard", skill: 20 });
    });
    expect(report.nps).toBe(0);
    openings.add(report.lines[0].moves[0].move);
  }
  expect(openings.size).toBe(2);
});
