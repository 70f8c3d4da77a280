import { whole } from "./error.js";
import type { Memory } from "./memory.js";
import type { Pointer } from "./native.js";
import { MizzleScenery } from "./structs.js";
import type { Scenery, Shape } from "./types.js";

/** In the order of C's `MIZZLE_SCENERY_` values. */
const MATERIALS = ["solid", "water"];

function numbers(values: ArrayLike<number> | undefined, name: string): ArrayLike<number> {
  const isTyped = ArrayBuffer.isView(values) && typeof values[0] !== "bigint" && "length" in values;
  if (isTyped || (Array.isArray(values) && values.every((value) => typeof value === "number"))) return values;
  throw new TypeError(`\`${name}\` must be a flat array of numbers, or a typed array`);
}

function putIndices(memory: Memory, indices: ArrayLike<number>): Pointer {
  const block = memory.allocate(indices.length * 4);
  const copy = new Uint32Array(memory.bytes.buffer, block, indices.length);
  for (let at = 0; at < indices.length; at++) copy[at] = whole(indices[at], "indices");
  return block;
}

export function putShape(memory: Memory, shape: Shape, name: string, material = 0): Pointer {
  const vertices = numbers(shape?.vertices, "vertices");
  const indices = shape.indices === undefined ? undefined : numbers(shape.indices, "indices");
  const stride = whole(shape.stride ?? 3, "stride");
  if (stride < 3) throw new TypeError(`\`stride\` must be at least 3, not ${stride}`);
  if (vertices.length % stride !== 0) {
    throw new TypeError(`\`vertices\` must have ${stride} numbers for each vertex, and it has ${vertices.length}`);
  }
  const fields = {
    size: MizzleScenery.size,
    material,
    vertices: memory.putFloats(vertices),
    // C would take an empty list of indices for none, and make triangles of all the vertices.
    vertexCount: indices?.length === 0 ? 0 : vertices.length / stride,
    vertexStride: stride * 4,
    indices: indices && putIndices(memory, indices),
    indexCount: indices?.length,
    transform: shape.transform,
  };
  return memory.put(MizzleScenery, fields, name);
}

export function putScenery(memory: Memory, scenery: Scenery): Pointer {
  const material = MATERIALS.indexOf(scenery?.material ?? "solid");
  if (material < 0) throw new TypeError(`\`material\` must be "solid" or "water", not ${String(scenery.material)}`);
  return putShape(memory, scenery, "scenery", material);
}
