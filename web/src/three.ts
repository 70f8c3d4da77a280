import {
  BufferGeometry,
  type Camera,
  ColorManagement,
  LinearSRGBColorSpace,
  type Material,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  type Scene,
  type WebGLRenderer,
} from "three";
import type { Mizzle } from "./engine.js";
import { viewIdOf } from "./three/cameras.js";
import { DepthPass } from "./three/depth.js";
import { fogOf, Lighting } from "./three/lighting.js";
import type { View } from "./types.js";

export { Daylight } from "./three/daylight.js";
export { PointLights } from "./three/lights.js";
export { type AddedScenery, addScenery, type SceneryOptions } from "./three/scenery.js";

/** A sky's layer is below this. */
const SKY_LAYERS = -500;

/** An object that three.js visits among the transparent ones, and that draws nothing itself. */
function hollow(mesh: Mesh, renderOrder: number): void {
  mesh.frustumCulled = false;
  mesh.renderOrder = renderOrder;
  mesh.geometry.setDrawRange(0, 0);
}

/** three.js writes linear light to a render target of any format, unless that is a headset's screen. */
function encodingOf(renderer: WebGLRenderer): "srgb" | "linear" {
  const target = renderer.getRenderTarget();
  const isShown = !target || ("isXRRenderTarget" in target && target.isXRRenderTarget);
  const isNeverConverted = !ColorManagement.enabled && renderer.outputColorSpace === LinearSRGBColorSpace;
  return isShown || isNeverConverted ? "srgb" : "linear";
}

/**
 * Draws an engine's effects in a three.js scene, with its camera, fog, lights and depth. Add it to the scene, and
 * update the engine in each frame. Effects are in world space, wherever this object is.
 */
export class Effects extends Mesh<BufferGeometry, MeshBasicMaterial> {
  readonly engine: Mizzle;
  /** Replaces parts of the view that is read from the scene, or adds others, such as `focus`, `groups` and `layers`. */
  view: View;
  /** Whether the brightest directional light is the sun of this scene's views. */
  setsSun = true;
  /** Where sounds are heard from. By default it is the camera, so set it if there are several. */
  listener: Object3D | undefined;
  readonly #lighting = new Lighting();
  readonly #backdrop: Mesh;
  #depthPass: DepthPass | undefined;

  constructor(engine: Mizzle, view: View = {}) {
    super(new BufferGeometry(), new MeshBasicMaterial({ transparent: true, depthWrite: false, fog: false }));
    this.engine = engine;
    this.view = view;
    hollow(this, 1_000_000);
    // A sky would cover transparent things that write no depth, so it is drawn before them.
    this.#backdrop = new Mesh(this.geometry, this.material);
    hollow(this.#backdrop, -1_000_000);
    this.#backdrop.layers = this.layers;
    this.#backdrop.onAfterRender = (renderer, scene, camera, _geometry, material) => {
      if (this.#hasSky()) this.#draw(renderer, scene, camera, material, [-Infinity, SKY_LAYERS]);
    };
    this.add(this.#backdrop);
  }

  override onAfterRender(
    renderer: WebGLRenderer,
    scene: Scene,
    camera: Camera,
    _geometry: BufferGeometry,
    material: Material,
  ): void {
    this.#draw(renderer, scene, camera, material, this.#hasSky() ? [SKY_LAYERS, Infinity] : undefined);
  }

  #hasSky(): boolean {
    return !this.view.layers && this.engine.environment !== null;
  }

  /** By now three.js has set this object's material, and with it the direction of the depth test. */
  #draw(renderer: WebGLRenderer, scene: Scene, camera: Camera, material: Material, layers: View["layers"]): void {
    // A pass that overrides materials wants the scenery's depth or normals, and no effects.
    if (![this.material, this.#backdrop.material].includes(material) || DepthPass.isDrawing(renderer)) return;
    const ears = this.listener?.matrixWorld.elements;
    if (ears) this.engine.setListener(ears.slice(12, 15), ears.slice(0, 3));
    const { ambient, sun, takesLights } = this.#lighting.of(scene, camera, this.engine);
    const view = {
      view: camera.matrixWorldInverse.elements,
      projection: camera.projectionMatrix.elements,
      id: viewIdOf(this.engine, camera),
      scaleFactor: renderer.getPixelRatio(),
      ambient,
      sun: this.setsSun ? sun : undefined,
      takesLights,
      fog: fogOf(scene),
      layers,
      ...this.view,
    };
    this.engine.draw(renderer.getContext() as WebGL2RenderingContext, view, {
      scissored: true,
      encoding: encodingOf(renderer),
      logDepthFar: renderer.capabilities.logarithmicDepthBuffer && "far" in camera ? Number(camera.far) : undefined,
      drawDepth: () => {
        this.#depthPass = DepthPass.of(renderer);
        return this.#depthPass.take(scene, camera, material);
      },
    });
  }

  override clone(): this {
    const copy = new Effects(this.engine, { ...this.view }).copy(this, false);
    for (const child of this.children) if (child !== this.#backdrop) copy.add(child.clone());
    return copy as this;
  }

  /** Frees what it has made in three.js. The engine is the game's to dispose of. */
  override dispose(): void {
    // Older versions of three.js have none.
    super.dispose?.();
    this.geometry.dispose();
    this.material.dispose();
    this.#depthPass?.dispose();
  }
}
