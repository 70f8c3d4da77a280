import { bundledSounds } from "mizzle/audio";

const sources = import.meta.glob<string>("../../../../effects/**/*.{lua,toml}", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The text of the bundled pack, by paths such as "effects/rain.lua". */
export const BUNDLED: ReadonlyMap<string, string> = new Map(
  Object.entries(sources).map(([path, text]) => [path.replaceAll("../", ""), text]),
);

/** Only the names: the images themselves are inside the engine. */
export const BUNDLED_TEXTURES: string[] = Object.keys(import.meta.glob("../../../../assets/**/*.{png,bmp}")).map(
  (path) => path.replace(/^.*?assets\//, ""),
);

export const BUNDLED_SOUNDS: string[] = Object.keys(bundledSounds);

const retired = import.meta.glob<string>("./retired/*.lua.txt", { query: "?raw", import: "default", eager: true });

/** Modules that an earlier release bundled. Its links and saved edits still require them. */
export const RETIRED: ReadonlyMap<string, string> = new Map(
  Object.entries(retired).map(([path, text]) => [path.replace("./retired", "effects/lib").replace(/\.txt$/, ""), text]),
);
