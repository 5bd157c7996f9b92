// What the browser keeps: through earlier versions, files, other tabs and failures.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  clickMove,
  clockOf,
  downloaded,
  exported,
  importText,
  inProject,
  library,
  moves,
  newGame,
  notice,
  paste,
  play,
  reload,
  resign,
  restore,
  savedFile,
  screenshot,
  storedItems,
  TAISHI,
  test,
  untilSaved,
  visit,
} from "./fixtures.js";

const stored = (name) => readFileSync(inProject(`tests/data/${name}`), "utf8");
const oldKeys = (page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => key !== "taishi:preferences"));
/** What the commands make of the file that the page saves. */
async function convertedLibrary(page) {
  await library(page);
  const { text: input } = await downloaded(page, "#save-library");
  await page.keyboard.press("Escape");
  return execFileSync(TAISHI, ["convert", "--to", "pgn"], { input, encoding: "utf8" });
}
const itemsOf = (text) =>
  JSON.parse(text)
    .items.map(({ version, revision, ancestry, match, ...item }) => {
      const { countedUntil, ...clock } = match?.clock ?? {};
      return { ...item, match: match && { ...match, clock } };
    })
    .sort((a, b) => a.id.localeCompare(b.id));

/** As a browser does whose user has forbidden sites to keep data. */
const blockStorage = (context, names) =>
  context.addInitScript((names) => {
    for (const name of names) {
      const real = window[name];
      const refuse = () => {
        throw new DOMException("denied", "SecurityError");
      };
      Object.defineProperty(window, name, { get: () => (window.isAllowed ? real : refuse()) });
    }
  }, names);

test("what version 1 saved opens whole, once, with its address", async ({ page, context, server }) => {
  const study = JSON.parse(stored("v1/browser-study.json"));
  await page.goto(`${server.url}icon.svg`);
  await page.evaluate(
    ([game, study]) => {
      sessionStorage.clear();
      localStorage.setItem("taishi", game);
      sessionStorage.setItem("taishi", study);
    },
    [stored("v1/browser.json"), JSON.stringify(study)],
  );
  await page.goto(server.url);
  for (const _ of ["migrated", "reloaded"]) {
    await expect(page.locator(".move")).toHaveCount(study.tree.nodes.length - 1);
    await expect(page.locator("#graph [data-mark]")).toHaveCount(1);
    await expect(page.locator("#player-bottom b")).toHaveText("Sente");
    await reload(page);
  }
  expect(await exported(page, "pgn")).toMatch(/1\. c4 \{first\}[\s\S]*0-1/);
  expect(await oldKeys(page)).toEqual([]);

  const later = await visit(context, `${server.url}#startpos_moves_7g7f_3c3d`);
  await expect(later.locator('.move[aria-current="true"]')).toHaveText(/^2\.P-3d/);
  await later.locator("#tab-play").click();
  await expect(moves(later)).toHaveText(["1.P-7f", "2.P-3d"]);
  await expect(later.locator("#player-top b")).toHaveText("Taishi, level 7");
  await expect(clockOf(later)).toHaveText(/^9:5\d$/);
  await expect(await library(later)).toHaveCount(2);
});

test.describe("storage", { tag: "@page-only" }, () => {
  test("version 2's copy goes only once the new one is stored", async ({ page, context, server }) => {
    const old = { ...JSON.parse(stored("v2/browser.json")), "taishi:item:bad": "{" };
    await page.evaluate((saved) => Object.assign(localStorage, saved), old);
    await blockStorage(context, ["indexedDB"]);
    const blocked = await visit(context, server.url);
    await expect(blocked.locator("#status")).toHaveText("You lose · resignation");
    await expect(blocked.locator("#notice")).toContainText("cannot be read");
    expect(await oldKeys(page)).toHaveLength(2);
    await blocked.close();

    await context.addInitScript(() => Object.assign(window, { isAllowed: true }));
    const later = await visit(context, server.url);
    await expect(moves(later).nth(2)).toHaveAttribute("data-mark", "??");
    expect(await oldKeys(page)).toEqual(["taishi:item:bad"]);
    await expect(notice(later)).toBeHidden();
    await library(later);
    expect(itemsOf((await downloaded(later, "#save-library")).text)).toEqual(
      itemsOf(stored("v3/library.json")),
    );
  });

  test("a library's file restores whole, and twice makes no duplicates", async ({
    page,
    browser,
    server,
  }) => {
    await newGame(page, { clock: "2" });
    await play(page, "7g7f");
    await resign(page);
    await library(page);
    await restore(page, stored("v3/library.json"));
    await expect(page.locator("#library-news")).toHaveText("Games in the file: 1. New here: 1.");
    const { text } = await downloaded(page, "#save-library");

    const other = await visit(await browser.newContext(), server.url);
    await library(other);
    await restore(other, text);
    await expect(other.locator("#library li")).toHaveCount(2);
    expect(itemsOf((await downloaded(other, "#save-library")).text)).toEqual(itemsOf(text));
    await other.locator("#library .open").first().click();
    await other.locator("#tab-study").click();
    await other.locator("#comment").fill("newer than the file");
    await library(other);
    await restore(other, `\ufeff${text.replaceAll("\n", "\r\n")}`);
    await expect(other.locator("#library-news")).toHaveText(
      "Games in the file: 2. Here already, and left as they are: 2.",
    );
    await expect(other.locator("#comment")).toHaveValue("newer than the file");

    // Each copy now has a comment that the other lacks.
    await page.locator("#library .open").first().click();
    await page.locator("#tab-study").click();
    await page.locator("#comment").fill("written elsewhere");
    await library(page);
    const diverged = (await downloaded(page, "#save-library")).text;
    for (const news of [/both versions are kept: 1\. Here already.*: 1\.$/, /2\. Here already.*: 2\.$/]) {
      await restore(other, diverged);
      await expect(other.locator("#library-news")).toHaveText(news);
    }
    await restore(other, text.slice(0, -9));
    await expect(other.locator("#library-error")).toContainText("cut short");
    for (const [good, bad] of [
      ['"nodes":[', '"nodes":[7,'],
      ['"human":"black"', '"human":null'],
    ]) {
      await restore(other, text.replace(good, bad));
      await expect(other.locator("#library-error")).toHaveText(/damaged, and left out: 1$/);
    }
    await other.context().close();
  });

  for (const file of ["v3/library.json", "v4/library.json", "faults/library.json"])
    test(`the commands read ${file} as the page exports it`, async ({ page }) => {
      await library(page);
      await restore(page, stored(file));
      await page.locator("#library .open").first().click();
      await page.locator("#tab-study").click();
      await page.locator("#comment").fill("a {comment}\nof two lines");
      expect(await convertedLibrary(page)).toContain(await exported(page, "pgn"));
    });

  test("5,000 games are listed a screenful at a time, and searched", async ({ page }) => {
    const file = JSON.parse(stored("v3/library.json"));
    const [game] = file.items;
    file.items = Array.from({ length: 5000 }, (_, n) => ({
      ...game,
      id: `g${n}`,
      played: n * 1e7,
      tree: { ...game.tree, players: [`Player${n}x`, ""] },
    }));
    await library(page);
    await restore(page, JSON.stringify(file));
    await expect(page.locator("#library-news")).toContainText("New here: 5000.");
    await reload(page);
    const rows = await library(page);
    await expect(rows).toHaveCount(40);
    await rows.last().scrollIntoViewIfNeeded();
    await expect(rows).toHaveCount(80);
    await page.locator("#search").fill("player17x");
    await expect(page.locator("#library-count")).toHaveText("1 of 5000");
  });

  test("the database of version 3 opens whole, and its backup is then no news", async ({
    browser,
    server,
  }) => {
    const page = await (await browser.newContext()).newPage();
    const file = stored("v3/library.json");
    await page.goto(`${server.url}icon.svg`);
    await page.evaluate(async ([item]) => {
      const request = indexedDB.open("taishi", 3);
      request.onupgradeneeded = () => {
        request.result.createObjectStore("items").put(JSON.stringify(item), item.id);
        request.result.createObjectStore("summaries").put({ id: item.id }, item.id);
      };
      await new Promise((resolve) => request.addEventListener("success", resolve));
      request.result.close();
      const game = { item: item.id, cursor: 0, flipped: true, draft: null };
      const unsaved = [JSON.stringify({ ...item, id: "never-stored" })];
      sessionStorage.setItem(
        "taishi:tab",
        JSON.stringify({ version: 3, hash: "", mode: "study", game, unsaved }),
      );
    }, JSON.parse(file).items);
    await page.goto(server.url);
    await expect(moves(page).nth(2)).toHaveAttribute("data-mark", "??");
    await expect(page.locator(".square").first()).toHaveAttribute("data-square", "1i");
    const [game] = itemsOf(file);
    expect(itemsOf(await savedFile(page))).toEqual([game, { ...game, id: "never-stored" }]);
    await page.keyboard.press("Escape");
    await page.locator("#comment").fill("written after the upgrade");
    await library(page);
    await restore(page, file);
    await expect(page.locator("#library-news")).toHaveText(/1\. Here already/);
    await page.context().close();
  });

  test("a file of version 4 restores as it is", async ({ page }) => {
    const file = stored("v4/library.json");
    await library(page);
    await restore(page, file);
    await expect(page.locator("#library-news")).toContainText("New here");
    expect(await savedFile(page)).toBe(file);
  });

  test("when the site's data is cleared, the page warns and still has every game", async ({
    page,
    context,
    server,
  }) => {
    await importText(page, '[White "Sente"]\n\n1. c4 *\n\n'.repeat(22));
    await reload(page);
    const session = await context.newCDPSession(page);
    await session.send("Storage.clearDataForOrigin", {
      origin: new URL(server.url).origin,
      storageTypes: "all",
    });
    await expect(page.locator("#unsaved")).toContainText("cleared");
    expect(itemsOf((await downloaded(page, "#unsaved button")).text)).toHaveLength(22);
    await expect(page.locator("#unsaved")).toHaveCount(0);
    expect(await storedItems(page)).toHaveLength(22);
  });

  test("when the database fails later on, the page warns and saves all to a file", async ({ page }) => {
    await importText(page, "1. c4 *\n\n1. h4 *\n");
    await reload(page);
    await page.evaluate(() => {
      IDBDatabase.prototype.transaction = () => {
        throw new DOMException("Connection to Indexed Database server lost", "UnknownError");
      };
    });
    await page.locator("#comment").fill("after the failure");
    await expect(page.locator("#unsaved")).toContainText("Not saved");
    const { text } = await downloaded(page, "#unsaved button");
    expect([itemsOf(text).length, text.includes("after the failure")]).toEqual([2, true]);
  });

  test("an import that does not fit says so, and the game in hand is still saved", async ({
    page,
    context,
    server,
  }) => {
    const session = await context.newCDPSession(page);
    await session.send("Storage.overrideQuotaForOrigin", {
      origin: new URL(server.url).origin,
      quotaSize: 300_000,
    });
    await play(page, "7g7f");
    await paste(page, stored("xboard-game.pgn").repeat(400));
    await expect(page.locator("#import-error")).toContainText("no room for these games (400)");
    await page.keyboard.press("Escape");
    await expect(moves(page)).toHaveCount(2);
    await page.locator("#tab-play").click();
    await play(page, "9g9f");
    await untilSaved(page);
    expect((await storedItems(page)).map(({ tree }) => tree.nodes.length)).toEqual([5]);
    await expect(page.locator("#unsaved")).toHaveCount(0);
  });

  test("the list says when the browser will not keep the games for good", async ({
    page,
    context,
    server,
  }) => {
    await play(page, "7g7f");
    for (const agrees of [false, true]) {
      await context.addInitScript(
        (agrees) => Object.assign(navigator.storage ?? {}, { persist: async () => agrees }),
        agrees,
      );
      const later = await visit(context, server.url);
      await library(later);
      await expect(later.locator("#library-risk")).toHaveText(agrees ? "" : /does not promise/);
    }
  });

  test("when it is full, a mark stays, nothing is dropped, and the page tries again", async ({
    page,
    context,
    server,
  }) => {
    const [session, { origin }] = [await context.newCDPSession(page), new URL(server.url)];
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    page.on("dialog", (question) => question.accept());
    await play(page, "7g7f");
    await resign(page);
    await page.locator("#play-again").click();
    await play(page, "2g2f");
    await reload(page);
    await expect(moves(page)).toHaveCount(2);
    await expect(page.locator("#unsaved")).toContainText("storage is full");
    await screenshot(page, "unsaved");
    expect(itemsOf((await downloaded(page, "#unsaved button")).text)).toHaveLength(2);

    await session.send("Storage.overrideQuotaForOrigin", { origin });
    await expect(page.locator("#unsaved")).toHaveCount(0, { timeout: 60_000 });
    await expect(await library(await visit(context, server.url))).toHaveCount(2);
  });

  test("when it is blocked, the page says so and works", async ({ context, server }) => {
    await blockStorage(context, ["indexedDB", "localStorage", "sessionStorage"]);
    const page = await visit(context, `${server.url}#startpos_moves_7g7f`);
    await clickMove(page, "3c3d");
    await page.locator("#piece-style").click();
    await expect(page.locator("#unsaved")).toContainText("does not let this page keep games");
    await expect(await library(page)).toHaveCount(1);
    expect((await downloaded(page, "#save-library")).text).toContain("3c3d");
  });

  for (const seed of [1, 2])
    test(`random edits, reloads and exports lose no move (seed ${seed})`, async ({ page }) => {
      let random = seed;
      const pick = (all) => {
        random = (random * 48271) % 2147483647;
        return all[(random >> 4) % all.length];
      };
      const look = () =>
        page.evaluate(async () => {
          const [{ spotOf }, { gameAt }, { ask }] = await Promise.all(
            ["state/state", "model/tree", "transport/engine"].map((name) => import(`./${name}.js`)),
          );
          const game = gameAt(spotOf());
          return { line: game.position.split(" moves")[1] ?? "", legal: (await ask("position", game)).legal };
        });
      /** Every line of a record, as the engine reads it. */
      const linesOf = (text) =>
        page.evaluate(async (text) => {
          const { nodes } = await (await import("./transport/engine.js")).ask("import", new Blob([text]));
          const lines = [""];
          for (const { parent, move } of nodes) lines.push(`${lines[parent]} ${move}`);
          return [...new Set(lines)].sort();
        }, text);
      const press = async (id) =>
        (await page.locator(id).isEnabled()) &&
        page
          .locator(id)
          .click()
          .then(() => true);

      // What the study must hold, kept as plain text with none of the page's code.
      let [lines, undone, redone] = [[""], [], []];
      const change = (next) => {
        undone.push(lines);
        [lines, redone] = [next, []];
      };
      const actions = {
        async move() {
          const { line, legal } = await look();
          const { move } = pick(legal);
          const steps = () =>
            page.evaluate(async () => {
              const { history } = await import("./storage/library.js");
              return history.stepsOf((await import("./state/state.js")).here().item).undo.length;
            });
          const before = await steps();
          await clickMove(page, move);
          if ((await steps()) > before) change([...new Set([...lines, `${line} ${move}`])]);
        },
        back: () => press("#previous"),
        async jump() {
          const all = await page.locator(".move").all();
          if (all.length > 0) await pick(all).click();
        },
        async remove() {
          const { line } = await look();
          if (await press("#delete-move")) change(lines.filter((one) => !`${one} `.startsWith(`${line} `)));
        },
        makeMain: async () => (await press("#make-main")) && change(lines),
        async undo() {
          if (await press("#undo")) [redone[redone.length], lines] = [lines, undone.pop()];
        },
        async redo() {
          await page.keyboard.press("Control+Y");
          if (redone.length > 0) [undone[undone.length], lines] = [lines, redone.pop()];
        },
        async reload() {
          await reload(page);
          [undone, redone] = [[], []];
        },
        export: async () =>
          expect(await linesOf(await exported(page, pick(["kif", "pgn"])))).toEqual(lines.toSorted()),
      };
      await page.locator("#tab-study").click();
      await page.locator("#analysis-on").uncheck();
      const weighted = [...Object.keys(actions), ...Array(5).fill("move"), "undo"];
      for (let step = 0; step < 70; step++) await actions[pick(weighted)]();
      await untilSaved(page);
      for (const action of ["reload", "export"]) await actions[action]();
      expect(lines.length).toBeGreaterThan(3);
      expect(await convertedLibrary(page)).toContain(await exported(page, "pgn"));
    });
});
