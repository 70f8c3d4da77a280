import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { bundled, EFFECTS, withoutWebGl } from "./visitor.js";

function bundledNames() {
  const scripts = readdirSync(EFFECTS).filter((file) => file.endsWith(".lua"));
  const weathers = bundled("pack.toml").matchAll(/^\[(?:weather|climate)\.(\w+)\]/gm);
  return [...scripts.map((file) => file.replace(".lua", "")), ...[...weathers].map(([, name]) => name)].sort();
}

export function gallery(test) {
  test(
    "the gallery opens every bundled effect, weather and climate",
    { prepare: withoutWebGl },
    async (visitor, page) => {
      await page.locator("#open-gallery").click();
      const names = await page.locator(".card:has(img)").evaluateAll((cards) => cards.map(({ value }) => value));
      assert.deepEqual(names.toSorted(), bundledNames());

      for (const name of names) {
        const { about, ...shown } = await page.evaluate(async (name) => {
          const text = (selector) => document.querySelector(selector).textContent;
          document.getElementById("open-gallery").click();
          const about = text(`.card[value="${name}"] .about`);
          document.querySelector(`.card[value="${name}"]`).click();
          while (document.querySelector("main").ariaBusy === "true") await new Promise(requestAnimationFrame);
          return { about, name: text("#name"), engines: text("#about"), problems: text("#problem-count") };
        }, name);
        assert.notEqual(about, "", name);
        assert.deepEqual(shown, { name, engines: about, problems: "" });
      }
      await visitor.open("storm");
      assert.deepEqual(await page.locator("#tabs button").allTextContents(), ["rain.lua", "thunder.lua", "pack.toml"]);
    },
  );

  test("search matches headings and word forms, at once", { prepare: withoutWebGl }, async (visitor, page) => {
    const found = async (words) => {
      await page.locator("#search").fill(words);
      return page.locator(".card:not([hidden])").evaluateAll((cards) => cards.map(({ value }) => value));
    };
    await page.locator("#open-gallery").click();
    assert.deepEqual(await found("gusts and lightning"), ["storm"]);
    const cases = {
      spell: ["heal", "missile", "shield"],
      leaf: ["autumn", "leaves"],
      thunderstorm: ["storm", "thunder"],
    };
    for (const [word, wanted] of Object.entries(cases)) {
      const names = await found(word);
      assert.deepEqual(
        names.filter((name) => [...wanted, "snow"].includes(name)),
        wanted,
        word,
      );
    }

    await page.keyboard.press("ArrowDown");
    await visitor.reads(".card:focus strong", /^storm$/);
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Control+a");
    await page.keyboard.type("leaf\n");
    await visitor.reads("#name", "leaves");

    await page.locator("#open-gallery").click();
    assert.equal(await page.locator('.card[value="tile_thunder"] img[src*="tile_rain"]').count(), 1);
  });
}
