import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Diagnostic } from "mizzle";
import { element, prose } from "../dom.js";

/** The message and the hint, under the line that they are about. */
class Explanation extends WidgetType {
  readonly problem: Diagnostic;

  constructor(problem: Diagnostic) {
    super();
    this.problem = problem;
  }

  override eq(other: Explanation): boolean {
    return other.problem.text === this.problem.text;
  }

  toDOM(): HTMLElement {
    const { severity, message, hint } = this.problem;
    const box = element("div", { className: `explanation ${severity}` }, element("p", {}, ...prose(message)));
    if (hint) box.append(element("p", { className: "hint" }, ...prose(hint)));
    return box;
  }
}

function decorate(problems: Diagnostic[], text: Text): DecorationSet {
  const ranges = problems.flatMap((problem) => {
    const line = text.line(Math.min(problem.line, text.lines));
    return [
      Decoration.line({ class: `marked-${problem.severity}` }).range(line.from),
      Decoration.widget({ widget: new Explanation(problem), block: true, side: 1 }).range(line.to),
    ];
  });
  return Decoration.set(ranges, true);
}

/** Each must have a line. */
export const setMarks = StateEffect.define<Diagnostic[]>();

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, transaction) {
    const change = transaction.effects.findLast((effect) => effect.is(setMarks));
    return change ? decorate(change.value, transaction.newDoc) : decorations.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
