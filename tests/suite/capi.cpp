// Calls every function of mizzle.h: on a null engine, with a stale handle, and in earnest.
// Its argument is a pack folder whose id 9 is "probe", and which holds itself as pack.zip, and a hum.wav of 800 frames.

#include <cassert>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <string>
#include <thread>

#pragma pack(push, 1)
#include "mizzle.h"
#pragma pack(pop)
static_assert(sizeof(MizzleView) == 280 && sizeof(MizzleBatch) == 24, "the host's packing changed a layout");

static const std::string PROBE = R"(
  local e = effect { params = { n = 0, v = vec3(0, 0, 0), on = false, word = { choices = { "a", "b" } } } }
  function e.update(fx)
    local at = vec3(0, 0, 0)
    fx:signal("n", fx.params.n)
    fx:event("state", {
      tint = "#ff0000", v = fx.params.v, on = fx.params.on, word = fx.params.word, origin = fx.origin, forward = fx.forward,
      target = fx.target, scale = fx.scale, intensity = fx.intensity, heights = { ground(at), cover(at) },
    })
  end
  function e.draw(fx) quad { space = "screen", pos = vec2(5, 5), texture = texture "dot.png", blend = "add" } end
  return e
)";
static const float HEIGHTS[] = {1, 2, 3, 4};

static bool says(MizzleEngine *engine, const char *words) { return strstr(mizzle_last_error(engine), words); }

static void list(void *, MizzleSink put, void *sink) { put(sink, "effects/late.lua", 16); }

static bool read(void *text, const char *, MizzleSink put, void *sink) {
  for (char letter : *static_cast<std::string *>(text)) put(sink, &letter, 1);
  return true;
}

// Returns whether every call that can fail succeeded.
static bool steer(MizzleEngine *engine, MizzleHandle handle) {
  mizzle_reset_params(engine, handle);
  const float bone[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 7, 7, 1};
  mizzle_set_transform(engine, handle, bone);
  mizzle_set_speed(engine, handle, 1);
  mizzle_set_visible(engine, handle, true);
  mizzle_set_group(engine, handle, 2);
  mizzle_skip_instance(engine, handle, 0);
  mizzle_teleport(engine, handle, {9, 9, 9});
  mizzle_set_origin(engine, handle, {1, 2, 3});
  mizzle_set_forward(engine, handle, {4, 0, 0});
  mizzle_set_up(engine, handle, {0, 0, 1});
  mizzle_set_sun(engine, {0, 1, 0}, {1, 1, 1});
  mizzle_set_target(engine, handle, {5, 6, 7});
  mizzle_set_scale(engine, handle, 2);
  mizzle_set_intensity(engine, handle, 3);
  mizzle_set_opacity(engine, handle, 0.5);
  mizzle_set_duration(engine, handle, 100);
  mizzle_set_instance_seed(engine, handle, 1);
  return mizzle_set_param_number(engine, handle, "n", 8) && mizzle_set_param_vector(engine, handle, "v", {0, 1, 0}) &&
         mizzle_set_param_bool(engine, handle, "on", true) && mizzle_set_param_text(engine, handle, "word", "b");
}

static int set_the_scene(MizzleEngine *engine) {
  MizzleHeightField field = {HEIGHTS, 2, 2, {0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
  mizzle_set_seed(engine, 1);
  mizzle_set_quality(engine, 1);
  mizzle_set_flash_limit(engine, true);
  mizzle_set_flash_scale(engine, 1);
  mizzle_shift_origin(engine, {0, 0, 0});
  mizzle_reset_wind(engine);
  mizzle_set_wind(engine, {3, 0, 0});
  mizzle_skip(engine, 1);
  mizzle_forget_textures(engine);
  mizzle_reload(engine);
  int done = mizzle_watch(engine);
  done += mizzle_set_ground(engine, &field);
  done += mizzle_set_cover(engine, &field);
  done += mizzle_update_ground(engine, 0, 0, 1, 1, &HEIGHTS[1]);
  return done + mizzle_update_cover(engine, 0, 0, 1, 1, &HEIGHTS[3]);
}

static void null_is_harmless(MizzleEngine *engine) {
  assert(!mizzle_play(engine, nullptr) && !mizzle_play(engine, "\xff") && *mizzle_last_error(engine));
  assert(!mizzle_draw(engine, nullptr) && !mizzle_event(engine, 99) && !mizzle_stats(engine, 99));
  assert(!mizzle_set_ground_gat(engine, nullptr, 99) && !mizzle_update_ground(engine, 0, 0, ~0u, ~0u, nullptr));
  assert(!mizzle_set_param_text(engine, MIZZLE_WEATHER, nullptr, nullptr) && mizzle_signal(engine, nullptr) == 0);
  assert(mizzle_event_number(engine, 99, nullptr, 7) == 7 && !mizzle_event_text(engine, 99, nullptr));
  assert(!mizzle_event_json(engine, 99) && !mizzle_problem(engine, 99));
  assert(!mizzle_next_diagnostic(engine) && !mizzle_set_weather_by_id(engine, 12345, NAN));
  for (MizzleHandle stale : {MizzleHandle(0), MizzleHandle(77), ~MizzleHandle(0)}) {
    steer(engine, stale);
    mizzle_stop(engine, stale);
    mizzle_kill(engine, stale);
    assert(says(engine, engine ? "stale" : "the engine is null") && !mizzle_is_playing(engine, stale));
    assert(!mizzle_age_of(engine, stale) && !mizzle_seed_of(engine, stale) && !mizzle_param_of(engine, stale, "n"));
    assert(!mizzle_signal_of(engine, stale, "n"));
  }
  assert(!mizzle_play_by_id(engine, 12345) && !mizzle_name_of(engine, 12345) && !mizzle_weather(engine));
  assert(!mizzle_info(engine, nullptr) && !mizzle_list_params(engine, nullptr, 0) && !mizzle_list_ids(engine, 99));
  assert(!mizzle_draw_part(engine, nullptr, nullptr) && !mizzle_draw_pixels(engine, nullptr, nullptr));
  assert(!mizzle_preload(engine, nullptr) && !mizzle_preload_start(engine, nullptr) && !mizzle_preload_finish(engine, nullptr));
  mizzle_preload_run(nullptr);
  mizzle_unload(engine, nullptr);
  mizzle_set_transform(engine, MIZZLE_WEATHER, nullptr);
  mizzle_update(engine, NAN);
}

static void mistakes_are_named() {
  MizzlePack *pack = mizzle_pack_new(false);
  assert(!mizzle_pack_add_dir(pack, "nowhere") && strstr(mizzle_last_error(nullptr), "nowhere"));
  MizzleOptions options = {};
  options.reserved[0] = 1;
  MizzleEngine *engine = mizzle_new(pack, &options);
  assert(strstr(mizzle_next_diagnostic(engine)->text, "MizzleOptions.reserved"));
  MizzleView view = {};
  view.width = view.height = view.view[0] = view.reserved[3] = 1;
  assert(mizzle_draw(engine, &view)->index_count == 0 && mizzle_draw(engine, &view));
  assert(strstr(mizzle_next_diagnostic(engine)->text, "MizzleView.reserved"));
  assert(strstr(mizzle_next_diagnostic(engine)->text, "singular") && !mizzle_next_diagnostic(engine));

  mizzle_play(engine, "nothing");
  const char *earlier = mizzle_last_error(engine);
  mizzle_set_origin(engine, MIZZLE_WEATHER, {NAN, 0, 0});
  assert(says(engine, "the origin is not finite") && strstr(earlier, "no effect `nothing`"));
  MizzlePart part = {sizeof part + 8, 0, 0, 0};
  assert(!mizzle_draw_part(engine, &view, &part) && says(engine, "`MizzlePart.size` is 32"));
  MizzleMap map = {sizeof map, {NAN, 0, 0}, 32, 1, 0};
  assert(!mizzle_set_map(engine, &map) && says(engine, "finite"));
  assert(!mizzle_pack_add_zip(nullptr, "PK", 2) && !mizzle_pack_add_zip_file(nullptr, nullptr));
  mizzle_free(engine);
}

static void lists_fill_a_menu(MizzleEngine *engine) {
  assert(!strcmp(mizzle_list_effects(engine, 1)->name, "probe") && !mizzle_list_effects(engine, 2));
  assert(!mizzle_list_weathers(engine, 0) && mizzle_list_ids(engine, 0)->id == 9 && !strcmp(mizzle_name_of(engine, 9), "probe"));
  assert(!strcmp(mizzle_weather(engine), "probe") && std::isinf(mizzle_info(engine, "probe")->duration));
  const MizzleParam *word = mizzle_list_params(engine, "probe", 3), *now = mizzle_param_of(engine, MIZZLE_WEATHER, "word");
  assert(word->size == sizeof *word && word->kind == MIZZLE_PARAM_CHOICE && word->choice_count == 2);
  assert(word->number == 0 && !strcmp(now->choices[(int)now->number], "b") && !mizzle_list_params(engine, "probe", 4));
  assert(mizzle_param_of(engine, MIZZLE_WEATHER, "v")->vector.y == 1);
}

// Returns the red of the first vertex, or -1 if nothing is drawn.
static float first_red(MizzleEngine *engine, const MizzleView *view) {
  const MizzleDrawList *list = mizzle_draw(engine, view);
  return list->vertex_count ? list->vertices[0].color[0] : -1;
}

static void each_view_has_its_own_sun_and_map() {
  const char *script = "local e = effect {} function e.draw(fx) quad { pos = vec3(100, 0, 0), color = fx.sunlight } end return e";
  MizzlePack *pack = mizzle_pack_new(false);
  assert(mizzle_pack_add_file(pack, "effects/lamp.lua", script, strlen(script)));
  MizzleEngine *engine = mizzle_new(pack, nullptr);
  mizzle_play(engine, "lamp");
  mizzle_update(engine, 0);
  MizzleMap home = {sizeof home, {0, 0, 0}, 32, 1, 0}, away = {sizeof away, {100, 0, 0}, 32, 1, 0};
  mizzle_set_map(engine, &home);
  mizzle_set_sun(engine, {0, 1, 0}, {0.5f, 1, 1});

  MizzleView main = {};
  main.width = main.height = 200;
  MizzleView minimap = main;
  minimap.size = sizeof minimap, minimap.map = &away;
  assert(first_red(engine, &main) == -1 && first_red(engine, &minimap) == 0.5f);
  minimap.has_sun = true, minimap.sun = {0, 1, 0}, minimap.sunlight = {0.25f, 1, 1};
  assert(first_red(engine, &minimap) == 0.25f && first_red(engine, &main) == -1 && !mizzle_next_diagnostic(engine));

  minimap.size = 0;
  assert(first_red(engine, &minimap) == -1 && strstr(mizzle_next_diagnostic(engine)->text, "set `size`"));
  minimap.size = sizeof minimap + 8;
  assert(!mizzle_draw(engine, &minimap) && says(engine, "`MizzleView.size`"));

  // What lies past a struct's size is never read, and takes its default.
  MizzleMap shorter = {offsetof(MizzleMap, zoom), {100, 0, 0}, 32, NAN, NAN};
  MizzlePart groups_alone = {offsetof(MizzlePart, from_layer), 1, NAN, NAN};
  assert(mizzle_set_map(engine, &shorter) && mizzle_draw_part(engine, &main, &groups_alone)->index_count == 6);
  mizzle_free(engine);
}

static void a_2d_game_plays_from_a_zip(const std::string &zip) {
  MizzlePack *pack = mizzle_pack_new(true);
  assert(!mizzle_pack_add_zip(pack, "PK", 2) && says(nullptr, "cut short") && mizzle_pack_add_zip_file(pack, zip.c_str()));
  MizzleOptions options = {};
  options.east = {32, 0, 0}, options.south = {0, 32, 0}, options.up = {0, 0, 32};
  MizzleEngine *engine = mizzle_new(pack, &options);
  MizzlePreload *preload = mizzle_preload_start(engine, "heal");
  std::thread(mizzle_preload_run, preload).join();
  assert(mizzle_preload_finish(engine, preload) && !strcmp(mizzle_name_of(engine, 9), "probe"));

  MizzleHandle heal = mizzle_play(engine, "heal");
  mizzle_set_origin(engine, heal, {900, 900, 0});
  mizzle_set_instance_seed(engine, heal, 5);
  mizzle_skip_instance(engine, heal, 1);
  mizzle_update(engine, 0);
  assert(mizzle_age_of(engine, heal) == 1 && mizzle_seed_of(engine, heal) == 5);
  MizzleView view = {};
  view.width = view.height = 200;
  MizzleMap map = {sizeof map, {900, 900, 0}, 32, 0, 0.785f};
  MizzlePart other_groups = {sizeof other_groups, 2, 0, 0};
  assert(mizzle_set_map(engine, &map) && mizzle_draw_pixels(engine, &view, &other_groups)->new_texture_count > 0);
  assert(mizzle_draw_part(engine, &view, &other_groups)->index_count == 0);
  const MizzlePixelList *list = mizzle_draw_pixels(engine, &view, nullptr);
  assert(list->size == sizeof *list && list->index_count > 100 && list->new_texture_count == 0);
  mizzle_free(engine);
}

static void follow_the_sky() {
  MizzleEngine *engine = mizzle_new(mizzle_pack_new(true), nullptr);
  mizzle_set_day_length(engine, 240);
  mizzle_set_world_time(engine, 540);
  assert(mizzle_hour(engine) == 6 && mizzle_day(engine) == 2 && mizzle_world_time(engine) == 540);
  mizzle_hold_hour(engine, 12);
  assert(mizzle_hour(engine) == 12 && !mizzle_environment(engine));
  MizzleHandle air = mizzle_play(engine, "atmosphere");
  assert(mizzle_play(engine, "sky") && mizzle_set_weather(engine, "highlands", 0));
  assert(mizzle_info(engine, "highlands")->is_weather);
  assert(!strcmp(mizzle_list_climates(engine, 0)->name, "highlands") && !mizzle_list_climates(engine, 99));
  const MizzlePeriod *period = mizzle_forecast(engine, "highlands", 7, 1e6);
  assert(period && period->start <= 1e6 && period->end > 1e6);
  mizzle_synchronize(engine, 7, period->end - 1, -1);
  assert(!strcmp(mizzle_weather_weight(engine, 0)->weather, period->weather) && !mizzle_weather_weight(engine, 1));
  assert(!mizzle_forecast(engine, "storm", 7, 0) && says(engine, "no climate"));
  assert(mizzle_set_state(engine, air, "snow", 1) && !mizzle_set_state(engine, air, "snwo", 1) && says(engine, "`snow`"));
  const MizzleVec3 square[] = {{-900, -900, -900}, {900, 900, -900}, {900, 900, 900}, {-900, -900, 900}};
  MizzleZone zone = {sizeof zone, {}, 0, 0, "autumn", square, 4, 0};
  mizzle_set_origin(engine, MIZZLE_WEATHER, {});
  uint64_t marsh = mizzle_add_zone(engine, &zone, 0);
  mizzle_update(engine, 0.1);
  assert(marsh && mizzle_environment(engine) && !strcmp(mizzle_weather_weight(engine, 0)->weather, "autumn"));
  assert(mizzle_move_zone(engine, marsh, {1e5, 0, 0}) && mizzle_remove_zone(engine, marsh, 0) && !mizzle_remove_zone(engine, marsh, 0));
  zone.corner_count = 2;
  assert(!mizzle_add_zone(engine, &zone, 0) && says(engine, "corners") && !mizzle_add_zone(engine, nullptr, 0));
  mizzle_free(engine);
}

int main(int, char **args) {
  null_is_harmless(nullptr);
  assert(set_the_scene(nullptr) == 0 && !mizzle_pack_add_dir(nullptr, args[1]));
  mizzle_free(nullptr);
  mizzle_pack_free(nullptr);
  mizzle_pack_free(mizzle_pack_new(true));
  MizzleOptions options = {};
  options.east = {1, 0, 0};
  assert(!mizzle_new(nullptr, &options) && strstr(mizzle_last_error(nullptr), "at right angles"));
  mistakes_are_named();
  each_view_has_its_own_sun_and_map();
  a_2d_game_plays_from_a_zip(args[1] + std::string("/pack.zip"));
  char version[32];
  snprintf(version, sizeof version, "%d.%d.%d", MIZZLE_VERSION_MAJOR, MIZZLE_VERSION_MINOR, MIZZLE_VERSION_PATCH);
  assert(!strcmp(mizzle_version(), version) && mizzle_version_number() == MIZZLE_VERSION_NUMBER);

  std::string late = "local e = effect {}\noops";
  MizzlePack *pack = mizzle_pack_new(false);
  assert(!mizzle_pack_add_dir(pack, nullptr) && !mizzle_pack_add_files(pack, {}) && mizzle_pack_add_dir(pack, args[1]));
  assert(mizzle_pack_add_file(pack, "effects/probe.lua", PROBE.data(), PROBE.size()));
  assert(mizzle_pack_add_files(pack, {&late, list, read}));
  MizzleEngine *engine = mizzle_new(pack, nullptr);
  null_is_harmless(engine);

  assert(set_the_scene(engine) == 5 && mizzle_set_weather_by_id(engine, 9, 0) && steer(engine, MIZZLE_WEATHER));
  mizzle_update(engine, 0);
  auto number = [&](const char *path) { return mizzle_event_number(engine, 0, path, NAN); };
  auto vector = [&](const char *path) { return mizzle_event_vector(engine, 0, path, {}); };
  assert(!strcmp(mizzle_event(engine, 0)->name, "state") && mizzle_event(engine, 0)->handle == MIZZLE_WEATHER);
  assert(number("on") == 1 && number("scale") == 2 && number("intensity") == 3 && std::isnan(number("word")));
  assert(number("heights.1") == 2 && number("heights.2") == 4 && !strcmp(mizzle_event_text(engine, 0, "word"), "b"));
  assert(vector("v").y == 1 && vector("origin").z == 3 && vector("forward").x == 1 && vector("target").y == 6);
  assert(mizzle_signal(engine, "n") == 4 && mizzle_wind(engine).x == 3 && mizzle_stats(engine, 0)->instances == 1);
  assert(number("origin.y") == 2 && mizzle_event_color(engine, 0, "tint", {}).x == 1 && mizzle_event_color(engine, 0, "v", {}).y == 1);
  assert(mizzle_signal_of(engine, MIZZLE_WEATHER, "n") == 4);
  assert(strstr(mizzle_event_json(engine, 0), R"("heights":[2.0,4.0])"));
  assert(mizzle_ground_at(engine, {}).y == 2 && mizzle_cover_at(engine, {}).y == 4);
  lists_fill_a_menu(engine);

  MizzleView view = {};
  view.width = view.height = 10;
  const MizzleDrawList *drawn = mizzle_draw(engine, &view);
  assert(drawn->index_count == 6 && drawn->batches[0].blend == MIZZLE_BLEND_ADD && drawn->vertices[0].color[3] == 0.5);
  assert(drawn->new_texture_count == 1 && drawn->new_textures[0].id == drawn->batches[0].texture);
  assert(mizzle_set_weather(engine, nullptr, 0) && !mizzle_is_playing(engine, MIZZLE_WEATHER));

  MizzleHandle waiting = mizzle_play(engine, "late");
  const MizzleDiagnostic *told = mizzle_next_diagnostic(engine);
  assert(told->severity == MIZZLE_ERROR && told->line == 2 && !strcmp(told->file, "effects/late.lua"));
  assert(!strcmp(mizzle_problem(engine, 0)->text, told->text) && !mizzle_problem(engine, 1));
  late = "return effect { duration = 0.1 }";
  mizzle_reload(engine);
  assert(!mizzle_problem(engine, 0));
  mizzle_update(engine, 0.2);
  assert(waiting && !mizzle_is_playing(engine, waiting));
  const float deck[] = {0, 9, 0, -1, 0, 9, 9, -1, 9, 9, 0, -1};
  const uint16_t corners[] = {0, 1, 2}, missing[] = {0, 1, 3};
  MizzleScenery scenery = {sizeof scenery, MIZZLE_SCENERY_SOLID, deck, corners, 3, 16, 3, 2, {}};
  uint64_t part = mizzle_add_scenery(engine, &scenery);
  assert(part && !mizzle_is_scenery_ready(engine));
  mizzle_prepare_scenery(engine, {});
  assert(mizzle_is_scenery_ready(engine) && mizzle_surface_below(engine, {1, 20, 1}).y == 9);
  assert(mizzle_indoors(engine, {1, 6, 1}) > 0 && mizzle_remove_scenery(engine, part) && !mizzle_remove_scenery(engine, part));
  scenery.indices = missing;
  assert(!mizzle_add_scenery(engine, &scenery) && says(engine, "vertex 3"));
  scenery.vertex_count = ~0u;
  assert(!mizzle_add_scenery(engine, &scenery) && says(engine, "`triangles` limit"));
  assert(!mizzle_add_scenery(engine, nullptr) && !mizzle_add_scenery(nullptr, &scenery));

  late = R"(
    local e = effect {}
    function e.init(fx) fx:sound("hum.wav", { loop = true, volume = 0.5 }) end
    e:emitter("lamp", { burst = 1, life = 9 }, function(p, fx) light { pos = point_on(fx.shape), radius = 1e4 } end)
    return e
  )";
  assert(!mizzle_sound(engine, 0) && !mizzle_light(engine, 0));
  mizzle_kill_all(engine);
  mizzle_reload(engine);
  mizzle_set_sound(engine, true);
  mizzle_set_listener(engine, {0, 0, 0}, {1, 0, 0});
  scenery.indices = corners, scenery.vertex_count = 3;
  mizzle_set_shape(engine, mizzle_play(engine, "late"), &scenery);
  mizzle_update(engine, 0.1);
  const MizzleSound *hum = mizzle_sound(engine, 0);
  assert(hum && hum->is_looping && !hum->has_pos && hum->frame_count == 800 && !mizzle_sound(engine, 1));
  MizzleView lit = {};
  lit.size = sizeof lit, lit.width = lit.height = 64;
  for (int i = 0; i < 16; i += 5) lit.view[i] = lit.projection[i] = 1;
  assert(mizzle_find_lights(engine, &lit, 4) == 1 && std::fabs(mizzle_light(engine, 0)->pos.y - 9) < 1e-3);

  mizzle_kill_all(engine);
  MizzlePack *slow = mizzle_pack_new(true);
  const MizzleFiles fetching = {
      nullptr, [](void *, MizzleSink put, void *sink) { put(sink, "assets/fire.ogg", 15); },
      [](void *, const char *, MizzleSink, void *) { return mizzle_read_later(), false; }};
  mizzle_pack_add_files(slow, fetching);
  MizzleEngine *patient = mizzle_new(slow, nullptr);
  mizzle_set_sound(patient, true);
  mizzle_play(patient, "campfire");
  mizzle_update(patient, 0.1);
  assert(!mizzle_sound(patient, 0) && !mizzle_problem(patient, 0));
  mizzle_free(patient);

  follow_the_sky();

  MizzleHandle last = mizzle_play(engine, "probe");
  mizzle_kill_all(engine);
  mizzle_kill_all(nullptr);
  assert(last && !mizzle_is_playing(engine, last) && !mizzle_set_param_number(engine, last, "n", 1));
  mizzle_free(engine);
  assert(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}) == 1);
}
