//! The rules of time: ticks, rates, lives, skips and the particle limit.

use glam::Vec3;
use mizzle::{Engine, Handle};

use crate::support::*;

/// Each particle shows where it was spawned, and its age as its width.
fn emitter(options: &str) -> String {
    format!("e:emitter('dots', {{ {options} }}, function(p) quad {{ pos = p.origin, size = vec2(p.age, p.life) }} end)")
}

#[test]
fn a_rate_gives_the_same_spawns_at_any_frame_rate() {
    let frames = [15.0, 60.0, 144.0].map(|fps| {
        let (mut engine, _) = play(
            "",
            "e:emitter('dots', { rate = 100, life = 20 }, function(p) quad { pos = vec3(random(), p.age, 0) } end)",
        );
        run(&mut engine, 10.0, fps);
        seen(&mut engine)
    });
    assert_eq!(frames[0].len(), 1000);
    frames.iter().for_each(|frame| assert_same_frame(frame, &frames[0], 1e-4));
}

#[test]
fn tick_n_runs_at_n_ticks_after_init_and_after_the_host_has_placed_it() {
    let (mut engine, handle) = play(
        "tick = 0.1",
        "function e.init(fx) fx:event('init', fx.origin.x) end
         function e.update(fx, dt) fx:event('tick', vec3(fx.ticks, fx.time, dt)) end",
    );
    engine.instance(handle).set_origin([3.0, 0.0, 0.0]);
    engine.update(0.2);
    let data: Vec<_> = engine.events().iter().map(|event| event.data.clone()).collect();
    assert_eq!(data, [3.into(), [0.0, 0.0, 0.1].into(), [1.0, 0.1, 0.1].into(), [2.0, 0.2, 0.1].into()]);
}

#[test]
fn a_rate_that_was_zero_owes_nothing() {
    let (mut engine, handle) = play("", &emitter("rate = 100"));
    engine.instance(handle).set_intensity(0.0);
    run(&mut engine, 60.0, 10.0);
    engine.instance(handle).set_intensity(1.0);
    engine.update(1.0 / 60.0);
    assert!((1..=2).contains(&particles(&engine)));
}

#[test]
fn a_rate_function_is_asked_every_tick_and_ignores_intensity() {
    let (mut engine, handle) = play("tick = 0.5", &emitter("life = 9, rate = function(fx) return fx.ticks * 10 end"));
    engine.instance(handle).set_intensity(7.0);
    run(&mut engine, 2.0, 15.0);
    assert_eq!(particles(&engine), 5 + 10 + 15);
}

#[test]
fn a_fast_emitter_spaces_its_spawns_evenly_unless_it_teleports() {
    let (mut engine, handle) = play("", &emitter("rate = 200, life = 5"));
    for frame in 0..=30 {
        engine.instance(handle).set_origin(Vec3::X * frame as f32 * 100.0 / 30.0);
        engine.update(if frame == 0 { 0.0 } else { 1.0 / 30.0 });
    }
    let trail = positions(&mut engine);
    assert_eq!(trail.len(), 200);
    trail.windows(2).for_each(|pair| assert_near(pair[1].x - pair[0].x, 0.5, 1e-3));

    engine.instance(handle).teleport(Vec3::X * 900.0);
    engine.update(0.1);
    assert_eq!(positions(&mut engine)[200..], [Vec3::X * 900.0; 20]);
}

#[test]
fn a_stall_counts_as_a_quarter_second() {
    let mut engine = weather("storm");
    run(&mut engine, 20.0, 10.0);
    let usual = particles(&engine) as f64;
    engine.update(30);
    assert_near(engine.time(), 20.25, 1e-9);
    assert_near(particles(&engine) as f64, usual, usual / 100.0);
    assert!(engine.events().len() <= 1);
}

#[test]
fn prewarming_is_as_if_it_had_always_run() {
    let ages: Vec<f32> =
        seen(&mut started(&emitter("rate = 10, life = 2, prewarm = true"))).iter().map(|dot| dot.extent.x).collect();
    assert_eq!(ages.len(), 20);
    (0..20).for_each(|place| assert_near(ages[place], 1.9 - place as f64 / 10.0, 1e-4));
}

#[test]
fn each_particle_draws_its_life_from_the_range_and_dies_then() {
    let mut engine = started(&emitter("burst = 1000, life = { 1, 3 }"));
    let lives: Vec<f32> = seen(&mut engine).iter().map(|dot| dot.extent.y).collect();
    assert!(lives.iter().all(|life| (1.0..=3.0).contains(life)));
    run(&mut engine, 2.0, 10.0);
    let left = seen(&mut engine).len();
    assert_eq!(left, lives.iter().filter(|life| **life > 2.0).count());
    assert_near(left as f64, 500, 60.0);
}

#[test]
fn stopping_lingers_and_then_waits_for_particles_and_delays() {
    let body = emitter("rate = 10, life = 1")
        + "function e.init(fx) fx:event('late', nil, 4) fx:emit('dots', { delay = 4.5, life = 0.5 }) end
           function e.update(fx) fx:signal('remaining', math.min(fx.remaining, 99)) end";
    let (mut engine, handle) = play("linger = 1", &body);
    run(&mut engine, 1.0, 20.0);
    assert_eq!(engine.signal("remaining"), 99.0);
    engine.instance(handle).stop();
    run(&mut engine, 0.5, 20.0);
    assert_near(engine.signal("remaining"), 0.5, 1e-6);
    assert_eq!(particles(&engine), 10);
    assert_eq!((run(&mut engine, 2.0, 20.0).len(), particles(&engine)), (0, 0));
    assert_eq!((run(&mut engine, 1.25, 20.0), particles(&engine)), (vec!["late".into()], 1));
    run(&mut engine, 0.3, 20.0);
    assert!(!engine.is_playing(handle));
}

#[test]
fn killing_ends_everything_at_once() {
    let (mut engine, handle) = play("", &(emitter("rate = 10") + "function e.init(fx) fx:event('late', nil, 1) end"));
    run(&mut engine, 0.5, 20.0);
    engine.instance(handle).kill();
    assert!(seen(&mut engine).is_empty() && run(&mut engine, 1.0, 20.0).is_empty());
}

#[test]
fn a_client_that_skips_sees_what_one_that_played_sees() {
    let (mut present, mut late) = (engine(&[]), engine(&[]));
    late.play("heal").unwrap();
    for engine in [&mut present, &mut late] {
        engine.set_seed(77);
        engine.set_weather("storm", 0).unwrap();
    }
    run(&mut present, 100.0, 30.0);
    late.skip(100);
    assert!(late.events().is_empty());
    assert_same_frame(&seen(&mut present), &seen(&mut late), 0.01);

    let strikes = |engine: &mut Engine| {
        let step = |_| {
            engine.update(0.25);
            engine.events().iter().map(|event| event.data.clone()).collect::<Vec<_>>()
        };
        (0..240).flat_map(step).collect::<Vec<_>>()
    };
    let heard = strikes(&mut present);
    assert!(heard.len() > 3);
    assert_eq!(heard, strikes(&mut late));
}

#[test]
fn each_play_has_a_seed_of_its_own_unless_the_host_gives_one() {
    let (mut engine, _) =
        play("", "e:emitter('dot', { burst = 1 }, function() quad { pos = vec3(random(), 0, 0) } end)");
    for seed in [None, Some(5), Some(5)] {
        let handle = engine.play("test").unwrap();
        seed.into_iter().for_each(|seed| _ = engine.instance(handle).set_seed(seed));
    }
    engine.update(0);
    let [a, b, c, d] = positions(&mut engine)[..] else { panic!() };
    assert!(a != b && b != c && c == d);
}

#[test]
fn changing_intensity_moves_no_flake() {
    let mut engine = weather("snow");
    let mut before = Vec::new();
    for intensity in [0.1, 1.0, 0.1] {
        engine.instance(Handle::WEATHER).set_intensity(intensity);
        engine.update(0);
        let now = seen(&mut engine);
        assert!(before.is_empty() || before == now);
        run(&mut engine, 3.0, 10.0);
        before = seen(&mut engine);
        assert!(before.len() > 500);
    }
}

#[test]
fn over_the_limit_rates_are_thinned_evenly_and_only_the_oldest_make_room() {
    let (script, mut limits) = (effect("", &emitter("rate = 1000, life = 2")), limits());
    limits.particles = 2000;
    let mut engine = Engine::new(pack(&[("first", &script), ("second", &script)]), limits);
    engine.play("first").unwrap();
    run(&mut engine, 3.0, 20.0);
    engine.play("second").unwrap();
    for _ in 0..120 {
        let young: Vec<Seen> = seen(&mut engine).into_iter().filter(|dot| dot.extent.x < 0.9).collect();
        engine.update(0.05);
        assert_eq!(paired(&young, &seen(&mut engine)).len(), young.len());
        assert!(particles(&engine) <= 2000);
    }
    let dots = seen(&mut engine);
    for (effect, quarter) in ["first", "second"].into_iter().flat_map(|effect| (0..4).map(move |at| (effect, at))) {
        let count = dots.iter().filter(|dot| dot.effect == effect && (dot.extent.x * 2.0) as u32 == quarter).count();
        assert_near(count as f64, 245, 5.0);
    }
    let told = engine.take_diagnostics();
    assert!(told.len() == 2 && told.iter().all(|told| told.message.contains("`particles` limit")), "{told:?}");
}

#[test]
fn quality_thins_rates_and_bursts_but_not_what_is_essential() {
    for (options, wanted) in [("rate = 400", 100), ("burst = 400", 100), ("rate = 400, essential = true", 400)] {
        let (mut engine, _) = play("", &emitter(&format!("{options}, life = 5")));
        engine.set_quality(0.25);
        run(&mut engine, 1.0, 20.0);
        assert_eq!(particles(&engine), wanted);
    }
}

#[test]
fn after_thirty_days_motion_is_as_smooth_as_at_the_start() {
    let (mut engine, _) = play(
        "",
        "e:emitter('dots', { rate = 50, life = 4, prewarm = true }, function(p, fx)
           quad { pos = p.drift + vec3(0, -p.age, math.sin(fx.time)) }
         end)",
    );
    engine.set_wind([3.0, 0.0, 0.0]);
    engine.update(0);
    engine.skip(30 * 86_400);
    for _ in 0..20 {
        let (before, then) = (seen(&mut engine), engine.time());
        engine.update(0.004);
        let (after, sway) = (seen(&mut engine), (engine.time().sin() - then.sin()) as f32);
        assert!(paired(&before, &after).len() >= 199 && after.iter().all(|dot| dot.index < 1 << 24));
        for (a, b) in paired(&before, &after) {
            assert!((b.pos - a.pos).distance(Vec3::new(0.012, -0.004, sway)) < 2e-5, "{} to {}", a.pos, b.pos);
        }
    }
}

#[test]
fn a_skip_runs_the_ticks_of_the_catch_up_alone_even_through_a_fade() {
    let body = "function e.init(fx) fx.state.n = 0 end
                function e.update(fx) fx.state.n += 1 fx:signal('ran', fx.state.n) fx:signal('last', fx.ticks) end";
    for (catch_up, fade, ran) in [(0, 0, 1.0), (2, 0, 21.0), (2, 999, 21.0), (5000, 999, 10_001.0)] {
        let mut engine = engine(&[("test", &effect(&format!("tick = 0.1, catch_up = {catch_up}"), body))]);
        engine.set_weather("test", fade).unwrap();
        engine.skip(1000);
        assert_eq!((engine.signal("ran"), engine.signal("last")), (ran, 10_000.0));
        assert_quiet(&engine);
    }
}

/// The work is counted in readings of the clock, of which there is one for each tick and each 16 steps.
#[test]
fn joining_any_bundled_weather_costs_no_more_after_a_month_than_after_ten_minutes() {
    let names = engine(&[]);
    for name in names.effects().chain(names.weathers()) {
        for fade in [0, 86_400] {
            let [soon, late] = [600, 30 * 86_400].map(|seconds| {
                let clock = clock::TestClock::new(std::time::Duration::from_micros(1));
                let mut engine = engine(&[]).with_clock(clock.reader());
                engine.set_weather(name, fade).unwrap();
                let cost = clock.time(|| engine.skip(seconds)).as_micros();
                assert_quiet(&engine);
                cost
            });
            assert!(late < soon * 2 + 2000, "{name}: {soon} and {late}");
        }
    }
}

#[test]
fn clients_that_join_hours_apart_hear_the_same_thunder_and_fireworks() {
    for name in ["storm", "fireworks"] {
        let heard = [(600.0, 30_011.0), (29_000.0, 1611.0), (30_611.0, 0.0)].map(|(skipped, played)| {
            let mut engine = weather(name);
            engine.skip(skipped);
            engine.skip(played - f64::min(played, 70.0));
            run(&mut engine, f64::min(played, 70.0), 4.0);
            let step = |_| {
                engine.update(0.25);
                engine.events().iter().map(|event| event.data.clone()).collect::<Vec<_>>()
            };
            (0..240).flat_map(step).collect::<Vec<_>>()
        });
        assert!(heard[0].len() > 3 && heard[0] == heard[1] && heard[0] == heard[2], "{name}");
    }
}

#[test]
fn one_effect_cannot_keep_the_others_from_their_share() {
    for hog in ["burst = 3000, life = 1e6", "rate = 1e9, life = 1e3, prewarm = true"] {
        let scripts = [hog, "rate = 500, life = 1", "burst = 200, life = 9"].map(|own| effect("", &emitter(own)));
        let mut limits = limits();
        limits.particles = 3000;
        let mut engine =
            Engine::new(pack(&[("hog", &scripts[0]), ("flow", &scripts[1]), ("pop", &scripts[2])]), limits);
        for name in ["hog", "flow", "pop"] {
            engine.play(name).unwrap();
            for _ in 0..30 {
                engine.update(0.05);
                assert!(particles(&engine) <= 3000);
            }
        }
        let counts: Vec<_> = engine.stats().map(|stats| stats.particles).collect();
        assert!(counts[0] >= 2200 && counts[1..] == [500, 200], "{counts:?}");
        assert_eq!(seen(&mut engine).len() as u64, particles(&engine));
        assert!(engine.take_diagnostics().iter().all(|told| told.file == "effects/hog.lua"));
    }
}

#[test]
fn stats_count_the_particles_that_really_live() {
    for (options, tolerance) in [("rate = 1000", 0.0), ("burst = 999", 0.0), ("rate = 1e5", 0.02)] {
        let (mut engine, _) = play("", &emitter(&format!("{options}, prewarm = true, life = {{ 0.1, 1.9 }}")));
        run(&mut engine, 1.0, 4.0);
        let drawn = engine.frame(&looking_at(Vec3::ZERO)).evaluate(&mut Default::default()).count() as f64;
        assert_near(particles(&engine) as f64, drawn, drawn * tolerance);
        assert!(engine.stats().all(|stats| stats.reserved as f64 > drawn * 1.7));
    }
}

#[test]
fn twenty_staggered_torches_do_not_puff_in_step() {
    for (stagger, fewest_ages) in [(false, 1), (true, 18)] {
        let (mut engine, _) = play(
            "",
            &format!(
                "e:emitter('a', {{ rate = 1, stagger = {stagger} }}, function(p) quad {{ pos = vec2(p.age, 0) }} end)"
            ),
        );
        (1..20).for_each(|_| _ = engine.play("test").unwrap());
        run(&mut engine, 3.3, 10.0);
        let ages: std::collections::BTreeSet<_> =
            positions(&mut engine).iter().map(|pos| (pos.x * 1000.0).round() as u32).collect();
        assert!(seen(&mut engine).len() == 20 && (fewest_ages..=fewest_ages * 2 - 1).contains(&ages.len()), "{ages:?}");
    }
}

#[test]
fn an_endless_life_lasts_until_the_instance_ends() {
    let body = "e:emitter('a', { burst = 1, rate = 2, life = math.huge }, function(p, fx) quad { pos = vec2(p.t, 0), alpha = fx.remaining } end)";
    let (mut engine, handle) = play("linger = 0.5", body);
    engine.skip(1000.1);
    assert_eq!(seen(&mut engine).len(), 2001);
    assert_at(positions(&mut engine)[0], [0.0; 3]);
    engine.instance(handle).stop();
    engine.update(0.25);
    assert_near(seen(&mut engine)[0].alpha, 0.25, 1e-4);
    engine.update(0.25);
    assert!(!engine.is_playing(handle));
    assert_quiet(&engine);
}
