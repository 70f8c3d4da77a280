// mizzle's C interface. docs/embedding.md walks through it.
// Generated from src/capi.rs: run `UPDATE_BINDINGS=1 scripts/test bindings` after changing that.
//
// - Any pointer may be null, and any handle stale: the call then does nothing. Otherwise a pointer
//   must be valid for its type and its count, and a string must be UTF-8 and end in NUL.
// - A call that fails returns false, 0 or null, and `mizzle_last_error` says why.
// - What you pass is copied. What you get belongs to the engine, and is valid until the next call
//   of the same function on that engine, or until `mizzle_free`.
// - Zero a struct before you fill it in, and set its `size` if it has one. Later versions add fields
//   at the end of such structs, and a program built with this header gets their defaults.
// - An engine may move between threads, but only one may use it at a time. Your file callbacks
//   must not call it, throw or longjmp.
// - Positions and directions are in the space that `MizzleOptions` gave.

#ifndef MIZZLE_H
#define MIZZLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The layouts and the calling convention are the library's, whatever the host's compiler is told.
#if defined(_WIN32) && !defined(_WIN64)
#define MIZZLE_CALL __cdecl
#else
#define MIZZLE_CALL
#endif
#pragma pack(push, 8)

// The version that this header is of. A program runs on any library that is at least as new.
#define MIZZLE_VERSION_MAJOR 0

#define MIZZLE_VERSION_MINOR 3

#define MIZZLE_VERSION_PATCH 0

#define MIZZLE_VERSION_NUMBER (((MIZZLE_VERSION_MAJOR * 1000000) + (MIZZLE_VERSION_MINOR * 1000)) + MIZZLE_VERSION_PATCH)

#define MIZZLE_PARAM_NUMBER 0

#define MIZZLE_PARAM_VECTOR 1

#define MIZZLE_PARAM_COLOR 2

#define MIZZLE_PARAM_BOOL 3

#define MIZZLE_PARAM_CHOICE 4

// Blend with (ONE, ONE_MINUS_SRC_ALPHA).
#define MIZZLE_BLEND_ALPHA 0

// Blend with (ONE, ONE).
#define MIZZLE_BLEND_ADD 1

// Blend with (DST_COLOR, ONE_MINUS_SRC_ALPHA).
#define MIZZLE_BLEND_MULTIPLY 2

// The framebuffer holds linear light if its format is sRGB or floating-point, and otherwise sRGB values.
#define MIZZLE_ENCODING_BY_FORMAT 0

// It holds sRGB values, whatever its format.
#define MIZZLE_ENCODING_SRGB 1

// It holds linear light, whatever its format.
#define MIZZLE_ENCODING_LINEAR 2

// What a script passed to `print`.
#define MIZZLE_PRINT 0

// It plays, but probably not as meant.
#define MIZZLE_WARNING 1

// Something failed to load or run.
#define MIZZLE_ERROR 2

// Land, floors, walls and roofs.
#define MIZZLE_SCENERY_SOLID 0

// The surface of a pond, a river or a sea.
#define MIZZLE_SCENERY_WATER 1

// An engine, and what it has lent to the host.
typedef struct MizzleEngine MizzleEngine;

// Draws with OpenGL 3.3, OpenGL ES 3.0 or WebGL2, and runs the particles on the GPU.
typedef struct MizzleGl MizzleGl;

// Layers of files, to be given to `mizzle_new`.
typedef struct MizzlePack MizzlePack;

// The slow part of `mizzle_preload`, for another thread.
typedef struct MizzlePreload MizzlePreload;

// A position or a direction.
typedef struct MizzleVec3 {
  float x;
  float y;
  float z;
} MizzleVec3;

// How to make an engine. Zero it first: a field left at 0 takes its default.
typedef struct MizzleOptions {
  // The host's coordinates of one metre east, one up and one south. By default they are the
  // scripts' own: (1,0,0), (0,1,0) and (0,0,1). Ragnarok Online's are (5,0,0), (0,-5,0) and (0,0,-5).
  // Set all three, or none.
  struct MizzleVec3 east;
  struct MizzleVec3 up;
  struct MizzleVec3 south;
  // The limits of the same names, which docs/sandbox.md lists.
  uint32_t particles;
  uint32_t instances;
  uint32_t direct_primitives;
  uint32_t events;
  uint32_t source_bytes;
  uint32_t script_memory_mib;
  uint32_t texture_size;
  uint32_t texture_memory_mib;
  uint32_t textures;
  uint32_t height_field_size;
  uint32_t attrs;
  uint32_t primitive_calls;
  uint32_t formula_nodes;
  uint32_t steps;
  uint32_t deadline_ms;
  // `sizeof(MizzleOptions)`, or 0 to use only the fields above.
  uint32_t size;
  uint32_t overdraw;
  uint32_t total_script_memory_mib;
  uint32_t triangles;
  uint32_t mesh_triangles;
  uint32_t asset_memory_mib;
  uint32_t voices;
  // Must be 0.
  uint32_t reserved[1];
} MizzleOptions;

// Takes one path, or one piece of a file, from the host. It copies the bytes.
typedef void (MIZZLE_CALL *MizzleSink)(void *sink, const void *bytes, size_t size);

// The host's own archive. The functions are called on whichever thread calls mizzle.
typedef struct MizzleFiles {
  // Passed to each function.
  void *user;
  // Calls `put(sink, path, length)` for each file under effects/ and assets/. Paths are UTF-8.
  void (MIZZLE_CALL *list)(void *user, MizzleSink put, void *sink);
  // Calls `put(sink, bytes, size)` with a file's contents, whole or piece by piece. Returns false if it cannot.
  bool (MIZZLE_CALL *read)(void *user, const char *path, MizzleSink put, void *sink);
} MizzleFiles;

// Names one playing of an effect. 0 names none, and one that has ended does nothing.
typedef uint64_t MizzleHandle;

// An effect, a weather or an id. Later versions may add to its end.
typedef struct MizzleEntry {
  // The library's `sizeof(MizzleEntry)`.
  uint32_t size;
  // 0, except in the list of ids.
  uint32_t id;
  // Empty for an id that draws nothing.
  const char *name;
} MizzleEntry;

// What an effect's script, or a weather's entry in pack.toml, declares. Later versions may add to its end.
typedef struct MizzleInfo {
  // The library's `sizeof(MizzleInfo)`.
  uint32_t size;
  bool is_weather;
  const char *about;
  // Seconds; infinite if it is endless.
  double duration;
} MizzleInfo;

// A param and a value of it. Later versions may add to its end, and add kinds.
typedef struct MizzleParam {
  // The library's `sizeof(MizzleParam)`.
  uint32_t size;
  // One of the `MIZZLE_PARAM_` values.
  uint32_t kind;
  const char *name;
  const char *about;
  // Of a number. A side with no bound is infinite.
  double min;
  double max;
  const char *const *choices;
  size_t choice_count;
  // The value of a number; 0 or 1 for a boolean; for a choice, its place among the choices.
  double number;
  // The value of a vector, or of a colour in 0..1.
  struct MizzleVec3 vector;
} MizzleParam;

// A grid of heights, in the host's space. Sample (column, row) lies at
// `corner + column * column_step + row * row_step`, raised by its height; positive is always up.
typedef struct MizzleHeightField {
  // `columns * rows` of them, row by row. They are copied.
  const float *heights;
  uint32_t columns;
  uint32_t rows;
  struct MizzleVec3 corner;
  struct MizzleVec3 column_step;
  struct MizzleVec3 row_step;
} MizzleHeightField;

// How a 2D game sees the world: east is to the right and south is down, both at one scale, as on its tiles.
typedef struct MizzleMap {
  // `sizeof(MizzleMap)`.
  uint32_t size;
  // The point on the ground in the middle of the view.
  struct MizzleVec3 centre;
  // Logical pixels to the metre, before the zoom.
  float pixels_per_metre;
  // 0 counts as 1.
  float zoom;
  // Radians from straight above, up to 1.3. At 0.785 a metre of height goes as far up the screen as a metre north.
  float tilt;
} MizzleMap;

// A corner of a triangle, already projected, lit and fogged. With `texel` white where the batch has no texture:
//
// `rgb = texel.rgb * color.rgb + haze; alpha = texel.a * color.a; out = vec4(rgb * alpha, alpha);`
typedef struct MizzleVertex {
  // In clip space.
  float position[4];
  // (0, 0) is the first texel.
  float uv[2];
  // sRGB, with straight alpha.
  float color[4];
  float haze[3];
  // Metres over which to fade into the scenery, or 0. A host may ignore it.
  float soft;
} MizzleVertex;

// Triangles that are drawn alike. Cull neither side.
typedef struct MizzleBatch {
  // A texture's id, or 0 for plain white.
  uint64_t texture;
  uint32_t first_index;
  uint32_t index_count;
  // One of the `MIZZLE_BLEND_` values.
  uint32_t blend;
  bool depth_test;
  // Whether it is of solid meshes, which should write depth. They come far to near, so a host need not.
  bool is_solid;
} MizzleBatch;

// One mip level: RGBA8, sRGB values, straight alpha, rows from the top.
typedef struct MizzleLevel {
  const uint8_t *pixels;
  uint32_t width;
  uint32_t height;
} MizzleLevel;

// A texture to upload. Its pixels never change: saving its file makes a new one.
typedef struct MizzleTexture {
  uint64_t id;
  // From the largest. The chain may stop before 1 x 1.
  const struct MizzleLevel *levels;
  uint32_t level_count;
  // Whether to take the nearest texel, and not to filter linearly.
  bool nearest;
  // Whether coordinates repeat, and do not clamp to the edge.
  bool repeats;
} MizzleTexture;

// All that one view shows. Upload the new textures, draw the batches in order, and delete the freed textures.
typedef struct MizzleDrawList {
  const struct MizzleVertex *vertices;
  size_t vertex_count;
  const uint32_t *indices;
  size_t index_count;
  const struct MizzleBatch *batches;
  size_t batch_count;
  const struct MizzleTexture *new_textures;
  size_t new_texture_count;
  const uint64_t *freed_textures;
  size_t freed_texture_count;
} MizzleDrawList;

// A camera and the light that it sees, in the host's space. Zero it first: a field left at 0 takes its default.
typedef struct MizzleView {
  // World to camera, column by column, as OpenGL has it. A 2D game leaves both matrices at 0.
  float view[16];
  // Camera to clip space, with Y up and any depth range.
  float projection[16];
  // The viewport, in physical pixels.
  uint32_t width;
  uint32_t height;
  // Physical pixels to each logical pixel. 1 by default.
  float scale_factor;
  // A 2D game's offset in logical pixels.
  float scroll[2];
  // The middle of the action, if `has_focus`. By default it is 8 m ahead of the camera.
  struct MizzleVec3 focus;
  // The sRGB colour that lit primitives are multiplied by, if `has_ambient`. White by default.
  struct MizzleVec3 ambient;
  // Fog is exponential if `fog_density` is above 0, and else linear if `fog_end` is.
  struct MizzleVec3 fog_color;
  float fog_start;
  float fog_end;
  float fog_density;
  bool has_focus;
  bool has_ambient;
  // Tells the views of one frame apart, since each has its own flash limit.
  uint8_t id;
  // `sizeof(MizzleView)`, or 0 to use only the fields above.
  uint32_t size;
  bool has_sun;
  // The camera of a 2D game, for a view whose matrices are 0. Null takes the one from `mizzle_set_map`.
  const struct MizzleMap *map;
  // Must be 0.
  uint32_t reserved[4];
  // If `has_sun`: the direction towards the sun, or the moon, and the sRGB colour of its light under a clear sky.
  // Otherwise the view takes those from `mizzle_set_sun`.
  struct MizzleVec3 sun;
  struct MizzleVec3 sunlight;
  // Turns, mirrors or shears the map about the middle of the view: where a pixel to the right goes, and one down.
  // All zeros leave it as it is.
  float map_transform[4];
  // Whether the host has lights of its own, and calls `mizzle_find_lights`. Otherwise lights are drawn on the scenery.
  bool takes_lights;
} MizzleView;

// Which part of a view to draw, for a host that puts some effects under its characters and others over them. The
// parts of a view keep its `id`, and share its flash limit.
typedef struct MizzlePart {
  // `sizeof(MizzlePart)`.
  uint32_t size;
  // A bit for each group that is shown. 0 shows them all.
  uint32_t groups;
  // The layers from this, up to and without that. They may be infinite. If both are 0, all are shown.
  double from_layer;
  double until_layer;
} MizzlePart;

// A corner on the screen, laid out as SDL 2's `SDL_Vertex` is. Multiply its colour by the texel.
typedef struct MizzlePixelVertex {
  // Physical pixels from the view's top left corner.
  float position[2];
  // Red, green, blue and straight alpha.
  uint8_t color[4];
  // Within 0..1.
  float uv[2];
} MizzlePixelVertex;

// Triangles that are drawn alike. Blend `MIZZLE_BLEND_ALPHA` with (SRC_ALPHA, ONE_MINUS_SRC_ALPHA), `MIZZLE_BLEND_ADD`
// with (SRC_ALPHA, ONE), and `MIZZLE_BLEND_MULTIPLY` with (DST_COLOR, ONE_MINUS_SRC_ALPHA): SDL's BLEND, ADD and MUL.
typedef struct MizzlePixelBatch {
  // A texture's id, or 0 for plain white. It never needs to repeat.
  uint64_t texture;
  uint32_t first_vertex;
  // At most 65,535.
  uint32_t vertex_count;
  // Its indices count from its first vertex.
  uint32_t first_index;
  uint32_t index_count;
  uint32_t blend;
  bool depth_test;
} MizzlePixelBatch;

// As a `MizzleDrawList`, cut to the view and in pixels. Later versions may add to its end.
typedef struct MizzlePixelList {
  // The library's `sizeof(MizzlePixelList)`.
  uint32_t size;
  const struct MizzlePixelVertex *vertices;
  // Two for each vertex: its projected z and the reciprocal of its w, as Direct3D's XYZRHW has them.
  const float *depths;
  size_t vertex_count;
  const uint16_t *indices;
  size_t index_count;
  const struct MizzlePixelBatch *batches;
  size_t batch_count;
  const struct MizzleTexture *new_textures;
  size_t new_texture_count;
  const uint64_t *freed_textures;
  size_t freed_texture_count;
} MizzlePixelList;

// Finds an OpenGL function by name, as `SDL_GL_GetProcAddress` does. It must find those of OpenGL 1.1 too.
typedef void *(MIZZLE_CALL *MizzleGlLoader)(const char *name);

// How a `MizzleGl` works. Zero it first, and then set `size`.
typedef struct MizzleGlOptions {
  // `sizeof(MizzleGlOptions)`.
  uint32_t size;
  // Unless 0, a draw waits for a new formula's shader. By default the CPU fallback draws until it is ready.
  uint32_t wait_for_shaders;
  // Unless 0, particles are worked out on the CPU, for a driver that cannot be trusted with them.
  uint32_t evaluate_on_cpu;
} MizzleGlOptions;

// What a script told the host with `fx:event`.
typedef struct MizzleEvent {
  const char *name;
  const char *effect;
  MizzleHandle handle;
  // How many seconds before the end of the update it fell due.
  double age;
} MizzleEvent;

// A message about a script, a texture or pack.toml. A part that it lacks is an empty string, or line 0.
typedef struct MizzleDiagnostic {
  // `MIZZLE_PRINT`, `MIZZLE_WARNING` or `MIZZLE_ERROR`.
  uint32_t severity;
  uint32_t line;
  const char *file;
  const char *message;
  const char *excerpt;
  const char *hint;
  // All of the above, ready to log.
  const char *text;
} MizzleDiagnostic;

// What one effect costs, as of the last update and the last draw list.
typedef struct MizzleStats {
  const char *effect;
  uint64_t instances;
  uint64_t particles;
  uint64_t draw_calls;
  // Spent in its scripts and its spawns, without tessellating.
  double seconds;
} MizzleStats;

// A part of a level. A triangle's front, which must be the outside of a solid, is the side that `(b - a) x (c - a)`
// points to: anticlockwise in a right-handed space, and clockwise in a left-handed one.
typedef struct MizzleScenery {
  // `sizeof(MizzleScenery)`.
  uint32_t size;
  // One of the `MIZZLE_SCENERY_` values.
  uint32_t material;
  // Each vertex starts with three floats.
  const void *vertices;
  // Three for each triangle. If it is null, every three vertices are a triangle.
  const void *indices;
  uint32_t vertex_count;
  // Bytes from one vertex to the next; 0 for 12.
  uint32_t vertex_stride;
  uint32_t index_count;
  // Bytes in an index: 2 or 4; 0 for 4.
  uint32_t index_size;
  // Places it in the world, column by column. All zeros leave it where it is.
  float transform[16];
} MizzleScenery;

// At a share `s` of its radius, a light gives `strength * (1 - s * s)^2 / (2 + 32 * s * s)`, where white in daylight is 1.
typedef struct MizzleLight {
  // The same from frame to frame.
  uint64_t id;
  struct MizzleVec3 pos;
  // sRGB.
  struct MizzleVec3 color;
  // It fades to 0 as the light nears the end of the list.
  float strength;
  float radius;
} MizzleLight;

// Start a sound whose `id` is new at its `time`, follow the rest as they change, and fade out one that has left the list.
typedef struct MizzleSound {
  uint64_t id;
  // Of its samples, which never change. Saving the file makes a new clip.
  uint64_t clip;
  // Seconds into the clip.
  double time;
  // Within `assets/`.
  const char *path;
  // With the channels interleaved. They last until the next update.
  const int16_t *samples;
  uint32_t frame_count;
  uint32_t channels;
  uint32_t sample_rate;
  struct MizzleVec3 pos;
  // The distance within which it has its whole volume.
  float range;
  // A factor of its amplitude.
  float volume;
  // The same as the listener hears it, for a mixer that does not place sounds itself.
  float gain;
  // From -1 on the listener's left to 1 on the right.
  float pan;
  // A factor of its speed. It is 0 while its instance is paused.
  float pitch;
  // From 0, which is clear, to 1, as through a wall.
  float muffle;
  // Of the low-pass filter that `muffle` stands for, in hertz.
  float cutoff;
  // Without it, the sound is everywhere.
  bool has_pos;
  bool is_looping;
} MizzleSound;

// What a game should light its scene with. Colours are sRGB.
typedef struct MizzleEnvironment {
  // The direction towards the sun, or at night the moon.
  struct MizzleVec3 sun;
  // The colour of its light, as the weather leaves it.
  struct MizzleVec3 sunlight;
  // The colour of the light in the shade.
  struct MizzleVec3 ambient;
  struct MizzleVec3 fog_color;
  // The fog leaves `exp(-fog_density * distance)` of a thing to be seen.
  float fog_density;
} MizzleEnvironment;

// A stretch of the world's time in which a climate has one weather.
typedef struct MizzlePeriod {
  double start;
  double end;
  const char *weather;
} MizzlePeriod;

// How much there is of one weather, from 0 to 1.
typedef struct MizzleWeight {
  double weight;
  const char *weather;
} MizzleWeight;

// A part of the map with a weather of its own. Heights do not matter. Zero it first.
typedef struct MizzleZone {
  // `sizeof(MizzleZone)`.
  uint32_t size;
  // Where it is. A polygon's corners are counted from here.
  struct MizzleVec3 pos;
  // Of a circle.
  float radius;
  // How far inwards from its edge it fades in. By default it is a fifth of its radius, and at most 50 m.
  float border;
  // The name of a weather, a climate or an effect.
  const char *weather;
  // Of a polygon, in order around it: from 3 to 64. They are copied.
  const struct MizzleVec3 *corners;
  uint32_t corner_count;
  // Added to the world's seed, so that two zones of one climate can differ.
  uint32_t seed;
} MizzleZone;

// The handle of the weather, whichever it is. What is set through it reaches every layer.
#define MIZZLE_WEATHER 1

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.2.3".
const char *MIZZLE_CALL mizzle_version(void);

// The library's `MIZZLE_VERSION_NUMBER`.
uint32_t MIZZLE_CALL mizzle_version_number(void);

// Makes an engine, and frees `pack`. A null pack is the bundled one, and null options are the
// defaults. Returns null if the options' axes are not of one length and at right angles.
struct MizzleEngine *MIZZLE_CALL mizzle_new(struct MizzlePack *pack, const struct MizzleOptions *options);

// Frees an engine and all that it has lent.
void MIZZLE_CALL mizzle_free(struct MizzleEngine *engine);

// Why the last call that failed, or that was ignored for a stale handle or a NaN, was so. Never null; valid until
// another fails. With a null engine, it speaks of this thread's calls that take none, such as `mizzle_new` and `mizzle_pack_add_dir`.
const char *MIZZLE_CALL mizzle_last_error(const struct MizzleEngine *engine);

// Advances by `dt` seconds, of which at most 0.25 count.
void MIZZLE_CALL mizzle_update(struct MizzleEngine *engine, double dt);

// Jumps ahead, for a client that joins late, and drops the events on the way.
void MIZZLE_CALL mizzle_skip(struct MizzleEngine *engine, double seconds);

// Reads the pack again, and swaps in whatever has changed.
void MIZZLE_CALL mizzle_reload(struct MizzleEngine *engine);

// From now on, `mizzle_update` reloads whenever a file in one of the pack's folders has been saved.
bool MIZZLE_CALL mizzle_watch(struct MizzleEngine *engine);

// Sets the seed of what starts from now on. Clients with one seed see the same weather.
void MIZZLE_CALL mizzle_set_seed(struct MizzleEngine *engine, uint64_t seed);

// Thins every emitter to this share of its spawns, from 0 to 1.
void MIZZLE_CALL mizzle_set_quality(struct MizzleEngine *engine, float quality);

// Whether whatever covers much of the view, and the `flash` and `gloom` signals, may flash at most three times a second. It is on at first.
void MIZZLE_CALL mizzle_set_flash_limit(struct MizzleEngine *engine,
                            bool on);

// Dims the flashes of fills, from 1, as written, to 0, none at all.
void MIZZLE_CALL mizzle_set_flash_scale(struct MizzleEngine *engine, float scale);

// Call it in `read`, and then return false, for a sound that is still being fetched. That is no error, and the sound is
// asked for again in each update that needs it.
void MIZZLE_CALL mizzle_read_later(void);

// Starts a pack, with the bundled effects or with only the three basic textures.
struct MizzlePack *MIZZLE_CALL mizzle_pack_new(bool bundled);

// Lays the folder that holds effects/ and assets/ over the pack. Returns false if it cannot be opened.
bool MIZZLE_CALL mizzle_pack_add_dir(struct MizzlePack *pack, const char *path);

// Lays a zip of a pack over it. Returns false if that cannot be read, is damaged, or is over 1 GiB unpacked.
bool MIZZLE_CALL mizzle_pack_add_zip_file(struct MizzlePack *pack, const char *path);

// The same from memory. The bytes are copied.
bool MIZZLE_CALL mizzle_pack_add_zip(struct MizzlePack *pack, const void *bytes, size_t size);

// Lays one file, such as "effects/spark.lua", over the pack. The bytes are copied.
bool MIZZLE_CALL mizzle_pack_add_file(struct MizzlePack *pack, const char *path, const void *bytes, size_t size);

// Lays the host's archive over the pack. `files.user` must outlive the engine.
bool MIZZLE_CALL mizzle_pack_add_files(struct MizzlePack *pack, struct MizzleFiles files);

// Frees a pack that was never given to `mizzle_new`.
void MIZZLE_CALL mizzle_pack_free(struct MizzlePack *pack);

// Starts an effect, which begins at the next update. Returns 0 if there is no such effect, or a limit is reached. One
// whose script has an error waits to be fixed, and `mizzle_next_diagnostic` tells of it.
MizzleHandle MIZZLE_CALL mizzle_play(struct MizzleEngine *engine, const char *effect);

// Starts the effect that an id in pack.toml stands for. Returns 0 if it cannot.
MizzleHandle MIZZLE_CALL mizzle_play_by_id(struct MizzleEngine *engine, uint32_t id);

// Changes to a weather, or to an effect serving as one, over `fade` seconds. Null fades to none.
bool MIZZLE_CALL mizzle_set_weather(struct MizzleEngine *engine, const char *name, double fade);

// Changes to what an id in pack.toml stands for. Sending the present one again does nothing.
bool MIZZLE_CALL mizzle_set_weather_by_id(struct MizzleEngine *engine, uint32_t id, double fade);

// Whether the instance has yet to end.
bool MIZZLE_CALL mizzle_is_playing(struct MizzleEngine *engine, MizzleHandle handle);

// Ends it gently: living particles finish.
void MIZZLE_CALL mizzle_stop(struct MizzleEngine *engine, MizzleHandle handle);

// Ends it at once.
void MIZZLE_CALL mizzle_kill(struct MizzleEngine *engine, MizzleHandle handle);

// Ends every instance and the weather at once, as for a change of map.
void MIZZLE_CALL mizzle_kill_all(struct MizzleEngine *engine);

// Moves it. For the weather, pass the player's position.
void MIZZLE_CALL mizzle_set_origin(struct MizzleEngine *engine, MizzleHandle handle, struct MizzleVec3 origin);

// Moves it with no particles spawned along the way.
void MIZZLE_CALL mizzle_teleport(struct MizzleEngine *engine, MizzleHandle handle, struct MizzleVec3 origin);

// Turns it.
void MIZZLE_CALL mizzle_set_forward(struct MizzleEngine *engine, MizzleHandle handle, struct MizzleVec3 forward);

// Rolls it about its forward.
void MIZZLE_CALL mizzle_set_up(struct MizzleEngine *engine, MizzleHandle handle, struct MizzleVec3 up);

// Hangs it on a bone: sets its origin, forward, up and scale from 16 floats, column by column. The identity leaves it
// as it is at first, and a mirror turns `fx.right` round.
void MIZZLE_CALL mizzle_set_transform(struct MizzleEngine *engine, MizzleHandle handle, const float *matrix);

// Aims it.
void MIZZLE_CALL mizzle_set_target(struct MizzleEngine *engine, MizzleHandle handle, struct MizzleVec3 target);

// Sets `fx.scale`.
void MIZZLE_CALL mizzle_set_scale(struct MizzleEngine *engine, MizzleHandle handle, float scale);

// Sets `fx.intensity`, which multiplies rates.
void MIZZLE_CALL mizzle_set_intensity(struct MizzleEngine *engine, MizzleHandle handle, float intensity);

// Multiplies all its alphas and signals, from 0 to 1.
void MIZZLE_CALL mizzle_set_opacity(struct MizzleEngine *engine, MizzleHandle handle, float opacity);

// Hides it, or shows it again. It plays on, and its signals and events still come.
void MIZZLE_CALL mizzle_set_visible(struct MizzleEngine *engine, MizzleHandle handle, bool is_visible);

// Puts it in a group from 0 to 31, for `MizzlePart`. It is in 0 at first.
void MIZZLE_CALL mizzle_set_group(struct MizzleEngine *engine, MizzleHandle handle, uint32_t group);

// Sets how fast its time runs: from 0, which pauses it, to 16.
void MIZZLE_CALL mizzle_set_speed(struct MizzleEngine *engine, MizzleHandle handle, float speed);

// Has it alone jump ahead in the next update, and drop its events on the way.
void MIZZLE_CALL mizzle_skip_instance(struct MizzleEngine *engine, MizzleHandle handle, double seconds);

// Its own seconds since it started; 0 once it has ended.
double MIZZLE_CALL mizzle_age_of(struct MizzleEngine *engine, MizzleHandle handle);

// Its seed, or the weather's; 0 once it has ended. With its age, it lets another engine take it up where it is.
uint64_t MIZZLE_CALL mizzle_seed_of(struct MizzleEngine *engine, MizzleHandle handle);

// Replaces the effect's own duration, in seconds from its start.
void MIZZLE_CALL mizzle_set_duration(struct MizzleEngine *engine, MizzleHandle handle, double seconds);

// Replaces the seed of an instance that has yet to begin.
void MIZZLE_CALL mizzle_set_instance_seed(struct MizzleEngine *engine, MizzleHandle handle, uint64_t seed);

// Sets a number param, in the script's own units. Each of these four returns false if the value is refused, or the instance has ended.
bool MIZZLE_CALL mizzle_set_param_number(struct MizzleEngine *engine,
                             MizzleHandle handle,
                             const char *name,
                             double value);

// Sets a vector param, or a colour in 0..1.
bool MIZZLE_CALL mizzle_set_param_vector(struct MizzleEngine *engine,
                             MizzleHandle handle,
                             const char *name,
                             struct MizzleVec3 value);

// Sets a boolean param.
bool MIZZLE_CALL mizzle_set_param_bool(struct MizzleEngine *engine, MizzleHandle handle, const char *name, bool value);

// Sets a choice, or a colour as "#rrggbb".
bool MIZZLE_CALL mizzle_set_param_text(struct MizzleEngine *engine, MizzleHandle handle, const char *name, const char *value);

// Forgets every param that the host has set.
void MIZZLE_CALL mizzle_reset_params(struct MizzleEngine *engine, MizzleHandle handle);

// Sets a number that the effect declares in `state`, such as the "snow" that "atmosphere" has laid. The script goes on
// from there.
bool MIZZLE_CALL mizzle_set_state(struct MizzleEngine *engine, MizzleHandle handle, const char *name, double value);

// Loads an effect or a weather, with its textures and the effects that it plays, and keeps them until `mizzle_unload`.
// The draws that follow build their shaders, or bring their textures.
bool MIZZLE_CALL mizzle_preload(struct MizzleEngine *engine, const char *name);

// The first of three steps that do the same. Returns null if the pack has no such name.
struct MizzlePreload *MIZZLE_CALL mizzle_preload_start(struct MizzleEngine *engine, const char *name);

// The slow step. It may run on any thread while the engine is in use, and calls the pack's file callbacks from there,
// though never two at once for one `MizzleFiles`.
void MIZZLE_CALL mizzle_preload_run(struct MizzlePreload *preload);

// Takes what it has loaded, and frees it. With a null engine it only frees it.
bool MIZZLE_CALL mizzle_preload_finish(struct MizzleEngine *engine, struct MizzlePreload *preload);

// Undoes a preload, and frees the scripts and textures that nothing else needs.
void MIZZLE_CALL mizzle_unload(struct MizzleEngine *engine, const char *name);

// One of the pack's effects, in order of name and counting from 0, or null past the last.
const struct MizzleEntry *MIZZLE_CALL mizzle_list_effects(struct MizzleEngine *engine, size_t index);

// The same for its weathers.
const struct MizzleEntry *MIZZLE_CALL mizzle_list_weathers(struct MizzleEngine *engine, size_t index);

// The same for its climates.
const struct MizzleEntry *MIZZLE_CALL mizzle_list_climates(struct MizzleEngine *engine, size_t index);

// The same for its ids, from the lowest.
const struct MizzleEntry *MIZZLE_CALL mizzle_list_ids(struct MizzleEngine *engine, size_t index);

// The effect or weather that an id stands for, or null if there is no such id.
const char *MIZZLE_CALL mizzle_name_of(struct MizzleEngine *engine, uint32_t id);

// The name of the weather that was last set, or null.
const char *MIZZLE_CALL mizzle_weather(struct MizzleEngine *engine);

// Describes an effect, loading it if need be, or a weather.
const struct MizzleInfo *MIZZLE_CALL mizzle_info(struct MizzleEngine *engine, const char *name);

// One of an effect's params with its default, in order of name and counting from 0, or null past the last.
const struct MizzleParam *MIZZLE_CALL mizzle_list_params(struct MizzleEngine *engine, const char *effect, size_t index);

// One of an instance's params with the value that it has now, or null.
const struct MizzleParam *MIZZLE_CALL mizzle_param_of(struct MizzleEngine *engine, MizzleHandle handle, const char *name);

// Replaces the weather's wind with the host's own, in its units a second.
void MIZZLE_CALL mizzle_set_wind(struct MizzleEngine *engine, struct MizzleVec3 wind);

// Goes back to the weather's wind.
void MIZZLE_CALL mizzle_reset_wind(struct MizzleEngine *engine);

// The wind now, gusts included.
struct MizzleVec3 MIZZLE_CALL mizzle_wind(struct MizzleEngine *engine);

// Sets the ground as a height field. Null leaves it to the scenery, or else flat.
bool MIZZLE_CALL mizzle_set_ground(struct MizzleEngine *engine, const struct MizzleHeightField *ground);

// Sets the terrain from the bytes of a Ragnarok Online .gat file, centred on the origin.
bool MIZZLE_CALL mizzle_set_ground_gat(struct MizzleEngine *engine, const void *bytes, size_t size);

// Sets the roofs; where there is none, give any height below the ground. Null removes them.
bool MIZZLE_CALL mizzle_set_cover(struct MizzleEngine *engine, const struct MizzleHeightField *cover);

// Overwrites a block of the ground's samples.
bool MIZZLE_CALL mizzle_update_ground(struct MizzleEngine *engine,
                          uint32_t column,
                          uint32_t row,
                          uint32_t columns,
                          uint32_t rows,
                          const float *block);

// Overwrites a block of the cover's samples.
bool MIZZLE_CALL mizzle_update_cover(struct MizzleEngine *engine,
                         uint32_t column,
                         uint32_t row,
                         uint32_t columns,
                         uint32_t rows,
                         const float *block);

// The point on the ground straight above or below `point`.
struct MizzleVec3 MIZZLE_CALL mizzle_ground_at(struct MizzleEngine *engine, struct MizzleVec3 point);

// The point straight above or below `point` that the sky sees: on the roof, or else on the ground.
struct MizzleVec3 MIZZLE_CALL mizzle_cover_at(struct MizzleEngine *engine, struct MizzleVec3 point);

// Follows a host that moves its origin to `new_origin`. Nothing is seen to jump.
void MIZZLE_CALL mizzle_shift_origin(struct MizzleEngine *engine, struct MizzleVec3 new_origin);

// Sets the direction towards the sun, or the moon, and the sRGB colour of its light under a clear sky, for the views
// that have no sun of their own. At first it is high in the south-west, and a warm white.
void MIZZLE_CALL mizzle_set_sun(struct MizzleEngine *engine, struct MizzleVec3 direction, struct MizzleVec3 light);

// Gives a camera to the views that have neither matrices nor a map, so that effects that draw in the world show in a
// 2D game. It replaces their focus and scroll. Null takes it away.
bool MIZZLE_CALL mizzle_set_map(struct MizzleEngine *engine, const struct MizzleMap *map);

// What `view` shows now, as triangles. Returns null if the engine or the view is.
const struct MizzleDrawList *MIZZLE_CALL mizzle_draw(struct MizzleEngine *engine, const struct MizzleView *view);

// The same for one part, or with null for all. The two functions share one list, so draw each part before the next.
const struct MizzleDrawList *MIZZLE_CALL mizzle_draw_part(struct MizzleEngine *engine,
                                              const struct MizzleView *view,
                                              const struct MizzlePart *part);

// Tells the engine that the host has lost its textures, so that the next draw list brings them all again.
void MIZZLE_CALL mizzle_forget_textures(struct MizzleEngine *engine);

// What `view` shows now, for SDL's renderer, Direct3D 9 and their like. A null `part` is all of it.
const struct MizzlePixelList *MIZZLE_CALL mizzle_draw_pixels(struct MizzleEngine *engine,
                                                 const struct MizzleView *view,
                                                 const struct MizzlePart *part);

// Makes a renderer for the current context, which must be current again for every call that takes it. Null options
// are the defaults. Returns null if the context is too old or lacks a function; `mizzle_draw` needs neither.
struct MizzleGl *MIZZLE_CALL mizzle_gl_new(MizzleGlLoader loader, const struct MizzleGlOptions *options);

// Draws what `view` shows into the bound framebuffer; call it after the opaque scenery. It assumes no state and
// restores all that it touches. It follows the framebuffer's samples and sRGB encoding and the direction of the depth
// function, and draws in the viewport if that is of the view's size. A shader that the driver refuses is a diagnostic.
bool MIZZLE_CALL mizzle_gl_draw(struct MizzleGl *gl, struct MizzleEngine *engine, const struct MizzleView *view);

// The same for one part, or with null for all.
bool MIZZLE_CALL mizzle_gl_draw_part(struct MizzleGl *gl,
                         struct MizzleEngine *engine,
                         const struct MizzleView *view,
                         const struct MizzlePart *part);

// Gives the scenery's depth, for soft primitives and `px.scene`: a 2D texture of the framebuffer's size that is not attached to it. With
// 0, as at first, the framebuffer's own is copied in frames that need it.
void MIZZLE_CALL mizzle_gl_set_depth(struct MizzleGl *gl,
                         uint32_t texture);

// The same for the scene colour, which `px.scene.color` reads. It must be encoded as the framebuffer is.
void MIZZLE_CALL mizzle_gl_set_picture(struct MizzleGl *gl, uint32_t texture);

// Whether the framebuffer's depth may be copied, as at first. If it is not, or if the driver refuses, effects are
// still tested against the depth, but take the ground for the scenery, and nothing is soft.
void MIZZLE_CALL mizzle_gl_set_depth_copying(struct MizzleGl *gl, bool on);

// Whether the framebuffer holds its image upside down, with the top in row 0, as many hosts' textures do.
void MIZZLE_CALL mizzle_gl_set_flipped(struct MizzleGl *gl, bool is_flipped);

// Whether to draw only within the host's scissor box, if the scissor test is on. At first it is ignored.
void MIZZLE_CALL mizzle_gl_set_scissoring(struct MizzleGl *gl, bool on);

// Says what the framebuffer holds, with one of the `MIZZLE_ENCODING_` values. At first it goes by the format.
void MIZZLE_CALL mizzle_gl_set_encoding(struct MizzleGl *gl, uint32_t encoding);

// For a depth buffer that holds `log2(1 + w) / log2(1 + far)`, as three.js can have it: that `far`, in the host's
// units. With 0, as at first, it holds the projected z.
void MIZZLE_CALL mizzle_gl_set_log_depth(struct MizzleGl *gl, float far_plane);

// How many shaders the last draw was still waiting for. After a preload, a loading screen can draw until it is 0.
size_t MIZZLE_CALL mizzle_gl_shaders_pending(struct MizzleGl *gl);

// Frees a renderer and its OpenGL objects. After losing a context, call it before making the next one.
void MIZZLE_CALL mizzle_gl_free(struct MizzleGl *gl);

// One of the last update's events, counting from 0, or null past the last.
const struct MizzleEvent *MIZZLE_CALL mizzle_event(struct MizzleEngine *engine, size_t index);

// A number in an event's data, or `otherwise`. A boolean is 0 or 1. `path` is a field, such as
// "distance", "hits.1.damage" or "color.x", or null for the data itself. It is not converted.
double MIZZLE_CALL mizzle_event_number(struct MizzleEngine *engine, size_t index, const char *path, double otherwise);

// A position or direction in an event's data, converted to the host's space, or `otherwise`.
struct MizzleVec3 MIZZLE_CALL mizzle_event_vector(struct MizzleEngine *engine,
                                      size_t index,
                                      const char *path,
                                      struct MizzleVec3 otherwise);

// A colour in an event's data, or any vector as the script gave it, or `otherwise`.
struct MizzleVec3 MIZZLE_CALL mizzle_event_color(struct MizzleEngine *engine,
                                     size_t index,
                                     const char *path,
                                     struct MizzleVec3 otherwise);

// A string in an event's data, or null.
const char *MIZZLE_CALL mizzle_event_text(struct MizzleEngine *engine, size_t index, const char *path);

// All of an event's data as JSON, as `mizzle dump` writes it, or null past the last event. It is not converted.
const char *MIZZLE_CALL mizzle_event_json(struct MizzleEngine *engine, size_t index);

// The largest value that any instance holds for a signal, such as "flash" or "wetness"; 0 if none does.
double MIZZLE_CALL mizzle_signal(struct MizzleEngine *engine, const char *name);

// The same among one instance and the effects that it has played, such as one campfire's "light".
double MIZZLE_CALL mizzle_signal_of(struct MizzleEngine *engine, MizzleHandle handle, const char *name);

// Takes the oldest diagnostic that has not been taken, or returns null.
const struct MizzleDiagnostic *MIZZLE_CALL mizzle_next_diagnostic(struct MizzleEngine *engine);

// One of the errors and warnings that still stand, counting from 0, or null past the last. A good save clears them.
const struct MizzleDiagnostic *MIZZLE_CALL mizzle_problem(struct MizzleEngine *engine, size_t index);

// The cost of one of the effects that are playing, counting from 0, or null past the last.
const struct MizzleStats *MIZZLE_CALL mizzle_stats(struct MizzleEngine *engine, size_t index);

// Adds a part of the level, from which the ground, the roofs, the floors and what is indoors all follow. It is copied,
// and taken in over the next updates, a little in each. Returns its id, or 0 if it is refused.
uint64_t MIZZLE_CALL mizzle_add_scenery(struct MizzleEngine *engine, const struct MizzleScenery *scenery);

// Sets `fx.shape`, on which an instance's particles can start: a posed character, say. Its `material` is ignored. Given
// as many triangles again, each particle stays on its own, so they follow the pose. Null takes it away.
bool MIZZLE_CALL mizzle_set_shape(struct MizzleEngine *engine, MizzleHandle handle, const struct MizzleScenery *shape);

// Takes a part out of the level. Returns false if it was not there.
bool MIZZLE_CALL mizzle_remove_scenery(struct MizzleEngine *engine, uint64_t id);

// Does at once all the work that the scenery still needs, for a camera that will look at `focus`. Call it behind a
// loading screen, so that the first frame is right.
void MIZZLE_CALL mizzle_prepare_scenery(struct MizzleEngine *engine, struct MizzleVec3 focus);

// Whether the last update left no work on the scenery for later.
bool MIZZLE_CALL mizzle_is_scenery_ready(struct MizzleEngine *engine);

// The point on the nearest solid surface at or under `point`. Under everything, it is on the ground.
struct MizzleVec3 MIZZLE_CALL mizzle_surface_below(struct MizzleEngine *engine, struct MizzleVec3 point);

// 0 in the open, 1 in a closed room, and between under an awning or in a doorway.
float MIZZLE_CALL mizzle_indoors(struct MizzleEngine *engine, struct MizzleVec3 point);

// Finds the lights that matter most to a view, at most `most` of them, and returns how many. Read them with
// `mizzle_light`, and set `takes_lights` in the view that is drawn.
size_t MIZZLE_CALL mizzle_find_lights(struct MizzleEngine *engine, const struct MizzleView *view, size_t most);

// One of the lights that were last found, or null past the last.
const struct MizzleLight *MIZZLE_CALL mizzle_light(struct MizzleEngine *engine, size_t index);

// Turns the list of sounds on or off. At first it is off, and no sound file is read.
void MIZZLE_CALL mizzle_set_sound(struct MizzleEngine *engine, bool on);

// Says where sounds are heard from, and which way the listener's right is. Until then, it is the camera last drawn.
void MIZZLE_CALL mizzle_set_listener(struct MizzleEngine *engine, struct MizzleVec3 pos, struct MizzleVec3 right);

// What should be sounding as of the last update, from the loudest; null past the last. It lasts until the next call.
const struct MizzleSound *MIZZLE_CALL mizzle_sound(struct MizzleEngine *engine, size_t index);

// Sets the world's clock, in seconds since the first midnight. Updates move it on from there. The hour follows it, and
// so do climates and zones. Until it is set, the hour stays at 10.
void MIZZLE_CALL mizzle_set_world_time(struct MizzleEngine *engine, double seconds);

// Seconds since the first midnight.
double MIZZLE_CALL mizzle_world_time(struct MizzleEngine *engine);

// Sets how many seconds a day takes, and starts the hour running. It is 1,440 at first.
void MIZZLE_CALL mizzle_set_day_length(struct MizzleEngine *engine, double seconds);

// Holds the hour that scripts read. A negative one lets it follow the world's time again.
void MIZZLE_CALL mizzle_hold_hour(struct MizzleEngine *engine, double hour);

// From 0 up to 24.
double MIZZLE_CALL mizzle_hour(struct MizzleEngine *engine);

// How many midnights have passed.
uint32_t MIZZLE_CALL mizzle_day(struct MizzleEngine *engine);

// Puts this engine under the same sky as every other that is given these numbers. Set the climate or the weather first.
// `began` is the world's time when a plain weather was set: a climate ignores it, and a negative one leaves it as it is.
// It can be called in every frame.
void MIZZLE_CALL mizzle_synchronize(struct MizzleEngine *engine,
                        uint64_t seed,
                        double time,
                        double began);

// The light of the hour and the weather, or null unless an effect such as "sky" has started. It lasts until the next
// call. A view with no sun, ambient light or fog of its own takes them from here.
const struct MizzleEnvironment *MIZZLE_CALL mizzle_environment(struct MizzleEngine *engine);

// A climate's weather at the world's `time`, or null if there is no such climate. Ask again at its `end` for the next.
// Nothing need be playing. It lasts until the next call.
const struct MizzlePeriod *MIZZLE_CALL mizzle_forecast(struct MizzleEngine *engine,
                                           const char *climate,
                                           uint64_t seed,
                                           double time);

// One of the weathers at the weather's origin, with its fades and the zones, counting from 0; null past the last.
const struct MizzleWeight *MIZZLE_CALL mizzle_weather_weight(struct MizzleEngine *engine, size_t index);

// Adds a zone over `fade` seconds, and returns its id, or 0 if it cannot. A later zone covers an earlier one.
uint64_t MIZZLE_CALL mizzle_add_zone(struct MizzleEngine *engine, const struct MizzleZone *zone, double fade);

// Gives a zone another `pos`. Returns false if there is no such zone.
bool MIZZLE_CALL mizzle_move_zone(struct MizzleEngine *engine, uint64_t id, struct MizzleVec3 pos);

// Takes a zone away over `fade` seconds. Returns false if there is no such zone.
bool MIZZLE_CALL mizzle_remove_zone(struct MizzleEngine *engine, uint64_t id, double fade);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#pragma pack(pop)

#endif  /* MIZZLE_H */
