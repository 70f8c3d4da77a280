// How each bundled effect is best shown, read from the script that renders the gallery's images.

import type { Vec3 } from "mizzle";
import galleryScript from "../../../scripts/gallery?raw";
import { BUNDLED } from "./files/bundled.js";
import { scriptOf } from "./files/paths.js";
import { type CameraName, headingOf, NAMED_HOURS, type Scene, SKY, SKY_TURN, type Value } from "./scene.js";

const CAMERA_OF_VIEW: Record<string, CameraName> = { ro: "high", tiles: "above" };

export interface Shot {
  /** Seconds to a telling moment. */
  time: number | undefined;
  seed: number;
  eye: Vec3 | undefined;
  aim: Vec3 | undefined;
  fov: number | undefined;
  target: Vec3 | undefined;
}

/** In order, since `--set` can be repeated. */
function optionsOf(name: string): [string, string][] {
  const row = galleryScript.split("\n").find((line) => line.startsWith(`${name} `)) ?? "";
  return [...row.matchAll(/--([a-z-]+) (\S+)/g)].map(([, option = "", value = ""]) => [option, value]);
}

function numberOf(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}

function vectorOf(text: string | undefined): Vec3 | undefined {
  return text?.split(",").map(Number) as Vec3 | undefined;
}

function paramValueOf(text: string): Value {
  if (text === "true" || text === "false") return text === "true";
  if (text.includes(",")) return vectorOf(text) as Vec3;
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

function paramsOf(name: string): Record<string, Value> {
  const settings = optionsOf(name).flatMap(([option, value]) => (option === "set" ? [value.split("=")] : []));
  const params = Object.fromEntries(settings.map(([param = "", value = ""]) => [param, paramValueOf(value)]));
  return name === SKY ? { turn: SKY_TURN, ...params } : params;
}

export function shotOf(name: string): Shot {
  const options = new Map(optionsOf(name));
  return {
    time: numberOf(options.get("time")),
    seed: numberOf(options.get("seed")) ?? 0,
    eye: vectorOf(options.get("camera")),
    aim: vectorOf(options.get("look-at")),
    fov: numberOf(options.get("fov")),
    target: vectorOf(options.get("target")),
  };
}

export function openingScene(name: string): Scene {
  const options = new Map(optionsOf(name));
  const wind = vectorOf(options.get("wind"));
  const hour = options.get("hour") ?? (options.size > 0 ? "day" : "dusk");
  const isEffect = BUNDLED.has(scriptOf(name));
  return {
    name,
    hour: NAMED_HOURS.get(hour) ?? Number(hour),
    dayLength: null,
    zones: [],
    camera: CAMERA_OF_VIEW[options.get("view") ?? ""] ?? "eye",
    motion: "still",
    intensity: numberOf(options.get("intensity")) ?? 1,
    wind: wind ? Math.hypot(...wind) : null,
    heading: (wind && headingOf(wind)) ?? 90,
    hasAtmosphere: true,
    // A weather plays as pack.toml has it. Its shot may force lightning into the one frame.
    params: isEffect ? paramsOf(name) : {},
  };
}
