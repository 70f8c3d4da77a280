// Generated from include/mizzle.h by `UPDATE_BINDINGS=1 scripts/test bindings`.

import * as c from "./layouts.js";

export const MizzleOptions = c.struct({
  east: c.vec3,
  up: c.vec3,
  south: c.vec3,
  particles: c.u32,
  instances: c.u32,
  directPrimitives: c.u32,
  events: c.u32,
  sourceBytes: c.u32,
  scriptMemoryMib: c.u32,
  textureSize: c.u32,
  textureMemoryMib: c.u32,
  textures: c.u32,
  heightFieldSize: c.u32,
  attrs: c.u32,
  primitiveCalls: c.u32,
  formulaNodes: c.u32,
  steps: c.u32,
  deadlineMs: c.u32,
  size: c.u32,
  overdraw: c.u32,
  totalScriptMemoryMib: c.u32,
  triangles: c.u32,
  meshTriangles: c.u32,
  assetMemoryMib: c.u32,
  voices: c.u32,
  reserved: c.floats(1),
});

export const MizzleFiles = c.struct({
  user: c.u32,
  list: c.u32,
  read: c.u32,
});

export const MizzleEntry = c.struct({
  size: c.u32,
  id: c.u32,
  name: c.text,
});

export const MizzleInfo = c.struct({
  size: c.u32,
  isWeather: c.bool,
  about: c.text,
  duration: c.f64,
});

export const MizzleParam = c.struct({
  size: c.u32,
  kind: c.paramKind,
  name: c.text,
  about: c.text,
  min: c.f64,
  max: c.f64,
  choices: c.u32,
  choiceCount: c.u32,
  number: c.f64,
  vector: c.vec3,
});

export const MizzleHeightField = c.struct({
  heights: c.u32,
  columns: c.u32,
  rows: c.u32,
  corner: c.vec3,
  columnStep: c.vec3,
  rowStep: c.vec3,
});

export const MizzleMap = c.struct({
  size: c.u32,
  centre: c.vec3,
  pixelsPerMetre: c.f32,
  zoom: c.f32,
  tilt: c.f32,
});

export const MizzleVertex = c.struct({
  position: c.floats(4),
  uv: c.floats(2),
  color: c.floats(4),
  haze: c.floats(3),
  soft: c.f32,
});

export const MizzleBatch = c.struct({
  texture: c.count,
  firstIndex: c.u32,
  indexCount: c.u32,
  blend: c.blend,
  depthTest: c.bool,
  isSolid: c.bool,
});

export const MizzleLevel = c.struct({
  pixels: c.u32,
  width: c.u32,
  height: c.u32,
});

export const MizzleTexture = c.struct({
  id: c.count,
  levels: c.u32,
  levelCount: c.u32,
  nearest: c.bool,
  repeats: c.bool,
});

export const MizzleDrawList = c.struct({
  vertices: c.u32,
  vertexCount: c.u32,
  indices: c.u32,
  indexCount: c.u32,
  batches: c.u32,
  batchCount: c.u32,
  newTextures: c.u32,
  newTextureCount: c.u32,
  freedTextures: c.u32,
  freedTextureCount: c.u32,
});

export const MizzleView = c.struct({
  view: c.floats(16),
  projection: c.floats(16),
  width: c.u32,
  height: c.u32,
  scaleFactor: c.f32,
  scroll: c.floats(2),
  focus: c.vec3,
  ambient: c.vec3,
  fogColor: c.vec3,
  fogStart: c.f32,
  fogEnd: c.f32,
  fogDensity: c.f32,
  hasFocus: c.bool,
  hasAmbient: c.bool,
  id: c.u8,
  size: c.u32,
  hasSun: c.bool,
  map: c.u32,
  reserved: c.floats(4),
  sun: c.vec3,
  sunlight: c.vec3,
  mapTransform: c.floats(4),
  takesLights: c.bool,
});

export const MizzlePart = c.struct({
  size: c.u32,
  groups: c.u32,
  fromLayer: c.f64,
  untilLayer: c.f64,
});

export const MizzlePixelVertex = c.struct({
  position: c.floats(2),
  color: c.u32,
  uv: c.floats(2),
});

export const MizzlePixelBatch = c.struct({
  texture: c.count,
  firstVertex: c.u32,
  vertexCount: c.u32,
  firstIndex: c.u32,
  indexCount: c.u32,
  blend: c.blend,
  depthTest: c.bool,
});

export const MizzlePixelList = c.struct({
  size: c.u32,
  vertices: c.u32,
  depths: c.u32,
  vertexCount: c.u32,
  indices: c.u32,
  indexCount: c.u32,
  batches: c.u32,
  batchCount: c.u32,
  newTextures: c.u32,
  newTextureCount: c.u32,
  freedTextures: c.u32,
  freedTextureCount: c.u32,
});

export const MizzleGlOptions = c.struct({
  size: c.u32,
  waitForShaders: c.u32,
  evaluateOnCpu: c.u32,
});

export const MizzleEvent = c.struct({
  name: c.text,
  effect: c.text,
  handle: c.u64,
  age: c.f64,
});

export const MizzleDiagnostic = c.struct({
  severity: c.severity,
  line: c.u32,
  file: c.text,
  message: c.text,
  excerpt: c.text,
  hint: c.text,
  text: c.text,
});

export const MizzleStats = c.struct({
  effect: c.text,
  instances: c.count,
  particles: c.count,
  drawCalls: c.count,
  seconds: c.f64,
});

export const MizzleScenery = c.struct({
  size: c.u32,
  material: c.u32,
  vertices: c.u32,
  indices: c.u32,
  vertexCount: c.u32,
  vertexStride: c.u32,
  indexCount: c.u32,
  indexSize: c.u32,
  transform: c.floats(16),
});

export const MizzleLight = c.struct({
  id: c.count,
  pos: c.vec3,
  color: c.vec3,
  strength: c.f32,
  radius: c.f32,
});

export const MizzleSound = c.struct({
  id: c.count,
  clip: c.count,
  time: c.f64,
  path: c.text,
  samples: c.u32,
  frameCount: c.u32,
  channels: c.u32,
  sampleRate: c.u32,
  pos: c.vec3,
  range: c.f32,
  volume: c.f32,
  gain: c.f32,
  pan: c.f32,
  pitch: c.f32,
  muffle: c.f32,
  cutoff: c.f32,
  hasPos: c.bool,
  isLooping: c.bool,
});

export const MizzleEnvironment = c.struct({
  sun: c.vec3,
  sunlight: c.vec3,
  ambient: c.vec3,
  fogColor: c.vec3,
  fogDensity: c.f32,
});

export const MizzlePeriod = c.struct({
  start: c.f64,
  end: c.f64,
  weather: c.text,
});

export const MizzleWeight = c.struct({
  weight: c.f64,
  weather: c.text,
});

export const MizzleZone = c.struct({
  size: c.u32,
  pos: c.vec3,
  radius: c.f32,
  border: c.f32,
  weather: c.text,
  corners: c.u32,
  cornerCount: c.u32,
  seed: c.u32,
});
