// How the page offers `History`'s changes: a question before work is replaced, and Undo afterwards.

import { namesOf } from "../files/catalog.js";
import type { Change, Entry, History } from "../files/history.js";
import { describePaths, effectAt, isAssetPath, isSettingsPath, settingsPathOf, shortPath } from "../files/paths.js";
import { tell } from "../notices.js";
import { ask } from "./question.js";

export interface Proposal {
  /** For the entry in History. */
  label: string;
  change: Change;
  /** The script or asset that it is about, which could take another name. */
  subject: string;
  /** Work that it may replace without a question. */
  expected?: Change;
}

export interface Placed {
  /** Where the subject went. */
  path: string;
  entry: Entry | undefined;
}

/** A script's settings go wherever it goes. */
function withSettings(path: string): string[] {
  const effect = effectAt(path);
  return effect === undefined ? [path] : [path, settingsPathOf(effect)];
}

function freePath(path: string, history: History): string {
  const names = namesOf(history.workspace);
  const isTaken = (tried: string): boolean =>
    names.includes(effectAt(tried) ?? "") ||
    history.workspace.read(tried) !== undefined ||
    withSettings(tried).some((each) => history.current(each) !== undefined);
  for (let number = 2; ; number++) {
    const tried = path.replace(/\.\w+$/, `_${number}$&`);
    if (!isTaken(tried)) return tried;
  }
}

/** Makes the change, after a question if it would replace work. Undefined if it is cancelled. */
export async function propose(history: History, proposal: Proposal): Promise<Placed | undefined> {
  const { label, change, subject, expected } = proposal;
  const clashes = history.clashes(change, expected);
  const moving = withSettings(subject);
  const canMove = (isAssetPath(subject) || subject.endsWith(".lua")) && change.get(subject) !== undefined;
  const free = canMove && clashes.every((path) => moving.includes(path)) ? freePath(subject, history) : undefined;

  if (clashes.length > 0) {
    const sentences = [
      `This would replace your version of ${describePaths(clashes)}, which then stays in History.`,
      free ? `Keep both leaves yours alone, and saves the other as \`${shortPath(free)}\`.` : "",
    ];
    const answers = free ? ["Replace", "Keep both"] : ["Replace"];
    const answer = await ask("Replace your version?", sentences.join(" "), answers, answers[1]);
    if (answer === undefined) return undefined;
    if (free && answer === "Keep both") {
      const renamed = [...change].map(
        ([path, text]) => [withSettings(free)[moving.indexOf(path)] ?? path, text] as const,
      );
      return { path: free, entry: await history.apply(label, new Map(renamed)) };
    }
  }
  return { path: subject, entry: await history.apply(label, change) };
}

/** The changes that the buttons of the page make. */
export class Changes {
  readonly history: History;
  readonly #show: (path: string) => void;

  /** `show` brings a restored piece of work into view. */
  constructor(history: History, show: (path: string) => void) {
    this.history = history;
    this.#show = show;
  }

  /** For a button that says what it replaces, so that there is nothing to ask. */
  async make(label: string, change: Change): Promise<void> {
    const entry = await this.history.apply(label, change);
    if (entry) tell(`${label}. History keeps what was there.`, { label: "Undo", run: () => void this.restore(entry) });
  }

  /** Deletes the visitor's own versions, which brings back the originals if there are any. */
  remove(label: string, paths: string[]): Promise<void> {
    return this.make(label, new Map(paths.map((path) => [path, undefined])));
  }

  /** It asks first if there is newer work in the way. */
  async restore({ before, after }: Entry): Promise<void> {
    const paths = [...before.keys()];
    const subject = paths.find((path) => !isSettingsPath(path)) ?? paths[0] ?? "";
    const label = `Restored an earlier version of ${describePaths(paths)}`;
    const placed = await propose(this.history, { label, change: before, subject, expected: after });
    if (!placed) return;
    this.#show(placed.path);
    tell(`Restored ${describePaths(placed.path === subject ? paths : [placed.path])}.`);
  }
}
