// The main flows, in the two other engines.

import { expect } from "@playwright/test";
import { inProject, test } from "./fixtures.js";
import { launch, OTHER_BROWSERS } from "./webdriver.js";

for (const name of OTHER_BROWSERS)
  test(`${name} plays, studies, reviews, and keeps it all`, async ({ server }) => {
    const browser = await launch(name);
    const { click, expectTexts, run } = browser;
    const holds = (part) => [expect.stringContaining(part)];
    const move = async (from, to) => {
      await click(`.movable[data-square="${from}"]`);
      await click(`[data-square="${to}"]`);
    };
    const start = async (load) => {
      await load();
      await expectTexts(".square[data-square]").toHaveLength(81);
    };
    try {
      await start(() => browser.visit(server.url));
      for (const part of ["#new-game", '#new-clock [value="3"]', "#new-begin"]) await click(part);
      await expectTexts("#player-bottom time").toEqual(["10:00"]);
      await move("7g", "7f");
      await expectTexts("#move-list > .move").toHaveLength(2);
      await start(browser.reload);
      await expectTexts("#player-bottom time").toEqual([expect.stringMatching(/^9:[45]\d$/)]);
      await move("9g", "9f");
      await expectTexts("#move-list > .move").toHaveLength(4);
      for (const part of ["#resign", "#confirm", "#result-review"]) await click(part);
      await expectTexts("#accuracy", 60_000).toEqual(holds("% accuracy"));

      await click("#open-import");
      await browser.type("#import-text", "4k4/9/9/8E/9/9/9/9/4K4 b");
      await click("#import");
      await move("1d", "1c");
      await click("#promotion button");
      await expectTexts("#move-list > .move").toEqual(["1.E-1c+"]);
      for (const part of ["#delete-move", "#undo", "#open-menu", "#open-export"]) await click(part);
      await expectTexts("#export-text").toEqual(holds("１三象成"));
      await click("#export-dialog [data-close]");

      await click("#open-import");
      await browser.type("#import-file", inProject("tests/data/xboard-game.pgn"));
      await expectTexts("#move-list > .move").toHaveLength(194);
      // This is more changes of address than WebKit allows.
      await run(() => {
        for (let step = 0; step < 193; step++) document.getElementById("previous").click();
      });
      await expect.poll(() => run(() => location.hash)).toMatch(/_moves_\w{4}&study=/);

      await start(browser.reload);
      await click("#open-library");
      await expectTexts("#library li").toHaveLength(3);
      await expectTexts("#unsaved, #notice.bad:not([hidden])").toEqual([]);
    } finally {
      await browser.close();
    }
  });
