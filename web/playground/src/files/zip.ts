import { strToU8, zipSync } from "fflate";
import { element } from "../dom.js";
import { assetPathOf } from "./paths.js";

export function saveZip(fileName: string, files: Record<string, string>, assets: Map<string, Uint8Array>): void {
  const entries = [
    ...Object.entries(files).map(([path, text]) => [path, strToU8(text)] as const),
    ...[...assets].map(([name, bytes]) => [assetPathOf(name), bytes] as const),
  ];
  const zip = zipSync(Object.fromEntries(entries)) as Uint8Array<ArrayBuffer>;
  const href = URL.createObjectURL(new Blob([zip], { type: "application/zip" }));
  element("a", { href, download: fileName }).click();
  // Some browsers read it well after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
