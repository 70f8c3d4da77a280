// The effects and weathers of a workspace. It is read from the files, so it is right before the engine has started.

import { ATMOSPHERE } from "../scene.js";
import { effectAt, PACK_FILE, scriptOf } from "./paths.js";
import { withRelated } from "./related.js";
import { BUNDLED_WEATHERS, readWeathers, type Weather } from "./weathers.js";
import type { Workspace } from "./workspace.js";

const ABOUT_OR_BRACE = /--.*|\babout\s*=\s*(["'])((?:\\.|.)*?)\1|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|[{}]/g;

/** As in the engine, a changed pack.toml lies over the bundled one. */
export function weathersOf(workspace: Workspace): Map<string, Weather> {
  const own = readWeathers(workspace.read(PACK_FILE)) ?? readWeathers(workspace.lastGood(PACK_FILE)) ?? [];
  const all = [...BUNDLED_WEATHERS, ...own];
  return new Map(all.filter(([name]) => !workspace.differsFromBundled(scriptOf(name))));
}

export function namesOf(workspace: Workspace): string[] {
  return [...new Set([...weathersOf(workspace).keys(), ...workspace.paths().flatMap((path) => effectAt(path) ?? [])])];
}

/** An effect's script, or a weather's layers and pack.toml. */
export function mainFilesOf(name: string, workspace: Workspace): string[] {
  const layers = weathersOf(workspace).get(name)?.layers;
  const scripts = (layers ?? [{ effect: name }]).map(({ effect }) => scriptOf(effect));
  const found = [...new Set(scripts)].filter((path) => workspace.read(path) !== undefined);
  return layers || found.length === 0 ? [...found, PACK_FILE] : found;
}

/** Every file that has a part in the scene. */
export function playingFilesOf(name: string, workspace: Workspace): string[] {
  return withRelated([...mainFilesOf(name, workspace), scriptOf(ATMOSPHERE)], workspace);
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
