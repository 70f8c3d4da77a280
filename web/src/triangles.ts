// Frames as plain triangles, for a game with a renderer of its own. The typed arrays look into the engine's memory,
// so use or copy them before the next call of any of its methods.

import { count } from "./layouts.js";
import type { Memory } from "./memory.js";
import type { Pointer } from "./native.js";
import {
  MizzleBatch,
  MizzleDrawList,
  MizzleLevel,
  MizzlePixelBatch,
  MizzlePixelList,
  MizzleTexture,
} from "./structs.js";

const FLOATS_IN_A_VERTEX = 14;
const FLOATS_IN_A_PIXEL_VERTEX = 5;

/** Its pixels never change: saving its file makes a new one. */
export interface Texture {
  id: number;
  /** From the largest: RGBA8, sRGB values, straight alpha, rows from the top. */
  levels: { pixels: Uint8Array; width: number; height: number }[];
  nearest: boolean;
  repeats: boolean;
}

/** Triangles that are drawn alike. Cull neither side, and write no depth unless they are solid. */
export interface Batch {
  /** A texture's id, or 0 for plain white. */
  texture: number;
  firstIndex: number;
  indexCount: number;
  blend: "alpha" | "add" | "multiply";
  depthTest: boolean;
  /** Whether it is of solid meshes, which may write depth. */
  isSolid: boolean;
}

/** Its indices count from its first vertex. */
export interface PixelBatch extends Omit<Batch, "isSolid"> {
  firstVertex: number;
  vertexCount: number;
}

/** Upload the new textures before drawing, and delete the freed ones after. */
export interface TextureChanges {
  newTextures: Texture[];
  freedTextures: number[];
}

export interface DrawList extends TextureChanges {
  /** 14 numbers each: the position in clip space (4), uv (2), colour (4), haze (3) and softness. */
  vertices: Float32Array;
  indices: Uint32Array;
  batches: Batch[];
}

export interface PixelList extends TextureChanges {
  /** 5 slots each: x and y in pixels, four bytes of colour, and u and v. */
  vertices: Float32Array;
  /** Two for each vertex: its projected z, and the reciprocal of its w. */
  depths: Float32Array;
  indices: Uint16Array;
  batches: PixelBatch[];
}

function textureChanges(memory: Memory, list: ReturnType<typeof MizzleDrawList.read>): TextureChanges {
  const textures = memory.array(MizzleTexture, list.newTextures, list.newTextureCount);
  return {
    newTextures: textures.map(({ levels, levelCount, ...texture }) => ({
      ...texture,
      levels: memory.array(MizzleLevel, levels, levelCount).map(({ pixels, width, height }) => ({
        pixels: memory.bytes.subarray(pixels, pixels + width * height * 4),
        width,
        height,
      })),
    })),
    freedTextures: memory.array(count, list.freedTextures, list.freedTextureCount),
  };
}

export function readDrawList(memory: Memory, at: Pointer): DrawList {
  const list = MizzleDrawList.read(memory, at);
  const { buffer } = memory.bytes;
  return {
    vertices: new Float32Array(buffer, list.vertices, list.vertexCount * FLOATS_IN_A_VERTEX),
    indices: new Uint32Array(buffer, list.indices, list.indexCount),
    batches: memory.array(MizzleBatch, list.batches, list.batchCount),
    ...textureChanges(memory, list),
  };
}

export function readPixelList(memory: Memory, at: Pointer): PixelList {
  const list = MizzlePixelList.read(memory, at);
  const { buffer } = memory.bytes;
  return {
    vertices: new Float32Array(buffer, list.vertices, list.vertexCount * FLOATS_IN_A_PIXEL_VERTEX),
    depths: new Float32Array(buffer, list.depths, list.vertexCount * 2),
    indices: new Uint16Array(buffer, list.indices, list.indexCount),
    batches: memory.array(MizzlePixelBatch, list.batches, list.batchCount),
    ...textureChanges(memory, list),
  };
}
