import assert from "node:assert/strict";
import { eventually } from "../support/browser.js";
import { bundled, hashOf, linkTo, sceneOf, square, withoutWebGl } from "./visitor.js";

const MAGENTA = square('color = "#ff00ff"');
const CYAN = square('color = "#00ffff"');

export function sharing(test) {
  test(
    "a link carries the script and the view, and leaves the visitor's own alone",
    { mine: MAGENTA },
    async (visitor, page) => {
      await visitor.slider("Hour").fill("22.5");
      await visitor.sees("magenta");
      const far = await visitor.shareOf("magenta");
      for (const key of "+++") await page.locator("#canvas").press(key);
      await visitor.press("Share");
      const link = new URL(await page.getByLabel("Link", { exact: true }).inputValue());
      await visitor.press("Close");
      await visitor.write(CYAN);

      await visitor.go(link.hash);
      await visitor.reads("#visit", "A shared script");
      await visitor.sees("magenta");
      assert.ok((await visitor.shareOf("magenta")) > far * 1.3, "the camera is as near as it was");
      assert.equal(await visitor.slider("Hour").inputValue(), "22.5");
      await visitor.write(`${MAGENTA} -- a remark`);
      await visitor.reload();
      await visitor.reads(".cm-content", "a remark");

      await visitor.press("Back to my edits");
      await visitor.reads(".cm-content", "#00ffff");
      await visitor.sees("cyan");
    },
  );

  const tuned = linkTo("rain", bundled("rain.lua"), { intensity: 3, params: { speed: 30 } });
  test("a link always opens on what was shared", { hash: tuned, prepare: withoutWebGl }, async (visitor, page) => {
    await visitor.open("snow");
    await visitor.go(tuned);
    assert.equal(await page.locator("#name").textContent(), "rain");
    await visitor.open("snow");
    // In the same tab, which loads no new page.
    await page.evaluate(() => location.assign(location.href));
    await visitor.reads("#name", "rain");
    await visitor.ready();
    assert.equal(await visitor.slider("Intensity").inputValue(), "3");

    await visitor.slider("speed").fill("5");
    await visitor.press("Show the original");
    await eventually(async () => (await visitor.slider("speed").inputValue()) === "30", "the link's value is back");
    await visitor.press("Undo");
    await eventually(async () => (await visitor.slider("speed").inputValue()) === "5", "the visitor's value is back");
  });

  const clashing = { saved: { "effects/rain.lua": CYAN }, hash: tuned, prepare: withoutWebGl };
  test("keeping a copy gives what was shared, and asks first", clashing, async (visitor, page) => {
    const keep = async (answer, name) => {
      await visitor.press("Keep a copy");
      await visitor.press(answer);
      await page.waitForURL(visitor.url);
      await visitor.ready();
      assert.equal(await page.locator("#name").textContent(), name);
      assert.equal(await visitor.slider("speed").inputValue(), "30");
    };
    await visitor.press("Keep a copy");
    await visitor.press("Cancel");
    await keep("Keep both", "rain_2");
    assert.deepEqual([await visitor.saved("rain.lua"), await visitor.saved("rain_2.lua")], [CYAN, bundled("rain.lua")]);

    await visitor.go(tuned);
    await keep("Replace", "rain");
    assert.equal(await visitor.saved("rain.lua"), null);
    await visitor.restore("Kept a copy of the shared rain");
    await visitor.reads(".cm-content", "#00ffff");
    assert.equal(await visitor.slider("Intensity").inputValue(), "1");
  });

  test("a damaged link says so, and loses no edits", { mine: CYAN, prepare: withoutWebGl }, async (visitor, page) => {
    const sound = linkTo("mine", MAGENTA);
    const cases = [
      [sound.slice(0, -4), "cut short"],
      [sound.slice(0, 60) + (sound[60] === "A" ? "B" : "A") + sound.slice(61), "damaged"],
      ["#s=%%%", "damaged"],
      [linkTo("mine", MAGENTA, { hour: "teatime" }), "damaged"],
      [linkTo("mine", MAGENTA, { params: { size: "\0" } }), "damaged"],
      [hashOf(JSON.stringify({ scene: sceneOf("mine"), files: { "../mine.lua": MAGENTA } })), "damaged"],
      [hashOf(Buffer.alloc(100e6, " ")), "holds more than a link may"],
    ];
    for (const [hash, said] of cases) {
      await visitor.go(hash);
      await visitor.reads("[role=alert]", said);
      await visitor.reads(".cm-content", "#00ffff");
      assert.ok(await page.locator("#visit").isHidden());
    }
  });

  const lost = { hash: linkTo("mine", MAGENTA, { name: "nothing" }), prepare: withoutWebGl };
  test("a link to an effect that does not exist says so", lost, async (visitor) => {
    await visitor.reads("[role=alert]", "no effect or weather called nothing");
    await visitor.reads("#tabs", "rain.lua");
  });

  const markup = "<img src=x id=made>";
  const wordy = `local e = effect {
      about = "${markup}", params = { a = { choices = { "${markup}" }, about = "\`${markup}\`" } } }
    print("${markup}", io, os)
    function e.update() error("${markup}") end
    return e`;
  const oddParams = { params: { a: "no such choice", [markup]: 1 } };
  const wordyLink = { hash: linkTo("wordy", wordy, oddParams), prepare: withoutWebGl };
  test("a shared script's words are only text", wordyLink, async (visitor, page) => {
    for (const place of ["#about", "#params .about", "#params select", "#problems"]) {
      await visitor.reads(place, markup);
    }
    assert.ok((await visitor.marks("error(")).includes(markup));
    assert.match(await page.locator("#prints").textContent(), /<img src=x id=made>\s+nil\s+nil/);
    await page.locator("#open-gallery").click();
    await visitor.reads(".card", markup);
    assert.equal(await page.locator("#made").count(), 0);
  });

  test("an endless loop leaves the page alive", { hash: linkTo("stuck", "while true do end") }, async (visitor) => {
    await visitor.reads(".cm-line.marked-error", "while true");
    await visitor.reads("#error-flag", "once this is fixed");
    await visitor.write(CYAN.replace("return e", "function e.update() while true do end end\nreturn e"));
    await visitor.reads("#error-flag", "stuck.lua:5");
    await visitor.write(MAGENTA);
    await visitor.sees("magenta");
  });

  const strobe = `local e = effect { tick = 1 / 1000 }
    local frames = 0
    function e.draw()
      frames += 1
      fill { color = frames % 2 == 0 and "#ffffff" or "#000000" }
    end
    return e`;
  const tiny = { hash: linkTo("strobe", strobe), viewport: { width: 240, height: 320 } };
  test("a shared strobe is held by the flash limit", tiny, async (_visitor, page) => {
    // The script asks for a change in every frame. The limit shows the last frame's fill in place of one too many.
    const isHeld = () =>
      new Promise((resolve) => {
        const gl = document.getElementById("canvas").getContext("webgl2");
        const pixel = new Uint8Array(4);
        const seen = [];
        gl.flush = () => {
          gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
          seen.push(pixel[0]);
          if (seen.at(-1) === seen.at(-2) && seen.includes(0) && seen.includes(255)) resolve(true);
          if (seen.length > 300) resolve(false);
        };
      });
    assert.ok(await page.evaluate(isHeld));
  });
}
