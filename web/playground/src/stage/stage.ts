import type { Mizzle } from "mizzle";
import { Effects } from "mizzle/three";
import { FogExp2, Scene, Vector2, WebGLRenderer } from "three";
import type { Pose } from "../player/motion.js";
import type { Hour } from "../scene.js";
import { strawDummy, traveller } from "./figures.js";
import { LIGHTS } from "./hours.js";
import { land } from "./land.js";
import { Lights } from "./lights.js";
import { Orbit } from "./orbit.js";
import { Pacing } from "./pacing.js";
import { pavilion, roofCover } from "./pavilion.js";
import { Sky } from "./sky.js";

const FOG_DENSITY = 0.0095;
/** The fog thins for a camera that is further off than this, so that the subject stays clear. */
const FOG_DISTANCE = 14; // metres
const MOST_PIXEL_RATIO = 2;

/** The meadow that effects are shown in. */
export class Stage {
  readonly orbit: Orbit;
  readonly pacing: Pacing;
  /** Whether the canvas is out of date, even with time stopped. */
  isStale = true;
  readonly #gl: WebGL2RenderingContext;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #fog = new FogExp2("#000000");
  readonly #sky = new Sky();
  readonly #lights = new Lights();
  readonly #figure = traveller();
  readonly #dummy = strawDummy();
  readonly #size = new Vector2(1, 1);
  #effects: Effects | undefined;
  #lastPose = "";

  constructor(canvas: HTMLCanvasElement, gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#renderer = new WebGLRenderer({ canvas, context: gl });
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.shadowMap.autoUpdate = false;
    this.pacing = new Pacing(gl);
    this.orbit = new Orbit(canvas, () => {
      this.isStale = true;
    });
    this.#scene.fog = this.#fog;
    this.#scene.add(this.#sky.mesh, this.#lights, this.#figure, this.#dummy, pavilion(), ...land());

    new ResizeObserver(() => {
      this.#size.set(Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1));
      this.orbit.setAspect(this.#size.x / this.#size.y);
      this.isStale = true;
    }).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => {
      this.pacing.forgetFrame();
      this.#recastShadows();
    });
  }

  show(engine: Mizzle): void {
    // An engine that stopped while drawing has not put the context back as three.js left it.
    this.#renderer.resetState();
    this.#effects?.removeFromParent().dispose();
    this.#effects = new Effects(engine, { focus: this.orbit.focus });
    this.#scene.add(this.#effects);
    engine.setCover(roofCover());
  }

  setHour(hour: Hour): void {
    const light = LIGHTS[hour];
    this.#sky.setLight(light);
    this.#lights.setLight(light);
    this.#fog.color.set(light.horizon);
    this.#recastShadows();
  }

  setPose({ feet, forward, dummy }: Pose): void {
    const key = [feet, forward, dummy].join();
    if (key === this.#lastPose) return;
    this.#lastPose = key;
    this.#figure.position.fromArray(feet);
    this.#figure.rotation.y = Math.atan2(forward[0], forward[2]);
    this.#dummy.visible = dummy !== undefined;
    if (dummy) this.#dummy.position.fromArray(dummy);
    this.#recastShadows();
  }

  /** `scale` is the share of the full resolution. */
  draw(scale: number): void {
    const { camera, focus } = this.orbit;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO) * scale;
    const isSized = this.#renderer.getSize(new Vector2()).equals(this.#size);
    if (!isSized || ratio !== this.#renderer.getPixelRatio()) {
      this.#renderer.setDrawingBufferSize(this.#size.x, this.#size.y, ratio);
    }
    this.#fog.density = FOG_DENSITY * Math.min(FOG_DISTANCE / camera.position.distanceTo(focus), 1);
    this.#renderer.render(this.#scene, camera);
    this.pacing.markFrame();
    this.isStale = (this.#effects?.engine.shadersPending(this.#gl) ?? 0) > 0;
  }

  #recastShadows(): void {
    this.#renderer.shadowMap.needsUpdate = true;
    this.isStale = true;
  }
}
