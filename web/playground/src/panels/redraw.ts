const drawn = new WeakMap<Element, string>();

/** Rebuilds a panel only when what it shows has changed, and keeps the keyboard's place in it. */
export function redraw(panel: Element, shown: unknown, build: () => (Node | string)[]): void {
  const key = JSON.stringify(shown) ?? "";
  if (drawn.get(panel) === key) return;
  drawn.set(panel, key);
  const controls = (): HTMLElement[] => [...panel.querySelectorAll<HTMLElement>("button, input, select")];
  const focused = controls().indexOf(document.activeElement as HTMLElement);
  panel.replaceChildren(...build());
  controls()[focused]?.focus();
}
