// What the dev server and the page tell each other.

export const SAVED = "mizzle:saved";
export const FAULT = "mizzle:fault";

export interface Saved {
  path: string;
  /** Null for a file that has gone. */
  base64: string | null;
}
