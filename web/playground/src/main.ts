import { byId, messageOf } from "./dom.js";
import { Assets } from "./files/assets.js";
import { History } from "./files/history.js";
import { isSourcePath } from "./files/paths.js";
import { wireSwitcher } from "./panels/switcher.js";
import { showTrouble } from "./panels/transport.js";
import { openWorkspace } from "./panels/visit.js";
import { Playground } from "./playground.js";
import { Stage } from "./stage/stage.js";

function makeStage(): Stage | undefined {
  const canvas = byId<HTMLCanvasElement>("canvas");
  // Without a stencil, Firefox lets no effect read the depth.
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: true, stencil: true });
  if (!gl) {
    byId("no-webgl").hidden = false;
    canvas.hidden = true;
    return undefined;
  }
  canvas.addEventListener("webglcontextlost", () =>
    showTrouble("The browser has reset the graphics. If the scene does not come back, reload the page."),
  );
  canvas.addEventListener("webglcontextrestored", () => showTrouble(undefined));
  return new Stage(canvas, gl);
}

async function start(): Promise<void> {
  wireSwitcher("panes");
  wireSwitcher("drawer-tabs");
  for (const closer of document.querySelectorAll<HTMLElement>("dialog .closes")) {
    closer.onclick = () => closer.closest("dialog")?.close();
  }

  const assets = new Assets();
  const [workspace] = await Promise.all([openWorkspace(), assets.load()]);
  const history = new History(workspace, assets);
  addEventListener("beforeunload", (event) => {
    if (history.hasUnsaved || workspace.unsavedPaths().some(isSourcePath)) event.preventDefault();
  });
  await Promise.all([history.load(), new Playground(history, makeStage()).start()]);
}

start().catch((error: unknown) => showTrouble(`The playground could not start: ${messageOf(error)}`));
