import type { Zone as LaidZone, Mizzle } from "mizzle";
import type { Scene, Zone } from "../scene.js";
import { unlessRefused } from "./refusals.js";

const USUAL_DAY = 1440; // seconds, as the engine's
const END_OF_TIME = 1e9; // seconds, as the engine's
const FORECAST_LENGTH = 12;

/** One weather of a climate, in seconds of the world's time. */
export interface Period {
  weather: string;
  start: number;
  end: number;
}

/** Keeps an engine's clock and zones as a scene has them. */
export class World {
  readonly #engine: Mizzle;
  #scene: Scene;
  /** `laid` is undefined while the pack has no such weather. */
  readonly #zones: { zone: Zone; laid: LaidZone | undefined }[] = [];

  constructor(engine: Mizzle, scene: Scene) {
    this.#engine = engine;
    this.#scene = scene;
    engine.setWorldTime(0);
    this.setClock();
  }

  setScene(scene: Scene): void {
    const { hour, dayLength } = this.#scene;
    this.#scene = scene;
    if (scene.hour !== hour || scene.dayLength !== dayLength) this.setClock();
    this.#lay(scene.zones);
  }

  /** Makes it the scene's hour now. */
  setClock(): void {
    const engine = this.#engine;
    const { hour, dayLength } = this.#scene;
    const { day } = engine;
    engine.holdHour(dayLength === null ? hour : null);
    engine.setDayLength(dayLength ?? USUAL_DAY);
    if (dayLength !== null) engine.setWorldTime(Math.min((day + hour / 24) * dayLength, END_OF_TIME));
  }

  /** The weathers of a climate, from the present one on. */
  forecast(climate: string, seed: number): Period[] {
    const now = this.#engine.worldTime;
    let starts: { time: number; weather: string }[] | undefined = [];
    // A weather may last for seconds or for months.
    for (let span = 60; starts && starts.length <= FORECAST_LENGTH && now + span < END_OF_TIME; span *= 4) {
      starts = unlessRefused(() => this.#engine.forecast(climate, seed, now, now + span));
    }
    return (starts ?? []).slice(0, FORECAST_LENGTH).flatMap(({ time, weather }, at) => {
      const end = starts?.[at + 1]?.time;
      return end === undefined ? [] : [{ weather, start: time, end }];
    });
  }

  end(): void {
    this.#lay([]);
  }

  /** A later zone covers an earlier one, so all those after a change are laid again. */
  #lay(zones: Zone[]): void {
    const changed = this.#zones.findIndex(
      ({ zone, laid }, at) => !laid || JSON.stringify(zone) !== JSON.stringify(zones[at]),
    );
    for (const { laid } of changed < 0 ? [] : this.#zones.splice(changed)) laid?.remove();
    for (const zone of zones.slice(this.#zones.length)) {
      const { weather, x, z, radius } = zone;
      this.#zones.push({ zone, laid: unlessRefused(() => this.#engine.addZone({ weather, pos: [x, 0, z], radius })) });
    }
  }
}
