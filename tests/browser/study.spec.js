import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import {
  chooseRules,
  clickMove,
  exported,
  fromMenu,
  importText,
  inProject,
  moves,
  notice,
  paste,
  reload,
  review,
  screenshot,
  square,
  TAISHI,
  test,
} from "./fixtures.js";

const BLUNDERS = "startpos moves 7g7f 3c3d 6i7h 2b7g 8h7g 8c8d 7g3c";

test("a record is imported from a file, and analysed @analysis", async ({ page }) => {
  await page.locator("#tab-study").click();
  await page.locator("#open-import").click();
  await page.locator("#import-file").setInputFiles(inProject("tests/data/xboard-game.pgn"));
  await expect(moves(page)).toHaveCount(194);
  await moves(page).nth(54).click();
  await expect(page.locator("#status")).toHaveText("Black (sente) wins · bare king");
  await expect(page.locator("#arrows path")).toHaveCount(3);
  await expect(page.locator("#analysis-depth")).toContainText(/depth (1[2-9]|2)/);
});

test("a review agrees with the command's, and draws only its own marks", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  const pgn = execFileSync(TAISHI, ["convert", "--to", "pgn", BLUNDERS], { encoding: "utf8" });
  const report = JSON.parse(
    execFileSync(TAISHI, ["review", "--format", "json", BLUNDERS], { encoding: "utf8" }),
  );
  await importText(page, pgn.replace("1. c4", "1. c4??").replace(/(2\. \S+ \S+)/, "$1!!"));
  await review(page);
  const marks = report.moves.map(
    ({ mark }) => ({ inaccuracy: "?!", mistake: "?", blunder: "??" })[mark] ?? "",
  );
  expect([marks[0], marks[3], marks[6]]).toEqual(["", "??", "??"]);
  expect(await moves(page).evaluateAll((all) => all.map((move) => move.dataset.mark))).toEqual(marks);
  await expect(page.locator("#graph [data-mark]")).toHaveCount(marks.filter(Boolean).length);
  await expect(page.locator("#accuracy")).toContainText(`${Math.round(report.black.accuracy)}% accuracy`);
  await expect(moves(page).first()).toHaveText("1.P-7f??");
  await expect(moves(page).nth(3)).toContainText("!! (??)");
  await expect(page.locator("#move-list .cost").first()).toHaveText(/^(Loses|Misses)/);
  expect(await exported(page, "pgn")).toContain("$3");

  await page.locator("#analysis-on").check();
  const { width } = await page.locator("#graph").boundingBox();
  await page.locator("#graph").click({ position: { x: (width * 4) / 7, y: 20 } });
  await expect(page.locator('.move[aria-current="true"]')).toContainText("4.");
  await expect(page.locator("#arrows path")).toHaveCount(3);
  expect((await page.locator("#move-list").boundingBox()).height).toBeGreaterThan(250);
  await screenshot(page, "study");
});

test("a capture that both players keep overlooking is named, and is asked once of each", async ({ page }) => {
  await importText(page, "startpos moves 7g7f 3a4b 7i6h 3c3d 9g9f 9c9d 1g1f 1c1d 2g2f");
  await review(page);
  await moves(page).nth(8).click();
  await expect(page.locator("#why")).toContainText(
    "Misses winning a piece: Bishop. It is the same oversight as at move 5.",
  );
  await page.locator("#practise").click();
  // The first mistake is the move that left the bishop hanging.
  for (const [index, played] of ["P-3d", "P-9f", "P-9d"].entries()) {
    await expect(page.locator("#puzzle-title")).toHaveText(`Mistake ${index + 1} of 3`);
    await expect(page.locator("#puzzle-task")).toContainText(`played ${played}`);
    await page.locator("#puzzle-next").click();
  }
  await page.locator("#language").click();
  await moves(page).nth(7).click();
  await expect(page.locator("#why")).toContainText("角行を取る手を逃しました。 6手目と同じ見落としです。");
});

test("a slow click on a line of analysis plays that line @analysis", async ({ page }) => {
  await page.locator("#tab-study").click();
  const [line, current] = [
    page.locator("#analysis-lines .head").nth(1),
    page.locator('.move[aria-current="true"]'),
  ];
  await line.evaluate((row) =>
    row.addEventListener("pointerdown", () =>
      Object.assign(row.dataset, { pressed: row.nextElementSibling.firstElementChild.textContent }),
    ),
  );
  await expect(line).not.toBeEmpty();
  for (let played = 1; played <= 6; played++) {
    await line.click({ delay: 300 });
    const name = await line.getAttribute("data-pressed");
    await expect(current).toHaveText(`${played}.${name}`);
    await expect(line).not.toBeEmpty();
  }
});

test("a solved ending gives each move's result @analysis", async ({ page }) => {
  await importText(page, "8K/9/9/9/9/9/G8/1k7/9 b");
  const rows = page.locator("#analysis-lines .head");
  await expect(rows).toHaveCount(7);
  await expect(rows.first()).toContainText("wins in 93");
  await expect(rows.last()).toContainText("Draw");
  await expect(rows.last()).toBeInViewport({ ratio: 0.99 });
  await screenshot(page, "solved");
  await rows.first().click();
  await expect(rows.first()).toContainText("loses in 92");
});

test("comments, names, the result, the rules and the main line are edited @page-only", async ({ page }) => {
  await importText(page, "startpos moves 7g7f 3c3d");
  await page.locator("#previous").click();
  await clickMove(page, "8c8d");
  await page.locator("#comment").pressSequentially("off the file");
  await page.locator("#make-main").click();
  await chooseRules(page, "bare-king");
  await fromMenu(page, "open-details");
  await page.locator("#name-black").fill("Sente");
  await page.locator("#result").selectOption("white");
  await page.locator("#reason").fill("resignation");
  await page.locator("#details-done").click();
  await reload(page);
  await expect(page.locator("#rules")).toHaveValue("bare-king");
  const pgn = await exported(page, "pgn");
  for (const part of [
    '[White "Sente"]',
    '[Result "0-1"]',
    '[Rules "bare-king"]',
    "1. c4 b6 {off the file} ( 1... g6 )",
  ])
    expect(pgn).toContain(part);

  await page.locator(".variations .move").click();
  await page.locator("#delete-move").click();
  await expect(page.locator(".variations")).toHaveCount(0);
  await page.locator("#undo").click();
  expect(await exported(page, "pgn")).toBe(pgn);
});

test("undo and redo go to any depth @page-only", async ({ page }) => {
  await page.locator("#tab-study").click();
  for (const move of ["7g7f", "3c3d", "2g2f"]) await clickMove(page, move);
  const whole = "position startpos moves 7g7f 3c3d 2g2f\n";
  expect(await exported(page, "usi")).toBe(whole);
  await page.locator("#delete-move").dblclick();
  await expect(moves(page)).toHaveCount(1);
  for (const [id, count] of [
    ["undo", 2],
    ["undo", 3],
    ["undo", 2],
    ["undo", 1],
    ["undo", 0],
    ["redo", 1],
    ["redo", 2],
  ]) {
    await (id === "redo" ? fromMenu(page, id) : page.locator(`#${id}`).click());
    await expect(moves(page)).toHaveCount(count);
  }
  await page.keyboard.press("Control+Shift+Z");
  expect(await exported(page, "usi")).toBe(whole);
});

test("a result stays with its line @page-only", async ({ page }) => {
  await importText(page, "1. c4 g6 (1... b6) {White resigns} 0-1");
  const result = await page.locator("#status:not(:empty)").textContent();
  await page.locator(".variations .move").click();
  await page.locator("#make-main").click();
  await expect(page.locator("#status")).toBeEmpty();
  const pgn = await exported(page, "pgn");
  expect(pgn).toMatch(/\( 1\.\.\. g6 \{\[%result 0-1 resignation\]\} \) \*/);
  await reload(page);
  await page.locator(".variations .move").click();
  await expect(page.locator("#status")).toHaveText(result);
  await page.locator("#make-main").click();
  expect(await exported(page, "pgn")).toMatch(/1\. c4 g6 \( 1\.\.\. b6 \).* 0-1/);

  await importText(page, pgn);
  await page.locator(".variations .move").click();
  await expect(page.locator("#status")).toHaveText(result);
});

test("a study that begins in the editor keeps its own moves as the game", async ({ page }) => {
  await importText(page, "4k4/9/p8/9/4r4/9/P8/1B7/K8 b");
  await expect(square(page, "5e")).toHaveAttribute("data-piece", "r");
  await fromMenu(page, "edit");
  await page.locator("#palette").getByTitle("Black (sente) Pawn").click();
  await square(page, "1g").click();
  await reload(page);
  await expect(square(page, "1g")).toHaveAttribute("data-piece", "P");
  await page.locator("#edit-done").click();
  await fromMenu(page, "open-details");
  await page.locator("#result").selectOption("white");
  await page.locator("#details-done").click();
  await clickMove(page, "9g9f");

  await page.locator("#analysis-on").uncheck();
  // The review of one move is so quick that the tab must be left in the same instant.
  await page.evaluate(() => {
    for (const id of ["review", "tab-play"]) document.getElementById(id).click();
  });
  await expect(page.locator("#notice")).toContainText("review is ready");
  await page.locator("#tab-study").click();
  await expect(page.locator("#accuracy")).toContainText("% accuracy");
  expect(await exported(page, "pgn")).toMatch(/\n1\. a4 \$4 \( 1\. Bxe5[^)]*\)\s+0-1/);
  await page.locator("#delete-move").click();
  await expect(moves(page)).toHaveCount(0);
});

test("every address that the page shows opens elsewhere @page-only", async ({ page, browser, server }) => {
  const board = "lnsgkgsnl/1r2e2b1/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL b - 13";
  const stranger = await browser.newPage();
  for (const sfen of [`${board.replace("2e2", "5").replace("2E2", "5")}`, board]) {
    await importText(page, `${sfen} # shoshogi`);
    await expect(page).toHaveURL(new RegExp(sfen.replaceAll(" ", "_")));
    await stranger.goto(page.url());
    await expect(stranger.locator("body")).toHaveAttribute("data-mode", "study");
    await expect.poll(() => exported(stranger, "sfen")).toBe(`${sfen}\n`);
  }
  await stranger.goto(`${server.url}#startpos3_moves_7g7f`);
  await expect(stranger).toHaveURL(/_b_-_13_moves_7g7f$/);
  await stranger.close();
});

test("errors are in Japanese on the Japanese page", async ({ page }) => {
  await page.locator("#language").click();
  for (const [text, cause] of [
    ["hello", "棋譜が見つかりません"],
    ["startpos moves 7g7f 7g7f", "1行目、2手目：7g7fは指せません"],
    ["手合割：平手\n1 ７六歩(77)", "本将棋の棋譜"],
    ["4k4/9/9/9/9/9/9/9/RR2K4 b", "飛車が多すぎます"],
    ["4k4/9/9/9/9/9/9/4K4 b", "8段です"],
    ["1. c4 {open", "コメントが閉じられていません"],
    ["x".repeat(3 << 20), "上限は2 MiB"],
  ]) {
    await paste(page, text);
    await expect(page.locator("#notice")).toContainText(cause);
    await expect(page.locator("#notice")).not.toContainText(/[a-z]{4}/);
  }
});

test("variations are played, exported, and held by the address @page-only", async ({ page, browser }) => {
  await importText(page, "startpos moves 7g7f 3c3d");
  await expect(moves(page)).toHaveCount(2);
  await page.keyboard.press("ArrowLeft");
  await expect(square(page, "3c")).toHaveAttribute("data-piece", "p");
  await clickMove(page, "8c8d");
  await expect(page.locator(".variations .move")).toHaveText("2.P-8d");
  await fromMenu(page, "open-export");
  await expect(page.locator("#export-text")).toHaveValue(/３四歩\(33\)\+\n\n変化：2手\n +2 ８四歩\(83\)/);
  await page.locator("#export-format").selectOption("pgn");
  await expect(page.locator("#export-text")).toHaveValue(/1\. c4 g6 \( 1\.\.\. b6 \) \*/);

  await expect(page).toHaveURL(/8c8d/);
  const stranger = await browser.newPage();
  await stranger.goto(page.url());
  await expect(square(stranger, "8d")).toHaveAttribute("data-piece", "p");
  await stranger.close();
});

test("a record keeps its rule preset @page-only", async ({ page }) => {
  await importText(page, '[Rules "bare-king"]\n\n1. c4 *');
  await expect(page).toHaveURL(/&bare-king&/);
  await fromMenu(page, "open-export");
  await page.locator("#export-format").selectOption("pgn");
  await expect(page.locator("#export-text")).toHaveValue(/\[Rules "bare-king"\]/);
});

test("a dropped record's names and comments stay text, and a bad one is explained", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "game.pgn"));
    return transfer;
  }, `[White "${markup}"]\n\n1. c4 {${markup}} *`);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await expect(page.locator("#player-bottom b")).toHaveText(markup);
  await expect(page.locator("#comment")).toHaveValue(markup);
  await expect(page.locator("main img")).toHaveCount(0);
  await importText(page, "手合割：平手\n1 ７六歩(77)");
  await expect(page.locator("#import-error")).toContainText("standard shogi");
});

test("the editor makes a position, and refuses an impossible one", async ({ page }) => {
  await page.locator("#tab-study").click();
  await fromMenu(page, "edit");
  await page.locator("#edit-clear").click();
  await page.locator("#edit-done").click();
  await expect(page.locator("#notice")).toContainText("no royal");
  for (const [piece, name] of [
    ["White (gote) King", "5a"],
    ["Black (sente) Elephant", "5d"],
    ["Black (sente) King", "5i"],
  ]) {
    await page.locator("#palette").getByTitle(piece.replace("Elephant", "Drunk elephant")).click();
    await square(page, name).click();
  }
  await expect(notice(page)).toBeHidden();
  await screenshot(page, "editor");
  await page.locator("#edit-done").click();
  await expect(page).toHaveURL(/#4k4\/9\/9\/4E4\/9\/9\/9\/9\/4K4_b_-_1&/);
  await square(page, "5d").click();
  await expect(page.locator(".target")).toHaveCount(7);
  await square(page, "4c").click();
  await screenshot(page, "promotion");
  await page.getByRole("button", { name: "Promote" }).click();
  await expect(square(page, "4c")).toHaveAttribute("data-piece", "+E");
});

test("the rules are explained in Japanese, with lettered pieces @page-only", async ({ page }) => {
  for (const id of ["tab-learn", "language", "piece-style"]) await page.locator(`#${id}`).click();
  await page.locator("#learn summary").click();
  await expect(page.locator("#learn")).toContainText("醉象と太子");
  await expect(page).toHaveTitle("Taishi · 小将棋");
  await expect(square(page, "4c")).toHaveAttribute("aria-label", "４三, 先手 金将");
  await expect(page.locator("#piece-guide .guide")).toHaveCount(16);
  await expect(page.locator("#piece-guide .guide").first().locator("circle")).toHaveCount(7);
  await expect(square(page, "4c").locator("use")).toHaveAttribute("href", "#letters-up-G");
  await screenshot(page, "learn");
});

test("the explorer lists the book's moves, and follows the one that is clicked", async ({ page }) => {
  const listed = (position) =>
    execFileSync(TAISHI, ["book", "show", "--format", "json", position], { encoding: "utf8" })
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const [rows, first] = [page.locator("#book-moves > button"), listed("startpos")];
  await page.locator("#tab-study").click();
  await expect(rows).toHaveCount(first.length);
  await expect(page.locator("#book-moves > [data-playable=true]")).toHaveCount(
    first.filter(({ playable }) => playable).length,
  );
  await rows.first().click();
  await expect(page).toHaveURL(new RegExp(first[0].move));
  const replies = listed(`startpos moves ${first[0].move}`);
  await expect(rows.first().locator("b")).toContainText(replies[0].move.slice(2));
  // Scores are Black's, whoever is to move.
  expect(Number(await rows.first().locator("span").textContent())).toBe(first[0].score.cp);
  await screenshot(page, "explorer");
  await importText(page, BLUNDERS);
  await moves(page).last().click();
  await expect(page.locator("#book-moves")).toHaveText("The book has no move here.");
});

test("the search is steered, and → steps on after a list box was used @page-only @analysis", async ({
  page,
}) => {
  await importText(page, "4k4/9/4PG3/9/p8/9/9/9/4K4 w moves 5a6a");
  await page.locator("#previous").click();
  await page.locator("#tried-only").click();
  await expect(page.locator("#analysis-lines .line > :first-child")).toHaveText(["K-6a"]);
  await chooseRules(page, "bare-king");
  await page.locator("#analysis-count").focus();
  await page.keyboard.press("ArrowRight");
  await expect(square(page, "6a")).toHaveAttribute("data-piece", "k");
  await expect(page.locator("#analysis-count")).toHaveValue("3");
  await expect(page.locator("#rules")).toHaveValue("bare-king");
});

test("the page starts with the pieces that its language reads @page-only", async ({ page }) => {
  const king = square(page, "5i").locator("use");
  await expect(king).toHaveAttribute("href", "#letters-up-K");
  await page.locator("#language").click();
  await expect(king).toHaveAttribute("href", "#kanji-up-K");
});

test("the graph appears before the review has settled its marks @page-only", async ({ page }) => {
  await page.locator("#tab-study").click();
  await page.locator("#analysis-on").uncheck();
  await page.locator("#import-file").setInputFiles(inProject("tests/data/xboard-game.pgn"));
  await expect(moves(page)).toHaveCount(194);
  await page.locator("#review").click();
  await page.waitForFunction(
    () =>
      document.querySelector(".has-graph #graph .black") && document.querySelector("#review-result").hidden,
  );
  await page.locator("#review").click();
  await expect(page.locator("#graph")).toBeHidden();
});

test("a review outlives a reload, a move at its end, and undoing and redoing", async ({ page }) => {
  await page.locator("#tab-study").click();
  await page.locator("#analysis-on").uncheck();
  for (const move of BLUNDERS.split(" ").slice(2)) await clickMove(page, move);
  await page.locator("#comment").fill("a blunder");
  await page.locator("#review").click();
  await reload(page);
  await expect(page.locator("#review-result")).toBeVisible({ timeout: 60_000 });
  await expect(page.locator("#move-list .remark")).toHaveText("a blunder");
  await clickMove(page, "2a3c");
  await expect(page.locator("#graph [data-mark]")).not.toHaveCount(0);
  const reviewed = await exported(page, "pgn");
  expect(reviewed).toMatch(/\$4[\s\S]*\(/);
  for (const key of ["Control+Z", "Control+Y"]) {
    for (let step = 0; step < 8; step++) await page.keyboard.press(key);
    await expect(page.locator("#graph")).toBeVisible({ visible: key === "Control+Y" });
  }
  expect(await exported(page, "pgn")).toBe(reviewed);
});

test("an import takes the place of an editor that was left open @page-only", async ({ page }) => {
  await page.locator("#tab-study").click();
  await fromMenu(page, "edit");
  await paste(page, "startpos moves 7g7f");
  await expect(moves(page)).toHaveCount(1);
  for (const id of ["tab-play", "tab-study"]) await page.locator(`#${id}`).click();
  await expect(page.locator("body")).toHaveAttribute("data-mode", "study");
});

test("a review says why a move is a mistake @page-only", async ({ page }) => {
  await importText(page, "startpos moves 7g7f 6a7b 8h4d 4c4d");
  await page.locator("#analysis-on").uncheck();
  await page.locator("#review").click();
  await expect(page.locator("#review-result")).toBeVisible({ timeout: 60_000 });
  await reload(page);
  await moves(page).nth(2).click();
  await expect(page.locator("#why")).toContainText(/Loses a piece: Bishop\.Refutation: Px4d/);
});
