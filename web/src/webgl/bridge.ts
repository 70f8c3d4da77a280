import type { Memory } from "../memory.js";
import type { CanvasDepth, DepthWatch } from "./depth.js";
import type { Questions } from "./mirror.js";
import type { Names } from "./names.js";

/** What lies between the renderer's calls of OpenGL and one WebGL2 context. */
export interface Bridge {
  gl: WebGL2RenderingContext;
  questions: Questions;
  canvasDepth: CanvasDepth;
  depthWatch: DepthWatch;
  memory: Memory;
  names: Names;
}

export type Functions = Record<string, (...values: number[]) => unknown>;
