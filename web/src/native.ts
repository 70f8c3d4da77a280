// Generated from include/mizzle.h by `UPDATE_BINDINGS=1 scripts/test bindings`.
// In WebAssembly, a struct is passed by a pointer and returned through one.

import type { Runtime } from "../wasm/mizzle.js";

export type Pointer = number;
type Flag = 0 | 1;

export interface Native extends Runtime {
  _malloc(size: number): Pointer;
  _free(block: Pointer): void;
  _mizzle_version(): Pointer;
  _mizzle_version_number(): number;
  _mizzle_new(pack: Pointer, options: Pointer): Pointer;
  _mizzle_free(engine: Pointer): void;
  _mizzle_last_error(engine: Pointer): Pointer;
  _mizzle_update(engine: Pointer, dt: number): void;
  _mizzle_skip(engine: Pointer, seconds: number): void;
  _mizzle_reload(engine: Pointer): void;
  _mizzle_watch(engine: Pointer): Flag;
  _mizzle_set_seed(engine: Pointer, seed: bigint): void;
  _mizzle_set_quality(engine: Pointer, quality: number): void;
  _mizzle_set_flash_limit(engine: Pointer, on: boolean): void;
  _mizzle_set_flash_scale(engine: Pointer, scale: number): void;
  _mizzle_read_later(): void;
  _mizzle_pack_new(bundled: boolean): Pointer;
  _mizzle_pack_add_dir(pack: Pointer, path: Pointer): Flag;
  _mizzle_pack_add_zip_file(pack: Pointer, path: Pointer): Flag;
  _mizzle_pack_add_zip(pack: Pointer, bytes: Pointer, size: number): Flag;
  _mizzle_pack_add_file(pack: Pointer, path: Pointer, bytes: Pointer, size: number): Flag;
  _mizzle_pack_add_files(pack: Pointer, files: Pointer): Flag;
  _mizzle_pack_free(pack: Pointer): void;
  _mizzle_play(engine: Pointer, effect: Pointer): bigint;
  _mizzle_play_by_id(engine: Pointer, id: number): bigint;
  _mizzle_set_weather(engine: Pointer, name: Pointer, fade: number): Flag;
  _mizzle_set_weather_by_id(engine: Pointer, id: number, fade: number): Flag;
  _mizzle_is_playing(engine: Pointer, handle: bigint): Flag;
  _mizzle_stop(engine: Pointer, handle: bigint): void;
  _mizzle_kill(engine: Pointer, handle: bigint): void;
  _mizzle_kill_all(engine: Pointer): void;
  _mizzle_set_origin(engine: Pointer, handle: bigint, origin: Pointer): void;
  _mizzle_teleport(engine: Pointer, handle: bigint, origin: Pointer): void;
  _mizzle_set_forward(engine: Pointer, handle: bigint, forward: Pointer): void;
  _mizzle_set_up(engine: Pointer, handle: bigint, up: Pointer): void;
  _mizzle_set_transform(engine: Pointer, handle: bigint, matrix: Pointer): void;
  _mizzle_set_target(engine: Pointer, handle: bigint, target: Pointer): void;
  _mizzle_set_scale(engine: Pointer, handle: bigint, scale: number): void;
  _mizzle_set_intensity(engine: Pointer, handle: bigint, intensity: number): void;
  _mizzle_set_opacity(engine: Pointer, handle: bigint, opacity: number): void;
  _mizzle_set_visible(engine: Pointer, handle: bigint, isVisible: boolean): void;
  _mizzle_set_group(engine: Pointer, handle: bigint, group: number): void;
  _mizzle_set_speed(engine: Pointer, handle: bigint, speed: number): void;
  _mizzle_skip_instance(engine: Pointer, handle: bigint, seconds: number): void;
  _mizzle_age_of(engine: Pointer, handle: bigint): number;
  _mizzle_seed_of(engine: Pointer, handle: bigint): bigint;
  _mizzle_set_duration(engine: Pointer, handle: bigint, seconds: number): void;
  _mizzle_set_instance_seed(engine: Pointer, handle: bigint, seed: bigint): void;
  _mizzle_set_param_number(engine: Pointer, handle: bigint, name: Pointer, value: number): Flag;
  _mizzle_set_param_vector(engine: Pointer, handle: bigint, name: Pointer, value: Pointer): Flag;
  _mizzle_set_param_bool(engine: Pointer, handle: bigint, name: Pointer, value: boolean): Flag;
  _mizzle_set_param_text(engine: Pointer, handle: bigint, name: Pointer, value: Pointer): Flag;
  _mizzle_reset_params(engine: Pointer, handle: bigint): void;
  _mizzle_set_state(engine: Pointer, handle: bigint, name: Pointer, value: number): Flag;
  _mizzle_preload(engine: Pointer, name: Pointer): Flag;
  _mizzle_preload_start(engine: Pointer, name: Pointer): Pointer;
  _mizzle_preload_run(preload: Pointer): void;
  _mizzle_preload_finish(engine: Pointer, preload: Pointer): Flag;
  _mizzle_unload(engine: Pointer, name: Pointer): void;
  _mizzle_list_effects(engine: Pointer, index: number): Pointer;
  _mizzle_list_weathers(engine: Pointer, index: number): Pointer;
  _mizzle_list_climates(engine: Pointer, index: number): Pointer;
  _mizzle_list_ids(engine: Pointer, index: number): Pointer;
  _mizzle_name_of(engine: Pointer, id: number): Pointer;
  _mizzle_weather(engine: Pointer): Pointer;
  _mizzle_info(engine: Pointer, name: Pointer): Pointer;
  _mizzle_list_params(engine: Pointer, effect: Pointer, index: number): Pointer;
  _mizzle_param_of(engine: Pointer, handle: bigint, name: Pointer): Pointer;
  _mizzle_set_wind(engine: Pointer, wind: Pointer): void;
  _mizzle_reset_wind(engine: Pointer): void;
  _mizzle_wind(result: Pointer, engine: Pointer): void;
  _mizzle_set_ground(engine: Pointer, ground: Pointer): Flag;
  _mizzle_set_ground_gat(engine: Pointer, bytes: Pointer, size: number): Flag;
  _mizzle_set_cover(engine: Pointer, cover: Pointer): Flag;
  _mizzle_update_ground(
    engine: Pointer,
    column: number,
    row: number,
    columns: number,
    rows: number,
    block: Pointer,
  ): Flag;
  _mizzle_update_cover(
    engine: Pointer,
    column: number,
    row: number,
    columns: number,
    rows: number,
    block: Pointer,
  ): Flag;
  _mizzle_ground_at(result: Pointer, engine: Pointer, point: Pointer): void;
  _mizzle_cover_at(result: Pointer, engine: Pointer, point: Pointer): void;
  _mizzle_shift_origin(engine: Pointer, newOrigin: Pointer): void;
  _mizzle_set_sun(engine: Pointer, direction: Pointer, light: Pointer): void;
  _mizzle_set_map(engine: Pointer, map: Pointer): Flag;
  _mizzle_draw(engine: Pointer, view: Pointer): Pointer;
  _mizzle_draw_part(engine: Pointer, view: Pointer, part: Pointer): Pointer;
  _mizzle_forget_textures(engine: Pointer): void;
  _mizzle_draw_pixels(engine: Pointer, view: Pointer, part: Pointer): Pointer;
  _mizzle_gl_new(loader: Pointer, options: Pointer): Pointer;
  _mizzle_gl_draw(gl: Pointer, engine: Pointer, view: Pointer): Flag;
  _mizzle_gl_draw_part(gl: Pointer, engine: Pointer, view: Pointer, part: Pointer): Flag;
  _mizzle_gl_set_depth(gl: Pointer, texture: number): void;
  _mizzle_gl_set_picture(gl: Pointer, texture: number): void;
  _mizzle_gl_set_depth_copying(gl: Pointer, on: boolean): void;
  _mizzle_gl_set_flipped(gl: Pointer, isFlipped: boolean): void;
  _mizzle_gl_set_scissoring(gl: Pointer, on: boolean): void;
  _mizzle_gl_set_encoding(gl: Pointer, encoding: number): void;
  _mizzle_gl_set_log_depth(gl: Pointer, farPlane: number): void;
  _mizzle_gl_shaders_pending(gl: Pointer): number;
  _mizzle_gl_free(gl: Pointer): void;
  _mizzle_event(engine: Pointer, index: number): Pointer;
  _mizzle_event_number(engine: Pointer, index: number, path: Pointer, otherwise: number): number;
  _mizzle_event_vector(result: Pointer, engine: Pointer, index: number, path: Pointer, otherwise: Pointer): void;
  _mizzle_event_color(result: Pointer, engine: Pointer, index: number, path: Pointer, otherwise: Pointer): void;
  _mizzle_event_text(engine: Pointer, index: number, path: Pointer): Pointer;
  _mizzle_event_json(engine: Pointer, index: number): Pointer;
  _mizzle_signal(engine: Pointer, name: Pointer): number;
  _mizzle_signal_of(engine: Pointer, handle: bigint, name: Pointer): number;
  _mizzle_next_diagnostic(engine: Pointer): Pointer;
  _mizzle_problem(engine: Pointer, index: number): Pointer;
  _mizzle_stats(engine: Pointer, index: number): Pointer;
  _mizzle_add_scenery(engine: Pointer, scenery: Pointer): bigint;
  _mizzle_set_shape(engine: Pointer, handle: bigint, shape: Pointer): Flag;
  _mizzle_remove_scenery(engine: Pointer, id: bigint): Flag;
  _mizzle_prepare_scenery(engine: Pointer, focus: Pointer): void;
  _mizzle_is_scenery_ready(engine: Pointer): Flag;
  _mizzle_surface_below(result: Pointer, engine: Pointer, point: Pointer): void;
  _mizzle_indoors(engine: Pointer, point: Pointer): number;
  _mizzle_find_lights(engine: Pointer, view: Pointer, most: number): number;
  _mizzle_light(engine: Pointer, index: number): Pointer;
  _mizzle_set_sound(engine: Pointer, on: boolean): void;
  _mizzle_set_listener(engine: Pointer, pos: Pointer, right: Pointer): void;
  _mizzle_sound(engine: Pointer, index: number): Pointer;
  _mizzle_set_world_time(engine: Pointer, seconds: number): void;
  _mizzle_world_time(engine: Pointer): number;
  _mizzle_set_day_length(engine: Pointer, seconds: number): void;
  _mizzle_hold_hour(engine: Pointer, hour: number): void;
  _mizzle_hour(engine: Pointer): number;
  _mizzle_day(engine: Pointer): number;
  _mizzle_synchronize(engine: Pointer, seed: bigint, time: number, began: number): void;
  _mizzle_environment(engine: Pointer): Pointer;
  _mizzle_forecast(engine: Pointer, climate: Pointer, seed: bigint, time: number): Pointer;
  _mizzle_weather_weight(engine: Pointer, index: number): Pointer;
  _mizzle_add_zone(engine: Pointer, zone: Pointer, fade: number): bigint;
  _mizzle_move_zone(engine: Pointer, id: bigint, pos: Pointer): Flag;
  _mizzle_remove_zone(engine: Pointer, id: bigint, fade: number): Flag;
}
