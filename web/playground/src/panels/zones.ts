import { button, byId, element } from "../dom.js";
import { FURTHEST_ZONE, MOST_ZONES, ZONE_RADII, type Zone } from "../scene.js";
import type { Place } from "../stage/picker.js";
import type { Stage } from "../stage/stage.js";
import { type Field, numberBox, numberField, rowOf } from "./fields.js";
import { redraw } from "./redraw.js";

const FIRST_RADIUS = 12; // metres
const REACH = { min: -FURTHEST_ZONE, max: FURTHEST_ZONE };

function withinReach({ x, z }: Place): Place {
  const fit = (metres: number): number => Math.round(Math.min(Math.max(metres, REACH.min), REACH.max) * 10) / 10;
  return { x: fit(x), z: fit(z) };
}

/** Adds, moves and removes the scene's zones. */
export class ZonesPanel {
  readonly #stage: Stage | undefined;
  readonly #set: (zones: Zone[]) => void;
  readonly #menu = element("select", { ariaLabel: "The weather of a new zone" });
  readonly #add = button("Add", () => this.#addAhead());
  readonly #list = element("div");
  #zones: Zone[] = [];
  #fields: Field<Zone>[] = [];
  /** The zone that a click on the ground will move. */
  #moving: number | undefined;

  constructor(stage: Stage | undefined, set: (zones: Zone[]) => void) {
    this.#stage = stage;
    this.#set = set;
    this.#add.ariaLabel = "Add a zone";
    byId("settings").append(rowOf("Zone", this.#menu, this.#add), this.#list);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.stopMoving());
  }

  /** `names` are all that a zone can have as its weather. */
  show(zones: Zone[], names: string[]): void {
    this.#zones = zones;
    this.#add.disabled = zones.length >= MOST_ZONES;
    const chosen = names.includes(this.#menu.value) ? this.#menu.value : "storm";
    redraw(this.#menu, names, () =>
      names.map((value) => element("option", { value, selected: value === chosen }, value)),
    );
    const titles = zones.map(({ weather }) => (names.includes(weather) ? weather : `${weather} (missing)`));
    redraw(this.#list, titles, () => {
      this.stopMoving();
      this.#fields = titles.map((title, index) => this.#fieldOf(title, index));
      return this.#fields.map(({ row }) => row);
    });
    for (const [index, zone] of zones.entries()) this.#fields[index]?.show(zone);
  }

  stopMoving(): void {
    this.#setMoving(undefined);
  }

  #setMoving(index: number | undefined): void {
    this.#moving = index;
    for (const [at, move] of this.#list.querySelectorAll(".move").entries()) move.ariaPressed = String(at === index);
    byId("pick-hint").hidden = index === undefined;
    const moveTo = (place: Place): void => {
      this.stopMoving();
      if (index !== undefined) this.#change(index, withinReach(place));
    };
    this.#stage?.picker.listen(index === undefined ? undefined : moveTo);
  }

  #addAhead(): void {
    const place = withinReach(this.#stage?.orbit.ahead(FIRST_RADIUS) ?? { x: 0, z: -FIRST_RADIUS });
    this.#set([...this.#zones, { weather: this.#menu.value, ...place, radius: FIRST_RADIUS }]);
    this.#list.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  #change(index: number, part: Partial<Zone>): void {
    this.#set(this.#zones.map((zone, at) => (at === index ? { ...zone, ...part } : zone)));
  }

  #remove(index: number): void {
    this.#set(this.#zones.toSpliced(index, 1));
    this.#add.focus();
  }

  #fieldOf(title: string, index: number): Field<Zone> {
    const radius = numberField("Radius, m", { ...ZONE_RADII, step: 1 }, (value) =>
      this.#change(index, { radius: value }),
    );
    const x = numberBox("Centre x", (value) => this.#change(index, { x: value }), REACH);
    const z = numberBox("Centre z", (value) => this.#change(index, { z: value }), REACH);
    const move = button("Move", () => this.#setMoving(this.#moving === index ? undefined : index), "button quiet move");
    Object.assign(move, { title: "Then pick a spot on the ground", ariaPressed: "false", disabled: !this.#stage });
    const remove = button("Remove", () => this.#remove(index), "button quiet");
    const row = element(
      "div",
      { className: "zone", role: "group", ariaLabel: `Zone of ${title}` },
      element("div", { className: "inputs" }, element("h3", {}, title), move, remove),
      radius.row,
      rowOf("Centre x, z", x.row, z.row),
    );
    const show = (zone: Zone): void => {
      radius.show(zone.radius);
      x.show(zone.x);
      z.show(zone.z);
    };
    return { row, show };
  }
}
