//! The reload rules, through real files and the real watcher.

use std::fs;
use std::io::Write;

use glam::Vec3;
use mizzle::{Engine, Handle, Severity, View};

use crate::support::folder::{Folder, plain_png, wait_until};
use crate::support::pictures::{centre, lit_pixels};
use crate::support::screen::Screen;
use crate::support::*;

fn playing(source: &str) -> (Folder, Engine, Handle) {
    let folder = Folder::new(&[("test", source)]);
    let mut engine = folder.watching();
    let handle = engine.play("test").unwrap();
    run(&mut engine, 1.0, 10.0);
    (folder, engine, handle)
}

/// Ten a second, each at (age, height).
fn dots(height: impl std::fmt::Display) -> String {
    effect(
        "",
        &format!(
            "e:emitter('dots', {{ rate = 10, life = 5 }}, function(p) quad {{ pos = vec2(p.age, {height}) }} end)"
        ),
    )
}

fn heights(engine: &mut Engine) -> Vec<f32> {
    positions(engine).iter().map(|pos| pos.y).collect()
}

#[track_caller]
fn wait_for_height(engine: &mut Engine, wanted: f32, meanwhile: f32) {
    wait_until("the save is loaded", || {
        engine.update(0);
        let now = heights(engine);
        assert!(now == [wanted; 10] || now == [meanwhile; 10], "{now:?}");
        now[0] == wanted
    });
}

#[test]
fn every_instance_keeps_its_particles_and_takes_the_new_function() {
    let (folder, mut engine, _) = playing(&dots(1));
    (0..2).for_each(|_| _ = engine.play("test").unwrap());
    run(&mut engine, 0.5, 10.0);
    let before = positions(&mut engine);
    folder.save(&mut engine, "test", dots(2));
    assert_eq!(before.len(), 25);
    assert_eq!(positions(&mut engine), before.iter().map(|pos| pos.with_y(2.0)).collect::<Vec<_>>());
}

#[test]
fn every_way_of_saving_loads_and_editors_own_files_are_ignored() {
    let (folder, mut engine, _) = playing(&dots(1));
    let path = folder.path("test");
    for litter in ["effects/.test.lua.swp", "effects/test.lua~", "effects/.#test.lua", "effects/test.lua.bak"] {
        folder.write(litter, "not Lua");
    }
    folder.write("effects/test.lua.tmp", dots(2));
    fs::rename(folder.path("effects/test.lua.tmp"), &path).unwrap();
    wait_for_height(&mut engine, 2.0, 1.0);

    let wait_for_error = |engine: &mut Engine| {
        wait_until("the half-done save is seen", || {
            engine.update(0);
            engine.problems().next().is_some()
        });
    };
    fs::remove_file(&path).unwrap();
    wait_for_error(&mut engine);
    folder.write("test", dots(3));
    wait_for_height(&mut engine, 3.0, 2.0);

    let (mut file, text) = (fs::File::create(&path).unwrap(), dots(4));
    wait_for_error(&mut engine);
    for half in text.as_bytes().chunks(text.len() / 2 + 1) {
        assert_eq!(heights(&mut engine), [3.0; 10]);
        file.write_all(half).unwrap();
    }
    wait_for_height(&mut engine, 4.0, 3.0);
    assert_quiet(&engine);
    assert_eq!(engine.effects().filter(|name| name.contains("test")).count(), 1);
}

#[test]
fn a_failed_load_keeps_the_last_good_version_until_the_next_good_save() {
    let (folder, mut engine, _) = playing(&dots(1));
    for broken in [dots("1 +"), dots("p.agee"), "while true do end".into()] {
        folder.save(&mut engine, "test", broken);
        assert_eq!(assert_told(&mut engine, "effects/test.lua:").severity, Severity::Error);
        assert_eq!((heights(&mut engine), engine.problems().count()), (vec![1.0; 10], 1));
    }
    folder.save(&mut engine, "test", dots(2));
    assert_eq!(heights(&mut engine), [2.0; 10]);
    assert_quiet(&engine);
}

#[test]
fn a_file_that_was_broken_at_the_start_plays_when_fixed_and_a_new_one_is_listed() {
    let (folder, mut engine, _) = playing("oops");
    folder.save(&mut engine, "test", dots(1));
    run(&mut engine, 1.0, 10.0);
    assert_eq!(heights(&mut engine), [1.0; 10]);
    folder.save(&mut engine, "town/fresh", dots(1));
    assert!(engine.effects().any(|name| name == "town/fresh"));
}

#[test]
fn rate_and_life_affect_later_spawns_and_bursts_do_not_repeat() {
    let script = |options| {
        effect(
            "",
            &format!("e:emitter('dots', {{ burst = 3, {options} }}, function(p) quad {{ pos = vec2(0, p.life) }} end)"),
        )
    };
    let (folder, mut engine, _) = playing(&script("rate = 2, life = 5"));
    folder.save(&mut engine, "test", script("rate = 4, life = 7"));
    run(&mut engine, 1.0, 10.0);
    assert_eq!(heights(&mut engine), [5.0, 5.0, 5.0, 5.0, 5.0, 7.0, 7.0, 7.0, 7.0]);
}

#[test]
fn emitters_match_by_name_and_a_new_prewarmed_one_starts_full() {
    let script = |names: [&str; 2]| {
        let emitter = |name| {
            format!(
                "e:emitter('{name}', {{ rate = 10, life = 3, prewarm = {} }}, function(p) quad {{ pos = p.origin }} end)",
                name == "new"
            )
        };
        effect("", &names.map(emitter).join("\n"))
    };
    let (folder, mut engine, _) = playing(&script(["kept", "old"]));
    folder.save(&mut engine, "test", script(["new", "kept"]));
    engine.update(0);
    assert_eq!(["kept", "old", "new"].map(|name| seen_of(&mut engine, name).len()), [10, 0, 30]);
}

#[test]
fn attrs_match_by_name_and_type() {
    let script = |attrs, pos| {
        let init = "function e.init(fx) if fx.time == 0 then fx:emit('dot', { kept = 5, retyped = 6 }) end end";
        effect(
            "",
            &format!(
                "{init} e:emitter('dot', {{ life = 9, attrs = {{ {attrs} }} }}, function(p) quad {{ pos = {pos} }} end)"
            ),
        )
    };
    let (folder, mut engine, _) = playing(&script("kept = 0, retyped = 0", "vec2(p.kept, p.retyped)"));
    folder.save(
        &mut engine,
        "test",
        script("added = 1, kept = 0, retyped = vec3(2, 2, 2)", "vec3(p.kept, p.retyped.x, p.added)"),
    );
    assert_eq!(positions(&mut engine), [Vec3::new(5.0, 2.0, 1.0)]);
}

#[test]
fn init_reruns_muted_and_old_state_overwrites_it_even_when_cyclic() {
    let script = |start: u32| {
        effect(
            "",
            &format!(
                "function e.init(fx)
                   local ring = {{ n = {start} }}
                   ring.next = ring
                   fx.state.ring, fx.state.helper, fx.state.only_{start} = ring, function() return {start} end, {start}
                   fx:event('born') fx:emit('dot')
                 end
                 function e.draw(fx) quad {{ pos = vec3(fx.state.ring.next.next.n, fx.state.helper(), fx.state.only_2 or 0) }} end
                 e:emitter('dot', {{ life = 9 }}, function() end)"
            ),
        )
    };
    let (folder, mut engine, _) = playing(&script(1));
    folder.save(&mut engine, "test", script(2));
    assert!(engine.events().is_empty() && run(&mut engine, 0.1, 10.0).is_empty());
    assert_eq!((positions(&mut engine), particles(&engine)), (vec![Vec3::new(1.0, 2.0, 2.0)], 1));
}

#[test]
fn params_that_the_host_set_stay_if_still_valid() {
    let script = |default: u32, most: u32| {
        let params =
            format!("params = {{ x = {default}, y = {{ default = {default}, max = {most} }}, z = {default} }}");
        effect(&params, "function e.draw(fx) quad { pos = vec3(fx.params.x, fx.params.y, fx.params.z) } end")
    };
    let (folder, mut engine, handle) = playing(&script(1, 9));
    engine.instance(handle).set_param("x", 8).unwrap().set_param("y", 8).unwrap();
    folder.save(&mut engine, "test", script(2, 5));
    assert_eq!(positions(&mut engine), [Vec3::new(8.0, 2.0, 2.0)]);
}

#[test]
fn editing_a_module_reloads_its_users() {
    let folder = Folder::new(&[("lib/outer", "return require 'lib/inner'"), ("lib/inner", "return 1")]);
    folder.write("test", "local height = require 'lib/outer' ".to_owned() + &dots("height"));
    let mut engine = folder.watching();
    engine.play("test").unwrap();
    run(&mut engine, 1.0, 10.0);
    folder.save(&mut engine, "lib/inner", "return 2");
    assert_eq!(heights(&mut engine), [2.0; 10]);
}

#[test]
fn editing_a_texture_swaps_its_pixels_and_a_broken_one_keeps_the_last() {
    let (folder, mut engine, _) = playing(&effect("", "function e.draw() fill { texture = texture 'paint.png' } end"));
    let (mut screen, view) = (Screen::new(), View::flat([8, 8]));
    engine.set_flash_limit(false);
    for (file, wanted) in
        [(plain_png([255, 0, 0, 255]), [255, 0, 0]), (plain_png([0, 0, 255, 255]), [0, 0, 255]), (vec![1], [0, 0, 255])]
    {
        folder.save(&mut engine, "assets/paint.png", file);
        assert_eq!(centre(&screen.shoot(&mut engine, &view)), wanted);
    }
    assert_eq!(engine.problems().count(), 1);
}

#[test]
fn editing_pack_toml_retunes_the_weather_and_a_broken_one_changes_nothing() {
    let manifest = |wind, x| {
        format!("[weather.mine]\nwind = [{wind}, 0, 0]\nlayers = [{{ effect = 'test', params = {{ x = {x} }} }}]")
    };
    let script =
        effect("params = { x = 0 }", "function e.draw(fx) quad { pos = vec3(fx.params.x, fx.wind.x, fx.time) } end");
    let folder = Folder::new(&[("test", &script), ("effects/pack.toml", &manifest(1, "2"))]);
    let mut engine = folder.watching();
    engine.set_weather("mine", 0).unwrap();
    run(&mut engine, 1.0, 10.0);
    for text in [manifest(3, "4"), manifest(5, "}"), manifest(5, "'wide'")] {
        folder.save(&mut engine, "effects/pack.toml", text);
        assert_eq!(positions(&mut engine), [Vec3::new(4.0, 3.0, 1.0)]);
    }
}

#[test]
fn a_runtime_error_stops_one_instance_until_the_next_save() {
    let script = "function e.update(fx) assert(fx.scale == 1, 'too big') end function e.draw(fx) quad { pos = vec2(0, fx.scale) } end";
    let (folder, mut engine, _) = playing(&effect("", script));
    let big = engine.play("test").unwrap();
    engine.instance(big).set_scale(2.0);
    run(&mut engine, 1.0, 10.0);
    assert_told(&mut engine, "effects/test.lua:2: too big");
    assert_eq!(heights(&mut engine), [1.0]);
    folder.save(&mut engine, "test", effect("", &script.replace("==", ">=")));
    assert_eq!(heights(&mut engine), [1.0, 2.0]);
}

#[test]
fn endless_particles_outlive_an_error_that_is_made_and_fixed_while_editing() {
    let script = |update: &str| {
        let stone = "e:emitter('stone', { burst = 1, life = math.huge }, function() quad { pos = vec2(0, 1) } end)";
        effect("", &format!("{stone} function e.update() {update} end"))
    };
    let (folder, mut engine, _) = playing(&script(""));
    for update in ["error('oops')", ""] {
        folder.save(&mut engine, "test", script(update));
        run(&mut engine, 1.0, 10.0);
        assert_eq!(heights(&mut engine), [1.0]);
    }
}

#[test]
fn a_pack_folder_can_be_deleted_and_put_back() {
    let (folder, mut engine, _) = playing(&dots(1));
    let reloads = engine.reloads();
    fs::remove_dir_all(folder.root()).unwrap();
    wait_until("the loss is seen", || {
        engine.update(0);
        engine.reloads() > reloads
    });
    for height in [2.0, 3.0] {
        folder.write("test", dots(height));
        wait_for_height(&mut engine, height, height - 1.0);
    }
}

#[test]
fn a_changed_number_compiles_no_shader_and_the_cpu_stands_in_for_a_changed_formula() {
    let (folder, mut engine, _) = playing(&dots(1));
    let (mut screen, view) = (Screen::with(|options| options.wait_for_shaders = false), looking_at(Vec3::ZERO));
    let mut show = |engine: &mut Engine| {
        let first = screen.shoot(engine, &view);
        assert!(lit_pixels(&first) > 0);
        wait_until("the shader is ready", || {
            pictures::assert_alike("stand-in", &first, &screen.shoot(engine, &view), 0.01);
            screen.renderer.stats().shaders_pending == 0
        });
        (first, screen.renderer.stats().shaders_compiled)
    };
    let (first, compiled) = show(&mut engine);
    for number in [0.0, 2.5] {
        folder.save(&mut engine, "test", dots(number));
        let (picture, now) = show(&mut engine);
        assert!(picture != first && now == compiled);
    }
    folder.save(&mut engine, "test", dots("math.sin(p.age)"));
    assert_eq!(show(&mut engine).1, compiled + 1);
}
