import { type Call, type Core, lastError } from "../core.js";
import { MizzleError, numeric } from "../error.js";
import type { Pointer } from "../native.js";
import { MizzleGlOptions } from "../structs.js";
import type { View } from "../types.js";
import { putPart, putView } from "../view.js";
import type { Bridge } from "./bridge.js";
import { canvasDepthOf, DepthWatch, UNDRAWN_DEPTH } from "./depth.js";
import { functionsOf, signatureOf } from "./functions.js";
import { Mirror } from "./mirror.js";
import { isOfKind, Names } from "./names.js";
import { type ProvokingVertex, withFirstVertex } from "./provoking.js";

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
  /** Whether to draw only within the scissor box, if the scissor test is on. By default it is ignored. */
  scissored?: boolean | undefined;
  /** What the framebuffer holds. By default it is linear light if its format is sRGB or floating-point. */
  encoding?: "srgb" | "linear" | undefined;
  /** For a depth buffer that holds `log2(1 + w) / log2(1 + far)`: that `far`. */
  logDepthFar?: number | undefined;
  /**
   * Draws the scenery's depth into a texture like `depth`, and leaves the canvas bound as it was. It is called only if
   * an effect needs the depth and the browser cannot copy the canvas's.
   */
  drawDepth?: (() => WebGLTexture) | undefined;
}

type Depth = WebGLTexture | "undrawn" | undefined;

/** In the order of C's constants. */
const ENCODINGS = [undefined, "srgb", "linear"];

interface Renderer {
  pointer: Pointer;
  bridge: Bridge;
  provokingVertex: ProvokingVertex | null;
  /** The parts of views whose last draw read what `drawDepth` gave. */
  depthReaders: Set<string>;
  /** Shaders that the last view's earlier parts were waiting for, and the layer at which its last part ended. */
  earlier: { pending: number; until: number | undefined };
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
    if (gl.isContextLost()) return;
    const renderer = this.#all.get(gl) ?? this.#core.call((call) => this.#make(call, gl));
    const goesOn = view.layers !== undefined && view.layers[0] === renderer.earlier.until;
    renderer.earlier = { pending: goesOn ? this.shadersPending(gl) : 0, until: view.layers?.[1] };
    const { canvasDepth, depthWatch } = renderer.bridge;
    const canCopyDepth = canvasDepth !== "uncopyable" || !!gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    const drawWith = (depth: Depth): void =>
      this.#core.call((call) => drawPart(call, renderer, view, options, { depth, canCopyDepth }));
    if (canCopyDepth || options.depth || !options.drawDepth) {
      drawWith(checked(options.depth, "depth"));
      return;
    }

    // The scenery is dear to draw again, and only a draw can tell whether that is needed. It usually is as last time.
    const part = `${view.id} ${view.groups} ${view.layers}`;
    const wasRead = renderer.depthReaders.delete(part);
    if (!wasRead) drawWith("undrawn");
    if (wasRead || depthWatch.isRead) drawWith(checked(options.drawDepth(), "drawDepth()"));
    if (depthWatch.isRead) renderer.depthReaders.add(part);
  }

  shadersPending(gl: WebGL2RenderingContext): number {
    const renderer = this.#all.get(gl);
    if (!renderer) return 0;
    return (
      renderer.earlier.pending + this.#core.call(({ native }) => native._mizzle_gl_shaders_pending(renderer.pointer))
    );
  }

  dispose(): void {
    for (const gl of this.#all.keys()) this.#free(gl);
  }

  #make(call: Call, gl: WebGL2RenderingContext): Renderer {
    const { native, memory } = call;
    const { waitForShaders = false, evaluateOnCpu = false, trackState = true } = this.#options;
    const table = new Map<string, Pointer>();
    const bridge = {
      gl,
      canvasDepth: canvasDepthOf(gl),
      questions: trackState ? Mirror.of(gl) : gl,
      depthWatch: new DepthWatch(),
      memory,
      names: new Names(),
    };
    for (const [name, body] of Object.entries(functionsOf(bridge))) {
      table.set(`gl${name}`, native.addFunction(body, signatureOf(name, body.length)));
    }
    const loader = native.addFunction((name) => table.get(memory.text(name)) ?? 0, "ii");
    const settings = { size: MizzleGlOptions.size, waitForShaders: +waitForShaders, evaluateOnCpu: +evaluateOnCpu };
    const pointer = native._mizzle_gl_new(loader, memory.put(MizzleGlOptions, settings, "webgl"));
    if (!pointer) throw new MizzleError(lastError({ ...call, engine: 0 }));

    const renderer: Renderer = {
      pointer,
      bridge,
      provokingVertex: gl.getExtension("WEBGL_provoking_vertex"),
      depthReaders: new Set<string>(),
      earlier: { pending: 0, until: undefined },
      functions: [loader, ...table.values()],
      listening: new AbortController(),
    };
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
      renderer.bridge.names.deleteAll(gl);
      return;
    }
    this.#core.call(({ native }) => {
      native._mizzle_gl_free(renderer.pointer);
      for (const place of renderer.functions) native.removeFunction(place);
    });
  }
}

function drawPart(
  call: Call,
  { pointer, bridge, provokingVertex }: Renderer,
  view: View,
  options: DrawOptions,
  { depth, canCopyDepth }: { depth: Depth; canCopyDepth: boolean },
): void {
  const { native, memory, engine } = call;
  const { gl, questions, depthWatch, names } = bridge;
  const encoding = ENCODINGS.indexOf(options.encoding);
  if (encoding < 0) throw new TypeError(`\`encoding\` must be "srgb" or "linear", not ${String(options.encoding)}`);
  const viewport: Int32Array | null = gl.getParameter(gl.VIEWPORT);
  const viewInC = putView(memory, view, viewport?.subarray(2));
  const partInC = putPart(memory, view);
  const depthName = depth === "undrawn" ? UNDRAWN_DEPTH : names.borrow(depth);
  depthWatch.start(depthName);
  native._mizzle_gl_set_depth(pointer, depthName);
  native._mizzle_gl_set_depth_copying(pointer, canCopyDepth);
  native._mizzle_gl_set_log_depth(pointer, numeric(options.logDepthFar ?? 0, "logDepthFar"));
  native._mizzle_gl_set_picture(pointer, names.borrow(checked(options.picture, "picture")));
  native._mizzle_gl_set_encoding(pointer, encoding);
  native._mizzle_gl_set_flipped(pointer, !!options.flipped);
  native._mizzle_gl_set_scissoring(pointer, !!options.scissored);
  const isDrawn = withFirstVertex(provokingVertex, questions, () =>
    native._mizzle_gl_draw_part(pointer, engine, viewInC, partInC),
  );
  names.giveBack();
  if (!isDrawn && !gl.isContextLost()) throw new MizzleError(lastError(call));
}

/** WebGL would otherwise throw from the middle of a draw, with the game's state not yet restored. */
function checked(texture: WebGLTexture | undefined, name: string): WebGLTexture | undefined {
  if (!texture || isOfKind(texture, "Texture")) return texture;
  throw new TypeError(`\`${name}\` must be a WebGLTexture, not ${String(texture)}`);
}
