import assert from "node:assert/strict";
import { eventually } from "../support/browser.js";
import { bundled, square, withoutWebGl } from "./visitor.js";

const CYAN = square('color = "#00ffff"');
const EDITED_RAIN = `-- mine\n${bundled("rain.lua")}`;

export function history(test) {
  const both = { mine: CYAN, saved: { "effects/rain.lua": EDITED_RAIN }, prepare: withoutWebGl };

  test("a double click on Delete loses nothing, and leaves no error", both, async (visitor, page) => {
    await visitor.slider("Intensity").fill("2");
    await page.locator("#revert").dblclick({ delay: 100 });
    await visitor.reads("#name", "rain");
    await visitor.ready();
    assert.equal(await visitor.saved("mine.lua"), null);
    assert.equal(await visitor.saved("rain.lua"), EDITED_RAIN);

    const later = EDITED_RAIN.replace('about = "', 'about = "Later. ');
    await visitor.write(later);
    await visitor.reads("#about", "Later.");
    assert.match(await page.locator("#problems").textContent(), /^No problems/);
    assert.equal(await page.evaluate(() => localStorage.getItem("mizzle:own:good:effects/rain.lua")), later);

    await visitor.reload();
    await visitor.restore("Deleted mine.lua");
    await visitor.reads("#name", "mine");
    assert.equal(await visitor.saved("mine.lua"), CYAN);
    assert.equal(await visitor.slider("Intensity").inputValue(), "2");
  });

  test("Undo asks before it replaces a newer edit, and keeps that too", both, async (visitor, page) => {
    const newer = `-- newer\n${bundled("rain.lua")}`;
    await visitor.open("rain");
    await visitor.press("Revert");
    await visitor.reads(".notice", "Reverted");
    await visitor.write(newer);
    await visitor.press("Undo");
    await visitor.press("Cancel");
    assert.equal(await visitor.saved("rain.lua"), newer);

    await visitor.restore("Reverted rain.lua");
    await visitor.press("Keep both");
    await visitor.reads("#name", "rain_2");
    assert.deepEqual([await visitor.saved("rain.lua"), await visitor.saved("rain_2.lua")], [newer, EDITED_RAIN]);

    await visitor.restore("Reverted rain.lua");
    await visitor.press("Replace");
    await visitor.reads("#name", /^rain$/);
    assert.equal(await visitor.saved("rain.lua"), EDITED_RAIN);
    await visitor.restore("Restored an earlier version of rain.lua");
    await eventually(async () => (await visitor.saved("rain.lua")) === newer, "the newer edit is back");

    await visitor.press("Clear");
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("#history-list li").count(), 3, "Enter is Cancel");
    await visitor.press("Clear");
    await visitor.press("Clear History");
    await page.locator("#clear-history:disabled").waitFor();
    assert.equal(await visitor.saved("rain.lua"), newer);
  });

  test("a script that is typed over comes back after a reload", both, async (visitor, page) => {
    await page.locator(".cm-content").press("Control+a");
    await page.keyboard.type("x");
    await visitor.marks("x");
    await visitor.reload();
    await visitor.restore("Cut or replaced much of mine.lua");
    await visitor.press("Replace");
    await visitor.reads(".cm-content", "#00ffff");
    assert.equal(await visitor.saved("mine.lua"), CYAN);
  });

  const first = { saved: { "effects/effect_1.lua": CYAN }, prepare: withoutWebGl };
  test("a new effect has a free name, even before the engine has loaded", first, async (visitor, page) => {
    let letThrough;
    const isLet = new Promise((resolve) => {
      letThrough = resolve;
    });
    await page.route("**/*.wasm", (route) => isLet.then(() => route.continue()));
    await page.reload();
    await visitor.reads("#tabs", "rain.lua");
    await visitor.press("New effect");
    assert.equal(await page.locator("#new-name").inputValue(), "effect_2");
    for (const taken of ["effect_1", "storm"]) {
      await page.locator("#new-name").fill(taken);
      await visitor.press("Create");
      assert.match(await page.locator("#new-name").evaluate((input) => input.validationMessage), /already/);
    }
    await page.locator("#new-name").fill("ash");
    await visitor.press("Create");
    letThrough();
    await visitor.reads("#tabs", "ash.lua");
    await visitor.reads("#cost", /^\d,\d+ particles/);
    assert.equal(await visitor.saved("effect_1.lua"), CYAN);
  });
}
