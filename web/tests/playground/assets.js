import assert from "node:assert/strict";
import { unzipSync } from "fflate";
import { eventually } from "../support/browser.js";
import { pngOf, square, withoutWebGl } from "./visitor.js";

const CYAN = pngOf([0, 255, 255]);
const MAGENTA = pngOf([255, 0, 255]);
/** One red pixel, uncompressed. */
const TGA = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 0, 255]);

/** A tenth of a second of a loud tone. */
function wavOf() {
  const samples = Buffer.from(Int16Array.from({ length: 800 }, (_, at) => 20_000 * Math.sin(at / 3)).buffer);
  const sizes = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const format = sizes(16, 0x1_0001, 8000, 16_000, 0x10_0002);
  const parts = ["RIFF", sizes(36 + samples.length), "WAVEfmt ", format, "data", sizes(samples.length), samples];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** A .glb of one triangle, whose vertices are in the file `corners`. */
function glbOf(corners) {
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: corners, byteLength: 36 }],
  }).padEnd(512);
  const sizes = Buffer.from(Uint32Array.of(2, 20 + json.length, json.length).buffer);
  return Buffer.concat([Buffer.from("glTF"), sizes, Buffer.from(`JSON${json}`)]);
}

/** For `prepare`. It counts the sounds that are playing. */
function countSounds() {
  globalThis.sounding = 0;
  for (const [name, change] of Object.entries({ start: 1, stop: -1 })) {
    const method = AudioBufferSourceNode.prototype[name];
    AudioBufferSourceNode.prototype[name] = function (...given) {
      globalThis.sounding += change;
      method.apply(this, given);
    };
  }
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

async function downloadedAssets(visitor) {
  const entries = Object.entries(unzipSync((await visitor.download()).bytes));
  const images = entries.filter(([path]) => path.startsWith("assets/"));
  return Object.fromEntries(images.map(([path, bytes]) => [path.slice("assets/".length), Buffer.from(bytes)]));
}

export function assets(test) {
  const textured = { mine: square("texture = texture 'dot.png'") };
  test("a dropped image is a texture, which is saved", textured, async (visitor, page) => {
    await drop(page, "My Sea.PNG", CYAN);
    await visitor.press("Use it");
    await visitor.reads(".cm-content", "texture 'my_sea.png'");
    await visitor.sees("cyan");
    await visitor.reload();
    await visitor.sees("cyan");
    await visitor.press("Share");
    await visitor.reads("#share-about", "does not carry your assets (my_sea.png)");
  });

  test("an image never replaces another in silence", { prepare: withoutWebGl }, async (visitor, page) => {
    await drop(page, "leaves.png", CYAN);
    await drop(page, "My Leaf.png", CYAN);
    await drop(page, "my leaf.png", MAGENTA);
    await visitor.press("Keep both");
    await visitor.reads("#asset-list", "my_leaf_2.png");
    const kept = { "my_leaves.png": CYAN, "my_leaf.png": CYAN, "my_leaf_2.png": MAGENTA };
    assert.deepEqual(await downloadedAssets(visitor), kept);

    await drop(page, "my leaf.png", MAGENTA);
    await visitor.press("Replace");
    await visitor.reads(".notice", 'texture "my_leaf.png"');
    await page.locator("#asset-list li").first().getByRole("button", { name: "Remove" }).dblclick({ delay: 100 });
    await visitor.reads(".notice", "Removed my_leaves.png");
    assert.deepEqual(await downloadedAssets(visitor), { "my_leaf.png": MAGENTA, "my_leaf_2.png": MAGENTA });

    await visitor.reload();
    for (const name of ["Replaced my_leaf.png", "Removed my_leaves.png"]) {
      await visitor.restore(name);
      await visitor.reads(".notice", `Restored ${name.split(" ")[1]}`);
    }
    assert.deepEqual(await downloadedAssets(visitor), kept);
  });

  test("a file is judged by what it holds", { mine: square(""), prepare: withoutWebGl }, async (visitor, page) => {
    for (const name of ["notes.png", "notes.tga"]) {
      await drop(page, name, Buffer.from("These are only some words, and no image at all."));
      await visitor.reads("[role=alert]", `${name} was not added`);
    }
    const webp = await page.evaluate(() => document.createElement("canvas").toDataURL("image/webp").split(",")[1]);
    await drop(page, "photo.png", Buffer.from(webp, "base64"));
    await drop(page, "red.tga", TGA);
    await visitor.reads("#asset-list", "red.tga");
    const { "photo.png": photo, ...rest } = await downloadedAssets(visitor);
    assert.equal(photo.toString("latin1", 1, 4), "PNG");
    assert.deepEqual(rest, { "red.tga": TGA });
  });

  const SOLID = `local e = effect {}
    function e.draw() mesh { model = model "none.glb", pos = vec3(0, 1, 0) } end
    return e`;
  test("a model takes in the files that it needs", { mine: SOLID, prepare: withoutWebGl }, async (visitor, page) => {
    const model = glbOf("parts/My%20Corners.bin");
    await drop(page, "cut.glb", model.subarray(0, 100));
    await visitor.reads("[role=alert]", "cut.glb was not added");
    await drop(page, "Shard.glb", model);
    await visitor.reads("[role=alert]", "Shard.glb was not added: it needs My Corners.bin");

    const corners = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer);
    const files = Object.entries({ "My Corners.bin": corners, "Shard.glb": model });
    await page.locator("#asset-file").setInputFiles(files.map(([name, buffer]) => ({ name, mimeType: "", buffer })));
    await visitor.press("Use it");
    await visitor.reads(".cm-content", 'model "shard.glb"');
    await visitor.reload();
    await visitor.reads("#problems", "No problems");
    assert.deepEqual(Object.keys(await downloadedAssets(visitor)), ["shard.glb"]);
  });

  const humming = {
    mine: 'local e = effect {}\nfunction e.init(fx) fx:sound("hum.ogg", { loop = true }) end\nreturn e',
    prepare: `(${withoutWebGl})(); (${countSounds})();`,
  };
  test("sounds play once they are turned on, and can be added", humming, async (visitor, page) => {
    const hears = (count) => eventually(async () => (await page.evaluate("sounding")) === count, `${count} play`);
    await visitor.waitForReport();
    await hears(0);
    await visitor.press("Sound");
    await hears(1);
    await visitor.press("Pause");
    await hears(0);

    await drop(page, "noise.ogg", Buffer.from("These are only some words."));
    await visitor.reads("[role=alert]", "noise.ogg was not added");
    await drop(page, "Tone.WAV", wavOf());
    await visitor.press("Use it");
    await visitor.reads(".cm-content", 'fx:sound("tone.wav"');
    await visitor.reload();
    assert.deepEqual(await downloadedAssets(visitor), { "tone.wav": wavOf() });
    await hears(1);
    await visitor.press("Sound");
    await hears(0);
  });
}
