import assert from "node:assert/strict";
import { unzipSync } from "fflate";
import { pngOf, square, withoutWebGl } from "./visitor.js";

const CYAN = pngOf([0, 255, 255]);
const MAGENTA = pngOf([255, 0, 255]);
/** One red pixel, uncompressed. */
const TGA = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 0, 255]);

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

async function downloadedImages(visitor) {
  const entries = Object.entries(unzipSync((await visitor.download()).bytes));
  const images = entries.filter(([path]) => path.startsWith("assets/"));
  return Object.fromEntries(images.map(([path, bytes]) => [path.slice("assets/".length), Buffer.from(bytes)]));
}

export function images(test) {
  const textured = { mine: square("texture = texture 'dot.png'") };
  test("a dropped image is a texture, which is saved", textured, async (visitor, page) => {
    await drop(page, "My Sea.PNG", CYAN);
    await visitor.press("Use it");
    await visitor.reads(".cm-content", "texture 'my_sea.png'");
    await visitor.sees("cyan");
    await visitor.reload();
    await visitor.sees("cyan");
    await visitor.press("Share");
    await visitor.reads("#share-about", "does not carry your images (my_sea.png)");
  });

  test("an image never replaces another in silence", { prepare: withoutWebGl }, async (visitor, page) => {
    await drop(page, "leaves.png", CYAN);
    await drop(page, "My Leaf.png", CYAN);
    await drop(page, "my leaf.png", MAGENTA);
    await visitor.press("Keep both");
    await visitor.reads("#image-list", "my_leaf_2.png");
    const kept = { "my_leaves.png": CYAN, "my_leaf.png": CYAN, "my_leaf_2.png": MAGENTA };
    assert.deepEqual(await downloadedImages(visitor), kept);

    await drop(page, "my leaf.png", MAGENTA);
    await visitor.press("Replace");
    await visitor.reads(".notice", 'texture "my_leaf.png"');
    await page.locator("#image-list li").first().getByRole("button", { name: "Remove" }).dblclick({ delay: 100 });
    await visitor.reads(".notice", "Removed my_leaves.png");
    assert.deepEqual(await downloadedImages(visitor), { "my_leaf.png": MAGENTA, "my_leaf_2.png": MAGENTA });

    await visitor.reload();
    for (const name of ["Replaced my_leaf.png", "Removed my_leaves.png"]) {
      await visitor.restore(name);
      await visitor.reads(".notice", `Restored ${name.split(" ")[1]}`);
    }
    assert.deepEqual(await downloadedImages(visitor), kept);
  });

  test("a file is judged by what it holds", { mine: square(""), prepare: withoutWebGl }, async (visitor, page) => {
    for (const name of ["notes.png", "notes.tga"]) {
      await drop(page, name, Buffer.from("These are only some words, and no image at all."));
      await visitor.reads("[role=alert]", `${name} was not added`);
    }
    const webp = await page.evaluate(() => document.createElement("canvas").toDataURL("image/webp").split(",")[1]);
    await drop(page, "photo.png", Buffer.from(webp, "base64"));
    await drop(page, "red.tga", TGA);
    await visitor.reads("#image-list", "red.tga");
    const { "photo.png": photo, ...rest } = await downloadedImages(visitor);
    assert.equal(photo.toString("latin1", 1, 4), "PNG");
    assert.deepEqual(rest, { "red.tga": TGA });
  });
}
