import type { Mizzle } from "mizzle";
import { Effects } from "mizzle/three";
import { Scene, Vector2, WebGLRenderer } from "three";
import type { Pose } from "../player/motion.js";
import type { Zone } from "../scene.js";
import { Bloom, canBloom } from "./bloom.js";
import { Borders } from "./borders.js";
import { strawDummy, traveller } from "./figures.js";
import { land } from "./land.js";
import { Lights } from "./lights.js";
import { Orbit } from "./orbit.js";
import { Pacing } from "./pacing.js";
import { pavilion, roofCover } from "./pavilion.js";
import { Picker } from "./picker.js";

/** The fog thins for a camera that is further off than this, so that the subject stays clear. */
const FOG_DISTANCE = 14; // metres
const MOST_PIXEL_RATIO = 2;

/** The meadow that effects are shown in. */
export class Stage {
  readonly orbit: Orbit;
  readonly pacing: Pacing;
  readonly picker: Picker;
  readonly canBloom: boolean;
  /** Whether the canvas is out of date, even with time stopped. */
  isStale = true;
  readonly #gl: WebGL2RenderingContext;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #borders = new Borders();
  readonly #figure = traveller();
  readonly #dummy = strawDummy();
  readonly #size = new Vector2(1, 1);
  #effects: Effects | undefined;
  #lights: Lights | undefined;
  #bloom: Bloom | undefined;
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
    this.picker = new Picker(canvas, this.orbit.camera);
    this.canBloom = canBloom(gl);
    this.#scene.add(this.#borders, this.#figure, this.#dummy, pavilion(), ...land());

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
    this.#lights?.removeFromParent().dispose();
    this.#lights = new Lights(engine);
    this.#scene.add(this.#effects, this.#lights);
    this.#scene.fog = this.#lights.fog;
    // It shows only while the sky is not drawn.
    this.#scene.background = this.#lights.fog.color;
    engine.setCover(roofCover());
  }

  setZones(zones: Zone[]): void {
    this.#borders.setZones(zones);
    this.isStale = true;
  }

  setBloom(isOn: boolean): void {
    this.#bloom?.dispose();
    this.#bloom = isOn ? new Bloom() : undefined;
    this.isStale = true;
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
    const haziness = Math.min(FOG_DISTANCE / camera.position.distanceTo(focus), 1);
    if (this.#lights?.update(haziness)) this.#recastShadows();
    if (this.#bloom) this.#bloom.render(this.#renderer, this.#scene, camera);
    else this.#renderer.render(this.#scene, camera);
    this.pacing.markFrame();
    this.isStale = (this.#effects?.engine.shadersPending(this.#gl) ?? 0) > 0;
  }

  #recastShadows(): void {
    this.#renderer.shadowMap.needsUpdate = true;
    this.isStale = true;
  }
}
