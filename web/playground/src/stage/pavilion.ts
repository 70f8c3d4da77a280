import type { HeightField, Vec3 } from "mizzle";
import { BoxGeometry, type BufferGeometry, ConeGeometry, CylinderGeometry, type Mesh } from "three";
import { joined, solid } from "./shapes.js";

// In metres. It stands where the desktop program's does, so that the gallery's cameras suit both.
const [X, Z] = [-4.5, -4];
const EAVES = 2.6;
const RISE = 1.35;
const ROOF_REACH = 2.3;
const POST_REACH = 1.65;
const COVER_STEP = 0.1;

const TIMBER = "#7b5238";
const STONE = "#a09c92";
const TILES = "#52678a";

export const LANTERN: Vec3 = [X, EAVES - 0.55, Z];

function pyramid(reach: number, rise: number): BufferGeometry {
  return new ConeGeometry(reach * Math.SQRT2, rise, 4).rotateY(Math.PI / 4);
}

/** One of the four sides, about the origin. Two have a rail and a bench. */
function side(hasRail: boolean): BufferGeometry[] {
  const span = 2 * POST_REACH;
  const frame = [
    solid(new BoxGeometry(0.17, EAVES, 0.17), TIMBER, [POST_REACH, EAVES / 2, -POST_REACH]),
    solid(new BoxGeometry(0.32, 0.26, 0.32), STONE, [POST_REACH, 0.13, -POST_REACH]),
    solid(new BoxGeometry(span + 0.6, 0.16, 0.12), TIMBER, [0, EAVES - 0.18, -POST_REACH]),
    ...[-1, 1].map((way) =>
      solid(new BoxGeometry(0.7, 0.08, 0.08).rotateZ(-way * 0.78), TIMBER, [way * 1.38, EAVES - 0.48, -POST_REACH]),
    ),
  ];
  if (!hasRail) return frame;
  return [
    ...frame,
    solid(new BoxGeometry(span, 0.07, 0.1), TIMBER, [0, 0.95, -POST_REACH]),
    solid(new BoxGeometry(span, 0.07, 0.42), "#96694a", [0, 0.46, 0.18 - POST_REACH]),
    ...[-1.1, -0.55, 0, 0.55, 1.1].map((x) => solid(new BoxGeometry(0.06, 0.95, 0.06), TIMBER, [x, 0.47, -POST_REACH])),
  ];
}

export function pavilion(): Mesh {
  const sides = [0, 1, 2, 3].flatMap((turn) => side(turn < 2).map((part) => part.rotateY((turn * Math.PI) / 2)));
  const mesh = joined([
    ...sides,
    solid(new BoxGeometry(3.9, 0.08, 3.9), STONE, [0, 0.04, 0]),
    solid(new BoxGeometry(2 * ROOF_REACH, 0.1, 2 * ROOF_REACH), "#5f3f2c", [0, EAVES - 0.05, 0]),
    solid(pyramid(ROOF_REACH, RISE), TILES, [0, EAVES + RISE / 2, 0]),
    solid(pyramid(0.3, 0.34), "#5f3f2c", [0, EAVES + RISE, 0]),
    solid(new CylinderGeometry(0.012, 0.012, 0.4, 4), "#2b2622", [0, EAVES - 0.25, 0]),
  ]);
  mesh.position.set(X, 0, Z);
  mesh.receiveShadow = true;
  return mesh;
}

/** The roof's heights, with a border below the ground where it ends. */
export function roofCover(): HeightField {
  const half = Math.round(ROOF_REACH / COVER_STEP) + 1;
  const count = 2 * half + 1;
  const heights = Array.from({ length: count * count }, (_, index) => {
    const steps = Math.max(Math.abs((index % count) - half), Math.abs(Math.floor(index / count) - half));
    return steps === half ? -1 : EAVES + RISE * (1 - (steps * COVER_STEP) / ROOF_REACH);
  });
  return {
    heights,
    columns: count,
    rows: count,
    corner: [X - half * COVER_STEP, 0, Z - half * COVER_STEP],
    columnStep: [COVER_STEP, 0, 0],
    rowStep: [0, 0, COVER_STEP],
  };
}
