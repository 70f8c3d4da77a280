// Arriving by a link, and leaving it again.

import { byId, onPress } from "../dom.js";
import { packOf, playingFilesOf, playingNamesOf } from "../files/catalog.js";
import { History } from "../files/history.js";
import { readLink, TooLargeError } from "../files/link.js";
import { effectAt, PACK_FILE, scriptOf, settingsPathOf } from "../files/paths.js";
import { Workspace } from "../files/workspace.js";
import { warn } from "../notices.js";
import { type Scene, writeScene } from "../scene.js";
import { type Changes, propose } from "./changes.js";

const DAMAGED = "This link is damaged: it may have been cut short when it was copied. Ask for it again.";
const TOO_LARGE = "This link is damaged, or holds more than a link may, so it was not opened.";

function leaveLink(): void {
  location.assign(location.pathname + location.search);
}

function showBanner(isShown: boolean): void {
  byId("visit").hidden = !isShown;
  byId("show-visit").hidden = isShown;
}

/** The link's workspace if the address has a sound one, and otherwise the visitor's own. */
export async function openWorkspace(): Promise<Workspace> {
  // Unlike "hashchange", this also hears the same link being opened again.
  addEventListener("popstate", () => location.reload());
  // A page that comes back from the browser's cache has missed what was saved meanwhile, and would overwrite it.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  if (location.hash === "") return new Workspace();
  try {
    const workspace = new Workspace(await readLink(location.hash));
    showBanner(true);
    return workspace;
  } catch (error) {
    warn(`${error instanceof TooLargeError ? TOO_LARGE : DAMAGED} Your own edits are untouched.`);
    history.replaceState(null, "", location.pathname + location.search);
    return new Workspace();
  }
}

/** Stock files count too, since the visitor's own edits of them would change what is seen. */
function pathsToKeep(name: string, visited: Workspace, own: Workspace): string[] {
  const names = playingNamesOf(name, visited);
  const [theirs, mine] = [visited, own]
    .map(packOf)
    .map(({ weathers, climates }) => JSON.stringify(names.map((each) => weathers.get(each) ?? climates.get(each))));
  const playing = playingFilesOf(name, visited).filter((path) => path !== PACK_FILE || theirs !== mine);
  return [...playing, ...visited.changedPaths()];
}

async function keep({ workspace: visited, assets }: History, scene: Scene): Promise<void> {
  const { name } = scene;
  const own = new Workspace();
  const texts = { ...visited.textsOf(pathsToKeep(name, visited, own)), [settingsPathOf(name)]: writeScene(scene) };
  const label = `Kept a copy of the shared \`${name}\``;
  const change = new Map(Object.entries(texts));
  const placed = await propose(new History(own, assets), { label, change, subject: scriptOf(name) });
  if (!placed || own.unsavedPaths().length > 0) return;
  own.saveOpenName(effectAt(placed.path) ?? name);
  leaveLink();
}

export function showVisit(visited: Workspace): void {
  byId("show-original").hidden = visited.editedPaths().length === 0;
}

export function wireVisit(changes: Changes, currentScene: () => Scene): void {
  const { history } = changes;
  onPress(byId("keep"), () => void keep(history, currentScene()));
  onPress(
    byId("show-original"),
    () => void changes.remove("Went back to what was shared", history.workspace.editedPaths()),
  );
  byId("leave").onclick = leaveLink;
  byId("hide-visit").onclick = () => {
    showBanner(false);
    byId("show-visit").focus();
  };
  byId("show-visit").onclick = () => {
    showBanner(true);
    byId("hide-visit").focus();
  };
  showVisit(history.workspace);
}
