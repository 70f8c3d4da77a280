import galleryPage from "../../../../docs/gallery.md?raw";
import { byId, element, prose } from "../dom.js";
import { aboutOf, namesOf, packOf } from "../files/catalog.js";
import { scriptOf } from "../files/paths.js";
import { BUNDLED_PACK, type Climate } from "../files/weathers.js";
import type { Workspace } from "../files/workspace.js";
import { bestMatch, matches } from "./search.js";

const THUMBNAILS = import.meta.glob<string>("../../../../docs/images/gallery/*.jpg", {
  import: "default",
  eager: true,
});
const OWN_GROUP = "Yours";
/** The manual's gallery has no images of these. */
const CLIMATES = { title: "Climates", names: [...BUNDLED_PACK.climates.keys()] };

/** The manual's gallery gives the groups, and the order within them. */
const GROUPS = galleryPage
  .split(/^## /m)
  .slice(1)
  .map((section) => ({
    title: section.slice(0, section.indexOf("\n")),
    names: [...section.matchAll(/!\[(\w+)\]/g)].map(([, name = ""]) => name),
  }))
  .toSpliced(1, 0, CLIMATES);

/** A flash that covers the whole view shows nothing of the weather, so half of its card is the rain between flashes. */
const OTHER_HALVES = new Map([["tile_thunder", "tile_rain"]]);

function imageOf(name: string): HTMLElement[] {
  const src = THUMBNAILS[`../../../../docs/images/gallery/${name}.jpg`];
  return src ? [element("img", { src, alt: "", loading: "lazy" })] : [];
}

/** A climate with no image of its own shows two of its weathers. */
function imagesOf(name: string, climate: Climate | undefined): HTMLElement[] {
  const own = [name, OTHER_HALVES.get(name) ?? ""].flatMap(imageOf);
  const standIns = climate?.weathers.flatMap(imageOf) ?? [];
  const middle = Math.floor(standIns.length / 2);
  return own.length > 0 ? own : standIns.filter((_, at) => at === middle || at === standIns.length - 1);
}

function cardOf(name: string, about: string, images: HTMLElement[], isEdited: boolean): HTMLButtonElement {
  const thumbnail = element("span", { className: "thumbnail", ariaHidden: "true" }, ...images);
  const title = element("strong", {}, name);
  if (isEdited) title.append(element("span", { className: "badge" }, "edited"));
  const description = element("span", { className: "about" }, ...prose(about));
  return element("button", { type: "button", className: "card", value: name }, thumbnail, title, description);
}

function cards(): HTMLButtonElement[] {
  return [...byId("cards").querySelectorAll<HTMLButtonElement>(".card")];
}

function shownCards(): HTMLButtonElement[] {
  return cards().filter((card) => !card.hidden);
}

function filter(search: string): void {
  for (const card of cards()) card.hidden = !matches(search, card.value, card.dataset.words ?? "");
  byId("no-cards").hidden = shownCards().length > 0;
}

/** The nearest card in the next row up (-1) or down (1). */
function inNextRow(from: HTMLElement, way: number): HTMLElement | undefined {
  const start = from.getBoundingClientRect();
  const others = shownCards().map((card) => {
    const { x, y } = card.getBoundingClientRect();
    return { card, ahead: Math.round((y - start.y) * way), aside: Math.abs(x - start.x) };
  });
  return others.filter(({ ahead }) => ahead > 0).sort((a, b) => a.ahead - b.ahead || a.aside - b.aside)[0]?.card;
}

function moveFocus(event: KeyboardEvent, card: HTMLButtonElement): void {
  const shown = shownCards();
  const targets: Record<string, () => HTMLElement | undefined> = {
    ArrowLeft: () => shown[shown.indexOf(card) - 1],
    ArrowRight: () => shown[shown.indexOf(card) + 1],
    ArrowUp: () => inNextRow(card, -1) ?? byId("search"),
    ArrowDown: () => inNextRow(card, 1),
  };
  const target = targets[event.key];
  if (!target || event.altKey || event.metaKey) return;
  event.preventDefault();
  target()?.focus();
}

function wireSearch(search: HTMLInputElement): void {
  search.value = "";
  search.oninput = () => filter(search.value);
  search.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    // Or Enter would go on to press the button that gets the focus back.
    event.preventDefault();
    const shown = shownCards();
    const names = shown.map(({ value }) => value);
    if (event.key === "ArrowDown") shown[0]?.focus();
    else shown.find(({ value }) => value === bestMatch(search.value, names))?.click();
  };
  filter("");
}

export function showGallery(current: string, workspace: Workspace, open: (name: string) => void): void {
  const known = namesOf(workspace);
  const { weathers, climates } = packOf(workspace);
  const dialog = byId<HTMLDialogElement>("gallery");
  const listed = GROUPS.flatMap(({ names }) => names);
  const own = { title: OWN_GROUP, names: known.filter((name) => !listed.includes(name)) };

  const sections = [own, ...GROUPS].map(({ title, names }) => {
    const members = names.filter((name) => known.includes(name));
    const made = members.map((name) => {
      const weather = weathers.get(name);
      const climate = climates.get(name);
      const about = (weather ?? climate)?.about ?? aboutOf(workspace.read(scriptOf(name)) ?? "");
      const card = cardOf(
        name,
        about,
        imagesOf(name, climate),
        title !== OWN_GROUP && workspace.differsFromBundled(scriptOf(name)),
      );
      card.dataset.words = [
        title,
        about,
        climate ? "climate" : "",
        ...(weather?.layers.map(({ effect }) => effect) ?? []),
      ].join(" ");
      card.ariaCurrent = String(name === current);
      card.onkeydown = (event) => moveFocus(event, card);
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
  wireSearch(search);
  dialog.showModal();
  // On a phone, the keyboard would cover the cards.
  if (matchMedia("(pointer: fine)").matches) search.focus();
}
