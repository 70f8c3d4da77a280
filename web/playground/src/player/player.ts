import { type Diagnostic, type Folder, type Info, Mizzle, type Param } from "mizzle";
import { messageOf } from "../dom.js";
import type { Scene } from "../scene.js";
import type { Stage } from "../stage/stage.js";
import { hasStopped, Playing, unlessRefused } from "./playing.js";

const LONGEST_STEP = 0.25; // seconds, as the engine's
const BETWEEN_REPORTS = 250; // milliseconds

/** What the page shows of the engine. */
export interface Report {
  /** Undefined while its script has never loaded. */
  info: Info | undefined;
  layers: string[];
  params: Param[];
  problems: Diagnostic[];
  particles: number;
  drawCalls: number;
  time: number;
  windSpeed: number;
}

export interface Listeners {
  onReport: (report: Report) => void;
  /** An edit has taken this param back from its control. */
  onRetyped: (param: string) => void;
  onPrint: (print: Diagnostic) => void;
  /** Why nothing is playing; undefined once it is again. */
  onTrouble: (reason: string | undefined) => void;
}

/** Runs the engine, a frame at a time, and makes a new one if it stops. */
export class Player {
  /** While something covers the scene, the GPU is left alone. */
  isCovered = false;
  readonly #folder: Folder;
  readonly #stage: Stage | undefined;
  readonly #listeners: Listeners;
  #scene: Scene;
  #engine: Mizzle | undefined;
  #playing: Playing | undefined;
  #declared: Param[] = [];
  #isPaused = false;
  #hasFlashes = true;
  #hasChanged = true;
  /** A script that stops every engine gets one new one, and then no more until something changes. */
  #mayRecover = true;
  #isWaitingForChange = false;
  #lastFrame = 0;
  #lastReport = 0;

  constructor(folder: Folder, stage: Stage | undefined, scene: Scene, listeners: Listeners) {
    this.#folder = folder;
    this.#stage = stage;
    this.#scene = scene;
    this.#listeners = listeners;
  }

  get isPaused(): boolean {
    return this.#isPaused;
  }

  async start(): Promise<void> {
    await this.#makeEngine();
    const onFrame = (now: number): void => {
      requestAnimationFrame(onFrame);
      this.#guard((engine) => this.#frame(engine, now));
    };
    requestAnimationFrame(onFrame);
  }

  open(scene: Scene): void {
    this.#scene = scene;
    this.#declared = [];
    this.#play(true);
  }

  /** From its first moment. While paused that would often be an empty picture, so it goes to its shot. */
  restart(): void {
    this.#play(false);
  }

  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#hasChanged = true;
  }

  setFlashes(areOn: boolean): void {
    this.#hasFlashes = areOn;
  }

  settingsChanged(): void {
    this.#hasChanged = true;
    this.#guard(() => this.#playing?.applySettings());
  }

  filesChanged(): void {
    this.#noteChange();
    this.#guard((engine) => {
      const playing = this.#playing;
      if (!playing) return;
      const before = playing.info;
      playing.info = unlessRefused(() => engine.info(this.#scene.name));
      if (playing.info && playing.info.isWeather !== before?.isWeather) this.#play(true);
    });
  }

  /** Every weather and effect. */
  names(): string[] {
    return this.#guard((engine) => [...engine.weathers(), ...engine.effects()]) ?? [];
  }

  /** It loads the script, which takes a moment. Undefined if that fails. */
  about(name: string): string | undefined {
    return this.#guard((engine) => unlessRefused(() => engine.info(name).about));
  }

  async #makeEngine(): Promise<void> {
    try {
      this.#engine = await Mizzle.create({ pack: this.#folder });
    } catch (error) {
      this.#listeners.onTrouble(`The engine could not start: ${messageOf(error)}. Reload the page to try again.`);
      return;
    }
    this.#engine.setFlashLimit(true);
    this.#engine.addEventListener("diagnostic", (event) => {
      event.preventDefault();
      if (event.diagnostic.severity === "print") this.#listeners.onPrint(event.diagnostic);
    });
    this.#stage?.show(this.#engine);
    this.#listeners.onTrouble(undefined);
    this.#hasChanged = true;
    this.#guard((engine) => this.#begin(engine, true));
  }

  #noteChange(): void {
    this.#hasChanged = true;
    this.#mayRecover = true;
    if (this.#isWaitingForChange) void this.#makeEngine();
    this.#isWaitingForChange = false;
  }

  #play(isOpening: boolean): void {
    this.#noteChange();
    this.#guard((engine) => this.#begin(engine, isOpening));
  }

  #begin(engine: Mizzle, isOpening: boolean): void {
    this.#playing?.end();
    this.#playing = new Playing(engine, this.#scene);
    if (this.#isPaused || (isOpening && !this.#playing.isOneShot)) this.#playing.skipToShot();
  }

  #frame(engine: Mizzle, now: number): void {
    const stage = this.#stage;
    const playing = this.#playing;
    if (!playing || stage?.pacing.mustWait) return;
    const elapsed = now - this.#lastFrame;
    this.#lastFrame = now;
    const isRunning = !this.#isPaused && !this.isCovered;
    if (!isRunning && !this.#hasChanged && !stage?.isStale) return;

    // A still cannot flash, and the engine needs time to pass to tell a steady fill from a flash.
    engine.setFlashScale(this.#hasFlashes || this.#isPaused ? 1 : 0);
    playing.advance(isRunning ? Math.min(elapsed / 1000, LONGEST_STEP) : 0);
    if (isRunning) stage?.pacing.measure(elapsed);
    stage?.setPose(playing.pose);
    stage?.draw(this.#isPaused ? 1 : stage.pacing.scale);
    if (this.#hasChanged || !isRunning || now - this.#lastReport > BETWEEN_REPORTS) {
      this.#hasChanged = false;
      this.#lastReport = now;
      this.#report(engine, playing);
    }
  }

  #report(engine: Mizzle, playing: Playing): void {
    this.#followDefaults(playing);
    const stats = engine.stats();
    this.#listeners.onReport({
      info: playing.info,
      layers: playing.layers(),
      params: this.#declared.map((param) => playing.current(param)),
      problems: engine.problems(),
      particles: stats.reduce((sum, { particles }) => sum + particles, 0),
      drawCalls: stats.reduce((sum, { drawCalls }) => sum + drawCalls, 0),
      time: playing.time,
      windSpeed: Math.hypot(...engine.wind),
    });
  }

  /** Typing a new default takes a param back from its control, or the edit would seem to do nothing. */
  #followDefaults(playing: Playing): void {
    const before = new Map(this.#declared.map(({ name, value }) => [name, String(value)]));
    this.#declared = playing.declaredParams();
    for (const { name, value } of this.#declared) {
      const isRetyped = before.has(name) && before.get(name) !== String(value);
      if (isRetyped && Object.hasOwn(this.#scene.params, name)) this.#listeners.onRetyped(name);
    }
  }

  #guard<Result>(work: (engine: Mizzle) => Result): Result | undefined {
    if (!this.#engine) return undefined;
    try {
      return work(this.#engine);
    } catch (error) {
      if (!hasStopped(error)) throw error;
      this.#recover();
      return undefined;
    }
  }

  #recover(): void {
    this.#engine?.dispose();
    this.#engine = undefined;
    this.#playing = undefined;
    if (this.#mayRecover) void this.#makeEngine();
    else this.#listeners.onTrouble("This script keeps stopping the engine. Edit it, or open another, to try again.");
    this.#isWaitingForChange = !this.#mayRecover;
    this.#mayRecover = false;
  }
}
