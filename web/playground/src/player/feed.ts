import type { Diagnostic } from "mizzle";
import type { Assets } from "../files/assets.js";
import { playingFilesOf, rootFilesOf } from "../files/catalog.js";
import { isSourcePath, PACK_FILE, scriptOf } from "../files/paths.js";
import { withRelated } from "../files/related.js";
import type { Workspace } from "../files/workspace.js";
import { SKY } from "../scene.js";
import { Overlay } from "./overlay.js";
import type { Player } from "./player.js";
import { concerning, missingWeather, withoutRepeats } from "./problems.js";
import { isError, Trial, type Verdict } from "./trial.js";

/** A pause in typing this long sends the text to the engine. */
const TYPING_PAUSE = 180; // milliseconds

/** Carries the workspace's files to the player. Each change has a trial first, and one that fails is held back. */
export class Feed {
  readonly #workspace: Workspace;
  readonly #assets: Assets;
  readonly #player: Player;
  readonly #onPrint: (print: Diagnostic) => void;
  readonly #draft = new Overlay();
  readonly #trial = new Trial(this.#draft.folder);
  /** What the last trial found. */
  #problems: Diagnostic[] = [];
  /** The files of which the player has an older version. */
  #held: string[] = [];
  #state: "opening" | "behind" | "current" = "opening";
  #timer: number | undefined;

  constructor(workspace: Workspace, assets: Assets, player: Player, onPrint: (print: Diagnostic) => void) {
    this.#workspace = workspace;
    this.#assets = assets;
    this.#player = player;
    this.#onPrint = onPrint;
    for (const name of assets.all.keys()) this.#putAsset(name);
  }

  /** Whether what was last opened has yet to have its first trial. */
  get isOpening(): boolean {
    return this.#state === "opening";
  }

  /** Whether some of the latest text has yet to have its trial. */
  get isBehind(): boolean {
    return this.#state !== "current";
  }

  /** Whether what plays is an older version, with no error of its own. */
  get playsLastGood(): boolean {
    return this.#held.length > 0 && !this.#isPlayerBroken();
  }

  /** Those of the latest text, whichever engine found them. */
  problems(): Diagnostic[] {
    if (this.isOpening) return [];
    const current = this.#playerProblems().filter(({ file }) => !this.#held.includes(file));
    // The same fault may be worded with other numbers.
    const isNew = ({ file, line }: Diagnostic): boolean =>
      line === 0 || !this.#problems.some((known) => known.file === file && known.line === line);
    return withoutRepeats([...this.#problems, ...current.filter(isNew)]);
  }

  /** Call before something is opened, and `sendLatest` after it: then even a saved error has a version to play on. */
  sendLastGood(): void {
    const workspace = this.#workspace;
    this.#state = "opening";
    this.#trial.forgetProblems();
    this.#player.files.setTexts(workspace.changedPaths(), (path) => workspace.lastGood(path));
  }

  sendSoon(): void {
    if (!this.isOpening) this.#state = "behind";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.sendLatest(), TYPING_PAUSE);
  }

  sendAsset(name: string): void {
    this.#putAsset(name);
    this.#player.filesChanged();
    this.sendSoon();
  }

  /** An error may have come from a param's value. */
  paramsChanged(): void {
    if (!this.#problems.some(isError)) return;
    this.#trial.forgetProblems();
    this.sendSoon();
  }

  async sendLatest(): Promise<void> {
    const workspace = this.#workspace;
    const player = this.#player;
    // The bundled pack needs no trial, and so no second engine.
    const isStock = workspace.changedPaths().length === 0;
    const engine = isStock ? undefined : await this.#trial.engine();
    clearTimeout(this.#timer);

    const { name } = player.scene;
    const changed = workspace.changedPaths();
    this.#draft.setTexts(changed, (path) => workspace.read(path));
    const hasNewSky = withRelated([scriptOf(SKY)], workspace).some((path) => changed.includes(path));
    const verdict: Verdict = engine
      ? this.#trial.run(engine, player.scene, player.moment, hasNewSky)
      : { problems: [], prints: [] };
    this.#problems = [...missingWeather(name, workspace), ...concerning(name, verdict.problems, workspace)];

    const failed = this.#failedFiles(name);
    // Where the old version is no better, edits may as well show.
    const held = failed.length > 0 && this.#isPlayerBroken() ? [] : failed;
    this.#held = held.filter((path) => player.files.read(path) !== workspace.read(path));
    player.files.setTexts([...changed, ...held], (path) => (held.includes(path) ? player.files : workspace).read(path));
    if (this.#held.length > 0) verdict.prints.forEach(this.#onPrint);
    const tried = engine ? [PACK_FILE, ...playingFilesOf(name, workspace)] : [];
    for (const path of tried) if (!failed.includes(path)) workspace.markGood(path);
    this.#state = "current";
    player.filesChanged();
  }

  /** An error in a module may be the fault of its caller, so an effect's files pass or fail together. */
  #failedFiles(name: string): string[] {
    const roots = [PACK_FILE, ...rootFilesOf(name, this.#workspace)];
    const groups = roots.map((root) => withRelated([root], this.#workspace));
    return this.#problems.filter(isError).flatMap(({ file }) => {
      const blamed = groups.filter((group) => group.includes(file));
      return [file, ...(blamed.length > 0 ? blamed : groups).flat()];
    });
  }

  #playerProblems(): Diagnostic[] {
    const problems = this.#player.problems();
    if (problems.length === 0) return [];
    // It knows of faults in all that it has played. Its pack.toml holds the tuning, so only the trial's lines are right.
    const playing = playingFilesOf(this.#player.scene.name, this.#workspace).filter((path) => path !== PACK_FILE);
    return problems.filter(({ file }) => !isSourcePath(file) || playing.includes(file));
  }

  #isPlayerBroken(): boolean {
    return this.#player.hasNothingToPlay || this.#playerProblems().some(isError);
  }

  #putAsset(name: string): void {
    for (const overlay of [this.#draft, this.#player.files]) overlay.setAsset(name, this.#assets.all.get(name));
  }
}
