// Saving the whole library to a file, restoring from one, and the warnings that call for a backup.

import { text, words } from "../../i18n/text.js";
import { inDigits, localDate } from "../../model/dates.js";
import { libraryFile, readLibraryFile, tally } from "../../model/library-file.js";
import { onUpdate, update } from "../../state/state.js";
import { isKeptForGood, library } from "../../storage/library.js";
import { isNews } from "../../storage/preferences.js";
import { button, byId, download, find, write } from "../dom.js";
import { notify, stand } from "../notice.js";

/**
 * @import {Tally} from "../../model/library-file.js"
 * @import {News} from "./import.js"
 */

/** With so many games there is something to lose, and the user is no longer finding their feet. */
const WORTH_A_WARNING = 3;

const chooser = find("library-file", HTMLInputElement);

export const today = () => inDigits(localDate(Date.now()), "-");

/** The file comes from this tab's memory, so it needs nothing of the database. */
function saveToFile() {
  download(`taishi-library-${today()}.json`, libraryFile(library));
  library.wasCleared = false;
  update();
}

/** @type {(file: Blob) => Promise<News>} */
export async function restoreFrom(file) {
  const contents = await readLibraryFile(file);
  if (!contents) return { notes: [], faults: [words("notALibrary")] };
  const { offers, damaged } = contents;
  const faults = damaged.length > 0 ? [words("damagedItems", damaged.join(", "))] : [];
  const outcomes = await library.add(offers);
  if (!outcomes) return { notes: [], faults: [words("doesNotFit", offers.length), ...faults] };
  const counts = /** @type {[keyof Tally, number][]} */ (Object.entries(tally(outcomes)));
  const changes = counts
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => words(`restored-${kind}`, count));
  const sentences = [words("inTheFile", offers.length + damaged.length), ...changes];
  return { notes: [() => sentences.map((sentence) => sentence()).join(" ")], faults };
}

/**
 * Shows news under the list of games.
 * @param {Partial<News>} news
 */
export function report({ notes = [], faults = [] }) {
  write(byId("library-news"), notes.map((note) => note()).join("\n"));
  write(byId("library-error"), faults.map((fault) => fault()).join("\n"));
}

async function warnUnlessKeptForGood() {
  if (await isKeptForGood()) return;
  write(byId("library-risk"), text("notForGood"));
  const isFree = byId("notice").hidden && !document.querySelector("dialog[open]");
  if (library.shelf.size >= WORTH_A_WARNING && isFree && isNews("not for good"))
    notify(words("notForGood"), { holds: () => true });
}

button("save-library").onclick = saveToFile;
button("restore-library").onclick = () => chooser.click();
chooser.onchange = async () => {
  const [file] = chooser.files ?? [];
  chooser.value = "";
  if (!file) return;
  report({ notes: [words("restoring")] });
  report(await restoreFrom(file));
};

onUpdate(() => {
  const trouble = library.failure ?? (library.wasCleared ? "cleared" : null);
  stand(
    "unsaved",
    trouble && { words: trouble, isBad: true, remedy: { label: "saveLibrary", act: saveToFile } },
  );
  button("save-library").disabled = library.shelf.size === 0;
  if (library.shelf.size > 0) warnUnlessKeptForGood();
});
