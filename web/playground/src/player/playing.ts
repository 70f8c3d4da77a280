import { type Info, type Instance, type Mizzle, MizzleError, type Param } from "mizzle";
import { ATMOSPHERE, FIRST_EFFECT, type Scene, windOf } from "../scene.js";
import { shotOf } from "../shots.js";
import { type Pose, poseAt } from "./motion.js";
import { controlsOf, tunedValues } from "./tuning.js";

const REST = 0.5; // seconds between two playings of a one-shot
const SETTLED = 4; // seconds, for an endless effect that has no shot

export function hasStopped(error: unknown): boolean {
  return error instanceof MizzleError && error.message.startsWith("the engine has stopped");
}

/** Undefined if the engine refuses, as it does while a script does not load. Its diagnostics give the reason. */
export function unlessRefused<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch (error) {
    if (error instanceof MizzleError && !hasStopped(error)) return undefined;
    throw error;
  }
}

export function paramsOf(engine: Mizzle, effect: string): Param[] {
  return unlessRefused(() => engine.info(effect).params) ?? [];
}

/** One effect or weather on an engine, from its start. Whatever ends is played again. */
export class Playing {
  info: Info | undefined;
  readonly #engine: Mizzle;
  readonly #atmosphere: Instance | undefined;
  #scene: Scene;
  #subject: Instance | undefined;
  #time = 0;
  /** When the present playing began. */
  #began = 0;
  #rested = 0;

  constructor(engine: Mizzle, scene: Scene) {
    this.#engine = engine;
    this.#scene = scene;
    this.info = unlessRefused(() => engine.info(scene.name));
    engine.setSeed(shotOf(scene.name).seed);
    this.#atmosphere = unlessRefused(() => engine.play(ATMOSPHERE));
    // The atmosphere shows only what a weather signals.
    if (scene.name === ATMOSPHERE) unlessRefused(() => engine.setWeather(FIRST_EFFECT));
    this.#start();
  }

  get time(): number {
    return this.#time;
  }

  /** Seconds since it last started. */
  get moment(): number {
    return this.#time - this.#began;
  }

  get isOneShot(): boolean {
    return Number.isFinite(this.info?.duration);
  }

  get pose(): Pose {
    return poseAt(this.#scene.motion, this.#time, this.isOneShot);
  }

  /** It must have the same name. A weather's params are not set here, but through pack.toml. */
  setScene(scene: Scene): void {
    this.#scene = scene;
    this.#engine.setWind(windOf(scene));
    this.#atmosphere?.setVisible(scene.hasAtmosphere);
    this.#engine.weather.setIntensity(scene.intensity);
    this.#subject?.setIntensity(scene.name === ATMOSPHERE ? 1 : scene.intensity).resetParams();
    const values = tunedValues(controlsOf(paramsOf(this.#engine, scene.name), scene));
    for (const [name, value] of Object.entries(values)) unlessRefused(() => this.#subject?.setParam(name, value));
  }

  /** Jumps to a moment that shows it well, with the ground already wet or white. */
  skipToShot(): void {
    const usual = this.isOneShot ? (this.info?.duration ?? 0) / 3 : SETTLED;
    this.skip(shotOf(this.#scene.name).time ?? usual);
  }

  skip(seconds: number): void {
    this.#time += seconds;
    this.#engine.skip(seconds);
  }

  advance(seconds: number): void {
    this.#time += seconds;
    if (this.info && !this.info.isWeather && !this.#subject?.isPlaying) {
      this.#rested += seconds;
      if (this.#rested > REST) this.#start();
    }
    this.#move();
    this.#engine.update(seconds);
  }

  end(): void {
    this.#subject?.kill();
    this.#atmosphere?.kill();
    this.#engine.setWeather(null);
    this.#engine.update(0);
  }

  #start(): void {
    const engine = this.#engine;
    const { name } = this.#scene;
    this.#rested = 0;
    this.#began = this.#time;
    if (name === ATMOSPHERE) {
      this.#subject = this.#atmosphere;
    } else if (this.info?.isWeather) {
      unlessRefused(() => engine.setWeather(name));
      this.#subject = engine.weather;
    } else {
      this.#subject = unlessRefused(() => engine.play(name));
    }
    this.setScene(this.#scene);
    this.#move();
  }

  #move(): void {
    const { origin, forward, target } = this.pose;
    this.#subject?.setOrigin(origin).setForward(forward).setTarget(target);
  }
}
