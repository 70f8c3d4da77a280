import assert from "node:assert/strict";
import { eventually, shareOf } from "../support/browser.js";
import { linkTo, sceneOf, square, withoutWebGl } from "./visitor.js";

const CLOCK = `local e = effect {}
  function e.update(fx)
    local now = string.format("hour %.2f", fx.hour)
    if now ~= fx.state.said then print(now) end
    fx.state.said = now
  end
  return e`;

const MOODS = `format = 1
[weather.murk]
layers = [{ effect = "mine" }]
[climate.moods]
about = "Murk, on and off"
weathers = [{ weather = "murk", lasts = [600, 700] }, { weather = "clear", lasts = [600, 700] }]`;

/** It fills the sky with magenta, and lights the land with cyan. */
const GARISH_SKY = `local sky = effect { layer = -2 }
  function sky.environment() return { sunlight = "#000000", ambient = "#00ffff", fog_density = 0 } end
  function sky.draw() fill { space = "world", depth_test = true, color = "#ff00ff" } end
  return sky`;

export function world(test) {
  const old = { "settings/mine": JSON.stringify({ ...sceneOf("mine"), hour: "dusk" }) };
  test(
    "the named hours of earlier releases open at their times, and the day can run",
    { mine: CLOCK, saved: old, prepare: withoutWebGl },
    async (visitor, page) => {
      const opensAt = async (hour) => {
        await visitor.press("Console", { exact: false });
        await visitor.reads("#prints li:last-child", `hour ${hour.toFixed(2)}`);
        assert.equal(await visitor.box("Hour").inputValue(), String(hour));
      };
      await opensAt(17.05);
      await visitor.go(linkTo("mine", CLOCK, { hour: "day" }));
      await opensAt(8.5);

      await visitor.slider("Hour").fill("20");
      await opensAt(20);
      await page.getByRole("switch", { name: "Day runs" }).check();
      await visitor.reads("#prints", /hour 20\.[1-9]/);
      await eventually(async () => Number(await visitor.box("Hour").inputValue()) > 20, "the clock follows");
    },
  );

  test("the stage's sky and light are those of sky.lua", { mine: square("alpha = 0") }, async (visitor, page) => {
    await page.locator("#files").selectOption("effects/sky.lua");
    await visitor.write(GARISH_SKY);
    const hasNoRed = (red, green) => red < 10 && green > 80;
    await eventually(async () => (await shareOf(page.locator("#canvas"), hasNoRed)) > 0.2, "the land is lit by it");
    assert.equal(await visitor.shareOf("magenta"), 0, "without a GPU, it is not drawn at first");
    await page.getByRole("switch", { name: "Sky" }).check();
    await visitor.sees("magenta");
  });

  test(
    "bloom spreads what glows, and is remembered",
    { mine: square('color = "#ff00ff", glow = 8') },
    async (visitor, page) => {
      const isPink = (red, green, blue) => red > green + 40 && blue > green + 40;
      await visitor.press("Pause");
      await visitor.sees("magenta");
      const bare = await shareOf(page.locator("#canvas"), isPink);
      await page.getByRole("switch", { name: "Bloom" }).check();
      await eventually(async () => (await shareOf(page.locator("#canvas"), isPink)) > bare * 1.15, "it has a halo");
      assert.equal(await page.evaluate(() => localStorage.getItem("mizzle:preferences:bloom")), "on");
    },
  );

  const ownSky = { hash: linkTo("sky", square('color = "#ff00ff"'), { hour: "night" }) };
  test("an earlier effect that is called sky plays under the bundled one", ownSky, async (visitor, page) => {
    await visitor.sees("magenta");
    const isDark = (red, green, blue) => red + green + blue < 200;
    assert.ok((await shareOf(page.locator("#canvas"), isDark)) > 0.3, "it is night");
    await visitor.reads("#problems", "No problems");
  });

  const moody = { mine: square(""), saved: { "effects/pack.toml": MOODS }, prepare: withoutWebGl };
  test("a climate of the visitor's own plays, with its forecast", moody, async (visitor, page) => {
    await visitor.open("moods");
    await visitor.reads("#about", "Murk, on and off");
    for (const [weather, particles] of [
      ["murk", /^1 particle/],
      ["clear", /^0 particles/],
    ]) {
      await page.locator("#forecast").getByRole("button", { name: weather }).last().click();
      await visitor.reads("#forecast [aria-current=true]", weather);
      await visitor.reads("#cost", particles);
    }
    await visitor.reads("#problems", "No problems");
  });

  test("pack.toml opens at the climate or the weather that plays", { prepare: withoutWebGl }, async (visitor, page) => {
    const shows = (header) =>
      eventually(async () => {
        const line = await page.locator(".cm-activeLine", { hasText: header }).boundingBox();
        const editor = await page.locator("#editor").boundingBox();
        return line && line.y >= editor.y && line.y < editor.y + editor.height / 2;
      }, `${header} is in view`);
    await page.locator("#files").selectOption("effects/pack.toml");
    await visitor.open("temperate");
    await shows("[climate.temperate]");
    assert.match(await page.locator("#about").getAttribute("title"), /^Four seasons.*between$/);

    await visitor.open("storm");
    await page.locator("#tabs").getByRole("button", { name: "pack.toml" }).click();
    await shows("[weather.storm]");

    await page.setViewportSize({ width: 390, height: 844 });
    await visitor.press("Controls");
    await visitor.open("highlands");
    await visitor.press("Script");
    await shows("[climate.highlands]");
  });

  test("a zone plays, goes in a link with its weather, and can be removed", moody, async (visitor, page) => {
    await visitor.open("clear");
    await page.getByLabel("The weather of a new zone").selectOption("murk");
    await visitor.press("Add a zone");
    await visitor.slider("Radius").fill("30");
    await visitor.reads("#cost", /^1 particle/);
    await visitor.press("Share");
    await visitor.reads("#share-about", "mine.lua");
    await visitor.go(new URL(await page.getByLabel("Link", { exact: true }).inputValue()).hash);
    await visitor.reads("#cost", /^1 particle/);
    assert.equal(await visitor.slider("Radius").inputValue(), "30");
    await visitor.press("Remove");
    await visitor.reads("#cost", /^0 particles/);
  });
}
