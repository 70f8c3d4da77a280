import {
  Color,
  CylinderGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  PointLight,
} from "three";
import type { Light } from "./hours.js";
import { LANTERN } from "./pavilion.js";

const SHADOW_REACH = 22; // metres from the middle

/** The sun or the moon, the light of the sky, and the pavilion's lantern. */
export class Lights extends Group {
  readonly #sun = new DirectionalLight(undefined, 2.7);
  readonly #shade = new HemisphereLight(undefined, undefined, 2.7);
  readonly #lamp = new PointLight("#ffb060", 0, 11, 1.5);
  readonly #paper = new MeshBasicMaterial();

  constructor() {
    super();
    const reach = SHADOW_REACH;
    Object.assign(this.#sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 120 });
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    this.#sun.shadow.normalBias = 0.05;
    this.#lamp.position.fromArray(LANTERN);
    this.#lamp.add(new Mesh(new CylinderGeometry(0.13, 0.1, 0.28, 6), this.#paper));
    this.add(this.#sun, this.#shade, this.#lamp);
  }

  setLight(light: Light): void {
    this.#sun.color.set(light.sun);
    this.#sun.position.fromArray(light.toSun).setLength(60);
    this.#shade.color.set(light.shade);
    this.#shade.groundColor.set(light.shade).multiplyScalar(0.55);
    this.#lamp.intensity = 9 * light.lamp;
    this.#paper.color.lerpColors(new Color("#9a8f7a"), new Color("#ffdca0"), light.lamp);
  }
}
