import {
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  IcosahedronGeometry,
  MathUtils,
  Mesh,
  RingGeometry,
} from "three";
import { ImprovedNoise } from "three/addons/math/ImprovedNoise.js";
import { joined, MATTE, solid } from "./shapes.js";

const REACH = 400; // metres
const BARK = "#62452f";

/** The same land on every visit. */
function between(least: number, most: number): number {
  return MathUtils.lerp(least, most, MathUtils.seededRandom());
}

function mix(from: string, to: string, share: number): Color {
  return new Color(from).lerp(new Color(to), MathUtils.clamp(share, 0, 1));
}

/** So many of a thing, at these distances from the middle. */
function scatter(
  count: number,
  [near, far]: [number, number],
  make: (x: number, z: number) => BufferGeometry[],
): BufferGeometry[] {
  return Array.from({ length: count }, (_, index) => {
    const angle = ((index + between(0, 1)) / count) * 2 * Math.PI;
    const distance = between(near, far);
    return make(Math.cos(angle) * distance, Math.sin(angle) * distance);
  }).flat();
}

/** Flat, as the engine's ground is, with its vertices closest together in the middle. */
function ground(): Mesh {
  const disc = new RingGeometry(0, 1, 56, 30).rotateX(-Math.PI / 2);
  const points = disc.getAttribute("position");
  const noise = new ImprovedNoise();
  const colors: number[] = [];
  for (let index = 0; index < points.count; index++) {
    const out = Math.hypot(points.getX(index), points.getZ(index));
    const stretch = 14 + REACH * out ** 4;
    const x = points.getX(index) * stretch;
    const z = points.getZ(index) * stretch;
    points.setXYZ(index, x, 0, z);
    const patches = noise.noise(x * 0.22, 0.5, z * 0.22) + 0.5 * noise.noise(x * 0.7, 3.5, z * 0.7);
    const wear = 1 - MathUtils.smoothstep(Math.hypot(x, z) + patches, 0.9, 2.6);
    const grass = mix("#4f7a3c", "#76964a", 0.5 + patches * 0.8);
    colors.push(...grass.lerp(new Color("#8f7d5a"), wear * 0.9).toArray());
  }
  disc.setAttribute("color", new Float32BufferAttribute(colors, 3));
  const mesh = new Mesh(disc, MATTE);
  mesh.receiveShadow = true;
  return mesh;
}

function pine(x: number, z: number, height = between(4.5, 8.5)): BufferGeometry[] {
  const needles = mix("#28523a", "#44703f", between(0, 1));
  const tiers = [0, 1, 2].map((tier) => {
    const cone = new ConeGeometry(height * (0.25 - tier * 0.06), height * 0.42, 7).rotateY(between(0, 1));
    return solid(cone, needles, [x, height * (0.37 + tier * 0.21), z]);
  });
  return [solid(new CylinderGeometry(0.14, 0.2, height * 0.2, 5, 1, true), BARK, [x, height * 0.1, z]), ...tiers];
}

function oak(x: number, z: number): BufferGeometry[] {
  const boughs = [0, 1, 2, 3, 4].map((bough) => {
    const leaves = mix("#4a7f3a", "#739f45", between(0, 1));
    const place = [x + Math.cos(bough * 1.26) * 1.05, between(2.9, 3.6), z + Math.sin(bough * 1.26) * 1.05] as const;
    return solid(new IcosahedronGeometry(between(0.95, 1.25), 1), leaves, [...place]);
  });
  return [
    solid(new CylinderGeometry(0.17, 0.3, 3, 7), BARK, [x, 1.5, z]),
    solid(new IcosahedronGeometry(1.35, 1), "#6b9a43", [x, 4.2, z]),
    ...boughs,
  ];
}

function rock(x: number, z: number): BufferGeometry[] {
  const size = between(0.18, 0.55);
  const stone = new IcosahedronGeometry(size).rotateX(between(0, 3)).scale(1.3, 0.75, 1);
  return [solid(stone, mix("#7d7f80", "#a3a196", between(0, 1)), [x, size * 0.25, z])];
}

function tuft(x: number, z: number): BufferGeometry[] {
  const green = mix("#5f8f40", "#93b055", between(0, 1));
  return [-0.45, 0, 0.45].map((lean) => {
    const blade = new ConeGeometry(0.022, between(0.14, 0.28), 3, 1, true).translate(0, 0.08, 0);
    return solid(blade.rotateZ(lean).rotateY(between(0, 3)), green, [x - lean * 0.08, 0, z]);
  });
}

function hill(x: number, z: number): BufferGeometry[] {
  const dome = new IcosahedronGeometry(1, 1).rotateY(between(0, 3)).scale(between(28, 48), between(9, 21), 34);
  return [solid(dome, "#47684c", [x, -2, z])];
}

function steppingStone(step: number): BufferGeometry {
  const slab = new CylinderGeometry(0.27, 0.3, 0.05, 6).rotateY(between(0, 1));
  return solid(slab, "#a09c92", [-1.3 - step * 0.62, 0.01, -0.2 - step * 0.1 - step ** 2 * 0.05]);
}

export function land(): Mesh[] {
  MathUtils.seededRandom(7);
  const near = joined([
    ...oak(4.6, -5.5),
    ...pine(-10.5, -9.5, 6.5),
    ...pine(-13, -6, 5),
    ...pine(10.5, -12, 7),
    ...scatter(14, [8.5, 18], rock),
    ...[0, 1, 2, 3, 4].map(steppingStone),
  ]);
  const rest = joined([
    ...scatter(130, [2.4, 13], tuft),
    ...scatter(70, [27, 62], pine),
    ...scatter(20, [115, 170], hill),
  ]);
  rest.castShadow = false;
  return [near, rest, ground()];
}
