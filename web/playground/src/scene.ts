// What is playing and how it is set: all that a link or a reload needs besides the files.

import type { Vec3 } from "mizzle";
import { isName } from "./files/paths.js";

export const FIRST_EFFECT = "rain";
export const ATMOSPHERE = "atmosphere";

export const HOURS = ["day", "dusk", "night"] as const;
export const CAMERAS = ["eye", "high", "above"] as const;
export const MOTIONS = ["still", "circle", "swing"] as const;
export const MOST_INTENSITY = 4;
export const MOST_WIND = 20; // metres a second

export type Hour = (typeof HOURS)[number];
export type CameraName = (typeof CAMERAS)[number];
export type Motion = (typeof MOTIONS)[number];
export type Value = number | boolean | string | Vec3;

export interface Scene {
  /** An effect or a weather. */
  name: string;
  hour: Hour;
  camera: CameraName;
  motion: Motion;
  intensity: number;
  /** Metres a second; null for the weather's own. */
  wind: number | null;
  /** Degrees clockwise from north, that the wind blows towards. */
  heading: number;
  hasAtmosphere: boolean;
  /** Only those that differ from the files. */
  params: Record<string, Value>;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isBetween(value: unknown, least: number, most: number): boolean {
  return typeof value === "number" && value >= least && value <= most;
}

/** The engine throws at a NUL. */
function isText(value: unknown): boolean {
  return typeof value === "string" && !value.includes("\0");
}

function isValue(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 3 && value.every(Number.isFinite);
  return Number.isFinite(value) || typeof value === "boolean" || isText(value);
}

/** Links and storage may hold anything. */
export function isScene(value: unknown): value is Scene {
  return (
    isRecord(value) &&
    typeof value.name === "string" &&
    isName(value.name) &&
    HOURS.includes(value.hour as Hour) &&
    CAMERAS.includes(value.camera as CameraName) &&
    MOTIONS.includes(value.motion as Motion) &&
    isBetween(value.intensity, 0, MOST_INTENSITY) &&
    (value.wind === null || isBetween(value.wind, 0, MOST_WIND)) &&
    isBetween(value.heading, 0, 360) &&
    typeof value.hasAtmosphere === "boolean" &&
    isRecord(value.params) &&
    Object.entries(value.params).every(([name, param]) => isText(name) && isValue(param))
  );
}
