import assert from "node:assert/strict";
import { eventually, shareOf } from "../support/browser.js";
import { bundled, linkTo, square, withoutWebGl } from "./visitor.js";

const MAGENTA = square('color = "#ff00ff"');
const CYAN = square('color = "#00ffff"');

export function access(test) {
  const veiled = 'local e = effect {}\nfunction e.draw() fill { color = "#ff00ff" } end\nreturn e';
  test(
    "reduced motion starts on a still, where edits show",
    { mine: veiled, reducedMotion: "reduce" },
    async (visitor, page) => {
      await visitor.sees("magenta");
      const clock = await page.locator("#clock").textContent();
      await visitor.write(veiled.replace("#ff00ff", "#00ffff"));
      await visitor.sees("cyan");
      assert.equal(await page.locator("#clock").textContent(), clock);
      await visitor.press("Play");
      await eventually(async () => (await page.locator("#clock").textContent()) !== clock, "time runs");
    },
  );

  test(
    "the keyboard reaches the scene and its controls, and leaves the editor",
    { mine: MAGENTA },
    async (visitor, page) => {
      const tabTo = async (selector) => {
        for (let presses = 0; presses < 40; presses++) {
          await page.keyboard.press("Tab");
          if (await page.locator(`${selector}:focus`).count()) return;
        }
        assert.fail(`Tab never reached ${selector}`);
      };
      await tabTo("#canvas");
      await page.keyboard.press("Space");
      await visitor.reads("#pause", "Play");
      await visitor.sees("magenta");
      const before = await visitor.shareOf("magenta");
      for (const key of "+++") await page.keyboard.press(key);
      await eventually(async () => (await visitor.shareOf("magenta")) > before * 1.3, "the camera draws near");

      await tabTo("[aria-label=Hour]");
      await page.keyboard.press("Home");
      const isDark = (red, green, blue) => red + green + blue < 200;
      await eventually(async () => (await shareOf(page.locator("#canvas"), isDark)) > 0.3, "night falls");
      await tabTo("[name=Camera]");
      await page.keyboard.press("ArrowRight");
      await eventually(async () => (await visitor.shareOf("magenta")) < before / 2, "the camera is high");

      await tabTo(".cm-content");
      await page.keyboard.press("Escape");
      await page.keyboard.press("Tab");
      await visitor.reads("button:focus", "Problems");
    },
  );

  const phone = { mine: MAGENTA, viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
  test("a phone has room for the scene, the script and the controls", phone, async (visitor, page) => {
    await visitor.write(CYAN);
    await visitor.sees("cyan");
    const fits = async (locator) => {
      const { x, y, width, height } = await locator.boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 740, `${locator} is on the screen`);
    };
    for (const id of ["open-gallery", "new", "download", "share", "canvas", "pause", "editor"]) {
      await fits(page.locator(`#${id}`));
    }
    await page.getByRole("button", { name: "Controls" }).tap();
    await fits(page.getByRole("slider", { name: "Intensity" }));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });

  const tuned = { ...phone, mine: undefined, saved: { "effects/rain.lua": MAGENTA }, prepare: withoutWebGl };
  test("on a phone, a notice leaves History within reach", tuned, async (visitor, page) => {
    await visitor.press("Revert");
    await visitor.reads(".notice", "Reverted");
    await visitor.restore("Reverted");
    await visitor.reads(".notice", "Restored");
    const notice = await page.locator(".notice").boundingBox();
    assert.ok(notice.y + notice.height <= (await page.locator("#drawer-tabs").boundingBox()).y);
  });

  const short = { viewport: { width: 1280, height: 800 }, prepare: withoutWebGl };
  test("the Scene panel shows that it has more below, until its end", short, async (_visitor, page) => {
    const panel = page.locator("#settings");
    await page.addStyleTag({ content: "#settings > * { opacity: 0 }" });
    const glow = () => shareOf(panel, (red, _green, blue) => blue > red + 35);
    assert.ok((await glow()) > 0.005);
    await panel.evaluate((settings) => settings.scrollTo(0, settings.scrollHeight));
    assert.equal(await glow(), 0);
  });

  const small = { hash: linkTo("campfire", bundled("campfire.lua")), prepare: withoutWebGl };
  test("a link's banner, the name and Find fit small screens", small, async (visitor, page) => {
    await page.locator(".cm-content").press("Control+f");
    const middleOf = async (locator) => {
      const { y, height } = await locator.boundingBox();
      return y + height / 2;
    };
    const box = page.getByRole("checkbox", { name: "match case" });
    assert.ok(Math.abs((await middleOf(box)) - (await middleOf(box.locator("..")))) < 2, "the box is beside its label");
    assert.ok((await box.boundingBox()).height < 20);
    await page.keyboard.press("Escape");

    const isWhole = (name) => name.scrollWidth <= name.clientWidth;
    await page.setViewportSize({ width: 740, height: 340 });
    assert.ok(await page.locator("#name").evaluate(isWhole));
    await page.setViewportSize({ width: 320, height: 568 });
    assert.ok(await page.locator("#name").evaluate(isWhole));
    await visitor.press("Hide this banner");
    assert.ok(await page.locator("#visit").isHidden());
    await visitor.press("Shared script");
    assert.ok(await page.getByRole("button", { name: "Keep a copy" }).isVisible());
  });

  test("without WebGL2 it says so, and still checks scripts", { prepare: withoutWebGl }, async (visitor) => {
    await visitor.reads("[role=alert]", "This browser has no WebGL2");
    await visitor.write("local = 1");
    await visitor.reads("#problems", "rain.lua:1");
  });

  test("the scene comes back after a lost context", { mine: CYAN }, async (visitor, page) => {
    await visitor.sees("cyan");
    const loser = await page.evaluateHandle(() =>
      document.getElementById("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
    );
    await loser.evaluate((extension) => extension.loseContext());
    await visitor.reads("#trouble", "reset the graphics");
    await loser.evaluate((extension) => extension.restoreContext());
    await visitor.sees("cyan");
  });

  test("an engine that stops is replaced", { mine: CYAN }, async (visitor, page) => {
    await visitor.sees("cyan");
    // Anything that is thrown under the engine stops it.
    const stopEngine = () =>
      new Promise((resolve) => {
        const gl = document.getElementById("canvas").getContext("webgl2");
        gl.drawElementsInstanced = () => {
          delete gl.drawElementsInstanced;
          resolve();
          throw new Error("a fault in the driver");
        };
      });
    await page.evaluate(stopEngine);
    await visitor.write(MAGENTA);
    await visitor.sees("magenta");
  });
}
