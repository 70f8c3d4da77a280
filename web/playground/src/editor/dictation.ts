import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/**
 * Takes several lines that arrive as one input, as from dictation. CodeMirror would read them back from the page, and
 * in a scrolled file lose a line break at the edge of what it has drawn.
 */
export const dictation: Extension = EditorView.domEventHandlers({
  beforeinput({ inputType, data, cancelable }, view): boolean {
    if (inputType !== "insertText" || !cancelable || !data?.includes("\n")) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.paste", scrollIntoView: true });
    return true;
  },
});
