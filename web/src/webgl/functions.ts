// The functions of OpenGL ES that src/gl/context.rs loads, on a WebGL2 context, as far as the renderer uses them.

import type { Pointer } from "../native.js";
import type { Bridge, Functions } from "./bridge.js";
import { programFunctions } from "./programs.js";
import { queryFunctions } from "./queries.js";

const RETURNING = /^(Create|Is|GetError|GetString|GetUniform)/;

/** As Emscripten writes it: the result, and then each argument. */
export function signatureOf(name: string, argumentCount: number): string {
  if (name === "Uniform1f") return "vif";
  return (RETURNING.test(name) ? "i" : "v") + "i".repeat(argumentCount);
}

function objectFunctions({ gl, depthWatch, memory, names }: Bridge): Functions {
  const functions: Functions = {};
  // glow makes and deletes them one at a time.
  for (const kind of ["Buffer", "Framebuffer", "Sampler", "Texture", "VertexArray"] as const) {
    functions[`Gen${kind}s`] = (_count, at) => memory.view.setUint32(at, names.add(gl[`create${kind}`]()), true);
    functions[`Delete${kind}s`] = (_count, at) => gl[`delete${kind}`](names.take(memory.view.getUint32(at, true)));
  }
  return {
    ...functions,
    BindBuffer: (target, name) => gl.bindBuffer(target, names.get(name)),
    BindBufferBase: (target, slot, name) => gl.bindBufferBase(target, slot, names.get(name)),
    BindBufferRange: (target, slot, name, start, size) =>
      gl.bindBufferRange(target, slot, names.get(name), start, size),
    BindFramebuffer: (target, name) => gl.bindFramebuffer(target, names.get(name)),
    BindSampler: (unit, name) => gl.bindSampler(unit, names.get(name)),
    BindTexture: (target, name) => {
      depthWatch.noteBound(name);
      gl.bindTexture(target, names.get(name));
    },
    BindVertexArray: (name) => gl.bindVertexArray(names.get(name)),
    FramebufferTexture2D: (target, attachment, kind, name, level) =>
      gl.framebufferTexture2D(target, attachment, kind, names.get(name), level),
    SamplerParameteri: (name, setting, value) => gl.samplerParameteri(names.need(name), setting, value),
  };
}

function uploadFunctions({ gl, memory }: Bridge): Functions {
  const bytes = (at: Pointer, size: number): Uint8Array => memory.bytes.subarray(at, at + size);
  const texels = (at: Pointer, kind: number): ArrayBufferView | null => {
    if (!at) return null;
    return kind === gl.FLOAT ? new Float32Array(memory.bytes.buffer, at) : memory.bytes.subarray(at);
  };
  return {
    BufferData: (target, size, at, usage) =>
      at ? gl.bufferData(target, bytes(at, size), usage) : gl.bufferData(target, size, usage),
    BufferSubData: (target, start, size, at) => gl.bufferSubData(target, start, bytes(at, size)),
    TexImage2D: (target, level, internal, width, height, border, layout, kind, at) =>
      gl.texImage2D(target, level, internal, width, height, border, layout, kind, texels(at, kind)),
    TexSubImage2D: (target, level, x, y, width, height, layout, kind, at) =>
      gl.texSubImage2D(target, level, x, y, width, height, layout, kind, texels(at, kind)),
    TexParameteri: (target, setting, value) => gl.texParameteri(target, setting, value),
    PixelStorei: (setting, value) => gl.pixelStorei(setting, value),
  };
}

function drawFunctions({ gl, depthWatch, memory }: Bridge): Functions {
  return {
    ActiveTexture: (unit) => gl.activeTexture(unit),
    BlendEquationSeparate: (color, alpha) => gl.blendEquationSeparate(color, alpha),
    BlendFuncSeparate: (source, target, sourceAlpha, targetAlpha) =>
      gl.blendFuncSeparate(source, target, sourceAlpha, targetAlpha),
    BlitFramebuffer: (left, bottom, right, top, toLeft, toBottom, toRight, toTop, parts, filter) =>
      gl.blitFramebuffer(left, bottom, right, top, toLeft, toBottom, toRight, toTop, parts, filter),
    ColorMask: (red, green, blue, alpha) => gl.colorMask(!!red, !!green, !!blue, !!alpha),
    DepthFunc: (comparison) => gl.depthFunc(comparison),
    DepthMask: (mask) => gl.depthMask(!!mask),
    Disable: (ability) => gl.disable(ability),
    DrawBuffers: (count, at) => gl.drawBuffers([...new Uint32Array(memory.bytes.buffer, at, count)]),
    DrawElements: (mode, count, kind, start) => depthWatch.isMissed || gl.drawElements(mode, count, kind, start),
    DrawElementsInstanced: (mode, count, kind, start, instances) =>
      depthWatch.isMissed || gl.drawElementsInstanced(mode, count, kind, start, instances),
    Enable: (ability) => gl.enable(ability),
    EnableVertexAttribArray: (location) => gl.enableVertexAttribArray(location),
    ReadBuffer: (buffer) => gl.readBuffer(buffer),
    VertexAttribDivisor: (location, divisor) => gl.vertexAttribDivisor(location, divisor),
    VertexAttribIPointer: (location, count, kind, stride, start) =>
      gl.vertexAttribIPointer(location, count, kind, stride, start),
    VertexAttribPointer: (location, count, kind, isNormalized, stride, start) =>
      gl.vertexAttribPointer(location, count, kind, !!isNormalized, stride, start),
    Viewport: (x, y, width, height) => gl.viewport(x, y, width, height),
  };
}

/** By name, without the `gl` in front. */
export function functionsOf(bridge: Bridge): Functions {
  return {
    ...objectFunctions(bridge),
    ...uploadFunctions(bridge),
    ...drawFunctions(bridge),
    ...programFunctions(bridge),
    ...queryFunctions(bridge),
  };
}
