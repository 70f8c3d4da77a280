// OpenGL ES's functions for shaders and programs.

import type { Pointer } from "../native.js";
import type { Bridge, Functions } from "./bridge.js";

const INFO_LOG_LENGTH = 0x8b84;

export function programFunctions({ gl, memory, names }: Bridge): Functions {
  /** The names of each program's uniforms, which go with it. */
  const locations = new Map<number, number[]>();
  const encode = (log: string | null): Uint8Array => new TextEncoder().encode(log ?? "");
  const shaderLog = (name: number): Uint8Array => encode(gl.getShaderInfoLog(names.need(name)));
  const programLog = (name: number): Uint8Array => encode(gl.getProgramInfoLog(names.need(name)));
  const copyLog = (log: Uint8Array, room: number, length: Pointer, at: Pointer): void => {
    memory.bytes.set(log.subarray(0, room), at);
    memory.view.setInt32(length, Math.min(log.length, room), true);
  };
  return {
    CreateShader: (stage) => {
      const shader = gl.createShader(stage);
      return shader ? names.add(shader) : 0;
    },
    ShaderSource: (name, _count, texts, lengths) => {
      const source = memory.text(memory.view.getUint32(texts, true), memory.view.getUint32(lengths, true));
      gl.shaderSource(names.need(name), source);
    },
    CompileShader: (name) => gl.compileShader(names.need(name)),
    DeleteShader: (name) => gl.deleteShader(names.take(name)),
    GetShaderiv: (name, _logLength, at) => memory.view.setInt32(at, shaderLog(name).length, true),
    GetShaderInfoLog: (name, room, length, at) => copyLog(shaderLog(name), room, length, at),

    CreateProgram: () => {
      const program = gl.createProgram();
      return program ? names.add(program) : 0;
    },
    AttachShader: (program, shader) => gl.attachShader(names.need(program), names.need(shader)),
    LinkProgram: (name) => gl.linkProgram(names.need(name)),
    UseProgram: (name) => gl.useProgram(names.get(name)),
    // `isProgram` would wait for the GPU's process.
    IsProgram: (name) => gl.getProgramParameter(names.need(name), gl.DELETE_STATUS) === false,
    DeleteProgram: (name) => {
      for (const location of locations.get(name) ?? []) names.take(location);
      locations.delete(name);
      gl.deleteProgram(names.take(name));
    },
    GetProgramiv: (name, question, at) => {
      const isLength = question === INFO_LOG_LENGTH;
      const answer = isLength ? programLog(name).length : gl.getProgramParameter(names.need(name), question);
      memory.view.setInt32(at, Number(answer), true);
    },
    GetProgramInfoLog: (name, room, length, at) => copyLog(programLog(name), room, length, at),

    GetUniformBlockIndex: (program, name) => gl.getUniformBlockIndex(names.need(program), memory.text(name)),
    UniformBlockBinding: (program, block, slot) => gl.uniformBlockBinding(names.need(program), block, slot),
    GetUniformLocation: (program, name) => {
      const found = gl.getUniformLocation(names.need(program), memory.text(name));
      if (!found) return -1;
      const location = names.add(found);
      locations.set(program, [...(locations.get(program) ?? []), location]);
      return location;
    },
    Uniform1f: (location, value) => gl.uniform1f(names.get(location), value),
    Uniform1i: (location, value) => gl.uniform1i(names.get(location), value),
  };
}
