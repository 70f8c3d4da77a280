import { type IndentContext, indentService } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

const OPENS = /(?:[{(]|\b(?:then|do|else|repeat)|\bfunction\b[\w.: ]*\([^()]*\))\s*(?:--.*)?$/;
const CLOSES = /^\s*(?:[})]|(?:end|else|elseif|until)\b)/;

function indentAt(context: IndentContext, position: number): number {
  const line = context.lineAt(position, 1);
  // Enter asks before it has broken the line.
  const isNewLine = context.simulatedBreak === line.from;
  let above = context.lineAt(isNewLine ? line.from : Math.max(line.from - 1, 0), -1);
  while (above.from > 0 && above.text.trim() === "") above = context.lineAt(above.from - 1, -1);
  const steps = Number(OPENS.test(above.text.slice(-200))) - Number(CLOSES.test(context.textAfterPos(position)));
  return Math.max(context.lineIndent(above.from, -1) + steps * context.unit, 0);
}

/** Goes by the line above. The Lua mode's own counts `emitter(…, function(p)` as two steps. */
export const indentation: Extension = indentService.of(indentAt);
