// Turns a file that is dropped on the page into a texture.

import { Mizzle } from "mizzle";
import { BUNDLED_TEXTURES } from "./bundled.js";
import type { Bytes } from "./images.js";
import { imagePathOf, scriptOf } from "./paths.js";

const MOST_MEGABYTES = 16;
const LONGEST_SIDE = 8192; // pixels, as the engine's `texture_size`

export interface Texture {
  name: string;
  bytes: Bytes;
}

/** A file's extension proves nothing, and browsers forgive damage that the engine does not, so the engine is asked. */
async function isReadable({ name, bytes }: Texture): Promise<boolean> {
  const script = `local image = texture "${name}"
    local e = effect {}
    e:emitter("one", { burst = 1, life = 1 }, function() quad { pos = vec3(0, 0, 0), size = 1, texture = image } end)
    return e`;
  const engine = await Mizzle.create({ pack: { [scriptOf("probe")]: script, [imagePathOf(name)]: bytes } });
  engine.addEventListener("diagnostic", (event) => event.preventDefault());
  try {
    engine.preload("probe");
    return engine.problems().length === 0;
  } catch {
    return false;
  } finally {
    engine.dispose();
  }
}

async function asPng(file: File): Promise<Blob> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error("it is not an image that can be read. Try a PNG, JPEG, WebP, BMP or TGA");
  });
  if (Math.max(image.width, image.height) > LONGEST_SIDE) throw new Error(`it is over ${LONGEST_SIDE} pixels`);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.convertToBlob();
}

/** It never takes a bundled texture's name, which would change the bundled effects. */
async function named(name: string, blob: Blob): Promise<Texture> {
  return {
    name: BUNDLED_TEXTURES.includes(name) ? `my_${name}` : name,
    bytes: new Uint8Array(await blob.arrayBuffer()),
  };
}

/** A name that needs no escaping, and bytes that the engine reads. Throws the reason for refusing it. */
export async function textureOf(file: File): Promise<Texture> {
  if (file.size > MOST_MEGABYTES << 20) throw new Error(`it is over ${MOST_MEGABYTES} MB`);
  const [, written = "", extension = ""] = /^(.*?)(\.[^.]*)?$/s.exec(file.name.normalize().toLowerCase()) ?? [];
  const stem = [...written.replace(/[^\p{L}\p{N}_-]+/gu, "_")].slice(0, 48).join("") || "image";
  if (/^\.(png|jpe?g|bmp|tga)$/.test(extension)) {
    const unchanged = await named(stem + extension, file);
    if (await isReadable(unchanged)) return unchanged;
  }
  const converted = await named(`${stem}.png`, await asPng(file));
  if (!(await isReadable(converted))) throw new Error("it is too large for a texture");
  return converted;
}
