import type { Diagnostic } from "mizzle";
import type { Assets } from "../files/assets.js";
import { packOf } from "../files/catalog.js";
import { climateOptions, commandFor, tunedWeather, withCommand } from "../files/pack.js";
import { PACK_FILE, scriptOf } from "../files/paths.js";
import { readPack, writeWeather } from "../files/weathers.js";
import type { Workspace } from "../files/workspace.js";
import { saveZip } from "../files/zip.js";
import { tell, warn } from "../notices.js";
import type { Control } from "../player/tuning.js";
import type { Scene } from "../scene.js";
import { placeOf } from "./output.js";

export interface Parcel {
  /** With its view. */
  scene: Scene;
  paths: string[];
  controls: Control[];
  error: Diagnostic | undefined;
}

/** The pack.toml that goes in the zip, and the command that opens it. */
function describe({ scene, paths, controls }: Parcel, zipName: string, workspace: Workspace): [string, string] {
  const { weathers, climates } = packOf(workspace);
  const weather = weathers.get(scene.name);
  const typed = paths.includes(PACK_FILE) ? (workspace.read(PACK_FILE) ?? "") : "";
  const isKnown = weather || climates.has(scene.name) || workspace.read(scriptOf(scene.name)) !== undefined;
  // A pack.toml that cannot be understood goes as it was typed.
  if (!isKnown || !readPack(typed)) return [typed, commandFor([zipName], scene)];
  if (climates.has(scene.name)) {
    const command = commandFor([scene.name, `--pack=${zipName}`, ...climateOptions(scene)], scene);
    return [withCommand(typed, command), command];
  }

  // The desktop program opens a zip on its first weather, so there is only one, unless a zone may need another.
  const base = scene.zones.length > 0 && workspace.differsFromBundled(PACK_FILE) ? typed : "";
  const name = weather ? scene.name : `${scene.name}_tuned`;
  const command = commandFor(base ? [name, `--pack=${zipName}`] : [zipName], scene);
  return [withCommand(writeWeather(name, tunedWeather(scene, weather, controls), base), command), command];
}

/** Saves what is open, and offers the edits that are no part of it. */
export function download(parcel: Parcel, workspace: Workspace, assets: Assets): void {
  const { scene, paths, error } = parcel;
  const zipName = `${scene.name.replace(/^-|[^\w-]/g, "_")}.zip`;
  const [packToml, command] = describe(parcel, zipName, workspace);
  const files: Record<string, string> = { ...workspace.textsOf(paths), [PACK_FILE]: packToml };
  saveZip(zipName, files, assets.all);

  const changed = workspace.changedPaths();
  const everything = {
    label: "Get all my edits",
    run: () => saveZip("my_pack.zip", workspace.textsOf(changed), assets.all),
  };
  const hasOthers = changed.some((path) => files[path] !== workspace.read(path));
  tell(`Downloaded. To open it on the desktop, run \`${command}\``, hasOthers ? everything : undefined);
  if (error) warn(`\`${zipName}\` has the error in \`${placeOf(error)}\`, and not the last good version.`);
}
