import {
  BackSide,
  type BatchedMesh,
  type InstancedMesh,
  type LOD,
  Matrix4,
  type Mesh,
  type Object3D,
  Vector3,
} from "three";
import type { Mizzle } from "../engine.js";
import type { Scenery, Shape } from "../types.js";

export interface SceneryOptions {
  /** Solid by default. */
  material?: Scenery["material"];
  /** Returns false for an object to leave out, with all its children: a sky, or a character. */
  filter?: ((object: Object3D) => boolean) | undefined;
}

/** The parts that `addScenery` made of an object. */
export interface AddedScenery {
  /** Takes them all out of the level. A second call does nothing. */
  remove(): void;
}

/** Of indices, or of vertices if there are none. */
interface Range {
  start: number;
  count: number;
}

// three.js's own flags, unlike `instanceof`, also hold for an object from another copy of three.js.
const isMesh = (object: Object3D): object is Mesh => "isMesh" in object;
const isLod = (object: Object3D): object is LOD => "isLOD" in object;
const isInstanced = (mesh: Mesh): mesh is InstancedMesh => "isInstancedMesh" in mesh;
const isBatched = (mesh: Mesh): mesh is BatchedMesh => "isBatchedMesh" in mesh;

function* meshesOf(object: Object3D, filter: SceneryOptions["filter"]): Generator<Mesh> {
  if (filter && !filter(object)) return;
  // Only its own shader knows where the copies of an `InstancedBufferGeometry` are.
  if (isMesh(object) && !("isInstancedBufferGeometry" in object.geometry)) yield object;
  const levels = isLod(object) ? object.levels.map((level) => level.object) : [];
  for (const child of object.children) {
    // The camera decides which level is visible, so take the most detailed.
    if (levels.includes(child) ? child === levels[0] : child.visible) yield* meshesOf(child, filter);
  }
}

/** The whole triangles in a range, in the mesh's own space, with only the vertices that they use. */
function trianglesOf(mesh: Mesh, { start, count }: Range): Shape | undefined {
  const { index, attributes } = mesh.geometry;
  const { position } = attributes;
  if (!position) return undefined;
  if ("isGLBufferAttribute" in position || position.itemSize < 3) {
    throw new TypeError(`the positions of the mesh "${mesh.name}" must be in an array, with three numbers each`);
  }
  const first = Math.max(start, 0);
  const length = 3 * Math.floor((Math.min(start + count, (index ?? position).count) - first) / 3);
  if (!(length > 0)) return undefined;

  const isInsideOut = [mesh.material].flat().every(({ side }) => side === BackSide);
  const [indices, places, point] = [new Uint32Array(length), new Map<number, number>(), new Vector3()];
  const vertices: number[] = [];
  for (let corner = 0; corner < length; corner++) {
    const vertex = index ? index.getX(first + corner) : first + corner;
    let place = index ? places.get(vertex) : undefined;
    if (place === undefined) {
      if (vertex >= position.count) {
        throw new TypeError(`the mesh "${mesh.name}" names vertex ${vertex}, and it has ${position.count}`);
      }
      place = vertices.length / 3;
      if (index) places.set(vertex, place);
      // It undoes interleaving and quantisation, and applies morphs and bones.
      mesh.getVertexPosition(vertex, point);
      vertices.push(point.x, point.y, point.z);
    }
    indices[corner] = place;
  }
  return { vertices: new Float32Array(vertices), indices: isInsideOut ? indices.reverse() : indices };
}

function* batchedCopiesOf(mesh: BatchedMesh): Generator<[Shape | undefined, Matrix4]> {
  if (!("instanceCount" in mesh)) throw new TypeError("this version of three.js cannot list a BatchedMesh's instances");
  const shapes = new Map<number, Shape | undefined>();
  for (let id = 0, left = mesh.instanceCount; left > 0 && id < mesh.maxInstanceCount; id++) {
    let geometry: number;
    try {
      geometry = mesh.getGeometryIdAt(id);
    } catch {
      // It has been deleted, which three.js tells in no other way.
      continue;
    }
    left--;
    if (!mesh.getVisibleAt(id)) continue;
    if (!shapes.has(geometry)) shapes.set(geometry, trianglesOf(mesh, mesh.getGeometryRangeAt(geometry) as Range));
    yield [shapes.get(geometry), mesh.getMatrixAt(id, new Matrix4())];
  }
}

/** What a mesh draws, each with its place in the mesh's space. */
function* copiesOf(mesh: Mesh): Generator<[Shape | undefined, Matrix4]> {
  if (isBatched(mesh)) return yield* batchedCopiesOf(mesh);
  const shape = trianglesOf(mesh, mesh.geometry.drawRange);
  if (!isInstanced(mesh)) return yield [shape, new Matrix4()];
  for (let id = 0; id < Math.min(mesh.count, mesh.instanceMatrix.count); id++) {
    const matrix = new Matrix4();
    mesh.getMatrixAt(id, matrix);
    yield [shape, matrix];
  }
}

/**
 * Adds an object's meshes to the level, as they stand now. Its hidden children are left out. If any mesh is refused, it
 * throws, and none is added.
 */
export function addScenery(engine: Mizzle, object: Object3D, options: SceneryOptions = {}): AddedScenery {
  if (!object?.isObject3D) throw new TypeError("`object` must be an Object3D, such as a mesh or a glTF's `scene`");
  if (typeof options !== "object" || options === null) {
    throw new TypeError('`options` must be an object, such as { material: "water" }');
  }
  const { material, filter } = options;
  if (filter !== undefined && typeof filter !== "function") throw new TypeError("`filter` must be a function");
  object.updateWorldMatrix(true, false);
  // Only this one also brings a skinned mesh's bind matrix up to date.
  object.updateMatrixWorld(true);

  const ids: number[] = [];
  const remove = (): void => {
    for (const id of ids.splice(0)) engine.removeScenery(id);
  };
  try {
    for (const mesh of meshesOf(object, filter)) {
      for (const [shape, matrix] of copiesOf(mesh)) {
        const transform = matrix.premultiply(mesh.matrixWorld).elements;
        // Games hide an instance by scaling it to nothing, and mizzle would take all zeros for no transform.
        const isShown = transform.slice(0, 12).some((value) => value !== 0);
        if (shape && isShown) ids.push(engine.addScenery({ ...shape, transform, material }));
      }
    }
  } catch (error) {
    remove();
    throw error;
  }
  return { remove };
}
