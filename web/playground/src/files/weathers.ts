// The weathers of a pack.toml. The engine judges the file; this reads what the page shows of it.

import type { Vec3 } from "mizzle";
import { parse, stringify } from "smol-toml";
import { isRecord, isVector } from "../scene.js";
import { BUNDLED } from "./bundled.js";
import { isWeatherName, PACK_FILE } from "./paths.js";

export interface Layer {
  effect: string;
  intensity: number;
  params: Record<string, unknown>;
}

export interface Weather {
  about: string;
  wind: Vec3;
  gust: number;
  layers: Layer[];
}

function layerOf(table: unknown): Layer[] {
  if (!isRecord(table) || typeof table.effect !== "string") return [];
  const { effect, intensity, params } = table;
  return [
    {
      effect: effect.toLowerCase(),
      intensity: typeof intensity === "number" ? intensity : 1,
      params: isRecord(params) ? params : {},
    },
  ];
}

function weatherOf(table: unknown): Weather {
  const { about, wind, gust, layers } = isRecord(table) ? table : ({} as Record<string, unknown>);
  return {
    about: typeof about === "string" ? about : "",
    wind: isVector(wind) ? wind : [0, 0, 0],
    gust: typeof gust === "number" ? gust : 0,
    layers: Array.isArray(layers) ? layers.flatMap(layerOf) : [],
  };
}

function parseWeathers(text: string): Map<string, Weather> | undefined {
  try {
    const { weather } = parse(text);
    const tables = Object.entries(isRecord(weather) ? weather : {}).filter(([name]) => isWeatherName(name));
    return new Map(tables.map(([name, table]) => [name, weatherOf(table)]));
  } catch {
    return undefined;
  }
}

/** The page asks about the same text several times a second. */
let lastRead: { text: string; weathers: Map<string, Weather> | undefined } | undefined;

/** Undefined if it is not TOML. */
export function readWeathers(text = ""): ReadonlyMap<string, Weather> | undefined {
  if (lastRead?.text !== text) lastRead = { text, weathers: parseWeathers(text) };
  return lastRead.weathers;
}

export const BUNDLED_WEATHERS: ReadonlyMap<string, Weather> = readWeathers(BUNDLED.get(PACK_FILE)) ?? new Map();

/** A whole pack.toml, with this weather alone. */
export function writeWeather(name: string, weather: Weather): string {
  return stringify({ format: 1, weather: { [name]: weather } });
}
