// The weathers and climates of a pack.toml. The engine judges the file; this reads what the page shows of it.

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

export interface Climate {
  about: string;
  weathers: string[];
}

export interface Pack {
  weathers: ReadonlyMap<string, Weather>;
  climates: ReadonlyMap<string, Climate>;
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

function climateOf(table: unknown): Climate {
  const { about, weathers } = isRecord(table) ? table : ({} as Record<string, unknown>);
  const names = (Array.isArray(weathers) ? weathers : []).map((entry: unknown) => isRecord(entry) && entry.weather);
  return {
    about: typeof about === "string" ? about : "",
    weathers: [...new Set(names.filter((name) => typeof name === "string"))],
  };
}

function tablesOf<Table>(tables: unknown, read: (table: unknown) => Table): Map<string, Table> {
  const named = Object.entries(isRecord(tables) ? tables : {}).filter(([name]) => isWeatherName(name));
  return new Map(named.map(([name, table]) => [name, read(table)]));
}

function parsePack(text: string): Pack | undefined {
  try {
    const { weather, climate } = parse(text);
    return { weathers: tablesOf(weather, weatherOf), climates: tablesOf(climate, climateOf) };
  } catch {
    return undefined;
  }
}

/** The page asks about the same text several times a second. */
let lastRead: { text: string; pack: Pack | undefined } | undefined;

/** Undefined if it is not TOML. */
export function readPack(text = ""): Pack | undefined {
  if (lastRead?.text !== text) lastRead = { text, pack: parsePack(text) };
  return lastRead.pack;
}

export const EMPTY_PACK: Pack = { weathers: new Map(), climates: new Map() };
export const BUNDLED_PACK: Pack = readPack(BUNDLED.get(PACK_FILE)) ?? EMPTY_PACK;

/** A whole pack.toml: this weather, and every other table of `base`, which must be TOML. */
export function writeWeather(name: string, weather: Weather, base = ""): string {
  const tables = parse(base);
  const others = isRecord(tables.weather) ? tables.weather : {};
  return stringify({ format: 1, ...tables, weather: { ...others, [name]: weather } });
}
