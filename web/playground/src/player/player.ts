import { type Diagnostic, type Info, Mizzle } from "mizzle";
import { messageOf } from "../dom.js";
import { BUNDLED } from "../files/bundled.js";
import { PACK_FILE, scriptOf } from "../files/paths.js";
import { withRelated } from "../files/related.js";
import { BUNDLED_PACK, readPack, type Weather, writeWeather } from "../files/weathers.js";
import { type Scene, SKY, writeScene } from "../scene.js";
import { shotOf } from "../shots.js";
import type { Stage } from "../stage/stage.js";
import { Overlay } from "./overlay.js";
import { infoOf, Playing, paramsOf, type Staging } from "./playing.js";
import { hasStopped, unlessRefused } from "./refusals.js";
import { Speaker } from "./speaker.js";
import { type Control, controlsOf, layerNames, tunedLayers } from "./tuning.js";
import type { Period } from "./world.js";

const LONGEST_STEP = 0.25; // seconds, as the engine's
const BETWEEN_REPORTS = 250; // milliseconds
/** An effect that uses one of these is a kind of weather, unlike a campfire. */
const WEATHER_MODULES = ["lib/std/weather", "lib/std/falling"].map(scriptOf);
/** The bundled sky plays under this name while `sky` is some other kind of effect, as one from an earlier release is. */
const SPARE_SKY = "playground/sky";

/** Seconds, or the moment of the effect's image in the gallery. */
type Start = number | "shot";

/** What the page shows of the engine. */
export interface Report {
  /** Undefined while its script has never loaded. */
  info: Info | undefined;
  particles: number;
  drawCalls: number;
  time: number;
}

export interface Listeners {
  onReport: (report: Report) => void;
  /** An edit has taken a param back from this control. */
  onRetyped: (control: Control) => void;
  onPrint: (print: Diagnostic) => void;
  /** Why nothing is playing; undefined once it is again. */
  onTrouble: (reason: string | undefined) => void;
}

/** Runs the engine, a frame at a time, and makes a new one if it stops. */
export class Player {
  /** While something covers the scene, the GPU is left alone. */
  isCovered = false;
  /** What it plays, over the bundled pack. */
  readonly files = new Overlay();
  readonly speaker = new Speaker();
  /** The engine sets a param on every layer that has it, so each layer's own values go in a pack.toml on top. */
  readonly #tuning = new Overlay();
  readonly #stage: Stage | undefined;
  readonly #listeners: Listeners;
  #scene: Scene;
  #engine: Mizzle | undefined;
  #playing: Playing | undefined;
  #weather: Weather | undefined;
  #controls: Control[] = [];
  /** While paused, a setting shows only if the time up to now is played again with it. */
  #mustReplay = false;
  #isPaused = false;
  #hasFlashes = true;
  #isSkyShown = false;
  #hasChanged = true;
  /** A script that stops every engine gets one new one, and then no more until something changes. */
  #mayRecover = true;
  #isWaitingForChange = false;
  #lastFrame = 0;
  #lastReport = 0;

  constructor(stage: Stage | undefined, scene: Scene, listeners: Listeners) {
    this.#stage = stage;
    this.#scene = scene;
    this.#listeners = listeners;
  }

  get isPaused(): boolean {
    return this.#isPaused;
  }

  get scene(): Scene {
    return this.#scene;
  }

  get controls(): Control[] {
    return this.#controls;
  }

  /** Seconds since the effect last started. */
  get moment(): number {
    return this.#playing?.moment ?? 0;
  }

  /** It moves on from the scene's while the day runs. */
  get hour(): number {
    return this.#guard((engine) => engine.hour) ?? this.#scene.hour;
  }

  /** Whether the engine is running, but no version of what is open has loaded. */
  get hasNothingToPlay(): boolean {
    return this.#playing !== undefined && this.#playing.info === undefined;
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
    if (this.#scene.name !== SKY || !this.#isSkyShown) this.#guard((engine) => engine.unload(this.#scene.name));
    this.#scene = scene;
    this.#controls = [];
    this.#weather = undefined;
    this.#play("shot");
  }

  restart(): void {
    this.#play(0);
  }

  /** Empty unless a climate is open. */
  forecast(): Period[] {
    const { name } = this.#scene;
    const ask = (engine: Mizzle): Period[] | undefined =>
      engine.climates().includes(name) ? this.#playing?.world.forecast(name, shotOf(name).seed) : undefined;
    return this.#guard(ask) ?? [];
  }

  /** Moves the world's clock to the middle of it, where the last weather has faded. */
  goTo({ start, end }: Period): void {
    this.#guard((engine) => engine.setWorldTime((start + end) / 2));
    this.#hasChanged = true;
  }

  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#hasChanged = true;
  }

  setFlashes(areOn: boolean): void {
    this.#hasFlashes = areOn;
  }

  setSkyShown(isShown: boolean): void {
    this.#isSkyShown = isShown;
    this.#hasChanged = true;
    this.#guard((engine) => {
      this.#playing?.showSky(isShown);
      // Its shaders are then kept while one thing after another is opened.
      if (isShown) unlessRefused(() => engine.preload(SKY));
      else engine.unload(SKY);
    });
  }

  /** It must have the same name. */
  setScene(scene: Scene): void {
    const simulated = (each: Scene): string =>
      writeScene({ ...each, hour: 0, dayLength: null, camera: "eye", view: undefined });
    const hasChanged = simulated(scene) !== simulated(this.#scene);
    this.#scene = scene;
    this.#hasChanged = true;
    this.#guard(() => this.#playing?.world.setScene(scene));
    if (!hasChanged) return;
    this.#mustReplay ||= this.#isPaused;
    this.#guard((engine) => this.#tune(engine));
  }

  filesChanged(): void {
    this.#noteChange();
    const before = this.#controls;
    this.#guard((engine) => {
      const playing = this.#playing;
      if (!playing) return;
      const wasWeather = playing.info?.isWeather;
      this.#tune(engine);
      playing.info = infoOf(engine, this.#scene.name);
      if (playing.info?.isWeather !== wasWeather) this.#play("shot");
    });
    this.#followDefaults(before);
  }

  problems(): Diagnostic[] {
    return this.#guard((engine) => engine.problems()) ?? [];
  }

  async #makeEngine(): Promise<void> {
    try {
      this.#engine = await Mizzle.create({ pack: [this.files.folder, this.#tuning.folder] });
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
    this.speaker.connect(this.#engine);
    this.setSkyShown(this.#isSkyShown);
    this.#listeners.onTrouble(undefined);
    this.#hasChanged = true;
    this.#guard((engine) => this.#begin(engine, "shot"));
  }

  #noteChange(): void {
    this.#hasChanged = true;
    this.#mayRecover = true;
    if (this.#isWaitingForChange) void this.#makeEngine();
    this.#isWaitingForChange = false;
  }

  #play(from: Start): void {
    this.#noteChange();
    this.#guard((engine) => this.#begin(engine, from));
  }

  #begin(engine: Mizzle, from: Start): void {
    this.#mustReplay = false;
    this.#playing?.end();
    this.#playing = undefined;
    this.#tune(engine);
    // Its shaders are then kept between the playings of a one-shot.
    if (from === "shot") unlessRefused(() => engine.preload(this.#scene.name));
    const playing = new Playing(engine, this.#scene, this.#staging());
    this.#playing = playing;
    playing.showSky(this.#isSkyShown);
    if (from !== "shot") playing.skip(from);
    else if (this.#isPaused || !playing.isOneShot) playing.skipToShot();
  }

  /** Plays the time up to now again, and leaves the world's clock as it was. */
  #replay(engine: Mizzle): void {
    const { worldTime } = engine;
    this.#begin(engine, this.moment);
    engine.setWorldTime(worldTime);
  }

  #staging(): Staging {
    const isSky = /\benvironment\b/.test(this.files.read(scriptOf(SKY)) ?? "");
    const sky = isSky ? SKY : SPARE_SKY;
    return { sky: this.#stage && sky, servesAsWeather: this.#servesAsWeather() };
  }

  /** So that rain stops inside a zone of snow. */
  #servesAsWeather(): boolean {
    const { name, zones } = this.#scene;
    if (zones.length === 0 || name === SKY) return false;
    return withRelated([scriptOf(name)], this.files).some((path) => WEATHER_MODULES.includes(path));
  }

  /** Finds the controls, and gives the engine their values. */
  #tune(engine: Mizzle): void {
    const scene = this.#scene;
    const pack = readPack(this.files.read(PACK_FILE));
    // The engine too keeps the last pack.toml that it could read.
    const known = (pack ? pack.weathers.get(scene.name) : this.#weather) ?? BUNDLED_PACK.weathers.get(scene.name);
    const isOverridden = this.files.folder.get(scriptOf(scene.name)) !== undefined || pack?.climates.has(scene.name);
    const weather = isOverridden ? undefined : known;
    this.#weather = weather;

    const names = layerNames(weather?.layers ?? []);
    this.#controls =
      weather?.layers.flatMap(({ effect, params }, at) =>
        controlsOf(paramsOf(engine, effect), scene, names[at], params),
      ) ?? controlsOf(paramsOf(engine, scene.name), scene);
    const isTuned = weather && this.#controls.some(({ tuned }) => tuned !== undefined);
    const text = isTuned
      ? writeWeather(scene.name, { ...weather, layers: tunedLayers(weather.layers, this.#controls) })
      : undefined;
    const staging = this.#staging();
    const spareSky = staging.sky === SPARE_SKY ? BUNDLED.get(scriptOf(SKY)) : undefined;
    this.#tuning.setTexts([PACK_FILE, scriptOf(SPARE_SKY)], (path) => (path === PACK_FILE ? text : spareSky));
    if (this.#playing && JSON.stringify(staging) !== JSON.stringify(this.#playing.staging)) this.#mustReplay = true;
    this.#playing?.setScene(scene);
  }

  #frame(engine: Mizzle, now: number): void {
    const stage = this.#stage;
    if (this.#mustReplay) this.#replay(engine);
    const playing = this.#playing;
    if (!playing || stage?.pacing.mustWait) return;
    const elapsed = now - this.#lastFrame;
    this.#lastFrame = now;
    const isRunning = !this.#isPaused && !this.isCovered;
    if (!isRunning) this.speaker.silence();
    if (!isRunning && !this.#hasChanged && !stage?.isStale) return;

    // A still cannot flash, and the engine needs time to pass to tell a steady fill from a flash.
    engine.setFlashScale(this.#hasFlashes || this.#isPaused ? 1 : 0);
    playing.advance(isRunning ? Math.min(elapsed / 1000, LONGEST_STEP) : 0);
    if (isRunning) stage?.pacing.measure(elapsed);
    stage?.setPose(playing.pose);
    stage?.draw(this.#isPaused ? 1 : stage.pacing.scale);
    if (isRunning) this.speaker.update();
    if (this.#hasChanged || !isRunning || now - this.#lastReport > BETWEEN_REPORTS) {
      this.#hasChanged = false;
      this.#lastReport = now;
      this.#report(engine, playing);
    }
  }

  #report(engine: Mizzle, playing: Playing): void {
    const stats = engine.stats().filter(({ effect }) => effect !== SKY || this.#scene.name === SKY);
    this.#listeners.onReport({
      info: playing.info,
      particles: stats.reduce((sum, { particles }) => sum + particles, 0),
      drawCalls: stats.reduce((sum, { drawCalls }) => sum + drawCalls, 0),
      time: playing.time,
    });
  }

  /** Typing a new default takes a param back from its control, or the edit would seem to do nothing. */
  #followDefaults(before: Control[]): void {
    for (const control of this.#controls.filter(({ tuned }) => tuned !== undefined)) {
      const old = before.find(({ key }) => key === control.key);
      if (old && String(old.param.value) !== String(control.param.value)) this.#listeners.onRetyped(control);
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
    this.speaker.connect(undefined);
    this.#engine?.dispose();
    this.#engine = undefined;
    this.#playing = undefined;
    if (this.#mayRecover) void this.#makeEngine();
    else this.#listeners.onTrouble("This script keeps stopping the engine. Edit it, or open another, to try again.");
    this.#isWaitingForChange = !this.#mayRecover;
    this.#mayRecover = false;
  }
}
