import { warn } from "../notices.js";
import { Store } from "./store.js";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Asset {
  name: string;
  bytes: Bytes;
}

/** The visitor's images, models and sounds, by their names under assets/. */
export class Assets {
  readonly all = new Map<string, Bytes>();
  onChange: (name: string) => void = () => {};
  /** The first release chose these names, and its images are still there. */
  readonly #store = new Store("mizzle", "pictures");

  async load(): Promise<void> {
    this.#store.watch((name, bytes) => this.#put(name, bytes as Bytes | undefined));
    try {
      for (const [name, bytes] of await this.#store.readAll()) {
        if (bytes instanceof Uint8Array) this.#put(name, bytes as Bytes);
        else await this.#discard(name);
      }
    } catch {
      warn("This browser's store of assets cannot be read, so assets will not survive a reload.");
    }
  }

  /** Undefined removes it. Only `History` calls this, so that what was there is kept. */
  async write(name: string, bytes: Bytes | undefined): Promise<void> {
    this.#put(name, bytes);
    await this.#store
      .write(name, bytes)
      .catch(() => warn(`Storage is full or blocked, so the change to \`${name}\` will not survive a reload.`));
  }

  #put(name: string, bytes: Bytes | undefined): void {
    if (bytes) this.all.set(name, bytes);
    else this.all.delete(name);
    this.onChange(name);
  }

  #discard(name: string): Promise<void> {
    warn(`The saved file \`${name}\` was damaged. Add it again.`);
    return this.#store.write(name, undefined);
  }
}
