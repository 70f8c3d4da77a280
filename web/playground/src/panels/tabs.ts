import { button, byId, element } from "../dom.js";
import { shortPath } from "../files/paths.js";
import { redraw } from "./redraw.js";

export interface Tab {
  path: string;
  isOpen: boolean;
  isEdited: boolean;
  hasError: boolean;
}

function tabOf({ path, isOpen, isEdited, hasError }: Tab, open: (path: string) => void): HTMLElement {
  const tab = button(shortPath(path), () => open(path), "tab");
  tab.ariaCurrent = String(isOpen);
  if (hasError || isEdited) {
    const ariaLabel = hasError ? "has an error" : "edited";
    tab.append(
      element("span", { className: hasError ? "dot error" : "dot", role: "img", ariaLabel, title: ariaLabel }),
    );
  }
  return tab;
}

export function showTabs(tabs: Tab[], open: (path: string) => void): void {
  redraw(byId("tabs"), tabs, () => {
    const made = tabs.map((tab) => tabOf(tab, open));
    const current = made[tabs.findIndex(({ isOpen }) => isOpen)];
    queueMicrotask(() => current?.scrollIntoView({ block: "nearest", inline: "nearest" }));
    return made;
  });
}

/** The menu of all files, with those that the open effect uses first. */
export function showFileMenu(used: string[], all: string[], open: string): void {
  const group = (label: string, paths: string[]): HTMLElement =>
    element("optgroup", { label }, ...paths.map((value) => element("option", { value }, shortPath(value))));
  const others = all.filter((path) => !used.includes(path));
  redraw(byId("files"), [used, all], () => [group("Used here", used), group("The rest of the pack", others)]);
  const menu = byId<HTMLSelectElement>("files");
  if (menu.value !== open) menu.value = open;
}
