import type { Diagnostic } from "mizzle";
import { weathersOf } from "../files/catalog.js";
import type { Images } from "../files/images.js";
import { commandFor, packTomlFor } from "../files/pack.js";
import { PACK_FILE } from "../files/paths.js";
import { readWeathers } from "../files/weathers.js";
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

/** Saves what is open, and offers the edits that are no part of it. */
export function download({ scene, paths, controls, error }: Parcel, workspace: Workspace, images: Images): void {
  const files = workspace.textsOf(paths);
  const zipName = `${scene.name.replace(/^-|[^\w-]/g, "_")}.zip`;
  const command = commandFor(zipName, scene);
  const weather = weathersOf(workspace).get(scene.name);
  // A pack.toml that cannot be understood goes as it was typed.
  const isUnderstood = !paths.includes(PACK_FILE) || (weather && readWeathers(files[PACK_FILE]));
  if (isUnderstood) files[PACK_FILE] = packTomlFor(scene, weather, controls, command);
  saveZip(zipName, files, images.all);

  const changed = workspace.changedPaths();
  const everything = {
    label: "Get all my edits",
    run: () => saveZip("my_pack.zip", workspace.textsOf(changed), images.all),
  };
  const hasOthers = changed.some((path) => files[path] !== workspace.read(path));
  tell(`Downloaded. To open it on the desktop, run \`${command}\``, hasOthers ? everything : undefined);
  if (error) warn(`\`${zipName}\` has the error in \`${placeOf(error)}\`, and not the last good version.`);
}
