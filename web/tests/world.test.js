// The world's clock, climates, zones and the list of lights.

import assert from "node:assert/strict";
import { runDesktop } from "./support/desktop.js";
import { pageTests } from "./support/harness.js";

const test = pageTests();

test("the clock runs and can be held, and a forecast is the desktop's", async (inPage) => {
  const { hours, climates, forecast, refusals } = await inPage(async () => {
    const engine = await engineWith();
    const [climates, forecast] = [engine.climates(), engine.forecast("highlands", 7, 0, 30 * 1440)];
    const hours = [engine.hour];
    engine.setDayLength(24);
    engine.setWorldTime(54);
    engine.update(0.25);
    hours.push(engine.worldTime, engine.day, engine.hour);
    for (const hour of [21, null]) {
      engine.holdHour(hour);
      hours.push(engine.hour);
    }
    const mistakes = [
      () => engine.setWorldTime(-1),
      () => engine.holdHour(undefined),
      () => engine.forecast("higlands", 7, 0, 10),
      () => engine.forecast("highlands", 7, 10, 0),
    ];
    return { hours, climates, forecast, refusals: await Promise.all(mistakes.map(thrown)) };
  });
  assert.deepEqual(
    hours.map((hour) => +hour.toFixed(6)),
    [10, 54.25, 2, 6.25, 21, 6.25],
  );
  assert.ok(climates.includes("highlands") && forecast.length > 20);
  assert.deepEqual(forecast, JSON.parse(runDesktop("forecast highlands --seed 7 --days 30 --json".split(" "))));
  assert.match(
    refusals.join("\n"),
    /^TypeError: `seconds`.*\nTypeError: `hour`.*\nMizzleError.*highlands.*\nTypeError: `to`/,
  );
});

test("an engine that joins hours later is under the same sky, and one with another seed is not", async (inPage) => {
  const [early, late, other] = await inPage(async () => {
    const view = { ...viewOf(), width: 160, height: 90 };
    const seen = [];
    for (const [seed, ...times] of [
      [7, 100, 20_000],
      [7, 20_000],
      [8, 20_000],
    ]) {
      const engine = await engineWith();
      engine.setWeather("snow");
      for (const time of times) {
        engine.synchronize(seed, time);
        for (let frame = 0; frame < 3; frame++) {
          engine.triangles(view);
          engine.update(1 / 60);
        }
      }
      const { vertices } = engine.triangles(view);
      seen.push({ count: vertices.length, first: [...vertices.subarray(0, 1400)], weights: engine.weatherWeights });
    }
    return seen;
  });
  assert.ok(early.count > 1400);
  assert.deepEqual(early.weights, { snow: 1 });
  assert.deepEqual(late, early);
  assert.notDeepEqual(other.first, early.first);
});

test("a zone's weather is felt inside it, and it moves and goes", async (inPage) => {
  const { weights, removals, refusals } = await inPage(async () => {
    const engine = await engineWith();
    const weights = [];
    const note = () => {
      engine.update(0.1);
      weights.push(
        Object.entries(engine.weatherWeights)
          .flatMap(([name, weight]) => (weight > 0.99 ? name : []))
          .join(),
      );
    };
    const circle = engine.addZone({ weather: "fog", pos: [100, 0, 0], radius: 30 });
    note();
    circle.move({ x: 5, y: 0, z: 0 });
    note();
    const corners = [
      [-40, 0, -40],
      [40, 0, -40],
      [0, 0, 40],
    ];
    const triangle = engine.addZone({ weather: "sakura", corners, border: 1 });
    note();
    const removals = [triangle.remove()];
    note();
    removals.push(triangle.remove());
    const mistakes = [null, { weather: "fog", corners: [[0, 0, 0]] }, { weather: "fgo", radius: 5 }];
    return {
      weights,
      removals,
      refusals: await Promise.all(mistakes.map((zone) => thrown(() => engine.addZone(zone)))),
    };
  });
  assert.deepEqual(weights, ["", "fog", "sakura", "fog"]);
  assert.deepEqual(removals, [true, false]);
  assert.match(refusals.join("\n"), /^TypeError.*`radius`.*\nTypeError.*3 to 64.*\nMizzleError.*fgo/);
});

test("a script's state can be set, and its environment and lights read", async (inPage) => {
  const seen = await inPage(async () => {
    const own = `local e = effect { state = { reach = 2 } }
      function e.environment(fx)
        return { sun = vec3(0, 1, 0), sunlight = "#ff0000", ambient = "#00ff00", fog_color = "#0000ff", fog_density = 0.25 }
      end
      function e.draw(fx)
        light { pos = vec3(0, 2, 0), color = "#ff00ff", strength = 3, radius = fx.state.reach }
        light { pos = vec3(1, 2, 0) }
      end
      return e`;
    const engine = await engineWith({ own });
    const before = engine.environment;
    const instance = engine.play("own").setState("reach", 6);
    engine.update(0.1);
    const [{ id, ...first }, second] = engine.lights({ ...viewOf(), width: 160, height: 90 });
    const after = engine.environment;
    const refusal = await thrown(() => instance.setState("raech", 1));
    const ended = await thrown(() => instance.kill().setState("reach", 1));
    return { told: engine.told, before, first, areTwo: id !== second.id, refusal, ended, after };
  });
  assert.deepEqual([seen.told, seen.before, seen.areTwo, seen.ended], [[], null, true, "nothing"]);
  const fog = { color: [0, 0, 1], density: 0.25 };
  assert.deepEqual(seen.after, { sun: [0, 1, 0], sunlight: [1, 0, 0], ambient: [0, 1, 0], fog });
  assert.deepEqual(seen.first, { pos: [0, 2, 0], color: [1, 0, 1], strength: 3, radius: 6 });
  assert.match(seen.refusal, /^MizzleError.*no number `raech`/);
});
