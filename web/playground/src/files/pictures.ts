import type { Folder } from "mizzle";
import { warn } from "../notices.js";
import { loadPictures, savePicture } from "./picture-store.js";

const MOST_MEGABYTES = 16;
const LONGEST_SIDE = 8192; // pixels, as the engine's `texture_size`

export type Bytes = Uint8Array<ArrayBuffer>;

async function asPng(picture: ImageBitmap): Promise<Blob> {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  return canvas.convertToBlob();
}

/** A name that needs no escaping, and bytes that the engine reads. Throws the reason for refusing it. */
export async function textureOf(file: File): Promise<{ name: string; bytes: Bytes }> {
  if (file.size > MOST_MEGABYTES << 20) throw new Error(`it is over ${MOST_MEGABYTES} MB`);
  const [, written = "", extension = ""] = /^(.*?)(\.[^.]*)?$/s.exec(file.name.toLowerCase()) ?? [];
  const stem = written.replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(0, 48) || "picture";
  const bytesOf = async (blob: Blob): Promise<Bytes> => new Uint8Array(await blob.arrayBuffer());

  // No browser decodes TGA, so the engine is left to judge it.
  if (extension === ".tga") return { name: stem + extension, bytes: await bytesOf(file) };
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error("it is not a picture that can be read. Try a PNG, JPEG, WebP, BMP or TGA");
  });
  if (Math.max(picture.width, picture.height) > LONGEST_SIDE) throw new Error(`it is over ${LONGEST_SIDE} pixels`);
  if (/^\.(png|jpe?g|bmp)$/.test(extension)) return { name: stem + extension, bytes: await bytesOf(file) };
  return { name: `${stem}.png`, bytes: await bytesOf(await asPng(picture)) };
}

/** The visitor's textures, by their names under assets/. */
export class Pictures {
  readonly all = new Map<string, Bytes>();
  onChange: () => void = () => {};
  readonly #folder: Folder;

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  async load(): Promise<void> {
    try {
      for (const [name, bytes] of await loadPictures()) {
        if (bytes instanceof Uint8Array) this.#put(name, bytes as Bytes);
        else await this.#discard(name);
      }
    } catch {
      warn("This browser's store of pictures cannot be read, so pictures will not survive a reload.");
    }
  }

  /** Undefined removes it. */
  async set(name: string, bytes: Bytes | undefined): Promise<void> {
    await savePicture(name, bytes).catch(() =>
      warn(`Storage is full or blocked, so the change to \`${name}\` will not survive a reload.`),
    );
    this.#put(name, bytes);
    this.onChange();
  }

  #put(name: string, bytes: Bytes | undefined): void {
    if (bytes) {
      this.all.set(name, bytes);
      this.#folder.set(`assets/${name}`, bytes);
    } else {
      this.all.delete(name);
      this.#folder.delete(`assets/${name}`);
    }
  }

  #discard(name: string): Promise<void> {
    warn(`The saved picture \`${name}\` was damaged. Add it again.`);
    return savePicture(name, undefined);
  }
}
