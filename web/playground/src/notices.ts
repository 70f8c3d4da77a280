import { button, byId, element, prose } from "./dom.js";

const SHOWN_FOR = 12_000; // milliseconds

export interface Action {
  label: string;
  run: () => void;
}

function show(kind: "news" | "warning", text: string, action?: Action): HTMLElement {
  const notice = element("div", { className: `notice ${kind}` }, element("p", {}, ...prose(text)));
  notice.dataset.text = text;
  if (action) {
    const run = (): void => {
      notice.remove();
      action.run();
    };
    notice.append(button(action.label, run));
  }
  const dismiss = button("×", () => notice.remove(), "button quiet close");
  dismiss.ariaLabel = "Dismiss";
  notice.append(dismiss);
  byId("notices").append(notice);
  return notice;
}

/** Replaces the last piece of news. It goes by itself, unless it has an action, which may take time to reach. */
export function tell(text: string, action?: Action): void {
  byId("notices").querySelector(".news")?.remove();
  const notice = show("news", text, action);
  if (!action) setTimeout(() => notice.remove(), SHOWN_FOR);
}

/** Stays until it is dismissed. */
export function warn(text: string): void {
  const standing = byId("notices").querySelectorAll<HTMLElement>(".warning");
  if ([...standing].some((notice) => notice.dataset.text === text)) return;
  show("warning", text).role = "alert";
}
