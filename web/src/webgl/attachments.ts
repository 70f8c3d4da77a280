// What the bound framebuffer is made of, where WebGL will not say or says wrongly.

import type { Bridge } from "./bridge.js";

/** Of `EXT_multisampled_render_to_texture`. With any, the samples live only on the chip, and nothing may be copied. */
const TEXTURE_SAMPLES = 0x8d6c;
const STENCIL_BITS = 8;

/** All that can be learnt of WebXR's opaque framebuffer, which refuses every question about its attachments. */
interface Opaque {
  depthBits: number;
  stencilBits: number;
  samples: number;
}

function ofOpaque(gl: WebGL2RenderingContext, opaque: Opaque, attachment: number, name: number): number {
  switch (name) {
    case gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE:
      return attachment === gl.DEPTH_ATTACHMENT && !opaque.depthBits ? gl.NONE : gl.TEXTURE;
    case gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING:
      return gl.LINEAR;
    case gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE:
      return gl.UNSIGNED_NORMALIZED;
    case gl.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE:
      return opaque.depthBits;
    case gl.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE:
      return opaque.stencilBits;
    // Headsets and phones resolve it on the chip, and do not say so.
    case TEXTURE_SAMPLES:
      return opaque.samples;
    // The size of a channel of colour.
    default:
      return 8;
  }
}

/** Stands in for `getFramebufferAttachmentParameter`. */
export function attachmentQuery({ gl, questions, canvasDepth }: Bridge) {
  const canResolveOnChip = !!gl.getExtension("WEBGL_multisampled_render_to_texture");
  /** Null for an ordinary one. */
  const opaques = new WeakMap<WebGLFramebuffer, Opaque | null>();
  const examine = (): Opaque | null => {
    const kind = gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE;
    if (gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, kind) !== null) return null;
    // The refusal is no error of the game's.
    gl.getError();
    const [depthBits, stencilBits, samples] = [gl.DEPTH_BITS, gl.STENCIL_BITS, gl.SAMPLES].map((name) =>
      gl.getParameter(name),
    );
    return { depthBits, stencilBits, samples };
  };

  return (target: number, attachment: number, name: number): unknown => {
    const framebuffer: WebGLFramebuffer | null = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    if (framebuffer && !opaques.has(framebuffer)) opaques.set(framebuffer, examine());
    const opaque = framebuffer && opaques.get(framebuffer);
    if (opaque) return ofOpaque(gl, opaque, attachment, name);
    // WebGL has no other way for a texture to have samples.
    if (name === TEXTURE_SAMPLES) return canResolveOnChip ? gl.getParameter(gl.SAMPLES) : 0;
    if (attachment === gl.STENCIL && canvasDepth === "with a hidden stencil") {
      return name === gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE ? gl.FRAMEBUFFER_DEFAULT : STENCIL_BITS;
    }
    return questions.getFramebufferAttachmentParameter(target, attachment, name);
  };
}
