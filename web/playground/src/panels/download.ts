import { PACK_FILE } from "../files/paths.js";
import type { Pictures } from "../files/pictures.js";
import type { Workspace } from "../files/workspace.js";
import { onlyWeather, saveZip } from "../files/zip.js";
import { tell } from "../notices.js";

/** Saves what is open, and offers the edits that are no part of it. */
export function download(name: string, paths: string[], workspace: Workspace, pictures: Pictures): void {
  const files = workspace.textsOf(paths);
  const packToml = files[PACK_FILE];
  if (packToml !== undefined) files[PACK_FILE] = onlyWeather(packToml, name);
  const zipName = `${name.replaceAll("/", "_")}.zip`;
  saveZip(zipName, files, pictures.all);

  const changed = workspace.changedPaths();
  const everything = {
    label: "Get all my edits",
    run: () => saveZip("my_pack.zip", workspace.textsOf(changed), pictures.all),
  };
  const hasOthers = changed.some((path) => files[path] !== workspace.read(path));
  tell(
    `Downloaded. To open it on the desktop, run \`mizzle ${name} --pack ${zipName}\`.`,
    hasOthers ? everything : undefined,
  );
}
