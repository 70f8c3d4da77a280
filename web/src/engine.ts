import { Core, succeeded } from "./core.js";
import { between, finite, whole } from "./error.js";
import { DiagnosticEvent, eventsOf, MizzleEventTarget } from "./events.js";
import { Folder } from "./folder.js";
import { putHeightField, updateHeights } from "./heights.js";
import { Instance, seedOf, WEATHER } from "./instance.js";
import { u64, vec3 } from "./layouts.js";
import { bytesOf, type Layout } from "./memory.js";
import { compile, sharedModule } from "./module.js";
import { fetchLayer, makePack, type PackLayer } from "./pack.js";
import { infoOf } from "./params.js";
import { putScenery } from "./scenery.js";
import { type BundledSound, BundledSounds, type SoundAddresses, SoundList } from "./sounds.js";
import { MizzleDiagnostic, MizzleEntry, MizzleLight, MizzleOptions, MizzleStats, MizzleWeight } from "./structs.js";
import { type DrawList, type PixelList, readDrawList, readPixelList } from "./triangles.js";
import type * as types from "./types.js";
import { putMap, putPart, putView } from "./view.js";
import { type DrawOptions, Renderers, type WebGlOptions } from "./webgl/renderers.js";
import { END_OF_TIME, environmentOf, forecastOf, worldSeconds } from "./world.js";
import { putZone, Zone } from "./zone.js";

type Lister = "_mizzle_list_effects" | "_mizzle_list_weathers" | "_mizzle_list_climates" | "_mizzle_list_ids";

const LOGGERS = { print: "log", warning: "warn", error: "error" } as const;

/** Its id uses all 64 bits, so as a number it would not be unique. */
const light: Layout<types.Light, never> = {
  ...MizzleLight,
  read: (memory, at) => ({ ...MizzleLight.read(memory, at), id: u64.read(memory, at) }),
};

/** A page has only the wall clock, which also runs while the browser compiles the module or serves another tab. */
const DEADLINE_MS = 2000;

export interface Options {
  /** One layer or several, over the bundled effects. Later ones win, file by file. */
  pack?: PackLayer | PackLayer[];
  /** False leaves out the bundled effects, and all their textures but the three basic ones. */
  bundled?: boolean;
  /** By default a unit is a metre, with X east, Y up and Z south, as in three.js. */
  space?: types.Space;
  limits?: types.Limits;
  webgl?: WebGlOptions;
  /** The address or the bytes of `mizzle.wasm`, if it is not where the package has it. */
  wasm?: string | URL | BufferSource;
}

/**
 * An engine. A wrong name or argument throws. A fault in a script or a file is a "diagnostic" event, and everything
 * else plays on.
 */
export class Mizzle extends MizzleEventTarget {
  /** Whichever weather is set. What is set through it reaches every layer. */
  readonly weather: Instance;
  readonly #core: Core;
  readonly #renderers: Renderers;
  /** Each with the revision that was last read. */
  readonly #folders: Map<Folder, number>;
  readonly #bundledSounds: BundledSounds;
  readonly #soundList = new SoundList();
  #updates = 0;

  private constructor(core: Core, folders: Folder[], sounds: BundledSounds, webgl: WebGlOptions) {
    super();
    this.#core = core;
    this.#folders = new Map(folders.map((folder) => [folder, folder.revision]));
    this.#bundledSounds = sounds;
    this.#renderers = new Renderers(core, webgl);
    this.weather = new Instance(core, WEATHER);
  }

  static async create(options: Options = {}): Promise<Mizzle> {
    const [core, layers] = await Promise.all([
      (options.wasm === undefined ? sharedModule() : compile(options.wasm)).then(Core.start),
      Promise.all([options.pack ?? []].flat().map(fetchLayer)),
    ]);
    const sounds = new BundledSounds();
    core.call((call) => {
      const limits = { ...options.limits, deadlineMs: options.limits?.deadlineMs || DEADLINE_MS };
      const fields = { ...options.space, ...limits, size: MizzleOptions.size };
      const settings = call.memory.put(MizzleOptions, fields, "options");
      const pack = makePack(call, layers, (options.bundled ?? true) ? sounds : undefined);
      call.engine = succeeded(call, call.native._mizzle_new(pack, settings));
    });
    const folders = layers.filter((layer) => layer instanceof Folder);
    return new Mizzle(core, folders, sounds, options.webgl ?? {});
  }

  get version(): string {
    return this.#core.call(({ native, memory }) => memory.text(native._mizzle_version()));
  }

  /** False once it has been disposed of, or has run out of memory. */
  get isAlive(): boolean {
    return this.#core.isAlive;
  }

  /** Frees its memory and its WebGL objects. Any other method throws afterwards. */
  dispose(): void {
    this.#renderers.dispose();
    this.#core.dispose();
  }

  // Time

  /** Advances by `dt` seconds, and sends the events. At most 0.25 count, so a tab that was hidden makes no burst. */
  update(dt: number): void {
    finite(dt, "dt");
    this.#followFolders();
    this.#core.call(({ native, engine }) => native._mizzle_update(engine, dt));
    const update = ++this.#updates;
    for (const event of eventsOf(this.#core, () => update === this.#updates)) this.dispatchEvent(event);
    this.#report();
  }

  /** Jumps ahead, for a player who joins late, and drops the events on the way. */
  skip(seconds: number): void {
    this.#followFolders();
    this.#core.call(({ native, engine }) => native._mizzle_skip(engine, finite(seconds, "seconds")));
    this.#updates++;
  }

  /** Seconds since the first midnight. */
  get worldTime(): number {
    return this.#core.call(({ native, engine }) => native._mizzle_world_time(engine));
  }

  /** Sets the world's clock, which updates move on. The hour, climates and zones follow it. Until then the hour is 10. */
  setWorldTime(seconds: number): void {
    this.#core.call(({ native, engine }) => native._mizzle_set_world_time(engine, worldSeconds(seconds, "seconds")));
  }

  /** Sets how many seconds a day takes, and starts the hour running. It is 1,440 at first. */
  setDayLength(seconds: number): void {
    between(seconds, "seconds", 1, END_OF_TIME);
    this.#core.call(({ native, engine }) => native._mizzle_set_day_length(engine, seconds));
  }

  /** Holds the hour that scripts read, from 0 to 24. Null lets it follow the world's time again. */
  holdHour(hour: number | null): void {
    const held = hour === null ? -1 : between(hour, "hour", 0, 24);
    this.#core.call(({ native, engine }) => native._mizzle_hold_hour(engine, held));
  }

  /** From 0 up to 24. */
  get hour(): number {
    return this.#core.call(({ native, engine }) => native._mizzle_hour(engine));
  }

  /** How many midnights have passed. */
  get day(): number {
    return this.#core.call(({ native, engine }) => native._mizzle_day(engine));
  }

  /**
   * Puts this engine under the same sky as every other that is given these numbers. Set the climate or the weather
   * first. `began` is the world's time when a plain weather was set: a climate ignores it, and null leaves it as it is.
   * It can be called in every frame.
   */
  synchronize(seed: number | bigint, time: number, began: number | null = 0): void {
    const start = began === null ? -1 : worldSeconds(began, "began");
    this.#followFolders();
    this.#core.call(({ native, engine }) =>
      native._mizzle_synchronize(engine, seedOf(seed), worldSeconds(time, "time"), start),
    );
  }

  // Playing

  /** Starts an effect, by its name or by an id in pack.toml. It begins at the next update. */
  play(effect: string | number): Instance {
    this.#followFolders();
    const handle = this.#core.attempt(({ native, memory, engine }) =>
      typeof effect === "number"
        ? native._mizzle_play_by_id(engine, whole(effect, "id"))
        : native._mizzle_play(engine, memory.putText(effect)),
    );
    return new Instance(this.#core, handle);
  }

  /** Changes to a weather, a climate, an effect serving as one, an id in pack.toml, or null for none, over `fade` seconds. */
  setWeather(weather: string | number | null, fade = 0): void {
    finite(fade, "fade");
    this.#followFolders();
    this.#core.attempt(({ native, memory, engine }) =>
      typeof weather === "number"
        ? native._mizzle_set_weather_by_id(engine, whole(weather, "id"), fade)
        : native._mizzle_set_weather(engine, weather === null ? 0 : memory.putText(weather), fade),
    );
  }

  /** Ends every instance and the weather at once, as for a change of map. */
  killAll(): void {
    this.#core.call(({ native, engine }) => native._mizzle_kill_all(engine));
  }

  /** The name of the weather that was last set. */
  get weatherName(): string | null {
    return this.#core.call(({ native, memory, engine }) => memory.text(native._mizzle_weather(engine)) || null);
  }

  /** How much there is of each weather at the weather's origin, from 0 to 1, with its fades and the zones. */
  get weatherWeights(): Record<string, number> {
    const weights = this.#core.call(({ native, memory, engine }) =>
      memory.list(MizzleWeight, (index) => native._mizzle_weather_weight(engine, index)),
    );
    return Object.fromEntries(weights.map(({ weather, weight }) => [weather, weight]));
  }

  /** A climate's weathers between two of the world's times. The first may have begun earlier. Nothing need be playing. */
  forecast(climate: string, seed: number | bigint, from: number, to: number): types.Period[] {
    between(to, "to", worldSeconds(from, "from"), END_OF_TIME);
    this.#followFolders();
    return this.#core.call((call) => forecastOf(call, climate, seedOf(seed), from, to));
  }

  /** Gives a part of the map a weather of its own, over `fade` seconds. A later zone covers an earlier one. */
  addZone(zone: types.ZoneOptions, fade = 0): Zone {
    this.#followFolders();
    const id = this.#core.attempt(({ native, memory, engine }) =>
      native._mizzle_add_zone(engine, putZone(memory, zone), finite(fade, "fade")),
    );
    return new Zone(this.#core, id);
  }

  /**
   * Loads an effect or a weather, with its textures and the effects that it plays, and keeps them until `unload`. The
   * draws that follow build its shaders.
   */
  preload(name: string): void {
    this.#load(() =>
      this.#core.attempt(({ native, memory, engine }) => native._mizzle_preload(engine, memory.putText(name))),
    );
  }

  unload(name: string): void {
    this.#core.call(({ native, memory, engine }) => native._mizzle_unload(engine, memory.putText(name)));
  }

  /** Sets the seed of what starts from now on. Players with one seed see the same weather, on any system. */
  setSeed(seed: number | bigint): void {
    this.#core.call(({ native, engine }) => native._mizzle_set_seed(engine, seedOf(seed)));
  }

  /** Thins every emitter to this share of its spawns, from 0 to 1. */
  setQuality(quality: number): void {
    this.#core.call(({ native, engine }) => native._mizzle_set_quality(engine, finite(quality, "quality")));
  }

  /** Whether whatever covers much of the view may flash at most three times a second. It is on at first. */
  setFlashLimit(isOn: boolean): void {
    this.#core.call(({ native, engine }) => native._mizzle_set_flash_limit(engine, !!isOn));
  }

  /** Dims the flashes of fills, from 1, as written, to 0, none at all. */
  setFlashScale(scale: number): void {
    this.#core.call(({ native, engine }) => native._mizzle_set_flash_scale(engine, finite(scale, "scale")));
  }

  // The world

  /**
   * The light of the hour and the weather, or null unless an effect such as "sky" has started. A view with no sun,
   * ambient light or fog of its own takes them from here.
   */
  get environment(): types.Environment | null {
    return this.#core.call(environmentOf);
  }

  /** The wind now, gusts included. */
  get wind(): types.Vec3 {
    return this.#core.vector(({ native, engine }, result) => native._mizzle_wind(result, engine));
  }

  /** Replaces the weather's wind with the game's own, in its units a second. Null goes back. */
  setWind(wind: types.Vec3Like | null): void {
    this.#core.call(({ native, memory, engine }) =>
      wind === null
        ? native._mizzle_reset_wind(engine)
        : native._mizzle_set_wind(engine, memory.put(vec3, wind, "wind")),
    );
  }

  /** Sets the direction towards the sun, or the moon, and the colour of its light under a clear sky. */
  setSun(direction: types.Vec3Like, light: types.Vec3Like): void {
    this.#core.call(({ native, memory, engine }) =>
      native._mizzle_set_sun(engine, memory.put(vec3, direction, "direction"), memory.put(vec3, light, "light")),
    );
  }

  /** Sets the terrain. Null leaves it to the scenery, or else flat. */
  setGround(field: types.HeightField | null): void {
    this.#core.attempt(({ native, memory, engine }) =>
      native._mizzle_set_ground(engine, putHeightField(memory, field)),
    );
  }

  /** Sets the terrain from a Ragnarok Online .gat file, centred on the origin. */
  setGroundFromGat(file: ArrayBuffer | ArrayBufferView): void {
    const bytes = bytesOf(file, "file");
    this.#core.attempt(({ native, memory, engine }) =>
      native._mizzle_set_ground_gat(engine, memory.putBytes(bytes), bytes.length),
    );
  }

  /** Sets the roofs; where there is none, give any height below the ground. Null removes them. */
  setCover(field: types.HeightField | null): void {
    this.#core.attempt(({ native, memory, engine }) => native._mizzle_set_cover(engine, putHeightField(memory, field)));
  }

  updateGround(block: types.HeightBlock): void {
    this.#core.attempt((call) => updateHeights(call, "_mizzle_update_ground", block));
  }

  updateCover(block: types.HeightBlock): void {
    this.#core.attempt((call) => updateHeights(call, "_mizzle_update_cover", block));
  }

  /** The point on the ground straight above or below this one. */
  groundAt(point: types.Vec3Like): types.Vec3 {
    return this.#core.vector(({ native, memory, engine }, result) =>
      native._mizzle_ground_at(result, engine, memory.put(vec3, point, "point")),
    );
  }

  /** The point straight above or below this one that the sky sees: on the roof, or else on the ground. */
  coverAt(point: types.Vec3Like): types.Vec3 {
    return this.#core.vector(({ native, memory, engine }, result) =>
      native._mizzle_cover_at(result, engine, memory.put(vec3, point, "point")),
    );
  }

  /**
   * Adds a part of the level, from which the ground, the roofs, the floors and what is indoors all follow. It is copied,
   * and taken in over the next updates. Returns its id.
   */
  addScenery(scenery: types.Scenery): number {
    return Number(
      this.#core.attempt(({ native, memory, engine }) =>
        native._mizzle_add_scenery(engine, putScenery(memory, scenery)),
      ),
    );
  }

  /** Takes a part out of the level. Returns false if it was not there. */
  removeScenery(id: number): boolean {
    const part = BigInt(whole(id, "id", Number.MAX_SAFE_INTEGER));
    return this.#core.call(({ native, engine }) => !!native._mizzle_remove_scenery(engine, part));
  }

  /** Does at once all the work that the scenery still needs, for a camera that will look at `focus`. */
  prepareScenery(focus: types.Vec3Like): void {
    this.#core.call(({ native, memory, engine }) =>
      native._mizzle_prepare_scenery(engine, memory.put(vec3, focus, "focus")),
    );
  }

  /** Whether the last update left no work on the scenery for later. */
  get isSceneryReady(): boolean {
    return this.#core.call(({ native, engine }) => !!native._mizzle_is_scenery_ready(engine));
  }

  /** The point on the nearest solid surface at or under this one. Under everything, it is on the ground. */
  surfaceBelow(point: types.Vec3Like): types.Vec3 {
    return this.#core.vector(({ native, memory, engine }, result) =>
      native._mizzle_surface_below(result, engine, memory.put(vec3, point, "point")),
    );
  }

  /** 0 in the open, 1 in a closed room, and between under an awning or in a doorway. */
  indoors(point: types.Vec3Like): number {
    return this.#core.call(({ native, memory, engine }) =>
      native._mizzle_indoors(engine, memory.put(vec3, point, "point")),
    );
  }

  /** Follows a game that moves its origin to this point. Nothing is seen to jump. */
  shiftOrigin(origin: types.Vec3Like): void {
    this.#core.call(({ native, memory, engine }) =>
      native._mizzle_shift_origin(engine, memory.put(vec3, origin, "origin")),
    );
  }

  /** Gives a camera to the views that have neither matrices nor a map, so that a 2D game sees the world. */
  setMap(map: types.MapView | null): void {
    this.#core.attempt(({ native, memory, engine }) => native._mizzle_set_map(engine, putMap(memory, map)));
  }

  // Drawing

  /**
   * Draws into the bound framebuffer; call it after the opaque scenery. It assumes no state and restores all that it
   * touches. While the context is lost it draws nothing, and afterwards it carries on.
   */
  draw(gl: WebGL2RenderingContext, view: types.View = {}, options: DrawOptions = {}): void {
    this.#renderers.draw(gl, view, options);
    this.#report();
  }

  /**
   * How many shaders the last draw on this context was waiting for, with the parts that led up to its layers. A loading
   * screen can draw until it is 0.
   */
  shadersPending(gl: WebGL2RenderingContext): number {
    return this.#renderers.shadersPending(gl);
  }

  /** What the view shows, as triangles for a renderer of the game's own. */
  triangles(view: types.View): DrawList {
    return this.#core.call((call) => {
      const { native, memory, engine } = call;
      const list = native._mizzle_draw_part(engine, putView(memory, view), putPart(memory, view));
      return readDrawList(memory, succeeded(call, list));
    });
  }

  /** The same, cut to the view and in pixels. */
  trianglesInPixels(view: types.View): PixelList {
    return this.#core.call((call) => {
      const { native, memory, engine } = call;
      const list = native._mizzle_draw_pixels(engine, putView(memory, view), putPart(memory, view));
      return readPixelList(memory, succeeded(call, list));
    });
  }

  /** Has the next list of triangles bring all its textures again. */
  forgetTextures(): void {
    this.#core.call(({ native, engine }) => native._mizzle_forget_textures(engine));
  }

  /** The lights that matter most to a view, for a game's own lighting. Set `takesLights` in the view that is drawn. */
  lights(view: types.View, most = 16): types.Light[] {
    return this.#core.call(({ native, memory, engine }) => {
      native._mizzle_find_lights(engine, putView(memory, view), whole(most, "most"));
      return memory.list(light, (index) => native._mizzle_light(engine, index));
    });
  }

  // Sound

  /**
   * Turns the list of sounds on or off, as a `Mixer` does. At first it is off, and no sound file is read. Pass
   * `bundledSounds` from "mizzle/audio", and each of those is fetched when it is first played.
   */
  setSound(isOn: boolean, addresses?: SoundAddresses): void {
    this.#core.call(({ native, engine }) => native._mizzle_set_sound(engine, !!isOn));
    if (addresses) this.#bundledSounds.locate(addresses);
  }

  /** Fetches these bundled sounds, or all, so that they are on time when first played. Turn the sound on first. */
  preloadSounds(names?: readonly BundledSound[]): Promise<void> {
    return this.#bundledSounds.preload(names);
  }

  /** Says where sounds are heard from, and which way the listener's right is. Until then, it is the camera last drawn. */
  setListener(pos: types.Vec3Like, right: types.Vec3Like): void {
    this.#core.call(({ native, memory, engine }) =>
      native._mizzle_set_listener(engine, memory.put(vec3, pos, "pos"), memory.put(vec3, right, "right")),
    );
  }

  /** What should be sounding as of the last update, from the loudest. */
  sounds(): types.Sound[] {
    return this.#core.call((call) => this.#soundList.read(call));
  }

  // Asking

  /** The largest value that any instance holds for a signal, such as "flash" or "wetness"; 0 if none does. */
  signal(name: string): number {
    return this.#core.call(({ native, memory, engine }) => native._mizzle_signal(engine, memory.putText(name)));
  }

  effects(): string[] {
    return this.#entries("_mizzle_list_effects").map(({ name }) => name);
  }

  weathers(): string[] {
    return this.#entries("_mizzle_list_weathers").map(({ name }) => name);
  }

  climates(): string[] {
    return this.#entries("_mizzle_list_climates").map(({ name }) => name);
  }

  /** What each id in pack.toml stands for. The name is empty for one that draws nothing. */
  ids(): Map<number, string> {
    return new Map(this.#entries("_mizzle_list_ids").map(({ id, name }) => [id, name]));
  }

  /** Describes a weather, or an effect. Throws if there is none of that name, or its script does not load. */
  info(name: string): types.Info {
    return this.#load(() => this.#core.call((call) => infoOf(call, name)));
  }

  /** The errors and warnings that still stand, in pack.toml and in the effects that have been used. */
  problems(): types.Diagnostic[] {
    const problems = this.#core.call(({ native, memory, engine }) =>
      memory.list(MizzleDiagnostic, (index) => native._mizzle_problem(engine, index)),
    );
    return [...problems, ...this.#bundledSounds.problems];
  }

  /** The cost of each effect that is playing. */
  stats(): types.Stats[] {
    return this.#core.call(({ native, memory, engine }) =>
      memory.list(MizzleStats, (index) => native._mizzle_stats(engine, index)),
    );
  }

  #entries(lister: Lister): { id: number; name: string }[] {
    this.#followFolders();
    return this.#core.call(({ native, memory, engine }) =>
      memory.list(MizzleEntry, (index) => native[lister](engine, index)),
    );
  }

  /** The diagnostics say why something did not load, and an exception may mean that no update follows. */
  #load<Result>(work: () => Result): Result {
    this.#followFolders();
    try {
      return work();
    } finally {
      this.#report();
    }
  }

  #followFolders(): void {
    let hasChanged = false;
    for (const [folder, revision] of this.#folders) {
      hasChanged ||= folder.revision !== revision;
      this.#folders.set(folder, folder.revision);
    }
    if (!hasChanged) return;
    this.#core.call(({ native, engine }) => native._mizzle_reload(engine));
    this.#tellFolders();
  }

  #tellFolders(): void {
    for (const folder of this.#folders.keys()) folder.onProblems?.(this.problems());
  }

  #report(): void {
    // A listener may have disposed of it.
    if (!this.#core.isAlive) return;
    const diagnostics = this.#core.call(({ native, memory, engine }) =>
      memory.list(MizzleDiagnostic, () => native._mizzle_next_diagnostic(engine)),
    );
    diagnostics.push(...this.#bundledSounds.news.splice(0));
    if (diagnostics.some(({ severity }) => severity !== "print")) this.#tellFolders();
    for (const diagnostic of diagnostics) {
      if (this.dispatchEvent(new DiagnosticEvent(diagnostic))) console[LOGGERS[diagnostic.severity]](diagnostic.text);
    }
  }
}
