// What a game gets from npm: the tarball, installed in a new Vite project outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { eventually, launch, openPage, shareOf } from "./support/browser.js";
import { downloadSize } from "./support/size.js";

const web = fileURLToPath(new URL("..", import.meta.url));
const game = mkdtempSync(join(tmpdir(), "mizzle gamé "));
const run = (folder, ...command) => execFileSync(command[0], command.slice(1), { cwd: folder, encoding: "utf8" });
const LOCAL = { host: "127.0.0.1", port: 0 };
let browser;
let vite;

function save(path, contents) {
  mkdirSync(dirname(join(game, path)), { recursive: true });
  // As many editors do.
  writeFileSync(join(game, `${path}~`), contents);
  renameSync(join(game, `${path}~`), join(game, path));
}

const filling = (fields) => `local e = effect {}\nfunction e.draw()\n  fill { ${fields} }\nend\nreturn e\n`;
const picture = (...color) => PNG.sync.write({ width: 1, height: 1, data: Buffer.from([...color, 255]) });

function shows(page, ...color) {
  const isWanted = (...pixel) => pixel.every((value, at) => Math.abs(value - color[at]) < 8);
  return eventually(async () => (await shareOf(page.locator("canvas"), isWanted)) > 0.9, `it showed ${color}`);
}

before(async () => {
  const tarball = join(game, run(web, "npm", "pack", "--silent", "--pack-destination", game).trim());
  cpSync(join(web, "tests/game"), game, { recursive: true });
  save("package.json", '{ "private": true, "type": "module" }');
  const { devDependencies } = JSON.parse(readFileSync(join(web, "package.json")));
  const others = ["vite", "three", "@types/three", "typescript"].map((name) => `${name}@${devDependencies[name]}`);
  run(game, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball, ...others);
  vite = await import(pathToFileURL(join(game, "node_modules/vite/dist/node/index.js")));
  browser = await launch();
});

after(async () => {
  await browser?.close();
  rmSync(game, { recursive: true });
});

test("it is under 2.5 MB gzipped, and names no folder of the machine that built it", () => {
  const size = downloadSize(join(game, "node_modules/mizzle"));
  assert.ok(size <= 2_500_000, `${size} bytes`);
  const module = readFileSync(join(game, "node_modules/mizzle/wasm/mizzle.wasm"), "latin1");
  assert.ok(!module.includes(web.replace(/web.$/, "")) && !module.includes(".cargo"));
});

test("a game passes strict TypeScript, and a mistake in it does not", () => {
  const compilerOptions = { strict: true, noEmit: true, module: "preserve", target: "es2022", types: ["mizzle/pack"] };
  save("tsconfig.json", JSON.stringify({ compilerOptions, files: ["main.ts"] }));
  run(game, "npx", "tsc");
  save("wrong.ts", 'import { Mizzle } from "mizzle"; (await Mizzle.create()).update("1");');
  save("wrong.json", JSON.stringify({ compilerOptions, files: ["wrong.ts"] }));
  assert.throws(() => run(game, "npx", "tsc", "-p", "wrong.json"), { stdout: /wrong.ts.*'number'/ });
});

test("a saved file changes the running game, and an error is in the overlay until it is fixed", async (context) => {
  save("effects/own.lua", filling('color = "#ff0000"'));
  const server = await vite.createServer({ root: game, logLevel: "silent", server: LOCAL });
  context.after(() => server.close());
  await server.listen();
  const page = await openPage(browser, server.resolvedUrls.local[0]);
  await shows(page, 255, 0, 0);
  await page.evaluate(() => Object.assign(window, { hasStayed: true }));

  save("effects/own.lua", filling('color = "#00ff00"'));
  await shows(page, 0, 255, 0);

  save("effects/own.lua", filling('colr = "<img src=x>"'));
  const overlay = page.locator("vite-error-overlay");
  const shown = await overlay.locator(".window").innerText();
  assert.match(shown, /no field `colr`.*did you mean `color`.*own.lua:3.*<img src=x>/s);
  assert.equal(await overlay.locator("img").count(), 0);

  save("assets/new/tile.png", picture(0, 0, 255));
  save("effects/own.lua", filling('texture = texture "new/tile.png"'));
  await overlay.waitFor({ state: "detached" });
  await shows(page, 0, 0, 255);
  // The answer to a fault can come after its mending, and must not cover the game then.
  server.ws.send({ type: "error", err: { plugin: "mizzle", message: "late", stack: "" } });
  save("assets/new/tile.png", picture(255, 0, 255));
  await shows(page, 255, 0, 255);
  assert.equal(await page.evaluate(() => window.hasStayed), true);

  await page.reload();
  await shows(page, 255, 0, 255);
  rmSync(join(game, "assets/new/tile.png"));
  await eventually(async () => (await overlay.count()) === 1, "the missing picture was told of");
  assert.deepEqual(page.faults, []);
  await page.close();
});

test("a build holds the game's effects, and runs from any folder", async (context) => {
  save("effects/own.lua", filling('texture = texture "tïle #1.png"'));
  save("assets/tïle #1.png", picture(0, 255, 255));
  await vite.build({ root: game, logLevel: "silent", build: { outDir: "site/deep/down" } });
  const server = await vite.preview({ root: game, logLevel: "silent", build: { outDir: "site" }, preview: LOCAL });
  context.after(() => server.close());
  const page = await openPage(browser, `${server.resolvedUrls.local[0]}deep/down/`);
  await shows(page, 0, 255, 255);
  assert.deepEqual(page.faults, []);
  await page.close();
  assert.ok(!readdirSync(join(game, "site/deep/down/assets")).some((name) => name.endsWith(".ogg")));
});

test("a game with a mixer finds the bundled sounds and its own, in the dev server and in a build", async (context) => {
  save("loud/assets/own.ogg", readFileSync(join(web, "../sounds/wind.ogg")));
  const sounds = ["hum", "own"].map((name) => `fx:sound("${name}.ogg", { loop = true })`).join(" ");
  save("loud/effects/own.lua", `local e = effect {} function e.init(fx) ${sounds} end return e`);
  save("loud/index.html", '<script type="module" src="./main.js"></script>');
  save(
    "loud/main.js",
    `import pack from "virtual:mizzle-pack"; import { Mizzle } from "mizzle"; import { Mixer } from "mizzle/audio";
    const engine = await Mizzle.create({ pack });
    new Mixer(engine);
    engine.play("own");
    setInterval(() => { engine.update(0.02); window.heard = engine.sounds().length; }, 20);`,
  );
  const options = { root: join(game, "loud"), configFile: join(game, "vite.config.ts"), logLevel: "silent" };
  await vite.build(options);
  const servers = [await vite.preview({ ...options, preview: LOCAL })];
  context.after(() => Promise.all(servers.map((server) => server.close())));
  servers.push(await (await vite.createServer({ ...options, server: LOCAL })).listen());
  for (const server of servers) {
    const page = await openPage(browser, server.resolvedUrls.local[0]);
    await page.waitForFunction(() => window.heard === 2);
    await page.close();
  }
});

test("the dev server runs the package without the plug-in too", async (context) => {
  save("plain.html", readFileSync(join(game, "index.html"), "utf8").replace("main.ts", "plain.ts"));
  const pack = JSON.stringify({ "effects/own.lua": filling('color = "#ffff00"') });
  save("plain.ts", readFileSync(join(game, "main.ts"), "utf8").replace(/^import pack .*/, `const pack = ${pack};`));
  const optimizeDeps = { entries: "plain.html", force: true };
  const server = await vite.createServer({
    root: game,
    configFile: false,
    logLevel: "silent",
    optimizeDeps,
    server: LOCAL,
  });
  context.after(() => server.close());
  await server.listen();
  const page = await openPage(browser, `${server.resolvedUrls.local[0]}plain.html`);
  await shows(page, 255, 255, 0);
  await page.close();
});
