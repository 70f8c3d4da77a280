import { Folder } from "mizzle";
import { BUNDLED } from "../files/bundled.js";
import { assetPathOf } from "../files/paths.js";

/** Files for an engine to read over the bundled pack. It writes only what has changed, since each write is a reload. */
export class Overlay {
  readonly folder = new Folder();
  readonly #texts = new Map<string, string>();

  read(path: string): string | undefined {
    return this.#texts.get(path) ?? BUNDLED.get(path);
  }

  /** Every other text is removed. */
  setTexts(paths: string[], textOf: (path: string) => string | undefined): void {
    const wanted = new Map(paths.map((path) => [path, textOf(path)]));
    for (const path of new Set([...this.#texts.keys(), ...paths])) {
      const text = wanted.get(path);
      if (text === undefined || text === BUNDLED.get(path)) {
        this.#texts.delete(path);
        this.folder.delete(path);
      } else if (text !== this.#texts.get(path)) {
        this.#texts.set(path, text);
        this.folder.set(path, text);
      }
    }
  }

  setAsset(name: string, bytes: Uint8Array | undefined): void {
    if (bytes) this.folder.set(assetPathOf(name), bytes);
    else this.folder.delete(assetPathOf(name));
  }
}
