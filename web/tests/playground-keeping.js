import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { square, withoutWebGl } from "./playground-support.js";
import { runDesktop } from "./support/desktop.js";

const MAGENTA = square('color = "#ff00ff"');

function cyanPicture() {
  const picture = new PNG({ width: 4, height: 4 });
  picture.data.fill(Buffer.from([0, 255, 255, 255]));
  return PNG.sync.write(picture);
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
}

export function keeping(test) {
  const folder = mkdtempSync(join(tmpdir(), "mizzle-playground-"));
  after(() => rmSync(folder, { recursive: true }));

  /** Downloads a pack, and has the desktop program check it and play it. */
  async function downloadAndPlay(visitor) {
    const [download] = await Promise.all([visitor.page.waitForEvent("download"), visitor.press("Download")]);
    const zip = join(folder, download.suggestedFilename());
    await download.saveAs(zip);
    const run = (...words) => runDesktop(words, folder);
    run("check", zip);
    return { paths: Object.keys(unzipSync(readFileSync(zip))), frame: JSON.parse(run("dump", zip, "--time", "1")) };
  }

  test("edits and settings survive a reload", { prepare: withoutWebGl }, async (visitor, page) => {
    await visitor.open("snow");
    await page.getByRole("slider", { name: "Intensity" }).fill("2");
    await page.locator(".cm-content").focus();
    await page.keyboard.type("-- a remark\n");
    await visitor.reload();
    await visitor.reads(".cm-line", "-- a remark");
    assert.equal(await page.locator("#name").textContent(), "snow");
    assert.equal(await page.getByRole("slider", { name: "Intensity" }).inputValue(), "2");
  });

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

  const textured = { mine: square('texture = texture "dot.png"') };
  test("a dropped picture is a texture, which is saved and downloaded", textured, async (visitor, page) => {
    await drop(page, "notes.png", Buffer.from("words"));
    await visitor.reads("[role=alert]", "notes.png was not added");
    await visitor.press("Dismiss");
    await drop(page, "My Sea.PNG", cyanPicture());
    await visitor.press("Use it");
    await visitor.reads(".cm-content", 'texture "my_sea.png"');
    await visitor.sees("cyan");
    await visitor.reload();
    await visitor.sees("cyan");

    await visitor.press("Share");
    await visitor.reads("#share-about", "does not carry your pictures (my_sea.png)");
    await visitor.press("Close");
    const { paths, frame } = await downloadAndPlay(visitor);
    assert.deepEqual(paths, ["effects/mine.lua", "assets/my_sea.png"]);
    assert.match(JSON.stringify(frame.primitives), /my_sea\.png/);
  });

  test("an unedited weather downloads as a pack that opens on it", { prepare: withoutWebGl }, async (visitor) => {
    await visitor.open("spring");
    const { paths, frame } = await downloadAndPlay(visitor);
    assert.deepEqual(paths, ["effects/sakura.lua", "effects/pack.toml"]);
    assert.match(JSON.stringify(frame.primitives[0]), /petals\.png/);
  });

  test("full or damaged storage gives a message", { mine: MAGENTA, prepare: withoutWebGl }, async (visitor, page) => {
    await page.evaluate(() => localStorage.setItem("mizzle:own:scene", "{ half"));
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
      .locator("#picture-file")
      .setInputFiles({ name: "sea.png", mimeType: "image/png", buffer: cyanPicture() });
    await visitor.reads("#picture-list", "sea.png");
  });
}
