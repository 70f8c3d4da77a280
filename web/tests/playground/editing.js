import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { bundled, square, withoutWebGl } from "./visitor.js";

const MAGENTA = square('color = "#ff00ff"');
const CYAN = square('color = "#00ffff"');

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
    assert.match(await visitor.marks("colour ="), /Hint: .*color/);
    const shown = (line) => getComputedStyle(line, "::after").content;
    assert.match(await page.locator(".marked-error").evaluate(shown), /Hint: /);
    await visitor.reads("#error-flag", "mine.lua:3");
    await visitor.sees("cyan");

    await visitor.reload();
    await visitor.reads(".cm-line.marked-error", "colour =");
    await visitor.sees("cyan");

    await visitor.write(MAGENTA);
    await visitor.sees("magenta");
    await visitor.reads("#problems", "No problems");
    assert.equal(await page.locator("[data-problem]").count(), 0);
  });

  test("the API completes, with its documentation", { mine: MAGENTA, prepare: withoutWebGl }, async (visitor, page) => {
    const source = readFileSync(new URL("../../../include/mizzle.d.lua", import.meta.url), "utf8");
    const annotations = source.replaceAll("`", "").replaceAll("\n---", " ");
    const cases = [
      ["smooths", "smoothstep"],
      ["fx.camera.foc", "focus"],
      ["fx:sig", "signal"],
      ["p.dri", "drift"],
      ["px.scene.dis", "distance"],
      ["math.atan2", "atan2"],
      ["quad { pos = vec3(0, 1, 0), piv", "pivot"],
      ["effect { ling", "linger"],
      ["effect { params = { size = { cho", "choices"],
      ['local e = effect {}\ne:emitter("a", { prew', "prewarm"],
      ['line { blend = "mul', "multiply"],
      ['texture "spar', "sparkle.png"],
      ['require "lib/std/ea', "lib/std/ease"],
    ];
    for (const [typed, label] of cases) {
      await visitor.write(typed.slice(0, -1));
      await page.keyboard.type(typed.slice(-1));
      await visitor.reads("[role=option][aria-selected] .cm-completionLabel", label);
      // Textures and modules have no descriptions.
      if (/^\w+$/.test(label)) {
        await visitor.reads(".api-doc .signature", label);
        const about = await page.locator(".api-doc p").textContent();
        assert.ok(about !== "" && annotations.includes(about), label);
      }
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
    assert.equal(saved, bundled("pack.toml") + added);
    await visitor.open("mine");
    await visitor.reads("#tabs", "snow.lua");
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
}
