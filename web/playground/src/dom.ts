type Tag = keyof HTMLElementTagNameMap;

/** Leaves out the ways of setting HTML, since a shared script's words must only ever be text. */
type Properties<Name extends Tag> = Partial<Omit<HTMLElementTagNameMap[Name], "innerHTML" | "outerHTML">>;

export function element<Name extends Tag>(
  tag: Name,
  properties: Properties<Name> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A double click is one press: by its second click, the same place may hold a button that does something else. */
export function onPress(target: HTMLElement, run: () => void): void {
  target.onclick = ({ detail }) => {
    if (detail <= 1) run();
  };
}

export function button(label: string, run: () => void, className = "button"): HTMLButtonElement {
  const made = element("button", { type: "button", className }, label);
  onPress(made, run);
  return made;
}

/** An element of index.html. */
export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as Found;
}

/** Sets what lies between backticks as code. */
export function prose(text: string): (Node | string)[] {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
