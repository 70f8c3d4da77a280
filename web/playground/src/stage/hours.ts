import type { Vec3 } from "mizzle";
import type { Hour } from "../scene.js";

export interface Light {
  zenith: string;
  /** Also the fog's colour. */
  horizon: string;
  /** Towards the sun, or the moon. */
  toSun: Vec3;
  sun: string;
  shade: string;
  /** These two are from 0 to 1. */
  lamp: number;
  stars: number;
}

export const LIGHTS: Record<Hour, Light> = {
  day: {
    zenith: "#3b7fd4",
    horizon: "#c6dff0",
    toSun: [-0.42, 0.47, 0.78],
    sun: "#fff0d2",
    shade: "#a9b8d2",
    lamp: 0,
    stars: 0,
  },
  dusk: {
    zenith: "#27326e",
    horizon: "#e39c78",
    toSun: [-0.18, 0.2, -0.96],
    sun: "#ffa35e",
    shade: "#9f99bf",
    lamp: 0.8,
    stars: 0.15,
  },
  night: {
    zenith: "#050918",
    horizon: "#1a2847",
    toSun: [0.16, 0.37, -0.915],
    sun: "#4a5f92",
    shade: "#435483",
    lamp: 1,
    stars: 1,
  },
};
