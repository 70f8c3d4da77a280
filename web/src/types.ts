// The plain data that passes between a game and an engine.

export type Vec3 = [x: number, y: number, z: number];

/** Three numbers, or an object with axes, such as three.js's `Vector3`. Colours are sRGB, from 0 to 1. */
export type Vec3Like = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };

/** The game's coordinates of one metre east, one up and one south. */
export interface Space {
  east: Vec3Like;
  up: Vec3Like;
  south: Vec3Like;
}

/** How much scripts and files may ask for. docs/sandbox.md has the defaults. */
export interface Limits {
  particles?: number;
  instances?: number;
  directPrimitives?: number;
  overdraw?: number;
  events?: number;
  sourceBytes?: number;
  scriptMemoryMib?: number;
  totalScriptMemoryMib?: number;
  textureSize?: number;
  textureMemoryMib?: number;
  textures?: number;
  heightFieldSize?: number;
  triangles?: number;
  meshTriangles?: number;
  assetMemoryMib?: number;
  voices?: number;
  attrs?: number;
  primitiveCalls?: number;
  formulaNodes?: number;
  steps?: number;
  /** 2,000 by default, which is longer than on the desktop. */
  deadlineMs?: number;
}

/** Exponential with a `density`, and otherwise linear from `start` to `end`. */
export type Fog = { color: Vec3Like; density: number } | { color: Vec3Like; start: number; end: number };

/** A camera and the light that it sees, in the game's space. */
export interface View {
  /** World to camera: 16 numbers, column by column. A 2D game gives neither matrix. */
  view?: ArrayLike<number> | undefined;
  /** Camera to clip space. */
  projection?: ArrayLike<number> | undefined;
  /** Physical pixels. `draw` takes the viewport's by default. */
  width?: number | undefined;
  height?: number | undefined;
  /** Physical pixels to each logical pixel, as `devicePixelRatio`. 1 by default. */
  scaleFactor?: number | undefined;
  /** A 2D game's offset, in logical pixels. */
  scroll?: ArrayLike<number> | undefined;
  /** The middle of the action. By default it is 8 m ahead of the camera. */
  focus?: Vec3Like | undefined;
  /** The colour that lit primitives are multiplied by. By default it follows the environment, or else is white. */
  ambient?: Vec3Like | undefined;
  /** The direction towards the sun and the colour of its light, in place of those from `setSun`. */
  sun?: { direction: Vec3Like; light: Vec3Like } | undefined;
  /** The camera of a 2D game, in place of the one from `setMap`. */
  map?: MapView | undefined;
  /** Turns, mirrors or shears the map about the middle of the view: where a pixel to the right goes, and one down. */
  mapTransform?: ArrayLike<number> | undefined;
  /** The environment's by default. */
  fog?: Fog | undefined;
  /** Whether the game lights its scenery with the list from `lights`. Otherwise lights are drawn on the scenery. */
  takesLights?: boolean | undefined;
  /** From 0 to 255. Tells the views of one frame apart, since each has its own motion and flash limit. */
  id?: number | undefined;
  /** Shows only the instances in these groups. */
  groups?: readonly number[] | undefined;
  /** Shows only the scripts' layers from the first of these, up to and without the second. */
  layers?: readonly [from: number, until: number] | undefined;
}

/** How a 2D game sees the world: east is to the right and south is down. */
export interface MapView {
  /** The point on the ground in the middle of the view. */
  centre: Vec3Like;
  pixelsPerMetre: number;
  zoom?: number;
  /** Radians from straight above, up to 1.3. */
  tilt?: number;
}

/** A rectangle of samples, row by row. */
export interface Heights {
  heights: ArrayLike<number>;
  columns: number;
  rows: number;
}

/** Sample (column, row) lies at `corner + column * columnStep + row * rowStep`, raised by its height. */
export interface HeightField extends Heights {
  corner: Vec3Like;
  columnStep: Vec3Like;
  rowStep: Vec3Like;
}

/** Replaces the samples from this column and row on. */
export interface HeightBlock extends Heights {
  column: number;
  row: number;
}

/** Triangles in the game's space. The front of each is the side that `(b - a) x (c - a)` points to. */
export interface Shape {
  /** Each vertex starts with its x, y and z. */
  vertices: ArrayLike<number>;
  /** Numbers from one vertex to the next. 3 by default. */
  stride?: number | undefined;
  /** Three for each triangle. Without them, every three vertices are a triangle. */
  indices?: ArrayLike<number> | undefined;
  /** Places it in the world: 16 numbers, column by column. */
  transform?: ArrayLike<number> | undefined;
}

/** A part of a level. The fronts of its triangles must be the outside of a solid. */
export interface Scenery extends Shape {
  /** Solid by default. */
  material?: "solid" | "water" | undefined;
}

/** A number, a boolean, a choice, a vector, or a colour as three numbers or as "#rrggbb". */
export type ParamValue = number | boolean | string | Vec3Like;

/** A param and a value of it. A number's side with no bound is infinite. */
export type Param = { name: string; about: string } & (
  | { kind: "number"; value: number; min: number; max: number }
  | { kind: "vector" | "color"; value: Vec3 }
  | { kind: "boolean"; value: boolean }
  | { kind: "choice"; value: string; choices: string[] }
);

export interface Info {
  isWeather: boolean;
  about: string;
  /** Seconds; infinite if it is endless. */
  duration: number;
  /** With their defaults, in order of name. A weather has none of its own. */
  params: Param[];
}

/** A message about a script, a texture or pack.toml. A part that it lacks is an empty string, or line 0. */
export interface Diagnostic {
  severity: "print" | "warning" | "error";
  file: string;
  line: number;
  message: string;
  excerpt: string;
  hint: string;
  /** All of the above, ready to log. */
  text: string;
}

/** What one effect costs, as of the last update and the last draw. */
export interface Stats {
  effect: string;
  instances: number;
  particles: number;
  drawCalls: number;
  /** Spent in its scripts and its spawns. */
  seconds: number;
}

/** The light of the hour and the weather, with which a game should light its scene. Colours are sRGB. */
export interface Environment {
  /** The direction towards the sun, or at night the moon. */
  sun: Vec3;
  /** The colour of its light, as the weather leaves it. */
  sunlight: Vec3;
  /** The colour of the light in the shade. */
  ambient: Vec3;
  /** It leaves `exp(-density * distance)` of a thing to be seen. */
  fog: { color: Vec3; density: number };
}

/** A climate has this weather from this world's time until the next period's. */
export interface Period {
  time: number;
  weather: string;
}

/** A circle or a polygon on the map. Heights do not matter. */
export type ZoneOptions = {
  /** The name of a weather, a climate or an effect. */
  weather: string;
  /** A circle's centre, or the point from which a polygon's corners are counted. The origin by default. */
  pos?: Vec3Like | undefined;
  /** How far inwards from its edge it fades in. By default it is a fifth of its radius, and at most 50 m. */
  border?: number | undefined;
  /** Added to the world's seed, so that two zones of one climate can differ. */
  seed?: number | undefined;
} & ({ radius: number; corners?: undefined } | { corners: readonly Vec3Like[]; radius?: undefined });

/** At a share `s` of its radius, it gives `strength * (1 - s²)² / (2 + 32 s²)`, where white in daylight is 1. */
export interface Light {
  /** The same from frame to frame. */
  id: bigint;
  pos: Vec3;
  /** sRGB. */
  color: Vec3;
  /** It fades to 0 as the light nears the end of the list. */
  strength: number;
  radius: number;
}

/** A decoded sound file. It never changes: saving the file makes a new clip. */
export interface Clip {
  id: number;
  /** Within `assets/`. */
  path: string;
  /** With the channels interleaved. */
  samples: Int16Array;
  channels: number;
  sampleRate: number;
}

/** Start one whose `id` is new at its `time`, follow the rest as they change, and fade out one that has left the list. */
export interface Sound {
  id: number;
  clip: Clip;
  /** Seconds into the clip. */
  time: number;
  /** Null if it is everywhere. */
  pos: Vec3 | null;
  /** The distance within which it has its whole volume. */
  range: number;
  /** A factor of its amplitude. */
  volume: number;
  /** The same as the listener hears it, for a mixer that does not place sounds itself. */
  gain: number;
  /** From -1 on the listener's left to 1 on the right. */
  pan: number;
  /** A factor of its speed. It is 0 while its instance is paused. */
  pitch: number;
  /** From 0, which is clear, to 1, as through a wall. */
  muffle: number;
  /** Of the low-pass filter that `muffle` stands for, in hertz. */
  cutoff: number;
  isLooping: boolean;
}
