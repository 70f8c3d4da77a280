import { download } from "./download.js";
import { MizzleError } from "./error.js";
import { bytesOf } from "./memory.js";

let shared: Promise<WebAssembly.Module> | undefined;

/** "\0asm", and the version. */
const HEADER = [0, 97, 115, 109, 1, 0, 0, 0];
/** For each feature that the module needs, the sections of a tiny one that uses it. */
const FEATURES = {
  // A function's type that returns a `v128`.
  SIMD: [1, 5, 1, 96, 0, 1, 123],
  // A function's type, and a tag of that type.
  exceptions: [1, 4, 1, 96, 0, 0, 13, 3, 1, 0, 0],
};

/** What this browser lacks, if anything. */
function missingFeature(): string | undefined {
  if (typeof WebAssembly === "undefined") return "WebAssembly";
  const isRefused = (sections: number[]): boolean => !WebAssembly.validate(new Uint8Array([...HEADER, ...sections]));
  const missing = Object.entries(FEATURES).find(([, sections]) => isRefused(sections));
  return missing && `WebAssembly ${missing[0]}`;
}

/** Not streamed, which would need the server to send a particular content type. */
export async function compile(source: string | URL | BufferSource): Promise<WebAssembly.Module> {
  const missing = missingFeature();
  if (missing) {
    throw new MizzleError(`this browser has no ${missing}: mizzle needs Safari 16.4, Chrome 95, Firefox 100 or later`);
  }
  const isAddress = typeof source === "string" || source instanceof URL;
  const file = isAddress ? await download(source) : source;
  return WebAssembly.compile(file).catch((cause: unknown) => {
    const bytes = bytesOf(file, "wasm");
    const isModule = HEADER.every((byte, at) => bytes[at] === byte);
    const advice = isModule ? "" : ": if a bundler has left mizzle.wasm behind, give its address as the `wasm` option";
    throw new MizzleError(`cannot compile ${isAddress ? source : "the module"} (${cause})${advice}`, { cause });
  });
}

/** The package's own, which is fetched once for all engines. */
export function sharedModule(): Promise<WebAssembly.Module> {
  shared ??= compile(new URL("../wasm/mizzle.wasm", import.meta.url)).catch((error: unknown) => {
    shared = undefined;
    throw error;
  });
  return shared;
}
