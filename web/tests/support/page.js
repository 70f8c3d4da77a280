// What the tests' functions find in the page.

import * as mizzle from "mizzle";
import * as audio from "mizzle/audio";
import { addScenery, Daylight, Effects, PointLights } from "mizzle/three";
import * as THREE from "three";

function context(attributes = {}, width = 160, height = 90) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  document.body.append(canvas);
  return canvas.getContext("webgl2", attributes);
}

/** From (0, 2, 8), towards a point above the origin. */
function cameraOf() {
  const camera = new THREE.PerspectiveCamera(55, 16 / 9, 0.1, 500);
  camera.position.set(0, 2, 8);
  camera.lookAt(0, 2, 0);
  camera.updateMatrixWorld();
  return camera;
}

function viewOf(camera = cameraOf()) {
  return { view: camera.matrixWorldInverse.elements, projection: camera.projectionMatrix.elements };
}

function clear(gl) {
  gl.clearColor(0, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
}

function pixels(gl) {
  const bytes = new Uint8Array(gl.canvas.width * gl.canvas.height * 4);
  gl.readPixels(0, 0, gl.canvas.width, gl.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return bytes;
}

/** Red, green and blue, at shares of the width and of the height from the bottom. */
function pixel(gl, x = 0.5, y = 0.5) {
  const at = 4 * (Math.floor(y * gl.canvas.height) * gl.canvas.width + Math.floor(x * gl.canvas.width));
  return [...pixels(gl).subarray(at, at + 3)];
}

/** An engine with these scripts, whose `told` holds its diagnostics. */
async function engineWith(scripts = {}, options = {}) {
  const files = Object.entries(scripts).map(([name, text]) => [`effects/${name}.lua`, text]);
  const folder = new mizzle.Folder(Object.fromEntries(files));
  const engine = await mizzle.Mizzle.create({
    pack: files.length ? folder : [],
    webgl: { waitForShaders: true },
    ...options,
  });
  Object.assign(engine, { folder, told: [] });
  engine.addEventListener("diagnostic", (event) => {
    event.preventDefault();
    engine.told.push(event.diagnostic);
  });
  return engine;
}

/** The name and the message of what it throws. */
async function thrown(action) {
  try {
    await action();
    return "nothing";
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

/** One still quad, 4 m wide, in the middle of the camera's view. */
function square(fields, position = "vec3(0, 2, 0)") {
  return `local e = effect {}
    e:emitter("one", { rate = 1, life = 1, prewarm = true }, function(p)
      quad { pos = ${position}, size = 4, ${fields} }
    end)
    return e`;
}

/** Has the canvas's depth refuse to be copied, as Firefox does without a stencil. The result counts the attempts. */
function refuseDepthCopies(gl) {
  const [blit, getError] = [gl.blitFramebuffer.bind(gl), gl.getError.bind(gl)];
  const errors = [];
  const refusals = { count: 0 };
  gl.blitFramebuffer = (...values) => {
    if (values[8] !== gl.DEPTH_BUFFER_BIT || gl.getParameter(gl.READ_FRAMEBUFFER_BINDING)) return blit(...values);
    refusals.count++;
    errors.push(gl.INVALID_OPERATION);
  };
  gl.getError = () => errors.pop() ?? getError();
  return refusals;
}

/** A framebuffer of the canvas's size that refuses questions about its attachments, as an `XRWebGLLayer`'s does. */
function opaqueFramebuffer(gl, samples) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  for (const [format, attachment] of [
    [gl.RGBA8, gl.COLOR_ATTACHMENT0],
    [gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL_ATTACHMENT],
  ]) {
    const storage = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, gl.canvas.width, gl.canvas.height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, storage);
  }
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  const [ask, getError] = [gl.getFramebufferAttachmentParameter.bind(gl), gl.getError.bind(gl)];
  const errors = [];
  gl.getFramebufferAttachmentParameter = (...values) => {
    if (gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) !== framebuffer) return ask(...values);
    errors.push(gl.INVALID_OPERATION);
    return null;
  };
  gl.getError = () => errors.pop() ?? getError();
  return framebuffer;
}

Object.assign(window, mizzle, { THREE, Effects, addScenery, context, cameraOf, viewOf, clear, pixels, pixel });
Object.assign(window, audio, { Daylight, PointLights });
Object.assign(window, { engineWith, thrown, square, refuseDepthCopies, opaqueFramebuffer });
