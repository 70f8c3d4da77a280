import { strToU8, zipSync } from "fflate";
import { element } from "../dom.js";

/** pack.toml with one weather alone, so that the desktop program opens on that one. */
export function onlyWeather(packToml: string, name: string): string {
  const [preamble = "", ...tables] = packToml.split(/^(?=\[)/m);
  const wanted = tables.filter((table) => /^\[+weather\.([\w-]+)/.exec(table)?.[1] === name);
  if (wanted.length === 0) return packToml;
  // The comment that ends the preamble belongs to the first table.
  return preamble.replace(/^#.*\n/gm, "") + wanted.join("");
}

export function saveZip(fileName: string, files: Record<string, string>, pictures: Map<string, Uint8Array>): void {
  const entries = [
    ...Object.entries(files).map(([path, text]) => [path, strToU8(text)] as const),
    ...[...pictures].map(([name, bytes]) => [`assets/${name}`, bytes] as const),
  ];
  const zip = zipSync(Object.fromEntries(entries)) as Uint8Array<ArrayBuffer>;
  const href = URL.createObjectURL(new Blob([zip], { type: "application/zip" }));
  element("a", { href, download: fileName }).click();
  // Some browsers read it well after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
