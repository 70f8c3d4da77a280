// Whatever replaces or deletes work goes through here, and what was there is stored before it is touched.

import { warn } from "../notices.js";
import { isRecord } from "../scene.js";
import type { Assets, Bytes } from "./assets.js";
import { isAssetPath, shortPath } from "./paths.js";
import { Store } from "./store.js";
import type { Workspace } from "./workspace.js";

/** Only these are ever dropped unasked, since the editor makes them by itself. */
const MOST_SNAPSHOTS = 100;

/** Undefined where the visitor has no version of their own. */
export type Contents = string | Bytes | undefined;
/** By path. */
export type Change = ReadonlyMap<string, Contents>;

export interface Entry {
  id: string;
  /** Undefined for assets, which all workspaces share. */
  workspace: string | undefined;
  /** Milliseconds since 1970. */
  time: number;
  label: string;
  before: Change;
  /** Empty for a snapshot. */
  after: Change;
}

function isEntry(value: unknown): value is Entry {
  return (
    isRecord(value) && typeof value.label === "string" && value.before instanceof Map && value.after instanceof Map
  );
}

function isSame(one: Contents, other: Contents): boolean {
  if (typeof one !== "object" || typeof other !== "object") return one === other;
  return one.length === other.length && one.every((byte, index) => byte === other[index]);
}

/** The earlier versions of one workspace's scripts and settings, and of the assets. */
export class History {
  readonly workspace: Workspace;
  readonly assets: Assets;
  onChange: () => void = () => {};
  readonly #store = new Store("mizzle-history", "entries");
  readonly #entries = new Map<string, Entry>();
  readonly #unsaved = new Set<string>();

  constructor(workspace: Workspace, assets: Assets) {
    this.workspace = workspace;
    this.assets = assets;
  }

  /** Whether closing the page would lose an entry. */
  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  async load(): Promise<void> {
    this.#store.watch((id, entry) => this.#remember(id, entry));
    // If the store is blocked, the first entry says so.
    for (const [id, entry] of await this.#store.readAll().catch(() => [])) this.#remember(id, entry);
  }

  /** The newest first. */
  entries(): Entry[] {
    return [...this.#entries.values()].sort((one, other) => other.time - one.time);
  }

  /** The visitor's own version. */
  current(path: string): Contents {
    if (isAssetPath(path)) return this.assets.all.get(shortPath(path));
    return this.workspace.isEdited(path) ? this.workspace.read(path) : undefined;
  }

  /** The paths that the change would alter. */
  altered(change: Change): string[] {
    return [...change.keys()].filter((path) => !this.#holds(path, change));
  }

  /** The paths where it would replace the visitor's work, unless that work is just as `expected` has it. */
  clashes(change: Change, expected: Change = new Map()): string[] {
    return this.altered(change).filter((path) => this.current(path) !== undefined && !this.#holds(path, expected));
  }

  /** Returns the entry that undoes it, if it replaced or deleted anything. */
  async apply(label: string, change: Change): Promise<Entry | undefined> {
    let entry: Entry | undefined;
    // It goes round again if something was typed while the entry was being stored.
    while (this.clashes(change, entry?.before).length > 0) {
      const paths = this.altered(change);
      entry = this.#entryOf(label, new Map(paths.map((path) => [path, this.current(path)])), change);
      await this.#save(entry);
    }
    await Promise.all(this.altered(change).map((path) => this.#write(path, change.get(path))));
    return entry;
  }

  /** Keeps a text that the editor is about to lose much of. */
  snapshot(label: string, path: string, text: string): void {
    const snapshots = this.entries().filter(({ after }) => after.size === 0);
    if (snapshots.some(({ before }) => before.get(path) === text)) return;
    void this.#save(this.#entryOf(label, new Map([[path, text]]), new Map()));
    void this.forget(snapshots.slice(MOST_SNAPSHOTS - 1));
  }

  /** For good. */
  async forget(entries: Entry[]): Promise<void> {
    for (const { id } of entries) {
      // What cannot be removed is only listed again after a reload.
      await this.#store.write(id, undefined).catch(() => {});
      this.#unsaved.delete(id);
      this.#remember(id, undefined);
    }
  }

  #holds(path: string, change: Change): boolean {
    if (isAssetPath(path)) return isSame(this.current(path), change.get(path));
    return this.workspace.read(path) === (change.get(path) ?? this.workspace.original(path));
  }

  #entryOf(label: string, before: Change, after: Change): Entry {
    const time = Date.now();
    const workspace = [...before.keys()].every(isAssetPath) ? undefined : this.workspace.id;
    return { id: `${time}-${Math.random()}`, workspace, time, label, before, after };
  }

  async #save(entry: Entry): Promise<void> {
    this.#unsaved.add(entry.id);
    this.#remember(entry.id, entry);
    try {
      await this.#store.write(entry.id, entry);
      this.#unsaved.delete(entry.id);
    } catch {
      warn("Storage is full or blocked, so the latest entries in History last only until this page is closed.");
    }
  }

  async #write(path: string, contents: Contents): Promise<void> {
    if (isAssetPath(path)) await this.assets.write(shortPath(path), contents as Bytes | undefined);
    else this.workspace.write(path, contents as string | undefined);
  }

  #remember(id: string, entry: unknown): void {
    if (isEntry(entry) && (entry.workspace ?? this.workspace.id) === this.workspace.id) this.#entries.set(id, entry);
    else this.#entries.delete(id);
    this.onChange();
  }
}
