import { type Camera, Plane, Raycaster, Vector2, Vector3 } from "three";

const GROUND = new Plane(new Vector3(0, 1, 0));
/** A press that moves further is a drag of the camera. */
const SLIP = 5; // pixels

export type Place = { x: number; z: number };

/** Turns a click on the canvas into a place on the ground. */
export class Picker {
  readonly #canvas: HTMLCanvasElement;
  #onPick: ((place: Place) => void) | undefined;

  constructor(canvas: HTMLCanvasElement, camera: Camera) {
    this.#canvas = canvas;
    const pressed = new Vector2();
    canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => pressed.set(offsetX, offsetY));
    canvas.addEventListener("pointerup", ({ offsetX, offsetY }) => {
      if (pressed.distanceTo(new Vector2(offsetX, offsetY)) > SLIP) return;
      const onScreen = new Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
      const caster = new Raycaster();
      caster.setFromCamera(onScreen, camera);
      const hit = caster.ray.intersectPlane(GROUND, new Vector3());
      if (hit) this.#onPick?.(hit);
    });
  }

  /** Undefined stops listening. */
  listen(onPick: ((place: Place) => void) | undefined): void {
    this.#onPick = onPick;
    this.#canvas.classList.toggle("picking", onPick !== undefined);
  }
}
