// The law: no move, comment, name or result that a user made is lost or changed, unless that user deleted it.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { familyOf } from "../../../crates/taishi/web/model/ancestry.js";
import { newClock } from "../../../crates/taishi/web/model/clock.js";
import { pack } from "../../../crates/taishi/web/model/format.js";
import { newItem } from "../../../crates/taishi/web/model/item.js";
import { libraryFile, readLibraryFile, tally } from "../../../crates/taishi/web/model/library-file.js";
import { addMove, allNodes, newTree, removeMove, setTip } from "../../../crates/taishi/web/model/tree.js";
import { Browser } from "./simulation.js";

const newGame = () =>
  newItem(newTree("startpos b - 1", "standard"), { human: "black", level: 1, clock: newClock([1, 0, 0]) });
const pick = (all, choice) => all[choice % all.length];
const treeIn = (text) => JSON.stringify(JSON.parse(text).tree);
const revisionIn = (text) => JSON.stringify(Object.entries(JSON.parse(text).ancestry).sort());
/** Everything that a user writes in these tests is a word of its own, such as `w17`. */
const wordsIn = (item) => treeIn(pack(item)).match(/\bw\d+\b/g) ?? [];
const comment = (words) => (item) => Object.assign(item.tree.nodes[0], { comment: words });

const EDITS = [
  (tree, node, word) => addMove(tree, node, { move: word, en: "", ja: "" }),
  (tree, node, word) => Object.assign(tree.nodes[node], { comment: word }),
  (tree, _, word) => Object.assign(tree, { players: [word, ""] }),
  (tree, _, word) => Object.assign(tree, { ending: { winner: "black", reason: word } }),
  (tree, node) => setTip(tree, node),
  (tree, node) => node && removeMove(tree, node),
  (tree) => Object.assign(tree, { rules: tree.rules === "standard" ? "bare-king" : "standard" }),
];

/** Two browsers, and what their user expects of them. The expectation is kept with none of the model's rules. */
class World {
  browsers = [new Browser(), new Browser()];
  files = [];
  /** For each browser, the trees that it must still have, by revision. */
  owed = new Map(this.browsers.map((browser) => [browser, new Map()]));
  /** The revisions that a user has looked at and changed, with what they made of each. */
  successors = new Map();
  /** The families that a user has put in a bin. */
  binned = new Set();
  authors = new Map();

  made(browser, before, after) {
    const [from, to] = [before, after].map((item) => revisionIn(pack(item)));
    assert.ok(![...this.successors.values()].flat().includes(to), "a revision names one state");
    this.successors.set(from, [...(this.successors.get(from) ?? []), to]);
    this.owe(browser, pack(after));
  }

  owe(browser, text) {
    this.owed.get(browser).set(revisionIn(text), treeIn(text));
  }

  /** A revision and all that users have made from it. */
  lineage(revision) {
    return [revision, ...(this.successors.get(revision) ?? []).flatMap((next) => this.lineage(next))];
  }
}

const ACTIONS = {
  async create({ world, browser, tab }) {
    const item = tab.library.change(newGame());
    world.owe(browser, pack(item));
  },
  async edit({ world, browser, tab, item, choice }) {
    if (!item) return;
    const word = `w${world.authors.size}`;
    world.authors.set(word, tab);
    const edit = ({ tree }) => void pick(EDITS, choice)(tree, pick(allNodes(tree), choice >> 3), word);
    world.made(browser, item, tab.history.revise({ item, cursor: 0 }, edit).item);
  },
  async retrace({ world, browser, tab, item, choice }) {
    const way = choice % 3 ? "undo" : "redo";
    const after = item && tab.history.retrace(item, way)?.item;
    if (!after) return;
    world.made(browser, item, after);
    const gone = wordsIn(item).filter((word) => !wordsIn(after).includes(word));
    if (way === "undo")
      for (const word of gone) assert.equal(world.authors.get(word), tab, "undone by another");
  },
  async tick({ tab, item }) {
    if (item && tab.library.isWriter(item.id)) tab.library.count(item.id, item.match.clock.spent + 1000);
  },
  lead: async ({ tab, item }) => tab.library.lead(item?.id ?? ""),
  async bin({ world, tab, item }) {
    if (!item) return;
    world.binned.add(familyOf(item.id));
    tab.library.setDeleted(item.id, !item.isDeleted);
  },
  async erase({ world, browser, tab }) {
    const seen = [...tab.library.shelf.texts().values()].filter((text) => JSON.parse(text).isDeleted);
    const owed = world.owed.get(browser);
    for (const revision of owed.keys())
      if (seen.some((text) => world.lineage(revision).includes(revisionIn(text)))) owed.delete(revision);
    await browser.finish(tab.library.emptyBin()).catch(() => {});
  },
  saveFile: async ({ world, tab }) => world.files.push(libraryFile(tab.library)),
  async restore({ world, browser, tab, choice }) {
    if (world.files.length === 0) return;
    const { offers, damaged } = await readLibraryFile(pick(world.files, choice));
    assert.deepEqual(damaged, []);
    if (await browser.finish(tab.library.add(offers)))
      for (const { text } of offers) world.owe(browser, text);
  },
  reload: ({ browser, tab }) => browser.reload(tab),
  openTab: ({ browser }) => browser.tabs.length < 4 && browser.openTab(),
  async setTrouble({ browser, choice }) {
    browser.isBlocked = choice % 4 === 0;
    browser.room = choice % 4 === 1 ? 1500 : Number.POSITIVE_INFINITY;
  },
  async clear({ browser }) {
    await recover(browser);
    browser.clear();
    await browser.finish(browser.tabs[0].library.refresh("all"));
  },
  step: ({ browser, choice }) => browser.step(choice),
};

async function recover(browser) {
  browser.isBlocked = false;
  browser.room = Number.POSITIVE_INFINITY;
  // The second try makes up for what was already on its way to failing.
  for (const _ of [1, 2]) {
    for (const { library } of browser.tabs) library.retry();
    await browser.settle();
  }
}

function checkBrowser(world, browser) {
  const stored = new Map([...browser.texts.values()].map((text) => [revisionIn(text), text]));
  assert.equal(stored.size, browser.texts.size, "nothing is doubled");
  for (const [revision, tree] of world.owed.get(browser)) {
    assert.ok(
      world.lineage(revision).some((later) => stored.has(later)),
      "nothing is lost",
    );
    if (stored.has(revision)) assert.equal(treeIn(stored.get(revision)), tree, "nothing is changed");
  }
  for (const [revision, text] of stored) {
    const { id, isDeleted } = JSON.parse(text);
    assert.ok(!isDeleted || world.binned.has(familyOf(id)), "only a user bins an item");
    assert.ok(
      !world
        .lineage(revision)
        .slice(1)
        .some((later) => stored.has(later)),
      "no fork is needless",
    );
    assert.ok(browser.tabs.filter(({ library }) => library.isWriter(id)).length <= 1, "there is one writer");
  }
  for (const { library } of browser.tabs) {
    assert.deepEqual(library.shelf.texts(), browser.texts, "every tab shows what is stored");
    assert.deepEqual([library.unsaved(), library.failure], [[], null]);
  }
}

test("no work is lost, whatever tabs, files and failures do in whatever order", async () => {
  const names = [...Object.keys(ACTIONS), ...Array(5).fill("edit"), ...Array(7).fill("step"), "retrace"];
  const number = fc.nat(1000);
  const action = fc.tuple(fc.constantFrom(...names), number, number, number);
  const law = fc.asyncProperty(
    fc.array(action, { minLength: 5, maxLength: 90, size: "max" }),
    async (actions) => {
      const world = new World();
      for (const browser of [...world.browsers, world.browsers[0]]) await browser.openTab();
      await ACTIONS.create({ world, browser: world.browsers[0], tab: world.browsers[0].tabs[0] });
      await world.browsers[0].settle();
      for (const [name, where, which, choice] of actions) {
        const browser = world.browsers[Number(where % 4 === 3)];
        const tab = pick(browser.tabs, where >> 2);
        const item = tab.library.shelf.item(pick(tab.library.shelf.ids(), which));
        await ACTIONS[name]({ world, browser, tab, item, choice });
      }
      for (const browser of world.browsers) {
        await recover(browser);
        checkBrowser(world, browser);
      }
    },
  );
  await fc.assert(law, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 1000) });
});

async function twoTabsOnAGame() {
  const browser = new Browser();
  const [first, second] = [await browser.openTab(), await browser.openTab()];
  const { id } = first.library.change(newGame());
  await browser.settle();
  return { browser, id, first: first.library, second: second.library, firstTab: first };
}

test("tabs that take turns never fork, and the tab whose user acts becomes the writer", async () => {
  const { browser, id, first, second } = await twoTabsOnAGame();
  for (const library of [first, second]) library.lead(id);
  for (const [turn, library] of [second, first, first, second].entries()) {
    library.change(library.shelf.item(id), comment(`w${turn}`));
    await browser.settle();
    assert.deepEqual([first.isWriter(id), second.isWriter(id)], [library === first, library === second]);
  }
  second.lead("");
  await browser.settle();
  assert.ok(first.isWriter(id));
  assert.deepEqual([...browser.texts.keys()], [id]);
});

test("two changes to one revision are both kept, and the later tab is told", async () => {
  const { browser, id, first, second, firstTab } = await twoTabsOnAGame();
  for (const library of [second, first])
    library.change(library.shelf.item(id), comment(library === first ? "w1" : "w2"));
  await browser.settle();
  const [{ outcome }] = firstTab.moves;
  assert.equal(outcome.kind, "forked");
  assert.deepEqual(
    [id, outcome.id].map((one) => wordsIn(second.shelf.item(one))),
    [["w2"], ["w1"]],
  );
});

test("looking makes no revision, and a clock's count brings back no erased game", async () => {
  const { browser, id, first, second, firstTab } = await twoTabsOnAGame();
  const before = new Map(browser.texts);
  (await browser.reload(firstTab)).library.lead(id);
  await browser.settle();
  assert.deepEqual(browser.texts, before);
  second.setDeleted(id, true);
  await browser.finish(second.emptyBin());
  first.count(id, 5000);
  await browser.openTab(first.unsaved());
  await browser.settle();
  assert.equal(browser.texts.size, 0);
});

test("a file brings games up to date and back from the bin, and bins none", async () => {
  const [here, there] = [new Browser(), new Browser()];
  const [ours, theirs] = [(await here.openTab()).library, (await there.openTab()).library];
  const carry = async (from, browser, to) =>
    tally(await browser.finish(to.add((await readLibraryFile(libraryFile(from))).offers)));
  const [corrected, deletedThere, deletedHere, diverged] = [1, 2, 3, 4].map(() => ours.change(newGame()));
  await carry(ours, there, theirs);
  theirs.change(corrected, comment("w1"));
  theirs.setDeleted(deletedThere.id, true);
  theirs.change(diverged, comment("w2"));
  ours.setDeleted(deletedHere.id, true);
  ours.change(diverged, ({ tree }) => Object.assign(tree, { rules: "bare-king" }));
  const none = { added: 0, updated: 0, undeleted: 0, forked: 0, addedToBin: 0, known: 0 };
  assert.deepEqual(await carry(theirs, here, ours), {
    ...none,
    updated: 1,
    undeleted: 1,
    forked: 1,
    known: 1,
  });
  assert.deepEqual(await carry(theirs, here, ours), { ...none, known: 4 });
  assert.deepEqual(
    ours.shelf.summaries().map(({ isDeleted }) => isDeleted),
    Array(5).fill(false),
  );
});

test("the game in hand is saved although an import or an older change does not fit", async () => {
  const { browser, id, first } = await twoTabsOnAGame();
  browser.room = 2000;
  const large = first.change(newGame(), comment("x".repeat(3000)));
  assert.equal(
    await browser.finish(first.add([{ text: pack({ ...large, id: "other" }), hasWork: true }])),
    null,
  );
  first.change(first.shelf.item(id), comment("w1"));
  await browser.settle();
  assert.match(browser.texts.get(id), /w1/);
  assert.deepEqual([first.failure, first.shelf.ids().sort()], ["full", [id, large.id].sort()]);
});
