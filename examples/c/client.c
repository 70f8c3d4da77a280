/* A client in the manner of Ragnarok Online's: SDL2, fixed-function OpenGL, a Lua 5.1 of its own, and a world with
 * Y down and five units to the metre. mizzle draws its effects, a million particles among them, through three calls.
 *
 *   cargo rustc --release --lib --crate-type cdylib --no-default-features --features capi
 *   cc examples/c/client.c -Iinclude -Ltarget/release -lmizzle -lm $(pkg-config --cflags --libs sdl2 gl lua5.1) -o client
 *   LD_LIBRARY_PATH=target/release ./client [SCREENSHOT.bmp]
 *
 * With a file name, it plays six seconds at once, saves the last frame and exits. */

#include <SDL.h>
#include <SDL_opengl.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mizzle.h"

enum { WIDTH = 640, HEIGHT = 480, SCREENSHOT_FRAMES = 24 };

/* The client's own script, run by the client's own Lua. */
static const char *const MAP_SCRIPT = "return _VERSION, ({ prontera = 0, payon = 161 }).payon";

/* A file in the client's archive. */
static const char *const BEACON_PATH = "effects\\beacon.lua";
static const char *const BEACON =
    "local beacon = effect { params = { tint = { default = '#ffffff' } } }\n"
    "function beacon.init(fx) fx:event('lit', { pos = fx.origin + vec3(0, 4, 0), height = 4 }, 1) end\n"
    "function beacon.draw(fx) quad { pos = fx.origin + vec3(0, 4, 0), size = 1, color = fx.params.tint } end\n"
    "beacon:emitter('motes', { rate = 1e5, life = 10, prewarm = true }, function(p)\n"
    "  local reach, arm = 0.6 + 5 * p.t, math.floor(random(0, 3))\n"
    "  local angle = arm * 2.094 - 5 * p.t + random(-0.7, 0.7) * random() + p.index * 4e-6\n"
    "  local pos = p.origin + vec3(math.cos(angle) * reach, 4 + random(-0.2, 0.2), math.sin(angle) * reach)\n"
    "  quad { pos = pos, size = 0.02, color = mix('#ffd080', '#4070ff', p.t), alpha = 0.12 * (1 - p.t), blend = 'add' }\n"
    "end)\n"
    "return beacon";

static void list_archive(void *archive, MizzleSink put, void *sink) {
  (void)archive;
  put(sink, BEACON_PATH, strlen(BEACON_PATH));
}

static bool read_archive(void *archive, const char *path, MizzleSink put, void *sink) {
  (void)archive;
  if (strcmp(path, BEACON_PATH) != 0) return false;
  put(sink, BEACON, strlen(BEACON));
  return true;
}

static uint32_t weather_of_map(void) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  uint32_t id = luaL_dostring(lua, MAP_SCRIPT) == 0 ? (uint32_t)lua_tointeger(lua, -1) : 0;
  printf("%s chose weather %u\n", lua_tostring(lua, 1), id);
  lua_close(lua);
  return id;
}

/* 350 units south of the player and above, pitched down by 50 degrees, with a field of view of 15. */
static MizzleView aim_camera(MizzleVec3 player) {
  const double nearest = 10, furthest = 1500, top = nearest * tan(7.5 * M_PI / 180), right = top * WIDTH / HEIGHT;
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glFrustum(-right, right, -top, top, nearest, furthest);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  glTranslatef(0, 0, -350);
  glRotatef(50, 1, 0, 0);
  glScalef(1, -1, -1);
  glTranslatef(-player.x, -player.y, -player.z);

  MizzleView view = {.width = WIDTH, .height = HEIGHT, .focus = player, .has_focus = true};
  glGetFloatv(GL_MODELVIEW_MATRIX, view.view);
  glGetFloatv(GL_PROJECTION_MATRIX, view.projection);
  return view;
}

static void draw_ground(MizzleVec3 player) {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glBegin(GL_QUADS);
  for (int x = -15; x < 15; x++) {
    for (int z = -15; z < 15; z++) {
      glColor3f(0.1f, (x + z) % 2 ? 0.22f : 0.25f, 0.12f);
      for (int corner = 0; corner < 4; corner++)
        glVertex3f(player.x + 10 * (x + (corner == 1 || corner == 2)), player.y, player.z + 10 * (z + corner / 2));
    }
  }
  glEnd();
}

static bool save_screenshot(const char *path) {
  SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
  for (int row = 0; row < HEIGHT; row++)
    glReadPixels(0, HEIGHT - 1 - row, WIDTH, 1, GL_RGB, GL_UNSIGNED_BYTE, (char *)picture->pixels + row * picture->pitch);
  bool saved = SDL_SaveBMP(picture, path) == 0;
  SDL_FreeSurface(picture);
  return saved;
}

static void hear_from(MizzleEngine *engine) {
  const MizzleEvent *event;
  for (size_t i = 0; (event = mizzle_event(engine, i)); i++) {
    MizzleVec3 pos = mizzle_event_vector(engine, i, "pos", (MizzleVec3){0, 0, 0});
    printf("%s from %s at %g %g %g\n", event->name, event->effect, pos.x, pos.y, pos.z);
  }
  for (const MizzleDiagnostic *problem; (problem = mizzle_next_diagnostic(engine));) fprintf(stderr, "%s\n", problem->text);
}

int main(int argc, char **argv) {
  const char *screenshot = argc > 1 ? argv[1] : NULL;
  SDL_Window *window = SDL_Init(SDL_INIT_VIDEO) ? NULL : SDL_CreateWindow("A client", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
  SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
  if (!context) return fprintf(stderr, "%s\n", SDL_GetError()), 1;
  glEnable(GL_DEPTH_TEST);
  MizzleGl *gl = mizzle_gl_new(SDL_GL_GetProcAddress, &(MizzleGlOptions){sizeof(MizzleGlOptions), .wait_for_shaders = !!screenshot});
  if (!gl) return fprintf(stderr, "%s\n", mizzle_last_error(NULL)), 1;

  MizzlePack *pack = mizzle_pack_new(true);
  mizzle_pack_add_files(pack, (MizzleFiles){.list = list_archive, .read = read_archive});
  MizzleEngine *engine = mizzle_new(pack, &(MizzleOptions){.east = {5, 0, 0}, .up = {0, -5, 0}, .south = {0, 0, -5}});

  /* The player stands on a plateau 30 units up, and a beacon 20 east and 15 north of them. */
  MizzleVec3 player = {500, -30, 200};
  MizzleHeightField ground = {(const float[]){30}, 1, 1, .column_step = {5, 0, 0}, .row_step = {0, 0, 5}};
  MizzleHandle beacon = mizzle_play(engine, "beacon");
  mizzle_set_origin(engine, beacon, (MizzleVec3){player.x + 20, player.y, player.z + 15});
  bool ok = beacon && mizzle_set_param_text(engine, beacon, "tint", "#ff0000") && mizzle_set_ground(engine, &ground) &&
            mizzle_play(engine, "atmosphere") && mizzle_set_weather_by_id(engine, weather_of_map(), 0);
  if (!ok) fprintf(stderr, "%s\n", mizzle_last_error(engine));

  Uint32 last = SDL_GetTicks();
  for (int frame = 1; ok && !SDL_QuitRequested(); frame++) {
    Uint32 now = SDL_GetTicks();
    mizzle_set_origin(engine, MIZZLE_WEATHER, player);
    mizzle_update(engine, screenshot ? 0.25 : (now - last) / 1000.0);
    last = now;
    hear_from(engine);
    if (screenshot && frame < SCREENSHOT_FRAMES) continue;

    MizzleView view = aim_camera(player);
    draw_ground(player);
    mizzle_gl_draw(gl, engine, &view);
    if (screenshot) {
      ok = save_screenshot(screenshot);
      break;
    }
    SDL_GL_SwapWindow(window);
  }

  const MizzleStats *stats;
  for (size_t i = 0; (stats = mizzle_stats(engine, i)); i++) printf("%s: %d particles\n", stats->effect, (int)stats->particles);
  mizzle_gl_free(gl);
  mizzle_free(engine);
  SDL_GL_DeleteContext(context);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return !ok;
}
