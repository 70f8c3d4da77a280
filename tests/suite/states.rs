//! Particles with state.

use glam::Vec3;
use mizzle::{Engine, Value};

use crate::support::allocations::{calls, held};
use crate::support::screen::assert_drawn_alike;
use crate::support::*;

const GLIDE: &str = "init = function(p) p.state.pos, p.state.speed = p.origin, vec3(2, 0, 0) end,
                     update = function(p, fx, dt) p.state.pos = p.state.pos + p.state.speed * dt end";
const DOT: &str = "function(p) quad { pos = p.state.pos, size = vec2(p.age, 1) } end";

/// Rocks that jitter, bounce, raise dust that has state too, and are killed at the second bounce.
const ROCKS: &str = "
    e:emitter('rocks', { rate = 170, burst = 30, life = { 1, 3 }, history = 0.3,
      init = function(p) p.state.pos, p.state.speed, p.state.hits = p.origin + vec3(0, 1, 0), random(vec3(-2, 0, -1), vec3(2, 3, 1)), 0 end,
      update = function(p, fx, dt)
        local rock = p.state
        rock.speed = rock.speed + vec3(random(-9, 9), -9.8, 0) * dt
        rock.pos = rock.pos + rock.speed * dt
        local hit = below(rock.pos.y, 0) * below(rock.speed.y, 0)
        rock.speed, rock.hits = rock.speed * when(hit, vec3(1, -0.6, 1), 1), rock.hits + hit
        p:emit('dust', { count = 2 * hit, pos = rock.pos, rise = random(0.5, 1) })
        p:event('hit', hit * below(p.index, 3), rock.pos)
        p:kill(above(rock.hits, 1))
      end }, function(p)
        quad { pos = p.state.pos, size = 0.1 }
        line { segments = 4, pos = function(s) return p.state_at(p.age - 0.3 * s).pos end, alpha = 0.3 }
      end)
    e:emitter('dust', { life = 0.5, attrs = { rise = 0 }, init = function(p) p.state.pos = p.origin end,
      update = function(p, fx, dt) p.state.pos = p.state.pos + vec3(random(-1, 1), p.rise, 0) * dt end },
      function(p) quad { pos = p.state.pos, size = 0.1, color = '#f80' } end)";

fn gliders(options: &str) -> String {
    format!("e:emitter('a', {{ {options}, {GLIDE} }}, {DOT})")
}

#[track_caller]
fn assert_gliding(engine: &mut Engine, count: usize) {
    let drawn = seen(engine);
    assert_near(drawn.len() as f64, count as f64, 1.0);
    drawn.iter().for_each(|dot| assert_at(dot.pos, [2.0 * dot.extent.x, 0.0, 0.0]));
    assert_quiet(engine);
}

#[test]
fn state_keeps_step_with_age_between_ticks_and_from_the_moment_of_spawn() {
    let (mut engine, _) = play("tick = 0.1", &gliders("rate = 37, burst = 2, life = 1"));
    let mut dice = Dice::new(1);
    run(&mut engine, 1.1, 50.0);
    for _ in 0..60 {
        engine.update(dice.pick(&[0.0, 0.003, 0.05, 0.1, 0.23]));
        assert_gliding(&mut engine, 37);
    }
}

#[test]
fn any_frame_rate_gives_the_same_picture_and_the_same_events() {
    let runs = [7.0, 60.0, 144.0].map(|fps| {
        let (mut engine, _) = play("", ROCKS);
        let events = run(&mut engine, 2.504, fps);
        assert_quiet(&engine);
        (events, seen(&mut engine))
    });
    assert!(runs[0].0.len() >= 3 && runs[0].1.iter().filter(|seen| seen.emitter == "dust").count() > 100);
    for (events, frame) in &runs {
        assert_eq!(events, &runs[0].0);
        assert_same_frame(frame, &runs[0].1, 2e-3);
    }
}

#[test]
fn every_renderer_draws_several_instances_alike() {
    let (mut engine, _) = play("", ROCKS);
    run(&mut engine, 0.6, 30.0);
    let second = engine.play("test").unwrap();
    engine.instance(second).set_origin([3.0, 1.0, 0.0]);
    run(&mut engine, 1.31, 30.0);
    assert_drawn_alike("rocks", &mut engine, &looking_at(Vec3::ZERO), 0.08);
}

#[test]
fn unnamed_draws_are_fresh_on_each_tick_and_named_ones_are_not() {
    let mut engine = started(
        "e:emitter('a', { burst = 400, life = 9, init = function(p) p.state.sum, p.state.first = vec3(0, 0, 0), random() end,
           update = function(p) p.state.sum = p.state.sum + vec2(random(), random('own')) end },
           function(p) quad { pos = p.state.sum / 120, size = vec2(random('own'), p.state.first - random()) } end)",
    );
    run(&mut engine, 2.0, 10.0);
    let drawn = seen(&mut engine);
    drawn
        .iter()
        .for_each(|dot| assert!((dot.pos.x - 0.5).abs() < 0.12 && (dot.pos.y - dot.extent.x).abs() < 1e-3, "{dot:?}"));
    assert!(drawn.iter().all(|dot| dot.extent.y != 0.0), "`init` draws what the particle function does");
}

#[test]
fn each_has_exactly_one_last_step() {
    for life in ["0.5", "{ 0.1, 1 }", "1 / 60"] {
        let (mut engine, _) = play(
            "duration = 1",
            &format!(
                "e:emitter('shells', {{ rate = 500, burst = 7, life = {life}, update = function(p) p:emit('stars', {{ count = math.floor(p.t) }}) end }}, function() end)
                 e:emitter('stars', {{ life = 9 }}, function(p) quad {{ pos = p.origin }} end)"
            ),
        );
        run(&mut engine, 3.0, 24.0);
        assert_eq!(seen(&mut engine).len(), 507, "{life}");
    }
}

#[test]
fn a_kill_and_its_event_come_at_the_tick_and_the_instance_then_ends() {
    let (mut engine, handle) = play(
        "duration = 0.1, tick = 0.1",
        "e:emitter('a', { burst = 40, life = 100, update = function(p)
           local is_due = above(p.age, 0.45 + 0.1 * (p.index % 3))
           p:event('gone', is_due * below(p.index, 1), vec3(1, 2, 3))
           p:kill(is_due)
         end }, function(p) quad { pos = p.origin } end)",
    );
    assert!(run(&mut engine, 0.49, 100.0).is_empty() && seen(&mut engine).len() == 40);
    engine.update(0.03);
    let [event] = engine.events() else { panic!("{:?}", engine.events()) };
    assert_eq!((event.data.get("pos"), event.handle), (Some(&Value::Vector([1.0, 2.0, 3.0])), handle));
    assert_near(event.age, 0.02, 1e-6);
    assert_eq!((seen(&mut engine).len(), particles(&engine)), (26, 26));
    engine.update(0.2);
    assert!(!engine.is_playing(handle));
}

#[test]
fn history_gives_the_state_at_an_earlier_age() {
    for (history, tick) in [(0.25, 0.1), (1.0, 1.0 / 60.0), (3.0, 0.01)] {
        let draw = "function(p) line { segments = 10, pixels = p.age, pos = function(s) return p.state_at(p.age - 4 * s ^ 3).pos end } end";
        let (mut engine, _) = play(
            &format!("tick = {tick}"),
            &format!("e:emitter('a', {{ rate = 7, life = 4, prewarm = true, history = {history}, {GLIDE} }}, {draw})"),
        );
        for _ in 0..9 {
            engine.update(0.137);
            let trails = seen(&mut engine);
            assert!(trails.len() >= 27);
            for trail in trails {
                let mizzle::Shape::Line { pixels: Some(age), .. } = trail.shape else { panic!() };
                for (step, point) in (0..).zip(trail.points) {
                    let ago = (4.0 * (step as f32 / 10.0).powi(3)).min(history).min(age);
                    assert_at(point, [2.0 * (age - ago), 0.0, 0.0]);
                }
            }
        }
    }
}

#[test]
fn a_prewarm_or_a_skip_ends_as_playing_would() {
    let mut engine = started(&gliders("rate = 50, life = 2, prewarm = true"));
    assert_gliding(&mut engine, 100);
    for seconds in [0.5, 3.0, 86_400.0] {
        engine.skip(seconds);
        assert_gliding(&mut engine, 100);
    }
    let [mut played, mut skipped] = [(); 2].map(|()| play("", ROCKS).0);
    run(&mut played, 20.004, 10.0);
    skipped.skip(20.004);
    assert_same_frame(&seen_of(&mut played, "rocks"), &seen_of(&mut skipped, "rocks"), 2e-3);
    assert_near(seen_of(&mut skipped, "dust").len() as f64, seen_of(&mut played, "dust").len() as f64, 2.0);
}

#[test]
fn a_reload_keeps_the_entries_that_match_and_takes_the_rest_from_the_new_init() {
    let (mut engine, _, save) = rewritten(&effect("", &gliders("burst = 3, life = 9")));
    run(&mut engine, 1.0, 10.0);
    let changed = "e:emitter('a', { life = 9, init = function(p) p.state.new, p.state.speed, p.state.pos = 7, 5, vec3(9, 9, 9) end },
                   function(p) quad { pos = p.state.pos, size = vec2(p.state.new, p.state.speed) } end)";
    save(&mut engine, &effect("", changed));
    for dot in seen(&mut engine) {
        assert_at(dot.pos, [2.0, 0.0, 0.0]);
        assert_at(dot.extent, [7.0, 5.0, 0.0]);
    }
    save(&mut engine, &effect("", "e:emitter('a', {}, function(p) quad { pos = p.origin } end)"));
    run(&mut engine, 1.0, 10.0);
    assert_eq!(positions(&mut engine), [Vec3::ZERO; 3]);
    save(&mut engine, &effect("", &gliders("life = 9")));
    assert_gliding(&mut engine, 3);
}

/// Reloads, skips, shifts, params and a tight limit, in any order.
#[test]
fn no_sequence_of_changes_parts_a_particle_from_its_state() {
    let script = |variant: usize| {
        let (extra, history) =
            [("", ""), ("p.state.extra = vec3(1, 2, 3)", "history = 0.5,"), ("p.state.extra = 1", "")][variant];
        effect("params = { kills = true }", &format!(
            "e:emitter('a', {{ rate = 300, life = {{ 0.5, 2 }}, {history}
               init = function(p) {extra} p.state.pos, p.state.own = p.origin, random('own') end,
               update = function(p, fx, dt) if fx.params.kills then p:kill(below(random(), 0.02) + below(p.index % 90, 30)) end end }},
               function(p) quad {{ pos = p.state.pos - p.origin, size = p.state.own - random('own') }} end)
             function e.update(fx) if fx.ticks % 40 == 0 then fx:emit('a', {{ count = 70, life = random(0, 3), delay = 0.1 }}) end end"))
    };
    for seed in 0..8 {
        let (folder, mut limits, mut dice) = (folder::Folder::new(&[("test", &script(0))]), limits(), Dice::new(seed));
        limits.particles = dice.pick(&[400, 100_000]);
        let mut engine = Engine::new(mizzle::Pack::builtin().overlay_dir(folder.root()).unwrap(), limits);
        let (handle, mut drawn) = (engine.play("test").unwrap(), 0);
        for _ in 0..120 {
            match dice.below(12) {
                0 => {
                    folder.write("test", script(dice.below(3)));
                    engine.reload();
                }
                1 => engine.skip(dice.pick(&[0.01, 1.0, 50.0])),
                2 => engine.shift_origin([dice.between(-9.0, 9.0), 1.0, 0.0]),
                3 => _ = engine.instance(handle).set_param("kills", dice.below(2) == 0).unwrap(),
                4 => _ = engine.play("heal"),
                _ => engine.update(dice.between(0.0, 0.1)),
            }
            for dot in seen(&mut engine).iter().filter(|seen| seen.effect == "test") {
                assert_at(dot.pos + dot.extent, Vec3::ZERO);
                drawn += 1;
            }
        }
        assert!(drawn > 1000 && engine.problems().all(|problem| problem.message.contains("`particles` limit")));
    }
}

#[test]
fn an_origin_shift_moves_positions_and_not_velocities() {
    let mut engine = started(&gliders("burst = 1, life = 9"));
    run(&mut engine, 1.0, 10.0);
    engine.shift_origin([100.0, 0.0, 50.0]);
    run(&mut engine, 1.0, 10.0);
    assert_at(positions(&mut engine)[0], [-96.0, 0.0, -50.0]);
}

#[test]
fn particles_move_on_after_their_effects_callbacks_have_failed() {
    let (mut engine, _) = play("", &(gliders("burst = 1, life = 9") + "function e.update() error('broken') end"));
    run(&mut engine, 1.0, 10.0);
    assert_told(&mut engine, "broken");
    assert_at(positions(&mut engine)[0], [2.0, 0.0, 0.0]);
}

#[test]
fn a_chain_of_spawns_is_stopped_with_its_cause_named() {
    for (count, cause) in [(1, "`a` emits `a` in a chain of spawns"), (10, "`particles` limit")] {
        let body = format!(
            "e:emitter('a', {{ burst = 1, life = 0.05, update = function(p) p:emit('a', {{ count = {count} * math.floor(p.t) }}) end }}, function() end)"
        );
        let mut limits = limits();
        limits.particles = 5000;
        let mut engine = Engine::new(pack(&[("test", &effect("duration = 0.1", &body))]), limits);
        let handle = engine.play("test").unwrap();
        run(&mut engine, 3.0, 10.0);
        assert!(
            engine.problems().any(|problem| problem.message.contains(cause)) && !engine.is_playing(handle),
            "{cause}"
        );
    }
}

#[test]
fn a_particle_takes_its_entries_twice_and_32_bytes_at_most() {
    let before = held();
    let (mut engine, _) = play("", &gliders("rate = 100000, life = 1"));
    let mut most = 0;
    for _ in 0..120 {
        engine.update(1.0 / 30.0);
        let frame = engine.frame(&looking_at(Vec3::ZERO));
        most = most.max(held() - before);
        drop(frame);
    }
    let empty = {
        let before = held();
        let _engine = started(&gliders("burst = 1"));
        held() - before
    };
    assert!(most - empty <= 100_000 * (2 * 6 * 4 + 32), "{} bytes each", (most - empty) / 100_000);
}

#[test]
fn a_steady_update_allocates_nothing() {
    let mut engine = started(&gliders("burst = 1000, life = 100"));
    run(&mut engine, 1.0, 60.0);
    let before = calls();
    (0..60).for_each(|_| engine.update(1.0 / 60.0));
    assert_eq!(calls(), before);
}

#[test]
fn an_attr_cannot_hide_a_field_of_the_particle() {
    for name in ["forward", "up", "velocity", "state", "state_at", "emit", "event", "kill", "age", "count"] {
        let (mut engine, _) = play("", &format!("e:emitter('a', {{ attrs = {{ {name} = 1 }} }}, print)"));
        let error = assert_told(&mut engine, &format!("an attr cannot be called `{name}`"));
        assert!(error.line == Some(2) && error.hint.unwrap().contains("rename it"));
    }
}

const RELAY: &str = "e:emitter('child', { life = 99 }, function(p) quad { pos = p.origin } end)
    e:emitter('parent', { OPTIONS,
      init = function(p) p.state.pos = vec3(0, 1, 0) end,
      update = function(p, fx, dt)
        p.state.pos += vec3(dt, 0, 0)
        if p.age >= p.life then p:emit('child', EMITTED) end
      end }, function(p) quad { pos = p.state.pos } end)";

#[test]
fn the_last_step_is_cut_to_the_life_and_emits_where_the_particle_is() {
    for emitted in ["{ pos = p.state.pos }", "{}"] {
        let body = RELAY.replace("OPTIONS", "burst = 1, life = 0.42").replace("EMITTED", emitted);
        let (mut engine, _) = play("tick = 0.1", &body);
        run(&mut engine, 1.0, 10.0);
        assert_quiet(&engine);
        assert_at(seen_of(&mut engine, "child")[0].pos, [0.42, 1.0, 0.0]);
    }
}

#[test]
fn a_reload_loses_no_spawn_of_a_sub_emitter() {
    let script = effect("duration = 1", &RELAY.replace("OPTIONS", "rate = 210, life = 0.2").replace("EMITTED", "{}"));
    let count = |reloads: bool| {
        let (mut engine, _, save) = rewritten(&script);
        for step in 0..20 {
            run(&mut engine, 0.1, 60.0);
            if reloads {
                save(&mut engine, &format!("{script}-- {step}"));
            }
        }
        seen_of(&mut engine, "child").len()
    };
    assert!(count(false) >= 210 && count(true) == count(false), "{} of {}", count(true), count(false));
}
