// A problem's message is an attribute of its line, which the style sheet shows. It must not be a block widget:
// CodeMirror reads typed text back from the page, and loses the line break that follows such a widget.

import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Diagnostic } from "mizzle";

function explain({ message, hint }: Diagnostic): string {
  return hint ? `${message}\nHint: ${hint}` : message;
}

function decorate(problems: Diagnostic[], text: Text): DecorationSet {
  const startOf = ({ line }: Diagnostic): number => text.line(Math.min(line, text.lines)).from;
  const ranges = [...new Set(problems.map(startOf))].map((start): Range<Decoration> => {
    const here = problems.filter((problem) => startOf(problem) === start);
    const severity = here.some((problem) => problem.severity === "error") ? "error" : "warning";
    const attributes = { "data-problem": here.map(explain).join("\n") };
    return Decoration.line({ class: `marked-${severity}`, attributes }).range(start);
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
