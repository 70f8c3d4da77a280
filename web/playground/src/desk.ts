import type { Diagnostic } from "mizzle";
import { byId, onPress } from "./dom.js";
import type { Names } from "./editor/candidates.js";
import { Editor } from "./editor/editor.js";
import { mainFilesOf, playingFilesOf } from "./files/catalog.js";
import { effectAt, isSourcePath, PACK_FILE, settingsPathOf, shortPath } from "./files/paths.js";
import { withRelated } from "./files/related.js";
import type { Workspace } from "./files/workspace.js";
import type { Changes } from "./panels/changes.js";
import { showProblems } from "./panels/output.js";
import { reveal } from "./panels/switcher.js";
import { showFileMenu, showTabs } from "./panels/tabs.js";

/** The script's side of the page: which files belong to what is playing, and which one is in the editor. */
export class Desk {
  readonly editor: Editor;
  readonly #workspace: Workspace;
  readonly #changes: Changes;
  /** The effect or weather that is open. */
  #name = "";
  /** The last other file that was opened. */
  #extra = "";
  /** Whether pack.toml has been turned to what is open. After that, it keeps the reader's place. */
  #hasShownTable = false;
  #problems: Diagnostic[] = [];

  constructor(changes: Changes, names: Names) {
    this.#workspace = changes.history.workspace;
    this.#changes = changes;
    this.editor = new Editor(byId("editor"), changes.history, names);
    const menu = byId<HTMLSelectElement>("files");
    menu.onchange = () => this.openFile(menu.value);
    onPress(byId("revert"), () => this.#revert());
  }

  /** All that another copy of mizzle needs, to show the same: the main files, and the changed ones that they use. */
  get travelling(): string[] {
    const workspace = this.#workspace;
    const main = this.#main();
    return playingFilesOf(this.#name, workspace).filter(
      (path) => main.includes(path) || workspace.differsFromBundled(path),
    );
  }

  open(name: string): void {
    this.#name = name;
    this.#extra = "";
    this.#hasShownTable = false;
    this.#problems = [];
    this.openFile(this.#main()[0] ?? PACK_FILE);
  }

  openFile(path: string): void {
    if (!this.#main().includes(path)) this.#extra = path;
    this.editor.open(path);
    if (path === PACK_FILE && !this.#hasShownTable) {
      this.editor.showTable(this.#name);
      this.#hasShownTable = true;
    }
    this.editor.mark(this.#problems);
    this.showFiles();
  }

  showProblems(problems: Diagnostic[], outcome: string, isTyping: boolean): void {
    const hasChanged = JSON.stringify(problems) !== JSON.stringify(this.#problems);
    this.#problems = problems;
    showProblems(problems, outcome, (problem) => this.#goTo(problem));
    // Until the engine has the latest text, its lines may be the wrong ones.
    if (!isTyping) this.editor.mark(problems);
    if (hasChanged) this.showFiles();
  }

  showFiles(): void {
    const workspace = this.#workspace;
    const open = this.editor.path;
    const main = this.#main();
    const used = withRelated(main, workspace);
    const broken = this.#problems.filter(({ severity }) => severity === "error").map(({ file }) => file);
    const edited = used.filter((path) => workspace.differsFromBundled(path));
    const paths = new Set([...main, ...edited, ...broken, this.#extra, open]);
    const tabs = [...paths]
      .filter((path) => workspace.read(path) !== undefined)
      .map((path) => ({
        path,
        isOpen: path === open,
        isEdited: workspace.isEdited(path),
        hasError: broken.includes(path),
      }));
    showTabs(tabs, (path) => this.openFile(path));
    showFileMenu(used, workspace.paths(), open);

    const revert = byId<HTMLButtonElement>("revert");
    revert.disabled = !workspace.isEdited(open);
    revert.textContent = workspace.original(open) === undefined ? "Delete" : "Revert";
  }

  #main(): string[] {
    return mainFilesOf(this.#name, this.#workspace);
  }

  #goTo({ file, line }: Diagnostic): void {
    reveal("script");
    if (!isSourcePath(file) || this.#workspace.read(file) === undefined) {
      reveal("problems");
      return;
    }
    this.openFile(file);
    this.editor.goToLine(line);
  }

  #revert(): void {
    const { path } = this.editor;
    const isOwn = this.#workspace.original(path) === undefined;
    const effect = isOwn ? effectAt(path) : undefined;
    const paths = effect === undefined ? [path] : [path, settingsPathOf(effect)];
    void this.#changes.remove(`${isOwn ? "Deleted" : "Reverted"} \`${shortPath(path)}\``, paths);
  }
}
