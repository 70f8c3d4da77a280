/**
 * Whether the canvas keeps a stencil beside its depth. Chromium does though none was asked for, and denies it. Depth can
 * be copied only into the same format, so the way to know is to try.
 */
export function hidesAStencil(gl: WebGL2RenderingContext): boolean {
  const attributes = gl.getContextAttributes();
  if (!attributes?.depth || attributes.stencil) return false;
  const reading = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  const drawing = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
  const bound = gl.getParameter(gl.RENDERBUFFER_BINDING);
  const framebuffer = gl.createFramebuffer();
  const storage = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH24_STENCIL8, 1, 1);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
  gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.RENDERBUFFER, storage);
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
