import { button, byId, element, prose } from "../dom.js";
import type { Entry } from "../files/history.js";
import type { Changes } from "./changes.js";
import { ask } from "./question.js";
import { redraw } from "./redraw.js";

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

function rowOf(entry: Entry, changes: Changes): HTMLElement {
  const restore = button("Restore", () => void changes.restore(entry), "button quiet");
  restore.title = "Bring back what was there before";
  return element(
    "li",
    {},
    element("p", {}, ...prose(entry.label)),
    element("time", {}, WHEN.format(entry.time)),
    restore,
  );
}

export function wireHistory(changes: Changes): void {
  const { history } = changes;
  history.onChange = () => {
    const entries = history.entries();
    const ids = entries.map(({ id }) => id);
    redraw(byId("history-list"), ids, () => entries.map((entry) => rowOf(entry, changes)));
    byId<HTMLButtonElement>("clear-history").disabled = entries.length === 0;
  };
  history.onChange();

  byId("clear-history").onclick = async () => {
    const entries = history.entries();
    const text = "This deletes every earlier version in the list for good. Your current work is not affected.";
    if (await ask("Clear History?", text, ["Clear History"])) await history.forget(entries);
  };
}
