import { type Camera, Group, PointLight, SRGBColorSpace } from "three";
import type { Mizzle } from "../engine.js";
import { whole } from "../error.js";
import type { View } from "../types.js";
import { viewIdOf } from "./cameras.js";

/** With these, three.js's falloff is within a fifth of mizzle's from 10% to 45% of the radius. */
const DECAY = 1.1;
const FIT = 0.04;
const MOST_LIGHTS = 256;
/** Pixels. Which lights are found depends only on the view's shape. */
const HEIGHT = 720;

/**
 * The effects' lights as `PointLight`s, which light the scene's own materials. While it is in a scene, `Effects` draws
 * no lights on the scenery. Keep it at the world's origin.
 */
export class PointLights extends Group {
  readonly engine: Mizzle;
  /** Those that are not needed have no intensity, since three.js builds its shaders again if their number changes. */
  readonly lights: readonly PointLight[];

  constructor(engine: Mizzle, count = 4) {
    super();
    this.engine = engine;
    this.lights = Array.from({ length: whole(count, "count", MOST_LIGHTS) }, () => new PointLight(0, 0, 1, DECAY));
    for (const light of this.lights) this.add(light);
  }

  /** Takes the lights that matter most to a camera. Call it after each `engine.update`. `view` is as in `Effects`. */
  update(camera: Camera, view: View = {}): void {
    camera.updateWorldMatrix(true, false);
    const projection = camera.projectionMatrix.elements;
    const seen = {
      view: camera.matrixWorldInverse.elements,
      projection,
      width: Math.ceil(HEIGHT * Math.abs(projection[5] / projection[0])) || HEIGHT,
      height: HEIGHT,
      id: viewIdOf(this.engine, camera),
      ...view,
    };
    const found = this.engine.lights(seen, this.lights.length);
    for (const [index, light] of this.lights.entries()) {
      const own = found[index];
      light.intensity = own ? Math.PI * FIT * own.strength * own.radius ** DECAY : 0;
      if (!own) continue;
      light.position.fromArray(own.pos);
      light.color.setRGB(...own.color, SRGBColorSpace);
      light.distance = own.radius;
    }
  }

  override clone(): this {
    return new PointLights(this.engine, this.lights.length).copy(this, false) as this;
  }
}
