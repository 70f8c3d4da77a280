import type { Diagnostic } from "mizzle";
import { byId } from "./dom.js";
import type { Names } from "./editor/candidates.js";
import { Editor } from "./editor/editor.js";
import { isSourcePath, PACK_FILE, scriptOf, shortPath } from "./files/paths.js";
import { withRelated } from "./files/related.js";
import type { Workspace } from "./files/workspace.js";
import { tell } from "./notices.js";
import { showProblems } from "./panels/output.js";
import { reveal } from "./panels/switcher.js";
import { showFileMenu, showTabs } from "./panels/tabs.js";
import type { Report } from "./player/player.js";
import { ATMOSPHERE } from "./scene.js";

/** The script's side of the page: which files belong to what is playing, and which one is in the editor. */
export class Desk {
  readonly editor: Editor;
  readonly #workspace: Workspace;
  /** An effect's script, or a weather's layers and pack.toml. */
  #main: string[] = [];
  /** Those and what they need. */
  #used: string[] = [];
  /** The last other file that was opened. */
  #extra = "";
  #problems: Diagnostic[] = [];
  #isAwaitingLayers = false;

  constructor(workspace: Workspace, names: Names) {
    this.#workspace = workspace;
    this.editor = new Editor(byId("editor"), workspace, names);
    const menu = byId<HTMLSelectElement>("files");
    menu.onchange = () => this.#openFile(menu.value);
    byId("revert").onclick = () => this.#revert();
  }

  /** All that another copy of mizzle needs, to show the same: the main files, and the changed ones that they use. */
  get travelling(): string[] {
    const workspace = this.#workspace;
    return this.#alsoPlaying().filter((path) => this.#main.includes(path) || workspace.differsFromBundled(path));
  }

  open(name: string): void {
    const script = scriptOf(name);
    this.#isAwaitingLayers = this.#workspace.read(script) === undefined;
    this.#extra = "";
    this.#problems = [];
    this.#setMain([this.#isAwaitingLayers ? PACK_FILE : script]);
    this.#openFile(this.#main[0] ?? PACK_FILE);
  }

  followReport({ info, layers, problems }: Report, isTyping: boolean): void {
    this.#setMain(info?.isWeather ? [...layers.map(scriptOf), PACK_FILE] : this.#main);
    if (this.#isAwaitingLayers) this.editor.open(this.#main[0] ?? PACK_FILE);
    this.#isAwaitingLayers = false;

    // The engine also knows of faults in effects that were played earlier.
    const playing = this.#alsoPlaying();
    const relevant = new Set([...playing, this.#extra, PACK_FILE]);
    const isElsewhere = (file: string): boolean => this.#workspace.read(file) !== undefined && !relevant.has(file);
    this.#problems = problems.filter(({ file }) => !isElsewhere(file));
    showProblems(this.#problems, info !== undefined, (problem) => this.#goTo(problem));
    // Until the engine has the latest text, its lines may be the wrong ones.
    if (!isTyping) this.editor.mark(this.#problems);
    const isSound = !isTyping && this.#problems.every(({ severity }) => severity !== "error");
    if (isSound) for (const path of playing) this.#workspace.markGood(path);
    this.showFiles();
  }

  showFiles(): void {
    const workspace = this.#workspace;
    const open = this.editor.path;
    const broken = this.#problems.filter(({ severity }) => severity === "error").map(({ file }) => file);
    const edited = this.#used.filter((path) => workspace.differsFromBundled(path));
    const paths = new Set([...this.#main, ...edited, ...broken, this.#extra, open]);
    const tabs = [...paths]
      .filter((path) => workspace.read(path) !== undefined)
      .map((path) => ({
        path,
        isOpen: path === open,
        isEdited: workspace.isEdited(path),
        hasError: broken.includes(path),
      }));
    showTabs(tabs, (path) => this.#openFile(path));
    showFileMenu(this.#used, workspace.paths(), open);

    const revert = byId<HTMLButtonElement>("revert");
    revert.disabled = !workspace.isEdited(open);
    revert.textContent = workspace.original(open) === undefined ? "Delete" : "Revert";
  }

  #setMain(paths: string[]): void {
    this.#main = paths;
    this.#used = withRelated(paths, this.#workspace);
  }

  #alsoPlaying(): string[] {
    return withRelated([...this.#main, scriptOf(ATMOSPHERE)], this.#workspace);
  }

  #openFile(path: string): void {
    if (!this.#main.includes(path)) this.#extra = path;
    this.editor.open(path);
    this.editor.mark(this.#problems);
    this.showFiles();
  }

  #goTo({ file, line }: Diagnostic): void {
    reveal("script");
    if (!isSourcePath(file) || this.#workspace.read(file) === undefined) {
      reveal("problems");
      return;
    }
    this.#openFile(file);
    this.editor.goToLine(line);
  }

  #revert(): void {
    const { path } = this.editor;
    const text = this.#workspace.read(path);
    const verb = this.#workspace.original(path) === undefined ? "Deleted" : "Reverted";
    this.#workspace.write(path, undefined);
    tell(`${verb} \`${shortPath(path)}\`.`, { label: "Undo", run: () => this.#workspace.write(path, text) });
  }
}
