/* A small game in the manner of Ragnarok Online's client: SDL2, fixed-function OpenGL, a Lua 5.1 of its own, and a
 * world with Y down and five units to the metre. mizzle draws its spells and its weather.
 *
 *   cargo rustc --release --lib --crate-type cdylib --no-default-features --features capi
 *   cc examples/c/client.c -o client -Iinclude -Ltarget/release -lmizzle -lm \
 *     $(pkg-config --cflags --libs sdl2 gl lua5.1)
 *   LD_LIBRARY_PATH=target/release ./client [PREFIX]
 *
 * With a prefix, it plays DEMO at once, saves pictures such as PREFIX-heal.bmp and exits. */

#include <SDL.h>
#include <SDL_opengl.h>
#include <stdio.h>

#include "archive.h"
#include "hero.h"
#include "menu.h"
#include "mizzle.h"
#include "scenery.h"

/* Groups of effects. The weather is in 0. */
enum { OVER_HERO, UNDER_HERO, AIR };
/* The atmosphere wets the ground below this layer, and hazes everything from it up. */
static const double AIR_LAYER = -1;

static const char *const GAME_HELP = "space sword  1 heal  2 shield  3 fireball  R rain  B beacon  tab menu";
static const char *const MENU_HELP = "tab next page  enter play  backspace stop  left/right tune  esc close";

typedef struct {
  MizzleEngine *engine;
  MizzleGl *gl;
  uint32_t map_weather;
  Hero hero;
  Menu menu;
  MizzleHandle campfire, beacon, trail, heal, shield;
} Game;

static bool load_map(Game *game) {
  MizzleEngine *engine = game->engine;
  MizzleHeightField ground = {(const float[]){PLATEAU}, 1, 1, .column_step = {5, 0, 0}, .row_step = {0, 0, 5}};
  if (!mizzle_set_ground(engine, &ground)) return false;

  /* Otherwise the first cast of each would stall a frame. */
  const uint32_t skills[] = {SKILL_HEAL, SKILL_SHIELD, SKILL_FIREBALL};
  for (size_t i = 0; i < SDL_arraysize(skills); i++)
    if (!mizzle_preload(engine, mizzle_name_of(engine, skills[i]))) return false;
  if (!mizzle_preload(engine, "slash")) return false;

  mizzle_set_group(engine, mizzle_play(engine, "atmosphere"), AIR);
  game->campfire = mizzle_play(engine, "campfire");
  mizzle_set_origin(engine, game->campfire, CAMPFIRE);
  game->hero = (Hero){.feet = {500, -PLATEAU, 200}, .bearing = PI};
  game->map_weather = weather_of_map();
  return mizzle_set_weather_by_id(engine, game->map_weather, 0);
}

static void swing(Game *game) {
  if (game->hero.swing_left > 0) return;
  game->hero.swing_left = SWING_SECONDS;
  game->trail = mizzle_play(game->engine, "slash");
  mizzle_set_param_text(game->engine, game->trail, "path", "blade");
  mizzle_set_duration(game->engine, game->trail, SWING_SECONDS);
}

static MizzleHandle cast(Game *game, uint32_t skill, uint32_t group) {
  MizzleHandle spell = mizzle_play_by_id(game->engine, skill);
  mizzle_set_group(game->engine, spell, group);
  hang_on_hero(game->engine, spell, &game->hero);
  mizzle_set_target(game->engine, spell, away_from(game->hero.feet, game->hero.bearing, 25, 0));
  return spell;
}

static void toggle_beacon(Game *game) {
  if (mizzle_is_playing(game->engine, game->beacon)) {
    mizzle_kill(game->engine, game->beacon);
    return;
  }
  game->beacon = mizzle_play(game->engine, "beacon");
  mizzle_set_origin(game->engine, game->beacon, (MizzleVec3){520, -PLATEAU, 215});
  mizzle_set_param_text(game->engine, game->beacon, "tint", "#ff0000");
}

static void press(Game *game, SDL_Keycode key) {
  MizzleEngine *engine = game->engine;
  switch (key) {
  case SDLK_SPACE:
    swing(game);
    break;
  case SDLK_1:
    if (!mizzle_is_playing(engine, game->heal)) game->heal = cast(game, SKILL_HEAL, UNDER_HERO);
    break;
  case SDLK_2:
    if (mizzle_is_playing(engine, game->shield)) mizzle_stop(engine, game->shield);
    else game->shield = cast(game, SKILL_SHIELD, OVER_HERO);
    break;
  case SDLK_3:
    cast(game, SKILL_FIREBALL, OVER_HERO);
    break;
  case SDLK_r:
    if (mizzle_weather(engine)) mizzle_set_weather(engine, NULL, 1);
    else mizzle_set_weather_by_id(engine, game->map_weather, 1);
    break;
  case SDLK_b:
    toggle_beacon(game);
    break;
  case SDLK_TAB:
    game->menu.page = (game->menu.page + 1) % PAGE_COUNT;
    break;
  case SDLK_ESCAPE:
    game->menu.page = PAGE_CLOSED;
    break;
  default:
    press_in_menu(&game->menu, engine, &game->hero, key);
  }
}

/* A real game would play sounds and deal damage here. */
static void hear_from(MizzleEngine *engine) {
  const MizzleEvent *event;
  for (size_t i = 0; (event = mizzle_event(engine, i)); i++) {
    MizzleVec3 pos = mizzle_event_vector(engine, i, "pos", (MizzleVec3){0, 0, 0});
    printf("%s from %s at %g %g %g\n", event->name, event->effect, pos.x, pos.y, pos.z);
  }
  const MizzleDiagnostic *problem;
  while ((problem = mizzle_next_diagnostic(engine))) fprintf(stderr, "%s\n", problem->text);
}

static void update(Game *game, const Uint8 *held, float dt) {
  MizzleEngine *engine = game->engine;
  Hero *hero = &game->hero;
  int east = held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT];
  int north = held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN];
  if (game->menu.page != PAGE_CLOSED) east = north = 0;
  move_hero(hero, east, north, dt);

  /* A handle that has ended does nothing, so none needs checking. */
  hang_on_hero(engine, game->heal, hero);
  hang_on_hero(engine, game->shield, hero);
  if (hero->swing_left > 0) {
    Sword sword = sword_of(hero);
    mizzle_set_origin(engine, game->trail, sword.hilt);
    mizzle_set_target(engine, game->trail, sword.tip);
  }
  mizzle_set_group(engine, game->campfire, CAMPFIRE.z > hero->feet.z ? UNDER_HERO : OVER_HERO);
  mizzle_set_origin(engine, MIZZLE_WEATHER, hero->feet);
  mizzle_update(engine, dt);
  hear_from(engine);
}

static bool draw_group(Game *game, const MizzleView *view, uint32_t group, double from_layer, double until_layer) {
  MizzlePart part = {sizeof part, .groups = 1u << group, .from_layer = from_layer, .until_layer = until_layer};
  bool is_drawn = mizzle_gl_draw_part(game->gl, game->engine, view, &part);
  if (!is_drawn) fprintf(stderr, "%s\n", mizzle_last_error(game->engine));
  return is_drawn;
}

static bool draw(Game *game) {
  MizzleView view = aim_camera(game->hero.feet);
  float firelight = mizzle_signal_of(game->engine, game->campfire, "light");
  draw_scenery(game->hero.feet, firelight);
  if (!draw_group(game, &view, AIR, -INFINITY, AIR_LAYER)) return false;
  if (!draw_group(game, &view, UNDER_HERO, -INFINITY, INFINITY)) return false;
  draw_hero(&game->hero, firelight);
  if (!draw_group(game, &view, AIR, AIR_LAYER, INFINITY)) return false;
  if (!draw_group(game, &view, OVER_HERO, -INFINITY, INFINITY)) return false;

  bool is_menu_open = game->menu.page != PAGE_CLOSED;
  begin_overlay(WIDTH, HEIGHT);
  if (is_menu_open) draw_menu(&game->menu, game->engine);
  draw_panel(0, HEIGHT - 22, WIDTH, 22);
  draw_text(8, HEIGHT - 16, GREY, "%s", is_menu_open ? MENU_HELP : GAME_HELP);
  end_overlay();
  return true;
}

static bool play(Game *game, SDL_Window *window) {
  Uint32 last = SDL_GetTicks();
  for (;;) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
      if (event.type == SDL_QUIT) return true;
      if (event.type == SDL_KEYDOWN) press(game, event.key.keysym.sym);
    }
    Uint32 now = SDL_GetTicks();
    update(game, SDL_GetKeyboardState(NULL), fminf((now - last) / 1000.0f, 0.1f));
    last = now;
    if (!draw(game)) return false;
    SDL_GL_SwapWindow(window);
  }
}

static bool save_picture(const char *prefix, const char *name) {
  char path[1024];
  snprintf(path, sizeof path, "%s-%s.bmp", prefix, name);
  SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
  for (int row = 0; row < HEIGHT; row++) {
    char *pixels = (char *)picture->pixels + row * picture->pitch;
    glReadPixels(0, HEIGHT - 1 - row, WIDTH, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels);
  }
  bool is_saved = SDL_SaveBMP(picture, path) == 0;
  if (!is_saved) fprintf(stderr, "%s\n", SDL_GetError());
  SDL_FreeSurface(picture);
  return is_saved;
}

/* Each step holds a key for some 60ths of a second, and then may save a picture. */
static const struct {
  SDL_Keycode key;
  int frames;
  const char *picture;
} DEMO[] = {
    {SDLK_r, 70, NULL}, /* the rain stops */
    {SDLK_1, 1, NULL},
    {SDLK_RIGHT, 40, NULL}, /* the heal comes along */
    {SDLK_DOWN, 1, NULL},
    {SDLK_UNKNOWN, 10, "heal"},
    {SDLK_UNKNOWN, 180, "calm"},
    {SDLK_SPACE, 14, "sword"},
    {SDLK_TAB, 60, NULL},
    {SDLK_TAB, 1, NULL},
    {SDLK_TAB, 1, NULL},
    {SDLK_TAB, 1, NULL},
    {SDLK_DOWN, 1, "menu"},
    {SDLK_RETURN, 1, NULL}, /* id 1, whose rain misses nobody */
    {SDLK_ESCAPE, 70, "rain"},
    {SDLK_r, 1, NULL},
    {SDLK_r, 60, NULL}, /* the map's own rain again */
    {SDLK_b, 90, "beacon"},
};

static bool play_demo(Game *game, const char *prefix) {
  for (size_t i = 0; i < SDL_arraysize(DEMO); i++) {
    Uint8 held[SDL_NUM_SCANCODES] = {0};
    held[SDL_GetScancodeFromKey(DEMO[i].key)] = 1;
    press(game, DEMO[i].key);
    for (int frame = 0; frame < DEMO[i].frames; frame++) update(game, held, 1 / 60.0f);
    if (DEMO[i].picture && !(draw(game) && save_picture(prefix, DEMO[i].picture))) return false;
  }
  const MizzleStats *stats;
  for (size_t i = 0; (stats = mizzle_stats(game->engine, i)); i++)
    printf("%s: %d particles\n", stats->effect, (int)stats->particles);
  return true;
}

static int fail(const char *why) {
  fprintf(stderr, "%s\n", why);
  return 1;
}

int main(int argc, char **argv) {
  const char *prefix = argc > 1 ? argv[1] : NULL;
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return fail(SDL_GetError());
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  SDL_Window *window =
      SDL_CreateWindow("A client", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
  SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
  if (!context) return fail(SDL_GetError());
  SDL_GL_SetSwapInterval(1);
  glEnable(GL_DEPTH_TEST);

  MizzleGlOptions gl_options = {sizeof gl_options, .wait_for_shaders = prefix != NULL};
  MizzleGl *gl = mizzle_gl_new(SDL_GL_GetProcAddress, &gl_options);
  if (!gl) return fail(mizzle_last_error(NULL));

  MizzlePack *pack = mizzle_pack_new(true);
  mizzle_pack_add_files(pack, (MizzleFiles){ARCHIVE, list_archive, read_archive});
  MizzleOptions axes = {.east = {5, 0, 0}, .up = {0, -5, 0}, .south = {0, 0, -5}};
  Game game = {.engine = mizzle_new(pack, &axes), .gl = gl};
  if (!game.engine || !load_map(&game)) return fail(mizzle_last_error(game.engine));

  bool ok = prefix ? play_demo(&game, prefix) : play(&game, window);

  mizzle_gl_free(gl);
  mizzle_free(game.engine);
  SDL_GL_DeleteContext(context);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return !ok;
}
