import { type Info, type Instance, type Mizzle, MizzleError, type Param, type Vec3 } from "mizzle";
import { ATMOSPHERE, FIRST_EFFECT, type Scene } from "../scene.js";
import { shotOf } from "../shots.js";
import { type Pose, poseAt } from "./motion.js";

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

function windOf({ wind, heading }: Scene): Vec3 | null {
  const angle = (heading * Math.PI) / 180;
  return wind === null ? null : [Math.sin(angle) * wind, 0, -Math.cos(angle) * wind];
}

/** One effect or weather on an engine, from its start. Whatever ends is played again. */
export class Playing {
  info: Info | undefined;
  readonly #engine: Mizzle;
  readonly #scene: Scene;
  readonly #atmosphere: Instance | undefined;
  #subject: Instance | undefined;
  #time = 0;
  #rested = 0;

  /** It follows later changes to the scene, at each `applySettings`. */
  constructor(engine: Mizzle, scene: Scene) {
    this.#engine = engine;
    this.#scene = scene;
    // Never unloaded, so that a script with an error still has its last good version when it is opened again.
    unlessRefused(() => engine.preload(scene.name));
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

  get isOneShot(): boolean {
    return Number.isFinite(this.info?.duration);
  }

  get pose(): Pose {
    return poseAt(this.#scene.motion, this.#time, this.isOneShot);
  }

  /** The effects that it is made of. */
  layers(): string[] {
    if (!this.info?.isWeather) return [this.#scene.name];
    const playing = this.#engine.stats().filter(({ instances }) => instances > 0);
    return playing.map(({ effect }) => effect).filter((effect) => effect !== ATMOSPHERE);
  }

  /** With the values that the files give. A name that two layers share is one param. */
  declaredParams(): Param[] {
    const all = this.layers().flatMap((layer) => unlessRefused(() => this.#engine.info(layer).params) ?? []);
    return all.filter((param, index) => all.findIndex(({ name }) => name === param.name) === index);
  }

  /** The param with the value that it has now, even between two playings. */
  current(param: Param): Param {
    const set = Object.hasOwn(this.#scene.params, param.name) ? this.#scene.params[param.name] : undefined;
    const value = this.#subject?.param(param.name) ?? set;
    return typeof value === typeof param.value ? ({ ...param, value } as Param) : param;
  }

  applySettings(): void {
    const scene = this.#scene;
    this.#engine.setWind(windOf(scene));
    this.#atmosphere?.setVisible(scene.hasAtmosphere);
    this.#engine.weather.setIntensity(scene.intensity);
    this.#subject?.setIntensity(scene.name === ATMOSPHERE ? 1 : scene.intensity).resetParams();
    for (const [name, value] of Object.entries(scene.params)) unlessRefused(() => this.#subject?.setParam(name, value));
  }

  /** Jumps to a moment that shows it well, with the ground already wet or white. */
  skipToShot(): void {
    const usual = this.isOneShot ? (this.info?.duration ?? 0) / 3 : SETTLED;
    this.#time = shotOf(this.#scene.name).time ?? usual;
    this.#engine.skip(this.#time);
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
    if (name === ATMOSPHERE) {
      this.#subject = this.#atmosphere;
    } else if (this.info?.isWeather) {
      unlessRefused(() => engine.setWeather(name));
      this.#subject = engine.weather;
    } else {
      this.#subject = unlessRefused(() => engine.play(name));
    }
    this.applySettings();
    this.#move();
  }

  #move(): void {
    const { origin, forward, target } = this.pose;
    this.#subject?.setOrigin(origin).setForward(forward).setTarget(target);
  }
}
