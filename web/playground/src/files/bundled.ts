const sources = import.meta.glob<string>("../../../../effects/**/*.{lua,toml}", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The text of the bundled pack, by paths such as "effects/rain.lua". */
export const BUNDLED: ReadonlyMap<string, string> = new Map(
  Object.entries(sources).map(([path, text]) => [path.replaceAll("../", ""), text]),
);

/** Only the names: the pictures themselves are inside the engine. */
export const BUNDLED_TEXTURES: string[] = Object.keys(import.meta.glob("../../../../assets/**/*.{png,bmp}")).map(
  (path) => path.replace(/^.*?assets\//, ""),
);
