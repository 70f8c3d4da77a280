// Most questions to a WebGL context are answered on the spot, but some make the page wait for the GPU's process. The
// renderer asks a dozen of those in every draw, to restore the game's state. So the methods that set them are wrapped,
// and the answers are remembered.

type Gl = WebGL2RenderingContext;
type Answer = number | boolean | ArrayLike<number | boolean> | object | null;

export const CLIP_DEPTH_MODE = 0x935d;
export const PROVOKING_VERTEX = 0x8e4f;

/** What the renderer asks of a context. */
export type Questions = Pick<Gl, "getParameter" | "getIndexedParameter" | "getFramebufferAttachmentParameter">;

/** Has `listener` hear every call of one object's method. */
function listen<Target, Name extends keyof Target>(
  target: Target,
  name: Name,
  listener: (...values: number[]) => void,
): void {
  const original = target[name] as (...values: number[]) => unknown;
  target[name] = ((...values: number[]) => {
    const result = original.apply(target, values);
    listener(...values);
    return result;
  }) as Target[Name];
}

export class Mirror implements Questions {
  static readonly #all = new WeakMap<Gl, Mirror>();
  readonly #gl: Gl;
  /** An undefined answer has yet to be asked for. */
  readonly #state = new Map<number, Answer | undefined>();
  /** By the slot of uniform buffers. */
  readonly #ranges = new Map<number, { start: number; size: number }>();
  /** By the texture or the renderbuffer. */
  #formats = new WeakMap<object, Map<number, Answer>>();
  readonly #extensions = new WeakSet<object>();

  private constructor(gl: Gl) {
    this.#gl = gl;
    this.#followBlending();
    this.#followBuffers();
    listen(gl, "colorMask", (...mask) => this.#state.set(gl.COLOR_WRITEMASK, mask.map(Boolean)));
    listen(gl, "depthMask", (mask) => this.#state.set(gl.DEPTH_WRITEMASK, Boolean(mask)));
    listen(gl, "depthFunc", (comparison) => this.#state.set(gl.DEPTH_FUNC, comparison));
    listen(gl, "depthRange", (...range) => this.#state.set(gl.DEPTH_RANGE, range));
    listen(gl, "pixelStorei", (name, value) => name === gl.UNPACK_ROW_LENGTH && this.#state.set(name, value));
  }

  /** With nothing remembered, since the context may have been lost and restored. */
  static of(gl: Gl): Mirror {
    const mirror = Mirror.#all.get(gl) ?? new Mirror(gl);
    Mirror.#all.set(gl, mirror);
    mirror.#start();
    return mirror;
  }

  getParameter(name: number): Answer {
    const known = this.#state.get(name);
    if (known !== undefined) return known;
    const answer: Answer = this.#gl.getParameter(name);
    if (this.#state.has(name)) this.#state.set(name, answer);
    return answer;
  }

  getIndexedParameter(name: number, slot: number): Answer {
    const gl = this.#gl;
    if (name === gl.UNIFORM_BUFFER_BINDING) return gl.getIndexedParameter(name, slot);
    const range = this.#ranges.get(slot) ?? {
      start: gl.getIndexedParameter(gl.UNIFORM_BUFFER_START, slot),
      size: gl.getIndexedParameter(gl.UNIFORM_BUFFER_SIZE, slot),
    };
    this.#ranges.set(slot, range);
    return name === gl.UNIFORM_BUFFER_START ? range.start : range.size;
  }

  getFramebufferAttachmentParameter(target: number, attachment: number, name: number): Answer {
    const gl = this.#gl;
    const ask = (question: number): Answer => gl.getFramebufferAttachmentParameter(target, attachment, question);
    const isQuick = name === gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE || !gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    const image = isQuick ? null : (ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) as object | null);
    if (!image) return ask(name);
    const format = this.#formats.get(image) ?? new Map<number, Answer>();
    this.#formats.set(image, format);
    if (!format.has(name)) format.set(name, ask(name));
    return format.get(name) ?? null;
  }

  #start(): void {
    const gl = this.#gl;
    const factors = [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA];
    const blending = [...factors, gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA, gl.COLOR_WRITEMASK];
    const depth = [gl.DEPTH_WRITEMASK, gl.DEPTH_FUNC, gl.DEPTH_RANGE, CLIP_DEPTH_MODE];
    for (const name of [...blending, ...depth, gl.UNPACK_ROW_LENGTH, PROVOKING_VERTEX])
      this.#state.set(name, undefined);
    this.#ranges.clear();
    this.#formats = new WeakMap();

    this.#followExtension("EXT_clip_control", "clipControlEXT", (_origin, mode) =>
      this.#state.set(CLIP_DEPTH_MODE, mode),
    );
    this.#followExtension("WEBGL_provoking_vertex", "provokingVertexWEBGL", (convention) =>
      this.#state.set(PROVOKING_VERTEX, convention),
    );
  }

  /** A restored context may have new ones. */
  #followExtension(name: string, method: string, listener: (...values: number[]) => void): void {
    const extension: Record<string, unknown> | null = this.#gl.getExtension(name);
    if (!extension || this.#extensions.has(extension)) return;
    this.#extensions.add(extension);
    listen(extension, method, listener);
  }

  #followBlending(): void {
    const gl = this.#gl;
    const state = this.#state;
    const setFactors = (source: number, target: number, sourceAlpha = source, targetAlpha = target): void => {
      state.set(gl.BLEND_SRC_RGB, source).set(gl.BLEND_DST_RGB, target);
      state.set(gl.BLEND_SRC_ALPHA, sourceAlpha).set(gl.BLEND_DST_ALPHA, targetAlpha);
    };
    const setEquations = (color: number, alpha = color): void => {
      state.set(gl.BLEND_EQUATION_RGB, color).set(gl.BLEND_EQUATION_ALPHA, alpha);
    };
    listen(gl, "blendFunc", setFactors);
    listen(gl, "blendFuncSeparate", setFactors);
    listen(gl, "blendEquation", setEquations);
    listen(gl, "blendEquationSeparate", setEquations);
  }

  #followBuffers(): void {
    const gl = this.#gl;
    const setRange = (target: number, slot: number, _buffer: unknown, start = 0, size = 0): void => {
      if (target === gl.UNIFORM_BUFFER) this.#ranges.set(slot, { start, size });
    };
    listen(gl, "bindBufferBase", setRange);
    listen(gl, "bindBufferRange", setRange);

    const forgetBound = (binding: number) => () => this.#formats.delete(gl.getParameter(binding));
    listen(gl, "texImage2D", forgetBound(gl.TEXTURE_BINDING_2D));
    listen(gl, "renderbufferStorage", forgetBound(gl.RENDERBUFFER_BINDING));
    listen(gl, "renderbufferStorageMultisample", forgetBound(gl.RENDERBUFFER_BINDING));
  }
}
