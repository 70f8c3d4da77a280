import { download } from "./download.js";
import { MizzleError } from "./error.js";

let shared: Promise<WebAssembly.Module> | undefined;

/** Not streamed, which would need the server to send a particular content type. */
export async function compile(source: string | URL | BufferSource): Promise<WebAssembly.Module> {
  const isAddress = typeof source === "string" || source instanceof URL;
  return WebAssembly.compile(isAddress ? await download(source) : source).catch((cause: unknown) => {
    const advice = "if a bundler has left mizzle.wasm behind, give its address as the `wasm` option";
    throw new MizzleError(`cannot compile ${isAddress ? source : "the module"} (${cause}): ${advice}`, { cause });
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
