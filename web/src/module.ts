import { download } from "./download.js";

let shared: Promise<WebAssembly.Module> | undefined;

/** Not streamed, which would need the server to send a particular content type. */
export async function compile(source: string | URL | BufferSource): Promise<WebAssembly.Module> {
  return WebAssembly.compile(typeof source === "string" || source instanceof URL ? await download(source) : source);
}

/** The package's own, which is fetched once for all engines. */
export function sharedModule(): Promise<WebAssembly.Module> {
  shared ??= compile(new URL("../wasm/mizzle.wasm", import.meta.url)).catch((error: unknown) => {
    shared = undefined;
    throw error;
  });
  return shared;
}
