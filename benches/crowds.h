/* The scenes of many instances, for host.c. Each has its sound on, where the library has sound.
 *
 *   square METRES    600 spells, a storm, the atmosphere, and 2,000 campfires within so many metres each way
 *   turning DEGREES  the same within 60 m, with a camera that turns so far in a second
 *   unseen COUNT     50 campfires in view, and so many behind the camera
 *   thinned PERCENT  the 600 spells alone, at that quality
 *
 * They print the median and the worst microseconds of a frame, and the draw calls.
 *
 *   hour MINUTES     the square, which prints the resident kilobytes after five minutes and at the end
 *   first NAME       prints the worst microseconds of the frames after a first play, with shaders that are not waited for,
 *                    and those of the first frame */

#include <sys/resource.h>

#pragma weak mizzle_set_sound
#pragma weak mizzle_find_lights

static void light_a_fire(MizzleEngine *engine, float x, float z) {
  mizzle_set_origin(engine, mizzle_play(engine, "campfire"), (MizzleVec3){x, 0, z});
}

/* From -1 to 1. Multiples of an irrational step spread evenly. */
static float scattered(int number, double step) { return 2 * fmod(0.5 + number * step, 1) - 1; }

static void turn(MizzleView *view, float angle) {
  const float c = cosf(angle), s = sinf(angle);
  memcpy(view->view, (float[16]){c, 0, s, 0, 0, 1, 0, 0, -s, 0, c, 0, 8 * s, -1.7f, -8 * c, 1}, sizeof view->view);
}

static long resident_kb(void) {
  struct rusage usage;
  return getrusage(RUSAGE_SELF, &usage), usage.ru_maxrss;
}

static int crowd(MizzleEngine *engine, SDL_Window *window, const char *scene, int frames, int amount) {
  const int is_square = strstr("square turning hour", scene) != NULL, is_unseen = !strcmp(scene, "unseen");
  const int is_hour = !strcmp(scene, "hour"), rate = is_hour ? 4 : FPS;
  const float width = strcmp(scene, "square") ? 60 : amount;
  if (mizzle_set_sound) mizzle_set_sound(engine, true);
  if (!strcmp(scene, "thinned")) mizzle_set_quality(engine, amount / 100.0f);
  if (is_square) mizzle_set_weather(engine, "storm", 0), mizzle_play(engine, "atmosphere");
  for (int i = 0; is_square && i < 2000; i++) light_a_fire(engine, scattered(i, 0.754878) * width, scattered(i, 0.569840) * width);
  for (int i = 0; is_unseen && i < 50; i++) light_a_fire(engine, scattered(i, 0.754878) * 10, scattered(i, 0.569840) * 15 - 20);
  for (int i = 0; is_unseen && i < amount; i++) light_a_fire(engine, scattered(i, 0.754878) * 60, scattered(i, 0.569840) * 30 + 60);

  static double times[MOST_FRAMES];
  MizzleView view = camera();
  long early_kb = 0;
  if (is_hour) frames = amount * 60 * rate;
  for (int frame = -4 * rate, spells = 0; frame < frames; frame++) {
    if (!strcmp(scene, "turning")) turn(&view, frame * amount * (float)M_PI / 180 / rate);
    if (frame == 5 * 60 * rate) early_kb = resident_kb();
    double start = now_us();
    for (int i = 0; !is_unseen && i < 300 / rate; i++) cast_spell(engine, spells++);
    mizzle_update(engine, 1.0 / rate);
    /* The driver that draws nothing never frees a vertex buffer, so the hour's frames are made and not drawn. */
    if (is_hour) mizzle_find_lights(engine, &view, 8);
    else draw(engine, &view, 1);
    if (frame >= 0) times[frame % MOST_FRAMES] = now_us() - start;
    if (gl) SDL_GL_SwapWindow(window);
  }
  const MizzleDiagnostic *problem = mizzle_next_diagnostic(engine);
  if (problem) fprintf(stderr, "%s\n", problem->text);
  if (is_hour) return printf("%ld %ld 0\n", early_kb, resident_kb()), 0;
  qsort(times, frames, sizeof *times, rising);
  return printf("%f %f %zu\n", times[frames / 2], times[frames - 1], gl ? draw_calls : triangles), 0;
}

static int first_play(MizzleEngine *engine, SDL_Window *window, const char *effect, int frames) {
  const MizzleView view = camera();
  double first = 0, worst = 0;
  /* Something else has played by then in any game, so that the driver has woken. */
  mizzle_play(engine, "torch");
  for (int frame = -FPS; frame < frames; frame++) {
    double start = now_us();
    if (frame == 0) mizzle_set_target(engine, mizzle_play(engine, effect), (MizzleVec3){6, 0, 0});
    mizzle_update(engine, 1.0 / FPS);
    draw(engine, &view, 1);
    double taken = now_us() - start;
    if (frame == 0) first = taken;
    if (frame >= 0) worst = SDL_max(worst, taken);
    if (gl) SDL_GL_SwapWindow(window);
    SDL_Delay(SDL_max(0, 1000 / FPS - taken / 1000));
  }
  return printf("%f %f 0\n", worst, first), 0;
}
