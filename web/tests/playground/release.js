// release.json holds links that the first release's playground made, and the localStorage that it left. Never renew it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { pngOf, withoutWebGl } from "./visitor.js";

const { links, localStorage: storage } = JSON.parse(readFileSync(new URL("release.json", import.meta.url), "utf8"));

function filesOf(hash) {
  return JSON.parse(gunzipSync(Buffer.from(hash.slice("#s=".length), "base64url"))).files;
}

/** As the release did it. */
function storeImage(bytes) {
  return new Promise((resolve) => {
    const opening = indexedDB.open("mizzle");
    opening.onupgradeneeded = () => opening.result.createObjectStore("pictures");
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("pictures", "readwrite");
      transaction.objectStore("pictures").put(new Uint8Array(bytes), "sea.png");
      transaction.oncomplete = () => resolve();
    };
  });
}

export function release(test) {
  test("edits that the release saved open whole", { prepare: withoutWebGl }, async (visitor, page) => {
    const image = pngOf([0, 255, 255]);
    await page.evaluate(storeImage, [...image]);
    await page.evaluate((saved) => Object.assign(localStorage, saved) && undefined, storage);
    await visitor.reload();
    await visitor.reads("#about", "Mine – ☂");
    await visitor.reads("#problems", "No problems");
    assert.equal(await visitor.slider("Hour").inputValue(), "1");

    await visitor.open("murk");
    await visitor.reads("#about", "Mine in a mist");
    await visitor.reload();
    await visitor.open("mine");
    assert.equal(await visitor.slider("size").inputValue(), "7");
    const zip = unzipSync((await visitor.download()).bytes);
    assert.deepEqual(Buffer.from(zip["assets/sea.png"]), image);
    for (const path of ["mine.lua", "lib/tints.lua", "pack.toml"]) {
      assert.equal(await visitor.saved(path), storage[`mizzle:own:effects/${path}`]);
    }

    await visitor.go(links.mine);
    await visitor.reads(".cm-line", "-- a remark on the link");
    assert.equal(await visitor.slider("size").inputValue(), "3");
  });

  test("links that the release made open whole", { hash: links.murk, prepare: withoutWebGl }, async (visitor, page) => {
    const holdsAll = async (hash) => {
      await visitor.press("Share");
      const files = filesOf(new URL(await page.getByLabel("Link", { exact: true }).inputValue()).hash);
      for (const [path, text] of Object.entries(filesOf(hash))) assert.equal(files[path], text, path);
    };
    await visitor.reads("#problems", "No problems");
    assert.equal(await visitor.slider("height").inputValue(), "6");
    assert.equal(await visitor.slider("Intensity").inputValue(), "1.5");
    await holdsAll(links.murk);

    // It requires a module that is no longer bundled.
    await visitor.go(links.fireworks);
    await visitor.reads("#problems", "No problems");
    await visitor.reads("#cost", /^[1-9]/);
    await holdsAll(links.fireworks);

    // It needs an upgrade step of the changelog, which the hint gives.
    await visitor.go(links.fireball);
    await visitor.reads("#problems", /cannot be called velocity.*rename it/);
    await holdsAll(links.fireball);
  });
}
