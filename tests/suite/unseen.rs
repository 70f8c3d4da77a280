//! An instance with a `radius` is left out while it is out of view, and nobody can tell.

use glam::Vec3;
use mizzle::{Engine, Fog, Handle, View};

use crate::support::folder::Folder;
use crate::support::programs::mizzle;
use crate::support::*;

const FLAMES: &str = "e:emitter('flames', { rate = 8, life = 2 }, function(p)
    quad { pos = p.origin + p.drift + vec3(random(-0.1, 0.1), p.t, 0), size = 0.1 } end)";
const BEHIND: Vec3 = Vec3::new(0.0, 0.0, 100.0);

fn count_in(engine: &mut Engine, view: &View) -> usize {
    seen_in(engine, view).len()
}

#[test]
fn it_is_left_out_beyond_the_view_or_the_fog_unless_it_may_reach_in() {
    let (mut engine, torch) = play("radius = 2", FLAMES);
    let mut view = looking_at(Vec3::ZERO);
    // The view is 15.5 m wide here.
    for (x, scale, is_shown) in [(0.0, 1.0, true), (10.0, 1.0, true), (11.0, 1.0, false), (11.0, 2.0, true)] {
        engine.instance(torch).teleport([x, 0.0, 0.0]).set_scale(scale);
        run(&mut engine, 5.0, 10.0);
        assert_eq!(count_in(&mut engine, &view) > 0, is_shown, "{x} {scale}");
    }
    engine.instance(torch).teleport([0.0, 0.0, -50.0]);
    run(&mut engine, 5.0, 10.0);
    for (fog, is_shown) in [
        (Fog::linear([1.0; 3], 10.0, 50.0), false),
        (Fog::linear([1.0; 3], 10.0, 60.0), true),
        (Fog::exponential([1.0; 3], 0.2), false),
    ] {
        view.fog = Some(fog);
        assert_eq!(count_in(&mut engine, &view) > 0, is_shown, "{fog:?}");
    }
}

#[test]
fn what_it_has_left_behind_aims_at_or_has_blown_into_view_is_shown() {
    let steerings: [fn(&mut Engine, Handle); 3] = [
        |engine, torch| {
            engine.instance(torch).teleport(Vec3::ZERO);
            run(engine, 1.0, 10.0);
            engine.instance(torch).teleport(BEHIND);
        },
        |engine, torch| _ = engine.instance(torch).set_target(Vec3::ZERO),
        |engine, _| engine.set_wind([0.0, 0.0, -60.0]),
    ];
    for steer in steerings {
        let (mut engine, torch) = play("radius = 2", FLAMES);
        engine.instance(torch).set_origin(BEHIND);
        run(&mut engine, 3.0, 10.0);
        assert_eq!(seen(&mut engine), []);
        steer(&mut engine, torch);
        run(&mut engine, 1.5, 10.0);
        assert!(!seen(&mut engine).is_empty());
    }
}

#[test]
fn whatever_happens_while_it_is_unseen_it_ends_up_as_one_with_no_radius() {
    for seed in 0..20 {
        let mut twins = ["radius = 2", ""].map(|options| {
            let (mut engine, torch, save) = rewritten(&effect(options, FLAMES));
            engine.instance(torch).set_origin(BEHIND);
            engine.set_wind([0.2, 0.0, 0.0]);
            let (mut dice, mut origin) = (Dice::new(seed), BEHIND);
            for _ in 0..8 {
                run(&mut engine, dice.between(0.1, 2.0).into(), 10.0);
                match dice.below(6) {
                    0 => _ = engine.instance(torch).set_intensity(dice.between(1.0, 3.0)),
                    1 => _ = engine.instance(torch).set_speed(dice.pick(&[0.5, 1.0, 2.0])),
                    2 => engine.skip(dice.between(0.0, 1000.0)),
                    3 => save(&mut engine, &effect(options, &format!("{FLAMES} -- {}", dice.below(99)))),
                    4 => {
                        engine.shift_origin(Vec3::X);
                        origin -= Vec3::X;
                    }
                    _ => _ = seen(&mut engine),
                }
            }
            run(&mut engine, 1.0, 10.0);
            assert!(engine.is_playing(torch) && engine.stats().next().unwrap().instances == 1);
            (engine.age_of(torch).unwrap(), engine, looking_at(origin))
        });
        assert_near(twins[0].0, twins[1].0, 1e-6);
        let [sleeper, other] = twins.each_mut().map(|(_, engine, view)| seen_in(engine, view));
        assert_same_frame(&sleeper, &other, 2e-3);
    }
}

#[test]
fn unseen_instances_count_against_the_limits_and_can_be_stopped() {
    let mut limits = limits();
    (limits.instances, limits.particles) = (3, 40);
    let mut engine = Engine::new(pack(&[("test", &effect("radius = 2", FLAMES))]), limits);
    let mut torches = Vec::new();
    for _ in 0..3 {
        torches.push(engine.play("test").unwrap());
        engine.instance(*torches.last().unwrap()).set_origin(BEHIND);
        run(&mut engine, 4.0, 10.0);
    }
    assert!(engine.play("test").is_err());
    assert!((30..=40).contains(&count_in(&mut engine, &looking_at(BEHIND))));
    run(&mut engine, 4.0, 10.0);
    torches.iter().for_each(|&torch| engine.instance(torch).stop());
    run(&mut engine, 2.2, 10.0);
    assert_eq!(engine.stats().count(), 0);
}

#[test]
fn check_tests_the_promise_at_the_ends_of_the_params_too() {
    let body = "e:emitter('a', { rate = 9, life = 1 }, function(p, fx) quad { pos = vec3(0, fx.params.rise, 0), size = 0 } end)";
    let script = |radius| effect(&format!("params = {{ rise = {{ default = 1, max = 5 }} }}, radius = {radius}"), body);
    let check = |radius| mizzle(Folder::new(&[("test", &script(radius))]).root(), "check");
    check(2).exits(0, "draws 5.0 m away, beyond its `radius` of 2");
    check(5).exits(0, "all is well");
}
