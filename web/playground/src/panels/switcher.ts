import { byId } from "../dom.js";

/** Makes a row of buttons choose which of the panels that they control is shown. */
export function wireSwitcher(id: string): void {
  const buttons = [...byId(id).querySelectorAll<HTMLButtonElement>("button[aria-controls]")];
  for (const chosen of buttons) {
    chosen.onclick = () => {
      for (const each of buttons) {
        each.ariaCurrent = String(each === chosen);
        byId(each.getAttribute("aria-controls") ?? "").classList.toggle("chosen", each === chosen);
      }
    };
  }
}

export function reveal(panelId: string): void {
  document.querySelector<HTMLButtonElement>(`button[aria-controls="${panelId}"]`)?.click();
}
