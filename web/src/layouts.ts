// C's types, from which structs.ts builds the header's.

import { finite, numeric, whole } from "./error.js";
import type { Layout } from "./memory.js";
import type { Pointer } from "./native.js";
import type { Vec3, Vec3Like } from "./types.js";

function scalar<Value>(
  size: number,
  get: (view: DataView, at: Pointer) => Value,
  set: (view: DataView, at: Pointer, value: Value, name: string) => void,
): Layout<Value> {
  return {
    size,
    alignment: size,
    read: (memory, at) => get(memory.view, at),
    write: (memory, at, value, name) => set(memory.view, at, value, name),
  };
}

export const bool = scalar<boolean>(
  1,
  (view, at) => view.getUint8(at) !== 0,
  (view, at, value) => view.setUint8(at, value ? 1 : 0),
);
export const u8 = scalar<number>(
  1,
  (view, at) => view.getUint8(at),
  (view, at, value, name) => view.setUint8(at, whole(value, name, 255)),
);
/** Also a pointer, and a `size_t`. */
export const u32 = scalar<number>(
  4,
  (view, at) => view.getUint32(at, true),
  (view, at, value, name) => view.setUint32(at, whole(value, name), true),
);
export const u64 = scalar<bigint>(
  8,
  (view, at) => view.getBigUint64(at, true),
  (view, at, value) => view.setBigUint64(at, value, true),
);
export const f32 = scalar<number>(
  4,
  (view, at) => view.getFloat32(at, true),
  (view, at, value, name) => view.setFloat32(at, finite(value, name), true),
);
export const f64 = scalar<number>(
  8,
  (view, at) => view.getFloat64(at, true),
  (view, at, value, name) => view.setFloat64(at, numeric(value, name), true),
);

/** A 64-bit count or id, which never outgrows a number. */
export const count: Layout<number, never> = { ...u64, read: (memory, at) => Number(u64.read(memory, at)) };

/** It is written as a pointer from `putText`. */
export const text: Layout<string, Pointer> = { ...u32, read: (memory, at) => memory.text(u32.read(memory, at)) };

/** One of a run of C's constants that starts at 0. */
function named<const Name>(...names: Name[]): Layout<Name, never> {
  return { ...u32, read: (memory, at) => names[u32.read(memory, at)] as Name };
}

export const blend = named("alpha", "add", "multiply");
export const paramKind = named("number", "vector", "color", "boolean", "choice");
export const severity = named("print", "warning", "error");

export function floats(length: number): Layout<number[], ArrayLike<number>> {
  return {
    size: 4 * length,
    alignment: 4,
    read: (memory, at) => memory.array(f32, at, length),
    write(memory, at, values, name) {
      if (values?.length !== length) throw new TypeError(`\`${name}\` must be an array of ${length} numbers`);
      for (let index = 0; index < length; index++) f32.write(memory, at + 4 * index, values[index] as number, name);
    },
  };
}

const triple = floats(3);

export const vec3: Layout<Vec3, Vec3Like> = {
  ...triple,
  read: (memory, at) => triple.read(memory, at) as Vec3,
  write(memory, at, value, name) {
    const hasAxes = typeof value === "object" && value !== null && "x" in value;
    triple.write(memory, at, hasAxes ? [value.x, value.y, value.z] : value, name);
  },
};

type Fields = Record<string, Layout<unknown, never>>;
type ReadFrom<F extends Fields> = { [Key in keyof F]: ReturnType<F[Key]["read"]> };
type WrittenTo<F extends Fields> = { [Key in keyof F]?: Parameters<F[Key]["write"]>[2] | undefined };

/** A field that is not written stays 0. */
export function struct<F extends Fields>(fields: F): Layout<ReadFrom<F>, WrittenTo<F>> {
  const roundUp = (size: number, step: number): number => Math.ceil(size / step) * step;
  let end = 0;
  const places = Object.entries(fields).map(([key, layout]) => {
    const offset = roundUp(end, layout.alignment);
    end = offset + layout.size;
    return { key, layout, offset };
  });
  const alignment = Math.max(...places.map(({ layout }) => layout.alignment));
  return {
    size: roundUp(end, alignment),
    alignment,
    read: (memory, at) =>
      Object.fromEntries(
        places.map(({ key, layout, offset }) => [key, layout.read(memory, at + offset)]),
      ) as ReadFrom<F>,
    write(memory, at, values, name) {
      for (const { key, layout, offset } of places) {
        if (values[key] !== undefined) layout.write(memory, at + offset, values[key] as never, `${name}.${key}`);
      }
    },
  };
}
