// A link is "#s=" and gzipped JSON in base64url. Gzip ends in a checksum, which shows a link that is cut or changed.

import { gzipSync, strFromU8, strToU8 } from "fflate";
import { isRecord, type Scene, sceneOf } from "../scene.js";
import { isSourcePath } from "./paths.js";

const PREFIX = "#s=";
const MOST_BYTES = 1 << 20;
const MOST_FILES = 100;
/** Deflate swells a thousandfold at most, so a piece cannot overshoot the limit by much. */
const PIECE = 1024; // bytes

export interface Shared {
  scene: Scene;
  files: Record<string, string>;
}

export class TooLargeError extends Error {}

function areSources(files: unknown): files is Shared["files"] {
  return (
    isRecord(files) && Object.entries(files).every(([path, text]) => isSourcePath(path) && typeof text === "string")
  );
}

async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  let sent = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller): void {
      if (sent >= packed.length) controller.close();
      else controller.enqueue(packed.subarray(sent, sent + PIECE));
      sent += PIECE;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: BlobPart[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MOST_BYTES) throw new TooLargeError();
    parts.push(part.value);
  }
  return new Blob(parts).text();
}

export function writeLink(shared: Shared): string {
  const json = strToU8(JSON.stringify(shared));
  if (json.length > MOST_BYTES || Object.keys(shared.files).length > MOST_FILES) throw new TooLargeError();
  const base64 = btoa(strFromU8(gzipSync(json, { level: 9, mtime: 0 }), true));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if it is damaged in any way. The id tells it from other links. */
export async function readLink(hash: string): Promise<Shared & { id: string }> {
  if (!hash.startsWith(PREFIX)) throw new Error("it is not a playground's link");
  const base64 = hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const packed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const shared: unknown = JSON.parse(await inflate(packed));
  const [scene, files] = isRecord(shared) ? [sceneOf(shared.scene), shared.files] : [];
  if (!scene || !areSources(files)) throw new Error("it holds something other than scripts");
  if (Object.keys(files).length > MOST_FILES) throw new TooLargeError();
  return { scene, files, id: hash.slice(-16) };
}
