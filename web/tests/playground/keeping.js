import assert from "node:assert/strict";
import { pngOf, square, withoutWebGl } from "./visitor.js";

const MAGENTA = square('color = "#ff00ff"');

export function keeping(test) {
  test(
    "edits and settings survive a reload, and opening any card",
    { prepare: withoutWebGl },
    async (visitor, page) => {
      await visitor.open("snow");
      await page.getByRole("slider", { name: "Intensity" }).fill("2");
      await page.locator(".cm-content").focus();
      await page.keyboard.type("-- a remark\n");
      await visitor.reload();
      await visitor.reads(".cm-line", "-- a remark");
      assert.equal(await page.locator("#name").textContent(), "snow");
      assert.equal(await page.getByRole("slider", { name: "Intensity" }).inputValue(), "2");

      await visitor.open("snow");
      await visitor.open("rain");
      assert.equal(await visitor.slider("Intensity").inputValue(), "1");
      await visitor.slider("speed").fill("20");
      await visitor.open("snow");
      assert.equal(await visitor.slider("Intensity").inputValue(), "2");
      await visitor.open("rain");
      assert.equal(await visitor.slider("speed").inputValue(), "20");
    },
  );

  test(
    "a second tab follows the first one's edits",
    { mine: MAGENTA, prepare: withoutWebGl },
    async (visitor, page) => {
      const second = await page.context().newPage();
      await second.goto(visitor.url);
      await second.getByText("#ff00ff").waitFor();
      await visitor.write(`${MAGENTA} -- a remark`);
      await second.getByText("-- a remark").waitFor();
      assert.equal(await second.locator(".cm-line").count(), 5);
    },
  );

  test("full or damaged storage gives a message", { mine: MAGENTA, prepare: withoutWebGl }, async (visitor, page) => {
    await page.evaluate(() => localStorage.setItem("mizzle:own:settings/mine", "{ half"));
    await visitor.reload();
    await visitor.reads("[role=alert]", "saved settings were damaged");
    await visitor.open("mine");
    await visitor.reads(".cm-content", "#ff00ff");

    await page.evaluate(() => {
      for (let size = 1 << 23; size >= 1; size >>= 1) {
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {
          // The next is half the size.
        }
      }
    });
    await visitor.write(square('color = "#ff00ff"', `about = "${"Longer than before. ".repeat(9)}"`));
    await visitor.reads("[role=alert]", "storage is full");
    await visitor.reads("#about", "Longer than before");
  });

  const blockStorage = `(${withoutWebGl})();
    for (const name of ["localStorage", "indexedDB"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });
    }`;
  test("blocked storage gives a message, and the page works on", { prepare: blockStorage }, async (visitor, page) => {
    await visitor.reads("[role=alert]", "blocks storage");
    await visitor.write(square("", 'about = "Still working"'));
    await visitor.reads("#about", "Still working");
    await page
      .locator("#asset-file")
      .setInputFiles({ name: "sea.png", mimeType: "image/png", buffer: pngOf([0, 255, 255]) });
    await visitor.reads("#asset-list", "sea.png");

    await visitor.press("Revert");
    await visitor.reads("[role=alert]", "History last only until");
    await visitor.press("Undo");
    await visitor.reads(".cm-content", "Still working");
  });
}
