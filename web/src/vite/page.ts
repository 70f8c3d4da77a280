// The plug-in's half in the page, while the dev server runs.

import { Folder } from "../folder.js";
import { FAULT, SAVED, type Saved } from "./messages.js";

interface HotContext {
  on(event: string, listener: (saved: Saved) => void): void;
  send(event: string, data: unknown): void;
}

function closeOverlay(): void {
  for (const overlay of document.querySelectorAll<HTMLElement & { close(): void }>("vite-error-overlay")) {
    if (overlay.shadowRoot?.textContent?.includes("[plugin:mizzle]")) overlay.close();
  }
}

export function follow(files: Saved[], hot: HotContext | undefined): Folder {
  const folder = new Folder();
  const take = ({ path, base64 }: Saved): void => {
    if (base64 === null) folder.delete(path);
    else
      folder.set(
        path,
        Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)),
      );
  };
  files.forEach(take);

  // A fault is shown once for each save, so that an overlay that was dismissed stays away.
  let shown: string | undefined;
  let hasFault = false;
  hot?.on(SAVED, (saved) => {
    take(saved);
    shown = undefined;
  });
  // A fault may be fixed on its way to the server and back. Vite opens the overlay just after this event.
  hot?.on("vite:error", () => {
    setTimeout(() => {
      if (!hasFault) closeOverlay();
    });
  });
  folder.onProblems = (problems) => {
    const fault = problems.find(({ severity }) => severity === "error");
    hasFault = fault !== undefined;
    if (!fault) closeOverlay();
    else if (fault.text !== shown) hot?.send(FAULT, fault);
    shown = fault?.text;
  };
  return folder;
}
