import { warn } from "../notices.js";

const BLOCKED = "This browser blocks storage, so edits will not survive a reload. Use Share or Download to keep them.";
const FULL = "This browser's storage is full, so your latest edits are not saved. Use Share or Download to keep them.";

/** Texts in localStorage. Each has a key of its own, so that one which is damaged or too large costs no other. */
export class Shelf {
  readonly #prefix: string;
  /** The keys whose last write failed. */
  readonly unsaved = new Set<string>();
  /** Said once, and not for each keystroke. */
  #lastWarning = "";

  constructor(name: string) {
    this.#prefix = `mizzle:${name}:`;
  }

  readAll(): Map<string, string> {
    try {
      const entries: [string, string][] = Object.entries(localStorage);
      const own = entries.filter(([key]) => key.startsWith(this.#prefix));
      return new Map(own.map(([key, text]) => [key.slice(this.#prefix.length), text]));
    } catch {
      this.#warn(BLOCKED);
      return new Map();
    }
  }

  /** Undefined removes it. */
  write(key: string, text: string | undefined): void {
    try {
      if (text === undefined) localStorage.removeItem(this.#prefix + key);
      else localStorage.setItem(this.#prefix + key, text);
      this.unsaved.delete(key);
      if (this.unsaved.size === 0) this.#lastWarning = "";
    } catch (error) {
      this.unsaved.add(key);
      this.#warn(error instanceof DOMException && error.name === "QuotaExceededError" ? FULL : BLOCKED);
    }
  }

  /** Hears what other tabs write. */
  watch(listener: (key: string, text: string | undefined) => void): void {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.#prefix)) listener(key.slice(this.#prefix.length), newValue ?? undefined);
    });
  }

  #warn(text: string): void {
    if (text !== this.#lastWarning) warn(text);
    this.#lastWarning = text;
  }
}
