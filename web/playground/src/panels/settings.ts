import type { Vec3 } from "mizzle";
import { button, byId } from "../dom.js";
import { CAMERAS, HOURS, headingOf, MOST_INTENSITY, MOST_WIND, MOTIONS, type Scene } from "../scene.js";
import { numberField, segmentedField, switchField } from "./fields.js";

/** Builds the scene's controls, and returns what shows a scene in them, given its weather's wind. */
export function settingsPanel(change: (part: Partial<Scene>) => void): (scene: Scene, ownWind: Vec3) => void {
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
  const hour = segmentedField("Hour", HOURS, (value) => change({ hour: value }));
  const camera = segmentedField("Camera", CAMERAS, (value) => change({ camera: value, view: undefined }));
  const motion = segmentedField("Motion", MOTIONS, (value) => change({ motion: value }));
  const atmosphere = switchField("Atmosphere", (value) => change({ hasAtmosphere: value }));
  const goBack = button("Weather's wind", () => change({ wind: null }), "button quiet");
  goBack.title = "Go back to the wind and the gusts that the weather has in pack.toml";

  byId("reset-scene").before(goBack);
  byId("settings").append(...[intensity, wind, heading, hour, camera, motion, atmosphere].map(({ row }) => row));

  return (scene, ownWind) => {
    const ownSpeed = Math.min(Math.round(Math.hypot(...ownWind) * 10) / 10, MOST_WIND);
    const ownHeading = scene.wind === null ? headingOf(ownWind) : undefined;
    shown = { wind: scene.wind ?? ownSpeed, heading: ownHeading ?? scene.heading };
    intensity.show(scene.intensity);
    wind.show(shown.wind);
    heading.show(shown.heading);
    hour.show(scene.hour);
    camera.show(scene.camera);
    motion.show(scene.motion);
    atmosphere.show(scene.hasAtmosphere);
    goBack.disabled = scene.wind === null;
  };
}
