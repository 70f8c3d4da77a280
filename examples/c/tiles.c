/* A client in the manner of Mirage Source's: a scrolling tile map, positions in pixels, and SDL's own renderer.
 *
 *   cargo rustc --release --lib --crate-type cdylib --no-default-features --features capi
 *   cc examples/c/tiles.c -Iinclude -Ltarget/release -lmizzle -lm $(pkg-config --cflags --libs sdl2) -o tiles
 *   LD_LIBRARY_PATH=target/release ./tiles [PREFIX]
 *
 * With a prefix, it plays DEMO at once, saves pictures such as PREFIX-heal.bmp and exits. */

#include <SDL.h>
#include <stdio.h>

#include "figure.h"
#include "mizzle.h"
#include "sdl_effects.h"
#include "tile_map.h"

enum { WIDTH = 640, HEIGHT = 480, WALK_SPEED = 4 * TILE /* a second */ };

/* Groups of effects. The weather is in 0. */
enum { OVER_FIGURE, UNDER_FIGURE };

static const char *const TITLE = "Arrows: walk   H: heal   0 to 3: tile weather   R: rain   S: snow";

typedef struct {
  SDL_Renderer *renderer;
  SDL_Texture *map;
  Texture *textures;
  MizzleEngine *engine;
  MizzleHandle heal;
  MizzleVec3 feet;
  Facing facing;
  float seconds_walked;
} Game;

static bool set_roofs(MizzleEngine *engine) {
  float heights[ROWS * COLUMNS];
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      heights[row * COLUMNS + column] = is_indoors(MAP[row][column]) ? 3 * TILE : -1;

  /* A point takes the nearest sample, so each one lies in the middle of its tile. */
  MizzleHeightField roofs = {heights, COLUMNS, ROWS, .corner = {TILE / 2, TILE / 2, 0}, .column_step = {TILE, 0, 0},
                             .row_step = {0, TILE, 0}};
  return mizzle_set_cover(engine, &roofs);
}

static void press(Game *game, SDL_Keycode key) {
  const double fade = 0.5;
  if (key >= SDLK_0 && key <= SDLK_3) mizzle_set_weather_by_id(game->engine, key - SDLK_0, fade);
  if (key == SDLK_r) mizzle_set_weather(game->engine, "rain_2d", fade);
  if (key == SDLK_s) mizzle_set_weather(game->engine, "snow_2d", fade);
  if (key == SDLK_h) {
    mizzle_stop(game->engine, game->heal);
    game->heal = mizzle_play(game->engine, "heal");
    mizzle_set_group(game->engine, game->heal, UNDER_FIGURE);
  }
}

static void walk(Game *game, int east, int south, float dt) {
  if (!east && !south) {
    game->seconds_walked = 0;
    return;
  }
  game->seconds_walked += dt;
  game->facing = facing_towards(east, south);

  /* One axis at a time, so that the figure slides along walls. */
  const float step = WALK_SPEED * dt / hypotf(east, south), reach = step + TILE / 4;
  MizzleVec3 *feet = &game->feet;
  if (!is_solid(tile_at(feet->x + east * reach, feet->y))) feet->x += east * step;
  if (!is_solid(tile_at(feet->x, feet->y + south * reach))) feet->y += south * step;
}

static void update(Game *game, const Uint8 *held, float dt) {
  walk(game, held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT], held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP], dt);
  mizzle_set_origin(game->engine, game->heal, game->feet);
  mizzle_set_origin(game->engine, MIZZLE_WEATHER, game->feet);
  mizzle_update(game->engine, dt);

  const MizzleEvent *event;
  for (size_t i = 0; (event = mizzle_event(game->engine, i)); i++) printf("%s from %s\n", event->name, event->effect);
  const MizzleDiagnostic *problem;
  while ((problem = mizzle_next_diagnostic(game->engine))) fprintf(stderr, "%s\n", problem->text);
}

static void draw_figure(const Game *game, SDL_Point scroll) {
  const int size = TILE / TEXELS;
  const int left = (int)game->feet.x - scroll.x - FIGURE_WIDTH * size / 2;
  const int top = (int)game->feet.y - scroll.y - (FIGURE_HEIGHT - 1) * size;
  SDL_SetRenderDrawBlendMode(game->renderer, SDL_BLENDMODE_BLEND);
  for (int y = 0; y < FIGURE_HEIGHT; y++) {
    for (int x = 0; x < FIGURE_WIDTH; x++) {
      SDL_Color color = figure_texel(game->facing, game->seconds_walked, x, y);
      SDL_SetRenderDrawColor(game->renderer, color.r, color.g, color.b, color.a);
      SDL_RenderFillRect(game->renderer, &(SDL_Rect){left + x * size, top + y * size, size, size});
    }
  }
}

static void draw(Game *game) {
  SDL_Point scroll = {SDL_clamp((int)game->feet.x - WIDTH / 2, 0, COLUMNS * TILE - WIDTH),
                      SDL_clamp((int)game->feet.y - HEIGHT / 2, 0, ROWS * TILE - HEIGHT)};
  MizzleVec3 centre = {scroll.x + WIDTH / 2, scroll.y + HEIGHT / 2, 0};
  mizzle_set_map(game->engine, &(MizzleMap){sizeof(MizzleMap), centre, .pixels_per_metre = TILE, .tilt = 0.785f});

  MizzleView view = {.width = WIDTH, .height = HEIGHT};
  MizzlePart under = {sizeof under, .groups = 1 << UNDER_FIGURE};
  MizzlePart over = {sizeof over, .groups = 1 << OVER_FIGURE};

  /* The weather says how dark the day is, and leaves the darkening to the game. */
  double gloom = mizzle_signal(game->engine, "gloom");
  SDL_SetTextureColorMod(game->map, 255 - 150 * gloom, 255 - 140 * gloom, 255 - 90 * gloom);
  SDL_RenderCopy(game->renderer, game->map, NULL, &(SDL_Rect){-scroll.x, -scroll.y, COLUMNS * TILE, ROWS * TILE});
  draw_effects(game->renderer, &game->textures, mizzle_draw_pixels(game->engine, &view, &under));
  draw_figure(game, scroll);
  draw_effects(game->renderer, &game->textures, mizzle_draw_pixels(game->engine, &view, &over));
}

static void play(Game *game) {
  Uint32 last = SDL_GetTicks();
  for (;;) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
      if (event.type == SDL_QUIT) return;
      if (event.type != SDL_KEYDOWN || event.key.repeat) continue;
      if (event.key.keysym.sym == SDLK_ESCAPE) return;
      press(game, event.key.keysym.sym);
    }
    Uint32 now = SDL_GetTicks();
    update(game, SDL_GetKeyboardState(NULL), fminf((now - last) / 1000.0f, 0.1f));
    last = now;
    draw(game);
    SDL_RenderPresent(game->renderer);
  }
}

static bool save_picture(SDL_Renderer *renderer, const char *prefix, const char *name) {
  char path[1024];
  snprintf(path, sizeof path, "%s-%s.bmp", prefix, name);
  SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
  SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, picture->pixels, picture->pitch);
  bool is_saved = SDL_SaveBMP(picture, path) == 0;
  if (!is_saved) fprintf(stderr, "%s\n", SDL_GetError());
  SDL_FreeSurface(picture);
  return is_saved;
}

/* Each step holds a key for some 32nds of a second, and then may save a picture. */
static const struct {
  SDL_Keycode key;
  int frames;
  const char *picture;
} DEMO[] = {
    {SDLK_0, 1, "clear"}, {SDLK_1, 32, "tile_rain"}, {SDLK_2, 32, "tile_snow"}, {SDLK_3, 96, "tile_thunder"},
    {SDLK_r, 32, "rain"}, {SDLK_0, 32, NULL},        {SDLK_h, 1, NULL},         {SDLK_LEFT, 27, "heal"},
};

static bool play_demo(Game *game, const char *prefix) {
  for (size_t i = 0; i < SDL_arraysize(DEMO); i++) {
    Uint8 held[SDL_NUM_SCANCODES] = {0};
    held[SDL_GetScancodeFromKey(DEMO[i].key)] = 1;
    press(game, DEMO[i].key);
    for (int frame = 0; frame < DEMO[i].frames; frame++) update(game, held, 1 / 32.0f);
    if (!DEMO[i].picture) continue;
    draw(game);
    if (!save_picture(game->renderer, prefix, DEMO[i].picture)) return false;
    printf("%s: weather %s, at %g %g\n", DEMO[i].picture, mizzle_weather(game->engine), game->feet.x, game->feet.y);
  }
  return true;
}

static int fail(const char *why) {
  fprintf(stderr, "%s\n", why);
  return 1;
}

int main(int argc, char **argv) {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return fail(SDL_GetError());
  SDL_Window *window = SDL_CreateWindow(TITLE, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, 0);
  SDL_Renderer *renderer = window ? SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
  if (!renderer) return fail(SDL_GetError());

  /* A tile is a metre. X and Y are the map's pixels, and Z is height. */
  MizzleOptions axes = {.east = {TILE, 0, 0}, .south = {0, TILE, 0}, .up = {0, 0, TILE}};
  MizzleEngine *engine = mizzle_new(NULL, &axes);
  if (!engine || !set_roofs(engine)) return fail(mizzle_last_error(engine));
  mizzle_set_seed(engine, 1);
  mizzle_set_weather(engine, "clear", 0);

  Game game = {renderer, paint_map(renderer), .engine = engine, .feet = {15 * TILE, 12.5f * TILE, 0}};
  bool ok = true;
  if (argc > 1) ok = play_demo(&game, argv[1]);
  else play(&game);

  while (game.textures) remove_texture(&game.textures, game.textures->id);
  mizzle_free(engine);
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return !ok;
}
