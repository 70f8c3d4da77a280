// OpenGL ES's functions that ask about the context.

import type { Pointer } from "../native.js";
import { attachmentQuery } from "./attachments.js";
import type { Bridge, Functions } from "./bridge.js";

const NUM_EXTENSIONS = 0x821d;
const EXTENSIONS = ["KHR_parallel_shader_compile", "EXT_clip_control"];
/** So that the renderer asks whether a framebuffer is resolved on the chip. */
const EMULATED_EXTENSION = "EXT_multisampled_render_to_texture";

export function queryFunctions(bridge: Bridge): Functions {
  const { gl, questions, memory, names } = bridge;
  const extensions = [...EXTENSIONS.filter((name) => gl.getExtension(name)), EMULATED_EXTENSION];
  const ofAttachment = attachmentQuery(bridge);
  /** An answer may be a number, a boolean, a list of either, an object or null. */
  const numbersOf = (answer: unknown): ArrayLike<number> => {
    if (Array.isArray(answer) || ArrayBuffer.isView(answer)) return answer as ArrayLike<number>;
    return [typeof answer === "object" ? names.borrow(answer) : Number(answer)];
  };
  const writeIntegers = (at: Pointer, answer: unknown): void => {
    const { view } = memory;
    const numbers = numbersOf(answer);
    for (let index = 0; index < numbers.length; index++) view.setInt32(at + 4 * index, numbers[index] as number, true);
  };
  return {
    GetString: (_version) => memory.putText("OpenGL ES 3.0"),
    GetStringi: (_extensions, index) => memory.putText(`GL_${extensions[index]}`),
    GetIntegerv: (name, at) =>
      writeIntegers(at, name === NUM_EXTENSIONS ? extensions.length : questions.getParameter(name)),
    GetIntegeri_v: (name, slot, at) => writeIntegers(at, questions.getIndexedParameter(name, slot)),
    GetBooleanv: (name, at) => memory.bytes.set(numbersOf(questions.getParameter(name)), at),
    GetFloatv: (name, at) => new Float32Array(memory.bytes.buffer, at).set(numbersOf(questions.getParameter(name))),
    GetFramebufferAttachmentParameteriv: (target, attachment, name, at) =>
      writeIntegers(at, ofAttachment(target, attachment, name)),
    GetError: () => gl.getError(),
    IsEnabled: (ability) => gl.isEnabled(ability),
  };
}
