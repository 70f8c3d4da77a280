// What is playing and how it is set: all that a link or a reload needs besides the files.

import type { Vec3 } from "mizzle";
import { isWeatherName } from "./files/paths.js";

export const FIRST_EFFECT = "rain";
export const ATMOSPHERE = "atmosphere";
export const SKY = "sky";
/** Degrees by which the sky is turned, so that the sun sets in front of the first camera. */
export const SKY_TURN = 90;

/** As the desktop program has them. Earlier releases had only these, and saved the names. */
export const NAMED_HOURS: ReadonlyMap<unknown, number> = new Map([
  ["day", 8.5],
  ["dusk", 17.05],
  ["night", 1],
]);
export const CAMERAS = ["eye", "high", "above"] as const;
export const MOTIONS = ["still", "circle", "swing"] as const;
export const MOST_INTENSITY = 4;
export const MOST_WIND = 20; // metres a second
export const DAY_LENGTHS = { min: 5, max: 86_400 }; // seconds
export const ZONE_RADII = { min: 1, max: 150 }; // metres
export const FURTHEST_ZONE = 400; // metres along each axis
export const MOST_ZONES = 16;

export type CameraName = (typeof CAMERAS)[number];
export type Motion = (typeof MOTIONS)[number];
export type Value = number | boolean | string | Vec3;

const FURTHEST_CAMERA = 1000; // metres

export interface Viewpoint {
  eye: Vec3;
  aim: Vec3;
  /** Vertical, in degrees. */
  fov: number;
}

/** A circle of ground with a weather of its own. In metres. */
export interface Zone {
  /** A weather, a climate or an effect. */
  weather: string;
  x: number;
  z: number;
  radius: number;
}

export interface Scene {
  /** An effect, a weather or a climate. */
  name: string;
  /** From 0 to 24. If the day runs, it does so from here. */
  hour: number;
  /** Seconds; null while the hour is held. */
  dayLength: number | null;
  zones: Zone[];
  camera: CameraName;
  /** Where the camera has been moved to; undefined while it is where `camera` puts it. */
  view?: Viewpoint | undefined;
  motion: Motion;
  intensity: number;
  /** Metres a second; null for the weather's own. */
  wind: number | null;
  /** Degrees clockwise from north, that the wind blows towards. */
  heading: number;
  hasAtmosphere: boolean;
  /** Only those that have been set, by the keys of their controls. */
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

export function isVector(value: unknown): value is Vec3 {
  return Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
}

function isViewpoint(value: unknown): boolean {
  const isPlace = (place: unknown): boolean => isVector(place) && Math.hypot(...place) <= FURTHEST_CAMERA;
  return isRecord(value) && isPlace(value.eye) && isPlace(value.aim) && isBetween(value.fov, 1, 170);
}

function isValue(value: unknown): boolean {
  return isVector(value) || Number.isFinite(value) || typeof value === "boolean" || isText(value);
}

function isZone(value: unknown): boolean {
  return (
    isRecord(value) &&
    typeof value.weather === "string" &&
    isWeatherName(value.weather) &&
    [value.x, value.z].every((metres) => isBetween(metres, -FURTHEST_ZONE, FURTHEST_ZONE)) &&
    isBetween(value.radius, ZONE_RADII.min, ZONE_RADII.max)
  );
}

function isScene(value: unknown): value is Scene {
  return (
    isRecord(value) &&
    typeof value.name === "string" &&
    isWeatherName(value.name) &&
    isBetween(value.hour, 0, 24) &&
    (value.dayLength === null || isBetween(value.dayLength, DAY_LENGTHS.min, DAY_LENGTHS.max)) &&
    Array.isArray(value.zones) &&
    value.zones.length <= MOST_ZONES &&
    value.zones.every(isZone) &&
    CAMERAS.includes(value.camera as CameraName) &&
    (value.view === undefined || isViewpoint(value.view)) &&
    MOTIONS.includes(value.motion as Motion) &&
    isBetween(value.intensity, 0, MOST_INTENSITY) &&
    (value.wind === null || isBetween(value.wind, 0, MOST_WIND)) &&
    isBetween(value.heading, 0, 360) &&
    typeof value.hasAtmosphere === "boolean" &&
    isRecord(value.params) &&
    Object.entries(value.params).every(([name, param]) => isText(name) && isValue(param))
  );
}

/** From this release or an earlier one. Links and storage may hold anything, so it is undefined if it is damaged. */
export function sceneOf(saved: unknown): Scene | undefined {
  if (!isRecord(saved)) return undefined;
  const scene = { dayLength: null, zones: [], ...saved, hour: NAMED_HOURS.get(saved.hour) ?? saved.hour };
  return isScene(scene) ? scene : undefined;
}

/** Undefined if it is damaged. */
export function readScene(text = ""): Scene | undefined {
  try {
    return sceneOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** With its keys in order, so that equal scenes are equal texts. */
export function writeScene(scene: Scene): string {
  return JSON.stringify(scene, (_, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}

/** Null for the weather's own. */
export function windOf({ wind, heading }: Scene): Vec3 | null {
  const angle = (heading * Math.PI) / 180;
  return wind === null ? null : [Math.sin(angle) * wind, 0, -Math.cos(angle) * wind];
}

/** The reverse of `windOf`. Undefined if the air is still. */
export function headingOf([east, , south]: Vec3): number | undefined {
  return east === 0 && south === 0 ? undefined : Math.round((Math.atan2(east, -south) * 180) / Math.PI + 360) % 360;
}
