import assert from "node:assert/strict";
import { pageTests } from "./support/harness.js";

const pageTest = pageTests();

function defineHelpers() {
  const round = (value) => Math.round(value * 100) / 100 + 0;
  /** A level square round the origin, whose front is up. */
  const level = (y, half = 5) => ({
    vertices: [-half, y, -half, -half, y, half, half, y, half, half, y, -half],
    indices: [0, 1, 2, 0, 2, 3],
  });
  const tile = () => new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
  const engineOnLand = async (options) => {
    const engine = await engineWith({}, options);
    engine.addScenery(level(0, 100));
    return engine;
  };
  /** The height of the cover at each of these distances east. */
  const roofs = (engine, ...easts) => {
    engine.prepareScenery([0, 0, 0]);
    return easts.map((east) => round(engine.coverAt([east, 0, 0.1])[1]));
  };
  Object.assign(window, { round, level, tile, engineOnLand, roofs });
}

const test = (name, body) =>
  pageTest(name, async (inPage) => {
    await inPage(defineHelpers);
    await body(inPage);
  });

function assertMatches(messages, expected) {
  assert.equal(messages.length, expected.length);
  for (const [index, message] of messages.entries()) assert.match(message, expected[index]);
}

test("scenery gives the ground, roofs and water, until it is removed", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineWith();
    engine.addScenery({ ...level(0), transform: new THREE.Matrix4().makeTranslation(0, 1, 0).elements });
    engine.addScenery({ ...level(2), indices: new Uint16Array(level(2).indices), material: "water" });
    const vertices = new Float32Array([-5, 4, -5, 9, -5, 4, 15, 9, 15, 4, -5, 9]);
    const roof = engine.addScenery({ vertices, stride: 4 });
    engine.addScenery({ vertices: level(9).vertices.slice(0, 9), indices: [] });
    const ready = [engine.isSceneryReady];
    const before = roofs(engine, -1);
    engine.update(0);
    return {
      ready: [...ready, engine.isSceneryReady],
      floors: [9, 3].map((y) => round(engine.surfaceBelow([0, y, 0])[1])),
      indoors: [engine.indoors([0, 3, 0]) > 0.1, engine.indoors(new THREE.Vector3(0, 9, 0))],
      removed: [engine.removeScenery(roof), engine.removeScenery(roof)],
      cover: [...before, ...roofs(engine, -1)],
    };
  });
  assert.deepEqual(seen, {
    ready: [false, true],
    floors: [4, 1],
    indoors: [true, 0],
    removed: [true, false],
    cover: [4, 2],
  });
});

test("particles start on an instance's shape, and follow it", async (inPage) => {
  const { colors, refusal, told } = await inPage(async () => {
    const skin = `local e = effect {}
      e:emitter("dots", { burst = 9, life = 100 }, function(p, fx)
        local pos = point_on(fx.shape)
        quad { pos = pos, size = 1, color = "#ff0000" }
      end)
      return e`;
    const [engine, gl] = [await engineWith({ skin }), context()];
    const instance = engine.play("skin").setOrigin([0, 2, 0]);
    const at = (x) => ({ ...level(2, 0.1), transform: new THREE.Matrix4().makeTranslation(x, 0, 0).elements });
    const colors = [at(-3.7), at(3.7), null].map((shape) => {
      instance.setShape(shape);
      engine.update(0.1);
      clear(gl);
      engine.draw(gl, viewOf());
      return [0.25, 0.5, 0.75].map((x) => pixel(gl, x)[0]).join();
    });
    const refusal = await thrown(() => instance.setShape({ vertices: [0, 0, 0] }));
    instance.kill().setShape(at(0));
    return { colors, refusal, told: engine.told };
  });
  assert.deepEqual([colors, told], [["255,0,0", "0,0,255", "0,255,0"], []]);
  assert.match(refusal, /^MizzleError: 1 vertices do not make whole triangles/);
});

test("bad scenery throws with the cause", async (inPage) => {
  const messages = await inPage(async () => {
    const engine = await engineOnLand({ limits: { triangles: 5, meshTriangles: 9, assetMemoryMib: 1, voices: 2 } });
    const changes = [
      { vertices: [[0, 0, 0]] },
      { vertices: [0, 0] },
      { stride: 2 },
      { indices: [0, 1, -1] },
      { indices: [0, 1, 4] },
      { material: "lava" },
      { transform: [1] },
      {},
      {},
    ];
    const messages = [await thrown(() => engine.addScenery()), await thrown(() => engine.removeScenery("1"))];
    for (const change of changes) messages.push(await thrown(() => engine.addScenery({ ...level(1), ...change })));
    return messages;
  });
  assertMatches(messages, [
    /^TypeError: `vertices` must be a flat array/,
    /^TypeError: `id` must be a whole number/,
    /^TypeError: `vertices` must be a flat array/,
    /^TypeError: `vertices` must have 3 numbers for each vertex/,
    /^TypeError: `stride` must be at least 3/,
    /^TypeError: `indices` must be a whole number/,
    /^MizzleError: a triangle names vertex 4/,
    /^TypeError: `material` must be "solid" or "water", not lava/,
    /^TypeError: `scenery.transform` must be an array of 16/,
    /^nothing/,
    /^MizzleError: .*`triangles` limit of 5/,
  ]);
});

test("three.js's meshes are read however their vertices are stored, and removed together", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineOnLand();
    const corners = [...tile().attributes.position.array];
    const stored = (attribute) => tile().setAttribute("position", attribute);
    const padded = corners.flatMap((value, at) => (at % 3 ? [value * 127] : [9, value * 127]));
    const morphed = tile();
    morphed.morphAttributes.position = [tile().translate(0, 1, 0).attributes.position];
    const meshes = [
      tile(),
      tile().toNonIndexed(),
      stored(new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(new Int8Array(padded), 4), 3, 1, true)),
      stored(
        new THREE.BufferAttribute(
          Int16Array.from(corners, (value) => value * 32767),
          3,
          true,
        ),
      ),
      stored(new THREE.Float16BufferAttribute(corners, 3)),
      morphed,
    ].map((geometry, at) => new THREE.Mesh(geometry).translateX(4 * at));
    meshes[5].morphTargetInfluences[0] = 1;
    const house = new THREE.Group().add(...meshes).translateY(1);
    new THREE.Scene().add(house).translateY(2);
    const added = addScenery(engine, house);
    const seen = [roofs(engine, 0, 4, 8, 12, 16, 20), roofs(engine, 2, 6, 10, 14, 18)];
    added.remove();
    added.remove();
    return [...seen, roofs(engine, 0, 20)];
  });
  assert.deepEqual(seen, [
    [3, 3, 3, 3, 3, 4],
    [0, 0, 0, 0, 0],
    [0, 0],
  ]);
});

test("instanced and batched meshes give each copy that they draw", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineOnLand();
    const at = (x, y) => new THREE.Matrix4().makeTranslation(x, y, 0);
    const instanced = new THREE.InstancedMesh(tile().translate(0, 1, 0), undefined, 4).translateX(4);
    for (const [id, matrix] of [at(0, 1), at(4, 2), at(0, 0), at(8, 3)].entries()) instanced.setMatrixAt(id, matrix);
    instanced.instanceMatrix.array.fill(0, 32, 48);
    instanced.count = 3;
    const batched = new THREE.BatchedMesh(9, 99, 99).translateX(20);
    const [low, high] = [1, 2].map((y) => batched.addGeometry(tile().translate(0, y, 0)));
    for (const [id, geometry] of [low, low, low, high].entries()) {
      batched.setMatrixAt(batched.addInstance(geometry), at(4 * id, 1));
    }
    batched.deleteInstance(1).setVisibleAt(2, false);
    addScenery(engine, new THREE.Group().add(instanced, batched));
    return [roofs(engine, 0, 4, 8, 12), roofs(engine, 20, 24, 28, 32)];
  });
  assert.deepEqual(seen, [
    [0, 2, 3, 0],
    [2, 0, 0, 3],
  ]);
});

test("what is not drawn, or is filtered out, is not scenery, and water is not solid", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineOnLand();
    const at = (x, y, geometry = tile()) => new THREE.Mesh(geometry).translateX(x).translateY(y);
    const halves = [at(0, 2), at(4, 2, tile().toNonIndexed())];
    halves[0].geometry.setDrawRange(3, Infinity);
    halves[1].geometry.setDrawRange(0, 4);
    const [hidden, sky] = [Object.assign(at(8, 2), { visible: false }), Object.assign(at(12, 2), { name: "sky" })];
    const lod = new THREE.LOD().addLevel(at(16, 2), 0).addLevel(at(16, 5), 50);
    const scene = new THREE.Scene().add(...halves, hidden, sky, lod, new Effects(engine), new THREE.Points(tile()));
    addScenery(engine, scene, { filter: ({ name }) => name !== "sky" });
    addScenery(engine, at(20, 2), { material: "water" });
    return [
      roofs(engine, -0.8, 0.8, 3.2, 4.8),
      roofs(engine, 8, 12, 16, 20),
      round(engine.surfaceBelow([20, 9, 0])[1]),
    ];
  });
  assert.deepEqual(seen, [[0, 2, 2, 0], [0, 0, 2, 2], 0]);
});

test("an object that is refused leaves nothing behind", async (inPage) => {
  const [messages, cover] = await inPage(async () => {
    const engine = await engineOnLand({ limits: { triangles: 5 } });
    const roof = (geometry = tile()) => new THREE.Mesh(geometry).translateY(3);
    const flat = tile().setAttribute("position", new THREE.Float32BufferAttribute(8, 2));
    const mistakes = [
      [{ scene: roof() }],
      [roof(), "water"],
      [roof(), { material: "lava" }],
      [roof().add(roof(flat))],
      [roof(tile().setIndex([0, 1, 7]))],
      [roof().add(roof())],
    ];
    const messages = [];
    for (const mistake of mistakes) messages.push(await thrown(() => addScenery(engine, ...mistake)));
    return [messages, roofs(engine, 0)];
  });
  assertMatches(messages, [
    /^TypeError: `object` must be an Object3D/,
    /^TypeError: `options` must be an object/,
    /^TypeError: `material` must be/,
    /^TypeError: the positions of the mesh/,
    /^TypeError: .*names vertex 7, and it has 4/,
    /^MizzleError: .*`triangles` limit of 5/,
  ]);
  assert.deepEqual(cover, [0]);
});
