/* It exits with 0 if mizzle draws, survives a script's error, and leaves the game's Lua to the game. */

#include <lauxlib.h>
#include <lualib.h>
#include <mizzle.h>
#include <string.h>

static const char BROKEN[] = "error('on purpose')";

int main(void) {
  MizzlePack *pack = mizzle_pack_new(true);
  mizzle_pack_add_file(pack, "effects/broken.lua", BROKEN, strlen(BROKEN));
  MizzleEngine *engine = mizzle_new(pack, NULL);
  mizzle_play(engine, "broken");
  const MizzleDiagnostic *told = mizzle_next_diagnostic(engine);
  if (!told || !strstr(told->message, "on purpose")) return 1;

  mizzle_set_weather(engine, "rain_2d", 0);
  mizzle_update(engine, 0.1);
  if (mizzle_draw(engine, &(MizzleView){.width = 640, .height = 480})->index_count == 0) return 2;
  mizzle_free(engine);

  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  if (luaL_dostring(lua, "assert(_VERSION == 'Lua 5.1')")) return 3;
  return mizzle_version_number() != MIZZLE_VERSION_NUMBER;
}
