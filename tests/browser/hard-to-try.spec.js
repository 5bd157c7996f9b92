// What is hard to try by hand, in all three engines: a lost database, a restored tab, a hidden tab's clock, and a
// file that is really dropped.

import { expect } from "@playwright/test";
import { inProject, test } from "./fixtures.js";
import { BROWSERS, launch } from "./webdriver.js";

for (const name of Object.keys(BROWSERS))
  test.describe(name, { tag: "@page-only" }, () => {
    let browser;
    const start = async (load) => {
      await load();
      await browser.expectTexts(".square[data-square]").toHaveLength(81);
    };
    const play = async (from, to, total) => {
      await browser.click(`.movable[data-square="${from}"]`);
      await browser.click(`[data-square="${to}"]`);
      await browser.expectTexts("#move-list > .move").toHaveLength(total);
    };
    const secondsLeft = () =>
      browser.run(() => {
        const [minutes, seconds] = document.querySelector("#player-bottom time").textContent.split(":");
        return 60 * minutes + Number(seconds);
      });
    const untilSaved = () =>
      browser.run(async () => (await import(`${location.origin}/storage/library.js`)).library.save());

    test.beforeEach(async ({ server }) => {
      browser = await launch(name);
      await start(() => browser.visit(server.url));
      for (const part of ["#new-game", '#new-clock [value="3"]', "#new-begin"]) await browser.click(part);
      await play("7g", "7f", 2);
      await untilSaved();
    });
    test.afterEach(() => browser.close());

    test("a lost connection and a deleted database lose no move", async ({ server }) => {
      await browser.run(() => {
        const { transaction } = IDBDatabase.prototype;
        IDBDatabase.prototype.transaction = function (...parameters) {
          IDBDatabase.prototype.transaction = transaction;
          this.close();
          return this.transaction(...parameters);
        };
      });
      await play("9g", "9f", 4);
      await untilSaved();
      await browser.expectTexts("#unsaved").toEqual([]);
      await browser.run(() => void indexedDB.deleteDatabase("taishi"));
      await browser.expectTexts("#unsaved").toEqual([expect.stringContaining("cleared")]);
      await untilSaved();
      await browser.switchTo(await browser.newTab());
      await start(() => browser.visit(server.url));
      await browser.expectTexts("#move-list > .move").toHaveLength(4);
    });

    // A page with a listener for `unload` is not kept in memory, so Back loads it afresh, as for a discarded tab.
    for (const fate of ["restored", "discarded"])
      test(`a tab that is ${fate} shows the game as it stands`, async ({ server }) => {
        const first = await browser.tab();
        if (fate === "discarded") await browser.run(() => addEventListener("unload", () => {}));
        await browser.visit(`${server.url}icon.svg`);
        await browser.switchTo(await browser.newTab());
        await start(() => browser.visit(server.url));
        await play("9g", "9f", 4);
        await untilSaved();
        await browser.switchTo(first);
        await start(browser.back);
        await browser.expectTexts("#move-list > .move").toHaveLength(4);
        await play("1g", "1f", 6);
        await browser.click("#open-library");
        await browser.expectTexts("#library li").toHaveLength(1);
      });

    test("a hidden tab's clock waits, and then goes on", async () => {
      const before = await secondsLeft();
      await browser.run(() => {
        document.addEventListener("visibilitychange", () => {
          if (document.hidden) window.hiddenAt = performance.now();
          else window.hiddenFor = performance.now() - window.hiddenAt;
        });
      });
      const began = Date.now();
      await browser.hideFor(6000);
      await expect.poll(() => browser.run(() => window.hiddenFor)).toBeGreaterThan(5000);
      const after = await secondsLeft();
      expect(before - after).toBeLessThan((Date.now() - began) / 1000 - 3);
      await expect.poll(secondsLeft).toBeLessThan(after);
    });

    // Outside Apple's systems, WebKit gives no page a dropped file: https://bugs.webkit.org/show_bug.cgi?id=303434
    for (const kind of name === "WebKit" ? ["text"] : ["file", "text"])
      test(`a record that is dragged from another program as ${kind} is imported`, async () => {
        await browser.drop(kind, inProject("tests/data/xboard-game.pgn"));
        await browser.expectTexts("#move-list > .move").toHaveLength(194);
      });
  });
