//! What the script API means.

use glam::Vec3;
use mizzle::{ErrorKind, Primitives, Severity, Value};
use serde_json::json;

use crate::support::*;

fn dumped(draw: &str) -> serde_json::Value {
    let mut engine = started(&format!("function e.draw(fx) {draw} end"));
    let frame = engine.frame(&looking_at(Vec3::ZERO));
    assert_quiet(&engine);
    serde_json::to_value(frame.evaluate(&mut Primitives::default()).collect::<Vec<_>>()).unwrap()
}

#[test]
fn primitives_have_their_defaults() {
    let common = json!({
        "effect": "test", "emitter": null, "index": null, "space": "world", "blend": "alpha", "color": [1.0, 1.0, 1.0],
        "alpha": 1.0, "texture": null, "frame": 0, "depth_test": true, "lit": true, "fog": true, "soft": 0.0,
    });
    for (call, own) in [
        (
            "quad { pos = vec2(1, 2) }",
            json!({
                "kind": "quad", "pos": [1.0, 2.0, 0.0], "size": [1.0, 1.0], "rotation": 0.0, "facing": "camera",
                "up": null, "pivot": [0.5, 0.5], "uv": [[0.0, 0.0], [1.0, 1.0]],
            }),
        ),
        (
            "line { from = vec3(0, 0, 0), to = vec3(1, 2, 3), alpha = 0.5, color = '#ff0000' }",
            json!({
                "kind": "line", "from": [0.0, 0.0, 0.0], "to": [1.0, 2.0, 3.0], "pixels": 1.0, "width_to": 1.0,
                "alpha": 0.5, "alpha_to": 0.5, "color": [1.0, 0.0, 0.0], "color_to": [1.0, 0.0, 0.0],
                "before": null, "after": null,
            }),
        ),
        (
            "fill {}",
            json!({
                "kind": "fill", "tile": null, "offset": [0.0, 0.0],
                "space": "screen", "depth_test": false, "lit": false, "fog": false,
            }),
        ),
    ] {
        let mut wanted = common.clone();
        wanted.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        assert_eq!(dumped(call), json!([wanted]));
    }
}

#[test]
fn a_frame_is_floored_and_wraps() {
    let sheet = "texture('petals.png', { columns = 2, rows = 2 })";
    for (frame, wanted) in [(1.9, 1), (6.0, 2), (-0.5, 3)] {
        assert_eq!(dumped(&format!("fill {{ texture = {sheet}, frame = {frame} }}"))[0]["frame"], wanted);
    }
}

#[test]
fn the_order_is_space_then_layer_then_name_then_emitter_then_call_then_age() {
    let at = |x: &str| format!("quad {{ pos = vec2({x}, 0) }} ");
    let draw = |calls: &str| format!("function e.draw() {calls} end ");
    let emitter = |name, calls: &str| format!("e:emitter('{name}', {{ burst = 2 }}, function(p) {calls} end) ");
    let busy = draw(&("quad { pos = vec2(9, 0), space = 'screen' }".to_owned() + &at("7")))
        + &emitter("z", &(at("1 + p.index") + &at("3 + p.index")))
        + &emitter("a", &at("5 + p.index"));
    let mut engine = engine(&[
        ("a_top", &effect("layer = 1", &draw(&at("8")))),
        ("c_busy", &effect("", &busy)),
        ("b_first", &effect("", &draw(&at("0")))),
    ]);
    ["a_top", "c_busy", "b_first"].into_iter().for_each(|name| _ = engine.play(name).unwrap());
    engine.update(0);
    assert_eq!(positions(&mut engine), (0..10).map(|x| Vec3::X * x as f32).collect::<Vec<_>>());
}

#[test]
fn a_sorted_emitter_draws_far_to_near_and_ties_never_flicker() {
    let mut engine = started(
        "function e.init(fx) for _, z in ipairs { 2, 1, 1 } do fx:emit('cards', { pos = vec3(0, 0, z), life = 99 }) end end
         function e.update(fx) fx:emit('cards', { pos = vec3(0, 0, random(-3, 4)), life = random(0.05, 0.4) }) end
         e:emitter('cards', { sort = true }, function(p) quad { pos = p.origin } end)",
    );
    for _ in 0..60 {
        engine.update(1.0 / 60.0);
        let cards = seen(&mut engine);
        assert!(cards.is_sorted_by_key(|card| card.pos.z));
        assert_eq!(cards.iter().map(|card| card.index).filter(|index| *index < 3).collect::<Vec<_>>(), [1, 2, 0]);
    }
}

#[test]
fn emit_sets_attrs_and_the_rest_keep_their_defaults() {
    let mut engine = started(
        "function e.init(fx) fx:emit('dots', { count = 2, pos = vec3(1, 0, 0), lift = 5 }) fx:emit('dots', { way = vec3(0, 0, 3) }) end
         e:emitter('dots', { attrs = { lift = 1, way = vec3(0, 0, 2) } }, function(p)
           quad { pos = p.origin + p.way + vec3(0, p.lift, 0) }
         end)",
    );
    assert_eq!(positions(&mut engine), [[1.0, 5.0, 2.0], [1.0, 5.0, 2.0], [0.0, 1.0, 3.0]].map(Vec3::from));
}

#[test]
fn params_of_every_kind_reach_living_particles() {
    let (mut engine, handle) = play(
        "params = { size = { default = 1, min = 0, max = 9 }, at = { default = vec3(0, 0, 0) }, tint = { default = '#ffffff' },
                    faint = { default = false }, side = { choices = { 'left', 'right' } } }",
        "e:emitter('dot', { burst = 1 }, function(p, fx)
           local params = fx.params
           local pos = params.at * (params.side == 'left' and 1 or -1)
           quad { pos = pos, size = params.size, color = params.tint, alpha = params.faint and 0.5 or 1 }
         end)",
    );
    engine.update(0);
    let values: [(&str, Value); 5] = [
        ("size", 3.into()),
        ("at", [1.0, 2.0, 3.0].into()),
        ("tint", "#00ff00".into()),
        ("faint", true.into()),
        ("side", "right".into()),
    ];
    for (name, value) in values {
        engine.instance(handle).set_param(name, value).unwrap();
    }
    let tuned = seen(&mut engine);
    assert_eq!(
        (tuned[0].pos, tuned[0].extent.x, tuned[0].color, tuned[0].alpha),
        (Vec3::new(-1.0, -2.0, -3.0), 3.0, Vec3::Y, 0.5)
    );

    let wrong: [(&str, Value); 7] = [
        ("size", 10.into()),
        ("size", f64::NAN.into()),
        ("size", "big".into()),
        ("at", Value::Nil),
        ("tint", "green".into()),
        ("faint", 1.into()),
        ("side", "up".into()),
    ];
    for (name, value) in wrong {
        assert_eq!(engine.instance(handle).set_param(name, value).unwrap_err().kind(), ErrorKind::Invalid);
    }
    assert!(engine.instance(handle).set_param("sizee", 1).unwrap_err().to_string().contains("`size`"));
    assert_eq!(seen(&mut engine), tuned);
}

#[test]
fn random_is_one_value_for_a_life_and_a_name_is_the_same_everywhere() {
    let script = |extra: &str| {
        started(&format!(
            "e:emitter('dots', {{ burst = 50 }}, function() {extra}
               quad {{ pos = vec3(random(0, 1, 'x'), random(0, 1, 'x'), random(0, 1)) }}
             end)"
        ))
    };
    let mut engine = script("");
    let before = positions(&mut engine);
    engine.update(0.2);
    assert_eq!(before, positions(&mut engine));
    assert!(before.iter().all(|pos| pos.x == pos.y && pos.x != pos.z) && before[0] != before[1]);
    let edited = positions(&mut script("local _ = random() + 1"));
    assert!(before.iter().zip(edited).all(|(before, edited)| before.x == edited.x));
}

#[test]
fn random_numbers_are_pinned() {
    let mut engine = started(
        "local top = random()
         function e.draw() quad { pos = vec3(top, random(), hash(7)) } end
         e:emitter('dot', { burst = 1 }, function() quad { pos = vec3(random(), random(0, 1, 'name'), noise(0.5)) } end)",
    );
    assert_eq!(
        positions(&mut engine),
        [[0.33172965, 0.0542621, 0.35661203], [0.775958, 0.5738896, 0.9217595]].map(Vec3::from)
    );
}

#[test]
fn random_in_draw_repeats_until_the_next_tick() {
    let mut engine = started("function e.draw() quad { pos = vec3(random(), math.random(3, 5), 0) } end");
    let first = positions(&mut engine);
    engine.update(0.001);
    assert_eq!(first, positions(&mut engine));
    engine.update(0.02);
    assert!(first != positions(&mut engine) && [3.0, 4.0, 5.0].contains(&first[0].y));
}

#[test]
fn events_carry_plain_data_and_signals_take_the_largest() {
    let (mut engine, first) = play(
        "",
        "function e.init(fx) fx:event('boom', { at = vec3(1, 2, 3), hits = { 'a', true } }, 0.1) fx:signal('heat', fx.scale) end",
    );
    let second = engine.play("test").unwrap();
    engine.instance(second).set_scale(4.0);
    engine.update(0.05);
    assert!(engine.events().is_empty());
    engine.update(0.08);
    let event = &engine.events()[0];
    assert_eq!(serde_json::to_value(&event.data).unwrap(), json!({ "at": [1.0, 2.0, 3.0], "hits": ["a", true] }));
    assert_eq!((event.handle, &*event.effect), (first, "test"));
    assert_near(event.age, 0.03, 1e-9);
    assert_eq!((engine.signal("heat"), engine.signal("cold")), (4.0, 0.0));
    engine.instance(second).kill();
    assert_eq!(engine.signal("heat"), 1.0);
}

#[test]
fn opacity_multiplies_every_alpha() {
    let (mut engine, handle) = play(
        "",
        "function e.draw() fill { alpha = 0.5 } end e:emitter('a', { burst = 1 }, function(p) quad { pos = p.origin } end)",
    );
    engine.instance(handle).set_opacity(0.5);
    engine.update(0);
    assert_eq!(seen(&mut engine).iter().map(|seen| seen.alpha).collect::<Vec<_>>(), [0.5, 0.25]);
}

#[test]
fn fx_tells_of_the_instance_and_the_view() {
    let (mut engine, handle) = play(
        "",
        "function e.draw(fx)
           local camera = fx.camera
           local pixel = vec2(camera.pixel(camera.focus) * fx.screen.y, 0)
           for _, v in { fx.forward, fx.target, fx.wind, fx.screen, camera.pos, camera.forward, camera.right, camera.scroll, pixel } do
             quad { pos = v }
           end
         end",
    );
    engine.instance(handle).set_forward([0.0, 0.0, 5.0]).set_target([1.0, 2.0, 3.0]);
    engine.set_wind([4.0, 0.0, 0.0]);
    engine.update(0);
    let mut view = camera(Vec3::X * 10.0, Vec3::ZERO);
    (view.scale_factor, view.scroll) = (2.0, [7.0, 8.0]);
    #[rustfmt::skip]
    let wanted = [
        [0.0, 0.0, 1.0], [1.0, 2.0, 3.0], [4.0, 0.0, 0.0], [128.0, 72.0, 0.0], [10.0, 0.0, 0.0], [-1.0, 0.0, 0.0],
        [0.0, 0.0, -1.0], [7.0, 8.0, 0.0], [20.0 * 0.5f32.tan(), 0.0, 0.0],
    ];
    let found = seen_in(&mut engine, &view);
    (0..wanted.len()).for_each(|at| assert_at(found[at].pos, wanted[at]));
}

#[test]
fn modules_load_once_and_effects_may_live_in_folders() {
    let mut engine = engine(&[
        ("lib/shared", "print('loading', 1) return { x = 4 }"),
        (
            "town/fountain",
            &effect("", "local a, b = require 'lib/shared', require 'lib/shared' assert(a == b and a.x == 4)"),
        ),
    ]);
    engine.play("town/fountain").unwrap();
    assert_eq!(assert_told(&mut engine, "effects/lib/shared.lua:1: loading 1").severity, Severity::Print);
    assert_eq!(engine.play("lib/shared").unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn curl_is_about_a_unit_long_and_has_no_divergence() {
    let mut engine = started(
        "e:emitter('a', { burst = 500 }, function()
           local at, spread, turn = random(vec3(-9, -9, -9), vec3(9, 9, 9)), 0, 0
           for _, axis in { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) } do
             local change = (curl(at + axis * 0.02) - curl(at - axis * 0.02)) / 0.04
             spread, turn = spread + dot(change, axis), turn + length(change)
           end
           quad { pos = vec3(spread, turn, length(curl(at))) }
         end)",
    );
    let found = positions(&mut engine);
    assert!(found.iter().all(|pos| pos.x.abs() < 5e-3 && pos.y > 0.3));
    assert_near(found.iter().map(|pos| pos.z * pos.z).sum::<f32>() / 500.0, 1.0, 0.15);
}

#[test]
fn curl_and_sample_exist_whatever_a_script_says() {
    let mut engine = started("-- curl = curl or 3\nfunction e.init() print(type(curl), type(sample)) end");
    assert_told(&mut engine, "function function");
}

#[test]
fn a_script_may_replace_a_built_in_with_its_own() {
    let mut engine = started("curl, sample = 3, 4 function e.draw() quad { pos = vec2(curl, sample) } end");
    assert_at(positions(&mut engine)[0], [3.0, 4.0, 0.0]);
}
