import type { Core } from "./core.js";
import { MizzleError } from "./error.js";
import { Instance } from "./instance.js";
import { MizzleEvent } from "./structs.js";
import type { Diagnostic, Vec3 } from "./types.js";

/** A Lua table is an array if its keys are 1, 2, 3 …, and otherwise an object. A vector is three numbers. */
export type EventData = null | boolean | number | string | EventData[] | { [key: string]: EventData };

type VectorReader = "_mizzle_event_vector" | "_mizzle_event_color";

/** What a script told the game with `fx:event`. */
export class EffectEvent extends Event {
  readonly name: string;
  readonly effect: string;
  /** The one that sent it, or the weather. */
  readonly instance: Instance;
  /** How many seconds before the end of the update it fell due. */
  readonly age: number;
  /** What the script sent, in the scripts' own axes and metres. */
  readonly data: EventData;
  readonly #read: (reader: VectorReader, path: string) => Vec3 | undefined;

  /** @internal `isCurrent` tells whether the engine still holds this update's events. */
  constructor(core: Core, index: number, event: ReturnType<typeof MizzleEvent.read>, isCurrent: () => boolean) {
    super("event");
    this.name = event.name;
    this.effect = event.effect;
    this.instance = new Instance(core, event.handle);
    this.age = event.age;
    this.data = JSON.parse(
      core.call(({ native, memory, engine }) => memory.text(native._mizzle_event_json(engine, index))),
    );
    this.#read = (reader, path) => {
      if (!isCurrent()) throw new MizzleError("an event's vectors must be read before the next update; `data` keeps");
      const found = core.vector(({ native, memory, engine }, result) =>
        native[reader](result, engine, index, memory.putText(path, "path"), memory.putFloats([NaN, NaN, NaN])),
      );
      return found.every(Number.isNaN) ? undefined : found;
    };
  }

  /** A position or a direction in the data, in the game's space. `path` is a field, such as "hits.1.at". */
  vector(path = ""): Vec3 | undefined {
    return this.#read("_mizzle_event_vector", path);
  }

  /** A colour in the data, whether the script gave three numbers or "#rrggbb". */
  color(path = ""): Vec3 | undefined {
    return this.#read("_mizzle_event_color", path);
  }
}

/** A fault in a script or a file, or a script's `print`. It goes to the console, unless its default is prevented. */
export class DiagnosticEvent extends Event {
  readonly diagnostic: Diagnostic;

  /** @internal */
  constructor(diagnostic: Diagnostic) {
    super("diagnostic", { cancelable: true });
    this.diagnostic = diagnostic;
  }
}

export interface MizzleEventMap {
  event: EffectEvent;
  diagnostic: DiagnosticEvent;
}

type Listener<Type extends keyof MizzleEventMap> = (event: MizzleEventMap[Type]) => void;

export interface MizzleEventTarget extends EventTarget {
  addEventListener<Type extends keyof MizzleEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...plain: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<Type extends keyof MizzleEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...plain: Parameters<EventTarget["removeEventListener"]>): void;
}

export const MizzleEventTarget = EventTarget as new () => MizzleEventTarget;

export function eventsOf(core: Core, isCurrent: () => boolean): EffectEvent[] {
  return core
    .call(({ native, memory, engine }) => memory.list(MizzleEvent, (index) => native._mizzle_event(engine, index)))
    .map((event, index) => new EffectEvent(core, index, event, isCurrent));
}
