//! Layers, and sorting among effects.

use glam::Vec3;
use mizzle::Engine;

use crate::support::pictures::{assert_color, centre};
use crate::support::screen::every_way;
use crate::support::*;

fn playing(files: &[(&str, &str)]) -> Engine {
    let mut engine = engine(files);
    files.iter().for_each(|(name, _)| _ = engine.play(name).unwrap());
    engine.update(0);
    engine
}

#[test]
fn an_emitters_layer_replaces_its_effects() {
    let emitter = |name: &str, options: &str| {
        format!("e:emitter('{name}', {{ burst = 1, {options} }}, function(p) quad {{ pos = p.origin }} end)")
    };
    let a = effect(
        "layer = 1",
        &[emitter("over", "layer = 5"), emitter("own", ""), emitter("under", "layer = -5")].concat(),
    );
    let b = effect(
        "",
        &[emitter("plain", ""), emitter("raised", "layer = 1"), emitter("smoke", "layer = 1, sort = 'scene'")].concat(),
    );
    let order: Vec<String> = seen(&mut playing(&[("a", &a), ("b", &b)])).into_iter().map(|seen| seen.emitter).collect();
    assert_eq!(order, ["under", "plain", "smoke", "own", "raised", "over"]);
}

#[test]
fn smoke_from_two_effects_overlaps_rightly_from_both_sides() {
    let puffs = [
        "quad { pos = at, size = 3, color = COLOR }",
        "quad { pos = at, size = 3, texture = texture(function() return COLOR end) }",
        "quad { segments = 2, pos = function(uv) return at + vec2(uv.x - 0.5, uv.y - 0.5) end, color = COLOR }",
    ];
    for (red, blue) in [(0, 0), (0, 1), (1, 2), (2, 0)] {
        let smoke = |puff: usize, color: &str, first: f32| {
            let function = format!(
                "function(p) local at, COLOR = vec3(0, 1.7, {first} + 2 * p.index), '{color}' {} end",
                puffs[puff]
            );
            effect("", &format!("e:emitter('smoke', {{ burst = 2, sort = 'scene' }}, {function})"))
        };
        let mut engine = playing(&[("red", &smoke(red, "#f00", -1.0)), ("blue", &smoke(blue, "#00f", 0.0))]);
        for (side, order, color) in
            [(8.0, ["red", "blue", "red", "blue"], [0, 0, 255]), (-8.0, ["blue", "red", "blue", "red"], [255, 0, 0])]
        {
            let view = camera(Vec3::new(0.0, 1.7, side), Vec3::Y * 1.7);
            assert_eq!(seen_in(&mut engine, &view).iter().map(|seen| &seen.effect).collect::<Vec<_>>(), order);
            every_way(&mut engine, &view).iter().for_each(|picture| assert_color(centre(picture), color));
        }
    }
}

#[test]
fn the_nearer_instance_is_on_top_whatever_its_name_or_its_way_of_drawing() {
    let quad = "quad { pos = fx.origin + vec3(0, 1.7, 0), size = 3, color = COLOR }";
    let ways = [
        format!("e:emitter('a', {{ burst = 1 }}, function(p, fx) {quad} end)"),
        format!("e:emitter('a', {{ burst = 1, sort = true }}, function(p, fx) {quad} end)"),
        format!("e:emitter('a', {{ burst = 1, sort = 'scene' }}, function(p, fx) {quad} end)"),
        format!("function e.draw(fx) {quad} end"),
        format!("local PAINT = texture(function() return COLOR end) function e.draw(fx) {quad} end")
            .replace("color = COLOR", "texture = PAINT"),
    ];
    for (red, blue) in [(0, 0), (0, 1), (0, 2), (2, 3), (3, 4), (1, 4)] {
        let script = |way: usize, color| effect("", &ways[way].replace("COLOR", color));
        let mut engine = engine(&[("red", &script(red, "'#f00'")), ("blue", &script(blue, "'#00f'"))]);
        for (name, z) in [("red", 1.0), ("red", -1.0), ("blue", 0.0), ("blue", -2.0)] {
            let handle = engine.play(name).unwrap();
            engine.instance(handle).set_origin(Vec3::Z * z);
        }
        engine.update(0);
        for (side, order, color) in
            [(8.0, ["blue", "red", "blue", "red"], [255, 0, 0]), (-8.0, ["red", "blue", "red", "blue"], [0, 0, 255])]
        {
            let view = camera(Vec3::new(0.0, 1.7, side), Vec3::Y * 1.7);
            assert_eq!(seen_in(&mut engine, &view).iter().map(|seen| &seen.effect).collect::<Vec<_>>(), order);
            every_way(&mut engine, &view).iter().for_each(|picture| assert_color(centre(picture), color));
        }
    }
}

#[test]
fn a_campfire_covers_the_portal_behind_it_and_rain_covers_both() {
    let mut engine = weather("rain");
    for (name, z) in [("campfire", 4.0), ("portal", -1.0)] {
        let handle = engine.play(name).unwrap();
        engine.instance(handle).set_origin(Vec3::Z * z);
    }
    run(&mut engine, 2.0, 10.0);
    let seen = seen_in(&mut engine, &camera(Vec3::new(0.0, 1.0, 8.0), Vec3::Y));
    let last_of = |effect: &str| seen.iter().rposition(|seen| seen.effect == effect).unwrap();
    let first_flame = seen.iter().position(|seen| matches!(&*seen.emitter, "flames" | "smoke")).unwrap();
    assert!(last_of("portal") < first_flame && last_of("campfire") < last_of("rain"));
}

#[test]
fn a_crowd_takes_few_draws_and_its_nearest_is_still_on_top() {
    let two =
        "for _, name in { 'a', 'b' } do e:emitter(name, { burst = 1 }, function(p) quad { pos = p.origin } end) end";
    let mut engine = engine(&[("a", &effect("", two)), ("z", &effect("", two))]);
    for number in 0..600 {
        let handle = engine.play(["a", "z"][number % 2]).unwrap();
        engine.instance(handle).set_origin(Vec3::NEG_Z * if number == 0 { -4.0 } else { 0.1 * number as f32 });
    }
    engine.update(0);
    let seen = seen(&mut engine);
    assert_eq!((seen.len(), &*seen[1199].effect, seen[1198].pos.z), (1200, "a", 4.0));
    assert!((8..=4 + 48).contains(&engine.stats().map(|stats| stats.draw_calls).sum::<usize>()));
}
