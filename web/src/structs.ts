// The structs of include/mizzle.h, whose layouts never change.

import { bool, count, f32, f64, floats, named, struct, text, u8, u32, u64, vec3 } from "./layouts.js";

const reserved = floats(8);
const blend = named("alpha", "add", "multiply");

export const MizzleOptions = struct({
  east: vec3,
  up: vec3,
  south: vec3,
  particles: u32,
  instances: u32,
  directPrimitives: u32,
  events: u32,
  sourceBytes: u32,
  scriptMemoryMib: u32,
  textureSize: u32,
  textureMemoryMib: u32,
  textures: u32,
  heightFieldSize: u32,
  attrs: u32,
  primitiveCalls: u32,
  formulaNodes: u32,
  steps: u32,
  deadlineMs: u32,
  reserved,
});

export const MizzleFiles = struct({ user: u32, list: u32, read: u32 });

export const MizzleEntry = struct({ size: u32, id: u32, name: text });

export const MizzleInfo = struct({ size: u32, isWeather: bool, about: text, duration: f64 });

export const MizzleParam = struct({
  size: u32,
  kind: named("number", "vector", "color", "boolean", "choice"),
  name: text,
  about: text,
  min: f64,
  max: f64,
  choices: u32,
  choiceCount: u32,
  number: f64,
  vector: vec3,
});

export const MizzleHeightField = struct({
  heights: u32,
  columns: u32,
  rows: u32,
  corner: vec3,
  columnStep: vec3,
  rowStep: vec3,
});

export const MizzleMap = struct({ size: u32, centre: vec3, pixelsPerMetre: f32, zoom: f32, tilt: f32 });

export const MizzleView = struct({
  view: floats(16),
  projection: floats(16),
  width: u32,
  height: u32,
  scaleFactor: f32,
  scroll: floats(2),
  focus: vec3,
  ambient: vec3,
  fogColor: vec3,
  fogStart: f32,
  fogEnd: f32,
  fogDensity: f32,
  hasFocus: bool,
  hasAmbient: bool,
  id: u8,
  reserved,
});

export const MizzlePart = struct({ size: u32, groups: u32, fromLayer: f64, untilLayer: f64 });

export const MizzleLevel = struct({ pixels: u32, width: u32, height: u32 });

export const MizzleTexture = struct({ id: count, levels: u32, levelCount: u32, nearest: bool, repeats: bool });

export const MizzleBatch = struct({ texture: count, firstIndex: u32, indexCount: u32, blend, depthTest: bool });

export const MizzlePixelBatch = struct({
  texture: count,
  firstVertex: u32,
  vertexCount: u32,
  firstIndex: u32,
  indexCount: u32,
  blend,
  depthTest: bool,
});

const restOfAList = {
  vertexCount: u32,
  indices: u32,
  indexCount: u32,
  batches: u32,
  batchCount: u32,
  newTextures: u32,
  newTextureCount: u32,
  freedTextures: u32,
  freedTextureCount: u32,
};

export const MizzleDrawList = struct({ vertices: u32, ...restOfAList });

export const MizzlePixelList = struct({ size: u32, vertices: u32, depths: u32, ...restOfAList });

export const MizzleGlOptions = struct({ size: u32, waitForShaders: u32, evaluateOnCpu: u32 });

export const MizzleEvent = struct({ name: text, effect: text, handle: u64, age: f64 });

export const MizzleDiagnostic = struct({
  severity: named("print", "warning", "error"),
  line: u32,
  file: text,
  message: text,
  excerpt: text,
  hint: text,
  text,
});

export const MizzleStats = struct({ effect: text, instances: count, particles: count, drawCalls: count, seconds: f64 });
