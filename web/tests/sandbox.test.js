import assert from "node:assert/strict";
import { pageTests } from "./support/harness.js";

const test = pageTests();

const inUpdate = (code) => `function e.update(fx) ${code} end`;
const nested = (open, close, depth) => `local x = ${open.repeat(depth)}1${close.repeat(depth)}`;

/** Plays each body beside a red square. Gives what was told, and whether the square was still drawn. */
async function assertSurvives(inPage, cases, limits = {}) {
  for (const [body, cause] of cases) {
    const { told, color } = await inPage(
      async ([body, limits]) => {
        const scripts = { bad: `local e = effect {}\n${body}\nreturn e`, good: square('color = "#ff0000"') };
        const engine = await engineWith(scripts, { limits });
        window.gl ??= context();
        engine.play("bad");
        engine.play("good");
        for (let frame = 0; frame < 6; frame++) engine.update(1 / 60);
        clear(gl);
        engine.draw(gl, viewOf());
        engine.dispose();
        const faults = engine.told.filter(({ severity }) => severity !== "print");
        return { told: faults.map(({ text }) => text).join("\n"), color: pixel(gl) };
      },
      [body, limits],
    );
    assert.match(told, cause, body.slice(0, 80));
    assert.deepEqual(color, [255, 0, 0], body.slice(0, 80));
  }
}

/** So that a slow machine's clock does not stop a script before its own fault does. */
const PATIENT = { deadlineMs: 60_000 };

test("an endless loop is a diagnostic", (inPage) =>
  assertSurvives(inPage, [
    ["while true do end", /bad.lua:2: the script ran too long/],
    [inUpdate("while true do pcall(function() while true do end end) end"), /ran too long/],
    [inUpdate("string.find(string.rep('a', 40), string.rep('a*', 40) .. 'b')"), /ran too long/],
    [inUpdate("local t = table.create(1e5, 1) while true do table.find(t, 2) end"), /ran too long/],
  ]));

test("a browser that stalls for a second stops no script", async (inPage) => {
  const [usual, strict] = await inPage(async () => {
    const toldWith = async (limits) => {
      const engine = await engineWith({ own: "for _ = 1, 1e4 do end return effect {}" }, { limits });
      const start = performance.now();
      let readings = 0;
      performance.now = () => start + (++readings > 100 ? 1000 : 0);
      engine.play("own");
      engine.update(0);
      delete performance.now;
      return engine.told.map(({ message }) => message).join();
    };
    return [await toldWith({}), await toldWith({ deadlineMs: 250 })];
  });
  assert.equal(usual, "");
  assert.match(strict, /ran too long/);
});

test("a memory hog is a diagnostic", (inPage) =>
  assertSurvives(
    inPage,
    [
      "string.rep('x', 1e9)",
      "local s = 'x' while true do s = s .. s end",
      "table.create(6e7, 0)",
      "for i = 1, 20 do fx.state[#fx.state + 1] = string.rep('x', 1e6) .. fx.ticks .. i end",
    ].map((code) => [inUpdate(code), /script_memory/]),
    PATIENT,
  ));

test("deep nesting and deep recursion are diagnostics", (inPage) =>
  assertSurvives(
    inPage,
    [
      [nested("(", ")", 990), /^$/],
      [nested("{", "}", 200), /^$/],
      [nested("function() return ", " end", 490), /^$/],
      [nested("(", ")", 50_000), /recursion/],
      [nested("{", "}", 50_000), /recursion/],
      [nested("function() return ", " end", 5000), /recursion/],
      [`${"if e then ".repeat(5000)}${" end".repeat(5000)}`, /recursion/],
      [`local x = e${".x".repeat(100_000)}`, /recursion/],
      [inUpdate("local function f() return 1 + f() end f()"), /stack overflow/],
      [inUpdate("local function f() string.gsub('a', 'a', f) end f()"), /stack overflow/],
      [inUpdate("local function f() table.sort({ 1, 2 }, f) end f()"), /stack overflow/],
      [inUpdate("local function f() coroutine.wrap(f)() end f()"), /stack overflow/],
      [inUpdate("local t = setmetatable({}, { __tostring = print }) print(t)"), /stack overflow/],
      [inUpdate("local t = {} for _ = 1, 1e5 do t = { t } end fx:event('deep', t)"), /deep|contain itself/],
      [
        `e:emitter("a", { burst = 1 }, function(p)
          local x = p.age for _ = 1, 4000 do x = math.sin(x) end quad { pos = vec3(x, 99, 0) } end)`,
        /too much maths for a shader/,
      ],
    ],
    PATIENT,
  ));

test("counts that overflow 32 bits meet their limits", (inPage) =>
  assertSurvives(
    inPage,
    [
      `e:emitter('a', {}, function(p) quad { pos = p.origin } end) ${inUpdate("fx:emit('a', { count = 1e12 })")}`,
      "e:emitter('a', { rate = 1e17, prewarm = true }, function(p) quad { pos = p.origin } end)",
    ].map((body) => [`${body.replaceAll("pos = p.origin", "pos = vec3(0, 999, 0), size = 0")}`, /`particles` limit/]),
    { ...PATIENT, particles: 10_000 },
  ));

test("a tab that was hidden for an hour makes no burst", async (inPage) => {
  const [steady, woken] = await inPage(async () => {
    const script = `local e = effect {}
      e:emitter("dots", { rate = 100, life = 1 }, function(p) quad { pos = p.origin } end)
      function e.update(fx) fx:event("tick") end
      return e`;
    const after = async (dt) => {
      const engine = await engineWith({ own: script });
      let events = 0;
      engine.play("own");
      for (let frame = 0; frame < 20; frame++) engine.update(0.1);
      engine.addEventListener("event", () => events++);
      engine.update(dt);
      return { events, particles: engine.stats()[0].particles };
    };
    return [await after(0.25), await after(3600)];
  });
  assert.deepEqual(woken, steady);
  assert.equal(steady.events, 15);
});
