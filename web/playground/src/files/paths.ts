export const PACK_FILE = "effects/pack.toml";

export function scriptOf(name: string): string {
  return `effects/${name}.lua`;
}

/** Lower case only, since a pack's paths ignore case. */
export function isName(name: string): boolean {
  return name.length <= 100 && /^[a-z0-9_-]+(\/[a-z0-9_-]+)*$/.test(name);
}

export function isSourcePath(path: string): boolean {
  return path === PACK_FILE || isName(/^effects\/(.*)\.lua$/.exec(path)?.[1] ?? "");
}

export function shortPath(path: string): string {
  return path.replace(/^effects\//, "");
}
