import assert from "node:assert/strict";
import { eventually } from "../support/browser.js";
import { bundled, square, withoutWebGl } from "./visitor.js";

const REPORTER = `local e = effect { params = {
    size = { default = 1, min = 0, max = 9 }, on = false, at = vec3(0, 0, 0), kind = { choices = { "a", "b" } } } }
  function e.update(fx)
    local p = fx.params
    local now = string.format("%g %.1f %g %s %g %s", fx.intensity, fx.wind.z, p.size, tostring(p.on), p.at.y, p.kind)
    if now ~= fx.state.said then print(now) end
    fx.state.said = now
  end
  return e`;

export function controls(test) {
  const tinted = (tint) => square("color = fx.params.tint", `params = { tint = "${tint}" }`);
  test(
    "a param's control sets it, until a new default is typed",
    { mine: tinted("#ff00ff") },
    async (visitor, page) => {
      await page.getByLabel("tint").fill("#00ffff");
      await visitor.sees("cyan");
      await visitor.write(tinted("#fe00fe"));
      await visitor.sees("magenta");
      await visitor.reads("#params", "#fe00fe");
    },
  );

  test("the controls reach the script", { mine: REPORTER, prepare: withoutWebGl }, async (visitor, page) => {
    await visitor.press("Console", { exact: false });
    await visitor.slider("Intensity").fill("2");
    await visitor.slider("Wind").fill("5");
    await visitor.slider("Towards").fill("180");
    await visitor.slider("size").fill("7");
    await page.getByRole("switch", { name: "on", exact: true }).check();
    await page.getByLabel("at y").fill("3");
    await page.getByLabel("kind").selectOption("b");
    await visitor.reads("#prints li:last-child", "2 5.0 7 true 3 b");
    await visitor.press("Reset the params");
    await visitor.reads("#prints li:last-child", "2 5.0 1 false 0 a");
    await visitor.press("Undo");
    await visitor.reads("#prints li:last-child", "2 5.0 7 true 3 b");
    await visitor.press("Reset the scene");
    await visitor.reads("#prints li:last-child", "1 0.0 7 true 3 b");
  });

  test(
    "each layer of a weather has its own params",
    { mine: REPORTER, prepare: withoutWebGl },
    async (visitor, page) => {
      const slider = (layer, name) =>
        page.getByRole("group", { name: layer, exact: true }).getByRole("slider", { name });
      const rangeOf = (locator) => locator.evaluate(({ min, value, max }) => [min, value, max].join());
      await visitor.open("summer_night");
      await slider("fog", "height").fill("11");
      await visitor.waitForReport();
      assert.equal(await rangeOf(slider("fog", "height")), "1,11,12");
      assert.equal(await rangeOf(slider("fireflies", "height")), "0.5,3,8");

      await visitor.press("pack.toml");
      const layers = '[{ effect = "mine" }, { effect = "mine", intensity = 2, params = { size = 4 } }]';
      await visitor.write(`${bundled("pack.toml")}\n[weather.pair]\nlayers = ${layers}`);
      await visitor.open("pair");
      await visitor.press("Console", { exact: false });
      assert.equal(await slider("mine 2", "size").inputValue(), "4");
      await slider("mine 2", "size").fill("8");
      await visitor.reads("#prints li:last-child", "2 0.0 8 false");
      await slider("mine", "size").fill("5");
      await visitor.reads("#prints li:last-child", "1 0.0 5 false");
      assert.doesNotMatch(await page.locator("#prints").textContent(), /1 0.0 8|2 0.0 5/);
    },
  );

  test("the controls show what is in use", { prepare: withoutWebGl }, async (visitor, page) => {
    const box = (name) => page.getByRole("spinbutton", { name });
    const wind = async () => [await box("Wind").inputValue(), await box("Towards").inputValue()];
    await visitor.open("storm");
    assert.deepEqual(await wind(), ["8.2", "104"], "the wind is [8, 0, 2]");
    await visitor.slider("Wind").press("ArrowRight");
    assert.deepEqual(await wind(), ["8.3", "104"]);
    await visitor.slider("Towards").fill("270");
    await visitor.press("Weather's wind");
    assert.deepEqual(await wind(), ["8.2", "104"]);

    await box("Intensity").press("Control+a");
    await page.keyboard.type("99\n", { delay: 50 });
    assert.equal(await box("Intensity").inputValue(), "4");
    assert.equal(await visitor.slider("Intensity").inputValue(), "4");

    await visitor.open("campfire");
    await page.getByLabel("offset x").fill("2");
    await visitor.press("Reset the params");
    await eventually(async () => (await page.getByLabel("offset x").inputValue()) === "1.4", "it is beside the figure");
  });

  const steady = square("").replace("burst = 1, life = math.huge", "rate = 10, life = 2");
  test("while paused, the controls still do what they say", { mine: steady }, async (visitor, page) => {
    await visitor.press("Pause");
    await visitor.reads("#cost", /^(19|2[01]) particles/);
    const clock = await page.locator("#clock").textContent();
    await visitor.slider("Intensity").fill("3");
    await visitor.reads("#cost", /^(59|6[01]) particles/);
    assert.ok(Math.abs(Number.parseFloat(await page.locator("#clock").textContent()) - Number.parseFloat(clock)) < 0.6);
    await page.locator("#canvas").press("Shift+R");
    await visitor.reads("#clock", /^0\.0 s/);
  });
}
