// The world's clock, its climates and its light.

import { type Call, succeeded } from "./core.js";
import { between, MizzleError } from "./error.js";
import { MizzleEnvironment, MizzlePeriod } from "./structs.js";
import type { Environment, Period } from "./types.js";

/** Seconds, or about thirty years. */
export const END_OF_TIME = 1e9;
/** A forecast for all time would hang the page. */
const MOST_PERIODS = 10_000;

export function worldSeconds(value: unknown, name: string): number {
  return between(value, name, 0, END_OF_TIME);
}

export function forecastOf(call: Call, climate: string, seed: bigint, from: number, to: number): Period[] {
  const { native, memory, engine } = call;
  const name = memory.putText(climate, "climate");
  const periods: Period[] = [];
  let time = from;
  do {
    if (periods.length === MOST_PERIODS) {
      throw new MizzleError(`the forecast has over ${MOST_PERIODS} periods: ask for a shorter time`);
    }
    const found = succeeded(call, native._mizzle_forecast(engine, name, seed, time));
    const { start, end, weather } = MizzlePeriod.read(memory, found);
    periods.push({ time: start, weather });
    time = end;
  } while (time < to);
  return periods;
}

export function environmentOf({ native, memory, engine }: Call): Environment | null {
  const found = native._mizzle_environment(engine);
  if (!found) return null;
  const { fogColor, fogDensity, ...light } = MizzleEnvironment.read(memory, found);
  return { ...light, fog: { color: fogColor, density: fogDensity } };
}
