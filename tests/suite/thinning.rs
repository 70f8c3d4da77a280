//! What is too dear for the CPU or for a shader.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::support::pictures::lit_pixels;
use crate::support::screen::Screen;
use crate::support::*;

/// A number near 0 that costs about 72,000.
const DEAR: &str = "local x = p.age for _ = 1, 1000 do x = noise(vec3(x, 1, 2)) end";

#[test]
fn a_call_too_big_for_a_shader_is_drawn_by_the_cpu_with_a_warning() {
    let sines = "local x = p.age for _ = 1, 2000 do x = math.sin(x) end";
    let (mut engine, _) =
        play("", &format!("e:emitter('a', {{ burst = 1 }}, function(p) {sines}\nquad {{ pos = vec2(x, 1) }} end)"));
    engine.update(0);
    assert_eq!(assert_told(&mut engine, "too much maths for a shader").line, Some(3));
    let mut screen = Screen::new();
    assert!(lit_pixels(&screen.shoot(&mut engine, &looking_at(Vec3::ZERO))) > 100);
    assert_eq!((screen.renderer.stats().shaders_compiled, screen.renderer.stats().shaders_pending), (0, 0));
}

#[test]
fn dear_particles_count_for_more_of_the_limit() {
    let body =
        format!("e:emitter('a', {{ rate = 1e7, prewarm = true }}, function(p) {DEAR} quad {{ pos = vec2(x, 1) }} end)");
    let (mut engine, _) = play("", &body);
    engine.update(0);
    assert_near(particles(&engine) as f64, 2e6 / 18.0, 5000.0);
    assert!(engine.problems().any(|problem| problem.message.contains("thinned")));
}

#[test]
fn thinning_keeps_the_same_particles_and_spares_small_and_essential_emitters() {
    let emitter = |name: &str, options: &str| {
        format!(
            "e:emitter('{name}', {{ {options}, prewarm = true }}, function(p) {DEAR} quad {{ pos = vec2(x, 1) }} end)\n"
        )
    };
    let body = emitter("crowd", "rate = 2000, life = 10")
        + &emitter("small", "burst = 20")
        + &emitter("vital", "burst = 5000, essential = true");
    let (mut engine, _) = play("", &body);
    let [before, after] = [0.0, 0.013].map(|dt| {
        engine.update(dt);
        let frame = seen(&mut engine);
        ["crowd", "small", "vital"].map(|name| -> BTreeSet<u32> {
            frame.iter().filter(|seen| seen.emitter == name).map(|seen| seen.index).collect()
        })
    });
    assert_eq!([after[1].len(), after[2].len()], [20, 5000]);
    assert!((1500..2500).contains(&after[0].len()), "{}", after[0].len());
    // Only those that were spawned or died between the two.
    assert!(before[0].symmetric_difference(&after[0]).count() <= 52);
}
