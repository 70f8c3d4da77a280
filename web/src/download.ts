import { MizzleError } from "./error.js";

export async function download(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url).catch((cause: unknown) => {
    throw new MizzleError(`cannot fetch ${url}: ${String(cause)}`, { cause });
  });
  if (!response.ok) throw new MizzleError(`cannot fetch ${url}: the server answered ${response.status}`);
  return response.arrayBuffer();
}
