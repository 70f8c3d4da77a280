import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { pageTests } from "./support/harness.js";

const test = pageTests();

/** Defines helpers in the page: an engine that plays a sound, and a recording of its mixer. */
function defineHelpers() {
  /** A second of mono WAV at half the full amplitude. */
  const toneOf = (hertz, rate = 24_000) => {
    const text = (word) => new Uint32Array(new TextEncoder().encode(word).buffer)[0];
    const head = [text("RIFF"), 36 + 2 * rate, text("WAVE"), text("fmt "), 16, 0x10001, rate, 2 * rate, 0x100002];
    const samples = Int16Array.from({ length: rate }, (_, at) => 16384 * Math.sin((2 * Math.PI * hertz * at) / rate));
    return new Blob([new Uint32Array([...head, text("data"), 2 * rate]), samples]);
  };
  window.playing = async (path, options = "loop = true") => {
    const script = `local e = effect { duration = 60, params = { muffle = 0 } }
      function e.init(fx) fx.state.sound = fx:sound("${path}", { ${options} }) end
      function e.update(fx) fx:set(fx.state.sound, { muffle = fx.params.muffle }) end
      return e`;
    const pack = { "effects/own.lua": script, "effects/twin.lua": script, "assets/tone.wav": toneOf(2000) };
    const engine = await engineWith({}, { pack });
    return { engine, instance: engine.play("own") };
  };
  /** Makes each change in turn, a quarter of a second apart, and measures the last tenth before the next. */
  window.record = async (engine, changes) => {
    const context = new OfflineAudioContext(2, changes.length * 12_000, 48_000);
    const mixer = new Mixer(engine, { context });
    for (const [step, change] of changes.entries()) {
      context.suspend(step / 4).then(() => {
        change(mixer);
        engine.update(step ? 0.25 : 0);
        mixer.update();
        context.resume();
      });
    }
    const buffer = await context.startRendering();
    return changes.map((_, step) => {
      const sides = [0, 1].map((side) =>
        buffer
          .getChannelData(side)
          .subarray(step * 12_000 + 7000)
          .subarray(0, 4800),
      );
      const [left, right] = sides.map((side) => Math.sqrt((2 * side.reduce((sum, own) => sum + own * own, 0)) / 4800));
      const rises = sides[0].filter((own, at) => own > 0 && sides[0][at - 1] <= 0).length;
      return [+left.toFixed(2), +right.toFixed(2), left > 0.005 ? Math.round(rises / 10) * 100 : 0];
    });
  };
  window.runUntil = async (engine, isDone) => {
    for (let frame = 0; frame < 500 && !isDone(); frame++) {
      engine.update(0.01);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  };
}

test("the mixer follows a sound's volume, place, pitch, muffle, pause and end", async (inPage) => {
  await inPage(defineHelpers);
  const heard = await inPage(async () => {
    const { engine, instance } = await playing("tone.wav", "loop = true, follow = true");
    engine.setListener([0, 0, 0], [1, 0, 0]);
    return record(engine, [
      () => {},
      () => instance.setOrigin([16, 0, 0]),
      () => instance.setOrigin([0, 0, 0]).setSpeed(0.5),
      () => instance.setSpeed(0),
      () => instance.setSpeed(1).setParam("muffle", 1),
      (mixer) => {
        instance.setParam("muffle", 0);
        mixer.volume = 0.5;
      },
      (mixer) => mixer.dispose(),
    ]);
  });
  const expected = [
    [0.5, 0.5, 2000],
    // Half the amplitude at twice its range, with a pan of 0.71.
    [0.13, 0.33, 2000],
    [0.5, 0.5, 1000],
    [0, 0, 0],
    // 12 dB an octave down from 600 Hz.
    [0.04, 0.04, 2000],
    [0.25, 0.25, 2000],
    [0, 0, 0],
  ];
  const isNear = (step, at) => step.every((value, side) => Math.abs(value - expected[at][side]) < 0.015);
  assert.ok(heard.every(isNear), JSON.stringify(heard));
});

test("a sound that is under way starts at its time, and a suspended context saves up none", async (inPage, page) => {
  await inPage(defineHelpers);
  const [heard, whileSuspended] = await inPage(async () => {
    const { engine } = await playing("tone.wav", "");
    engine.setSound(true);
    for (const dt of [0, 0.25, 0.25, 0.25]) engine.update(dt);
    // The list goes stale, so only the clip's own end can silence it.
    engine.update = () => {};
    const heard = await record(engine, [() => {}, () => {}]);

    window.mixer = new Mixer(engine);
    await mixer.context.suspend();
    window.starts = [];
    AudioBufferSourceNode.prototype.start = (_when, offset) => starts.push(offset);
    mixer.update();
    return [heard, starts.length];
  });
  assert.deepEqual([heard.map(([, , hertz]) => hertz), whileSuspended], [[2000, 0], 0]);
  await page.mouse.click(5, 5);
  await page.waitForFunction(() => mixer.context.state === "running");
  assert.deepEqual(await inPage(() => mixer.update() ?? starts), [0.75]);
});

test("a bundled sound is fetched once, and only when a mixer needs it", async (inPage, page) => {
  const fetched = [];
  page.on("request", (request) => request.url().endsWith(".ogg") && fetched.push(request.url().split("/").pop()));
  await inPage(defineHelpers);
  await inPage(async () => {
    window.engine = (await playing("hum.ogg")).engine;
    engine.setWeather("rain");
    engine.update(0.1);
    engine.killAll();
  });
  assert.deepEqual(fetched, []);
  const { told, paths, loudest, names } = await inPage(async () => {
    new Mixer(engine, { context: new OfflineAudioContext(2, 128, 48_000) });
    for (const name of ["own", "twin"]) engine.play(name);
    await runUntil(engine, () => engine.sounds().length > 0);
    const sounds = engine.sounds();
    const loudest = sounds[0].clip.samples.reduce((most, own) => Math.max(most, own));
    return {
      told: engine.told,
      paths: sounds.map(({ clip }) => clip.path),
      loudest,
      names: Object.keys(bundledSounds),
    };
  });
  assert.deepEqual([told, paths, fetched], [[], ["hum.ogg", "hum.ogg"], ["hum.ogg"]]);
  assert.ok(loudest > 2000);
  assert.deepEqual(names, readdirSync(new URL("../../sounds", import.meta.url)).sort());
});

test("a sound that cannot be fetched is one error", async (inPage) => {
  await inPage(defineHelpers);
  const { told, problems } = await inPage(async () => {
    const { engine } = await playing("hum.ogg");
    engine.play("twin");
    new Mixer(engine, { context: new OfflineAudioContext(2, 128, 48_000), baseUrl: "/nowhere" });
    await runUntil(engine, () => engine.told.length > 0);
    for (let frame = 0; frame < 20; frame++) engine.update(0.25);
    return { told: engine.told.map(({ text }) => text), problems: engine.problems().length };
  });
  assert.deepEqual(told, ["assets/hum.ogg: cannot fetch /nowhere/hum.ogg: the server answered 404"]);
  assert.equal(problems, 1);
});
