/* A debug menu that plays and tunes whatever the pack holds. It knows no effect by name. */

#pragma once

#include <SDL.h>

#include "font.h"
#include "hero.h"
#include "mizzle.h"

typedef enum { PAGE_CLOSED, PAGE_EFFECTS, PAGE_PARAMS, PAGE_WEATHERS, PAGE_IDS, PAGE_COUNT } Page;

enum { MENU_ROWS = 12, WHITE = 0xe8ecf4, GREY = 0x8890a8, GOLD = 0xffd040 };

typedef struct {
  Page page;
  size_t rows[PAGE_COUNT]; /* the one selected on each page */
  char effect[128];        /* the last one played, whose params show */
  MizzleHandle playing;
} Menu;

/* Null past the last row, and on the page of params. */
static const MizzleEntry *entry_at(const Menu *menu, MizzleEngine *engine, size_t row) {
  if (menu->page == PAGE_EFFECTS) return mizzle_list_effects(engine, row);
  if (menu->page == PAGE_WEATHERS) return mizzle_list_weathers(engine, row);
  if (menu->page == PAGE_IDS) return mizzle_list_ids(engine, row);
  return NULL;
}

/* With its present value, or with its default once the effect has ended. */
static const MizzleParam *param_at(const Menu *menu, MizzleEngine *engine, size_t row) {
  if (menu->page != PAGE_PARAMS || !menu->playing) return NULL;
  const MizzleParam *declared = mizzle_list_params(engine, menu->effect, row);
  if (!declared || !mizzle_is_playing(engine, menu->playing)) return declared;
  return mizzle_param_of(engine, menu->playing, declared->name);
}

static void play_again(Menu *menu, MizzleEngine *engine, const Hero *hero) {
  mizzle_kill(engine, menu->playing);
  menu->playing = mizzle_play(engine, menu->effect);
  hang_on_hero(engine, menu->playing, hero);
  mizzle_set_target(engine, menu->playing, away_from(hero->feet, hero->bearing, 25, 0));
}

static void choose(Menu *menu, MizzleEngine *engine, const Hero *hero, const MizzleEntry *entry) {
  const MizzleInfo *info = mizzle_info(engine, entry->name);
  if (!info) return;
  printf("the menu chose %s\n", entry->name);
  if (info->is_weather) {
    mizzle_set_weather(engine, entry->name, 1);
    return;
  }
  snprintf(menu->effect, sizeof menu->effect, "%s", entry->name);
  menu->rows[PAGE_PARAMS] = 0;
  play_again(menu, engine, hero);
}

/* `way` is 1 or -1. */
static void tune(MizzleEngine *engine, MizzleHandle effect, const MizzleParam *param, int way) {
  const MizzleVec3 vector = param->vector;
  switch (param->kind) {
  case MIZZLE_PARAM_NUMBER: {
    double step = isfinite(param->max - param->min) ? (param->max - param->min) / 20 : 1;
    mizzle_set_param_number(engine, effect, param->name, SDL_clamp(param->number + way * step, param->min, param->max));
    break;
  }
  case MIZZLE_PARAM_VECTOR:
    mizzle_set_param_vector(engine, effect, param->name, (MizzleVec3){vector.x + way, vector.y, vector.z});
    break;
  case MIZZLE_PARAM_COLOR: /* a third of the way round the hues */
    mizzle_set_param_vector(engine, effect, param->name, (MizzleVec3){vector.z, vector.x, vector.y});
    break;
  case MIZZLE_PARAM_BOOL:
    mizzle_set_param_bool(engine, effect, param->name, param->number == 0);
    break;
  case MIZZLE_PARAM_CHOICE: {
    size_t next = ((size_t)param->number + param->choice_count + way) % param->choice_count;
    mizzle_set_param_text(engine, effect, param->name, param->choices[next]);
    break;
  }
  }
}

static void press_in_menu(Menu *menu, MizzleEngine *engine, const Hero *hero, SDL_Keycode key) {
  size_t *row = &menu->rows[menu->page];
  if (key == SDLK_UP && *row > 0) *row -= 1;
  if (key == SDLK_DOWN && (entry_at(menu, engine, *row + 1) || param_at(menu, engine, *row + 1))) *row += 1;

  const MizzleEntry *entry = entry_at(menu, engine, *row);
  if (entry && key == SDLK_RETURN) choose(menu, engine, hero, entry);
  if (key == SDLK_BACKSPACE) mizzle_stop(engine, menu->playing);

  if (param_at(menu, engine, *row) && (key == SDLK_LEFT || key == SDLK_RIGHT)) {
    if (!mizzle_is_playing(engine, menu->playing)) play_again(menu, engine, hero);
    const MizzleParam *param = param_at(menu, engine, *row);
    if (param) tune(engine, menu->playing, param, key == SDLK_RIGHT ? 1 : -1);
  }
}

static void draw_value(int x, int y, unsigned color, const MizzleParam *param) {
  const MizzleVec3 vector = param->vector;
  if (param->kind == MIZZLE_PARAM_NUMBER) draw_text(x, y, color, "%.4g", param->number);
  if (param->kind == MIZZLE_PARAM_VECTOR) draw_text(x, y, color, "%g %g %g", vector.x, vector.y, vector.z);
  if (param->kind == MIZZLE_PARAM_BOOL) draw_text(x, y, color, param->number ? "on" : "off");
  if (param->kind == MIZZLE_PARAM_CHOICE) draw_text(x, y, color, "%s", param->choices[(size_t)param->number]);
  if (param->kind == MIZZLE_PARAM_COLOR) {
    glColor3f(vector.x, vector.y, vector.z);
    glRecti(x, y, x + 4 * LETTER_WIDTH, y + 5 * DOT);
  }
}

static const char *about_selection(const Menu *menu, MizzleEngine *engine) {
  const MizzleParam *param = param_at(menu, engine, menu->rows[menu->page]);
  if (param) return param->about;
  const MizzleEntry *entry = entry_at(menu, engine, menu->rows[menu->page]);
  const MizzleInfo *info = entry ? mizzle_info(engine, entry->name) : NULL;
  return info ? info->about : "";
}

static void draw_menu(const Menu *menu, MizzleEngine *engine) {
  static const char *const TITLES[PAGE_COUNT] = {"", "effects", "params", "weather", "ids"};
  const int left = 16, top = 16, value_left = 152;
  draw_panel(8, 8, 232, (MENU_ROWS + 2) * LINE_HEIGHT);
  int x = left;
  for (Page page = PAGE_EFFECTS; page < PAGE_COUNT; page++) {
    draw_text(x, top, page == menu->page ? GOLD : GREY, "%s", TITLES[page]);
    x += (SDL_strlen(TITLES[page]) + 1) * LETTER_WIDTH;
  }

  const size_t selected = menu->rows[menu->page], first = selected / MENU_ROWS * MENU_ROWS;
  for (size_t row = first; row < first + MENU_ROWS; row++) {
    const int y = top + LINE_HEIGHT * 3 / 2 + (row - first) * LINE_HEIGHT;
    const unsigned color = row == selected ? GOLD : WHITE;
    const MizzleEntry *entry = entry_at(menu, engine, row);
    const MizzleParam *param = param_at(menu, engine, row);
    if (entry) draw_text(left, y, color, "%s", entry->name);
    if (entry && menu->page == PAGE_IDS) draw_text(value_left, y, color, "%u", entry->id);
    if (param) draw_text(left, y, color, "%s", param->name);
    if (param) draw_value(value_left, y, color, param);
  }

  /* Two lines, over the line of help. */
  const int columns = WIDTH / LETTER_WIDTH - 2, about_top = HEIGHT - 3 * LINE_HEIGHT - 4;
  const char *about = about_selection(menu, engine);
  int cut = SDL_min((int)SDL_strlen(about), columns);
  while (cut > 0 && about[cut] && about[cut - 1] != ' ') cut--;
  draw_panel(0, about_top - 6, WIDTH, 2 * LINE_HEIGHT + 4);
  draw_text(8, about_top, WHITE, "%.*s", cut, about);
  draw_text(8, about_top + LINE_HEIGHT, WHITE, "%s", about + cut);
}
