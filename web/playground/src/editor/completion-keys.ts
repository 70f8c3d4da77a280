import { acceptCompletion, completionKeymap, moveCompletionSelection } from "@codemirror/autocomplete";
import { type Extension, Prec, type Text } from "@codemirror/state";
import { type Command, keymap } from "@codemirror/view";

/** The text as it was when an arrow key last chose a completion. Typing makes a new text. */
let chosenIn: Text | undefined;

function choose(isForward: boolean): Command {
  return (view) => {
    const hasMoved = moveCompletionSelection(isForward)(view);
    if (hasMoved) chosenIn = view.state.doc;
    return hasMoved;
  };
}

/** Tab accepts a completion. Enter makes a new line, unless the arrows have just chosen one. */
export const completionKeys: Extension = Prec.highest(
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    { key: "Enter", run: (view) => view.state.doc === chosenIn && acceptCompletion(view) },
    { key: "ArrowDown", run: choose(true) },
    { key: "ArrowUp", run: choose(false) },
    ...completionKeymap.filter(({ key }) => key !== "Enter"),
  ]),
);
