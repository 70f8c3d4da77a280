import type { Call } from "./core.js";
import { whole } from "./error.js";
import type { Memory } from "./memory.js";
import type { Pointer } from "./native.js";
import { MizzleHeightField } from "./structs.js";
import type { HeightBlock, HeightField, Heights } from "./types.js";

function putHeights(memory: Memory, { heights, columns, rows }: Heights): Pointer {
  const needed = whole(columns, "columns") * whole(rows, "rows");
  if (heights?.length !== needed) {
    throw new TypeError(`${columns} columns and ${rows} rows need ${needed} \`heights\`, not ${heights?.length}`);
  }
  return memory.putFloats(heights);
}

export function putHeightField(memory: Memory, field: HeightField | null): Pointer {
  if (field === null) return 0;
  const { columns, rows, corner, columnStep, rowStep } = field;
  const heights = putHeights(memory, field);
  return memory.put(MizzleHeightField, { heights, columns, rows, corner, columnStep, rowStep }, "field");
}

/** Returns whether it was taken. */
export function updateHeights(
  { native, memory, engine }: Call,
  updater: "_mizzle_update_ground" | "_mizzle_update_cover",
  block: HeightBlock,
): boolean {
  const heights = putHeights(memory, block);
  const column = whole(block.column, "column");
  const row = whole(block.row, "row");
  return !!native[updater](engine, column, row, block.columns, block.rows, heights);
}
