import type { Vec3 } from "mizzle";
import { button, byId, element } from "../dom.js";
import type { Player } from "../player/player.js";
import { prefer, preferred } from "../preferences.js";
import { CAMERAS, DAY_LENGTHS, headingOf, MOST_INTENSITY, MOST_WIND, MOTIONS, type Scene } from "../scene.js";
import type { Stage } from "../stage/stage.js";
import { type Field, numberBox, numberField, segmentedField, switchField } from "./fields.js";

const FIRST_DAY_LENGTH = 120; // seconds

/** Null is a day that does not run. */
function dayField(set: (dayLength: number | null) => void): Field<number | null> {
  let seconds = FIRST_DAY_LENGTH;
  const runs = switchField("Day runs", (isOn) => set(isOn ? seconds : null));
  const length = numberBox("Seconds in a day", set, DAY_LENGTHS);
  const rest = element("span", { className: "inputs" }, length.row, element("span", { ariaHidden: "true" }, "s a day"));
  runs.row.lastElementChild?.append(rest);
  const show = (dayLength: number | null): void => {
    seconds = dayLength ?? seconds;
    runs.show(dayLength !== null);
    length.show(seconds);
    rest.hidden = dayLength === null;
  };
  return { row: runs.row, show };
}

/** Builds the scene's controls, and returns what shows a scene in them, given its weather's wind and the hour now. */
export function settingsPanel(
  change: (part: Partial<Scene>) => void,
): (scene: Scene, ownWind: Vec3, hourNow: number) => void {
  let shownHour = 0;
  // Moving either of the wind's sliders keeps what the other one shows.
  let shown = { wind: 0, heading: 0 };
  const intensity = numberField("Intensity", { min: 0, max: MOST_INTENSITY, step: 0.05 }, (value) =>
    change({ intensity: value }),
  );
  const wind = numberField("Wind, m/s", { min: 0, max: MOST_WIND, step: 0.1 }, (value) =>
    change({ ...shown, wind: value }),
  );
  const heading = numberField("Towards, °", { min: 0, max: 360, step: 1 }, (value) =>
    change({ ...shown, heading: value }),
  );
  const hour = numberField("Hour", { min: 0, max: 24, step: 0.1 }, (value) => change({ hour: value }));
  const day = dayField((dayLength) => change({ dayLength, hour: shownHour }));
  const camera = segmentedField("Camera", CAMERAS, (value) => change({ camera: value, view: undefined }));
  const motion = segmentedField("Motion", MOTIONS, (value) => change({ motion: value }));
  const atmosphere = switchField("Atmosphere", (value) => change({ hasAtmosphere: value }));
  const goBack = button("Weather's wind", () => change({ wind: null }), "button quiet");
  goBack.title = "Go back to the wind and the gusts that the weather has in pack.toml";

  byId("reset-scene").before(goBack);
  byId("settings").append(...[intensity, wind, heading, hour, day, camera, motion, atmosphere].map(({ row }) => row));

  return (scene, ownWind, hourNow) => {
    const ownSpeed = Math.min(Math.round(Math.hypot(...ownWind) * 10) / 10, MOST_WIND);
    const ownHeading = scene.wind === null ? headingOf(ownWind) : undefined;
    shown = { wind: scene.wind ?? ownSpeed, heading: ownHeading ?? scene.heading };
    intensity.show(scene.intensity);
    wind.show(shown.wind);
    heading.show(shown.heading);
    shownHour = scene.dayLength === null ? scene.hour : Math.round(hourNow * 100) / 100;
    hour.show(shownHour);
    day.show(scene.dayLength);
    camera.show(scene.camera);
    motion.show(scene.motion);
    atmosphere.show(scene.hasAtmosphere);
    goBack.disabled = scene.wind === null;
  };
}

/** The switches of what is too slow without a GPU. They belong to the browser, and are no part of the scene. */
export function addGraphicsSwitches(stage: Stage, player: Player): void {
  const add = (label: string, name: "sky" | "bloom", set: (isOn: boolean) => void): void => {
    const field = switchField(label, (isOn) => {
      set(isOn);
      prefer(name, isOn);
    });
    const isOn = preferred(name) ?? !stage.pacing.isSoftware;
    set(isOn);
    field.show(isOn);
    if (stage.pacing.isSoftware) field.row.lastElementChild?.append(element("small", {}, "Slow without a GPU"));
    byId("settings").append(field.row);
  };
  add("Sky", "sky", (isOn) => player.setSkyShown(isOn));
  if (stage.canBloom) add("Bloom", "bloom", (isOn) => stage.setBloom(isOn));
}
