import type { Core } from "./core.js";
import { finite } from "./error.js";
import { vec3 } from "./layouts.js";
import type { Memory } from "./memory.js";
import type { Pointer } from "./native.js";
import { MizzleZone } from "./structs.js";
import type { Vec3Like, ZoneOptions } from "./types.js";

const MOST_CORNERS = 64;

function putCorners(memory: Memory, corners: readonly Vec3Like[]): Pointer {
  if (!Array.isArray(corners) || corners.length < 3 || corners.length > MOST_CORNERS) {
    throw new TypeError(`\`zone.corners\` must be an array of 3 to ${MOST_CORNERS} points`);
  }
  const block = memory.allocate(corners.length * vec3.size);
  for (const [index, corner] of corners.entries()) {
    vec3.write(memory, block + index * vec3.size, corner, "zone.corners");
  }
  return block;
}

export function putZone(memory: Memory, zone: ZoneOptions): Pointer {
  if ((zone?.radius === undefined) === (zone?.corners === undefined)) {
    throw new TypeError("a zone needs either a `radius` or `corners`");
  }
  const { pos, radius, border, seed, corners } = zone;
  const shape =
    corners === undefined ? { radius } : { corners: putCorners(memory, corners), cornerCount: corners.length };
  const weather = memory.putText(zone.weather, "zone.weather");
  return memory.put(MizzleZone, { size: MizzleZone.size, weather, pos, border, seed, ...shape }, "zone");
}

/** A part of the map with a weather of its own. Its methods do nothing once it has been removed. */
export class Zone {
  readonly #core: Core;
  readonly #id: bigint;

  /** @internal */
  constructor(core: Core, id: bigint) {
    this.#core = core;
    this.#id = id;
  }

  /** Gives it another `pos`. */
  move(pos: Vec3Like): this {
    this.#core.call(({ native, memory, engine }) =>
      native._mizzle_move_zone(engine, this.#id, memory.put(vec3, pos, "pos")),
    );
    return this;
  }

  /** Takes it away over `fade` seconds. Returns false if it was not there. */
  remove(fade = 0): boolean {
    return this.#core.call(
      ({ native, engine }) => !!native._mizzle_remove_zone(engine, this.#id, finite(fade, "fade")),
    );
  }
}
