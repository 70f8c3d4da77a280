import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  historyKeymap,
  indentWithTab,
  isolateHistory,
  history as undoHistory,
} from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { type ChangeSet, EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Diagnostic } from "mizzle";
import type { History } from "../files/history.js";
import { type AssetKind, kindOf, PACK_FILE, shortPath } from "../files/paths.js";
import type { Workspace } from "../files/workspace.js";
import type { Names } from "./candidates.js";
import { apiHelp } from "./completion.js";
import { dictation } from "./dictation.js";
import { marks, setMarks } from "./marks.js";
import { luaSyntax, tomlSyntax } from "./syntax.js";
import { theme } from "./theme.js";
import { wrapping } from "./wrapping.js";

const ASSET_NAMES: Record<AssetKind, RegExp> = {
  image: /(\btexture[\s(]*(["']))(.*?)\2/g,
  model: /(\bmodel[\s(]*(["']))(.*?)\2/g,
  sound: /(:sound[\s(]*(["']))(.*?)\2/g,
};

const TABLE_HEADER = /^[ \t]*\[(?:weather|climate)\.(["']?)(.+?)\1\]/gm;

/** An edit that removes this much, or half the file, is worth an undo that outlasts the page. */
const LARGE_CUT = 200; // characters

const basics: Extension = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  drawSelection(),
  undoHistory(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  wrapping,
  dictation,
  keymap.of([
    indentWithTab,
    // Every edit is saved already, and the browser would offer to save the page.
    { key: "Mod-s", run: () => true },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
  ]),
  marks,
  theme,
];

function isLargeCut(changes: ChangeSet): boolean {
  let removed = 0;
  changes.iterChangedRanges((from, to) => {
    removed += to - from;
  });
  return removed >= LARGE_CUT || (removed > 1 && removed > changes.length / 2);
}

/** CodeMirror on one of the workspace's files. Each file keeps its own cursor and history. */
export class Editor {
  path = "";
  readonly #view: EditorView;
  readonly #workspace: Workspace;
  readonly #history: History;
  readonly #help: Extension;
  readonly #setAside = new Map<string, EditorState>();
  /** What is marked now; undefined once an edit may have moved the marks. */
  #marked: string | undefined;
  #isFollowing = false;

  constructor(parent: HTMLElement, history: History, names: Names) {
    this.#view = new EditorView({ parent });
    this.#workspace = history.workspace;
    this.#history = history;
    this.#help = apiHelp(names);
  }

  open(path: string): void {
    if (path === this.path) return;
    this.#setAside.set(this.path, this.#view.state);
    this.path = path;
    this.#marked = undefined;
    this.#view.setState(this.#setAside.get(path) ?? this.#newState(path));
    this.#view.dispatch({ scrollIntoView: true });
    this.followWorkspace();
  }

  /** Takes up a change that was made elsewhere, as one step that can be undone. */
  followWorkspace(): void {
    const { state } = this.#view;
    const insert = state.toText(this.#workspace.read(this.path) ?? "");
    if (insert.eq(state.doc)) return;
    this.#isFollowing = true;
    this.#view.dispatch({ changes: { from: 0, to: state.doc.length, insert }, annotations: isolateHistory.of("full") });
    this.#isFollowing = false;
  }

  mark(problems: Diagnostic[]): void {
    const own = problems.filter(({ file, line }) => file === this.path && line > 0);
    const key = own.map(({ text }) => text).join();
    if (key !== this.#marked) this.#view.dispatch({ effects: setMarks.of(own) });
    this.#marked = key;
  }

  goToLine(line: number): void {
    const { doc } = this.#view.state;
    const anchor = doc.line(Math.min(Math.max(line, 1), doc.lines)).to;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  /** Scrolls pack.toml to a weather or a climate, if it is there. It leaves the focus alone, or a phone's keyboard would rise. */
  showTable(name: string): void {
    const headers = this.#view.state.doc.toString().matchAll(TABLE_HEADER);
    const anchor = [...headers].find(([, , named]) => named === name)?.index;
    if (anchor === undefined) return;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start" }) });
  }

  /** Puts it in place of the asset of its kind that is nearest the cursor. False if the file names none. */
  useAsset(name: string): boolean {
    const { doc, selection } = this.#view.state;
    const distance = (found: RegExpExecArray): number => Math.abs(found.index - selection.main.head);
    const [nearest] = [...doc.toString().matchAll(ASSET_NAMES[kindOf(name)])].sort((a, b) => distance(a) - distance(b));
    if (!nearest) return false;
    const [, call = "", , old = ""] = nearest;
    const from = nearest.index + call.length;
    this.#view.dispatch({
      changes: { from, to: from + old.length, insert: name },
      selection: { anchor: from, head: from + name.length },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.#view.focus();
    return true;
  }

  #newState(path: string): EditorState {
    const onUpdate = EditorView.updateListener.of(({ docChanged, changes, startState, state }) => {
      if (!docChanged) return;
      this.#marked = undefined;
      if (this.#isFollowing) return;
      if (this.#workspace.isEdited(path) && isLargeCut(changes)) {
        this.#history.snapshot(`Cut or replaced much of \`${shortPath(path)}\``, path, startState.doc.toString());
      }
      this.#workspace.write(path, state.doc.toString());
    });
    const label = EditorView.contentAttributes.of({ "aria-label": shortPath(path), "aria-describedby": "editor-keys" });
    const language = path === PACK_FILE ? tomlSyntax : [luaSyntax, this.#help];
    return EditorState.create({
      doc: this.#workspace.read(path) ?? "",
      extensions: [basics, language, label, onUpdate],
    });
  }
}
