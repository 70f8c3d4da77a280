// Every piece of work has a path: "effects/rain.lua", "assets/leaf.png", or "settings/rain" for how rain is tuned.

export const PACK_FILE = "effects/pack.toml";

export function scriptOf(name: string): string {
  return `effects/${name}.lua`;
}

export function settingsPathOf(name: string): string {
  return `settings/${name}`;
}

export function assetPathOf(name: string): string {
  return `assets/${name}`;
}

/** Undefined for any path but an effect's script. */
export function effectAt(path: string): string | undefined {
  return /^effects\/(?!lib\/)(.*)\.lua$/.exec(path)?.[1];
}

/** Lower case only, since a pack's paths ignore case. */
export function isName(name: string): boolean {
  return name.length <= 100 && /^[a-z0-9_-]+(\/[a-z0-9_-]+)*$/.test(name);
}

/** Unlike an effect's, it is no path, and pack.toml allows any text. */
export function isWeatherName(name: string): boolean {
  return /^[^\p{Cc}`]{1,100}$/u.test(name);
}

export function isSourcePath(path: string): boolean {
  return path === PACK_FILE || isName(/^effects\/(.*)\.lua$/.exec(path)?.[1] ?? "");
}

export function isSettingsPath(path: string): boolean {
  return path.startsWith("settings/");
}

export type AssetKind = "image" | "model" | "sound";

export function kindOf(assetName: string): AssetKind {
  if (/\.(glb|gltf)$/i.test(assetName)) return "model";
  return /\.(ogg|wav)$/i.test(assetName) ? "sound" : "image";
}

export function isAssetPath(path: string): boolean {
  return path.startsWith("assets/");
}

export function shortPath(path: string): string {
  return path.replace(/^(effects|assets|settings)\//, "");
}

/** For a sentence, with names between backticks. */
export function describePaths(paths: string[]): string {
  const names = paths.map((path) => `${isSettingsPath(path) ? "the settings of " : ""}\`${shortPath(path)}\``);
  return new Intl.ListFormat("en-GB").format(names);
}
