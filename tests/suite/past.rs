//! `fx.past`.

use glam::Vec3;
use mizzle::{Engine, Handle};

use crate::support::screen::assert_drawn_alike;
use crate::support::*;

const TRAIL: &str = "line { segments = 20, width = 0.2, pos = function(s) return fx.past(2 * s).origin end }
                     line { segments = 4, pos = function(s) local was = fx.past(s) return was.target + was.forward + was.up end }";

fn on_circle(time: f64) -> Vec3 {
    Vec3::new((2.0 * time).cos() as f32, 1.0 + (2.0 * time).sin() as f32, 0.0) * 2.0
}

fn heading(time: f64) -> Vec3 {
    Vec3::new(time.sin() as f32, 0.0, time.cos() as f32)
}

fn circling(body: &str, fps: f64) -> (Engine, Handle) {
    let (mut engine, handle) = play("", body);
    for frame in 0..=(3.0 * fps) as u32 {
        let time = f64::from(frame) / fps;
        engine
            .instance(handle)
            .set_origin(on_circle(time))
            .set_target(Vec3::X * time as f32)
            .set_forward(heading(time));
        engine.update(if frame == 0 { 0.0 } else { 1.0 / fps });
    }
    (engine, handle)
}

fn bodies() -> [String; 2] {
    [
        format!("e:emitter('a', {{ burst = 1, life = math.huge }}, function(p, fx) {TRAIL} end)"),
        format!("function e.draw(fx) {TRAIL} end"),
    ]
}

#[test]
fn it_follows_a_smooth_curve_at_any_frame_rate() {
    for (body, fps) in bodies().iter().flat_map(|body| [12.0, 60.0, 1000.0].map(|fps| (body, fps))) {
        let drawn = seen(&mut circling(body, fps).0);
        for (step, point) in (0..).zip(&drawn[0].points) {
            assert!(point.distance(on_circle(3.0 - f64::from(step) / 10.0)) < 2e-3, "{step} at {fps}: {point}");
        }
        for (step, point) in (0..).zip(&drawn[1].points) {
            let time = 3.0 - f64::from(step) / 4.0;
            assert_at(*point, Vec3::X * time as f32 + heading(time) + Vec3::Y);
        }
    }
}

#[test]
fn every_renderer_draws_it_alike() {
    assert_drawn_alike("past", &mut circling(&bodies()[0], 30.0).0, &looking_at(Vec3::ZERO), 0.04);
}

#[test]
fn it_moves_with_an_origin_shift_and_does_not_stretch_over_a_teleport() {
    for body in bodies() {
        let (mut engine, handle) = circling(&body, 30.0);
        let before = seen(&mut engine);
        engine.shift_origin([100.0, 0.0, 0.0]);
        before[0]
            .points
            .iter()
            .zip(&seen(&mut engine)[0].points)
            .for_each(|(a, b)| assert_at(*a - Vec3::X * 100.0, *b));

        engine.instance(handle).teleport([7.0, 7.0, 7.0]);
        engine.update(0.1);
        seen(&mut engine)[0].points.iter().for_each(|point| assert_at(*point, [7.0; 3]));
    }
}

#[test]
fn a_tick_looks_back_from_its_own_time() {
    let (mut engine, _) = circling(
        "function e.update(fx) fx.state.was = fx.past(0.5).origin end function e.draw(fx) quad { pos = fx.state.was } end",
        12.0,
    );
    assert_at(positions(&mut engine)[0], on_circle(2.5));
}
