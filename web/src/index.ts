export { Mizzle, type Options } from "./engine.js";
export { MizzleError } from "./error.js";
export type { DiagnosticEvent, EffectEvent, EventData } from "./events.js";
export { type Contents, Folder } from "./folder.js";
export type { Instance } from "./instance.js";
export type { Files, PackLayer } from "./pack.js";
export type { Batch, DrawList, PixelBatch, PixelList, Texture } from "./triangles.js";
export type * from "./types.js";
export type { DrawOptions, WebGlOptions } from "./webgl/renderers.js";
