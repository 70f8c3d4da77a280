import type { Vec3 } from "mizzle";
import { MathUtils, PerspectiveCamera, type Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { CameraName, Scene, Viewpoint } from "../scene.js";
import { shotOf } from "../shots.js";

const PRESETS: Record<CameraName, Viewpoint> = {
  eye: { eye: [2.4, 1.7, 7.6], aim: [0, 1.7, 0], fov: 50 },
  high: { eye: [0, 46, 39], aim: [0, 0.5, 0], fov: 15 },
  above: { eye: [0, 26, 1.5], aim: [0, 0, 0], fov: 35 },
};
/** Shots are framed for a wide canvas. One narrower than this sees more above and below, and loses no more width. */
const NARROWEST_ASPECT = 1.65;
const LOWEST_EYE = 0.3; // metres
const TURN = 0.1; // radians for a key
const ZOOM = 0.9;

/** At eye level it takes the shot's own framing. */
export function viewpointOf({ name, camera, view }: Scene): Viewpoint {
  const preset = PRESETS[camera];
  const { eye, aim, fov } = shotOf(name);
  return view ?? (camera === "eye" && eye ? { eye, aim: aim ?? preset.aim, fov: fov ?? preset.fov } : preset);
}

function toMillimetres(point: Vector3): Vec3 {
  return point.toArray().map((metres) => Number(metres.toFixed(3))) as Vec3;
}

/** A camera that orbits by mouse, touch and keyboard. */
export class Orbit {
  readonly camera = new PerspectiveCamera(50, 1, 0.2, 900);
  /** Hears where the visitor has moved it to. */
  onMove: (view: Viewpoint) => void = () => {};
  readonly #controls: OrbitControls;
  #fov = 50;
  #hasMoved = false;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    const controls = new OrbitControls(this.camera, canvas);
    Object.assign(controls, { enablePan: false, minDistance: 1.5, maxDistance: 90 });
    controls.addEventListener("change", () => {
      this.#keepAboveGround();
      this.#hasMoved = true;
      onChange();
    });
    controls.addEventListener("end", () => this.#tellMove());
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
      this.#tellMove();
    });
  }

  get focus(): Vector3 {
    return this.#controls.target;
  }

  /** The point so many metres beyond the focus, on the level. */
  ahead(metres: number): Vector3 {
    return this.focus.clone().sub(this.camera.position).setY(0).setLength(metres).add(this.focus);
  }

  place({ eye, aim, fov }: Viewpoint): void {
    this.camera.position.fromArray(eye);
    this.#controls.target.fromArray(aim);
    this.#controls.maxPolarAngle = Math.PI;
    this.#controls.update();
    this.#hasMoved = false;
    this.#fov = fov;
    this.setAspect(this.camera.aspect);
  }

  setAspect(aspect: number): void {
    const widening = Math.max(NARROWEST_ASPECT / aspect, 1);
    const halfHeight = Math.tan(MathUtils.degToRad(this.#fov / 2)) * widening;
    this.camera.fov = 2 * MathUtils.radToDeg(Math.atan(halfHeight));
    this.camera.aspect = aspect;
    this.camera.updateProjectionMatrix();
  }

  #tellMove(): void {
    if (!this.#hasMoved) return;
    this.#hasMoved = false;
    this.onMove({ eye: toMillimetres(this.camera.position), aim: toMillimetres(this.focus), fov: this.#fov });
  }

  #keepAboveGround(): void {
    const drop = (LOWEST_EYE - this.focus.y) / this.#controls.getDistance();
    this.#controls.maxPolarAngle = Math.acos(MathUtils.clamp(drop, -1, 1));
  }
}
