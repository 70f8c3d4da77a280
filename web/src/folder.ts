import { bytesOf } from "./memory.js";
import type { Diagnostic } from "./types.js";

/** A script's text, or any file's bytes. */
export type Contents = string | ArrayBuffer | ArrayBufferView;

/**
 * Files by path, such as "effects/spark.lua", that may change while they play. Each engine that has the folder in its
 * pack swaps a change in at its next update, under the living particles.
 */
export class Folder {
  readonly #files = new Map<string, Uint8Array>();
  /** @internal Rises with each change. */
  revision = 0;
  /** @internal Hears what still stands, whenever that may have changed. */
  onProblems: ((problems: Diagnostic[]) => void) | undefined;

  constructor(files: Record<string, Contents> = {}) {
    for (const [path, contents] of Object.entries(files)) this.set(path, contents);
  }

  /** The contents are copied. */
  set(path: string, contents: Contents): this {
    const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : bytesOf(contents, path);
    this.#files.set(String(path), new Uint8Array(bytes));
    this.revision++;
    return this;
  }

  get(path: string): Uint8Array | undefined {
    return this.#files.get(path);
  }

  delete(path: string): boolean {
    const wasThere = this.#files.delete(path);
    if (wasThere) this.revision++;
    return wasThere;
  }

  paths(): string[] {
    return [...this.#files.keys()];
  }
}
