import type { Camera } from "three";
import type { Mizzle } from "../engine.js";

/** They count down, and leave the lower half to the game's own views. */
const FIRST_ID = 255;
const ID_COUNT = 128;

/** For each engine, the ids of views by those of cameras. The camera that was drawn longest ago is first. */
const all = new WeakMap<Mizzle, Map<number, number>>();

/** Each camera needs its own, or one that is still would seem to fly to and from the others. */
export function viewIdOf(engine: Mizzle, camera: Camera): number {
  const ids = all.get(engine) ?? new Map<number, number>();
  all.set(engine, ids);
  const [oldest] = ids.keys();
  const owner = ids.has(camera.id) || ids.size < ID_COUNT ? camera.id : (oldest as number);
  const id = ids.get(owner) ?? FIRST_ID - ids.size;
  ids.delete(owner);
  ids.set(camera.id, id);
  return id;
}
