// What Download writes besides the scripts, so that the desktop program shows the same.

import type { Vec3 } from "mizzle";
import { type Control, tunedLayers, tunedValues } from "../player/tuning.js";
import { type Scene, windOf } from "../scene.js";
import { shotOf } from "../shots.js";
import { type Weather, writeWeather } from "./weathers.js";

function rounded(value: number): number {
  return Number(value.toFixed(4));
}

/** A pack cannot hold a camera or an hour, so they are options. */
export function commandFor(zipName: string, scene: Scene): string {
  const { name, view, hour, motion, hasAtmosphere } = scene;
  const { seed } = shotOf(name);
  const point = (vector: Vec3): string => vector.map(rounded).join();
  const options = [
    view ? `--camera=${point(view.eye)} --look-at=${point(view.aim)} --fov=${view.fov}` : "",
    hour === "day" ? "" : `--hour=${hour}`,
    motion === "still" ? "" : `--motion=${motion}`,
    hasAtmosphere ? "" : "--atmosphere=off",
    seed === 0 ? "" : `--seed=${seed}`,
  ];
  return ["mizzle", zipName, ...options.filter(Boolean)].join(" ");
}

/**
 * A pack.toml whose one weather is the scene, with its params, intensity and wind. The desktop program opens a zip on
 * its first weather. `weather` is undefined for an effect, which becomes the layer of a new weather.
 */
export function packTomlFor(scene: Scene, weather: Weather | undefined, controls: Control[], command: string): string {
  const { name, intensity } = scene;
  const wind = windOf(scene);
  const layers = weather
    ? tunedLayers(weather.layers, controls)
    : [{ effect: name, intensity: 1, params: tunedValues(controls) }];
  const tuned: Weather = {
    about: weather?.about ?? `${name}, as it was tuned in the playground`,
    wind: (wind ?? weather?.wind ?? [0, 0, 0]).map(rounded) as Vec3,
    gust: wind ? 0 : (weather?.gust ?? 0),
    layers: layers.map((layer) => ({ ...layer, intensity: rounded(layer.intensity * intensity) })),
  };
  return `# To see it as the playground showed it:\n#   ${command}\n${writeWeather(weather ? name : `${name}_tuned`, tuned)}`;
}
