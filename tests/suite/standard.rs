//! The standard modules, and the bundled effects under any camera and any transform.

use glam::{Mat4, Vec3};
use mizzle::{Engine, Handle, HeightField, Value, View};

use crate::support::*;

const SIDES: [Vec3; 4] = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X];

/// From the eyes of a player at zero.
fn facing(side: Vec3) -> View {
    camera(Vec3::Y * 1.7, Vec3::Y * 1.7 + side * 8.0)
}

/// Where the bolt meets the ground, if one shows.
fn foot_of_bolt(engine: &mut Engine, view: &View) -> Option<Vec3> {
    let drawn = seen_in(engine, view);
    drawn.iter().find(|seen| seen.emitter == "trunk" && !seen.points.is_empty()).map(|seen| seen.points[0])
}

#[test]
fn a_bolt_is_where_its_event_says_whichever_way_the_camera_faces_and_every_side_gets_some() {
    let mut engine = weather("thunder");
    engine.instance(Handle::WEATHER).set_param("interval", 3).unwrap();
    let (mut feet, mut heard) = (Vec::new(), Vec::new());
    for _ in 0..4 * 150 {
        engine.update(0.25);
        for event in engine.events() {
            let Some(&Value::Vector(pos)) = event.data.get("pos") else { panic!("{event:?}") };
            heard.push(Vec3::from(pos));
        }
        let Some(foot) = foot_of_bolt(&mut engine, &facing(Vec3::NEG_Z)) else { continue };
        for side in SIDES {
            assert_at(foot_of_bolt(&mut engine, &facing(side)).unwrap(), foot);
        }
        feet.push(foot);
    }
    assert!(heard.len() > 30);
    for pos in &heard {
        assert!(feet.iter().any(|foot| foot.distance(*pos) < 0.1), "no bolt struck {pos}");
    }
    for side in SIDES {
        let ahead = heard.iter().filter(|pos| pos.normalize().dot(side) > 0.7).count();
        assert!(ahead * 10 >= heard.len(), "{ahead} of {} are towards {side}", heard.len());
    }
    assert_quiet(&engine);
}

#[test]
fn fireworks_stay_where_they_are_when_the_camera_turns() {
    let mut engine = weather("fireworks");
    run(&mut engine, 3.0, 10.0);
    let north = seen_in(&mut engine, &facing(Vec3::NEG_Z));
    assert_same_frame(&seen_in(&mut engine, &facing(Vec3::Z)), &north, 2e-3);
}

/// The greatest height, after 28 to 30 seconds, of each of 20 balls that are dropped from 2 m and up, 10 cm apart.
fn late_heights(bounce: f32) -> [f32; 20] {
    let mut engine = started(&format!(
        "local force = require 'lib/std/force'
         local function init(p)
           p.state.pos, p.state.velocity = vec3(0, 2 + 0.1 * p.index, 0), vec3(0, 0, 0)
         end
         local function update(p, _, dt)
           force.step(p.state, dt, force.gravity())
           force.bounce(p.state, {{ bounce = {bounce} }})
         end
         e:emitter('balls', {{ burst = 20, life = 99, init = init, update = update }}, function(p)
           quad {{ pos = p.state.pos }}
         end)"
    ));
    run(&mut engine, 28.0, 10.0);
    let mut heights = [f32::MIN; 20];
    for _ in 0..120 {
        engine.update(1.0 / 60.0);
        for ball in seen(&mut engine) {
            assert!(ball.pos.y > -1e-4, "{ball:?}");
            let height = &mut heights[ball.index as usize];
            *height = height.max(ball.pos.y);
        }
    }
    heights
}

#[test]
fn a_bounce_of_one_keeps_its_height_and_a_lesser_one_comes_to_rest() {
    for (index, height) in late_heights(1.0).into_iter().enumerate() {
        assert_near(height, 2.0 + 0.1 * index as f64, 0.15);
    }
    for height in late_heights(0.9) {
        assert_near(height, 0, 1e-4);
    }
}

/// The vertices of what one emitter of a spell draws, under this transform.
fn vertices(name: &str, emitter: &str, seconds: f64, transform: Mat4) -> Vec<Vec3> {
    let mut engine = engine(&[]);
    let spell = engine.play(name).unwrap();
    engine.instance(spell).set_transform(transform.to_cols_array_2d()).set_target([0.0, 0.0, -6.0]);
    run(&mut engine, seconds, 60.0);
    assert_quiet(&engine);
    // A missile's pools of light are round, and so have no hand.
    let has_hand = |seen: &Seen| name != "missile" || matches!(seen.shape, mizzle::Shape::Line { .. });
    seen_of(&mut engine, emitter).into_iter().filter(has_hand).flat_map(|seen| seen.points).collect()
}

#[test]
fn a_mirror_gives_a_spell_the_other_hand() {
    let flip = Vec3::new(-1.0, 1.0, 1.0);
    for (name, emitter, seconds) in [
        ("slash", "trail", 0.2),
        ("portal", "gate", 1.0),
        ("heal", "circle", 0.6),
        ("heal", "ribbons", 0.6),
        ("missile", "bolt", 0.6),
    ] {
        let plain = vertices(name, emitter, seconds, Mat4::IDENTITY);
        let mirrored = vertices(name, emitter, seconds, Mat4::from_scale(flip));
        assert!(plain.len() == mirrored.len() && plain.iter().any(|point| point.x.abs() > 0.05), "{name}");
        for (plain, mirrored) in plain.into_iter().zip(mirrored) {
            assert_at(mirrored, plain * flip);
        }
    }
}

#[test]
fn heal_keeps_its_circle_when_it_faces_straight_up_or_down() {
    let frame = |forward: Vec3| {
        let mut engine = engine(&[]);
        let heal = engine.play("heal").unwrap();
        engine.instance(heal).set_forward(forward);
        run(&mut engine, 0.6, 10.0);
        seen(&mut engine)
    };
    for forward in [Vec3::Y, Vec3::NEG_Y] {
        assert_same_frame(&frame(forward), &frame(Vec3::NEG_Z), 2e-3);
    }
}

#[test]
fn a_ring_whose_start_lies_along_its_axis_is_still_round() {
    let mut engine = started(
        "local shape = require 'lib/std/shape'
         e:emitter('a', { burst = 1 }, function(p, fx) shape.ring { pos = p.origin, radius = 2, start = fx.up } end)",
    );
    assert_near(seen(&mut engine)[0].points.last().unwrap().length(), 2, 1e-3);
}

#[test]
fn the_classics_fall_about_both_cameras_of_a_split_screen() {
    for name in ["ef_rain", "ef_snow", "ef_sakura", "ef_maple"] {
        let mut engine = weather(name);
        run(&mut engine, 5.0, 10.0);
        let [first, second] = [Vec3::ZERO, Vec3::new(330.0, 0.0, -210.0)].map(|spot| {
            let drawn = seen_in(&mut engine, &looking_at(spot));
            drawn.iter().filter(|seen| (seen.pos - spot).with_y(0.0).length() < 20.0).count()
        });
        assert!(first > 10 && second * 2 > first, "{name}: {second} against {first}");
    }
}

#[test]
fn ef_rain_splashes_on_the_ground_that_a_second_camera_sees() {
    let mut engine = weather("ef_rain");
    let slope = HeightField::new([2, 1], vec![-40.0, 40.0], [-400.0, 0.0, 0.0], Vec3::X * 800.0, Vec3::Z);
    engine.set_ground(slope.ok()).unwrap();
    run(&mut engine, 1.0, 10.0);
    let drawn = seen_in(&mut engine, &looking_at(Vec3::new(300.0, 30.0, 0.0)));
    let splashes: Vec<&Seen> = drawn.iter().filter(|seen| seen.emitter == "splashes").collect();
    assert!(splashes.len() > 50);
    for splash in splashes {
        assert_near(splash.pos.x, 300, 20.01);
        assert_near(splash.pos.y, splash.pos.x / 10.0, 0.01);
    }
}

#[test]
fn a_misspelt_option_of_any_module_gets_a_suggestion_on_the_callers_line() {
    let top_level = [
        ("std/spray", "m { sped = 1 }", "speed"),
        ("std/falling", "m.emitters(e, { cuont = 9, speed = 1 }, print)", "count"),
        ("std/overhead", "m.mist(e, { desnity = 1 })", "density"),
        ("ro", "m.shower(e, { colours = {} })", "colors"),
    ];
    let traced = [
        ("std/shape", "m.ring { pos = p.origin, raduis = 1 }", "radius"),
        ("std/shape", "if p.t > 0.5 then m.dome { pos = p.origin, raduis = 1 } end", "radius"),
        ("std/force", "m.throw(p.origin, 1, { gravty = 1 })", "gravity"),
        ("std/weather", "m.air(fx, { widht = 9, height = 9 })", "width"),
        ("std/weather", "m.ground(fx, { widht = 9 })", "width"),
        ("std/weather", "m.sheet(fx, {}, { szie = 1 })", "size"),
        ("fire", "m.spark(p, fx, { widht = 1 })", "width"),
        ("light", "m.trail(print, { segmnets = 1 })", "segments"),
    ];
    let check = |module: &str, code: &str, meant: &str| {
        let (mut engine, _) = play("", &format!("local m = require 'lib/{module}'\n{code}"));
        let told = assert_told(&mut engine, &format!("did you mean `{meant}`?"));
        assert_eq!((&*told.file, told.line), ("effects/test.lua", Some(3)), "{code}");
    };
    for (module, call, meant) in top_level {
        check(module, call, meant);
    }
    for (module, call, meant) in traced {
        check(module, &format!("e:emitter('a', {{}}, function(p, fx) {call} end)"), meant);
    }
}

#[test]
fn a_box_may_hold_fields_of_the_scripts_own() {
    started(
        "local weather = require 'lib/std/weather'
         e:emitter('a', { burst = 1 }, function(p, fx)
           quad { pos = weather.air(fx, { width = 9, height = 9, weight = 2 }).place(p.drift, 1) }
         end)",
    );
}

#[test]
fn a_misspelt_option_is_marked_on_its_own_line() {
    for (code, line) in [
        ("m.emitters(e, {\n speed = 1,\n cuont = 9,\n}, print)", 5),
        ("local motion = {\n cuont = 9,\n speed = 1,\n}\nm.emitters(e, motion, print)", 4),
    ] {
        let (mut engine, _) = play("", &format!("local m = require 'lib/std/falling'\n{code}"));
        assert_eq!(assert_told(&mut engine, "did you mean `count`?").line, Some(line));
    }
}
