// Lays a scene's param values over those that the files give.

import type { Param, Vec3 } from "mizzle";
import type { Layer } from "../files/weathers.js";
import { isVector, type Scene, type Value } from "../scene.js";

/** One param of an effect, or of one layer of a weather. */
export interface Control {
  /** In `Scene.params`: "speed", or for a weather "rain.speed". */
  key: string;
  /** Such as "rain", or "rain 2" where a weather has it twice. Empty for an effect on its own. */
  layer: string;
  /** With the value that the files give. */
  param: Param;
  /** Undefined if it has not been set. */
  tuned: Value | undefined;
}

function vectorOf(value: unknown): Vec3 | undefined {
  if (typeof value === "string" && /^#[0-9a-f]{6}$/i.test(value)) return colourOf(value);
  const padded: unknown = Array.isArray(value) && value.length === 2 ? [...value, 0] : value;
  return isVector(padded) ? padded : undefined;
}

/** From "#rrggbb". */
export function colourOf(code: string): Vec3 {
  return [1, 3, 5].map((at) => Number.parseInt(code.slice(at, at + 2), 16) / 255) as Vec3;
}

/** The nearest value that the param takes, if there is one. A script may have changed since the value was set. */
function fit(value: unknown, param: Param): Value | undefined {
  switch (param.kind) {
    case "number":
      return typeof value === "number" ? Math.min(Math.max(value, param.min), param.max) : undefined;
    case "boolean":
      return typeof value === "boolean" ? value : undefined;
    case "choice":
      return param.choices.find((choice) => choice === value);
    case "vector":
      return vectorOf(value);
    case "color":
      return vectorOf(value)?.map((channel) => Math.min(Math.max(channel, 0), 1)) as Vec3 | undefined;
  }
}

export function layerNames(layers: Layer[]): string[] {
  return layers.map(({ effect }, index) => {
    const count = layers.slice(0, index + 1).filter((other) => other.effect === effect).length;
    return count > 1 ? `${effect} ${count}` : effect;
  });
}

/** `given` is the layer's `params` in pack.toml. */
export function controlsOf(params: Param[], scene: Scene, layer = "", given: Layer["params"] = {}): Control[] {
  return params.map((param) => {
    const key = layer ? `${layer}.${param.name}` : param.name;
    // In the first release's links, a bare name stands for that param of every layer.
    const tuned = fit(scene.params[key] ?? scene.params[param.name], param);
    return { key, layer, tuned, param: { ...param, value: fit(given[param.name], param) ?? param.value } as Param };
  });
}

/** By the params' names. */
export function tunedValues(controls: Control[], layer = ""): Record<string, Value> {
  const own = controls.filter((control) => control.layer === layer);
  return Object.fromEntries(own.flatMap(({ param, tuned }) => (tuned === undefined ? [] : [[param.name, tuned]])));
}

export function tunedLayers(layers: Layer[], controls: Control[]): Layer[] {
  const names = layerNames(layers);
  return layers.map((layer, index) => ({
    ...layer,
    params: { ...layer.params, ...tunedValues(controls, names[index]) },
  }));
}
