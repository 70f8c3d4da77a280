import type { Mizzle } from "mizzle";
import { Daylight } from "mizzle/three";
import {
  Color,
  CylinderGeometry,
  type FogExp2,
  Group,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PointLight,
  Vector3,
} from "three";
import { LANTERN } from "./pavilion.js";

const SHADOW_REACH = 22; // metres from the middle
const SUN_DISTANCE = 60; // metres
/** Shadows are cast again once the sun has moved this far. */
const SUN_STEP = 0.002; // radians
/** The lantern is fully lit when the shade's luminance is the first, and out at the second. */
const LAMP_TIME = [0.17, 0.27] as const;
const [UNLIT_PAPER, LIT_PAPER] = [new Color("#9a8f7a"), new Color("#ffdca0")];

/** The sun or the moon, the light of the sky and the fog, as an engine's sky gives them, and the pavilion's lantern. */
export class Lights extends Group {
  readonly #daylight: Daylight;
  /** In place of an even ambient light, so that shapes still show under an overcast. */
  readonly #shade = new HemisphereLight(undefined, undefined, Math.PI);
  readonly #lamp = new PointLight("#ffb060", 0, 11, 1.5);
  readonly #paper = new MeshBasicMaterial();
  /** Where the sun was when shadows were last cast. */
  readonly #castFrom = new Vector3();

  constructor(engine: Mizzle) {
    super();
    this.#daylight = new Daylight(engine);
    this.#daylight.distance = SUN_DISTANCE;
    this.#daylight.ambient.visible = false;
    const { sun } = this.#daylight;
    const reach = SHADOW_REACH;
    Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 2 * SUN_DISTANCE });
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = 0.05;
    this.#lamp.position.fromArray(LANTERN);
    this.#lamp.add(new Mesh(new CylinderGeometry(0.13, 0.1, 0.28, 6), this.#paper));
    this.add(this.#daylight, this.#shade, this.#lamp);
  }

  get fog(): FogExp2 {
    return this.#daylight.fog;
  }

  /** `haziness` multiplies the fog's density. Returns whether the shadows have moved. */
  update(haziness: number): boolean {
    const { sun, ambient, fog } = this.#daylight;
    // With no sky, there is no fog.
    fog.density = 0;
    this.#daylight.update();
    fog.density *= haziness;
    this.#shade.color.copy(ambient.color);
    this.#shade.groundColor.copy(ambient.color).multiplyScalar(0.55);
    const { r, g, b } = ambient.color;
    const lamp = 1 - MathUtils.smoothstep(0.3 * r + 0.55 * g + 0.15 * b, ...LAMP_TIME);
    this.#lamp.intensity = 9 * lamp;
    this.#paper.color.lerpColors(UNLIT_PAPER, LIT_PAPER, lamp);

    const hasMoved = sun.position.distanceTo(this.#castFrom) > SUN_STEP * SUN_DISTANCE;
    if (hasMoved) this.#castFrom.copy(sun.position);
    return hasMoved;
  }

  override dispose(): void {
    this.#daylight.sun.dispose();
  }
}
