import { button, byId, element, messageOf } from "../dom.js";
import type { Editor } from "../editor/editor.js";
import { Delivery } from "../files/asset-import.js";
import type { Asset, Bytes } from "../files/assets.js";
import { type AssetKind, assetPathOf, kindOf, shortPath } from "../files/paths.js";
import { tell, warn } from "../notices.js";
import { type Changes, propose } from "./changes.js";
import { reveal } from "./switcher.js";

/** How a script names an asset of each kind, and how to begin using one. */
const USAGES: Record<AssetKind, { call: (name: string) => string; advice: (call: string) => string }> = {
  image: { call: (name) => `texture "${name}"`, advice: (call) => `\`texture = ${call}\` to a \`quad\` or a \`line\`` },
  model: { call: (name) => `model "${name}"`, advice: (call) => `\`model = ${call}\` to a \`mesh\`` },
  sound: { call: (name) => `fx:sound "${name}"`, advice: (call) => `\`${call}\` to \`init\` or \`update\`` },
};

function callOf(name: string): string {
  return USAGES[kindOf(name)].call(name);
}

/** Takes images, models and sounds that are dropped on the page or chosen with the button, and lists them. */
export class AssetsPanel {
  readonly #changes: Changes;
  readonly #editor: Editor;
  #addresses: string[] = [];
  /** Files are added in turn, since each may need a question. */
  #adding = Promise.resolve();

  constructor(changes: Changes, editor: Editor) {
    this.#changes = changes;
    this.#editor = editor;

    const chooser = byId<HTMLInputElement>("asset-file");
    byId("add-asset").onclick = () => chooser.click();
    chooser.onchange = () => {
      this.#queue([...(chooser.files ?? [])]);
      chooser.value = "";
    };

    // Captured, or the editor would paste a file's bytes as text.
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, (event) => this.#onDrag(event), { capture: true });
    }
    this.show();
  }

  show(): void {
    for (const address of this.#addresses.splice(0)) URL.revokeObjectURL(address);
    const { all } = this.#changes.history.assets;
    byId("asset-list").replaceChildren(...[...all].map(([name, bytes]) => this.#rowOf(name, bytes)));
    byId("asset-count").textContent = all.size > 0 ? String(all.size) : "";
  }

  #onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    byId("drop").hidden = event.type !== "dragover";
    if (event.type === "drop") this.#queue([...event.dataTransfer.files]);
  }

  #queue(files: File[]): void {
    const delivery = new Delivery(files, this.#changes.history.assets.all);
    for (const file of delivery.files) {
      this.#adding = this.#adding
        .then(() => delivery.assetOf(file))
        .then((asset) => asset && this.#add(asset))
        .catch((error: unknown) => warn(`${file.name} was not added: ${messageOf(error)}.`));
    }
  }

  async #add(asset: Asset): Promise<void> {
    const subject = assetPathOf(asset.name);
    const change = new Map([[subject, asset.bytes]]);
    const placed = await propose(this.#changes.history, { label: `Replaced \`${asset.name}\``, change, subject });
    if (!placed) return;
    const name = shortPath(placed.path);
    reveal("assets");
    tell(`Added as \`${callOf(name)}\`. Download includes it; a link does not.`, {
      label: "Use it",
      run: () => this.#use(name),
    });
  }

  #use(name: string): void {
    reveal("script");
    if (this.#editor.useAsset(name)) return;
    const kind = kindOf(name);
    tell(`This file names no ${kind} to replace. Add ${USAGES[kind].advice(callOf(name))}.`);
  }

  #thumbnailOf(name: string, bytes: Bytes): HTMLElement {
    const kind = kindOf(name);
    if (kind !== "image")
      return element("span", { className: "kind", ariaHidden: "true" }, kind === "model" ? "3D" : "♪");
    const src = URL.createObjectURL(new Blob([bytes]));
    this.#addresses.push(src);
    return element("img", { src, alt: "" });
  }

  #rowOf(name: string, bytes: Bytes): HTMLElement {
    const use = button("Use", () => this.#use(name), "button quiet");
    use.title = `Put it in place of the ${kindOf(name)} nearest the cursor`;
    const remove = button(
      "Remove",
      () => void this.#changes.remove(`Removed \`${name}\``, [assetPathOf(name)]),
      "button quiet",
    );
    return element("li", {}, this.#thumbnailOf(name, bytes), element("code", {}, callOf(name)), use, remove);
  }
}
