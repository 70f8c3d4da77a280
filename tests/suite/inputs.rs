//! What traced functions can read of their instance, the view and other effects.

use glam::Vec3;
use mizzle::{Engine, Evaluator, Handle, Space};

use crate::support::folder::Folder;
use crate::support::pictures::assert_alike;
use crate::support::screen::Screen;
use crate::support::*;

fn showing(value: &str) -> String {
    format!("e:emitter('probe', {{ burst = 1, life = 1e6 }}, function(p, fx) quad {{ pos = {value} }} end)")
}

fn shown(engine: &mut Engine) -> Vec3 {
    seen_of(engine, "probe")[0].pos
}

#[test]
fn declared_state_starts_each_instance_and_is_read_as_it_changes() {
    let update = "function e.update(fx) fx.state.depth += 1 table.insert(fx.state.list, 1) fx.state.eye = vec2(0, #fx.state.list) end";
    let options = "tick = 1, state = { depth = 5, eye = vec3(0, 0, 0), list = {} }";
    let (mut engine, _) = play(options, &(showing("fx.state.eye + vec2(fx.state.depth, 0)") + update));
    run(&mut engine, 1.0, 4.0);
    engine.play("test").unwrap();
    engine.update(0);
    assert_eq!(positions(&mut engine), [Vec3::new(7.0, 2.0, 0.0), Vec3::new(6.0, 1.0, 0.0)]);
    assert_quiet(&engine);
}

#[test]
fn declared_state_that_is_spoilt_reads_as_at_first_and_is_told() {
    for spoilt in ["nil", "0 / 0", "vec2(1, 1)", "'deep'"] {
        let body = showing("vec2(fx.state.depth, 0)") + &format!("function e.init(fx) fx.state.depth = {spoilt} end");
        let (mut engine, _) = play("state = { depth = 5 }", &body);
        engine.update(0);
        assert_eq!(shown(&mut engine), Vec3::X * 5.0);
        assert_told(&mut engine, "`fx.state.depth` must stay a finite number");
    }
}

#[test]
fn a_reload_keeps_declared_state_unless_its_type_has_changed() {
    let folder =
        Folder::new(&[("test", &effect("state = { a = 1, b = 2 }", &showing("vec2(fx.state.a, fx.state.b)")))]);
    let mut engine = Engine::new(mizzle::Pack::empty().overlay_dir(folder.root()).unwrap(), limits());
    engine.play("test").unwrap();
    engine.update(0);
    folder.write("test", effect("state = { a = 9, b = vec3(0, 0, 3) }", &showing("vec2(fx.state.a, 0) + fx.state.b")));
    engine.reload();
    assert_eq!(shown(&mut engine), Vec3::new(1.0, 0.0, 3.0));
    assert_quiet(&engine);
}

#[test]
fn the_time_remaining_is_finite_in_a_traced_function() {
    let (mut engine, handle) = play("", &showing("vec2(fx.remaining, 0)"));
    engine.update(0.25);
    assert_eq!(shown(&mut engine).x, 1e9);
    engine.instance(handle).set_duration(2);
    assert_eq!(shown(&mut engine).x, 1.75);
}

#[test]
fn signals_are_what_the_host_reads_even_through_a_first_skip() {
    let reader = "function e.update(fx, dt) fx.state.sum += fx.signals.snow * dt end ".to_owned()
        + &showing("vec3(fx.signals.snow, fx.signals.unset, fx.state.sum)");
    let mut engine = engine(&[("test", &effect("state = { sum = 0 }, tick = 0.1", &reader))]);
    engine.play("test").unwrap();
    engine.set_weather("snow", 0).unwrap();
    engine.skip(100);
    let snow = engine.signal("snow") as f32;
    assert!(snow > 0.5 && shown(&mut engine).abs_diff_eq(Vec3::new(snow, 0.0, snow * 100.0), 0.1));
    engine.instance(Handle::WEATHER).set_opacity(0.5);
    assert_near(shown(&mut engine).x, snow / 2.0, 1e-6);
}

#[test]
fn the_sun_and_the_light_come_from_the_view_in_the_hosts_space() {
    let mut view = looking_at(Vec3::ZERO);
    let read = |value: &str, view: &mizzle::View| {
        let mut engine = engine(&[("test", &effect("", &showing(value)))]).with_space(Space::RAGNAROK);
        engine.play("test").unwrap();
        engine.update(0);
        seen_in(&mut engine, view)[0].pos
    };
    assert!(read("fx.sun", &view).y > 0.5 && read("fx.sun", &view).is_normalized());
    (view.sun, view.sunlight, view.ambient) = (Some([30.0, -40.0, 0.0]), [1.0, 0.5, 0.25], [0.1, 0.2, 0.3]);
    assert_at(read("fx.sun", &view), [0.6, 0.8, 0.0]);
    assert_at(read("fx.sunlight + fx.ambient", &view), [1.1, 0.7, 0.55]);
}

#[test]
fn a_cameras_velocity_ignores_a_cut_and_an_origin_shift() {
    let mut engine = started(&showing("fx.camera.velocity"));
    for (spot, shift, wanted) in [(0.0, 0.0, 0.0), (0.5, 0.0, 5.0), (-29.0, 30.0, 5.0), (900.0, 0.0, 0.0)] {
        engine.shift_origin(Vec3::X * shift);
        engine.update(0.1);
        for _ in 0..2 {
            assert_at(seen_in(&mut engine, &looking_at(Vec3::X * spot))[0].pos, Vec3::X * wanted);
        }
    }
}

#[test]
fn up_is_at_right_angles_to_any_forward() {
    let (mut engine, handle) = play("", &showing("fx.up"));
    engine.update(0);
    for (forward, up, wanted) in [
        (Vec3::new(3.0, 4.0, 0.0), Vec3::Y, Vec3::new(-0.8, 0.6, 0.0)),
        (Vec3::Y, Vec3::Y, Vec3::Z),
        (Vec3::X, Vec3::Z * 3.0, Vec3::Z),
        (Vec3::X, Vec3::X, Vec3::Y),
    ] {
        engine.instance(handle).set_forward(forward).set_up(up);
        assert_at(shown(&mut engine), wanted);
    }
}

#[test]
fn a_particle_keeps_the_pose_of_its_spawn_beside_its_attrs_on_every_renderer() {
    let (mut engine, handle) = play(
        "",
        "e:emitter('a', { rate = 4, life = 9, attrs = { lift = 1 } }, function(p)
           quad { pos = p.forward + p.up * p.lift + p.velocity / 4, size = 0.5 }
         end)",
    );
    engine.update(0.25);
    engine.instance(handle).set_forward(Vec3::X).set_up(Vec3::Z).set_origin([0.0, 3.0, 0.0]);
    engine.update(0.25);
    assert_eq!(positions(&mut engine), [Vec3::new(0.0, 1.0, -1.0), Vec3::new(1.0, 3.0, 1.0)]);
    let view = looking_at(Vec3::ZERO);
    let wanted = Screen::with(|options| options.evaluator = Evaluator::Cpu).shoot(&mut engine, &view);
    Screen::new()
        .shoot_each(&mut engine, &view)
        .iter()
        .for_each(|picture| assert_alike("pose", picture, &wanted, 0.02));
}
