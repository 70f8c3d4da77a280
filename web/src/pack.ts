import { type Call, lastError, succeeded } from "./core.js";
import { download } from "./download.js";
import { MizzleError } from "./error.js";
import { type Contents, Folder } from "./folder.js";
import { bytesOf } from "./memory.js";
import type { Pointer } from "./native.js";
import type { BundledSounds } from "./sounds.js";
import { MizzleFiles } from "./structs.js";

/** Files by path. A string is the file's text, and a `URL` is fetched. */
export type Files = Record<string, Contents | Blob | URL>;

/** The address or the bytes of a zip, files by path, or a `Folder`. */
export type PackLayer = string | URL | Blob | ArrayBuffer | ArrayBufferView | Files | Folder;

interface Zip {
  name: string;
  bytes: Uint8Array;
}

async function contentsOf(file: Files[string]): Promise<Contents> {
  if (file instanceof URL) return download(file);
  return file instanceof Blob ? file.arrayBuffer() : file;
}

export async function fetchLayer(layer: PackLayer): Promise<Zip | Folder> {
  const zip = (name: string, bytes: ArrayBuffer | ArrayBufferView): Zip => ({ name, bytes: bytesOf(bytes, "pack") });
  if (layer instanceof Folder) return layer;
  if (typeof layer === "string" || layer instanceof URL) return zip(String(layer), await download(layer));
  if (layer instanceof Blob) return zip(layer instanceof File ? layer.name : "the pack", await layer.arrayBuffer());
  if (layer instanceof ArrayBuffer || ArrayBuffer.isView(layer)) return zip("the pack", layer);
  if (Object.prototype.toString.call(layer) !== "[object Object]") {
    throw new TypeError(`\`pack\` must be a zip, files by path or a Folder, not ${String(layer)}`);
  }
  const files = Object.entries(layer).map(async ([path, file]) => [path, await contentsOf(file)] as const);
  return new Folder(Object.fromEntries(await Promise.all(files)));
}

/** Serves the folder as C's hosts serve their archives. */
function serve({ native, memory }: Call, folder: Folder | BundledSounds): Pointer {
  const send = (bytes: Uint8Array, put: Pointer, sink: Pointer): boolean => {
    const block = native._malloc(bytes.length + 1);
    if (!block) return false;
    memory.bytes.set(bytes, block);
    native.wasmTable.get(put)(sink, block, bytes.length);
    native._free(block);
    return true;
  };
  const list = (_user: Pointer, put: Pointer, sink: Pointer): void => {
    for (const path of folder.paths()) send(new TextEncoder().encode(path), put, sink);
  };
  const read = (_user: Pointer, path: Pointer, put: Pointer, sink: Pointer): boolean => {
    const bytes = folder.get(memory.text(path));
    if (bytes === "later") native._mizzle_read_later();
    return bytes instanceof Uint8Array && send(bytes, put, sink);
  };
  const files = { list: native.addFunction(list, "viii"), read: native.addFunction(read, "iiiii") };
  return memory.put(MizzleFiles, files, "files");
}

/** Without `sounds`, the bundled effects are left out too. */
export function makePack(call: Call, layers: (Zip | Folder)[], sounds: BundledSounds | undefined): Pointer {
  const { native, memory } = call;
  const pack = succeeded(call, native._mizzle_pack_new(!!sounds));
  if (sounds) succeeded(call, native._mizzle_pack_add_files(pack, serve(call, sounds)));
  for (const layer of layers) {
    if (layer instanceof Folder) {
      succeeded(call, native._mizzle_pack_add_files(pack, serve(call, layer)));
    } else if (!native._mizzle_pack_add_zip(pack, memory.putBytes(layer.bytes), layer.bytes.length)) {
      throw new MizzleError(`${layer.name}: ${lastError(call)}`);
    }
  }
  return pack;
}
