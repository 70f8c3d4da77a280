// Depth can be copied only into its own format, and browsers do not tell the canvas's truly. So the way to know is to try.

/**
 * A canvas that asks for no stencil has a hidden one in Chromium. In Firefox its depth cannot be copied at all, so
 * the game draws it again, or effects go by the ground's heights.
 */
export type CanvasDepth = "as reported" | "with a hidden stencil" | "uncopyable";

/** Stands for a depth texture that has yet to be drawn. No object has this name. */
export const UNDRAWN_DEPTH = (1 << 30) - 1;

/** Learns whether a draw reads the depth texture that it was given, which it binds before it draws anything. */
export class DepthWatch {
  #name = 0;
  isRead = false;

  start(name: number): void {
    this.#name = name;
    this.isRead = false;
  }

  noteBound(name: number): void {
    this.isRead ||= name !== 0 && name === this.#name;
  }

  /** If so, nothing is drawn, and the draw is made again with the depth. */
  get isMissed(): boolean {
    return this.isRead && this.#name === UNDRAWN_DEPTH;
  }
}

function canCopyInto(gl: WebGL2RenderingContext, format: number, attachment: number): boolean {
  const reading = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  const drawing = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
  const bound = gl.getParameter(gl.RENDERBUFFER_BINDING);
  const framebuffer = gl.createFramebuffer();
  const storage = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
  gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
  gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, attachment, gl.RENDERBUFFER, storage);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);

  // An earlier error of the game's would be taken for the answer.
  while (gl.getError() !== gl.NO_ERROR);
  gl.blitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, gl.DEPTH_BUFFER_BIT, gl.NEAREST);
  const isCopied = gl.getError() === gl.NO_ERROR;

  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, reading);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, drawing);
  gl.bindRenderbuffer(gl.RENDERBUFFER, bound);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteRenderbuffer(storage);
  return isCopied;
}

export function canvasDepthOf(gl: WebGL2RenderingContext): CanvasDepth {
  const attributes = gl.getContextAttributes();
  if (!attributes?.depth || attributes.stencil) return "as reported";
  if (canCopyInto(gl, gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL_ATTACHMENT)) return "with a hidden stencil";
  return canCopyInto(gl, gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT) ? "as reported" : "uncopyable";
}
