// The package is the desktop's engine: it has the same functions, and gives the same particles.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runDesktop } from "./support/desktop.js";
import { pageTests } from "./support/harness.js";

const test = pageTests();
const pathOf = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const read = (path) => readFileSync(pathOf(path), "utf8");

/** C's functions that the package has no use for, and what it has instead. */
const REPLACED = {
  "a page has no folders: a Folder": ["watch", "pack_add_dir", "pack_add_zip_file", "pack_add_file"],
  "no threads: preload": ["preload_start", "preload_run", "preload_finish"],
  "the memory goes with the instance": ["free", "pack_free"],
  "the same with a part": ["draw", "gl_draw"],
  "event.data": ["event_number", "event_text"],
  "ids() and version": ["name_of", "version_number"],
};

test("it calls every function of the header, and is of the crate's version", async (inPage) => {
  const sources = readdirSync(pathOf("web/src"), { recursive: true }).filter((name) => /(?<!native)\.ts$/.test(name));
  const code = sources.map((name) => read(`web/src/${name}`)).join();
  const declared = [...read("include/mizzle.h").matchAll(/MIZZLE_CALL mizzle_(\w+)\(/g)].map(([, name]) => name);
  const unused = declared.filter((name) => !new RegExp(`_mizzle_${name}\\b`).test(code));
  assert.deepEqual(unused.sort(), Object.values(REPLACED).flat().sort());
  assert.equal(await inPage(async () => (await Mizzle.create()).version), JSON.parse(read("web/package.json")).version);
});

/** The middles of the plain quads that the desktop program draws, and that lie well within the view. */
function quadsOnTheDesktop(name, seed, time) {
  const scene = `--seed ${seed} --time ${time} --camera 0,2,8 --look-at 0,2,0 --fov 55 --size 1280x720 --target 0,0,-6`;
  const dump = JSON.parse(runDesktop(["dump", name, ...scene.split(" ")]));
  const isPlain = (drawn) => drawn.kind === "quad" && !drawn.segments && drawn.texture !== "<function>";
  const isCentred = ({ pivot, facing }) => pivot.every((share) => share === 0.5) && facing !== "ground";
  const isSeen = ({ alpha, pos: [x, y, z] }) => alpha > 0.1 && Math.hypot(x, y - 2) < 0.4 * (8 - z) && z < 6;
  return dump.primitives.filter((drawn) => isPlain(drawn) && isCentred(drawn) && isSeen(drawn)).map(({ pos }) => pos);
}

/** How many of those points are the middle of a quad in the browser, to a thousandth in clip space. */
async function countInTheBrowser([name, seed, time, points]) {
  const engine = await engineWith();
  const camera = cameraOf();
  const view = { ...viewOf(camera), width: 1280, height: 720, focus: [0, 2, 0] };
  engine.setSeed(seed);
  engine.setWeather(name);
  engine.weather.setTarget([0, 0, -6]);
  for (let frame = 0; frame <= time * 60; frame++) {
    engine.triangles(view);
    engine.update(frame ? 1 / 60 : 0);
  }
  const { vertices, indices } = engine.triangles(view);
  const middles = [];
  for (let at = 0; at < indices.length; at += 6) {
    const corners = [...new Set(indices.subarray(at, at + 6))];
    middles.push([0, 1, 3].map((axis) => corners.reduce((sum, corner) => sum + vertices[corner * 14 + axis] / 4, 0)));
  }
  const clip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  return points.filter((point) => {
    const { x, y, w } = new THREE.Vector4(...point).applyMatrix4(clip);
    return middles.some((middle) => Math.hypot(middle[0] - x, middle[1] - y, middle[2] - w) < 1e-3);
  }).length;
}

test("a seed gives the same particles as on the desktop, and another seed gives others", async (inPage) => {
  for (const [name, time] of [
    ["snow", 1],
    ["autumn", 1],
    ["explosion", 0.5],
  ]) {
    const points = quadsOnTheDesktop(name, 7, time);
    assert.ok(points.length >= 20, `${name} has ${points.length}`);
    assert.equal(await inPage(countInTheBrowser, [name, 7, time, points]), points.length, name);
    assert.ok((await inPage(countInTheBrowser, [name, 8, time, points])) < points.length / 4, name);
  }
});
