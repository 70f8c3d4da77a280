import { AmbientLight, DirectionalLight, FogExp2, Group, SRGBColorSpace } from "three";
import type { Mizzle } from "../engine.js";

/**
 * A sun, an ambient light and a fog that follow the engine's environment. Add it to the scene, set `scene.fog` to its
 * `fog`, and play "sky". Only their colours, the sun's position and the fog's density are ever changed.
 */
export class Daylight extends Group {
  readonly engine: Mizzle;
  /** At an intensity of π, a white surface gives back a light's own colour. */
  readonly sun = new DirectionalLight("#d4d0c0", Math.PI);
  readonly ambient = new AmbientLight("#96a4bd", Math.PI);
  readonly fog = new FogExp2("#c4def0", 0);
  /** From this object to the sun's light. To cast shadows around the player, keep this object at the player. */
  distance = 100;

  constructor(engine: Mizzle) {
    super();
    this.engine = engine;
    this.sun.position.set(0, this.distance, 0);
    this.add(this.sun, this.sun.target, this.ambient);
  }

  /** Call it after each `engine.update`. While there is no environment, the light stays as it was. */
  update(): void {
    const { environment } = this.engine;
    if (!environment) return;
    this.sun.position.fromArray(environment.sun).multiplyScalar(this.distance);
    this.sun.color.setRGB(...environment.sunlight, SRGBColorSpace);
    this.ambient.color.setRGB(...environment.ambient, SRGBColorSpace);
    this.fog.color.setRGB(...environment.fog.color, SRGBColorSpace);
    this.fog.density = environment.fog.density;
  }

  override clone(): this {
    const copy = new Daylight(this.engine).copy(this, false);
    copy.distance = this.distance;
    return copy as this;
  }
}
