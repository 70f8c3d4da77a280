// For a game that uses the Vite plug-in: add "mizzle/pack" to `types` in tsconfig.json.

declare module "virtual:mizzle-pack" {
  /** The game's effects/ and assets/, for `Mizzle.create({ pack })`. */
  const pack: import("mizzle").PackLayer;
  export default pack;
}
