// The model's smaller laws.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { STRINGS } from "../../../crates/taishi/web/i18n/strings.js";
import { dateOf } from "../../../crates/taishi/web/model/dates.js";
import { folded, matcher } from "../../../crates/taishi/web/model/search.js";

const web = (path) => new URL(`../../../crates/taishi/web/${path}`, import.meta.url);

test("the model imports nothing but itself, and names nothing of the browser", () => {
  for (const name of readdirSync(web("model")).filter((name) => name.endsWith(".js"))) {
    const code = readFileSync(web(`model/${name}`), "utf8").replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
    assert.doesNotMatch(code, /from "\.\.|\b(document|window|navigator|fetch|indexedDB|\w+Storage)\b/, name);
  }
});

test("every word that the markup names exists, and both languages take the same values", () => {
  for (const [, key] of readFileSync(web("index.html"), "utf8").matchAll(/data-(?:text|label)="(.*?)"/g))
    assert.ok(key in STRINGS, key);
  const valuesIn = (words) => words.match(/\{\d\}/g)?.sort();
  for (const [key, [english, japanese]] of Object.entries(STRINGS))
    assert.deepEqual(valuesIn(english), valuesIn(japanese), key);
});

test("a search for a day or a level finds exactly the games that have it", () => {
  const small = fc.integer({ min: 1, max: 28 });
  const law = fc.property(
    fc.tuple(small, small, small, small),
    small,
    ([day, level, moves, hour], wanted) => {
      const row = folded(`You – Taishi, level ${level} · Dec ${day}, 2026, ${hour}:26 PM · Moves: ${moves}`);
      for (const query of [`Dec ${wanted}`, `${wanted} dec`, `you DEC ${wanted}, 2026`])
        assert.equal(matcher(query)(row), day === wanted, query);
      for (const query of [`level ${wanted}`, `taishi lev ${wanted}`])
        assert.equal(matcher(query)(row), level === wanted, query);
      assert.equal(
        matcher(`レベル${wanted}`)(folded(`Taishi レベル${level} · 2026年12月${day}日`)),
        level === wanted,
      );
    },
  );
  fc.assert(law, { seed: 1, numRuns: 2000 });
});

test("any query finds its own text", () => {
  const law = fc.property(fc.string({ unit: "grapheme-ascii" }), (query) => matcher(query)(folded(query)));
  fc.assert(law, { seed: 1, numRuns: 2000 });
});

test("a record's date is the same in every time zone, and has only its known parts", () => {
  for (const zone of ["Pacific/Kiritimati", "America/Los_Angeles"]) {
    process.env.TZ = zone;
    const read = (date) => dateOf({ tree: { tags: [["Date", date]] }, played: 0 });
    assert.deepEqual(read("1998.??.??"), { year: 1998 });
    assert.deepEqual(read("1998.03.??"), { year: 1998, month: 3 });
    assert.deepEqual(read("1998.03.04"), { year: 1998, month: 3, day: 4, time: undefined });
  }
});
