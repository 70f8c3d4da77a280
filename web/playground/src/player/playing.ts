import type { Info, Instance, Mizzle, Param, Vec3 } from "mizzle";
import { ATMOSPHERE, FIRST_EFFECT, type Scene, SKY_TURN, windOf } from "../scene.js";
import { shotOf } from "../shots.js";
import { figureShape } from "../stage/figures.js";
import { type Pose, poseAt } from "./motion.js";
import { unlessRefused } from "./refusals.js";
import { controlsOf, tunedValues } from "./tuning.js";
import { World } from "./world.js";

const REST = 0.5; // seconds between two playings of a one-shot
const SETTLED = 4; // seconds, for an endless effect that has no shot

export function paramsOf(engine: Mizzle, effect: string): Param[] {
  return unlessRefused(() => engine.info(effect).params) ?? [];
}

/** A climate plays as a weather does. */
export function infoOf(engine: Mizzle, name: string): Info | undefined {
  if (engine.climates().includes(name)) return { isWeather: true, about: "", duration: Infinity, params: [] };
  return unlessRefused(() => engine.info(name));
}

export interface Staging {
  /** The effect that plays as the sky, if any does. */
  sky: string | undefined;
  /** Whether an effect plays as the weather, and so gives way inside zones. */
  servesAsWeather?: boolean;
}

/** One effect, weather or climate on an engine, from its start. Whatever ends is played again. */
export class Playing {
  info: Info | undefined;
  readonly world: World;
  readonly #engine: Mizzle;
  readonly staging: Staging;
  readonly #target: Vec3 | undefined;
  readonly #sky: Instance | undefined;
  readonly #atmosphere: Instance | undefined;
  #scene: Scene;
  #subject: Instance | undefined;
  #time = 0;
  /** When the present playing began. */
  #began = 0;
  #rested = 0;
  /** Where the figure stood when the subject was last given its shape. */
  #shaped = "";

  constructor(engine: Mizzle, scene: Scene, staging: Staging) {
    this.#engine = engine;
    this.#scene = scene;
    this.staging = staging;
    this.#target = shotOf(scene.name).target;
    this.info = infoOf(engine, scene.name);
    this.world = new World(engine, scene);
    const { sky } = staging;
    if (sky !== undefined && sky !== scene.name) this.#sky = unlessRefused(() => engine.play(sky));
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

  get #isWeather(): boolean {
    return !!this.info?.isWeather || (!!this.staging.servesAsWeather && !this.isOneShot);
  }

  get pose(): Pose {
    return poseAt(this.#scene.motion, this.#time, this.isOneShot, this.#target);
  }

  /** It must have the same name. A weather's params are not set here, but through pack.toml. */
  setScene(scene: Scene): void {
    this.#scene = scene;
    this.world.setScene(scene);
    // An edited sky may have no such param.
    unlessRefused(() => this.#sky?.setParam("turn", SKY_TURN));
    this.#engine.setWind(windOf(scene));
    this.#atmosphere?.setVisible(scene.hasAtmosphere);
    this.#engine.weather.setIntensity(scene.intensity);
    this.#subject?.setIntensity(scene.name === ATMOSPHERE ? 1 : scene.intensity).resetParams();
    const values = tunedValues(controlsOf(paramsOf(this.#engine, scene.name), scene));
    for (const [name, value] of Object.entries(values)) unlessRefused(() => this.#subject?.setParam(name, value));
  }

  /** A sky that is hidden still gives its light. */
  showSky(isShown: boolean): void {
    this.#sky?.setVisible(isShown);
  }

  /** Jumps to a moment that shows it well, with the ground already wet or white. */
  skipToShot(): void {
    const usual = this.isOneShot ? (this.info?.duration ?? 0) / 3 : SETTLED;
    this.skip(shotOf(this.#scene.name).time ?? usual);
    this.world.setClock();
  }

  skip(seconds: number): void {
    this.#time += seconds;
    this.#engine.skip(seconds);
  }

  advance(seconds: number): void {
    this.#time += seconds;
    if (this.info && !this.#isWeather && !this.#subject?.isPlaying) {
      this.#rested += seconds;
      if (this.#rested > REST) this.#start();
    }
    this.#move();
    this.#engine.update(seconds);
  }

  end(): void {
    this.#subject?.kill();
    this.#atmosphere?.kill();
    this.#sky?.kill();
    this.world.end();
    this.#engine.setWeather(null);
    this.#engine.update(0);
  }

  #start(): void {
    const engine = this.#engine;
    const { name } = this.#scene;
    this.#rested = 0;
    this.#shaped = "";
    this.#began = this.#time;
    if (name === ATMOSPHERE) {
      this.#subject = this.#atmosphere;
    } else if (this.#isWeather) {
      unlessRefused(() => engine.setWeather(name));
      this.#subject = engine.weather;
    } else {
      this.#subject = unlessRefused(() => engine.play(name));
    }
    this.setScene(this.#scene);
    this.#move();
  }

  #move(): void {
    const { origin, forward, target, feet } = this.pose;
    this.#subject?.setOrigin(origin).setForward(forward).setTarget(target);
    const place = [feet, forward].join();
    if (place !== this.#shaped) this.#subject?.setShape(figureShape(feet, forward));
    this.#shaped = place;
  }
}
