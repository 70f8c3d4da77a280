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
