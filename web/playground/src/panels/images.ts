import { button, byId, element, messageOf } from "../dom.js";
import type { Editor } from "../editor/editor.js";
import { textureOf } from "../files/image-import.js";
import type { Bytes } from "../files/images.js";
import { imagePathOf, shortPath } from "../files/paths.js";
import { tell, warn } from "../notices.js";
import { type Changes, propose } from "./changes.js";
import { reveal } from "./switcher.js";

/** Takes images that are dropped on the page or chosen with the button, and lists them. */
export class ImagesPanel {
  readonly #changes: Changes;
  readonly #editor: Editor;
  #addresses: string[] = [];
  /** Files are added in turn, since each may need a question. */
  #adding = Promise.resolve();

  constructor(changes: Changes, editor: Editor) {
    this.#changes = changes;
    this.#editor = editor;

    const chooser = byId<HTMLInputElement>("image-file");
    byId("add-image").onclick = () => chooser.click();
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
    const { all } = this.#changes.history.images;
    byId("image-list").replaceChildren(...[...all].map(([name, bytes]) => this.#rowOf(name, bytes)));
    byId("image-count").textContent = all.size > 0 ? String(all.size) : "";
  }

  #onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    byId("drop").hidden = event.type !== "dragover";
    if (event.type === "drop") this.#queue([...event.dataTransfer.files]);
  }

  #queue(files: File[]): void {
    for (const file of files) {
      this.#adding = this.#adding
        .then(() => this.#add(file))
        .catch((error: unknown) => warn(`${file.name} was not added: ${messageOf(error)}.`));
    }
  }

  async #add(file: File): Promise<void> {
    const texture = await textureOf(file);
    const subject = imagePathOf(texture.name);
    const change = new Map([[subject, texture.bytes]]);
    const placed = await propose(this.#changes.history, { label: `Replaced \`${texture.name}\``, change, subject });
    if (!placed) return;
    const name = shortPath(placed.path);
    reveal("images");
    tell(`Added as \`texture "${name}"\`. Download includes it; a link does not.`, {
      label: "Use it",
      run: () => this.#use(name),
    });
  }

  #use(name: string): void {
    reveal("script");
    if (this.#editor.useTexture(name)) return;
    tell(`This file names no texture to replace. Add \`texture = texture "${name}"\` to a \`quad\` or a \`line\`.`);
  }

  #rowOf(name: string, bytes: Bytes): HTMLElement {
    const src = URL.createObjectURL(new Blob([bytes]));
    this.#addresses.push(src);
    const use = button("Use", () => this.#use(name), "button quiet");
    use.title = "Put it in place of the texture nearest the cursor";
    const remove = button(
      "Remove",
      () => void this.#changes.remove(`Removed \`${name}\``, [imagePathOf(name)]),
      "button quiet",
    );
    return element("li", {}, element("img", { src, alt: "" }), element("code", {}, `texture "${name}"`), use, remove);
  }
}
