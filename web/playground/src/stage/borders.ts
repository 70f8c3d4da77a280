import { BufferGeometry, EllipseCurve, Group, LineBasicMaterial, LineLoop } from "three";
import type { Zone } from "../scene.js";

const CIRCLE = new BufferGeometry().setFromPoints(new EllipseCurve().getPoints(96)).rotateX(Math.PI / 2);
const CHALK = new LineBasicMaterial({ transparent: true, opacity: 0.45, depthWrite: false });
const LIFT = 0.04; // metres

/** A line on the ground around each zone, since some weathers do not show where they end. */
export class Borders extends Group {
  setZones(zones: Zone[]): void {
    this.clear();
    for (const { x, z, radius } of zones) {
      const line = new LineLoop(CIRCLE, CHALK);
      line.position.set(x, LIFT, z);
      line.scale.setScalar(radius);
      this.add(line);
    }
  }
}
