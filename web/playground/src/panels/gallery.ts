import galleryPage from "../../../../docs/gallery.md?raw";
import { byId, element, prose } from "../dom.js";
import { scriptOf } from "../files/paths.js";
import type { Workspace } from "../files/workspace.js";
import type { Player } from "../player/player.js";

const THUMBNAILS = import.meta.glob<string>("../../../../docs/images/gallery/*.jpg", {
  import: "default",
  eager: true,
});
const OWN_GROUP = "Yours";

/** The manual's gallery gives the groups, and the order within them. */
const GROUPS = galleryPage
  .split(/^## /m)
  .slice(1)
  .map((section) => ({
    title: section.slice(0, section.indexOf("\n")),
    names: [...section.matchAll(/!\[(\w+)\]/g)].map(([, name = ""]) => name),
  }));

function cardOf(name: string, isEdited: boolean): HTMLButtonElement {
  const src = THUMBNAILS[`../../../../docs/images/gallery/${name}.jpg`];
  const picture = src
    ? element("img", { className: "thumbnail", src, alt: "", loading: "lazy" })
    : element("span", { className: "thumbnail blank", ariaHidden: "true" }, "{ }");
  const title = element("strong", {}, name);
  if (isEdited) title.append(element("span", { className: "badge" }, "edited"));
  const about = element("span", { className: "about" });
  return element("button", { type: "button", className: "card", value: name }, picture, title, about);
}

function cards(): HTMLButtonElement[] {
  return [...byId("cards").querySelectorAll<HTMLButtonElement>(".card")];
}

function filter(search: string): void {
  const words = search.toLowerCase().split(/\s+/);
  for (const card of cards()) card.hidden = !words.every((word) => card.textContent.toLowerCase().includes(word));
  byId("no-cards").hidden = cards().some((card) => !card.hidden);
}

function bestMatch(search: string): HTMLButtonElement | undefined {
  const word = search.trim().toLowerCase();
  const shown = cards().filter((card) => !card.hidden);
  return shown.find(({ value }) => value === word) ?? shown.find(({ value }) => value.includes(word)) ?? shown[0];
}

/** One at a time, since each loads a script, and the gallery should open at once. */
async function describeCards(player: Player): Promise<void> {
  for (const card of cards()) {
    await new Promise((resolve) => setTimeout(resolve));
    if (!card.closest("dialog")?.open) return;
    card.querySelector(".about")?.append(...prose(player.about(card.value) ?? "Its script has an error."));
    filter(byId<HTMLInputElement>("search").value);
  }
}

export function showGallery(player: Player, current: string, workspace: Workspace, open: (name: string) => void): void {
  const known = player.names();
  const dialog = byId<HTMLDialogElement>("gallery");
  const listed = GROUPS.flatMap(({ names }) => names);
  const own = { title: OWN_GROUP, names: known.filter((name) => !listed.includes(name)) };

  const sections = [own, ...GROUPS].map(({ title, names }) => {
    const members = names.filter((name) => known.includes(name));
    const made = members.map((name) => {
      const card = cardOf(name, title !== OWN_GROUP && workspace.differsFromBundled(scriptOf(name)));
      card.ariaCurrent = String(name === current);
      card.onclick = () => {
        dialog.close();
        open(name);
      };
      return card;
    });
    return element("section", {}, element("h3", {}, title), element("div", { className: "grid" }, ...made));
  });
  byId("cards").replaceChildren(...sections);

  const search = byId<HTMLInputElement>("search");
  search.value = "";
  search.oninput = () => filter(search.value);
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    // Or the key would go on to press the button that gets the focus back.
    event.preventDefault();
    bestMatch(search.value)?.click();
  };
  filter("");
  dialog.showModal();
  // On a phone, the keyboard would cover the cards.
  if (matchMedia("(pointer: fine)").matches) search.focus();
  void describeCards(player);
}
