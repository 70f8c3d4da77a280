/* Runs the docs' C examples. Each is written in place of the marked line, where it finds the names that it assumes. */

#include <SDL.h>
#include <stdio.h>

#include "mizzle.h"

static MizzleEngine *engine;
static MizzleGl *gl;
static MizzleView view;
static MizzleHandle handle;
static SDL_Renderer *renderer;
static const MizzleVec3 player = {0, 0, 0};
static const double dt = 0.1;

static const struct { MizzleVec3 position; float shade; } vertices[] = {{{0, 1, 0}, 0}, {{0, 1, 1}, 0}, {{1, 1, 0}, 0}};
static const uint16_t indices[] = {0, 1, 2};
static const size_t vertex_count = 3, index_count = 3;
static const MizzleScenery shape = {sizeof shape, .vertices = vertices, .vertex_count = 3, .vertex_stride = sizeof *vertices};

static void add_point_light(const MizzleLight *light) { printf("a light of %g m\n", light->radius); }

static void start_or_steer(const MizzleSound *sound) { printf("a sound at %g\n", sound->gain); }

#define texture_with_blend(texture, blend) (puts("a batch"), NULL)

/* A campfire, on a map. */
static void begin(void) {
  static const MizzleMap map = {sizeof map, .pixels_per_metre = 32};
  engine = mizzle_new(NULL, NULL);
  gl = mizzle_gl_new(SDL_GL_GetProcAddress, NULL);
  view = (MizzleView){.size = sizeof view, .width = 64, .height = 64, .map = &map};
  handle = mizzle_play(engine, "campfire");
  mizzle_set_sound(engine, true);
  mizzle_update(engine, 1);
}

static void end(void) {
  if (*mizzle_last_error(engine)) printf("refused: %s\n", mizzle_last_error(engine));
  mizzle_gl_free(gl);
  mizzle_free(engine);
}

int main(void) {
  SDL_Init(SDL_INIT_VIDEO);
  SDL_GL_CreateContext(SDL_CreateWindow("", 0, 0, 64, 64, SDL_WINDOW_OPENGL));
  renderer = SDL_CreateSoftwareRenderer(SDL_CreateRGBSurface(0, 64, 64, 32, 0, 0, 0, 0));
  /* EXAMPLES */
}
