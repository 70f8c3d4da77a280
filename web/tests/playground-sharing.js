import assert from "node:assert/strict";
import { hashOf, linkTo, sceneOf, square, withoutWebGl } from "./playground-support.js";

const MAGENTA = square('color = "#ff00ff"');
const CYAN = square('color = "#00ffff"');

export function sharing(test) {
  test("a link carries the script, and leaves the visitor's own alone", { mine: MAGENTA }, async (visitor, page) => {
    await page.getByRole("radio", { name: "night" }).check();
    await visitor.press("Share");
    const link = new URL(await page.getByLabel("Link", { exact: true }).inputValue());
    await visitor.press("Close");
    await visitor.write(CYAN);

    await visitor.go(link.hash);
    await visitor.reads("#visit", "A shared script");
    await visitor.sees("magenta");
    assert.ok(await page.getByRole("radio", { name: "night" }).isChecked());
    await visitor.write(`${MAGENTA} -- a remark`);
    await visitor.reload();
    await visitor.reads(".cm-content", "a remark");

    await visitor.press("Back to my edits");
    await visitor.reads(".cm-content", "#00ffff");
    await visitor.sees("cyan");
  });

  const clashing = { mine: CYAN, hash: linkTo("mine", MAGENTA), prepare: withoutWebGl };
  test("keeping a copy asks before it replaces an edit", clashing, async (visitor, page) => {
    const saved = () => page.evaluate(() => localStorage.getItem("mizzle:own:effects/mine.lua"));
    page.once("dialog", (dialog) => dialog.dismiss());
    await visitor.press("Keep a copy");
    assert.equal(await saved(), CYAN);
    page.once("dialog", (dialog) => dialog.accept());
    await visitor.press("Keep a copy");
    await page.waitForURL(visitor.url);
    assert.equal(await saved(), MAGENTA);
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
    for (const place of ["#about", "#params .about", "#params select", "#problems", ".explanation"]) {
      await visitor.reads(place, markup);
    }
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
