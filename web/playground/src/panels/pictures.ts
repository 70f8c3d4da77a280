import { button, byId, element, messageOf } from "../dom.js";
import type { Editor } from "../editor/editor.js";
import { type Bytes, type Pictures, textureOf } from "../files/pictures.js";
import { tell, warn } from "../notices.js";
import { reveal } from "./switcher.js";

/** Takes pictures that are dropped on the page or chosen with the button, and lists them. */
export class PicturesPanel {
  readonly #pictures: Pictures;
  readonly #editor: Editor;
  #addresses: string[] = [];

  constructor(pictures: Pictures, editor: Editor) {
    this.#pictures = pictures;
    this.#editor = editor;

    const chooser = byId<HTMLInputElement>("picture-file");
    byId("add-picture").onclick = () => chooser.click();
    chooser.onchange = () => {
      void this.#add([...(chooser.files ?? [])]);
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
    const { all } = this.#pictures;
    byId("picture-list").replaceChildren(...[...all].map(([name, bytes]) => this.#rowOf(name, bytes)));
    byId("picture-count").textContent = all.size > 0 ? String(all.size) : "";
  }

  #onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    byId("drop").hidden = event.type !== "dragover";
    if (event.type === "drop") void this.#add([...event.dataTransfer.files]);
  }

  async #add(files: File[]): Promise<void> {
    for (const file of files) {
      try {
        const { name, bytes } = await textureOf(file);
        await this.#pictures.set(name, bytes);
        reveal("pictures");
        tell(`Added as \`texture "${name}"\`. Download includes it; a link does not.`, {
          label: "Use it",
          run: () => this.#use(name),
        });
      } catch (error) {
        warn(`${file.name} was not added: ${messageOf(error)}.`);
      }
    }
  }

  #use(name: string): void {
    reveal("script");
    if (this.#editor.useTexture(name)) return;
    tell(`This file names no texture to replace. Add \`texture = texture "${name}"\` to a \`quad\` or a \`line\`.`);
  }

  async #remove(name: string, bytes: Bytes): Promise<void> {
    await this.#pictures.set(name, undefined);
    tell(`Removed \`${name}\`.`, { label: "Undo", run: () => void this.#pictures.set(name, bytes) });
  }

  #rowOf(name: string, bytes: Bytes): HTMLElement {
    const src = URL.createObjectURL(new Blob([bytes]));
    this.#addresses.push(src);
    const use = button("Use", () => this.#use(name), "button quiet");
    use.title = "Put it in place of the texture nearest the cursor";
    const remove = button("Remove", () => void this.#remove(name, bytes), "button quiet");
    return element("li", {}, element("img", { src, alt: "" }), element("code", {}, `texture "${name}"`), use, remove);
  }
}
