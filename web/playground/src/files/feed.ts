import type { Folder } from "mizzle";
import { BUNDLED } from "./bundled.js";
import type { Workspace } from "./workspace.js";

/** A pause in typing this long sends the text to the engine. */
const TYPING_PAUSE = 180; // milliseconds

/** Carries the workspace's files into the folder that the engine reads. */
export class Feed {
  readonly #workspace: Workspace;
  readonly #folder: Folder;
  readonly #onSent: () => void;
  readonly #unsent = new Set<string>();
  #timer: number | undefined;

  constructor(workspace: Workspace, folder: Folder, onSent: () => void) {
    this.#workspace = workspace;
    this.#folder = folder;
    this.#onSent = onSent;
  }

  /** Whether the engine lacks some of the latest text. */
  get isBehind(): boolean {
    return this.#unsent.size > 0;
  }

  sendSoon(path: string): void {
    this.#unsent.add(path);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sendLatest(), TYPING_PAUSE);
  }

  /** Call before something is opened, and `sendLatest` after it: then even a saved error has a version to play on. */
  sendLastGood(): void {
    for (const path of [...this.#unsent, ...this.#workspace.changedPaths()]) {
      const good = this.#workspace.lastGood(path);
      this.#send(path, good);
      if (good !== this.#workspace.read(path)) this.#unsent.add(path);
    }
  }

  sendLatest(): void {
    for (const path of this.#unsent) this.#send(path, this.#workspace.read(path));
    this.#unsent.clear();
    this.#onSent();
  }

  #send(path: string, text: string | undefined): void {
    if (text === undefined || text === BUNDLED.get(path)) this.#folder.delete(path);
    else this.#folder.set(path, text);
  }
}
