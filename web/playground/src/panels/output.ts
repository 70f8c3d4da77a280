// The problems that stand, and what scripts print.

import type { Diagnostic } from "mizzle";
import { button, byId, element, prose } from "../dom.js";
import { shortPath } from "../files/paths.js";
import { redraw } from "./redraw.js";

const MOST_PRINTS = 200;

type GoTo = (problem: Diagnostic) => void;

export function placeOf({ file, line }: Diagnostic): string {
  return shortPath(file) + (line > 0 ? `:${line}` : "");
}

function rowOf(problem: Diagnostic, goTo: GoTo): HTMLElement {
  const row = element("li", { className: problem.severity });
  if (problem.file) row.append(button(placeOf(problem), () => goTo(problem), "place"));
  row.append(...prose(problem.message));
  if (problem.hint) row.append(element("p", { className: "hint" }, ...prose(problem.hint)));
  return row;
}

/** `outcome` says what an error means for the scene. */
export function showProblems(problems: Diagnostic[], outcome: string, goTo: GoTo): void {
  redraw(byId("problems"), problems, () =>
    problems.length > 0
      ? problems.map((problem) => rowOf(problem, goTo))
      : [element("li", { className: "empty" }, "No problems. Edits take effect as you type.")],
  );
  byId("problem-count").textContent = problems.length > 0 ? String(problems.length) : "";

  const error = problems.find(({ severity }) => severity === "error");
  redraw(byId("error-flag"), [error, outcome], () =>
    error ? [button(`Error in ${placeOf(error)}. ${outcome}`, () => goTo(error), "flag")] : [],
  );
}

/** A script may print in every frame, so lines are gathered and shown with each report. */
export class Prints {
  #waiting: Diagnostic[] = [];

  add(print: Diagnostic): void {
    this.#waiting.push(print);
  }

  show(): void {
    if (this.#waiting.length === 0) return;
    const list = byId("prints");
    const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 8;
    for (const print of this.#waiting.slice(-MOST_PRINTS)) {
      list.append(element("li", {}, element("span", { className: "place" }, placeOf(print)), print.message));
    }
    this.#waiting = [];
    while (list.childElementCount > MOST_PRINTS) list.firstElementChild?.remove();
    if (isAtEnd) list.scrollTop = list.scrollHeight;
    byId("print-count").textContent = String(list.childElementCount);
  }

  clear(): void {
    this.#waiting = [];
    byId("prints").replaceChildren();
    byId("print-count").textContent = "";
  }
}
