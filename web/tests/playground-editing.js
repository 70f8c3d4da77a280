import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { square, withoutWebGl } from "./playground-support.js";
import { eventually } from "./support/browser.js";

const EFFECTS = new URL("../../effects/", import.meta.url);
const MAGENTA = square('color = "#ff00ff"');
const CYAN = square('color = "#00ffff"');

function bundledNames() {
  const scripts = readdirSync(EFFECTS).filter((file) => file.endsWith(".lua"));
  const weathers = readFileSync(new URL("pack.toml", EFFECTS), "utf8").matchAll(/^\[weather\.(\w+)\]/gm);
  return [...scripts.map((file) => file.replace(".lua", "")), ...[...weathers].map(([, name]) => name)].sort();
}

export function editing(test) {
  test("typing recolours a particle in flight, and an error leaves it so", { mine: MAGENTA }, async (visitor, page) => {
    await visitor.sees("magenta");
    const clock = async () => Number.parseFloat(await page.locator("#clock").textContent());
    const before = await clock();
    await page.getByText('"#ff00ff"').dblclick();
    await page.keyboard.type("00ffff");
    await visitor.sees("cyan");
    assert.equal(await visitor.shareOf("magenta"), 0);
    assert.ok((await clock()) > before, "it did not restart");

    await visitor.write(square('colour = "#ff00ff"'));
    await visitor.reads(".cm-line.marked-error", "colour =");
    await visitor.reads(".cm-line.marked-error + .explanation .hint", "color");
    await visitor.reads("#error-flag", "mine.lua:3");
    await visitor.sees("cyan");

    await visitor.reload();
    await visitor.reads(".cm-line.marked-error", "colour =");
    await visitor.sees("cyan");

    await visitor.write(MAGENTA);
    await visitor.sees("magenta");
    await visitor.reads("#problems", "No problems");
    assert.equal(await page.locator(".explanation").count(), 0);
  });

  test("the gallery opens every bundled effect and weather", { prepare: withoutWebGl }, async (visitor, page) => {
    await page.locator("#open-gallery").click();
    const names = await page.locator(".card:has(img)").evaluateAll((cards) => cards.map(({ value }) => value));
    assert.deepEqual(names.toSorted(), bundledNames());
    await page.keyboard.type("gusts and lightning");
    await eventually(async () => (await page.locator(".card:visible").count()) === 1, "the search finds one");
    await page.keyboard.press("Enter");
    await visitor.reads("#tabs", "thunder.lua");
    assert.deepEqual(await page.locator("#tabs button").allTextContents(), ["rain.lua", "thunder.lua", "pack.toml"]);

    for (const name of names) {
      await page.locator("#open-gallery").dispatchEvent("click");
      await page.locator(`.card[value="${name}"]`).dispatchEvent("click");
      await visitor.ready();
      assert.equal(await page.locator("#name").textContent(), name);
      assert.notEqual(await page.locator("#about").textContent(), "", name);
      assert.match(await page.locator("#problems").textContent(), /^No problems/, name);
    }
  });

  test(
    "an error in a module is marked there, and Revert mends it",
    { prepare: withoutWebGl },
    async (visitor, page) => {
      await page.getByLabel("Files", { exact: true }).selectOption("effects/lib/std/falling.lua");
      await visitor.write("local fine = 1\nlocal = 2");
      await visitor.press("rain.lua");
      await page.locator("#error-flag button").click();
      await visitor.reads(".cm-line.marked-error", "local = 2");
      await visitor.press("Revert");
      await visitor.reads("#problems", "No problems");
      await visitor.press("Undo");
      await visitor.reads("#problems", "lib/std/falling.lua:2");
    },
  );

  test("the API completes, with its documentation", { mine: MAGENTA, prepare: withoutWebGl }, async (visitor, page) => {
    const cases = [
      ["smooths", "smoothstep", "Eases from 0"],
      ["fx.camera.foc", "focus", "The middle of the action"],
      ["fx:sig", "signal", "Sets a number that the host reads"],
      ["p.dri", "drift", "How far the wind"],
      ["px.scene.dis", "distance", "Metres from the eye"],
      ["math.atan2", "atan2", "The angle from"],
      ["quad { pos = vec3(0, 1, 0), piv", "pivot", "top left"],
      ["effect { ling", "linger", "once told to stop"],
      ["effect { params = { size = { cho", "choices", "Makes it a choice"],
      ['local e = effect {}\ne:emitter("a", { prew', "prewarm", "always been running"],
      ['line { blend = "mul', "multiply", "darkens what is behind"],
      ['texture "spar', "sparkle.png"],
      ['require "lib/std/ea', "lib/std/ease"],
    ];
    for (const [typed, label, about] of cases) {
      await visitor.write(typed.slice(0, -1));
      await page.keyboard.type(typed.slice(-1));
      await visitor.reads("[role=option][aria-selected] .cm-completionLabel", label);
      if (about) await visitor.reads(".api-doc", about);
      await page.keyboard.press("Escape");
    }
  });

  test(
    "new lines are indented as the bundled scripts are",
    { mine: CYAN, prepare: withoutWebGl },
    async (visitor, page) => {
      const lines = [
        'e:emitter("a", {}, function(p)',
        "  if p then",
        "    local a = 1",
        "  else",
        "    f()",
        "  end",
        "end)",
      ];
      await visitor.write(lines[0]);
      await page.keyboard.type(["", ...lines.slice(1).map((line) => line.trim())].join(" \n"));
      const typed = await page.locator(".cm-line").allTextContents();
      assert.deepEqual(
        typed.map((line) => line.trimEnd()),
        lines,
      );
    },
  );

  test("a weather that is added to pack.toml joins the gallery", { prepare: withoutWebGl }, async (visitor, page) => {
    const added = '\n[weather.mine]\nabout = "Snow again"\nlayers = [{ effect = "snow" }]\n';
    await visitor.open("clear");
    await page.locator(".cm-content").press("Control+End");
    await page.locator(".cm-line", { hasText: "format = 1" }).waitFor({ state: "detached" });
    await page.keyboard.insertText(added);
    const saved = await page.evaluate(() => localStorage.getItem("mizzle:own:effects/pack.toml"));
    assert.equal(saved, readFileSync(new URL("pack.toml", EFFECTS), "utf8") + added);
    await visitor.open("mine");
    await visitor.reads("#tabs", "snow.lua");
  });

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

  const reporter = `local e = effect { params = {
      size = { default = 1, min = 0, max = 9 }, on = false, at = vec3(0, 0, 0), kind = { choices = { "a", "b" } } } }
    function e.update(fx)
      local p = fx.params
      local now = string.format("%g %.1f %g %s %g %s", fx.intensity, fx.wind.z, p.size, tostring(p.on), p.at.y, p.kind)
      if now ~= fx.state.said then print(now) end
      fx.state.said = now
    end
    return e`;
  test("the controls reach the script", { mine: reporter, prepare: withoutWebGl }, async (visitor, page) => {
    await page.getByRole("button", { name: "Console" }).click();
    await page.getByRole("slider", { name: "Intensity" }).fill("2");
    await page.getByRole("slider", { name: "Wind" }).fill("5");
    await page.getByRole("slider", { name: "Towards" }).fill("180");
    await page.getByRole("slider", { name: "size" }).fill("7");
    await page.getByRole("switch", { name: "on", exact: true }).check();
    await page.getByLabel("at y").fill("3");
    await page.getByLabel("kind").selectOption("b");
    await visitor.reads("#prints li:last-child", "2 5.0 7 true 3 b");
    await visitor.press("Reset");
    await visitor.reads("#prints li:last-child", "2 5.0 1 false 0 a");
  });

  const oneShot = `local e = effect { duration = 0.2 }
    function e.init(fx) print("aimed at", fx.target.x) end
    return e`;
  test(
    "a one-shot plays again and again, at a target",
    { mine: oneShot, prepare: withoutWebGl },
    async (visitor, page) => {
      await page.getByRole("button", { name: "Console" }).click();
      await visitor.reads("#prints li:nth-child(3)", /aimed at\s+6/);
    },
  );

  test("a new effect plays, and can be deleted", { mine: CYAN, prepare: withoutWebGl }, async (visitor, page) => {
    await visitor.press("New effect");
    await page.keyboard.type("storm\n");
    assert.match(await page.locator("#new-name").evaluate((input) => input.validationMessage), /already/);
    await page.locator("#new-name").fill("ash");
    await visitor.press("Create");
    await visitor.reads("#tabs", "ash.lua");
    await visitor.reads("#cost", /^\d,\d+ particles/);
    await visitor.press("Delete");
    await visitor.reads("#name", "rain");
    await visitor.open("mine");
    await visitor.reads(".cm-content", "#00ffff");
  });
}
