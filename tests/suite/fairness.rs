//! A greedy effect is held to its share of every pool, and is the one that is named.

use std::time::Duration;

use glam::Vec3;
use mizzle::{Engine, Handle, Limits, Pack, PixelMesh};

use crate::support::clock::TestClock;
use crate::support::folder::{Folder, plain_png};
use crate::support::*;

const NEIGHBOUR: &str = "function e.draw() quad { pos = vec3(0, 1, 0), texture = texture 'dot.png' } end";

/// Plays `greedy` and then `neighbour`.
fn pair(greedy: &str, limits: Limits) -> Engine {
    let (greedy, neighbour) = (effect("", greedy), effect("", NEIGHBOUR));
    let mut engine = Engine::new(pack(&[("greedy", &greedy), ("neighbour", &neighbour)]), limits);
    engine.play("greedy").unwrap();
    engine.play("neighbour").unwrap();
    engine.update(0);
    engine
}

#[track_caller]
fn assert_only_greedy_is_named(engine: &mut Engine, limit: &str) {
    let told = engine.take_diagnostics();
    assert!(told.iter().any(|told| told.message.contains(limit)), "{told:#?}");
    assert!(told.iter().all(|told| told.file.contains("greedy")), "{told:#?}");
}

fn counts(engine: &mut Engine) -> [usize; 2] {
    let drawn = seen(engine);
    ["greedy", "neighbour"].map(|name| drawn.iter().filter(|seen| seen.effect == name).count())
}

#[test]
fn what_covers_the_view_too_many_times_is_thinned() {
    for body in [
        "function e.draw() for _ = 1, 2000 do quad { pos = vec3(0, 0, 0), size = 50 } end end",
        "e:emitter('big', { burst = 2000, life = 9 }, function(p) quad { pos = p.origin, size = 50 } end)",
        "e:emitter('big', { burst = 1900000, life = 9 }, function(p) for _ = 1, 4 do quad { pos = p.origin, size = 50 } end end)",
        "e:emitter('big', { burst = 2000, life = 9 }, function(p)
           line { from = vec3(-50, 0, 0), to = vec3(50, 0, 0), width = 50 } end)",
    ] {
        let mut limits = limits();
        limits.overdraw = Limits::default().overdraw;
        let mut engine = pair(body, limits);
        let [greedy, neighbour] = counts(&mut engine);
        assert!((64..=320).contains(&greedy) && neighbour == 1, "{body}: {greedy}");
        assert_only_greedy_is_named(&mut engine, "`overdraw`");
    }
}

#[test]
fn the_bundled_effects_need_under_half_of_the_overdraw_limit() {
    let names: Vec<String> = engine(&[]).effects().map(Into::into).collect();
    for name in names {
        let mut limits = limits();
        limits.overdraw = Limits::default().overdraw / 2;
        let mut engine = Engine::new(Pack::builtin(), limits);
        engine.play(&name).unwrap();
        for _ in 0..40 {
            engine.update(0.1);
            engine.frame(&camera(Vec3::new(0.0, 1.2, 1.5), Vec3::Y));
        }
        assert_quiet(&engine);
    }
}

#[test]
fn primitives_drawn_directly_are_shared() {
    let mut limits = limits();
    limits.direct_primitives = 1000;
    let mut engine =
        pair("function e.draw() for _ = 1, 1000 do quad { pos = vec3(0, 0, 0), size = 0.1 } end end", limits);
    assert_eq!(counts(&mut engine), [999, 1]);
    assert_only_greedy_is_named(&mut engine, "`direct_primitives`");
}

#[test]
fn children_are_shared() {
    let greedy = effect("", "function e.update(fx) for _ = 1, 100 do fx:play('idle') end end");
    let mut limits = limits();
    limits.instances = 400;
    let mut engine = Engine::new(pack(&[("greedy", &greedy), ("idle", &effect("", ""))]), limits);
    engine.play("greedy").unwrap();
    run(&mut engine, 1.0, 60.0);
    engine.play("fireball").unwrap();
    let explodes = |_| {
        engine.update(0.05);
        engine.stats().any(|stats| stats.effect == "explosion" && stats.particles > 0)
    };
    assert!((0..60).any(explodes));
    assert_only_greedy_is_named(&mut engine, "`instances`");
}

#[test]
fn texture_memory_is_shared() {
    let greedy = "function e.draw() for i = 1, 100 do
                    quad { pos = vec3(0, 0, 0), texture = texture('noise.png', { key = vec3(i / 255, 0, 0) }) } end end";
    let mut limits = limits();
    limits.texture_memory = 4 << 20;
    let mut engine = pair(greedy, limits);
    assert!(
        seen(&mut engine).iter().any(|seen| seen.effect == "neighbour" && seen.texture.as_deref() == Some("dot.png"))
    );
    assert_only_greedy_is_named(&mut engine, "`texture_memory`");
}

#[test]
fn all_scripts_together_keep_to_a_total_of_memory() {
    let hog = effect("", "function e.init(fx) fx.state.hoard = table.create(500000, 1) end");
    let names: Vec<String> = (0..20).map(|number| format!("greedy{number}")).collect();
    let neighbour = effect("", NEIGHBOUR);
    let files: Vec<_> = names.iter().map(|name| (&**name, &*hog)).chain([("neighbour", &*neighbour)]).collect();
    let mut limits = limits();
    limits.total_script_memory = 32 << 20;
    let mut engine = Engine::new(pack(&files), limits);
    let before = allocations::held();
    names.iter().for_each(|name| _ = engine.play(name).unwrap());
    engine.play("neighbour").unwrap();
    run(&mut engine, 0.5, 60.0);
    assert!(allocations::held() - before < 48 << 20, "{}", allocations::held() - before);
    assert_eq!(counts(&mut engine)[1], 1);
    assert_only_greedy_is_named(&mut engine, "`total_script_memory`");
}

#[test]
fn the_buffers_of_a_huge_frame_are_given_back() {
    let (mut engine, handle) = play(
        "",
        "e:emitter('dots', { burst = 200000, life = 9 }, function(p) quad { pos = vec3(random(-1, 1), 1, 0), size = 0.01 } end)",
    );
    let (view, mut pixels) = (looking_at(Vec3::ZERO), PixelMesh::default());
    engine.update(0);
    let before = allocations::held();
    engine.frame(&view).tessellate_in_pixels(&mut pixels);
    let peak = allocations::held() - before;
    engine.instance(handle).kill();
    for _ in 0..2000 {
        engine.update(0.01);
        engine.frame(&view).tessellate_in_pixels(&mut pixels);
    }
    // Each of four lists may keep 8 MiB.
    let left = allocations::held() - before;
    assert!(peak > 90 << 20 && left < 33 << 20, "{left} of {peak}");
}

#[test]
fn a_reload_of_many_stuck_effects_keeps_to_the_total() {
    let user = format!("require 'lib/shared'\n{}", effect("", ""));
    let names: Vec<String> = (0..40).map(|number| format!("user{number}")).collect();
    let files: Vec<_> = names.iter().map(|name| (&**name, &*user)).chain([("lib/shared", "return {}")]).collect();
    let (folder, clock) = (Folder::new(&files), TestClock::new(Duration::from_micros(100)));
    let pack = Pack::empty().overlay_dir(folder.root()).unwrap();
    let mut engine = Engine::new(pack, Limits::default()).with_clock(clock.reader());
    names.iter().for_each(|name| _ = engine.play(name).unwrap());
    engine.update(0);
    folder.write("lib/shared", "while true do end");
    assert!(clock.time(|| engine.reload()) < Duration::from_secs(1));
    assert!(engine.problems().count() > 0);
}

#[test]
fn decoding_textures_counts_towards_the_deadline() {
    let script = effect("", "for i = 1, 100 do texture('own.png', { key = vec3(i / 255, 0, 0) }) end");
    let files = [("effects/test.lua", script.into_bytes()), ("assets/own.png", plain_png([255; 4]))];
    let clock = TestClock::new(Duration::from_millis(30));
    let mut engine = Engine::new(Pack::empty().overlay_memory(files), Limits::default()).with_clock(clock.reader());
    // Each texture takes two readings of the clock, so all of them would take 6 seconds.
    let taken = clock.time(|| _ = engine.play("test"));
    assert!(taken < Duration::from_secs(3), "{taken:?}");
    assert_told(&mut engine, "`deadline`");
}

#[test]
fn one_call_ends_everything() {
    let mut engine = weather("storm");
    let handles = ["campfire", "fireball"].map(|name| engine.play(name).unwrap());
    run(&mut engine, 0.5, 10.0);
    engine.kill_all();
    assert!(handles.into_iter().chain([Handle::WEATHER]).all(|handle| !engine.is_playing(handle)));
    engine.update(0.1);
    assert!(seen(&mut engine).is_empty() && engine.weather().is_none() && particles(&engine) == 0);
}
