// What Download writes besides the scripts, so that the desktop program shows the same.

import type { Vec3 } from "mizzle";
import { type Control, tunedLayers, tunedValues } from "../player/tuning.js";
import { NAMED_HOURS, type Scene, windOf } from "../scene.js";
import { shotOf } from "../shots.js";
import type { Weather } from "./weathers.js";

function rounded(value: number): number {
  return Number(value.toFixed(4));
}

function point(vector: Vec3): string {
  return vector.map(rounded).join();
}

/** For a shell, since a weather's name may be any text. */
function quoted(word: string): string {
  return /^[\w@,./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A pack cannot hold a camera, an hour or zones, so they are options. `subject` is the words that say what to play. */
export function commandFor(subject: string[], scene: Scene): string {
  const { name, view, hour, dayLength, zones, motion, hasAtmosphere } = scene;
  const { seed, target } = shotOf(name);
  const hourName = [...NAMED_HOURS].find(([, number]) => number === hour)?.[0];
  const options = [
    ...(view ? [`--camera=${point(view.eye)}`, `--look-at=${point(view.aim)}`, `--fov=${view.fov}`] : []),
    hourName === "day" && dayLength === null ? "" : `--hour=${hourName ?? rounded(hour)}`,
    dayLength === null ? "" : `--day-length=${dayLength}`,
    ...zones.map(({ weather, x, z, radius }) => `--zone=${weather}@${point([x, z, radius])}`),
    target ? `--target=${point(target)}` : "",
    motion === "still" ? "" : `--motion=${motion}`,
    hasAtmosphere ? "" : "--atmosphere=off",
    seed === 0 ? "" : `--seed=${seed}`,
  ];
  return ["mizzle", ...subject, ...options.filter(Boolean)].map(quoted).join(" ");
}

/** A climate has no place in pack.toml for an intensity or a wind. */
export function climateOptions(scene: Scene): string[] {
  const wind = windOf(scene);
  return [
    ...(scene.intensity === 1 ? [] : [`--intensity=${scene.intensity}`]),
    ...(wind ? [`--wind=${point(wind)}`] : []),
  ];
}

export function withCommand(packToml: string, command: string): string {
  return `# To see it as the playground showed it:\n#   ${command}\n${packToml}`;
}

/**
 * The scene as a weather, with its params, intensity and wind. `weather` is undefined for an effect, which becomes the
 * layer of a new weather.
 */
export function tunedWeather(scene: Scene, weather: Weather | undefined, controls: Control[]): Weather {
  const { name, intensity } = scene;
  const wind = windOf(scene);
  const layers = weather
    ? tunedLayers(weather.layers, controls)
    : [{ effect: name, intensity: 1, params: tunedValues(controls) }];
  return {
    about: weather?.about ?? `${name}, as it was tuned in the playground`,
    wind: (wind ?? weather?.wind ?? [0, 0, 0]).map(rounded) as Vec3,
    gust: wind ? 0 : (weather?.gust ?? 0),
    layers: layers.map((layer) => ({ ...layer, intensity: rounded(layer.intensity * intensity) })),
  };
}
