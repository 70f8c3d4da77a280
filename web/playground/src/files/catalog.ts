// The effects, weathers and climates of a workspace. It is read from the files, so it is right before the engine has started.

import { ATMOSPHERE, SKY } from "../scene.js";
import { effectAt, PACK_FILE, scriptOf } from "./paths.js";
import { withRelated } from "./related.js";
import { BUNDLED_PACK, EMPTY_PACK, type Pack, readPack } from "./weathers.js";
import type { Workspace } from "./workspace.js";

const ABOUT_OR_BRACE = /--.*|\babout\s*=\s*(["'])((?:\\.|.)*?)\1|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|[{}]/g;

/** As in the engine, a changed pack.toml lies over the bundled one. */
export function packOf(workspace: Workspace): Pack {
  const own = readPack(workspace.read(PACK_FILE)) ?? readPack(workspace.lastGood(PACK_FILE)) ?? EMPTY_PACK;
  const isOwn = (name: string): boolean => own.weathers.has(name) || own.climates.has(name);
  const merged = <Table>(
    bundled: ReadonlyMap<string, Table>,
    changed: ReadonlyMap<string, Table>,
  ): Map<string, Table> => {
    const all = [...[...bundled].filter(([name]) => !isOwn(name)), ...changed];
    return new Map(all.filter(([name]) => !workspace.differsFromBundled(scriptOf(name))));
  };
  return {
    weathers: merged(BUNDLED_PACK.weathers, own.weathers),
    climates: merged(BUNDLED_PACK.climates, own.climates),
  };
}

export function namesOf(workspace: Workspace): string[] {
  const { weathers, climates } = packOf(workspace);
  const effects = workspace.paths().flatMap((path) => effectAt(path) ?? []);
  return [...new Set([...weathers.keys(), ...climates.keys(), ...effects])];
}

/** An effect's script, a weather's layers and pack.toml, or for a climate pack.toml alone. */
export function mainFilesOf(name: string, workspace: Workspace): string[] {
  const { weathers, climates } = packOf(workspace);
  if (climates.has(name)) return [PACK_FILE];
  const layers = weathers.get(name)?.layers;
  const scripts = (layers ?? [{ effect: name }]).map(({ effect }) => scriptOf(effect));
  const found = [...new Set(scripts)].filter((path) => workspace.read(path) !== undefined);
  return layers || found.length === 0 ? [...found, PACK_FILE] : found;
}

/** What is open, the weathers of its zones, and those of any climate among them. */
export function playingNamesOf(name: string, workspace: Workspace): string[] {
  const { climates } = packOf(workspace);
  const named = [name, ...workspace.scene(name).zones.map(({ weather }) => weather)];
  return [...new Set(named.flatMap((each) => [each, ...(climates.get(each)?.weathers ?? [])]))];
}

/** The files that the scene plays, without those that they use. */
export function rootFilesOf(name: string, workspace: Workspace): string[] {
  const named = playingNamesOf(name, workspace).flatMap((each) => mainFilesOf(each, workspace));
  return [...new Set([...named, scriptOf(ATMOSPHERE), scriptOf(SKY)])];
}

/** Every file that has a part in the scene. */
export function playingFilesOf(name: string, workspace: Workspace): string[] {
  return withRelated(rootFilesOf(name, workspace), workspace);
}

/** The description in a script's `effect { … }`, if it is plain text. Those of its params lie deeper. */
export function aboutOf(script: string): string {
  let depth = 0;
  for (const [token, , about] of (/\beffect[\s(]*(\{.*)/s.exec(script)?.[1] ?? "").matchAll(ABOUT_OR_BRACE)) {
    if (token === "{") depth++;
    if (token === "}" && --depth === 0) break;
    if (about !== undefined && depth === 1) return about.replace(/\\(["'\\])/g, "$1");
  }
  return "";
}
