/* A game that does nothing but play a scene through the C interface. It prints the median microseconds of a frame's
 * update and draw, the particles alive, and the triangles made.
 *
 *   host PACK gl|triangles FRAMES sparks|falling|meshes|lights|direct INTENSITY | weather NAME | world NAME | sky NAME |
 *                                 zones COUNT | torches COUNT | siege A_SECOND | strike SEED | bounded COUNT |
 *                                 parts COUNT | cold NAME | preloaded NAME | years CLIMATE
 *
 * `world` adds the atmosphere to a weather, and `sky` the sky as well. `zones` is a storm with both, and far zones.
 * `years` prints the median and the worst microseconds of setting the clock a year ahead, with the next update.
 * `cold` and `preloaded` print the microseconds of the frame in which the effect is first played instead, and then those
 * of the same frame when it is played again.
 *
 *   host PACK gl FRAMES stand 0 | run METRES_A_SECOND | intake 0
 *
 * These play a storm and the atmosphere, on a height field or on a million triangles. `stand` and `run` print the mean, since
 * the work comes in bursts. `intake` prints the call that adds the level, the worst frame until it is in, and the count.
 *
 * crowds.h has the rest. */

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mizzle.h"

enum { WIDTH = 1280, HEIGHT = 720, FPS = 60, CELLS = 128, MOST_FRAMES = 1000 };

/* At eye level, 8 m south of the origin. */
static MizzleView camera(void) {
  const float focal = 1 / tanf(0.48f), nearest = 0.1f, furthest = 2000;
  MizzleView view = {.width = WIDTH, .height = HEIGHT, .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.7f, -8, 1}};
  view.projection[0] = focal * HEIGHT / WIDTH;
  view.projection[5] = focal;
  view.projection[10] = (furthest + nearest) / (nearest - furthest);
  view.projection[11] = -1;
  view.projection[14] = 2 * furthest * nearest / (nearest - furthest);
  view.fog_density = 0.01f;
  return view;
}

static void raise_hills_and_a_roof(MizzleEngine *engine) {
  static float ground[CELLS * CELLS], cover[CELLS * CELLS];
  for (int i = 0; i < CELLS * CELLS; i++) {
    int x = i % CELLS - CELLS / 2, z = i / CELLS - CELLS / 2;
    ground[i] = sinf(x * 0.15f) * cosf(z * 0.11f);
    cover[i] = abs(x + 4) < 3 && abs(z + 4) < 3 ? 3 : -100;
  }
  MizzleHeightField field = {ground, CELLS, CELLS, {-CELLS / 2, 0, -CELLS / 2}, {1, 0, 0}, {0, 0, 1}};
  mizzle_set_ground(engine, &field);
  field.heights = cover;
  mizzle_set_cover(engine, &field);
}

/* Hills 700 m wide, and a house with an open front every 25 m each way. It is never freed. */
static MizzleScenery make_level(void) {
  enum { SIDE = 701, SPACING = 25, HOUSES = (SIDE / SPACING) * (SIDE / SPACING), WALLS = 4 };
  static const int SQUARE[] = {0, SIDE, 1, 1, SIDE, SIDE + 1}, WALL[WALLS][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {2, 6, 7, 3}, {0, 2, 3, 1}};
  MizzleVec3 *vertices = malloc((SIDE * SIDE + HOUSES * 8) * sizeof *vertices);
  uint32_t *indices = malloc((SIDE * SIDE + HOUSES * WALLS) * 6 * sizeof *indices), count = 0, next = 0;
  for (; count < SIDE * SIDE; count++) {
    int x = count % SIDE, z = count / SIDE;
    vertices[count] = (MizzleVec3){x - SIDE / 2, sinf(x * 0.15f) * cosf(z * 0.11f), z - SIDE / 2};
    for (int i = 0; x < SIDE - 1 && z < SIDE - 1 && i < 6; i++) indices[next++] = count + SQUARE[i];
  }
  for (int house = 0; house < HOUSES; house++, count += 8) {
    float x = house % (SIDE / SPACING) * SPACING - SIDE / 2, z = house / (SIDE / SPACING) * SPACING - SIDE / 2 - 7;
    for (int i = 0; i < 8; i++) vertices[count + i] = (MizzleVec3){x + (i & 1) * 8, i & 2 ? 4 : -1, z + (i & 4) * 1.5f};
    for (int i = 0; i < WALLS * 6; i++) indices[next++] = count + WALL[i / 6][(int[]){0, 1, 2, 0, 2, 3}[i % 6]];
  }
  return (MizzleScenery){sizeof(MizzleScenery), .vertices = vertices, .indices = indices, .vertex_count = count, .index_count = next};
}

/* Heals and missiles in turn, all in view. */
static MizzleHandle cast_spell(MizzleEngine *engine, int number) {
  MizzleHandle spell = mizzle_play(engine, number % 2 ? "heal" : "missile");
  MizzleVec3 origin = {(number * 37 % 200) / 10.0f - 13, 0, -8 - (number * 53 % 300) / 10.0f};
  mizzle_set_origin(engine, spell, origin);
  mizzle_set_target(engine, spell, (MizzleVec3){origin.x + 6, 0, origin.z});
  return spell;
}

static MizzleGl *gl;
static size_t triangles;

/* Draw calls are counted on their way to the driver. */
static size_t draw_calls;
static void (*draw_elements)(unsigned, int, unsigned, const void *), (*draw_instanced)(unsigned, int, unsigned, const void *, int);
static void count_elements(unsigned mode, int count, unsigned type, const void *start) { draw_calls++, draw_elements(mode, count, type, start); }
static void count_instanced(unsigned mode, int count, unsigned type, const void *start, int copies) {
  draw_calls++, draw_instanced(mode, count, type, start, copies);
}

static void *find_function(const char *name) {
  void *function = SDL_GL_GetProcAddress(name);
  if (!strcmp(name, "glDrawElements")) return draw_elements = function, count_elements;
  if (!strcmp(name, "glDrawElementsInstanced")) return draw_instanced = function, count_instanced;
  return function;
}

static double now_us(void) { return SDL_GetPerformanceCounter() * 1e6 / SDL_GetPerformanceFrequency(); }

/* Whole, or in three parts: the first two groups, and the weather's. */
static void draw(MizzleEngine *engine, const MizzleView *view, int parts) {
  draw_calls = 0;
  for (int i = 0; i < parts; i++) {
    const MizzlePart part = {sizeof part, .groups = parts > 1 ? 1 << i : 0};
    if (gl && !mizzle_gl_draw_part(gl, engine, view, &part)) fprintf(stderr, "%s\n", mizzle_last_error(engine)), exit(1);
    if (!gl) triangles = mizzle_draw_part(engine, view, &part)->index_count / 3;
  }
}

static double first_frame_us(MizzleEngine *engine, const MizzleView *view, const char *effect) {
  double start = now_us();
  MizzleHandle handle = mizzle_play(engine, effect);
  mizzle_set_target(engine, handle, (MizzleVec3){6, 0, 0});
  mizzle_update(engine, 1.0 / FPS);
  draw(engine, view, 1);
  double taken = now_us() - start;
  mizzle_kill(engine, handle);
  return taken;
}

static int travel(MizzleEngine *engine, SDL_Window *window, const char *scene, int frames, float speed) {
  const int is_intake = !strcmp(scene, "intake");
  const MizzleScenery level = make_level();
  MizzleView view = camera();
  mizzle_set_weather(engine, "storm", 0);
  mizzle_play(engine, "atmosphere");
  if (!strcmp(scene, "stand")) raise_hills_and_a_roof(engine);
  /* For the intake, a few triangles come first, so that the shaders are ready. */
  MizzleScenery first = level;
  if (is_intake) first.index_count = 6;
  if (strcmp(scene, "stand")) mizzle_add_scenery(engine, &first), mizzle_prepare_scenery(engine, (MizzleVec3){0, 0, 8});
  double total = 0, worst = 0, adding = 0;
  int frame = -4 * FPS;
  for (; frame < frames && !(is_intake && frame > 0 && mizzle_is_scenery_ready(engine)); frame++) {
    if (is_intake && frame == 0) adding = -now_us(), mizzle_add_scenery(engine, &level), adding += now_us();
    const float east = (frame + 4 * FPS) * speed / FPS;
    view.view[12] = -east;
    double start = now_us();
    mizzle_set_origin(engine, MIZZLE_WEATHER, (MizzleVec3){east, 0, 8});
    mizzle_update(engine, 1.0 / FPS);
    draw(engine, &view, 1);
    double taken = now_us() - start;
    if (frame >= 0) total += taken, worst = SDL_max(worst, taken);
    SDL_GL_SwapWindow(window);
  }
  return printf("%f %f %d\n", is_intake ? adding : total / frame, worst, frame), 0;
}

static int rising(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) * 2 - 1; }

static int jump_years(MizzleEngine *engine, const char *climate, int count) {
  static double times[MOST_FRAMES];
  mizzle_play(engine, "sky"), mizzle_play(engine, "atmosphere");
  mizzle_preload(engine, climate);
  mizzle_set_weather(engine, climate, 0);
  mizzle_synchronize(engine, 7, 0, 0);
  mizzle_update(engine, 1.0 / FPS);
  for (int year = 0; year < count; year++) {
    double start = now_us();
    mizzle_set_world_time(engine, (year + 1) * 365.0 * 1440);
    mizzle_update(engine, 1.0 / FPS);
    times[year] = now_us() - start;
  }
  qsort(times, count, sizeof *times, rising);
  return printf("%f %f 0\n", times[count / 2], times[count - 1]), 0;
}

#include "crowds.h"

int main(int argc, char **argv) {
  if (argc != 6) return 2;
  const char *scene = argv[4];
  int frames = SDL_min(atoi(argv[3]), MOST_FRAMES), amount = atoi(argv[5]), is_parted = !strcmp(scene, "parts");
  int is_siege = is_parted || !strcmp(scene, "siege"), parts = is_parted ? amount : 1, casts = is_parted ? 1 : amount / FPS;
  int is_strike = !strcmp(scene, "strike");
  SDL_Window *window = NULL;
  if (!strcmp(argv[2], "gl")) {
    SDL_Init(SDL_INIT_VIDEO);
    window = SDL_CreateWindow("", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    SDL_GL_CreateContext(window);
    gl = mizzle_gl_new(find_function, &(MizzleGlOptions){sizeof(MizzleGlOptions), .wait_for_shaders = strcmp(scene, "first")});
    if (!gl) return fprintf(stderr, "%s\n", mizzle_last_error(NULL)), 1;
  }
  MizzlePack *pack = mizzle_pack_new(true);
  mizzle_pack_add_dir(pack, argv[1]);
  MizzleEngine *engine = mizzle_new(pack, NULL);
  if (strstr("stand run intake", scene)) return travel(engine, window, scene, frames, amount);
  if (strstr("square turning unseen thinned hour", scene)) return crowd(engine, window, scene, frames, amount);
  if (!strcmp(scene, "first")) return first_play(engine, window, argv[5], frames);
  if (!strcmp(scene, "years")) return jump_years(engine, argv[5], frames);
  if (strstr("sparks falling meshes lights direct", scene)) mizzle_set_intensity(engine, mizzle_play(engine, scene), amount);
  if (is_strike) mizzle_set_seed(engine, amount), mizzle_set_weather(engine, "thunder", 0);
  if (strstr("weather world sky zones", scene)) {
    raise_hills_and_a_roof(engine);
    mizzle_set_weather(engine, strcmp(scene, "zones") ? argv[5] : "storm", 0);
  }
  if (strstr("world sky zones", scene)) mizzle_play(engine, "atmosphere");
  if (strstr("sky zones", scene)) mizzle_play(engine, "sky"), mizzle_set_world_time(engine, 600);
  for (int i = 0; !strcmp(scene, "zones") && i < amount; i++)
    mizzle_add_zone(engine, &(MizzleZone){sizeof(MizzleZone), {5000 + i % 25 * 400, 0, i / 25 * 400}, 150, .weather = "rain"}, 0);
  for (int i = 0; !strcmp(scene, "torches") && i < amount; i++)
    mizzle_set_origin(engine, mizzle_play(engine, "torch"), (MizzleVec3){i * 0.1f, 1, i ? 12 : 0});
  for (int i = 0; !strcmp(scene, "bounded") && i < amount; i++)
    mizzle_set_origin(engine, mizzle_play(engine, "bounded_torch"), (MizzleVec3){i * 0.1f, 1, i < 10 ? 0 : 12});
  if (is_parted) mizzle_set_weather(engine, "storm", 0), mizzle_set_group(engine, MIZZLE_WEATHER, 2);

  static double times[MOST_FRAMES];
  const MizzleView view = camera();
  if (!strcmp(scene, "cold") || !strcmp(scene, "preloaded")) {
    if (!strcmp(scene, "preloaded")) mizzle_preload(engine, argv[5]);
    for (int frame = 0; frame < 10; frame++) mizzle_update(engine, 1.0 / FPS), draw(engine, &view, 1);
    double first = first_frame_us(engine, &view, argv[5]);
    return printf("%f %f 0\n", first, first_frame_us(engine, &view, argv[5])), 0;
  }
  /* Four seconds bring it to full swing, and the last few frames of them fill the buffers. */
  for (int frame = -4 * FPS, spells = 0; frame < frames; frame++) {
    while (is_strike && frame >= -3 && mizzle_signal(engine, "flash") < 0.2) mizzle_update(engine, 1.0 / FPS);
    double start = now_us();
    for (int i = 0; is_siege && i < casts; i++) {
      MizzleHandle spell = cast_spell(engine, spells++);
      if (is_parted) mizzle_set_group(engine, spell, spells % 2);
    }
    mizzle_update(engine, 1.0 / FPS);
    if (frame < -3) continue;
    draw(engine, &view, parts);
    if (frame >= 0) times[frame] = now_us() - start;
    if (gl) SDL_GL_SwapWindow(window);
  }

  const MizzleDiagnostic *problem = mizzle_next_diagnostic(engine);
  if (problem) return fprintf(stderr, "%s\n", problem->text), 1;
  const MizzleStats *stats;
  size_t particles = 0;
  for (size_t i = 0; (stats = mizzle_stats(engine, i)); i++) particles += stats->particles;
  qsort(times, frames, sizeof *times, rising);
  printf("%f %zu %zu\n", times[frames / 2], particles, triangles);
}
