// The scenery is plain solids with a colour in their vertices, joined so that each group is one draw call.

import type { Vec3 } from "mizzle";
import { type BufferGeometry, Color, Float32BufferAttribute, Mesh, MeshLambertMaterial } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export const MATTE = new MeshLambertMaterial({ vertexColors: true });

/** A faceted solid of one colour, moved into place. */
export function solid(shape: BufferGeometry, color: Color | string, place: Vec3): BufferGeometry {
  const faceted = shape.index ? shape.toNonIndexed() : shape;
  const rgb = new Color(color).toArray();
  const colors = Array.from({ length: faceted.getAttribute("position").count }, () => rgb).flat();
  faceted.setAttribute("color", new Float32BufferAttribute(colors, 3));
  faceted.computeVertexNormals();
  return faceted.translate(...place);
}

export function joined(solids: BufferGeometry[]): Mesh {
  const mesh = new Mesh(mergeGeometries(solids), MATTE);
  mesh.castShadow = true;
  return mesh;
}
