// How each bundled effect is best shown, read from the script that renders the gallery's images.

import type { Vec3 } from "mizzle";
import galleryScript from "../../../scripts/gallery?raw";
import { BUNDLED } from "./files/bundled.js";
import { scriptOf } from "./files/paths.js";
import { type CameraName, HOURS, headingOf, type Scene, type Value } from "./scene.js";

const CAMERA_OF_VIEW: Record<string, CameraName> = { ro: "high", tiles: "above" };

export interface Shot {
  /** Seconds to a telling moment. */
  time: number | undefined;
  seed: number;
  eye: Vec3 | undefined;
  aim: Vec3 | undefined;
  fov: number | undefined;
}

function optionsOf(name: string): Map<string, string> {
  const row = galleryScript.split("\n").find((line) => line.startsWith(`${name} `)) ?? "";
  return new Map([...row.matchAll(/--([a-z-]+) (\S+)/g)].map(([, option = "", value = ""]) => [option, value]));
}

function numberOf(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}

function vectorOf(text: string | undefined): Vec3 | undefined {
  return text?.split(",").map(Number) as Vec3 | undefined;
}

function paramsOf(setting: string | undefined): Record<string, Value> {
  const [name, value] = setting?.split("=") ?? [];
  if (!name || !value) return {};
  return { [name]: value.includes(",") ? (vectorOf(value) as Vec3) : Number(value) };
}

export function shotOf(name: string): Shot {
  const options = optionsOf(name);
  return {
    time: numberOf(options.get("time")),
    seed: numberOf(options.get("seed")) ?? 0,
    eye: vectorOf(options.get("camera")),
    aim: vectorOf(options.get("look-at")),
    fov: numberOf(options.get("fov")),
  };
}

export function openingScene(name: string): Scene {
  const options = optionsOf(name);
  const wind = vectorOf(options.get("wind"));
  const isEffect = BUNDLED.has(scriptOf(name));
  return {
    name,
    hour: HOURS.find((hour) => hour === options.get("hour")) ?? (options.size > 0 ? "day" : "dusk"),
    camera: CAMERA_OF_VIEW[options.get("view") ?? ""] ?? "eye",
    motion: "still",
    intensity: numberOf(options.get("intensity")) ?? 1,
    wind: wind ? Math.hypot(...wind) : null,
    heading: (wind && headingOf(wind)) ?? 90,
    hasAtmosphere: true,
    // A weather plays as pack.toml has it. Its shot may force lightning into the one frame.
    params: isEffect ? paramsOf(options.get("set")) : {},
  };
}
