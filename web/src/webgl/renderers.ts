import { type Call, type Core, lastError } from "../core.js";
import { MizzleError } from "../error.js";
import type { Pointer } from "../native.js";
import { MizzleGlOptions } from "../structs.js";
import type { View } from "../types.js";
import { putPart, putView } from "../view.js";
import { type CanvasDepth, canvasDepthOf } from "./depth.js";
import { functionsOf, signatureOf } from "./functions.js";
import { Mirror } from "./mirror.js";
import { isOfKind, Names } from "./names.js";

export interface WebGlOptions {
  /** Whether a draw waits for a new formula's shader. By default the CPU fallback draws until it is ready. */
  waitForShaders?: boolean;
  /** Whether particles are worked out on the CPU, for a driver that cannot be trusted with them. */
  evaluateOnCpu?: boolean;
  /**
   * By default, the context's methods that set blending, masks and the depth test are wrapped, since asking for those
   * takes milliseconds. False asks, for a game that calls the methods through references that it took earlier.
   */
  trackState?: boolean;
}

export interface DrawOptions {
  /** The scenery's depth: a texture of the framebuffer's size, not attached to it. By default its own is copied. */
  depth?: WebGLTexture | undefined;
  /** The same for the scenery's picture. */
  picture?: WebGLTexture | undefined;
  /** Whether the framebuffer holds its picture upside down, with the top in row 0. */
  flipped?: boolean | undefined;
}

interface Renderer {
  pointer: Pointer;
  names: Names;
  canvasDepth: CanvasDepth;
  /** Places in the module's table of functions. */
  functions: Pointer[];
  listening: AbortController;
}

/** An engine's renderers: one for each context that it has drawn on. */
export class Renderers {
  readonly #core: Core;
  readonly #options: WebGlOptions;
  readonly #all = new Map<WebGL2RenderingContext, Renderer>();

  constructor(core: Core, options: WebGlOptions) {
    this.#core = core;
    this.#options = options;
  }

  draw(gl: WebGL2RenderingContext, view: View, options: DrawOptions): void {
    if (typeof gl?.drawElementsInstanced !== "function") {
      throw new TypeError(`\`gl\` must be a WebGL2 context, not ${String(gl)}`);
    }
    this.#core.call((call) => {
      if (gl.isContextLost()) return;
      const { native, memory, engine } = call;
      const viewport: Int32Array | null = gl.getParameter(gl.VIEWPORT);
      const viewInC = putView(memory, view, viewport?.subarray(2));
      const partInC = putPart(memory, view);
      const { pointer, names, canvasDepth } = this.#all.get(gl) ?? this.#make(call, gl);
      native._mizzle_gl_set_depth(pointer, names.borrow(checked(options.depth, "depth")));
      native._mizzle_gl_set_picture(pointer, names.borrow(checked(options.picture, "picture")));
      const isOnCanvas = !gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
      native._mizzle_gl_set_depth_copying(pointer, !isOnCanvas || canvasDepth !== "uncopyable");
      native._mizzle_gl_set_flipped(pointer, !!options.flipped);
      const isDrawn = native._mizzle_gl_draw_part(pointer, engine, viewInC, partInC);
      names.giveBack();
      if (!isDrawn && !gl.isContextLost()) throw new MizzleError(lastError(call));
    });
  }

  shadersPending(gl: WebGL2RenderingContext): number {
    const renderer = this.#all.get(gl);
    return this.#core.call(({ native }) => (renderer ? native._mizzle_gl_shaders_pending(renderer.pointer) : 0));
  }

  dispose(): void {
    for (const gl of this.#all.keys()) this.#free(gl);
  }

  #make(call: Call, gl: WebGL2RenderingContext): Renderer {
    const { native, memory } = call;
    const { waitForShaders = false, evaluateOnCpu = false, trackState = true } = this.#options;
    const names = new Names();
    const table = new Map<string, Pointer>();
    const canvasDepth = canvasDepthOf(gl);
    const bridge = { gl, questions: trackState ? Mirror.of(gl) : gl, canvasDepth, memory, names };
    for (const [name, body] of Object.entries(functionsOf(bridge))) {
      table.set(`gl${name}`, native.addFunction(body, signatureOf(name, body.length)));
    }
    const loader = native.addFunction((name) => table.get(memory.text(name)) ?? 0, "ii");
    const settings = { size: MizzleGlOptions.size, waitForShaders: +waitForShaders, evaluateOnCpu: +evaluateOnCpu };
    const pointer = native._mizzle_gl_new(loader, memory.put(MizzleGlOptions, settings, "webgl"));
    if (!pointer) throw new MizzleError(lastError({ ...call, engine: 0 }));

    const functions = [loader, ...table.values()];
    const renderer = { pointer, names, canvasDepth, functions, listening: new AbortController() };
    const onLoss = (event: Event): void => {
      // Without this the browser never restores it.
      event.preventDefault();
      this.#free(gl);
    };
    gl.canvas.addEventListener("webglcontextlost", onLoss, { signal: renderer.listening.signal });
    this.#all.set(gl, renderer);
    return renderer;
  }

  #free(gl: WebGL2RenderingContext): void {
    const renderer = this.#all.get(gl);
    this.#all.delete(gl);
    if (!renderer) return;
    renderer.listening.abort();
    if (!this.#core.isAlive) {
      renderer.names.deleteAll(gl);
      return;
    }
    this.#core.call(({ native }) => {
      native._mizzle_gl_free(renderer.pointer);
      for (const place of renderer.functions) native.removeFunction(place);
    });
  }
}

/** WebGL would otherwise throw from the middle of a draw, with the game's state not yet restored. */
function checked(texture: WebGLTexture | undefined, name: string): WebGLTexture | undefined {
  if (!texture || isOfKind(texture, "Texture")) return texture;
  throw new TypeError(`\`${name}\` must be a WebGLTexture, not ${String(texture)}`);
}
