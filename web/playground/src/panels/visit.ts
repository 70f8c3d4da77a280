// Arriving by a link, and leaving it again.

import { byId } from "../dom.js";
import { readLink, TooLargeError } from "../files/link.js";
import { shortPath } from "../files/paths.js";
import { Workspace } from "../files/workspace.js";
import { warn } from "../notices.js";
import type { Scene } from "../scene.js";

const DAMAGED = "This link is damaged: it may have been cut short when it was copied. Ask for it again.";
const TOO_LARGE = "This link is damaged, or holds more than a link may, so it was not opened.";

function leaveLink(): void {
  location.assign(location.pathname + location.search);
}

/** The link's workspace if the address has a sound one, and otherwise the visitor's own. */
export async function openWorkspace(): Promise<Workspace> {
  addEventListener("hashchange", () => location.reload());
  if (location.hash === "") return new Workspace();
  try {
    const workspace = new Workspace(await readLink(location.hash));
    byId("visit").hidden = false;
    return workspace;
  } catch (error) {
    warn(`${error instanceof TooLargeError ? TOO_LARGE : DAMAGED} Your own edits are untouched.`);
    history.replaceState(null, "", location.pathname + location.search);
    return new Workspace();
  }
}

function keep(visited: Workspace, scene: Scene): void {
  const own = new Workspace();
  const paths = visited.changedPaths();
  const clashes = paths.filter((path) => own.isEdited(path) && own.read(path) !== visited.read(path));
  if (clashes.length > 0 && !confirm(`Replace your own edits of ${clashes.map(shortPath).join(", ")}?`)) return;
  for (const path of paths) own.write(path, visited.read(path));
  own.saveScene(scene);
  if (!own.hasUnsavedEdits) leaveLink();
}

export function wireVisit(visited: Workspace, currentScene: () => Scene): void {
  byId("keep").onclick = () => keep(visited, currentScene());
  byId("leave").onclick = leaveLink;
}
