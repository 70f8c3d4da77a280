import { warn } from "../notices.js";
import { isScene, type Scene } from "../scene.js";
import { BUNDLED } from "./bundled.js";
import type { Shared } from "./link.js";
import { isSourcePath } from "./paths.js";
import { Shelf } from "./shelf.js";

const SCENE_KEY = "scene";
/** Before a path, the key of its last edit that had no error. */
const GOOD = "good:";

function parseScene(text: string): Scene | undefined {
  try {
    const scene: unknown = JSON.parse(text);
    return isScene(scene) ? scene : undefined;
  } catch {
    return undefined;
  }
}

/** Saved edits, over a link's files, over the bundled ones. Each link's edits are kept apart from the visitor's own. */
export class Workspace {
  /** As it was left, or else as the link has it. */
  readonly firstScene: Scene | undefined;
  onChange: (path: string) => void = () => {};
  readonly #shelf: Shelf;
  readonly #linked: Map<string, string>;
  readonly #edits: Map<string, string>;
  readonly #good: Map<string, string>;

  constructor(link?: Shared & { id: string }) {
    this.#shelf = new Shelf(link ? `link-${link.id}` : "own");
    this.#linked = new Map(Object.entries(link?.files ?? {}));
    const saved = this.#shelf.readAll();
    this.#edits = new Map([...saved].filter(([key]) => isSourcePath(key)));
    this.#good = new Map([...saved].filter(([key]) => key.startsWith(GOOD)));

    const savedScene = saved.get(SCENE_KEY);
    const scene = savedScene === undefined ? undefined : parseScene(savedScene);
    if (savedScene !== undefined && !scene) {
      warn("The saved settings were damaged, and have been reset. Your scripts are not affected.");
      this.#shelf.write(SCENE_KEY, undefined);
    }
    this.firstScene = scene ?? link?.scene;

    this.#shelf.watch((key, text) => {
      if (!isSourcePath(key)) return;
      this.#remember(key, text);
      this.onChange(key);
    });
  }

  get hasUnsavedEdits(): boolean {
    return [...this.#shelf.unsaved].some((key) => this.#edits.has(key));
  }

  read(path: string): string | undefined {
    return this.#edits.get(path) ?? this.original(path);
  }

  textsOf(paths: string[]): Record<string, string> {
    return Object.fromEntries(paths.map((path) => [path, this.read(path) ?? ""]));
  }

  original(path: string): string | undefined {
    return this.#linked.get(path) ?? BUNDLED.get(path);
  }

  lastGood(path: string): string | undefined {
    if (!this.isEdited(path)) return this.original(path);
    return this.#good.get(GOOD + path) ?? this.original(path) ?? this.read(path);
  }

  /** Call when it has played as it is now, with no error. */
  markGood(path: string): void {
    const edit = this.#edits.get(path);
    if (edit === undefined || edit === this.#good.get(GOOD + path)) return;
    this.#good.set(GOOD + path, edit);
    this.#shelf.write(GOOD + path, edit);
  }

  isEdited(path: string): boolean {
    return this.#edits.has(path);
  }

  differsFromBundled(path: string): boolean {
    return this.read(path) !== BUNDLED.get(path);
  }

  paths(): string[] {
    return [...new Set([...BUNDLED.keys(), ...this.#linked.keys(), ...this.#edits.keys()])].sort();
  }

  changedPaths(): string[] {
    return this.paths().filter((path) => this.differsFromBundled(path));
  }

  /** Undefined goes back to the original, if there is one. */
  write(path: string, text: string | undefined): void {
    const edit = text === this.original(path) ? undefined : text;
    this.#remember(path, edit);
    this.#shelf.write(path, edit);
    if (edit === undefined && this.#good.delete(GOOD + path)) this.#shelf.write(GOOD + path, undefined);
    this.onChange(path);
  }

  saveScene(scene: Scene): void {
    this.#shelf.write(SCENE_KEY, JSON.stringify(scene));
  }

  #remember(path: string, edit: string | undefined): void {
    if (edit === undefined) this.#edits.delete(path);
    else this.#edits.set(path, edit);
  }
}
