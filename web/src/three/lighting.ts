import {
  type AmbientLight,
  type Camera,
  Color,
  type DirectionalLight,
  type HemisphereLight,
  type Object3D,
  type Scene,
  SRGBColorSpace,
  Vector3,
} from "three";
import type { Mizzle } from "../engine.js";
import type { Fog, Vec3, View } from "../types.js";
import { Daylight } from "./daylight.js";
import { PointLights } from "./lights.js";

/** A large scene is too dear to search in every frame. */
const DRAWS_BETWEEN_SEARCHES = 30;
/** How much of a directional light reaches a particle that faces no way in particular. */
const SHARE_OF_THE_SUN = 0.5;

type GlobalLight = AmbientLight | HemisphereLight | DirectionalLight;

function isGlobalLight(object: Object3D): object is GlobalLight {
  return "isAmbientLight" in object || "isHemisphereLight" in object || "isDirectionalLight" in object;
}

function srgbOf(color: Color): Vec3 {
  const { r, g, b } = color.getRGB({ r: 0, g: 0, b: 0 }, SRGBColorSpace);
  return [Math.min(r, 1), Math.min(g, 1), Math.min(b, 1)];
}

/** What a white surface gives back, in three.js's units. */
function radianceOf(light: GlobalLight): Color {
  const color = "groundColor" in light ? light.color.clone().lerp(light.groundColor, 0.5) : light.color.clone();
  return color.multiplyScalar(light.intensity / Math.PI);
}

function directionTo(light: DirectionalLight): Vector3 {
  const target = new Vector3().setFromMatrixPosition(light.target.matrixWorld);
  return new Vector3().setFromMatrixPosition(light.matrixWorld).sub(target).normalize();
}

export function fogOf({ fog }: Scene): Fog | undefined {
  if (!fog) return undefined;
  const color = srgbOf(fog.color);
  return "density" in fog ? { color, density: fog.density } : { color, start: fog.near, end: fog.far };
}

/** The lights that reach all of a scene, as mizzle's ambient colour and sun. */
export class Lighting {
  #lights: GlobalLight[] = [];
  #helpers: (Daylight | PointLights)[] = [];
  #scene: Scene | undefined;
  #drawsLeft = 0;

  of(scene: Scene, camera: Camera, engine: Mizzle): Pick<View, "ambient" | "sun" | "takesLights"> {
    this.#search(scene);
    const helpers = this.#helpers.filter((helper) => helper.engine === engine && helper.visible && helper.parent);
    const takesLights = helpers.some((helper) => helper instanceof PointLights);
    // Its light is the engine's own with the weather in it. Read back, it would be dimmed twice.
    const followsSky = helpers.some((helper) => helper instanceof Daylight);
    return { takesLights, ...(!followsSky && this.#measure(camera)) };
  }

  #measure(camera: Camera): Pick<View, "ambient" | "sun"> {
    const lights = this.#lights.filter((light) => light.visible && light.layers.test(camera.layers));
    if (this.#lights.length === 0) return {};
    const total = new Color(0, 0, 0);
    let sun: DirectionalLight | undefined;
    for (const light of lights) {
      const isSun = "isDirectionalLight" in light;
      total.add(radianceOf(light).multiplyScalar(isSun ? SHARE_OF_THE_SUN : 1));
      if (isSun && light.intensity > (sun?.intensity ?? 0)) sun = light;
    }
    const ambient = srgbOf(total);
    return sun ? { ambient, sun: { direction: directionTo(sun), light: srgbOf(radianceOf(sun)) } } : { ambient };
  }

  #search(scene: Scene): void {
    if (scene === this.#scene && --this.#drawsLeft > 0) return;
    this.#scene = scene;
    this.#drawsLeft = DRAWS_BETWEEN_SEARCHES;
    this.#lights = [];
    this.#helpers = [];
    scene.traverseVisible((object) => {
      if (isGlobalLight(object)) this.#lights.push(object);
      if (object instanceof Daylight || object instanceof PointLights) this.#helpers.push(object);
    });
  }
}
