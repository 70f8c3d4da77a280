import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** The most that a player downloads of the package in this folder: the module and all the JavaScript, gzipped. */
export function downloadSize(folder) {
  const read = (...path) => readFileSync(join(folder, ...path));
  const names = readdirSync(join(folder, "dist"), { recursive: true }).filter((name) => name.endsWith(".js"));
  const code = Buffer.concat([read("wasm/mizzle.js"), ...names.map((name) => read("dist", name))]);
  return gzipSync(read("wasm/mizzle.wasm")).length + gzipSync(code).length;
}
