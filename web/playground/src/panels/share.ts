import type { Diagnostic } from "mizzle";
import { byId, prose } from "../dom.js";
import { type Shared, TooLargeError, writeLink } from "../files/link.js";
import { shortPath } from "../files/paths.js";
import { warn } from "../notices.js";
import { placeOf } from "./output.js";

/** Some chat programs and mail servers cut a line that is longer. */
const LONG_LINK = 8000; // characters

async function copy(field: HTMLInputElement): Promise<void> {
  field.focus();
  // Backwards, so that the start of the address shows.
  field.setSelectionRange(0, field.value.length, "backward");
  field.scrollLeft = 0;
  try {
    await navigator.clipboard.writeText(field.value);
    byId("share-status").textContent = "Copied to the clipboard.";
  } catch {
    byId("share-status").textContent = "The link is selected: copy it from the box.";
  }
}

function describe({ files }: Shared, link: string, assets: string[]): string {
  const list = (names: string[]): string => names.map((name) => `\`${name}\``).join(", ");
  const paths = Object.keys(files).map(shortPath);
  const used = assets.filter((name) => Object.values(files).some((text) => text.includes(name)));
  const sentences = [
    `The link itself holds ${paths.length > 0 ? `${list(paths)} and ` : ""}the settings, with the view. Nothing is uploaded.`,
    used.length > 0
      ? `It does not carry your assets (${list(used)}): send those too, or use Download.`
      : "Links do not carry images, models or sounds.",
  ];
  if (link.length > LONG_LINK) sentences.push("It is long, and some chat programs may cut it.");
  return sentences.join(" ");
}

export function share(shared: Shared, assets: string[], error: Diagnostic | undefined): void {
  const field = byId<HTMLInputElement>("link");
  try {
    field.value = new URL(writeLink(shared), location.href).href;
  } catch (thrown) {
    if (!(thrown instanceof TooLargeError)) throw thrown;
    warn("This is too large for a link. Use Download instead.");
    return;
  }
  byId("share-about").replaceChildren(...prose(describe(shared, field.value, assets)));
  const warning = error ? `The link has the error in \`${placeOf(error)}\`, and not the last good version.` : "";
  byId("share-warning").replaceChildren(...(warning ? prose(warning) : []));
  byId("share-status").textContent = "";
  byId("copy").onclick = () => void copy(field);
  byId<HTMLDialogElement>("share-dialog").showModal();
  void copy(field);
}
