import { Shelf } from "./files/shelf.js";

/** What belongs to this browser, and so to no scene or link. */
type Preference = "sound" | "sky" | "bloom";

const shelf = new Shelf("preferences");

/** Undefined until the visitor has chosen. */
export function preferred(name: Preference): boolean | undefined {
  const text = shelf.readAll().get(name);
  return text === undefined ? undefined : text === "on";
}

export function prefer(name: Preference, isOn: boolean): void {
  shelf.write(name, isOn ? "on" : "off");
}
