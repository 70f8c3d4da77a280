import { type Diagnostic, type Folder, Mizzle, type View } from "mizzle";
import { type Scene, SKY } from "../scene.js";
import { Playing } from "./playing.js";
import { hasStopped } from "./refusals.js";

const STEP = 0.25; // seconds, the longest that the engine takes
const STEPS = 12;
/** Mistakes show in a few particles as well as in many. */
const QUALITY = 0.01;
/** At eye level, 8 m south of the origin. */
const VIEW: View = {
  view: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.7, -8, 1],
  projection: [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, -1, 0, 0, -0.4, 0],
  width: 16,
  height: 16,
};

export interface Verdict {
  problems: Diagnostic[];
  prints: Diagnostic[];
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

/**
 * Plays the latest text on an engine of its own, unseen. The engine refuses a script that does not load, but a mistake
 * in `update` or `draw` shows only once it runs, and by then the good version would be gone.
 */
export class Trial {
  readonly #folder: Folder;
  #starting: Promise<Mizzle | undefined> | undefined;
  #hadProblems = false;

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  /** An engine remembers a problem until its script changes. Call this when something else may have caused it. */
  forgetProblems(): void {
    if (this.#hadProblems) this.#discard();
  }

  /** Undefined if it cannot start, which the player's engine tells the visitor. */
  async engine(): Promise<Mizzle | undefined> {
    this.#starting ??= Mizzle.create({ pack: this.#folder }).catch(() => undefined);
    const starting = this.#starting;
    const engine = await starting;
    return starting === this.#starting ? engine : this.engine();
  }

  /** Plays the first seconds, and then the moment that the visitor is looking at. The sky is slow to play unseen. */
  run(engine: Mizzle, scene: Scene, moment: number, hasSky: boolean): Verdict {
    const verdict: Verdict = { problems: [], prints: [] };
    const listening = new AbortController();
    const listen = (event: Event & { diagnostic: Diagnostic }): void => {
      event.preventDefault();
      if (event.diagnostic.severity === "print") verdict.prints.push(event.diagnostic);
    };
    engine.addEventListener("diagnostic", listen, { signal: listening.signal });
    try {
      engine.setQuality(QUALITY);
      const playing = new Playing(engine, scene, { sky: hasSky ? SKY : undefined });
      for (let step = 0; step <= STEPS; step++) {
        if (step === STEPS && moment > playing.time) playing.skip(moment - playing.time);
        playing.advance(step === 0 ? 0 : STEP);
        if (step === 1 || step === STEPS) engine.triangles(VIEW);
        verdict.problems = engine.problems();
        if (verdict.problems.some(isError) && step > 0) break;
      }
      playing.end();
      this.#hadProblems = verdict.problems.length > 0;
    } catch (error) {
      if (!hasStopped(error)) throw error;
      this.#discard();
    } finally {
      listening.abort();
    }
    return verdict;
  }

  #discard(): void {
    void this.#starting?.then((engine) => engine?.dispose());
    this.#starting = undefined;
    this.#hadProblems = false;
  }
}
