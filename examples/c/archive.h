/* The client's own data: an archive of files, and a script for its own Lua 5.1, which lives beside mizzle's. */

#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

#include "mizzle.h"

static const char MAP_SCRIPT[] = "return _VERSION, ({ prontera = 0, payon = 161 }).payon";

/* The ids that the server sends, which add to the bundled ones. */
enum { SKILL_FIREBALL = 17, SKILL_HEAL = 28, SKILL_SHIELD = 73 };
static const char SKILL_IDS[] =
    "[ids]\n"
    "17 = 'fireball'\n"
    "28 = 'heal'\n"
    "73 = 'shield'\n";

/* A galaxy of a million particles. */
static const char BEACON[] =
    "local beacon = effect { about = 'A million motes', params = { tint = { default = '#ffffff' } } }\n"
    "function beacon.init(fx) fx:event('lit', { pos = fx.origin + vec3(0, 4, 0), height = 4 }, 1) end\n"
    "function beacon.draw(fx) quad { pos = fx.origin + vec3(0, 4, 0), size = 0.4, color = fx.params.tint } end\n"
    "beacon:emitter('motes', { rate = 1e5, life = 10, prewarm = true }, function(p)\n"
    "  local reach, arm = 0.6 + 5 * p.t, math.floor(random(0, 3))\n"
    "  local angle = arm * 2.094 - 5 * p.t + random(-0.7, 0.7) * random() + p.index * 4e-6\n"
    "  local pos = p.origin + vec3(math.cos(angle) * reach, 4 + random(-0.2, 0.2), math.sin(angle) * reach)\n"
    "  local color = mix('#ffd080', '#4070ff', p.t)\n"
    "  quad { pos = pos, size = 0.02, color = color, alpha = 0.12 * (1 - p.t), blend = 'add' }\n"
    "end)\n"
    "return beacon";

typedef struct {
  const char *path, *contents;
} ArchivedFile;

static ArchivedFile ARCHIVE[] = {{"effects\\pack.toml", SKILL_IDS}, {"effects\\beacon.lua", BEACON}, {NULL, NULL}};

static void MIZZLE_CALL list_archive(void *archive, MizzleSink put, void *sink) {
  for (const ArchivedFile *file = archive; file->path; file++) put(sink, file->path, strlen(file->path));
}

static bool MIZZLE_CALL read_archive(void *archive, const char *path, MizzleSink put, void *sink) {
  for (const ArchivedFile *file = archive; file->path; file++) {
    if (strcmp(file->path, path) != 0) continue;
    put(sink, file->contents, strlen(file->contents));
    return true;
  }
  return false;
}

static uint32_t weather_of_map(void) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  uint32_t id = luaL_dostring(lua, MAP_SCRIPT) == 0 ? (uint32_t)lua_tointeger(lua, -1) : 0;
  printf("%s chose weather %u\n", lua_tostring(lua, 1), id);
  lua_close(lua);
  return id;
}
