import type { Call, Core } from "./core.js";
import { finite, numeric, whole } from "./error.js";
import { floats, vec3 } from "./layouts.js";
import { param, setParam } from "./params.js";
import { putShape } from "./scenery.js";
import type { ParamValue, Shape, Vec3, Vec3Like } from "./types.js";

export const WEATHER = 1n;

const matrix = floats(16);

type PointSetter =
  "_mizzle_set_origin" | "_mizzle_teleport" | "_mizzle_set_forward" | "_mizzle_set_up" | "_mizzle_set_target";
type NumberSetter =
  "_mizzle_set_scale" | "_mizzle_set_intensity" | "_mizzle_set_opacity" | "_mizzle_set_speed" | "_mizzle_skip_instance";

export function seedOf(seed: number | bigint): bigint {
  return typeof seed === "bigint" ? seed : BigInt(whole(seed, "seed", Number.MAX_SAFE_INTEGER));
}

/** One playing of an effect. Its methods chain, and do nothing once it has ended. It needs no disposing of. */
export class Instance {
  readonly #core: Core;
  /** Tells it from every other instance of its engine. */
  readonly handle: bigint;

  /** @internal */
  constructor(core: Core, handle: bigint) {
    this.#core = core;
    this.handle = handle;
  }

  get isPlaying(): boolean {
    return this.#core.call(({ native, engine }) => !!native._mizzle_is_playing(engine, this.handle));
  }

  /** Its own seconds since it started; 0 once it has ended. */
  get age(): number {
    return this.#core.call(({ native, engine }) => native._mizzle_age_of(engine, this.handle));
  }

  /** With its age, this lets another engine take it up where it is. */
  get seed(): bigint {
    return this.#core.call(({ native, engine }) => BigInt.asUintN(64, native._mizzle_seed_of(engine, this.handle)));
  }

  /** Ends it gently: living particles finish. */
  stop(): this {
    return this.#act(({ native, engine }) => native._mizzle_stop(engine, this.handle));
  }

  /** Ends it at once. */
  kill(): this {
    return this.#act(({ native, engine }) => native._mizzle_kill(engine, this.handle));
  }

  /** Moves it. For the weather, pass the player's position. */
  setOrigin(origin: Vec3Like): this {
    return this.#setPoint("_mizzle_set_origin", origin, "origin");
  }

  /** Moves it with no particles spawned along the way. */
  teleport(origin: Vec3Like): this {
    return this.#setPoint("_mizzle_teleport", origin, "origin");
  }

  setForward(forward: Vec3Like): this {
    return this.#setPoint("_mizzle_set_forward", forward, "forward");
  }

  /** Rolls it about its forward. */
  setUp(up: Vec3Like): this {
    return this.#setPoint("_mizzle_set_up", up, "up");
  }

  setTarget(target: Vec3Like): this {
    return this.#setPoint("_mizzle_set_target", target, "target");
  }

  /** Hangs it on a bone: sets its origin, forward, up and scale from 16 numbers, column by column. */
  setTransform(transform: ArrayLike<number>): this {
    return this.#act(({ native, memory, engine }) =>
      native._mizzle_set_transform(engine, this.handle, memory.put(matrix, transform, "transform")),
    );
  }

  /**
   * Sets `fx.shape`, on which its particles can start: a posed character, say. Given as many triangles again, each
   * particle stays on its own, so they follow the pose. Null takes it away.
   */
  setShape(shape: Shape | null): this {
    this.#core.attempt(({ native, memory, engine }) => {
      const triangles = shape === null ? 0 : putShape(memory, shape, "shape");
      // C also returns false for one that has ended.
      return (
        native._mizzle_set_shape(engine, this.handle, triangles) || !native._mizzle_is_playing(engine, this.handle)
      );
    });
    return this;
  }

  /** Sets `fx.scale`. */
  setScale(scale: number): this {
    return this.#setNumber("_mizzle_set_scale", scale, "scale");
  }

  /** Sets `fx.intensity`, which multiplies rates. */
  setIntensity(intensity: number): this {
    return this.#setNumber("_mizzle_set_intensity", intensity, "intensity");
  }

  /** Multiplies all its alphas and signals, from 0 to 1. */
  setOpacity(opacity: number): this {
    return this.#setNumber("_mizzle_set_opacity", opacity, "opacity");
  }

  /** Sets how fast its time runs: from 0, which pauses it, to 16. */
  setSpeed(speed: number): this {
    return this.#setNumber("_mizzle_set_speed", speed, "speed");
  }

  /** Has it alone jump ahead in the next update, and drop its events on the way. */
  skip(seconds: number): this {
    return this.#setNumber("_mizzle_skip_instance", seconds, "seconds");
  }

  /** A hidden one plays on, and its signals and events still come. */
  setVisible(isVisible: boolean): this {
    return this.#act(({ native, engine }) => native._mizzle_set_visible(engine, this.handle, !!isVisible));
  }

  /** Puts it in a group from 0 to 31, for a view's `groups`. It is in 0 at first. */
  setGroup(group: number): this {
    return this.#act(({ native, engine }) => native._mizzle_set_group(engine, this.handle, whole(group, "group", 31)));
  }

  /** Replaces the effect's own duration, in seconds from its start. It may be `Infinity`. */
  setDuration(seconds: number): this {
    return this.#act(({ native, engine }) =>
      native._mizzle_set_duration(engine, this.handle, numeric(seconds, "seconds")),
    );
  }

  /** Replaces its seed, before the update in which it begins. */
  setSeed(seed: number | bigint): this {
    return this.#act(({ native, engine }) => native._mizzle_set_instance_seed(engine, this.handle, seedOf(seed)));
  }

  /** Params are in the script's own units. Throws if it has no such param, or the value is of the wrong kind. */
  setParam(name: string, value: ParamValue): this {
    // The weather takes params even while there is none.
    const hasEnded = ({ native, engine }: Call): boolean =>
      this.handle !== WEATHER && !native._mizzle_is_playing(engine, this.handle);
    this.#core.attempt((call) => setParam(call, this.handle, name, value) || hasEnded(call));
    return this;
  }

  /** Sets a number that the effect declares in `state`, such as the "snow" that "atmosphere" has laid. Throws if none. */
  setState(name: string, value: number): this {
    this.#core.attempt(({ native, memory, engine }) =>
      native._mizzle_set_state(engine, this.handle, memory.putText(name), finite(value, "value")),
    );
    return this;
  }

  /** Forgets every param that the game has set. */
  resetParams(): this {
    return this.#act(({ native, engine }) => native._mizzle_reset_params(engine, this.handle));
  }

  /** The value that a param has now; undefined if there is none of that name, or the instance has ended. */
  param(name: string): number | boolean | string | Vec3 | undefined {
    return this.#core.call(({ native, memory, engine }) => {
      const found = native._mizzle_param_of(engine, this.handle, memory.putText(name));
      return found ? param.read(memory, found).value : undefined;
    });
  }

  /** The largest value of a signal among it and the effects that it has played, such as a campfire's "light". */
  signal(name: string): number {
    return this.#core.call(({ native, memory, engine }) =>
      native._mizzle_signal_of(engine, this.handle, memory.putText(name)),
    );
  }

  #act(work: (call: Call) => void): this {
    this.#core.call(work);
    return this;
  }

  #setPoint(setter: PointSetter, point: Vec3Like, name: string): this {
    return this.#act(({ native, memory, engine }) =>
      native[setter](engine, this.handle, memory.put(vec3, point, name)),
    );
  }

  #setNumber(setter: NumberSetter, value: number, name: string): this {
    return this.#act(({ native, engine }) => native[setter](engine, this.handle, finite(value, name)));
  }
}
