import { whole } from "./error.js";
import type { Memory } from "./memory.js";
import type { Pointer } from "./native.js";
import { MizzleMap, MizzlePart, MizzleView } from "./structs.js";
import type { MapView, View } from "./types.js";

export function putMap(memory: Memory, map: MapView | null | undefined): Pointer {
  return map ? memory.put(MizzleMap, { ...map, size: MizzleMap.size }, "map") : 0;
}

/** `size` stands in for a width and a height that the view lacks. */
export function putView(memory: Memory, view: View, size?: ArrayLike<number>): Pointer {
  if ((view.view === undefined) !== (view.projection === undefined)) {
    throw new TypeError("a view needs both `view` and `projection`, or in a 2D game neither");
  }
  const fog: Partial<Record<"start" | "end" | "density", number>> = view.fog ?? {};
  const fields = {
    view: view.view,
    projection: view.projection,
    width: whole(view.width ?? size?.[0], "view.width"),
    height: whole(view.height ?? size?.[1], "view.height"),
    scaleFactor: view.scaleFactor,
    scroll: view.scroll,
    focus: view.focus,
    hasFocus: view.focus !== undefined,
    ambient: view.ambient,
    hasAmbient: view.ambient !== undefined,
    fogColor: view.fog?.color,
    fogStart: fog.start,
    fogEnd: fog.end,
    fogDensity: fog.density,
    id: view.id,
    size: MizzleView.size,
    map: putMap(memory, view.map),
    hasSun: view.sun !== undefined,
    sun: view.sun?.direction,
    sunlight: view.sun?.light,
    mapTransform: view.mapTransform,
    takesLights: view.takesLights,
  };
  return memory.put(MizzleView, fields, "view");
}

export function putPart(memory: Memory, { groups, layers }: View): Pointer {
  if (!groups && !layers) return 0;
  const mask = groups?.reduce((bits, group) => (bits | (1 << whole(group, "view.groups", 31))) >>> 0, 0);
  // In C, no groups and the layers from 0 to 0 both mean all of them.
  const isEmpty = mask === 0 || (layers?.[0] === 0 && layers[1] === 0);
  const [fromLayer, untilLayer] = isEmpty ? [1, 1] : (layers ?? []);
  return memory.put(MizzlePart, { size: MizzlePart.size, groups: mask, fromLayer, untilLayer }, "view");
}
