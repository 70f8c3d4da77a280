import assert from "node:assert/strict";
import { strToU8, zipSync } from "fflate";
import { pageTests } from "./support/harness.js";

const test = pageTests();

const PROBE = `
  local e = effect { about = "Tells what it knows", params = {
    n = { default = 1, min = 0, max = 9, about = "A number" }, on = false, v = vec3(0, 0, 0), tint = "#ff0000",
    word = { choices = { "a", "b" } },
  } }
  function e.update(fx)
    fx:signal("n", fx.params.n)
    fx:event("state", {
      params = { fx.params.n, fx.params.on, fx.params.v, fx.params.word }, tint = "#00ff00", text = "é \\"</b>\\n",
      origin = fx.origin, forward = fx.forward, up = fx.up, target = fx.target, scale = fx.scale,
      intensity = fx.intensity,
    })
  end
  return e`;

test("a script hears what the game sets, and the game hears its events", async (inPage) => {
  const heard = await inPage(async (probe) => {
    const space = { east: [5, 0, 0], up: [0, -5, 0], south: [0, 0, -5] };
    const engine = await engineWith({ probe }, { space });
    const instance = engine
      .play("probe")
      .setOrigin([5, -10, -15])
      .setTarget(new THREE.Vector3(10, 0, 0));
    instance
      .setForward([1, 0, 0])
      .setUp([0, 0, -1])
      .setScale(2)
      .setIntensity(3)
      .setOpacity(0.5)
      .setSeed(2n ** 63n);
    instance.setParam("n", 4).setParam("on", true).setParam("v", [1, 2, 3]).setParam("word", "b");
    let heard;
    let last;
    engine.addEventListener("event", (event) => {
      last = event;
      const { name, effect, data } = event;
      heard ??= { name, effect, data, isOurs: event.instance.handle === instance.handle };
      heard.read ??= [event.vector("origin"), event.color("tint"), event.vector("missing")];
    });
    engine.update(0);
    const first = last;
    heard.asked = [engine.signal("n"), instance.signal("n"), instance.param("word"), instance.seed === 2n ** 63n];
    instance.resetParams().setTransform(new THREE.Matrix4().makeTranslation(50, 0, 0).elements);
    engine.update(0.1);
    heard.later = [last.data.params[0], last.data.origin.map(Math.abs), await thrown(() => first.vector("origin"))];
    return JSON.parse(JSON.stringify(heard));
  }, PROBE);
  assert.deepEqual(heard, {
    name: "state",
    effect: "probe",
    isOurs: true,
    data: {
      params: [4, true, [1, 2, 3], "b"],
      tint: "#00ff00",
      text: 'é "</b>\n',
      origin: [1, 2, 3],
      forward: [1, 0, 0],
      up: [0, 0, 1],
      target: [2, 0, 0],
      scale: 2,
      intensity: 3,
    },
    read: [[5, -10, -15], [0, 1, 0], null],
    asked: [2, 2, "b", true],
    later: [1, [10, 0, 0], "MizzleError: an event's vectors must be read before the next update; `data` keeps"],
  });
});

test("the lists fill a menu", async (inPage) => {
  const menu = await inPage(async (probe) => {
    const engine = await engineWith({ probe });
    engine.setWeather(161);
    return {
      has: [engine.effects().includes("probe"), engine.weathers().includes("storm"), engine.info("storm").isWeather],
      names: [engine.ids().get(162), engine.ids().get(299), engine.weatherName],
      info: engine.info("probe"),
    };
  }, PROBE);
  assert.deepEqual(menu.has, [true, true, true]);
  assert.deepEqual(menu.names, ["ef_snow", "", "ef_rain"]);
  assert.deepEqual(menu.info, {
    isWeather: false,
    about: "Tells what it knows",
    duration: Infinity,
    params: [
      { kind: "number", name: "n", about: "A number", value: 1, min: 0, max: 9 },
      { kind: "boolean", name: "on", about: "", value: false },
      { kind: "color", name: "tint", about: "", value: [1, 0, 0] },
      { kind: "vector", name: "v", about: "", value: [0, 0, 0] },
      { kind: "choice", name: "word", about: "", value: "a", choices: ["a", "b"] },
    ],
  });
});

test("an instance keeps its own time, and is harmless once it has ended", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineWith();
    const [slow, late, short, stopped, killed] = Array.from({ length: 5 }, () => engine.play("campfire"));
    engine.update(0);
    slow.setSpeed(0.5);
    late.skip(10);
    short.setDuration(0.1);
    stopped.stop();
    killed.kill();
    engine.update(0.25);
    const ages = [slow.age, late.age];
    engine.skip(30);
    engine.update(0);
    killed.setOrigin([1, 2, 3]).setParam("anything", 1).stop();
    return [ages, [slow, short, stopped, killed].map((each) => each.isPlaying), killed.param("anything")];
  });
  assert.deepEqual(seen, [[0.125, 10.25], [true, false, false, false], undefined]);
});

test("killAll ends every instance and the weather", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineWith();
    const fire = engine.play("campfire");
    engine.setWeather("rain");
    engine.update(0.1);
    engine.killAll();
    engine.update(0.1);
    return [fire.isPlaying, engine.weatherName, engine.stats()];
  });
  assert.deepEqual(seen, [false, null, []]);
});

test("the limits on overdraw and on all scripts' memory are taken", async (inPage) => {
  const [usual, thinned, stopped] = await inPage(async () => {
    const own = `local e = effect {}
      function e.init(fx) fx.state.kept = string.rep("x", 4e6) end
      e:emitter("sheets", { burst = 40, life = 100 }, function(p) quad { pos = vec3(0, 2, 0), size = 50 } end)
      return e`;
    const toldWith = async (limits) => {
      const engine = await engineWith({ own }, { limits });
      engine.play("own");
      for (let frame = 0; frame < 3; frame++) {
        engine.update(0.1);
        engine.triangles({ ...viewOf(), width: 160, height: 90 });
      }
      engine.update(0);
      return engine.told.map(({ message }) => message).join();
    };
    return [await toldWith({}), await toldWith({ overdraw: 4 }), await toldWith({ totalScriptMemoryMib: 2 })];
  });
  assert.equal(usual, "");
  assert.match(thinned, /`overdraw` limit of 4/);
  assert.match(stopped, /`total_script_memory` limit of 2/);
});

test("the game gives the ground, the roofs and the wind", async (inPage) => {
  const seen = await inPage(async () => {
    const engine = await engineWith();
    const grid = { columns: 2, rows: 2, corner: [0, 0, 0], columnStep: [4, 0, 0], rowStep: [0, 0, 4] };
    const heights = () => [engine.groundAt([2, 0, 2])[1], engine.coverAt([2, 0, 2])[1]];
    const seen = [];
    engine.setGround({ ...grid, heights: [0, 2, 0, 2] });
    engine.setCover({ ...grid, heights: new Float32Array(4).fill(5) });
    seen.push(heights());
    engine.updateGround({ column: 0, row: 0, columns: 1, rows: 2, heights: [2, 2] });
    engine.updateCover({ column: 0, row: 0, columns: 2, rows: 2, heights: [7, 7, 7, 7] });
    seen.push(heights());
    engine.shiftOrigin([0, 1, 0]);
    seen.push(heights());

    const gat = new DataView(new ArrayBuffer(14 + 4 * 20));
    new Uint8Array(gat.buffer).set([...new TextEncoder().encode("GRAT"), 1, 2, 2, 0, 0, 0, 2]);
    for (let corner = 0; corner < 16; corner++) gat.setFloat32(14 + 20 * (corner >> 2) + 4 * (corner & 3), -15, true);
    engine.setCover(null);
    engine.setGroundFromGat(gat);
    seen.push(engine.groundAt([0, 0, 0])[1]);

    engine.setWind([3, 0, 0]);
    engine.update(0.1);
    seen.push(engine.wind[0]);
    engine.setWind(null);
    engine.skip(60);
    return [...seen, engine.wind[0]];
  });
  assert.deepEqual(seen, [[1, 5], [2, 7], [1, 6], 3, 3, 0]);
});

test("a wrong argument throws with the cause, and the engine plays on", async (inPage) => {
  const [messages, isPlaying] = await inPage(async () => {
    const engine = await engineWith();
    const rain = engine.play("rain");
    const grid = { columns: 9, rows: 9, corner: [0, 0, 0], columnStep: [1, 0, 0], rowStep: [0, 0, 1] };
    const mistakes = [
      () => engine.play("rian"),
      () => engine.play(),
      () => engine.setWeather(-1),
      () => engine.update(undefined),
      () => rain.setOrigin([0, NaN, 0]),
      () => rain.setOrigin([0, 0]),
      () => rain.setParam("sped", 1),
      () => rain.setGroup(32),
      () => engine.setGround({ ...grid, heights: [1] }),
      () => engine.setGroundFromGat(new Uint8Array(3)),
      () => engine.draw(document.createElement("canvas").getContext("webgl")),
      () => engine.draw(context(), { view: viewOf().view }),
      () => engine.draw(context(), {}, { depth: {} }),
      () => engine.triangles({}),
      () => engine.triangles({ width: 9, height: 9, layers: [1n, 2] }),
      () =>
        engine.triangles({
          width: 9,
          height: 9,
          get fog() {
            throw new RangeError("the game's own");
          },
        }),
      () => Mizzle.create({ space: { east: [1, 0, 0], up: [1, 0, 0], south: [0, 0, 1] } }),
    ];
    const messages = [];
    for (const mistake of mistakes) messages.push(await thrown(mistake));
    engine.update(0.1);
    const { isPlaying } = rain;
    engine.dispose();
    engine.dispose();
    return [[...messages, await thrown(() => rain.stop())], isPlaying];
  });
  const expected = [
    /^MizzleError: .*`rian`.*`rain`/s,
    /^TypeError: `name` must be a string/,
    /^TypeError: `id` must be a whole number/,
    /^TypeError: `dt` must be a finite number, not undefined/,
    /^TypeError: `origin` must be a finite number, not NaN/,
    /^TypeError: `origin` must be an array of 3 numbers/,
    /^MizzleError: .*`sped`/,
    /^TypeError: `group` must be a whole number from 0 to 31/,
    /^TypeError: .*need 81 `heights`, not 1/,
    /^MizzleError: .*gat/i,
    /^TypeError: `gl` must be a WebGL2 context/,
    /^TypeError: a view needs both/,
    /^TypeError: `depth` must be a WebGLTexture/,
    /^TypeError: `view.width`/,
    /^TypeError: `view.fromLayer`/,
    /^RangeError: the game's own/,
    /^MizzleError: .*right angles/,
    /^MizzleError: the engine has been disposed of/,
  ];
  assert.equal(messages.length, expected.length);
  for (const [index, message] of messages.entries()) assert.match(message, expected[index]);
  assert.ok(isPlaying);
});

test("a pack is a zip, its address, files by name or a stack of those", async (inPage, page) => {
  const script = (about) => `return effect { about = "${about}" }`;
  const zip = zipSync({ "my pack/effects/own.lua": strToU8(`\ufeff${script("zip")}\r\n`) });
  await page.route("**/effects.zip", (route) => route.fulfill({ body: Buffer.from(zip) }));
  await page.route("**/own.lua", (route) => route.fulfill({ body: script("fetched") }));
  await page.route("**/page.zip", (route) => route.fulfill({ body: "<!doctype html>" }));
  const [abouts, bare, refusals] = await inPage(
    async ([bytes, text]) => {
      const zip = new Uint8Array(bytes);
      const named = (file) => ({ "effects/own.lua": file });
      const packs = ["effects.zip", zip, zip.buffer, new Blob([zip]), named(text), [zip, named(new Blob([text]))]];
      packs.push(named(new URL("own.lua", location.href)));
      const about = async (pack) => (await Mizzle.create({ pack })).info("own").about;
      const wrong = ["gone.zip", "page.zip", zip.subarray(0, 60), 7, named(7)];
      return [
        await Promise.all(packs.map(about)),
        (await Mizzle.create({ pack: zip, bundled: false })).effects(),
        await Promise.all(wrong.map((pack) => thrown(() => about(pack)))),
      ];
    },
    [[...zip], script("text")],
  );
  assert.deepEqual(abouts, ["zip", "zip", "zip", "zip", "text", "text", "fetched"]);
  assert.deepEqual(bare, ["own"]);
  assert.match(refusals[0], /gone.zip: the server answered 404/);
  assert.match(refusals[1], /^MizzleError: page.zip: .*zip/);
  assert.match(refusals[2], /^MizzleError: the pack: .*zip/);
  assert.match(refusals[3], /^TypeError: `pack` must be/);
  assert.match(refusals[4], /^TypeError: `effects\/own.lua` must be/);
});

test("a change in a folder plays at once, and a fault stands until it is fixed", async (inPage) => {
  const { colors, problems, told } = await inPage(async () => {
    const engine = await engineWith({ own: square('color = "#ff0000"') });
    const gl = context();
    engine.play("own");
    const seen = { colors: [], problems: [], told: engine.told };
    for (const fields of ['color = "#00ff00"', 'colr = "#ffffff"', 'color = "#0000ff"']) {
      engine.update(0.1);
      engine.folder.set("effects/own.lua", square(fields));
      engine.update(0);
      clear(gl);
      engine.draw(gl, viewOf());
      seen.colors.push(pixel(gl).join());
      seen.problems.push(engine.problems().length);
    }
    return seen;
  });
  assert.deepEqual(colors, ["0,255,0", "0,255,0", "0,0,255"]);
  assert.deepEqual(problems, [0, 1, 0]);
  assert.deepEqual(
    told.map(({ severity, file, line, hint }) => [severity, file, line, hint]),
    [["error", "effects/own.lua", 3, "did you mean `color`?"]],
  );
});

test("a diagnostic that nobody takes goes to the console", async (inPage, page) => {
  const logged = page.waitForEvent("console", (message) => message.text().includes("hello"));
  await inPage(async () => {
    const engine = await Mizzle.create({ pack: { "effects/own.lua": "print('hello') return effect {}" } });
    engine.play("own");
    engine.update(0);
  });
  assert.match((await logged).text(), /^effects\/own.lua:1: hello/);
});

test("triangles come with their textures once", async (inPage) => {
  const seen = await inPage(async () => {
    const script = `local e = effect {}
      function e.draw() quad { space = "screen", pos = vec2(30, 20), size = 20, color = "#ff8000", blend = "add",
        texture = texture "glow.png" } end
      return e`;
    const engine = await engineWith({ own: script });
    const view = { width: 100, height: 100 };
    engine.play("own");
    engine.update(0);
    const list = engine.triangles(view);
    const [texture] = list.newTextures;
    const [level] = texture.levels;
    const seen = {
      counts: [list.vertices.length, list.indices.length, level.pixels.length / (level.width * level.height)],
      batch: { ...list.batches[0], texture: list.batches[0].texture === texture.id },
      red: list.vertices[6],
      again: engine.triangles(view).newTextures.length,
    };
    engine.forgetTextures();
    seen.forgotten = engine.triangles(view).newTextures.length;
    const { vertices, depths, batches } = engine.trianglesInPixels(view);
    seen.columns = [...new Set(vertices.filter((_, slot) => slot % 5 === 0).map(Math.round))].sort();
    seen.pixelCounts = [depths.length, batches[0].vertexCount, batches[0].blend];
    return seen;
  });
  assert.deepEqual(seen, {
    counts: [4 * 14, 6, 4],
    batch: { texture: true, firstIndex: 0, indexCount: 6, blend: "add", depthTest: false, isSolid: false },
    red: 1,
    again: 0,
    forgotten: 1,
    columns: [20, 40],
    pixelCounts: [8, 4, "add"],
  });
});

test("a script that does not load is told of before the exception", async (inPage) => {
  const [message, told] = await inPage(async () => {
    const engine = await engineWith({ own: "return effect { abut = 1 }" });
    return [await thrown(() => engine.info("own")), engine.told.map(({ hint }) => hint)];
  });
  assert.equal(message, "MizzleError: `own` does not load");
  assert.deepEqual(told, ["did you mean `about`?"]);
});

test("the module can come from another address, and a page in its place is named", async (inPage) => {
  const [hasRain, message] = await inPage(async () => [
    (await Mizzle.create({ wasm: "/wasm/mizzle.wasm" })).effects().includes("rain"),
    await thrown(() => Mizzle.create({ wasm: "index.html" })),
  ]);
  assert.ok(hasRain);
  assert.match(message, /^MizzleError: cannot compile index.html .*`wasm` option/);
});

test("a browser that cannot run the module is named as the cause, and the bundler is not", async (inPage) => {
  const messages = await inPage(async () => {
    const V128 = 123;
    const { validate } = WebAssembly;
    const messages = [];
    WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError("refused"));
    messages.push(await thrown(() => Mizzle.create()));
    WebAssembly.validate = (bytes) => !bytes.includes(V128) && validate(bytes);
    messages.push(await thrown(() => Mizzle.create()));
    delete window.WebAssembly;
    return [...messages, await thrown(() => Mizzle.create())];
  });
  assert.match(messages[0], /^MizzleError: cannot compile .*refused\)$/);
  assert.match(messages[1], /^MizzleError: this browser has no WebAssembly SIMD: .*Safari 16.4/);
  assert.match(messages[2], /^MizzleError: this browser has no WebAssembly: /);
});
