// Turns a file that is dropped on the page into an asset.

import type { Asset, Bytes } from "./assets.js";
import { BUNDLED_SOUNDS, BUNDLED_TEXTURES } from "./bundled.js";
import { partsOf, withParts } from "./gltf.js";
import { type AssetKind, kindOf } from "./paths.js";
import { faultOf } from "./probe.js";

const MOST_MEGABYTES: Record<AssetKind, number> = { image: 16, model: 32, sound: 32 };
const LONGEST_SIDE = 8192; // pixels, as the engine's `texture_size`
const UNKNOWN =
  "it is not an image, a model or a sound that can be read. " +
  "Try a PNG, JPEG, WebP, BMP or TGA image, a .glb or .gltf model, or an Ogg Vorbis or WAV sound";

/** It needs no escaping, and is never a bundled file's name, which would change the bundled effects. */
function nameFor(fileName: string, newExtension?: string): string {
  const [, written = "", extension = ""] = /^(.*?)(\.[^.]*)?$/s.exec(fileName.normalize().toLowerCase()) ?? [];
  const stem = [...written.replace(/[^\p{L}\p{N}_-]+/gu, "_")].slice(0, 48).join("") || kindOf(fileName);
  const name = stem + (newExtension ?? extension);
  return [...BUNDLED_TEXTURES, ...BUNDLED_SOUNDS].includes(name) ? `my_${name}` : name;
}

async function bytesOf(blob: Blob, kind: AssetKind): Promise<Bytes> {
  if (blob.size > MOST_MEGABYTES[kind] << 20) throw new Error(`it is over ${MOST_MEGABYTES[kind]} MB`);
  return new Uint8Array(await blob.arrayBuffer());
}

async function asPng(file: File): Promise<Bytes> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(UNKNOWN);
  });
  if (Math.max(image.width, image.height) > LONGEST_SIDE) throw new Error(`it is over ${LONGEST_SIDE} pixels`);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

async function imageOf(file: File, unchanged: Asset): Promise<Asset> {
  if (/\.(png|jpe?g|bmp|tga)$/.test(unchanged.name) && !(await faultOf(unchanged))) return unchanged;
  const converted = { name: nameFor(file.name, ".png"), bytes: await asPng(file) };
  if (await faultOf(converted)) throw new Error("it is too large for a texture");
  return converted;
}

/** Files that were dropped or chosen together. A model takes its textures and buffers from among them. */
export class Delivery {
  readonly #files: File[];
  readonly #known: ReadonlyMap<string, Bytes>;
  readonly #embedded = new Set<File>();

  /** `known` is the assets that are there already. */
  constructor(files: File[], known: ReadonlyMap<string, Bytes>) {
    this.#files = files;
    this.#known = known;
  }

  /** Models come first. */
  get files(): File[] {
    const rank = ({ name }: File): number => Number(kindOf(name) !== "model");
    return this.#files.toSorted((one, other) => rank(one) - rank(other));
  }

  /** Undefined if it has gone into a model. Throws the reason for refusing it. */
  async assetOf(file: File): Promise<Asset | undefined> {
    if (this.#embedded.has(file)) return undefined;
    const kind = kindOf(file.name);
    const asset = { name: nameFor(file.name), bytes: await bytesOf(file, kind) };
    if (kind === "image") return imageOf(file, asset);
    if (kind === "model") asset.bytes = withParts(asset.bytes, await this.#gather(partsOf(asset.bytes)));
    const fault = await faultOf(asset);
    if (fault) throw new Error(fault);
    return asset;
  }

  async #gather(names: string[]): Promise<Map<string, Bytes>> {
    const parts = new Map<string, Bytes>();
    for (const name of names) {
      const file = this.#files.find((each) => each.name.toLowerCase() === name.toLowerCase());
      const bytes = file ? await bytesOf(file, "model") : this.#known.get(nameFor(name));
      if (file) this.#embedded.add(file);
      if (bytes) parts.set(name, bytes);
    }
    const missing = names.filter((name) => !parts.has(name)).map((name) => `\`${name}\``);
    if (missing.length > 0) throw new Error(`it needs ${missing.join(", ")}. Add the model and its files together`);
    return parts;
  }
}
