import type { SoundAddresses } from "../sounds.js";

/** Where the package has its sounds. Each address is written out, so that a bundler finds the file. */
export const bundledSounds: SoundAddresses = {
  "blast.ogg": new URL("../../sounds/blast.ogg", import.meta.url),
  "chime.ogg": new URL("../../sounds/chime.ogg", import.meta.url),
  "fire.ogg": new URL("../../sounds/fire.ogg", import.meta.url),
  "hail.ogg": new URL("../../sounds/hail.ogg", import.meta.url),
  "hit.ogg": new URL("../../sounds/hit.ogg", import.meta.url),
  "hum.ogg": new URL("../../sounds/hum.ogg", import.meta.url),
  "ice.ogg": new URL("../../sounds/ice.ogg", import.meta.url),
  "meteor.ogg": new URL("../../sounds/meteor.ogg", import.meta.url),
  "pop.ogg": new URL("../../sounds/pop.ogg", import.meta.url),
  "rain_heavy.ogg": new URL("../../sounds/rain_heavy.ogg", import.meta.url),
  "rain_light.ogg": new URL("../../sounds/rain_light.ogg", import.meta.url),
  "shatter.ogg": new URL("../../sounds/shatter.ogg", import.meta.url),
  "slash.ogg": new URL("../../sounds/slash.ogg", import.meta.url),
  "thunder_far.ogg": new URL("../../sounds/thunder_far.ogg", import.meta.url),
  "thunder_near.ogg": new URL("../../sounds/thunder_near.ogg", import.meta.url),
  "whoosh.ogg": new URL("../../sounds/whoosh.ogg", import.meta.url),
  "wind.ogg": new URL("../../sounds/wind.ogg", import.meta.url),
  "zap.ogg": new URL("../../sounds/zap.ogg", import.meta.url),
};

/** The same files in another folder. */
export function soundsIn(folder: string | URL): SoundAddresses {
  const start = String(folder).replace(/([^/])$/, "$1/");
  return Object.fromEntries(Object.keys(bundledSounds).map((name) => [name, start + name])) as SoundAddresses;
}
