// A glTF model may keep its textures and buffers in other files. They are put inside it, so that it is one asset.

import { strFromU8, strToU8 } from "fflate";
import { isRecord } from "../scene.js";
import type { Bytes } from "./assets.js";

const GLB_MAGIC = "glTF";
/** Where a .glb has its whole length, the length of its JSON, and the JSON. */
const [WHOLE_LENGTH, JSON_LENGTH, JSON_START] = [8, 12, 20];

function viewOf({ buffer, byteOffset, length }: Bytes): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** Undefined for a .gltf, which is all JSON. */
function endOfJson(model: Bytes): number | undefined {
  const isBinary = strFromU8(model.subarray(0, GLB_MAGIC.length), true) === GLB_MAGIC;
  return isBinary ? JSON_START + viewOf(model).getUint32(JSON_LENGTH, true) : undefined;
}

/** Undefined if it is damaged, which the engine then words. */
function jsonOf(model: Bytes): unknown {
  try {
    const end = endOfJson(model);
    return JSON.parse(strFromU8(end === undefined ? model : model.subarray(JSON_START, end)));
  } catch {
    return undefined;
  }
}

function withJson(model: Bytes, json: unknown): Bytes {
  const [text, end] = [strToU8(JSON.stringify(json)) as Bytes, endOfJson(model)];
  if (end === undefined) return text;
  const padded = Math.ceil(text.length / 4) * 4;
  const rest = model.subarray(end);
  const whole = new Uint8Array(JSON_START + padded + rest.length).fill(" ".charCodeAt(0));
  whole.set(model.subarray(0, JSON_START));
  whole.set(text, JSON_START);
  whole.set(rest, JSON_START + padded);
  viewOf(whole).setUint32(WHOLE_LENGTH, whole.length, true);
  viewOf(whole).setUint32(JSON_LENGTH, padded, true);
  return whole;
}

/** A dropped file has no folder. */
function fileNameOf(uri: string): string {
  const last = (path: string): string => path.split(/[/\\]/).at(-1) ?? "";
  try {
    return last(decodeURIComponent(uri));
  } catch {
    return last(uri);
  }
}

function linksOf(json: unknown): { uri: string }[] {
  const entries: unknown[] = isRecord(json) ? [json.buffers, json.images].flat() : [];
  return entries.filter(
    (entry): entry is { uri: string } =>
      isRecord(entry) && typeof entry.uri === "string" && !entry.uri.startsWith("data:"),
  );
}

/** The names of the other files that it is made of. */
export function partsOf(model: Bytes): string[] {
  return [...new Set(linksOf(jsonOf(model)).map(({ uri }) => fileNameOf(uri)))];
}

/** A part that is not among `parts` stays a link. */
export function withParts(model: Bytes, parts: ReadonlyMap<string, Bytes>): Bytes {
  if (parts.size === 0) return model;
  const json = jsonOf(model);
  for (const link of linksOf(json)) {
    const bytes = parts.get(fileNameOf(link.uri));
    if (bytes) link.uri = `data:application/octet-stream;base64,${btoa(strFromU8(bytes, true))}`;
  }
  return withJson(model, json);
}
