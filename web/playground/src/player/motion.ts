import type { Vec3 } from "mizzle";
import type { Motion } from "../scene.js";

const TARGET: Vec3 = [6, 0, 0];
const LAP_RADIUS = 2.2; // metres
const LAP_SPEED = 1.2; // radians a second
const SWING_SPEED = 5; // radians a second

/** Where the effect is, and the figures that go with it. */
export interface Pose {
  origin: Vec3;
  forward: Vec3;
  target: Vec3;
  feet: Vec3;
  dummy: Vec3 | undefined;
}

/** A one-shot faces its target, and anything else faces away from the first camera. */
export function poseAt(motion: Motion, seconds: number, isOneShot: boolean, target = TARGET): Pose {
  const distance = Math.hypot(target[0], target[2]);
  const still: Pose = {
    origin: [0, 0, 0],
    forward: isOneShot ? [target[0] / distance, 0, target[2] / distance] : [0, 0, -1],
    target,
    feet: [0, 0, 0],
    dummy: isOneShot ? target : undefined,
  };
  if (motion === "circle") {
    const angle = seconds * LAP_SPEED;
    const feet: Vec3 = [Math.cos(angle) * LAP_RADIUS, 0, Math.sin(angle) * LAP_RADIUS];
    return { ...still, origin: feet, feet, forward: [-Math.sin(angle), 0, Math.cos(angle)] };
  }
  if (motion === "swing") {
    const angle = Math.sin(seconds * SWING_SPEED) * 1.9;
    const onBlade = (reach: number): Vec3 => [
      Math.cos(angle) * reach,
      1.2 - Math.sin(angle) * reach * 0.35,
      Math.sin(angle) * reach,
    ];
    return { ...still, origin: onBlade(0.5), target: onBlade(1.7), dummy: undefined };
  }
  return still;
}
