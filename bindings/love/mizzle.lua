-- mizzle for LÖVE 11: weather and particle effects, through mizzle's C library. docs/love.md is the manual.
--
--   local weather = require("mizzle").new()
--   weather:setWeather("rain_2d")
--   function love.update(dt) weather:update(dt) end
--   function love.draw() weather:draw() end

local ffi = require("ffi")

-- Many calls can read a file through a callback, and LuaJIT aborts if compiled code made the call.
jit.off(true, true)

-- Generated from mizzle.h by `UPDATE_BINDINGS=1 scripts/test bindings`.
ffi.cdef([[
typedef struct MizzleEngine MizzleEngine;
typedef struct MizzleGl MizzleGl;
typedef struct MizzlePack MizzlePack;
typedef struct MizzlePreload MizzlePreload;
typedef struct MizzleVec3 { float x; float y; float z; } MizzleVec3;
typedef struct MizzleOptions { MizzleVec3 east; MizzleVec3 up; MizzleVec3 south; uint32_t particles; uint32_t instances;
  uint32_t direct_primitives; uint32_t events; uint32_t source_bytes; uint32_t script_memory_mib; uint32_t texture_size;
  uint32_t texture_memory_mib; uint32_t textures; uint32_t height_field_size; uint32_t attrs; uint32_t primitive_calls;
  uint32_t formula_nodes; uint32_t steps; uint32_t deadline_ms; uint32_t size; uint32_t overdraw;
  uint32_t total_script_memory_mib; uint32_t triangles; uint32_t mesh_triangles; uint32_t asset_memory_mib;
  uint32_t voices; uint32_t reserved[1]; } MizzleOptions;
typedef void (*MizzleSink)(void *sink, const void *bytes, size_t size);
typedef struct MizzleFiles { void *user; void (*list)(void *user, MizzleSink put, void *sink); bool (*read)(void *user,
  const char *path, MizzleSink put, void *sink); } MizzleFiles;
typedef uint64_t MizzleHandle;
typedef struct MizzleEntry { uint32_t size; uint32_t id; const char *name; } MizzleEntry;
typedef struct MizzleInfo { uint32_t size; bool is_weather; const char *about; double duration; } MizzleInfo;
typedef struct MizzleParam { uint32_t size; uint32_t kind; const char *name; const char *about; double min; double max;
  const char *const *choices; size_t choice_count; double number; MizzleVec3 vector; } MizzleParam;
typedef struct MizzleHeightField { const float *heights; uint32_t columns; uint32_t rows; MizzleVec3 corner;
  MizzleVec3 column_step; MizzleVec3 row_step; } MizzleHeightField;
typedef struct MizzleMap { uint32_t size; MizzleVec3 centre; float pixels_per_metre; float zoom; float tilt;
  } MizzleMap;
typedef struct MizzleVertex { float position[4]; float uv[2]; float color[4]; float haze[3]; float soft; } MizzleVertex;
typedef struct MizzleBatch { uint64_t texture; uint32_t first_index; uint32_t index_count; uint32_t blend;
  bool depth_test; bool is_solid; } MizzleBatch;
typedef struct MizzleLevel { const uint8_t *pixels; uint32_t width; uint32_t height; } MizzleLevel;
typedef struct MizzleTexture { uint64_t id; const MizzleLevel *levels; uint32_t level_count; bool nearest; bool repeats;
  } MizzleTexture;
typedef struct MizzleDrawList { const MizzleVertex *vertices; size_t vertex_count; const uint32_t *indices;
  size_t index_count; const MizzleBatch *batches; size_t batch_count; const MizzleTexture *new_textures;
  size_t new_texture_count; const uint64_t *freed_textures; size_t freed_texture_count; } MizzleDrawList;
typedef struct MizzleView { float view[16]; float projection[16]; uint32_t width; uint32_t height; float scale_factor;
  float scroll[2]; MizzleVec3 focus; MizzleVec3 ambient; MizzleVec3 fog_color; float fog_start; float fog_end;
  float fog_density; bool has_focus; bool has_ambient; uint8_t id; uint32_t size; bool has_sun; const MizzleMap *map;
  uint32_t reserved[4]; MizzleVec3 sun; MizzleVec3 sunlight; float map_transform[4]; bool takes_lights; } MizzleView;
typedef struct MizzlePart { uint32_t size; uint32_t groups; double from_layer; double until_layer; } MizzlePart;
typedef struct MizzlePixelVertex { float position[2]; uint8_t color[4]; float uv[2]; } MizzlePixelVertex;
typedef struct MizzlePixelBatch { uint64_t texture; uint32_t first_vertex; uint32_t vertex_count; uint32_t first_index;
  uint32_t index_count; uint32_t blend; bool depth_test; } MizzlePixelBatch;
typedef struct MizzlePixelList { uint32_t size; const MizzlePixelVertex *vertices; const float *depths;
  size_t vertex_count; const uint16_t *indices; size_t index_count; const MizzlePixelBatch *batches; size_t batch_count;
  const MizzleTexture *new_textures; size_t new_texture_count; const uint64_t *freed_textures;
  size_t freed_texture_count; } MizzlePixelList;
typedef void *(*MizzleGlLoader)(const char *name);
typedef struct MizzleGlOptions { uint32_t size; uint32_t wait_for_shaders; uint32_t evaluate_on_cpu; } MizzleGlOptions;
typedef struct MizzleEvent { const char *name; const char *effect; MizzleHandle handle; double age; } MizzleEvent;
typedef struct MizzleDiagnostic { uint32_t severity; uint32_t line; const char *file; const char *message;
  const char *excerpt; const char *hint; const char *text; } MizzleDiagnostic;
typedef struct MizzleStats { const char *effect; uint64_t instances; uint64_t particles; uint64_t draw_calls;
  double seconds; } MizzleStats;
typedef struct MizzleScenery { uint32_t size; uint32_t material; const void *vertices; const void *indices;
  uint32_t vertex_count; uint32_t vertex_stride; uint32_t index_count; uint32_t index_size; float transform[16];
  } MizzleScenery;
typedef struct MizzleLight { uint64_t id; MizzleVec3 pos; MizzleVec3 color; float strength; float radius; } MizzleLight;
typedef struct MizzleSound { uint64_t id; uint64_t clip; double time; const char *path; const int16_t *samples;
  uint32_t frame_count; uint32_t channels; uint32_t sample_rate; MizzleVec3 pos; float range; float volume; float gain;
  float pan; float pitch; float muffle; float cutoff; bool has_pos; bool is_looping; } MizzleSound;
typedef struct MizzleEnvironment { MizzleVec3 sun; MizzleVec3 sunlight; MizzleVec3 ambient; MizzleVec3 fog_color;
  float fog_density; } MizzleEnvironment;
typedef struct MizzlePeriod { double start; double end; const char *weather; } MizzlePeriod;
typedef struct MizzleWeight { double weight; const char *weather; } MizzleWeight;
typedef struct MizzleZone { uint32_t size; MizzleVec3 pos; float radius; float border; const char *weather;
  const MizzleVec3 *corners; uint32_t corner_count; uint32_t seed; } MizzleZone;
const char *mizzle_version(void);
uint32_t mizzle_version_number(void);
MizzleEngine *mizzle_new(MizzlePack *pack, const MizzleOptions *options);
void mizzle_free(MizzleEngine *engine);
const char *mizzle_last_error(const MizzleEngine *engine);
void mizzle_update(MizzleEngine *engine, double dt);
void mizzle_skip(MizzleEngine *engine, double seconds);
void mizzle_reload(MizzleEngine *engine);
bool mizzle_watch(MizzleEngine *engine);
void mizzle_set_seed(MizzleEngine *engine, uint64_t seed);
void mizzle_set_quality(MizzleEngine *engine, float quality);
void mizzle_set_flash_limit(MizzleEngine *engine, bool on);
void mizzle_set_flash_scale(MizzleEngine *engine, float scale);
void mizzle_read_later(void);
MizzlePack *mizzle_pack_new(bool bundled);
bool mizzle_pack_add_dir(MizzlePack *pack, const char *path);
bool mizzle_pack_add_zip_file(MizzlePack *pack, const char *path);
bool mizzle_pack_add_zip(MizzlePack *pack, const void *bytes, size_t size);
bool mizzle_pack_add_file(MizzlePack *pack, const char *path, const void *bytes, size_t size);
bool mizzle_pack_add_files(MizzlePack *pack, MizzleFiles files);
void mizzle_pack_free(MizzlePack *pack);
MizzleHandle mizzle_play(MizzleEngine *engine, const char *effect);
MizzleHandle mizzle_play_by_id(MizzleEngine *engine, uint32_t id);
bool mizzle_set_weather(MizzleEngine *engine, const char *name, double fade);
bool mizzle_set_weather_by_id(MizzleEngine *engine, uint32_t id, double fade);
bool mizzle_is_playing(MizzleEngine *engine, MizzleHandle handle);
void mizzle_stop(MizzleEngine *engine, MizzleHandle handle);
void mizzle_kill(MizzleEngine *engine, MizzleHandle handle);
void mizzle_kill_all(MizzleEngine *engine);
void mizzle_set_origin(MizzleEngine *engine, MizzleHandle handle, MizzleVec3 origin);
void mizzle_teleport(MizzleEngine *engine, MizzleHandle handle, MizzleVec3 origin);
void mizzle_set_forward(MizzleEngine *engine, MizzleHandle handle, MizzleVec3 forward);
void mizzle_set_up(MizzleEngine *engine, MizzleHandle handle, MizzleVec3 up);
void mizzle_set_transform(MizzleEngine *engine, MizzleHandle handle, const float *matrix);
void mizzle_set_target(MizzleEngine *engine, MizzleHandle handle, MizzleVec3 target);
void mizzle_set_scale(MizzleEngine *engine, MizzleHandle handle, float scale);
void mizzle_set_intensity(MizzleEngine *engine, MizzleHandle handle, float intensity);
void mizzle_set_opacity(MizzleEngine *engine, MizzleHandle handle, float opacity);
void mizzle_set_visible(MizzleEngine *engine, MizzleHandle handle, bool is_visible);
void mizzle_set_group(MizzleEngine *engine, MizzleHandle handle, uint32_t group);
void mizzle_set_speed(MizzleEngine *engine, MizzleHandle handle, float speed);
void mizzle_skip_instance(MizzleEngine *engine, MizzleHandle handle, double seconds);
double mizzle_age_of(MizzleEngine *engine, MizzleHandle handle);
uint64_t mizzle_seed_of(MizzleEngine *engine, MizzleHandle handle);
void mizzle_set_duration(MizzleEngine *engine, MizzleHandle handle, double seconds);
void mizzle_set_instance_seed(MizzleEngine *engine, MizzleHandle handle, uint64_t seed);
bool mizzle_set_param_number(MizzleEngine *engine, MizzleHandle handle, const char *name, double value);
bool mizzle_set_param_vector(MizzleEngine *engine, MizzleHandle handle, const char *name, MizzleVec3 value);
bool mizzle_set_param_bool(MizzleEngine *engine, MizzleHandle handle, const char *name, bool value);
bool mizzle_set_param_text(MizzleEngine *engine, MizzleHandle handle, const char *name, const char *value);
void mizzle_reset_params(MizzleEngine *engine, MizzleHandle handle);
bool mizzle_set_state(MizzleEngine *engine, MizzleHandle handle, const char *name, double value);
bool mizzle_preload(MizzleEngine *engine, const char *name);
MizzlePreload *mizzle_preload_start(MizzleEngine *engine, const char *name);
void mizzle_preload_run(MizzlePreload *preload);
bool mizzle_preload_finish(MizzleEngine *engine, MizzlePreload *preload);
void mizzle_unload(MizzleEngine *engine, const char *name);
const MizzleEntry *mizzle_list_effects(MizzleEngine *engine, size_t index);
const MizzleEntry *mizzle_list_weathers(MizzleEngine *engine, size_t index);
const MizzleEntry *mizzle_list_climates(MizzleEngine *engine, size_t index);
const MizzleEntry *mizzle_list_ids(MizzleEngine *engine, size_t index);
const char *mizzle_name_of(MizzleEngine *engine, uint32_t id);
const char *mizzle_weather(MizzleEngine *engine);
const MizzleInfo *mizzle_info(MizzleEngine *engine, const char *name);
const MizzleParam *mizzle_list_params(MizzleEngine *engine, const char *effect, size_t index);
const MizzleParam *mizzle_param_of(MizzleEngine *engine, MizzleHandle handle, const char *name);
void mizzle_set_wind(MizzleEngine *engine, MizzleVec3 wind);
void mizzle_reset_wind(MizzleEngine *engine);
MizzleVec3 mizzle_wind(MizzleEngine *engine);
bool mizzle_set_ground(MizzleEngine *engine, const MizzleHeightField *ground);
bool mizzle_set_ground_gat(MizzleEngine *engine, const void *bytes, size_t size);
bool mizzle_set_cover(MizzleEngine *engine, const MizzleHeightField *cover);
bool mizzle_update_ground(MizzleEngine *engine, uint32_t column, uint32_t row, uint32_t columns, uint32_t rows,
  const float *block);
bool mizzle_update_cover(MizzleEngine *engine, uint32_t column, uint32_t row, uint32_t columns, uint32_t rows,
  const float *block);
MizzleVec3 mizzle_ground_at(MizzleEngine *engine, MizzleVec3 point);
MizzleVec3 mizzle_cover_at(MizzleEngine *engine, MizzleVec3 point);
void mizzle_shift_origin(MizzleEngine *engine, MizzleVec3 new_origin);
void mizzle_set_sun(MizzleEngine *engine, MizzleVec3 direction, MizzleVec3 light);
bool mizzle_set_map(MizzleEngine *engine, const MizzleMap *map);
const MizzleDrawList *mizzle_draw(MizzleEngine *engine, const MizzleView *view);
const MizzleDrawList *mizzle_draw_part(MizzleEngine *engine, const MizzleView *view, const MizzlePart *part);
void mizzle_forget_textures(MizzleEngine *engine);
const MizzlePixelList *mizzle_draw_pixels(MizzleEngine *engine, const MizzleView *view, const MizzlePart *part);
MizzleGl *mizzle_gl_new(MizzleGlLoader loader, const MizzleGlOptions *options);
bool mizzle_gl_draw(MizzleGl *gl, MizzleEngine *engine, const MizzleView *view);
bool mizzle_gl_draw_part(MizzleGl *gl, MizzleEngine *engine, const MizzleView *view, const MizzlePart *part);
void mizzle_gl_set_depth(MizzleGl *gl, uint32_t texture);
void mizzle_gl_set_picture(MizzleGl *gl, uint32_t texture);
void mizzle_gl_set_depth_copying(MizzleGl *gl, bool on);
void mizzle_gl_set_flipped(MizzleGl *gl, bool is_flipped);
void mizzle_gl_set_scissoring(MizzleGl *gl, bool on);
void mizzle_gl_set_encoding(MizzleGl *gl, uint32_t encoding);
void mizzle_gl_set_log_depth(MizzleGl *gl, float far_plane);
size_t mizzle_gl_shaders_pending(MizzleGl *gl);
void mizzle_gl_free(MizzleGl *gl);
const MizzleEvent *mizzle_event(MizzleEngine *engine, size_t index);
double mizzle_event_number(MizzleEngine *engine, size_t index, const char *path, double otherwise);
MizzleVec3 mizzle_event_vector(MizzleEngine *engine, size_t index, const char *path, MizzleVec3 otherwise);
MizzleVec3 mizzle_event_color(MizzleEngine *engine, size_t index, const char *path, MizzleVec3 otherwise);
const char *mizzle_event_text(MizzleEngine *engine, size_t index, const char *path);
const char *mizzle_event_json(MizzleEngine *engine, size_t index);
double mizzle_signal(MizzleEngine *engine, const char *name);
double mizzle_signal_of(MizzleEngine *engine, MizzleHandle handle, const char *name);
const MizzleDiagnostic *mizzle_next_diagnostic(MizzleEngine *engine);
const MizzleDiagnostic *mizzle_problem(MizzleEngine *engine, size_t index);
const MizzleStats *mizzle_stats(MizzleEngine *engine, size_t index);
uint64_t mizzle_add_scenery(MizzleEngine *engine, const MizzleScenery *scenery);
bool mizzle_set_shape(MizzleEngine *engine, MizzleHandle handle, const MizzleScenery *shape);
bool mizzle_remove_scenery(MizzleEngine *engine, uint64_t id);
void mizzle_prepare_scenery(MizzleEngine *engine, MizzleVec3 focus);
bool mizzle_is_scenery_ready(MizzleEngine *engine);
MizzleVec3 mizzle_surface_below(MizzleEngine *engine, MizzleVec3 point);
float mizzle_indoors(MizzleEngine *engine, MizzleVec3 point);
size_t mizzle_find_lights(MizzleEngine *engine, const MizzleView *view, size_t most);
const MizzleLight *mizzle_light(MizzleEngine *engine, size_t index);
void mizzle_set_sound(MizzleEngine *engine, bool on);
void mizzle_set_listener(MizzleEngine *engine, MizzleVec3 pos, MizzleVec3 right);
const MizzleSound *mizzle_sound(MizzleEngine *engine, size_t index);
void mizzle_set_world_time(MizzleEngine *engine, double seconds);
double mizzle_world_time(MizzleEngine *engine);
void mizzle_set_day_length(MizzleEngine *engine, double seconds);
void mizzle_hold_hour(MizzleEngine *engine, double hour);
double mizzle_hour(MizzleEngine *engine);
uint32_t mizzle_day(MizzleEngine *engine);
void mizzle_synchronize(MizzleEngine *engine, uint64_t seed, double time, double began);
const MizzleEnvironment *mizzle_environment(MizzleEngine *engine);
const MizzlePeriod *mizzle_forecast(MizzleEngine *engine, const char *climate, uint64_t seed, double time);
const MizzleWeight *mizzle_weather_weight(MizzleEngine *engine, size_t index);
uint64_t mizzle_add_zone(MizzleEngine *engine, const MizzleZone *zone, double fade);
bool mizzle_move_zone(MizzleEngine *engine, uint64_t id, MizzleVec3 pos);
bool mizzle_remove_zone(MizzleEngine *engine, uint64_t id, double fade);
]])

ffi.cdef([[
void *SDL_GL_GetProcAddress(const char *name);
void *SDL_GL_GetCurrentWindow(void);
void *SDL_GL_GetCurrentContext(void);
void *SDL_GL_CreateContext(void *window);
int SDL_GL_MakeCurrent(void *window, void *context);
void SDL_GL_DeleteContext(void *context);
uint32_t SDL_GetWindowID(void *window);
void *SDL_LoadObject(const char *path);
const char *SDL_GetError(void);
]])

local SOURCE = debug.getinfo(1, "S").source
local WEATHER_HANDLE = ffi.new("MizzleHandle", 1)
local SEVERITIES = { [0] = "print", "warning", "error" }
local PARAM_KINDS = { [0] = "number", "vector", "color", "boolean", "choice" }
local MATERIALS = { solid = 0, water = 1 }
local ENCODING_SRGB, ENCODING_LINEAR = 1, 2
local NO_ROOF = -1e9 -- below any ground
local LONG_STEP = 4096 -- pixels
local LAST_TIME = 1e9 -- seconds on the world's clock
local NAN = 0 / 0

---@alias mizzle.love.Vector number[] `{ x, y, z }`, where z is 0 by default; or `{ red, green, blue }` in 0..1
---@alias mizzle.love.Matrix love.Transform|number[]|number[][] 16 numbers or 4 rows, in `Transform:getMatrix`'s order
---@alias mizzle.love.Value number|boolean|string|mizzle.love.Vector

-- Arguments -----------------------------------------------------------------------------------------------------------

---Raises an error at the game's own line.
---@param message string
local function fail(message)
  local level = 2
  while (debug.getinfo(level, "S") or {}).source == SOURCE do
    level = level + 1
  end
  error("mizzle: " .. message, level)
end

---@param kind type
---@return fun(value: any): any check returns its argument, if that is of the kind
local function expecting(kind)
  return function(value)
    if type(value) ~= kind then
      fail(("expected a %s, got %s"):format(kind, type(value)))
    end
    return value
  end
end

local asNumber, asString = expecting("number"), expecting("string")
local asBoolean, asTable = expecting("boolean"), expecting("table")

---@param value number
---@param least? number 0 by default
---@param most? number the largest `uint32_t` by default
---@return number
local function asInteger(value, least, most)
  least, most = least or 0, most or 2 ^ 32 - 1
  if asNumber(value) % 1 ~= 0 or value < least or value > most then
    fail(("expected a whole number from %.0f to %.0f, got %s"):format(least, most, value))
  end
  return value
end

---@param value number
---@param least number
---@param most number
---@return number
local function asBetween(value, least, most)
  if asNumber(value) ~= value or value < least or value > most then
    fail(("expected a number from %.0f to %.0f, got %s"):format(least, most, value))
  end
  return value
end

---@param seconds number on the world's clock
---@return number
local function asTime(seconds)
  return asBetween(seconds, 0, LAST_TIME)
end

---@param group number
---@return number
local function asGroup(group)
  return asInteger(group, 0, 31)
end

---Takes one number or two halves, as `love.math.setRandomSeed` does.
---@param low number
---@param high? number
---@return ffi.cdata*
local function asSeed(low, high)
  if high == nil then
    return ffi.new("uint64_t", asInteger(low, 0, 2 ^ 53))
  end
  return ffi.new("uint64_t", asInteger(high)) * 2 ^ 32 + asInteger(low)
end

---@param x number|mizzle.love.Vector
---@param y? number
---@param z? number
---@return ffi.cdata*
local function asVector(x, y, z)
  if type(x) == "table" then
    x, y, z = x[1], x[2], x[3]
  end
  return ffi.new("MizzleVec3", asNumber(x), asNumber(y), asNumber(z or 0))
end

---@param matrix mizzle.love.Matrix
---@return ffi.cdata* columns
local function asMatrix(matrix)
  local numbers = type(matrix) == "userdata" and { matrix:getMatrix() } or asTable(matrix)
  local hasRows = type(numbers[1]) == "table"
  local columns = ffi.new("float[16]")
  for row = 1, 4 do
    for column = 1, 4 do
      local number = hasRows and asTable(numbers[row])[column] or numbers[(row - 1) * 4 + column]
      columns[(column - 1) * 4 + row - 1] = asNumber(number)
    end
  end
  return columns
end

---Refuses a misspelt option, which would otherwise do nothing in silence.
---@param options? table
---@param known string the names, with a comma and a space between them
---@return table
local function asOptions(options, known)
  for name in pairs(asTable(options or {})) do
    if not (", " .. known .. ","):find(" " .. tostring(name) .. ",", 1, true) then
      fail(("there is no option `%s`; choose from: %s"):format(tostring(name), known))
    end
  end
  return options or {}
end

---@param options table
---@param name string
---@return table? list
local function listOption(options, name)
  local list = options[name]
  if list ~= nil and type(list) ~= "table" then
    fail(("the option `%s` is a list, so put its %s in braces"):format(name, type(list)))
  end
  return list
end

local function asNothing() end

-- Results -------------------------------------------------------------------------------------------------------------

---@param vector ffi.cdata*
---@return number x, number y, number z
local function fromVector(vector)
  return vector.x, vector.y, vector.z
end

---@param vector ffi.cdata*
---@return mizzle.love.Vector
local function listFromVector(vector)
  return { fromVector(vector) }
end

---@param pointer ffi.cdata*
---@return string?
local function fromString(pointer)
  return pointer ~= nil and ffi.string(pointer) or nil
end

---@param seed ffi.cdata*
---@return number? low, number? high
local function fromSeed(seed)
  return tonumber(seed % 2 ^ 32), tonumber(seed / 2 ^ 32)
end

---@param param ffi.cdata*
---@return mizzle.love.Value
local function fromParam(param)
  local kind = PARAM_KINDS[param.kind]
  if kind == "vector" or kind == "color" then
    return listFromVector(param.vector)
  elseif kind == "boolean" then
    return param.number ~= 0
  elseif kind == "choice" then
    return ffi.string(param.choices[param.number])
  end
  return param.number
end

---Reads one of the library's lists, which count from 0 and end in null.
---@param recordAt fun(index: integer): ffi.cdata*
---@param convert fun(record: ffi.cdata*, index: integer): any
---@return any[]
local function collect(recordAt, convert)
  local list = {}
  local record = recordAt(0)
  while record ~= nil do
    list[#list + 1] = convert(record, #list)
    record = recordAt(#list)
  end
  return list
end

-- The library ---------------------------------------------------------------------------------------------------------

local SDL = ffi.os == "Windows" and ffi.load("SDL2") or ffi.C

---@param path string in UTF-8
---@return ffi.namespace*
local function openLibrary(path)
  if ffi.os ~= "Windows" then
    return ffi.load(path)
  end
  -- ffi.load would read the path in the ANSI code page. SDL takes UTF-8, and a loaded library is found by name alone.
  if SDL.SDL_LoadObject((path:gsub("/", "\\"))) == nil then
    error(ffi.string(SDL.SDL_GetError()), 0)
  end
  return ffi.load(path:match("[^/\\]*$"))
end

---The system cannot load a library from inside an archive.
---@param path string in love.filesystem
---@param name string
---@return string realPath
local function copyToSaveFolder(path, name)
  -- Under its own path, the copy would hide the library of the game's next version.
  local copy, bytes = "unpacked-" .. name, love.filesystem.read(path)
  if not bytes then
    fail(("cannot read %s. If it is a link, copy the file that it leads to"):format(path))
  end
  if love.filesystem.read(copy) ~= bytes then
    -- Overwriting it in place would crash another running copy of the game.
    love.filesystem.remove(copy)
    assert(love.filesystem.write(copy, bytes))
  end
  return love.filesystem.getSaveDirectory() .. "/" .. copy
end

---@return ffi.namespace*
local function loadLibrary()
  local name = ({ Windows = "mizzle.dll", OSX = "libmizzle.dylib" })[ffi.os] or "libmizzle.so"
  local beside = (SOURCE:match("^@(.*[/\\])") or "") .. name
  local reasons = {}
  local function try(path)
    local isLoaded, result = pcall(openLibrary, path)
    reasons[#reasons + 1] = not isLoaded and result or nil
    return isLoaded and result
  end

  local library
  if love.filesystem.getInfo(beside) then
    library = try(love.filesystem.getRealDirectory(beside) .. "/" .. beside) or try(copyToSaveFolder(beside, name))
  end
  library = library or try(love.filesystem.getSourceBaseDirectory() .. "/" .. name) or try(name)
  if not library then
    local advice = "cannot load %s. Put it beside mizzle.lua, beside the .love file, or on the system's library path."
    fail(advice:format(name) .. " mizzle's docs/love.md says where to get it.\n" .. table.concat(reasons, "\n"))
  end
  return library
end

local C = loadLibrary()

---Raises the library's own message if a call has failed.
---@param succeeded boolean
---@param pointer? ffi.cdata* the engine that was called, if any
local function check(succeeded, pointer)
  if not succeeded then
    fail(ffi.string(C.mizzle_last_error(pointer)))
  end
end

-- Packs ---------------------------------------------------------------------------------------------------------------

---The library's `user` pointers lead to these copies, so they are never collected.
---@type table<string, ffi.cdata*>
local packRoots = {}

---@param root string
---@param path string
---@param found fun(path: string)
local function walk(root, path, found)
  local names = love.filesystem.getDirectoryItems(root .. path)
  for _, name in ipairs(names) do
    walk(root, path .. "/" .. name, found)
  end
  local info = love.filesystem.getInfo(root .. path)
  if #names == 0 and info and info.type ~= "directory" then
    found(path)
  end
end

-- Both callbacks work under pcall, since an error must not unwind through the library.
local files = ffi.new("MizzleFiles")

files.list = function(user, put, sink)
  pcall(function()
    for _, top in ipairs({ "effects", "assets" }) do
      walk(ffi.string(user), top, function(path) put(sink, path, #path) end)
    end
  end)
end

files.read = function(user, path, put, sink)
  return (pcall(function()
    local bytes = assert(love.filesystem.read(ffi.string(user) .. ffi.string(path)))
    put(sink, bytes, #bytes)
  end))
end

---@param pack ffi.cdata*
---@param path string a folder or a zip in love.filesystem
---@return boolean isOnDisk whether it is a folder that can be watched
local function addLayer(pack, path)
  if love.filesystem.getInfo(asString(path), "file") then
    local bytes = assert(love.filesystem.read(path))
    check(C.mizzle_pack_add_zip(pack, bytes, #bytes))
    return false
  end

  local root = path == "" and "" or path:gsub("/*$", "/", 1)
  local place = love.filesystem.getRealDirectory(root .. "effects")
    or love.filesystem.getRealDirectory(root .. "assets")
  if not place then
    fail(("the pack `%s` is neither a zip nor a folder that holds effects/ or assets/"):format(path))
  end
  -- The real folder is there to be watched. love.filesystem goes over it, since it also sees the save folder.
  local isOnDisk = C.mizzle_pack_add_dir(pack, place .. "/" .. root)
  packRoots[root] = packRoots[root] or ffi.new("char[?]", #root + 1, root)
  files.user = packRoots[root]
  check(C.mizzle_pack_add_files(pack, files))
  return isOnDisk
end

-- Renderers -----------------------------------------------------------------------------------------------------------

---love.window.setMode makes a new window with each new context. A context's address may be reused, but this is not.
---@return integer id 0 without a window
local function currentWindowId()
  local window = SDL.SDL_GL_GetCurrentWindow()
  return window ~= nil and SDL.SDL_GetWindowID(window) or 0
end

---@param renderer ffi.cdata*
---@param windowId integer the window that it was made for
local function freeRenderer(renderer, windowId)
  local window, context = SDL.SDL_GL_GetCurrentWindow(), SDL.SDL_GL_GetCurrentContext()
  if context == nil then
    return -- Any OpenGL call might crash now, which is worse than a leak.
  end
  if currentWindowId() == windowId then
    C.mizzle_gl_free(renderer)
    return
  end
  -- Its objects' names now belong to LÖVE's objects, so it deletes them in an empty context.
  local empty = SDL.SDL_GL_CreateContext(window)
  if empty ~= nil then
    C.mizzle_gl_free(renderer)
    SDL.SDL_GL_MakeCurrent(window, context)
    SDL.SDL_GL_DeleteContext(empty)
  end
end

---@param engine mizzle.love.Engine
local function dropRenderer(engine)
  if engine._renderer then
    freeRenderer(ffi.gc(engine._renderer, nil), engine._windowId)
    engine._renderer = nil
  end
end

---@param engine mizzle.love.Engine
---@return ffi.cdata* renderer one for the present context
local function rendererOf(engine)
  local windowId = currentWindowId()
  if engine._renderer and engine._windowId == windowId then
    return engine._renderer
  end
  dropRenderer(engine)
  local renderer = C.mizzle_gl_new(SDL.SDL_GL_GetProcAddress, engine._rendererOptions)
  if renderer == nil then
    fail("cannot draw with this graphics driver: " .. ffi.string(C.mizzle_last_error(nil)))
  end
  engine._renderer = ffi.gc(renderer, function(garbage) freeRenderer(garbage, windowId) end)
  engine._windowId = windowId
  return renderer
end

-- Instances -----------------------------------------------------------------------------------------------------------

---@param engine mizzle.love.Engine
---@return ffi.cdata*
local function pointerOf(engine)
  if type(engine) ~= "table" or engine._pointer == nil then
    fail("expected an engine; call its methods with a colon")
  end
  return engine._pointer or fail("the engine has been released")
end

---One playing of an effect. Its setters return it, and do nothing once it has ended.
---@class mizzle.love.Instance
---@field setPosition fun(self: self, x: number, y: number, z?: number): self
---@field teleport fun(self: self, x: number, y: number, z?: number): self Moves it with no particles on the way
---@field setTarget fun(self: self, x: number, y: number, z?: number): self
---@field setForward fun(self: self, x: number, y: number, z?: number): self
---@field setUp fun(self: self, x: number, y: number, z?: number): self
---@field setTransform fun(self: self, matrix: mizzle.love.Matrix): self Sets position, forward, up and scale
---@field setScale fun(self: self, scale: number): self
---@field setIntensity fun(self: self, intensity: number): self
---@field setOpacity fun(self: self, opacity: number): self
---@field setVisible fun(self: self, isVisible: boolean): self
---@field setGroup fun(self: self, group: integer): self From 0 to 31
---@field setSpeed fun(self: self, speed: number): self From 0, which pauses it, to 16
---@field setDuration fun(self: self, seconds: number): self
---@field setSeed fun(self: self, low: number, high?: number): self Only before its first update
---@field skip fun(self: self, seconds: number): self
---@field resetParams fun(self: self): self
---@field stop fun(self: self): self Living particles finish
---@field kill fun(self: self): self
---@field isPlaying fun(self: self): boolean
---@field getAge fun(self: self): number
---@field getSeed fun(self: self): number, number
---@field getSignal fun(self: self, name: string): number
---@field package _engine mizzle.love.Engine
---@field package _handle ffi.cdata*
local Instance = {}
Instance.__index = Instance

---@param instance mizzle.love.Instance
---@return ffi.cdata* pointer, ffi.cdata* handle
local function handleOf(instance)
  if getmetatable(instance) ~= Instance then
    fail("expected an instance; call its methods with a colon")
  end
  return pointerOf(instance._engine), instance._handle
end

---Gives one object for each handle, so that an event's instance equals the one that was played.
---@param engine mizzle.love.Engine
---@param handle ffi.cdata*
---@return mizzle.love.Instance
local function instanceOf(engine, handle)
  local key = tostring(handle)
  local instance = engine._instances[key] or setmetatable({ _engine = engine, _handle = handle }, Instance)
  engine._instances[key] = instance
  return instance
end

-- Each is the C function, what converts the arguments, and what converts the result. With no result, calls chain.
local INSTANCE_METHODS = {
  setPosition = { C.mizzle_set_origin, asVector },
  teleport = { C.mizzle_teleport, asVector },
  setTarget = { C.mizzle_set_target, asVector },
  setForward = { C.mizzle_set_forward, asVector },
  setUp = { C.mizzle_set_up, asVector },
  setTransform = { C.mizzle_set_transform, asMatrix },
  setScale = { C.mizzle_set_scale, asNumber },
  setIntensity = { C.mizzle_set_intensity, asNumber },
  setOpacity = { C.mizzle_set_opacity, asNumber },
  setVisible = { C.mizzle_set_visible, asBoolean },
  setGroup = { C.mizzle_set_group, asGroup },
  setSpeed = { C.mizzle_set_speed, asNumber },
  setDuration = { C.mizzle_set_duration, asNumber },
  setSeed = { C.mizzle_set_instance_seed, asSeed },
  skip = { C.mizzle_skip_instance, asNumber },
  resetParams = { C.mizzle_reset_params, asNothing },
  stop = { C.mizzle_stop, asNothing },
  kill = { C.mizzle_kill, asNothing },
  isPlaying = { C.mizzle_is_playing, asNothing, asBoolean },
  getAge = { C.mizzle_age_of, asNothing, tonumber },
  getSeed = { C.mizzle_seed_of, asNothing, fromSeed },
  getSignal = { C.mizzle_signal_of, asString, tonumber },
}

for name, method in pairs(INSTANCE_METHODS) do
  local call, convertArguments, convertResult = unpack(method)
  Instance[name] = function(self, ...)
    local pointer, handle = handleOf(self)
    local result = call(pointer, handle, convertArguments(...))
    if convertResult then
      return convertResult(result)
    end
    return self
  end
end

local PARAM_SETTERS = {
  number = C.mizzle_set_param_number,
  boolean = C.mizzle_set_param_bool,
  string = C.mizzle_set_param_text,
  table = C.mizzle_set_param_vector,
}

---@param name string
---@param value mizzle.love.Value in the script's own units, which are usually metres
---@return self
function Instance:setParam(name, value)
  local pointer, handle = handleOf(self)
  local set = PARAM_SETTERS[type(value)] or fail("expected a number, boolean, string or table, got " .. type(value))
  local key, given = asString(name), type(value) == "table" and asVector(value) or value
  -- The weather takes params even while there is none.
  if handle == WEATHER_HANDLE or C.mizzle_is_playing(pointer, handle) then
    check(set(pointer, handle, key, given), pointer)
  end
  return self
end

---@param name string
---@return mizzle.love.Value? value nil once it has ended
function Instance:getParam(name)
  if not self:isPlaying() then
    return nil
  end
  local pointer, handle = handleOf(self)
  local param = C.mizzle_param_of(pointer, handle, asString(name))
  check(param ~= nil, pointer)
  return fromParam(param)
end

---Sets a number that the effect declares in `state`, such as the "snow" that "atmosphere" has laid.
---@param name string
---@param value number
---@return self
function Instance:setState(name, value)
  local pointer, handle = handleOf(self)
  check(C.mizzle_set_state(pointer, handle, asString(name), asNumber(value)), pointer)
  return self
end

-- Events --------------------------------------------------------------------------------------------------------------

---What a script sent with `fx:event`. A path is like "hits.1.damage", or nil for the data itself.
---@class mizzle.love.Event
---@field name string
---@field effect string
---@field instance mizzle.love.Instance
---@field age number how many seconds before the end of the update it fell due
---@field package _index integer
local Event = {}
Event.__index = Event

---@param event mizzle.love.Event
---@param path? string
---@return ffi.cdata* pointer, integer index, string path
local function dataOf(event, path)
  local engine = event.instance._engine
  if engine._events[event._index + 1] ~= event then
    fail("an event's data can be read only until the next update")
  end
  return pointerOf(engine), event._index, asString(path or "")
end

---@param path? string
---@return number? number a boolean is 0 or 1
function Event:getNumber(path)
  local pointer, index, field = dataOf(self, path)
  local number = C.mizzle_event_number(pointer, index, field, NAN)
  return number == number and number or nil
end

---@param path? string
---@return string?
function Event:getString(path)
  return fromString(C.mizzle_event_text(dataOf(self, path)))
end

---@param read function
---@return fun(self: mizzle.love.Event, path?: string): number?, number?, number?
local function vectorReader(read)
  return function(self, path)
    local pointer, index, field = dataOf(self, path)
    local vector = read(pointer, index, field, asVector(NAN, NAN, NAN))
    if vector.x ~= vector.x then
      return nil
    end
    return fromVector(vector)
  end
end

Event.getPosition = vectorReader(C.mizzle_event_vector)
Event.getColor = vectorReader(C.mizzle_event_color)

-- Mixing --------------------------------------------------------------------------------------------------------------

local FADE = 0.05 -- seconds
local LATE = 0.1 -- seconds. A sound that is no further in starts from its beginning, and so keeps its attack
local CLIP_LIFE = 30 -- seconds for which samples are kept after they were last listed
local SHORTEST_STEP = 0.001 -- seconds, so that fades end in a game that pauses by updating with 0
local FILTER_FREQUENCY = 5000 -- hertz, at which OpenAL takes a low-pass filter's gain
local PAN_ANGLE = math.rad(30) -- where OpenAL takes the right speaker to be
local STEREO_GAIN = 0.6 -- OpenAL gives each speaker this much of a mono sound, but all of a stereo one

---What should be sounding. Start one whose `id` is new at its `time`, and fade out one that has left the list.
---@class mizzle.love.Sound
---@field id integer The same for as long as it lasts
---@field clip integer The id of its samples. Saving the file makes a new clip
---@field path string Within assets/
---@field data? love.SoundData Its samples, shared by the sounds of one clip; nil without love.sound
---@field time number Seconds into the clip
---@field position? mizzle.love.Vector nil if it is everywhere
---@field range number The distance within which it has its whole volume
---@field volume number
---@field gain number The volume as the listener hears it
---@field pan number From -1 on the listener's left to 1 on the right
---@field pitch number 0 while its instance is paused
---@field muffle number From 0, which is clear, to 1, as through a wall
---@field cutoff number Of the low-pass filter that `muffle` stands for, in hertz
---@field isLooping boolean

---@class mizzle.love.Clip
---@field data love.SoundData
---@field listedAt number
---@field plain? love.Source
---@field placed? love.Source

---@class mizzle.love.Voice
---@field source love.Source
---@field sound mizzle.love.Sound As it was last listed
---@field level number From 0 to 1, as it fades in and out
---@field listedAt number
---@field muffle number As its filter has it

---Copies the engine's clips, and keeps love.audio playing what the engine lists.
---@class mizzle.love.Mixer
---@field clips table<integer, mizzle.love.Clip>
---@field voices table<string, mizzle.love.Voice>
---@field time number
---@field isAudible? boolean
---@field guard? ffi.cdata*
local Mixer = {}
Mixer.__index = Mixer

---@param voices table<string, mizzle.love.Voice>
local function stopVoices(voices)
  for key, voice in pairs(voices) do
    voice.source:stop()
    voices[key] = nil
  end
end

---@return mizzle.love.Mixer
local function newMixer()
  local voices = {}
  -- love.audio would play the loops of a collected engine for ever. When LÖVE quits, the Sources may have gone first.
  local guard = ffi.gc(ffi.new("char[1]"), function() pcall(stopVoices, voices) end)
  return setmetatable({ clips = {}, voices = voices, time = 0, guard = guard }, Mixer)
end

---@param record ffi.cdata* a MizzleSound
---@return love.SoundData?
function Mixer:dataOf(record)
  if not love.sound then
    return nil
  end
  local id = tonumber(record.clip) --[[@as integer]]
  local clip = self.clips[id]
  if not clip then
    clip = { data = love.sound.newSoundData(record.frame_count, record.sample_rate, 16, record.channels) }
    ffi.copy(clip.data:getPointer(), record.samples, clip.data:getSize())
    self.clips[id] = clip
  end
  clip.listedAt = self.time
  return clip.data
end

---@param pointer ffi.cdata* the engine
---@return mizzle.love.Sound[]
function Mixer:list(pointer)
  return collect(function(index) return C.mizzle_sound(pointer, index) end, function(record)
    return {
      id = tonumber(record.id),
      clip = tonumber(record.clip),
      path = ffi.string(record.path),
      data = self:dataOf(record),
      time = record.time,
      position = record.has_pos and listFromVector(record.pos) or nil,
      range = record.range,
      volume = record.volume,
      gain = record.gain,
      pan = record.pan,
      pitch = record.pitch,
      muffle = record.muffle,
      cutoff = record.cutoff,
      isLooping = record.is_looping,
    }
  end)
end

---@param stereo love.SoundData
---@return love.SoundData
local function toMono(stereo)
  local mono = love.sound.newSoundData(stereo:getSampleCount(), stereo:getSampleRate(), 16, 1)
  local from, to = ffi.cast("int16_t *", stereo:getPointer()), ffi.cast("int16_t *", mono:getPointer())
  for frame = 0, stereo:getSampleCount() - 1 do
    to[frame] = (from[2 * frame] + from[2 * frame + 1]) / 2
  end
  return mono
end

-- It may loop millions of times, and does not call the library.
jit.on(toMono)

---@param sound mizzle.love.Sound
---@return love.Source source a clone, so that the sounds of one clip share OpenAL's copy of it
function Mixer:newSource(sound)
  local clip = self.clips[sound.clip]
  -- OpenAL places only mono sounds.
  local kind = sound.position and clip.data:getChannelCount() > 1 and "placed" or "plain"
  clip[kind] = clip[kind] or love.audio.newSource(kind == "placed" and toMono(clip.data) or clip.data)
  local source = clip[kind]:clone()
  source:setLooping(sound.isLooping)
  if source:getChannelCount() == 1 then
    -- The engine has placed it already, so the game's own listener must not.
    source:setRelative(true)
  end
  return source
end

---@param voice mizzle.love.Voice
---@param volume number
local function steer(voice, volume)
  local source, sound = voice.source, voice.sound
  local isMono = source:getChannelCount() == 1
  source:setVolume(sound.gain * voice.level * volume * (isMono and 1 or STEREO_GAIN))
  source:setPitch(sound.pitch)
  if isMono then
    local angle = sound.pan * PAN_ANGLE
    source:setPosition(math.sin(angle), 0, -math.cos(angle))
  end
  if voice.muffle ~= sound.muffle and love.audio.isEffectsSupported() then
    voice.muffle = sound.muffle
    local highGain = sound.muffle > 0 and 1 / (1 + (FILTER_FREQUENCY / sound.cutoff) ^ 2) or 1
    source:setFilter({ type = "lowpass", volume = 1, highgain = highGain })
  end
end

---Gives a Source back to LÖVE, for a sound that is much louder than the quietest that plays.
---@param gain number
---@return boolean isFreed
function Mixer:makeWayFor(gain)
  local quietest, least = nil, gain / 2
  for key, voice in pairs(self.voices) do
    if voice.sound.gain < least and voice.source:isPlaying() then
      quietest, least = key, voice.sound.gain
    end
  end
  if quietest then
    self.voices[quietest].source:stop()
    self.voices[quietest] = nil
  end
  return quietest ~= nil
end

---@param sound mizzle.love.Sound
---@param volume number
---@return mizzle.love.Voice? voice nil if LÖVE is playing all the Sources that it can
function Mixer:start(sound, volume)
  local source, isLate = self:newSource(sound), sound.time > LATE
  local voice = { source = source, sound = sound, level = (isLate or sound.isLooping) and 0 or 1, muffle = 0 }
  steer(voice, volume)
  local function play()
    source:seek(isLate and sound.time or 0)
    return source:play()
  end
  return (play() or self:makeWayFor(sound.gain) and play()) and voice or nil
end

---A paused sound is taken to have left the list, so that it holds no Source. It comes back at its `time`.
---@param sounds mizzle.love.Sound[] from the loudest
---@param step number seconds
---@param volume number
function Mixer:play(sounds, step, volume)
  local voices, hasRoom = self.voices, true
  for _, sound in ipairs(sounds) do
    if sound.pitch > 0 then
      local key = sound.id .. " " .. sound.clip
      local voice = voices[key] --[[@as mizzle.love.Voice?]]
      -- love.audio.stop() may have ended a loop. Any other sound may just have run ahead of the engine.
      if not voice or (sound.isLooping and not voice.source:isPlaying()) then
        voice = hasRoom and self:start(sound, volume) or nil
        voices[key], hasRoom = voice, voice ~= nil
      end
      if voice then
        voice.sound, voice.listedAt = sound, self.time
      end
    end
  end
  for key, voice in pairs(voices) do
    voice.level = math.min(voice.level + (voice.listedAt == self.time and step or -step) / FADE, 1)
    if voice.level > 0 then
      steer(voice, volume)
    else
      voice.source:stop()
      voices[key] = nil
    end
  end
end

---@param pointer ffi.cdata* the engine
---@param dt number
---@param volume number
function Mixer:update(pointer, dt, volume)
  local step = dt > SHORTEST_STEP and math.min(dt, 1) or SHORTEST_STEP
  self.time = self.time + step
  if self.isAudible then
    self:play(self:list(pointer), step, volume)
  end
  for id, clip in pairs(self.clips) do
    if self.time - clip.listedAt > CLIP_LIFE then
      self.clips[id] = nil
    end
  end
end

-- Engines -------------------------------------------------------------------------------------------------------------

---@class mizzle.love.Diagnostic
---@field severity "print"|"warning"|"error"
---@field file string
---@field line integer
---@field message string
---@field excerpt string
---@field hint string
---@field text string all of it, ready to log

---@class mizzle.love.Engine
---@field weather mizzle.love.Instance Whichever weather is set
---@field onEvent? fun(event: mizzle.love.Event)
---@field onDiagnostic? fun(diagnostic: mizzle.love.Diagnostic) Prints it, at first
---@field setSeed fun(self: self, low: number, high?: number): self For what starts from now on
---@field setQuality fun(self: self, share: number): self
---@field setFlashLimit fun(self: self, isOn: boolean): self
---@field setFlashScale fun(self: self, scale: number): self
---@field setWind fun(self: self, x: number, y: number, z?: number): self
---@field resetWind fun(self: self): self
---@field setSun fun(self: self, direction: mizzle.love.Vector, color: mizzle.love.Vector): self
---@field shiftOrigin fun(self: self, x: number, y: number, z?: number): self
---@field killAll fun(self: self): self Ends every instance and the weather at once
---@field preload fun(self: self, name: string): self
---@field unload fun(self: self, name: string): self
---@field reload fun(self: self): self
---@field watch fun(self: self): self
---@field getWeather fun(self: self): string?
---@field getName fun(self: self, id: integer): string?
---@field getSignal fun(self: self, name: string): number
---@field getWind fun(self: self): number, number, number
---@field getGround fun(self: self, x: number, y: number, z?: number): number, number, number
---@field getCover fun(self: self, x: number, y: number, z?: number): number, number, number
---@field prepareScenery fun(self: self, x: number, y: number, z?: number): self Does all its waiting work at once
---@field removeScenery fun(self: self, id: integer): boolean False if it was not there
---@field isSceneryReady fun(self: self): boolean
---@field surfaceBelow fun(self: self, x: number, y: number, z?: number): number, number, number
---@field indoors fun(self: self, x: number, y: number, z?: number): number From 0 in the open to 1 in a closed room
---@field setWorldTime fun(self: self, seconds: number): self Since the first midnight. Updates move it on
---@field getWorldTime fun(self: self): number
---@field setDayLength fun(self: self, seconds: number): self 1,440 at first. It starts the hour running
---@field holdHour fun(self: self, hour?: number): self nil lets it follow the world's time again
---@field getHour fun(self: self): number From 0 up to 24
---@field getDay fun(self: self): integer How many midnights have passed
---@field package _pointer ffi.cdata*|false
---@field package _axes ffi.cdata*
---@field package _map ffi.cdata*
---@field package _events mizzle.love.Event[]
---@field package _instances table<string, mizzle.love.Instance>
---@field package _mixer? mizzle.love.Mixer Only while sound is on
---@field package _volume number
---@field package _renderer? ffi.cdata*
---@field package _rendererOptions ffi.cdata*
---@field package _windowId integer
local Engine = {}
Engine.__index = Engine

-- As INSTANCE_METHODS. A function that returns false has failed.
local ENGINE_METHODS = {
  setSeed = { C.mizzle_set_seed, asSeed },
  setQuality = { C.mizzle_set_quality, asNumber },
  setFlashLimit = { C.mizzle_set_flash_limit, asBoolean },
  setFlashScale = { C.mizzle_set_flash_scale, asNumber },
  setWind = { C.mizzle_set_wind, asVector },
  resetWind = { C.mizzle_reset_wind, asNothing },
  setSun = { C.mizzle_set_sun, function(direction, color) return asVector(direction), asVector(color) end },
  shiftOrigin = { C.mizzle_shift_origin, asVector },
  killAll = { C.mizzle_kill_all, asNothing },
  preload = { C.mizzle_preload, asString },
  unload = { C.mizzle_unload, asString },
  reload = { C.mizzle_reload, asNothing },
  watch = { C.mizzle_watch, asNothing },
  getWeather = { C.mizzle_weather, asNothing, fromString },
  getName = { C.mizzle_name_of, function(id) return asInteger(id) end, fromString },
  getSignal = { C.mizzle_signal, asString, tonumber },
  getWind = { C.mizzle_wind, asNothing, fromVector },
  getGround = { C.mizzle_ground_at, asVector, fromVector },
  getCover = { C.mizzle_cover_at, asVector, fromVector },
  prepareScenery = { C.mizzle_prepare_scenery, asVector },
  removeScenery = { C.mizzle_remove_scenery, function(id) return asInteger(id, 0, 2 ^ 53) end, asBoolean },
  isSceneryReady = { C.mizzle_is_scenery_ready, asNothing, asBoolean },
  surfaceBelow = { C.mizzle_surface_below, asVector, fromVector },
  indoors = { C.mizzle_indoors, asVector, tonumber },
  setWorldTime = { C.mizzle_set_world_time, asTime },
  getWorldTime = { C.mizzle_world_time, asNothing, tonumber },
  setDayLength = { C.mizzle_set_day_length, function(seconds) return asBetween(seconds, 1, LAST_TIME) end },
  holdHour = { C.mizzle_hold_hour, function(hour) return hour == nil and -1 or asBetween(hour, 0, 24) end },
  getHour = { C.mizzle_hour, asNothing, tonumber },
  getDay = { C.mizzle_day, asNothing, tonumber },
}

for name, method in pairs(ENGINE_METHODS) do
  local call, convertArguments, convertResult = unpack(method)
  Engine[name] = function(self, ...)
    local pointer = pointerOf(self)
    local result = call(pointer, convertArguments(...))
    if convertResult then
      return convertResult(result)
    end
    check(result ~= false, pointer)
    return self
  end
end

---Starts an effect, which begins at the next update.
---@param effect string|integer a name, or an id from pack.toml
---@return mizzle.love.Instance
function Engine:play(effect)
  local pointer = pointerOf(self)
  local handle
  if type(effect) == "number" then
    handle = C.mizzle_play_by_id(pointer, asInteger(effect))
  else
    handle = C.mizzle_play(pointer, asString(effect))
  end
  check(handle ~= 0, pointer)
  return instanceOf(self, handle)
end

---@param weather? string|integer a weather, a climate, an effect, an id from pack.toml, or nil for none
---@param fade? number seconds; 0 by default
---@return mizzle.love.Instance weather
function Engine:setWeather(weather, fade)
  local pointer, seconds = pointerOf(self), asNumber(fade or 0)
  if type(weather) == "number" then
    check(C.mizzle_set_weather_by_id(pointer, asInteger(weather), seconds), pointer)
  else
    check(C.mizzle_set_weather(pointer, weather ~= nil and asString(weather) or nil, seconds), pointer)
  end
  return self.weather
end

---@param engine mizzle.love.Engine
local function reportDiagnostics(engine)
  local pointer = pointerOf(engine)
  local diagnostics = collect(function() return C.mizzle_next_diagnostic(pointer) end, function(record)
    local diagnostic = { severity = SEVERITIES[record.severity], line = record.line }
    for _, field in ipairs({ "file", "message", "excerpt", "hint", "text" }) do
      diagnostic[field] = ffi.string(record[field])
    end
    return diagnostic
  end)
  for _, diagnostic in ipairs(diagnostics) do
    if engine.onDiagnostic then
      engine.onDiagnostic(diagnostic)
    end
  end
end

---Advances, and then calls `onDiagnostic` and `onEvent`.
---@param dt number seconds, of which at most 0.25 count
function Engine:update(dt)
  local pointer = pointerOf(self)
  C.mizzle_update(pointer, asNumber(dt))
  self._events = collect(function(index) return C.mizzle_event(pointer, index) end, function(record, index)
    return setmetatable({
      name = ffi.string(record.name),
      effect = ffi.string(record.effect),
      instance = instanceOf(self, record.handle),
      age = record.age,
      _index = index,
    }, Event)
  end)
  if self._mixer then
    self._mixer:update(pointer, dt, self._volume)
  end
  reportDiagnostics(self)
  for _, event in ipairs(self._events) do
    -- A callback may have released the engine.
    if self.onEvent and self._pointer then
      self.onEvent(event)
    end
  end
end

---Jumps ahead, and drops the events on the way.
---@param seconds number
---@return self
function Engine:skip(seconds)
  C.mizzle_skip(pointerOf(self), asNumber(seconds))
  self._events = {}
  return self
end

---@return mizzle.love.Event[] events those of the last update
function Engine:getEvents()
  pointerOf(self)
  local copy = {}
  for index, event in ipairs(self._events) do
    copy[index] = event
  end
  return copy
end

---Frees it now, without waiting for the garbage collector.
---@return boolean released false if it already was
function Engine:release()
  if self._pointer == false then
    return false
  end
  self:setSound(false)
  dropRenderer(self)
  C.mizzle_free(ffi.gc(pointerOf(self), nil))
  self._pointer = false
  return true
end

-- Lists ---------------------------------------------------------------------------------------------------------------

---@param list function
---@return fun(self: mizzle.love.Engine): string[]
local function nameLister(list)
  return function(self)
    local pointer = pointerOf(self)
    return collect(function(index) return list(pointer, index) end, function(entry) return ffi.string(entry.name) end)
  end
end

Engine.getEffects = nameLister(C.mizzle_list_effects)
Engine.getWeathers = nameLister(C.mizzle_list_weathers)
Engine.getClimates = nameLister(C.mizzle_list_climates)

---@return { id: integer, name: string }[]
function Engine:getIds()
  local pointer = pointerOf(self)
  return collect(function(index) return C.mizzle_list_ids(pointer, index) end, function(entry)
    return { id = entry.id, name = ffi.string(entry.name) }
  end)
end

---@class mizzle.love.Param
---@field name string
---@field about string
---@field kind "number"|"vector"|"color"|"boolean"|"choice"
---@field default mizzle.love.Value
---@field min number
---@field max number
---@field choices string[]

---@param param ffi.cdata*
---@return mizzle.love.Param
local function describeParam(param)
  local choices = {}
  for index = 1, tonumber(param.choice_count) do
    choices[index] = ffi.string(param.choices[index - 1])
  end
  return {
    name = ffi.string(param.name),
    about = ffi.string(param.about),
    kind = PARAM_KINDS[param.kind],
    default = fromParam(param),
    min = param.min,
    max = param.max,
    choices = choices,
  }
end

---@param name string an effect or a weather
---@return { about: string, duration: number, isWeather: boolean, params: mizzle.love.Param[] }
function Engine:getInfo(name)
  local pointer = pointerOf(self)
  local record = C.mizzle_info(pointer, asString(name))
  check(record ~= nil, pointer)
  local info = { about = ffi.string(record.about), duration = record.duration, isWeather = record.is_weather }
  info.params = collect(function(index) return C.mizzle_list_params(pointer, name, index) end, describeParam)
  return info
end

---@return { effect: string, instances: integer, particles: integer, drawCalls: integer, seconds: number }[]
function Engine:getStats()
  local pointer = pointerOf(self)
  return collect(function(index) return C.mizzle_stats(pointer, index) end, function(stats)
    return {
      effect = ffi.string(stats.effect),
      instances = tonumber(stats.instances),
      particles = tonumber(stats.particles),
      drawCalls = tonumber(stats.draw_calls),
      seconds = stats.seconds,
    }
  end)
end

-- Sound ---------------------------------------------------------------------------------------------------------------

---Turns sound on or off. While it is on, `update` plays it through love.audio, if the game has that module.
---@param isOn boolean
---@param options? { play?: boolean } `play = false` only keeps the list, for `getSounds`
---@return self
function Engine:setSound(isOn, options)
  local pointer, plays = pointerOf(self), asOptions(options, "play").play
  local isAudible = (plays == nil or asBoolean(plays)) and love.audio ~= nil and love.sound ~= nil
  C.mizzle_set_sound(pointer, asBoolean(isOn))
  if self._mixer and not (isOn and isAudible) then
    stopVoices(self._mixer.voices)
  end
  self._mixer = isOn and (self._mixer or newMixer()) or nil
  if self._mixer then
    self._mixer.isAudible = isAudible
  end
  return self
end

---@param volume number from 0 to 1, for all that this engine plays through love.audio
---@return self
function Engine:setVolume(volume)
  pointerOf(self)
  self._volume = asBetween(volume, 0, 1)
  return self
end

---Says where sounds are heard from. Until it is called, that is the camera last drawn.
---@param position mizzle.love.Vector
---@param right? mizzle.love.Vector the direction of the listener's right; east by default
---@return self
function Engine:setListener(position, right)
  C.mizzle_set_listener(pointerOf(self), asVector(asTable(position)), right and asVector(right) or self._axes.east)
  return self
end

---@return mizzle.love.Sound[] sounds as of the last update, from the loudest; none while sound is off
function Engine:getSounds()
  local pointer = pointerOf(self)
  return self._mixer and self._mixer:list(pointer) or {}
end

-- Ground and cover ----------------------------------------------------------------------------------------------------

---@alias mizzle.love.Heights (number|false)[][] `heights[row][column]`; in cover, false is no roof

---@class mizzle.love.Grid
---@field tileSize? number One metre by default
---@field corner? mizzle.love.Vector The first tile's top left corner; the origin by default

---@param heights mizzle.love.Heights
---@param gap? number what false stands for
---@return integer columns, integer rows, ffi.cdata* samples
local function asSamples(heights, gap)
  local rows, columns = #asTable(heights), #asTable(heights[1])
  local samples = ffi.new("float[?]", rows * columns)
  for row = 1, rows do
    if #asTable(heights[row]) ~= columns then
      fail(("row %d has %d heights, and the first has %d"):format(row, #heights[row], columns))
    end
    for column = 1, columns do
      samples[(row - 1) * columns + column - 1] = asNumber(heights[row][column] or gap)
    end
  end
  return columns, rows, samples
end

---@param axis ffi.cdata*
---@param length? number the axis's own by default
---@return ffi.cdata*
local function stepAlong(axis, length)
  local scale = length and asNumber(length) / math.sqrt(axis.x ^ 2 + axis.y ^ 2 + axis.z ^ 2) or 1
  return asVector(axis.x * scale, axis.y * scale, axis.z * scale)
end

---@param set function
---@param gap? number
---@return fun(self: mizzle.love.Engine, heights?: mizzle.love.Heights, grid?: mizzle.love.Grid): mizzle.love.Engine
local function heightSetter(set, gap)
  return function(self, heights, grid)
    local pointer = pointerOf(self)
    if heights == nil then
      check(set(pointer, nil), pointer)
      return self
    end
    grid = asOptions(grid, "tileSize, corner")
    local columns, rows, samples = asSamples(heights, gap)
    local east, south = stepAlong(self._axes.east, grid.tileSize), stepAlong(self._axes.south, grid.tileSize)
    local firstMiddle = asVector(grid.corner or { 0, 0 })
    for _, axis in ipairs({ "x", "y", "z" }) do
      firstMiddle[axis] = firstMiddle[axis] + (east[axis] + south[axis]) / 2
    end
    check(set(pointer, ffi.new("MizzleHeightField", samples, columns, rows, firstMiddle, east, south)), pointer)
    return self
  end
end

---@param update function
---@param gap? number
---@return fun(self: mizzle.love.Engine, column: integer, row: integer, block: mizzle.love.Heights): mizzle.love.Engine
local function heightUpdater(update, gap)
  return function(self, column, row, block)
    local pointer = pointerOf(self)
    check(update(pointer, asInteger(column, 1) - 1, asInteger(row, 1) - 1, asSamples(block, gap)), pointer)
    return self
  end
end

Engine.setGround = heightSetter(C.mizzle_set_ground)
Engine.setCover = heightSetter(C.mizzle_set_cover, NO_ROOF)
Engine.updateGround = heightUpdater(C.mizzle_update_ground)
Engine.updateCover = heightUpdater(C.mizzle_update_cover, NO_ROOF)

---@param bytes string the contents of a Ragnarok Online .gat file
---@return self
function Engine:setGroundGat(bytes)
  local pointer = pointerOf(self)
  check(C.mizzle_set_ground_gat(pointer, asString(bytes), #bytes), pointer)
  return self
end

-- Scenery and shapes --------------------------------------------------------------------------------------------------

---@alias mizzle.love.Vertices mizzle.love.Vector[]|love.Data In a Data, each vertex starts with three floats

---@class mizzle.love.ShapeOptions
---@field indices? integer[] Three for each triangle, counted from 1. By default every three vertices are a triangle
---@field stride? integer Bytes from one vertex of a Data to the next; 12 by default
---@field transform? mizzle.love.Matrix Places it in the world

---@class mizzle.love.SceneryOptions: mizzle.love.ShapeOptions
---@field material? "solid"|"water" Solid by default

---@param vertices mizzle.love.Vertices
---@param stride? integer
---@return ffi.cdata*|lightuserdata start, integer count, integer stride
local function asVertices(vertices, stride)
  if type(vertices) == "userdata" and vertices.typeOf and vertices:typeOf("Data") then
    local size, step = vertices:getSize(), asInteger(stride or 12, 12)
    if size % step ~= 0 then
      fail(("%d bytes do not make whole vertices of %d bytes"):format(size, step))
    end
    return vertices:getPointer(), size / step, step
  elseif type(vertices) ~= "table" then
    fail("expected a list of vertices or a Data, got " .. type(vertices))
  elseif stride then
    fail("the option `stride` is only for vertices in a Data")
  end
  local floats = ffi.new("float[?]", 3 * #vertices)
  for index = 1, #vertices do
    local vertex, at = vertices[index], 3 * (index - 1)
    if type(vertex) ~= "table" then
      fail(("vertex %d is a %s; write each as { x, y, z }"):format(index, type(vertex)))
    end
    floats[at], floats[at + 1], floats[at + 2] = asNumber(vertex[1]), asNumber(vertex[2]), asNumber(vertex[3] or 0)
  end
  return floats, #vertices, 12
end

---@param vertices mizzle.love.Vertices
---@param options mizzle.love.ShapeOptions
---@return ffi.cdata* triangles, table arrays what it points into, which the caller must hold while it is in use
local function asTriangles(vertices, options)
  local triangles, arrays = ffi.new("MizzleScenery", { size = ffi.sizeof("MizzleScenery") }), {}
  arrays.vertices, triangles.vertex_count, triangles.vertex_stride = asVertices(vertices, options.stride)
  local indices = listOption(options, "indices")
  if indices then
    arrays.indices, triangles.index_count = ffi.new("uint32_t[?]", #indices), #indices
    for at = 1, #indices do
      arrays.indices[at - 1] = asInteger(indices[at], 1, triangles.vertex_count) - 1
    end
    -- The library would take an empty list for none, and make triangles of all the vertices.
    if #indices == 0 then
      triangles.vertex_count = 0
    end
  end
  if options.transform then
    triangles.transform = asMatrix(options.transform)
  end
  triangles.vertices, triangles.indices = arrays.vertices, arrays.indices
  return triangles, arrays
end

---Adds a part of the level. It is copied, and taken in over the next updates.
---@param vertices mizzle.love.Vertices
---@param options? mizzle.love.SceneryOptions
---@return integer id for `removeScenery`
function Engine:addScenery(vertices, options)
  local pointer = pointerOf(self)
  options = asOptions(options, "indices, stride, transform, material")
  local material = MATERIALS[options.material or "solid"]
    or fail(("there is no material `%s`; choose from: solid, water"):format(tostring(options.material)))
  local scenery, _arrays = asTriangles(vertices, options) -- luacheck: ignore 211
  scenery.material = material
  local id = C.mizzle_add_scenery(pointer, scenery)
  check(id ~= 0, pointer)
  return tonumber(id) --[[@as integer]]
end

---Sets `fx.shape`, on which its particles can start. Given as many triangles again, they follow the new pose.
---@param vertices? mizzle.love.Vertices nil takes the shape away
---@param options? mizzle.love.ShapeOptions
---@return self
function Instance:setShape(vertices, options)
  local pointer, handle = handleOf(self)
  options = asOptions(options, "indices, stride, transform")
  local shape, _arrays -- luacheck: ignore 231
  if vertices ~= nil then
    shape, _arrays = asTriangles(vertices, options)
  end
  -- The library also returns false for one that has ended.
  check(C.mizzle_set_shape(pointer, handle, shape) or not C.mizzle_is_playing(pointer, handle), pointer)
  return self
end

-- The world -----------------------------------------------------------------------------------------------------------

---@alias mizzle.love.Seed integer|integer[] One number, or `{ low, high }`

---@param seed mizzle.love.Seed
---@return ffi.cdata*
local function asWholeSeed(seed)
  if type(seed) == "table" then
    return asSeed(seed[1], asNumber(seed[2]))
  end
  return asSeed(seed)
end

---Puts this engine under the same sky as every other that is given these numbers. Set the weather first.
---@param seed mizzle.love.Seed
---@param time number the world's time
---@param began? number the world's time when a plain weather was set; a climate does not need it
---@return self
function Engine:synchronize(seed, time, began)
  C.mizzle_synchronize(pointerOf(self), asWholeSeed(seed), asTime(time), began and asTime(began) or -1)
  return self
end

---What a game should light its scene with. The fields are shaped as `draw`'s options are.
---@class mizzle.love.Environment
---@field sun { direction: mizzle.love.Vector, color: mizzle.love.Vector } At night it is the moon
---@field ambient mizzle.love.Vector
---@field fog { color: mizzle.love.Vector, density: number } It leaves `exp(-density * distance)` to be seen

---@return mizzle.love.Environment? environment nil unless an effect such as "sky" has started
function Engine:getEnvironment()
  local record = C.mizzle_environment(pointerOf(self))
  return record ~= nil and {
    sun = { direction = listFromVector(record.sun), color = listFromVector(record.sunlight) },
    ambient = listFromVector(record.ambient),
    fog = { color = listFromVector(record.fog_color), density = record.fog_density },
  } or nil
end

---A climate's weathers, from the one at `time` on. Nothing need be playing.
---@param climate string
---@param seed mizzle.love.Seed
---@param time number the world's time
---@param count? integer up to 10,000; 1 by default
---@return { weather: string, start: number, finish: number }[]
function Engine:getForecast(climate, seed, time, count)
  local pointer, name, wholeSeed = pointerOf(self), asString(climate), asWholeSeed(seed)
  local periods, from = {}, asTime(time)
  for index = 1, asInteger(count or 1, 1, 10000) do
    local record = C.mizzle_forecast(pointer, name, wholeSeed, from)
    check(record ~= nil, pointer)
    periods[index] = { weather = ffi.string(record.weather), start = record.start, finish = record["end"] }
    from = record["end"]
    if from > LAST_TIME then
      break
    end
  end
  return periods
end

---@return table<string, number> weights how much there is of each weather at the weather's position, from 0 to 1
function Engine:getWeatherWeights()
  local pointer, weights = pointerOf(self), {}
  collect(function(index) return C.mizzle_weather_weight(pointer, index) end, function(record)
    weights[ffi.string(record.weather)] = record.weight
    return true
  end)
  return weights
end

---A part of the map with a weather of its own. It stays until it is removed, even if you keep no reference to it.
---@class mizzle.love.Zone
---@field package _engine mizzle.love.Engine
---@field package _id ffi.cdata*
local Zone = {}
Zone.__index = Zone

---@param zone mizzle.love.Zone
---@return ffi.cdata* pointer, ffi.cdata* id
local function idOf(zone)
  if getmetatable(zone) ~= Zone then
    fail("expected a zone; call its methods with a colon")
  end
  return pointerOf(zone._engine), zone._id
end

---Gives it another position. It does nothing once the zone has gone.
---@param x number
---@param y number
---@param z? number
---@return self
function Zone:move(x, y, z)
  local pointer, id = idOf(self)
  C.mizzle_move_zone(pointer, id, asVector(x, y, z))
  return self
end

---@param fade? number seconds; 0 by default
---@return boolean removed false if it already was
function Zone:remove(fade)
  local pointer, id = idOf(self)
  return C.mizzle_remove_zone(pointer, id, asNumber(fade or 0))
end

---@class mizzle.love.ZoneOptions
---@field position? mizzle.love.Vector The origin by default
---@field radius? number Of a circle
---@field corners? mizzle.love.Vector[] Of a polygon: from 3 to 64, in order around it, and counted from its position
---@field border? number How far inwards it fades in; a fifth of its radius by default, and at most 50 m
---@field seed? integer Added to the world's seed, so that two zones of one climate can differ
---@field fade? number Seconds over which it appears; 0 by default

---Adds a circle or a polygon. A later zone covers an earlier one.
---@param weather string a weather, a climate or an effect
---@param options mizzle.love.ZoneOptions
---@return mizzle.love.Zone
function Engine:addZone(weather, options)
  local pointer = pointerOf(self)
  options = asOptions(options, "position, radius, corners, border, seed, fade")
  local corners = listOption(options, "corners")
  if (corners == nil) == (options.radius == nil) then
    fail("a zone needs either a `radius` or `corners`")
  elseif corners and (#corners < 3 or #corners > 64) then
    fail(("a zone has from 3 to 64 corners, and this has %d"):format(#corners))
  end
  local points = corners and asVertices(corners)
  local zone = ffi.new("MizzleZone", {
    size = ffi.sizeof("MizzleZone"),
    pos = asVector(options.position or { 0, 0 }),
    radius = asNumber(options.radius or 0),
    -- The library would take 0 for the default.
    border = options.border == 0 and 1e-6 or asNumber(options.border or 0),
    weather = asString(weather),
    corners = ffi.cast("const MizzleVec3 *", points),
    corner_count = corners and #corners or 0,
    seed = asInteger(options.seed or 0),
  })
  local id = C.mizzle_add_zone(pointer, zone, asNumber(options.fade or 0))
  check(id ~= 0, pointer)
  return setmetatable({ _engine = self, _id = id }, Zone)
end

-- Drawing -------------------------------------------------------------------------------------------------------------

---@class mizzle.love.DrawOptions
---@field view? mizzle.love.Matrix World to camera, for a 3D game
---@field projection? mizzle.love.Matrix Camera to clip space, with Y up even in a Canvas
---@field focus? mizzle.love.Vector The middle of the action, for a 3D game
---@field ambient? mizzle.love.Vector The colour that lit primitives are multiplied by
---@field sun? { direction: mizzle.love.Vector, color: mizzle.love.Vector } In place of `setSun`'s, for this view
---@field fog? { color: mizzle.love.Vector, start?: number, finish?: number, density?: number }
---@field groups? integer[] The groups to show; all by default
---@field fromLayer? number
---@field untilLayer? number The first layer that is left out
---@field id? integer Tells the cameras of one frame apart
---@field lights? boolean False leaves the scenery to a game that lights it from `getLights`

local DRAW_OPTIONS = "view, projection, focus, ambient, sun, fog, groups, fromLayer, untilLayer, id, lights"

---@param options mizzle.love.DrawOptions
---@return ffi.cdata*
local function asView(options)
  local view = ffi.new("MizzleView", { size = ffi.sizeof("MizzleView"), id = asInteger(options.id or 0, 0, 255) })
  view.takes_lights = options.lights ~= nil and not asBoolean(options.lights)
  if options.view or options.projection then
    view.view, view.projection = asMatrix(options.view), asMatrix(options.projection)
  end
  if options.focus then
    view.focus, view.has_focus = asVector(options.focus), true
  end
  if options.ambient then
    view.ambient, view.has_ambient = asVector(options.ambient), true
  end
  if options.sun then
    local sun = asOptions(options.sun, "direction, color")
    view.sun, view.sunlight, view.has_sun = asVector(sun.direction), asVector(sun.color), true
  end
  if options.fog then
    local fog = asOptions(options.fog, "color, start, finish, density")
    view.fog_color, view.fog_density = asVector(fog.color), asNumber(fog.density or 0)
    view.fog_start, view.fog_end = asNumber(fog.start or 0), asNumber(fog.finish or 0)
  end
  return view
end

---@param options mizzle.love.DrawOptions
---@return ffi.cdata*? part nil if it shows nothing, which the library's zeros cannot say
local function asPart(options)
  local from, limit = asNumber(options.fromLayer or -math.huge), asNumber(options.untilLayer or math.huge)
  local groups = 0
  for _, group in ipairs(listOption(options, "groups") or {}) do
    groups = bit.bor(groups, bit.lshift(1, asGroup(group)))
  end
  if from >= limit or (options.groups and groups == 0) then
    return nil
  end
  return ffi.new("MizzlePart", ffi.sizeof("MizzlePart"), groups % 2 ^ 32, from, limit)
end

---@return integer width, integer height, number dpiScale
local function currentTarget()
  local canvas, mipmap = love.graphics.getCanvas(), 1
  if not canvas then
    local width, height = love.graphics.getPixelDimensions()
    return width, height, love.graphics.getDPIScale()
  end
  if type(canvas) == "table" then
    canvas, mipmap = canvas[1][1], canvas[1].mipmap
  end
  return canvas:getPixelWidth(mipmap), canvas:getPixelHeight(mipmap), canvas:getDPIScale()
end

---Points the map's camera where love.graphics' transform looks.
---@param view ffi.cdata*
---@param map ffi.cdata*
---@return boolean isVisible false under a scale of 0
local function followTransform(view, map)
  local middleX, middleY = view.width / view.scale_factor / 2, view.height / view.scale_factor / 2
  local x, y = love.graphics.inverseTransformPoint(middleX, middleY)
  -- LÖVE's points are single-precision, so a short step would be inexact far from the origin.
  local function onMap(right, down)
    local farX, farY = love.graphics.inverseTransformPoint(middleX + right * LONG_STEP, middleY + down * LONG_STEP)
    return (farX - x) / LONG_STEP, (farY - y) / LONG_STEP
  end
  local rightX, rightY = onMap(1, 0)
  local downX, downY = onMap(0, 1)
  local determinant = rightX * downY - rightY * downX
  map.centre, map.zoom = asVector(x, y), math.abs(determinant) ^ -0.5
  -- The inverse of those two steps, less the zoom.
  local scale = 1 / (determinant * map.zoom)
  view.map, view.map_transform = map, { downY * scale, -rightY * scale, -downX * scale, rightX * scale }
  return map.zoom > 0 and map.zoom < math.huge
end

---Fits a view to the screen or the current Canvas, and a 2D one to love.graphics' transform.
---@param view ffi.cdata*
---@param map? ffi.cdata* nil for a 3D camera
---@return boolean isVisible
local function fitView(view, map)
  if not love.graphics.isActive() then
    return false
  end
  view.width, view.height, view.scale_factor = currentTarget()
  return not map or followTransform(view, map)
end

---Draws on the screen or the current Canvas.
---@param options? mizzle.love.DrawOptions
function Engine:draw(options)
  local pointer = pointerOf(self)
  options = asOptions(options, DRAW_OPTIONS)
  local view, part = asView(options), asPart(options)
  if not part or not fitView(view, not options.view and self._map or nil) then
    return
  end

  love.graphics.flushBatch()
  local renderer = rendererOf(self)
  C.mizzle_gl_set_flipped(renderer, love.graphics.getCanvas() ~= nil)
  C.mizzle_gl_set_scissoring(renderer, true)
  -- LÖVE's shaders write one kind of colour, whatever the Canvas's format.
  C.mizzle_gl_set_encoding(renderer, love.graphics.isGammaCorrect() and ENCODING_LINEAR or ENCODING_SRGB)
  check(C.mizzle_gl_draw_part(renderer, pointer, view, part), pointer)
end

---At a share `s` of its radius, it gives `strength * (1 - s^2)^2 / (2 + 32 * s^2)`, where white in daylight is 1.
---@class mizzle.love.Light
---@field id string The same from frame to frame
---@field position mizzle.love.Vector
---@field color mizzle.love.Vector
---@field strength number It fades to 0 as the light nears the end of the list
---@field radius number

---The lights that matter most to what `draw` would show now, for a game with lighting of its own.
---@param most integer
---@param options? mizzle.love.DrawOptions only the camera counts, and not the groups or the layers
---@return mizzle.love.Light[]
function Engine:getLights(most, options)
  local pointer, count = pointerOf(self), asInteger(most)
  options = asOptions(options, DRAW_OPTIONS)
  local view = asView(options)
  if not fitView(view, not options.view and self._map or nil) then
    return {}
  end
  C.mizzle_find_lights(pointer, view, count)
  return collect(function(index) return C.mizzle_light(pointer, index) end, function(light)
    return {
      id = tostring(light.id),
      position = listFromVector(light.pos),
      color = listFromVector(light.color),
      strength = light.strength,
      radius = light.radius,
    }
  end)
end

---After `preload`, a loading screen can draw until this is 0.
---@return integer count how many shaders the last draw was still waiting for
function Engine:getPendingShaders()
  pointerOf(self)
  return self._renderer and tonumber(C.mizzle_gl_shaders_pending(self._renderer)) or 0
end

-- The module ----------------------------------------------------------------------------------------------------------

---@class mizzle.love.Options
---@field pixelsPerMetre? number 32 by default
---@field tilt? number Radians from straight above, up to 1.3; π/4 by default
---@field axes? { east: mizzle.love.Vector, up: mizzle.love.Vector, south: mizzle.love.Vector } A 3D game's metre
---@field packs? string[] Folders and zips in love.filesystem, from the bottom; by default the root, if it has effects/
---@field bundled? boolean Whether the bundled effects lie under them; true by default
---@field watch? boolean Whether saving a file reloads it; true by default
---@field limits? table<string, integer> By their names in `MizzleOptions`
---@field waitForShaders? boolean By default the CPU fallback draws until a shader is ready
---@field evaluateOnCpu? boolean For a driver that cannot be trusted with the particles

local OPTIONS = "pixelsPerMetre, tilt, axes, packs, bundled, watch, limits, waitForShaders, evaluateOnCpu"
local LIMITS = "particles, instances, direct_primitives, events, source_bytes, script_memory_mib, texture_size, "
  .. "texture_memory_mib, textures, height_field_size, attrs, primitive_calls, formula_nodes, steps, deadline_ms, "
  .. "overdraw, total_script_memory_mib, triangles, mesh_triangles, asset_memory_mib, voices"

---@param options mizzle.love.Options
---@param metre number in pixels
---@return ffi.cdata*
local function asEngineOptions(options, metre)
  local mapAxes = { east = { metre, 0, 0 }, south = { 0, metre, 0 }, up = { 0, 0, metre } }
  local axes = asOptions(options.axes or mapAxes, "east, up, south")
  local result = ffi.new("MizzleOptions", asVector(axes.east), asVector(axes.up), asVector(axes.south))
  result.size = ffi.sizeof("MizzleOptions")
  for name, limit in pairs(asOptions(options.limits, LIMITS)) do
    result[name] = asInteger(limit, 1)
  end
  return result
end

local mizzle = {}

---@return string version the library's, such as "1.2.3"
function mizzle.getVersion()
  return ffi.string(C.mizzle_version())
end

---@param options? mizzle.love.Options
---@return mizzle.love.Engine
function mizzle.new(options)
  options = asOptions(options, OPTIONS)
  local metre = asNumber(options.pixelsPerMetre or 32)
  if metre <= 0 then
    fail("pixelsPerMetre must be above 0")
  end
  local engineOptions = asEngineOptions(options, metre)
  local engine = setmetatable({
    onDiagnostic = function(diagnostic) print(diagnostic.text) end,
    _axes = engineOptions,
    _events = {},
    _instances = setmetatable({}, { __mode = "v" }),
    _volume = 1,
    _map = ffi.new("MizzleMap", {
      size = ffi.sizeof("MizzleMap"),
      pixels_per_metre = metre,
      tilt = asNumber(options.tilt or math.pi / 4),
    }),
    _rendererOptions = ffi.new("MizzleGlOptions", {
      size = ffi.sizeof("MizzleGlOptions"),
      wait_for_shaders = options.waitForShaders and 1 or 0,
      evaluate_on_cpu = options.evaluateOnCpu and 1 or 0,
    }),
  }, Engine)
  engine.weather = instanceOf(engine, WEATHER_HANDLE)

  -- The collector frees the pack if a layer is refused.
  local pack = ffi.gc(C.mizzle_pack_new(options.bundled ~= false), C.mizzle_pack_free)
  local canWatch = false
  for _, path in ipairs(listOption(options, "packs") or { love.filesystem.getInfo("effects") and "" }) do
    canWatch = addLayer(pack, path) or canWatch
  end
  local pointer = C.mizzle_new(ffi.gc(pack, nil), engineOptions)
  check(pointer ~= nil)
  engine._pointer = ffi.gc(pointer, C.mizzle_free)

  if canWatch and options.watch ~= false then
    engine:watch()
  end
  return engine
end

return mizzle
