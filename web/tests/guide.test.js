// Runs the examples of docs/web.md as they are written, since they are the first code that a game copies.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { strToU8, zipSync } from "fflate";
import { createServer } from "vite";
import { pageTests } from "./support/harness.js";

const test = pageTests();
const web = fileURLToPath(new URL("..", import.meta.url));
const guide = readFileSync(join(web, "../docs/web.md"), "utf8");
const blocks = [...guide.matchAll(/^ *```js\n(.*?)^ *```$/gms)].map(({ 1: code, index }) => ({
  code,
  place: `docs/web.md:${guide.slice(0, index).split("\n").length}`,
}));
const isForVite = ({ code }) => code.includes("mizzle/vite");
const OWN = "local e = effect {} function e.draw() quad { pos = vec3(0, 2, 0), size = 1 } end return e";
// Preloading the real storm takes most of half a minute on a software GPU, and drawing.test.js does that.
const LIGHT_STORM = '[weather.storm]\nlayers = [{ effect = "own" }]';

/** The console is where diagnostics go, even those of an engine that a block makes for itself. */
function collectComplaints() {
  window.complaints = [];
  console.warn = console.error = (text) => String(text).startsWith("[vite]") || complaints.push(String(text));
}

/** Defines `run` in the page, which gives a block the variables that it assumes. */
async function defineRun(specifiers) {
  const { Mizzle } = window;
  // page.js makes these global, which would hide a missing import.
  for (const specifier of specifiers) for (const name of Object.keys(await import(specifier))) delete window[name];
  const gl = context({ stencil: true }, 16, 9);
  const renderer = new THREE.WebGLRenderer({ stencil: true });
  renderer.setSize(16, 9);
  const box = (name) => Object.assign(new THREE.Mesh(new THREE.BoxGeometry()), { name });

  window.run = async (code) => {
    const engine = await Mizzle.create({ pack: "effects.zip" });
    const [scene, camera, view] = [new THREE.Scene(), cameraOf(), viewOf()];
    Object.assign(window, { engine, gl, view, scene, camera, renderer, timer: new THREE.Timer(), dt: 1 / 60 });
    Object.assign(window, {
      viewMatrix: view.view,
      projectionMatrix: view.projection,
      // It is a point in a plain game, and an object in a three.js one.
      player: code.includes("mizzle/three") ? new THREE.Object3D() : [0, 0, 0],
      gltf: { scene: new THREE.Group().add(box("Ground"), box("Pond")) },
      server: { seed: 7, time: 5000 },
      shakeCamera() {},
      startOrSteer() {},
    });
    await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));

    // What a block sets up runs only in the next frame, and an update tells of the faults.
    await new Promise(requestAnimationFrame);
    renderer.setAnimationLoop(null);
    engine.update(dt);
    renderer.render(scene, camera);
    engine.update(dt);
    engine.dispose();
    return complaints.splice(0);
  };
}

test("the guide's examples run without a complaint", async (inPage, page) => {
  const plain = blocks.filter((block) => !isForVite(block));
  assert.ok(plain.length > 0, "the guide has no examples");
  const zip = Buffer.from(zipSync({ "effects/own.lua": strToU8(OWN), "effects/pack.toml": strToU8(LIGHT_STORM) }));
  await page.route("**/effects.zip", (route) => route.fulfill({ body: zip }));
  // Vite does not see the blocks, so the browser resolves their imports, by the package's own list.
  const { exports } = JSON.parse(readFileSync(join(web, "package.json")));
  const imports = Object.fromEntries(
    [".", "./three", "./audio"].map((at) => [`mizzle${at.slice(1)}`, exports[at].slice(1)]),
  );
  await page.addScriptTag({ type: "importmap", content: JSON.stringify({ imports }) });
  await inPage(collectComplaints);
  await inPage(defineRun, Object.keys(imports));
  for (const { code, place } of plain) {
    const complaints = await inPage((code) => run(code), code).catch((error) => [error.message]);
    assert.deepEqual({ place, complaints }, { place, complaints: [] });
  }
});

test("the guide's Vite project gets the effects in its folder", async (inPage, page) => {
  const [block, ...others] = blocks.filter(isForVite);
  assert.ok(block && others.length === 0, "the guide should have one example for Vite");
  const [config, main] = block.code.split("// the game\n");
  const game = mkdtempSync(join(tmpdir(), "mizzle-guide-"));
  let server;
  try {
    for (const folder of ["effects", "node_modules"]) mkdirSync(join(game, folder));
    symlinkSync(web, join(game, "node_modules/mizzle"), "junction");
    const files = {
      "package.json": '{ "type": "module" }',
      "vite.config.js": config,
      "index.html": '<link rel="icon" href="data:,">',
      "main.js": `import { Mizzle } from "mizzle";\n${main}\nengine.play("own");\nengine.update(0);`,
      "effects/own.lua": OWN,
    };
    for (const [path, text] of Object.entries(files)) writeFileSync(join(game, path), text);
    const local = { host: "127.0.0.1", port: 0, fs: { allow: [game, web] } };
    server = await createServer({ root: game, logLevel: "error", server: local });
    await server.listen();
    await page.goto(server.resolvedUrls.local[0]);
    await inPage(collectComplaints);
    assert.deepEqual(await inPage(() => import("/main.js").then(() => complaints)), []);
  } finally {
    await server?.close();
    rmSync(game, { recursive: true });
  }
});
