// Every line can be stepped through and kept, and puzzles are solved on the board.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  clickMove,
  exported,
  importText,
  inProject,
  moves,
  reload,
  review,
  screenshot,
  square,
  test,
} from "./fixtures.js";

const holds = (page, name, piece) => expect(square(page, name)).toHaveAttribute("data-piece", piece);

test("the engine's line is followed without a trace, until it is kept @analysis", async ({ page }) => {
  await importText(page, "startpos moves 7g7f");
  const best = page.locator("#analysis-lines .line").first().locator("button");
  await best.nth(2).click();
  const line = await page.locator("#followed-moves > button").allTextContents();
  await expect(page.locator('#followed [aria-current="true"]')).toHaveText(line[2]);
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator('#followed [aria-current="true"]')).toHaveText(line[1]);
  await page.keyboard.press("Escape");
  await expect(page.locator("#followed")).toBeHidden();
  await expect(page.locator(".move")).toHaveCount(1);

  await best.nth(1).click();
  const kept = await page.locator("#followed-moves > button").allTextContents();
  await page.locator("#keep-line").click();
  await expect(page.locator(".variations .move span")).toHaveText(kept);
  await expect(page.locator('.move[aria-current="true"]')).toContainText("3.");
});

test("analysis and threats are of the position that a followed line has reached @analysis", async ({
  page,
}) => {
  await importText(page, "4k4/9/9/9/9/9/9/PPPPPPPPP/4K4 b");
  await page.locator("#analysis-lines .line > button").first().click();
  // White has only a king.
  await expect(page.locator("#analysis-lines .line > button").first()).toHaveText(/^K-\d[ab]/);
  await page.locator("#threat").click();
  await expect(page.locator("#threat-line button").first()).toHaveText(/^[KP]-\d[f-i]/);
  await page.locator("#analysis-lines .head").first().click();
  await expect(moves(page)).toHaveCount(2);
});

test("a threat is followed from a pass, and is kept as a comment", async ({ page }) => {
  await importText(page, "4k4/9/4PG3/9/p8/9/9/9/4K4 w");
  await page.locator("#threat").click();
  await expect(page.locator("#threat-line")).toContainText("Threat (#1 for Black)");
  await expect(page.locator("#arrows .danger")).toHaveCount(1);
  await page.locator("#threat-line button").first().click();
  await holds(page, "5b", /G|P/);
  await screenshot(page, "threat");
  await page.locator("#keep-line").click();
  await holds(page, "5b", "");
  await expect(page.locator("#move-list .remark")).toContainText("Threat");

  await importText(page, "8k/6G2/7G1/9/9/9/9/9/4K4 b - 1");
  await expect(page.locator("#threat-line")).toContainText("There is no threat");
});

test("a proof names its move, and is kept with its defences", async ({ page }) => {
  await importText(page, "4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b");
  await page.locator("#prove").click();
  await expect(page.locator("#proof")).toContainText("These win too: +R-5c (3)");
  await importText(page, "9/9/6+R1p/7ek/9/8P/5K3/9/8L b");
  await page.locator("#prove").click();
  await expect(page.locator("#proof")).toContainText("P-1e wins in 3, and nothing is quicker.");
  await expect(page.locator(".move")).toHaveCount(0);
  await page.locator("#proof button").last().click();
  await screenshot(page, "proof");
  await page.locator("#keep-line").click();
  await expect(moves(page)).toHaveCount(3);
  await expect(page.locator(".variations")).not.toHaveCount(0);
  await page.locator("#undo").click();
  await expect(page.locator(".move")).toHaveCount(0);
});

test("a move on a refutation's board keeps the line up to there", async ({ page }) => {
  await importText(page, "startpos moves 7g7f 6a7b 8h4d 8c8d");
  await review(page);
  await moves(page).nth(2).click();
  await page.locator("#why button").first().click();
  await holds(page, "4d", "p");
  await clickMove(page, "1g1f");
  await expect(page.locator('.move[aria-current="true"]')).toHaveText("5.P-1f");
  await holds(page, "4d", "p");
});

test("practice shows the mistake from the player's side, explains a wrong try, and keeps its place", async ({
  page,
}) => {
  await importText(page, "startpos moves 7g7f 3c3d 6i7h 2b7g 8h7g 8c8d 7g3c");
  await review(page);
  const before = await exported(page, "pgn");
  await page.locator("#practise").click();
  await expect(page.locator("#puzzle-task")).toContainText("played B-7g");
  await expect(page.locator("#arrows .danger")).toHaveCount(1);
  await expect(page.locator(".square").first()).toHaveAttribute("data-square", "1i");
  await clickMove(page, "2b6f");
  await expect(page.locator("#puzzle-verdict")).toContainText(
    "B-6f is not good enough. Loses a piece: Bishop.",
  );
  await holds(page, "2b", "b");
  await screenshot(page, "practice");
  await page.locator("#puzzle-verdict button").nth(1).click();
  await holds(page, "6f", /P|B/);
  await page.locator("#close-line").click();
  await clickMove(page, "4a3b");
  await expect(page.locator("#puzzle-verdict")).toContainText("Yes, G-3b");

  await page.locator("#puzzle-next").click();
  await page.locator("#puzzle-answer").click();
  await expect(page.locator("#followed")).toBeVisible();
  await reload(page);
  await expect(page.locator("#puzzle-title")).toContainText("Mistake 2 of");
  await page.locator("#practice-stop").click();
  expect(await exported(page, "pgn")).toBe(before);
  await page.locator("#practise").click();
  await expect(page.locator("#puzzle-title")).toContainText("Mistake 2 of");
});

test("every exercise is solved on the board, and stays solved", async ({ page }) => {
  const exercises = JSON.parse(readFileSync(inProject("crates/taishi/web/learn/exercises.json"), "utf8"));
  const verdict = () => page.locator("#puzzle").getAttribute("data-verdict");
  const bestMove = () =>
    page.evaluate(async () => {
      const [{ spotOf }, { gameAt }, { ask }] = await Promise.all(
        ["state/state", "model/tree", "transport/engine"].map((name) => import(`./${name}.js`)),
      );
      return (await ask("solve", gameAt(spotOf())))[0].move;
    });
  await page.locator("#tab-learn").click();
  for (const { title, solution, lesson } of exercises) {
    await expect(page.locator("#puzzle-title")).toContainText(title[0]);
    for (let ply = 0; (await verdict()) !== "solved"; ply += 2) {
      await clickMove(page, solution[ply] ?? (await bestMove()));
      await expect.poll(verdict).toMatch(/solved|onTheWay/);
    }
    await expect(page.locator("#puzzle-verdict")).toHaveText(lesson[0]);
    await page.locator("#puzzle-next").click();
  }
  await expect(page.locator("body")).toHaveAttribute("data-mode", "play");
  await reload(page);
  await page.locator("#tab-learn").click();
  await expect(page.locator("#solved-count")).toHaveText(`${exercises.length} of ${exercises.length} solved`);
});

test("a wrong move in an exercise is answered, and taken back @page-only", async ({ page }) => {
  await page.locator("#tab-learn").click();
  await clickMove(page, "4c4b");
  await expect(page.locator("#puzzle-verdict")).toContainText("G-4b does not mate. The reply is Kx4b.");
  await holds(page, "4c", "G");
  await screenshot(page, "exercise");
  await page.locator("#exercises button").last().click();
  await page.locator("#puzzle-answer").click();
  await page.locator("#last").click();
  await expect(page.locator("#followed-moves > :last-child")).toHaveAttribute("aria-current", "true");
  await expect(page.locator(".player .state")).toHaveText(["", ""]);
});

test("an exercise waits while another tab of the page is looked at @page-only", async ({ page }) => {
  await page.locator("#tab-learn").click();
  await page.locator("#exercises button").last().click();
  await page.locator("#puzzle-answer").click();
  await expect(page.locator("#followed")).toBeVisible();
  const squares = page.locator(".square[data-square]");
  const pieces = () =>
    squares.evaluateAll((all) => all.map(({ dataset }) => `${dataset.square}${dataset.piece}`));
  const afterTheMove = await pieces();
  await page.locator("#close-line").click();
  const changed = (await pieces()).filter((one) => !afterTheMove.includes(one));
  await clickMove(
    page,
    changed
      .sort((a, b) => b.length - a.length)
      .map((one) => one.slice(0, 2))
      .join(""),
  );
  await expect(page.locator("#puzzle-verdict")).toContainText("Moves to the win");
  const reached = await pieces();
  for (const tab of ["play", "learn"]) await page.locator(`#tab-${tab}`).click();
  await expect.poll(pieces).toEqual(reached);
});
