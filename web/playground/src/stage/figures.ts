import type { Shape, Vec3 } from "mizzle";
import { BoxGeometry, ConeGeometry, CylinderGeometry, IcosahedronGeometry, Matrix4, type Mesh } from "three";
import { joined, solid } from "./shapes.js";

const CLOAK = "#c2453a";
const STRAW = "#dcc070";
const WOOD = "#7b5238";

/** A traveller 1.7 m tall, who faces +Z. */
export function traveller(): Mesh {
  const limbs = [-1, 1].flatMap((way) => [
    solid(new CylinderGeometry(0.07, 0.055, 0.6, 6), "#3a3440", [way * 0.1, 0.3, 0]),
    solid(new BoxGeometry(0.12, 0.1, 0.23), "#4a3526", [way * 0.1, 0.05, 0.04]),
    solid(new CylinderGeometry(0.055, 0.075, 0.55, 6).rotateZ(way * 0.26), CLOAK, [way * 0.25, 1.04, 0]),
    solid(new IcosahedronGeometry(0.055), "#e6b892", [way * 0.33, 0.74, 0]),
  ]);
  return joined([
    ...limbs,
    solid(new CylinderGeometry(0.17, 0.29, 0.85, 9).scale(1, 1, 0.8), CLOAK, [0, 0.92, 0]),
    solid(new CylinderGeometry(0.12, 0.19, 0.11, 9), "#ece2cc", [0, 1.36, 0]),
    solid(new IcosahedronGeometry(0.125, 1), "#e6b892", [0, 1.5, 0]),
    solid(new ConeGeometry(0.33, 0.17, 10), STRAW, [0, 1.64, 0]),
    solid(new BoxGeometry(0.28, 0.36, 0.16), "#8a6240", [0, 1.08, -0.22]),
  ]);
}

const FIGURE = traveller().geometry.getAttribute("position").array;

/** The traveller's triangles, for `fx.shape`. */
export function figureShape(feet: Vec3, [east, , south]: Vec3): Shape {
  const pose = new Matrix4().makeRotationY(Math.atan2(east, south)).setPosition(...feet);
  return { vertices: FIGURE, transform: pose.elements };
}

/** What one-shots are aimed at. */
export function strawDummy(): Mesh {
  return joined([
    solid(new CylinderGeometry(0.045, 0.055, 1.4, 6), WOOD, [0, 0.7, 0]),
    solid(new BoxGeometry(0.07, 0.07, 1.1), WOOD, [0, 1.25, 0]),
    solid(new CylinderGeometry(0.21, 0.17, 0.65, 8), STRAW, [0, 1.05, 0]),
    solid(new IcosahedronGeometry(0.15, 1), STRAW, [0, 1.53, 0]),
  ]);
}
