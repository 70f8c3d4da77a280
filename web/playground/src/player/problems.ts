// Which of the engines' problems the page shows.

import type { Diagnostic } from "mizzle";
import { namesOf, playingFilesOf } from "../files/catalog.js";
import { effectAt, isSourcePath, PACK_FILE, scriptOf } from "../files/paths.js";
import { BUNDLED_PACK, readPack } from "../files/weathers.js";
import type { Workspace } from "../files/workspace.js";

/** An engine also knows of faults in what it played earlier, and in files that have been deleted since. */
export function concerning(name: string, problems: Diagnostic[], workspace: Workspace): Diagnostic[] {
  if (problems.length === 0) return [];
  const playing = playingFilesOf(name, workspace);
  return problems.filter(({ file }) => {
    if (effectAt(file) !== undefined) return playing.includes(file);
    return !isSourcePath(file) || workspace.read(file) !== undefined;
  });
}

/** Each effect has its own copy of a module, and reports its mistakes again. */
export function withoutRepeats(problems: Diagnostic[]): Diagnostic[] {
  const keys = problems.map(({ file, line, message }) => JSON.stringify([file, line, message]));
  return problems.filter((_, index) => keys.indexOf(keys[index] ?? "") === index);
}

/** To the engine it is no fault that the open weather has left pack.toml: it plays on. */
export function missingWeather(name: string, workspace: Workspace): Diagnostic[] {
  const pack = readPack(workspace.read(PACK_FILE));
  const names = pack && [...pack.weathers.keys(), ...pack.climates.keys()];
  if (!names || names.includes(name) || workspace.read(scriptOf(name)) !== undefined) return [];
  const isBundled = namesOf(workspace).includes(name);
  const message = `there is no ${BUNDLED_PACK.climates.has(name) ? "climate" : "weather"} \`${name}\` in this file${isBundled ? ", so the bundled one plays" : ""}`;
  const added = names.findLast((other) => !BUNDLED_PACK.weathers.has(other) && !BUNDLED_PACK.climates.has(other));
  const hint = `open ${added === undefined ? "another" : `\`${added}\``} from the gallery, or put \`${name}\` back`;
  const severity = isBundled ? "warning" : "error";
  return [{ severity, file: PACK_FILE, line: 0, message, excerpt: "", hint, text: message }];
}
