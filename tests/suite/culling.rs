//! Triangles are made for what can be seen, and for all of it.

use glam::Vec3;
use mizzle::{Evaluator, Mesh};

use crate::support::pictures::assert_alike;
use crate::support::screen::Screen;
use crate::support::*;

#[test]
fn a_hundred_torches_of_which_one_is_in_front_make_triangles_for_one() {
    let body = "e:emitter('a', { burst = 16 }, function(p)
                  quad { pos = p.origin }
                  line { from = p.origin, to = p.origin + 1 }
                  quad { pos = p.origin, alpha = 0 }
                end)";
    let (mut engine, mut mesh) = (started(body), Mesh::default());
    for number in 0..99 {
        let torch = engine.play("test").unwrap();
        engine.instance(torch).set_origin([number as f32 - 50.0, 0.0, 12.0]);
    }
    engine.update(0);
    engine.frame(&looking_at(Vec3::ZERO)).tessellate(&mut mesh);
    assert_eq!((particles(&engine), mesh.indices().len()), (1600, 16 * 2 * 6));
}

#[test]
fn what_only_reaches_into_the_view_is_kept() {
    let world = "local pos = random(vec3(-30, -20, -10), vec3(30, 20, 14))";
    let screen = "local pos = random(vec2(-150, -150), vec2(400, 300))";
    for (place, call) in [
        (world, "quad { pos = pos, size = vec2(6, -2), pivot = vec2(-1, 2), rotation = random(0, 7), LOOK }"),
        (world, "quad { pos = pos, size = 9, facing = random(vec3(-1, -1, -1), vec3(1, 1, 1)), LOOK }"),
        (world, "line { from = pos, to = pos + vec3(1, 2, 0), width = 5, LOOK }"),
        (world, "line { from = pos, to = pos + vec3(1, 2, 9), pixels = 60, LOOK }"),
        (screen, "quad { space = 'screen', pos = pos, size = 70, pivot = vec2(1, 0), rotation = random(0, 7), LOOK }"),
        (screen, "line { space = 'screen', from = pos, to = pos + vec2(30, 40), pixels = 80, LOOK }"),
    ] {
        let call = call.replace("LOOK", "alpha = 0.03, blend = 'add'");
        let mut engine = started(&format!("e:emitter('a', {{ burst = 150 }}, function() {place} {call} end)"));
        let [gpu, cpu] = [Evaluator::Gpu, Evaluator::Cpu].map(|evaluator| {
            Screen::with(|options| options.evaluator = evaluator).shoot(&mut engine, &looking_at(Vec3::ZERO))
        });
        assert_alike(&call, &gpu, &cpu, 0.002);
    }
}
