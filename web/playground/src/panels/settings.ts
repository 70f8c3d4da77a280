import { button, byId } from "../dom.js";
import { CAMERAS, HOURS, MOST_INTENSITY, MOST_WIND, MOTIONS, type Scene } from "../scene.js";
import { numberField, segmentedField, switchField } from "./fields.js";

/** Builds the scene's controls, and returns what shows a scene in them. */
export function settingsPanel(change: (part: Partial<Scene>) => void): (scene: Scene, windSpeed: number) => void {
  let shownWind = 0;
  const intensity = numberField("Intensity", { min: 0, max: MOST_INTENSITY, step: 0.05 }, (value) =>
    change({ intensity: value }),
  );
  const wind = numberField("Wind, m/s", { min: 0, max: MOST_WIND, step: 0.1 }, (value) => change({ wind: value }));
  const heading = numberField("Towards, °", { min: 0, max: 360, step: 5 }, (value) =>
    change({ heading: value, wind: shownWind }),
  );
  const hour = segmentedField("Hour", HOURS, (value) => change({ hour: value }));
  const camera = segmentedField("Camera", CAMERAS, (value) => change({ camera: value }));
  const motion = segmentedField("Motion", MOTIONS, (value) => change({ motion: value }));
  const atmosphere = switchField("Atmosphere", (value) => change({ hasAtmosphere: value }));
  const ownWind = button("Weather's wind", () => change({ wind: null }), "button quiet");
  ownWind.title = "Go back to the wind and the gusts that the weather has in pack.toml";

  byId("settings-head").append(ownWind);
  byId("settings").append(...[intensity, wind, heading, hour, camera, motion, atmosphere].map(({ row }) => row));

  return (scene, windSpeed) => {
    shownWind = scene.wind ?? Math.min(Math.round(windSpeed * 10) / 10, MOST_WIND);
    intensity.show(scene.intensity);
    wind.show(shownWind);
    heading.show(scene.heading);
    hour.show(scene.hour);
    camera.show(scene.camera);
    motion.show(scene.motion);
    atmosphere.show(scene.hasAtmosphere);
    ownWind.disabled = scene.wind === null;
  };
}
