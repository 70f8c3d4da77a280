const SLOW_FRAME = 45; // milliseconds; a screen that saves power gives 33
const FAST_FRAME = 19; // milliseconds
const CRAWLING_FRAME = 90; // milliseconds
const KEYSTROKE = 170; // milliseconds for which a crawling scene gives way to one
const LEAST_SCALE = 0.5;
const SPELL = 700; // milliseconds over which frames are averaged

/** Keeps a slow GPU from holding up the page: it is given one frame at a time, and fewer pixels. */
export class Pacing {
  /** The share of the full width and height to draw. */
  scale = 1;
  /** Whether there is no GPU at all. */
  readonly isSoftware: boolean;
  readonly #gl: WebGL2RenderingContext;
  #fence: WebGLSync | null = null;
  #frames = 0;
  #elapsed = 0;
  #isCrawling = false;
  #heldUntil = 0;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
    this.isSoftware = /swiftshader|llvmpipe|software|basic render/i.test(String(name));
  }

  get mustWait(): boolean {
    if (performance.now() < this.#heldUntil) return true;
    const gl = this.#gl;
    return this.#fence !== null && gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  /** The page is painted no oftener than the scene, so letters would otherwise appear late. */
  giveWayToTyping(): void {
    if (this.#isCrawling) this.#heldUntil = performance.now() + KEYSTROKE;
  }

  /** Call after drawing. */
  markFrame(): void {
    const gl = this.#gl;
    gl.deleteSync(this.#fence);
    this.#fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
  }

  /** A lost context takes its fence with it. */
  forgetFrame(): void {
    this.#fence = null;
  }

  /** Call with the time between two frames that were drawn in a row. */
  measure(milliseconds: number): void {
    this.#frames++;
    // One stall, for a shader or a hidden tab, says little about the GPU.
    this.#elapsed += Math.min(milliseconds, SPELL / 4);
    if (this.#elapsed < SPELL) return;
    const mean = this.#elapsed / this.#frames;
    this.#isCrawling = mean > CRAWLING_FRAME;
    if (mean > SLOW_FRAME) this.scale = Math.max(this.scale * 0.8, LEAST_SCALE);
    if (mean < FAST_FRAME) this.scale = Math.min(this.scale * 1.1, 1);
    this.#frames = 0;
    this.#elapsed = 0;
  }
}
