import {
  type Camera,
  DepthTexture,
  type Material,
  RedFormat,
  type Scene,
  Vector4,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";

/** Draws a scene again for its depth, where the canvas's cannot be copied. All `Effects` of a renderer share it. */
export class DepthPass {
  static readonly #all = new WeakMap<WebGLRenderer, DepthPass>();
  readonly #renderer: WebGLRenderer;
  readonly #depth = new DepthTexture(1, 1);
  readonly #target = new WebGLRenderTarget(1, 1, { format: RedFormat, depthTexture: this.#depth });
  /** The render and the camera that the texture is of. */
  #drawn = "";
  #isDrawing = false;

  private constructor(renderer: WebGLRenderer) {
    this.#renderer = renderer;
  }

  static of(renderer: WebGLRenderer): DepthPass {
    const pass = DepthPass.#all.get(renderer) ?? new DepthPass(renderer);
    DepthPass.#all.set(renderer, pass);
    return pass;
  }

  static isDrawing(renderer: WebGLRenderer): boolean {
    const pass = DepthPass.#all.get(renderer);
    return !!pass && pass.#isDrawing;
  }

  /** Call it in the middle of a render to the canvas. `material` is the one in force, which it puts back. */
  take(scene: Scene, camera: Camera, material: Material): WebGLTexture {
    const { info, properties, state } = this.#renderer;
    if (this.#drawn !== `${info.render.frame} ${camera.id}`) {
      this.#draw(scene, camera);
      state.setMaterial(material, false, 0);
      this.#drawn = `${info.render.frame} ${camera.id}`;
    }
    return (properties.get(this.#depth) as { __webglTexture: WebGLTexture }).__webglTexture;
  }

  /** It is made again if it is still needed. */
  dispose(): void {
    this.#target.dispose();
    this.#drawn = "";
  }

  /** With the scene's own materials, since only they know what is cut out, displaced or left out of the depth. */
  #draw(scene: Scene, camera: Camera): void {
    const renderer = this.#renderer;
    const { info, shadowMap, state } = renderer;
    const gl = renderer.getContext();
    const viewport = new Vector4().fromArray(gl.getParameter(gl.VIEWPORT));
    const [updatesShadows, resetsInfo] = [shadowMap.autoUpdate, info.autoReset];
    this.#target.setSize(gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.#target.viewport.copy(viewport);
    [shadowMap.autoUpdate, info.autoReset, this.#isDrawing] = [false, false, true];
    try {
      renderer.setRenderTarget(this.#target);
      state.buffers.depth.setMask(true);
      renderer.clearDepth();
      renderer.render(scene, camera);
    } finally {
      [shadowMap.autoUpdate, info.autoReset, this.#isDrawing] = [updatesShadows, resetsInfo, false];
      renderer.setRenderTarget(null);
      state.viewport(viewport);
    }
  }
}
