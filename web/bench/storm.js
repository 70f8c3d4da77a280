// The page's time for a storm's frames: the update and the draw, but not the GPU's own work.

import { fileURLToPath } from "node:url";
import { launch, openPage } from "../tests/support/browser.js";
import { serve } from "../tests/support/harness.js";
import { downloadSize } from "../tests/support/size.js";

async function measure({ names, isPreloaded, webgl, asTriangles }) {
  const FRAMES = 200;
  const engine = await engineWith({}, { webgl });
  const gl = context({}, 320, 180);
  const view = { ...viewOf(), width: 320, height: 180 };
  // Every call is made, but with no triangles, which in software would crowd the page off its core.
  const draw = gl.drawElementsInstanced.bind(gl);
  gl.drawElementsInstanced = (mode, _count, kind, start, instances) => draw(mode, 0, kind, start, instances);
  const timed = (work) => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
  const rest = async () => {
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    await new Promise(requestAnimationFrame);
  };
  const preload = timed(() => isPreloaded && names.map((name) => engine.preload(name)));
  do {
    engine.draw(gl, view);
    await rest();
  } while (engine.shadersPending(gl) > 0);

  const frame = () => {
    engine.update(1 / 60);
    if (asTriangles) engine.triangles(view);
    else engine.draw(gl, view);
  };
  const first = timed(() => {
    engine.setWeather(names[0]);
    for (const name of names.slice(1)) engine.play(name);
    frame();
  });
  const median = async (between) => {
    const times = [];
    while (times.length < 2 * FRAMES) {
      await between();
      times.push(timed(frame));
    }
    return times.slice(FRAMES).sort((a, b) => a - b)[FRAMES / 2];
  };
  const paced = await median(rest);
  return { preload, first, paced, running: await median(() => gl.getError()) };
}

const storm = { names: ["storm"], isPreloaded: true, webgl: {} };
const CASES = {
  storm: storm,
  "storm and atmosphere": { ...storm, names: ["storm", "atmosphere"] },
  "storm, not preloaded": { ...storm, isPreloaded: false },
  "storm, trackState off": { ...storm, webgl: { trackState: false } },
  "storm as triangles": { ...storm, asTriangles: true },
};

// With these headers the page's clock counts in 5 µs, and not in 100.
const server = await serve({
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
});
const browser = await launch();
console.log(
  "| Milliseconds | Preload | First frame | Later, back to back | Later, 60 a second |\n|---|--:|--:|--:|--:|",
);
for (const [name, options] of Object.entries(CASES)) {
  const page = await openPage(browser, server.url);
  const { preload, first, paced, running } = await page.evaluate(measure, options);
  console.log(
    `| ${name} | ${preload.toFixed(0)} | ${first.toFixed(1)} | ${running.toFixed(2)} | ${paced.toFixed(2)} |`,
  );
  await page.close();
}
await Promise.all([browser.close(), server.close()]);

const bytes = downloadSize(fileURLToPath(new URL("..", import.meta.url)));
console.log(`\nThe module and all the JavaScript, gzipped: ${(bytes / 1e6).toFixed(2)} MB`);
