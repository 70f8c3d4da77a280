import { warn } from "../notices.js";
import { readScene, type Scene, writeScene } from "../scene.js";
import { openingScene } from "../shots.js";
import { BUNDLED, RETIRED } from "./bundled.js";
import type { Shared } from "./link.js";
import { isSettingsPath, isSourcePath, settingsPathOf, shortPath } from "./paths.js";
import { withRelated } from "./related.js";
import { Shelf } from "./shelf.js";

/** The key of the name that was last open. */
const OPEN = "open";
/** The first release kept one effect's name and settings, under this key. */
const OLD_SCENE = "scene";
/** Before a path, the key of its last edit that had no error. */
const GOOD = "good:";

function isWorkPath(key: string): boolean {
  return isSourcePath(key) || isSettingsPath(key);
}

/**
 * Scripts and settings: saved edits, over a link's, over the bundled ones. Each link's edits are kept apart from the
 * visitor's own.
 */
export class Workspace {
  /** Tells it from the other workspaces. */
  readonly id: string;
  /** What a link is to, or else what was last open. */
  readonly firstName: string | undefined;
  onChange: (path: string) => void = () => {};
  readonly #shelf: Shelf;
  readonly #linked: Map<string, string>;
  readonly #edits: Map<string, string>;
  readonly #good: Map<string, string>;

  constructor(link?: Shared & { id: string }) {
    this.id = link ? `link-${link.id}` : "own";
    this.#shelf = new Shelf(this.id);
    this.#linked = new Map(Object.entries(link?.files ?? {}));
    if (link) this.#linked.set(settingsPathOf(link.scene.name), writeScene(link.scene));
    const saved = this.#shelf.readAll();
    this.#edits = new Map([...saved].filter(([key]) => isWorkPath(key)));
    this.#good = new Map([...saved].filter(([key]) => key.startsWith(GOOD)));

    const oldName = this.#upgrade(saved.get(OLD_SCENE));
    for (const [path, text] of this.#edits) {
      if (isSettingsPath(path) && !readScene(text)) this.#discard(path);
    }
    this.firstName = link?.scene.name ?? oldName ?? saved.get(OPEN);

    this.#shelf.watch((key, text) => {
      if (!isWorkPath(key)) return;
      this.#remember(key, text);
      this.onChange(key);
    });
  }

  /** The paths whose latest change the browser did not store. */
  unsavedPaths(): string[] {
    return [...this.#shelf.unsaved].filter((key) => this.#edits.has(key));
  }

  read(path: string): string | undefined {
    return this.#edits.get(path) ?? this.original(path);
  }

  textsOf(paths: string[]): Record<string, string> {
    return Object.fromEntries(paths.map((path) => [path, this.read(path) ?? ""]));
  }

  original(path: string): string | undefined {
    const linked = this.#linked.get(path);
    if (isSettingsPath(path)) return linked ?? writeScene(openingScene(shortPath(path)));
    return linked ?? BUNDLED.get(path) ?? RETIRED.get(path);
  }

  scene(name: string): Scene {
    return { ...(readScene(this.read(settingsPathOf(name))) ?? openingScene(name)), name };
  }

  originalScene(name: string): Scene {
    return readScene(this.original(settingsPathOf(name))) ?? openingScene(name);
  }

  lastGood(path: string): string | undefined {
    if (!this.isEdited(path)) return this.original(path);
    return this.#good.get(GOOD + path) ?? this.original(path) ?? this.read(path);
  }

  /** Call when it has run as it is now, with no error. */
  markGood(path: string): void {
    const edit = this.#edits.get(path);
    if (edit === undefined || edit === this.#good.get(GOOD + path)) return;
    this.#good.set(GOOD + path, edit);
    this.#shelf.write(GOOD + path, edit);
  }

  isEdited(path: string): boolean {
    return this.#edits.has(path);
  }

  /** Those of settings too. */
  editedPaths(): string[] {
    return [...this.#edits.keys()];
  }

  differsFromBundled(path: string): boolean {
    return this.read(path) !== BUNDLED.get(path);
  }

  /** Every source file. */
  paths(): string[] {
    return [...new Set([...BUNDLED.keys(), ...this.changedPaths()])].sort();
  }

  /** The source files that the engine does not have built in. */
  changedPaths(): string[] {
    const own = [...this.#linked.keys(), ...this.#edits.keys()].filter(isSourcePath);
    return withRelated(own, this).filter((path) => this.differsFromBundled(path));
  }

  /**
   * Undefined goes back to the original, if there is one. This is for typing and tuning: whatever replaces or deletes
   * work goes through `History`.
   */
  write(path: string, text: string | undefined): void {
    const edit = text === this.original(path) ? undefined : text;
    this.#remember(path, edit);
    this.#shelf.write(path, edit);
    if (edit === undefined && this.#good.delete(GOOD + path)) this.#shelf.write(GOOD + path, undefined);
    this.onChange(path);
  }

  saveScene(scene: Scene): void {
    this.write(settingsPathOf(scene.name), writeScene(scene));
  }

  saveOpenName(name: string): void {
    this.#shelf.write(OPEN, name);
  }

  /** Returns the name that was open. */
  #upgrade(oldScene: string | undefined): string | undefined {
    if (oldScene === undefined) return undefined;
    const scene = readScene(oldScene);
    if (!scene) {
      this.#discard(OLD_SCENE);
      return undefined;
    }
    this.saveScene(scene);
    this.saveOpenName(scene.name);
    if (this.#shelf.unsaved.size === 0) this.#shelf.write(OLD_SCENE, undefined);
    return scene.name;
  }

  #discard(key: string): void {
    warn("Some saved settings were damaged, and have been reset. Your scripts are not affected.");
    this.#edits.delete(key);
    this.#shelf.write(key, undefined);
  }

  #remember(path: string, edit: string | undefined): void {
    if (edit === undefined) this.#edits.delete(path);
    else this.#edits.set(path, edit);
  }
}
