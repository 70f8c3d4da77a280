import type { Vec3 } from "mizzle";
import { MathUtils, PerspectiveCamera, type Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { CameraName } from "../scene.js";
import type { Shot } from "../shots.js";

const PRESETS: Record<CameraName, { eye: Vec3; aim: Vec3; fov: number }> = {
  eye: { eye: [2.4, 1.7, 7.6], aim: [0, 1.7, 0], fov: 50 },
  high: { eye: [0, 46, 39], aim: [0, 0.5, 0], fov: 15 },
  above: { eye: [0, 26, 1.5], aim: [0, 0, 0], fov: 35 },
};
/** Shots are framed for a wide picture. One narrower than this sees more above and below, and loses no more width. */
const NARROWEST_ASPECT = 1.65;
const LOWEST_EYE = 0.3; // metres
const TURN = 0.1; // radians for a key
const ZOOM = 0.9;

/** A camera that orbits by mouse, touch and keyboard. */
export class Orbit {
  readonly camera = new PerspectiveCamera(50, 1, 0.2, 900);
  readonly #controls: OrbitControls;
  #fov = 50;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    const controls = new OrbitControls(this.camera, canvas);
    Object.assign(controls, { enablePan: false, minDistance: 1.5, maxDistance: 90 });
    controls.addEventListener("change", () => {
      this.#keepAboveGround();
      onChange();
    });
    this.#controls = controls;

    const keys: Record<string, () => void> = {
      ArrowLeft: () => controls.rotateLeft(TURN),
      ArrowRight: () => controls.rotateLeft(-TURN),
      ArrowUp: () => controls.rotateUp(TURN),
      ArrowDown: () => controls.rotateUp(-TURN),
      "+": () => controls.dollyIn(ZOOM),
      "=": () => controls.dollyIn(ZOOM),
      "-": () => controls.dollyOut(ZOOM),
    };
    canvas.addEventListener("keydown", (event) => {
      const move = keys[event.key];
      if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      move();
    });
  }

  get focus(): Vector3 {
    return this.#controls.target;
  }

  /** At eye level it takes the shot's own framing. */
  place(name: CameraName, shot: Shot): void {
    const preset = PRESETS[name];
    const framing = name === "eye" && shot.eye ? shot : undefined;
    this.camera.position.fromArray(framing?.eye ?? preset.eye);
    this.#controls.target.fromArray(framing?.aim ?? preset.aim);
    this.#controls.maxPolarAngle = Math.PI;
    this.#controls.update();
    this.#fov = framing?.fov ?? preset.fov;
    this.setAspect(this.camera.aspect);
  }

  setAspect(aspect: number): void {
    const widening = Math.max(NARROWEST_ASPECT / aspect, 1);
    const halfHeight = Math.tan(MathUtils.degToRad(this.#fov / 2)) * widening;
    this.camera.fov = 2 * MathUtils.radToDeg(Math.atan(halfHeight));
    this.camera.aspect = aspect;
    this.camera.updateProjectionMatrix();
  }

  #keepAboveGround(): void {
    const drop = (LOWEST_EYE - this.focus.y) / this.#controls.getDistance();
    this.#controls.maxPolarAngle = Math.acos(MathUtils.clamp(drop, -1, 1));
  }
}
