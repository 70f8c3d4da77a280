import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const HANG = 4; // characters
const DEEPEST = 16; // characters

function hangingIndents({ state, viewport }: EditorView): DecorationSet {
  const ranges = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const line = state.doc.lineAt(at);
    const indent = Math.min(line.text.search(/[^ ]|$/) + HANG, DEEPEST);
    const style = `padding-left: calc(${indent}ch + 6px); text-indent: -${indent}ch`;
    ranges.push(Decoration.line({ attributes: { style } }).range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(ranges);
}

/** Long lines wrap under their own indent, so that a script keeps its shape in a narrow pane. */
export const wrapping: Extension = [EditorView.lineWrapping, EditorView.decorations.of(hangingIndents)];
