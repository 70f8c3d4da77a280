//! A crowd of instances is simplified, and neither the game nor a close view can tell.

use glam::Vec3;
use mizzle::{Engine, Handle, Limits, Mesh, Pack, View};

use crate::support::*;

const CROWD: usize = 60;
const FLAMES: &str = "e:emitter('flames', { rate = 8, life = 2, prewarm = true }, function(p, fx)
    quad { pos = p.origin + vec3(random(-0.1, 0.1), p.t * fx.scale, 0) + p.drift, size = 0.4 } end)";
const EMBERS: &str = "e:emitter('embers', { rate = 10, life = 2, prewarm = true,
    init = function(p) p.state.pos = p.origin end,
    update = function(p, fx, dt) p.state.pos = p.state.pos + vec3(random(-1, 1), 1, 0) * dt end,
  }, function(p) quad { pos = p.state.pos, size = 0.1 } end)";
const BEHIND: Vec3 = Vec3::new(0.0, 0.0, 200.0);

/// Instances with the seeds of `numbers`. One alone is no crowd, and shows what the same one in a crowd should do.
fn playing(
    script: &str,
    numbers: impl IntoIterator<Item = usize>,
    at: impl Fn(usize) -> Vec3,
) -> (Engine, Vec<Handle>) {
    let mut engine = engine(&[("test", script)]);
    let play = |number: usize| {
        let handle = engine.play("test").unwrap();
        engine.instance(handle).set_seed(number as u64).set_origin(at(number));
        handle
    };
    let handles = numbers.into_iter().map(play).collect();
    (engine, handles)
}

/// The first stands in front of the camera, the next twenty recede from it, and the rest are behind it.
fn spread(number: usize) -> Vec3 {
    if number <= 20 { Vec3::NEG_Z * 10.0 * number as f32 } else { BEHIND + Vec3::X * number as f32 }
}

fn step(engine: &mut Engine, dt: f64, view: &View) -> Vec<String> {
    engine.update(dt);
    engine.frame(view);
    engine.events().iter().map(|event| format!("{} {:.6}", event.name, event.age)).collect()
}

/// The clock goes on by a microsecond at each reading, of which a callback makes at least one.
fn readings_in_a_second(script: &str, count: usize) -> u64 {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    let readings = std::sync::Arc::new(AtomicU64::new(0));
    let counted = readings.clone();
    let mut engine =
        engine(&[("test", script)]).with_clock(move || std::time::Duration::from_micros(counted.fetch_add(1, Relaxed)));
    for number in 0..count {
        let handle = engine.play("test").unwrap();
        engine.instance(handle).set_origin(BEHIND + Vec3::X * number as f32);
    }
    let view = looking_at(Vec3::ZERO);
    (0..60).for_each(|_| _ = step(&mut engine, 1.0 / 30.0, &view));
    let before = readings.load(Relaxed);
    (0..30).for_each(|_| _ = step(&mut engine, 1.0 / 30.0, &view));
    assert_quiet(&engine);
    readings.load(Relaxed) - before
}

/// Each with whether its ticks can wait.
const UPDATES: [(&str, bool); 11] = [
    ("fx:signal('s', 2 + noise(fx.time * 3) * fx.intensity + random() + fx.origin.x)", true),
    ("fx.state.glow = noise(fx.time) fx:signal('s', fx.ticks + fx.hour)", true),
    ("if random() < 0.1 then fx:emit('flames') end fx:signal('s', fx.time)", true),
    ("fx.state.glow = fx.state.glow + 1 fx:signal('s', fx.state.glow)", false),
    ("fx.state.glow += 1 fx:signal('s', 1)", false),
    ("local s = fx.state s['gl' .. 'ow'] = s.glow + 1 fx:signal('s', s.glow)", false),
    ("count += 1 fx:signal('s', 1)", false),
    ("if fx.ticks % 50 == 7 then fx:signal('s', fx.time) end", false),
    ("if fx.ticks % 50 ~= 7 then return end fx:signal('s', fx.time)", false),
    ("fx:signal('s', 9 + fx.wind.x)", false),
    ("if random() < 0.02 then fx:event('pop') end", false),
];

fn with_update(update: &str) -> String {
    let body = format!("local count = 0\nfunction e.update(fx)\n{update}\nend\n{FLAMES}\n{EMBERS}");
    effect("radius = 4, tick = 0.05, catch_up = 0, state = { glow = 0 }", &body)
}

#[test]
fn signals_and_events_are_those_of_an_instance_alone() {
    let view = looking_at(Vec3::ZERO);
    for (update, _) in UPDATES {
        let script = with_update(update);
        let (mut crowd, handles) = playing(&script, 0..CROWD, spread);
        let mut alone = [0, 19, 40].map(|number| (number, playing(&script, [number], spread)));
        let mut dice = Dice::new(1);
        for frame in 0..150 {
            let (dt, wind) = (f64::from(dice.between(0.0, 0.08)), [dice.between(-2.0, 2.0), 0.0, 0.0]);
            crowd.set_wind(wind);
            step(&mut crowd, dt, &view);
            for (number, (engine, own)) in &mut alone {
                engine.set_wind(wind);
                let events = step(engine, dt, &view);
                assert_eq!(
                    crowd.events().iter().filter(|event| event.handle == handles[*number]).count(),
                    events.len()
                );
                if frame % 40 == 39 {
                    for (engine, handle) in [(&mut crowd, handles[*number]), (engine, own[0])] {
                        engine.instance(handle).set_intensity(frame as f32 / 40.0).set_origin(spread(*number) + 1.0);
                    }
                }
                if frame % 7 == 0 || frame % 40 == 39 {
                    let [found, wanted] = [crowd.signal_of(handles[*number], "s"), engine.signal("s")];
                    assert!((found - wanted).abs() < 1e-6, "{update}: {number} has {found} for {wanted} in {frame}");
                }
            }
        }
        let largest = handles.iter().map(|&handle| crowd.signal_of(handle, "s")).fold(0.0, f64::max);
        assert_eq!([crowd.signal("s"), crowd.signals().get("s").copied().unwrap_or(0.0)], [largest; 2]);
        assert_quiet(&crowd);
    }
}

#[test]
fn those_that_nobody_sees_run_no_callbacks_unless_they_must() {
    for (update, can_wait) in UPDATES {
        let [few, many] = [CROWD, 2 * CROWD].map(|count| readings_in_a_second(&with_update(update), count));
        assert_eq!(few == many, can_wait, "{update}: {few} and {many}");
    }
    let campfire = std::fs::read_to_string(format!("{ROOT}/effects/campfire.lua")).unwrap();
    assert_eq!(readings_in_a_second(&campfire, CROWD), readings_in_a_second(&campfire, 2 * CROWD));
}

#[test]
fn another_effect_reads_the_signals_of_those_that_sleep() {
    let reader = effect("", "function e.update(fx) fx:signal('read', fx.signals.s) end");
    let mut engine = engine(&[("test", &with_update("fx:signal('s', fx.time)")), ("reader", &reader)]);
    for _ in 0..CROWD {
        let handle = engine.play("test").unwrap();
        engine.instance(handle).set_origin(BEHIND);
    }
    engine.play("reader").unwrap();
    run(&mut engine, 3.0, 20.0);
    assert_near(engine.signal("read"), 3.0, 1e-6);
}

#[test]
fn the_nearest_look_as_they_would_alone_even_as_they_wake() {
    let script = with_update("fx.state.glow = noise(fx.time)").replace("size = 0.4", "size = 1 + fx.state.glow");
    let at = |number: usize| Vec3::X * 30.0 * number as f32;
    for number in [0, 33] {
        let [crowd, alone] = [0..CROWD, number..number + 1].map(|numbers| {
            let (mut engine, _) = playing(&script, numbers, at);
            (0..100).for_each(|_| _ = step(&mut engine, 0.03, &looking_at(Vec3::ZERO)));
            seen_in(&mut engine, &looking_at(at(number)))
        });
        assert!(alone.len() > 30);
        assert_same_frame(&crowd, &alone, 1e-3);
    }
}

#[test]
fn instances_that_are_worked_out_together_are_drawn_as_each_is_alone() {
    let view = camera(Vec3::new(0.0, 20.0, 60.0), Vec3::ZERO);
    for spell in SPELLS {
        let shown = |numbers: std::ops::Range<u64>| {
            let mut engine = Engine::new(Pack::builtin(), limits());
            engine.set_flash_limit(false);
            for number in numbers {
                let (handle, at) = (engine.play(spell).unwrap(), Vec3::new(3.0, 0.0, 1.0) * number as f32);
                engine.instance(handle).set_seed(number).set_origin(at).set_target(at + Vec3::X * 4.0);
                engine.instance(handle).set_scale(1.0 + 0.1 * number as f32).set_speed(1.0 - 0.05 * number as f32);
            }
            run(&mut engine, 0.9, 10.0);
            seen_in(&mut engine, &view)
        };
        let together = shown(0..8);
        let mut apart: Vec<_> = (0..8).flat_map(|number| shown(number..number + 1)).collect();
        assert_eq!(together.len(), apart.len(), "{spell}");
        for a in &together {
            let twin = apart.iter().position(|b| {
                let numbers = [(a.pos, b.pos), (a.extent, b.extent), (a.color * a.alpha, b.color * b.alpha)];
                a.emitter == b.emitter && numbers.iter().all(|(a, b)| a.abs_diff_eq(*b, 2e-5))
            });
            apart.swap_remove(twin.unwrap_or_else(|| panic!("{spell}: {a:?}")));
        }
    }
}

#[test]
fn a_small_emitter_fades_out_with_distance_and_comes_back_gently() {
    let (mut engine, _) = playing(&effect("radius = 4", &[FLAMES, EMBERS].concat()), 0..CROWD, |_| Vec3::ZERO);
    let mut embers_from = |distance: f32| {
        engine.update(1.0 / 30.0);
        let seen = seen_in(&mut engine, &looking_at(Vec3::Z * (distance - 8.0)));
        assert!(distance > 20.0 || seen.iter().filter(|own| own.emitter == "flames").count() >= CROWD * 15);
        seen.iter().filter(|own| own.emitter == "embers").map(|own| own.alpha).sum::<f32>() / (CROWD * 20) as f32
    };
    let distances = [5.0; 90].into_iter().chain((20..250).chain((20..250).rev()).map(|quarters| quarters as f32 / 4.0));
    let shares: Vec<f32> = distances.chain([5.0; 60]).map(&mut embers_from).skip(89).collect();
    assert!(shares[0] > 0.95 && shares[230] == 0.0 && shares[shares.len() - 1] > 0.95, "{shares:?}");
    assert!(shares.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.1), "{shares:?}");
}

#[test]
fn particles_that_send_events_are_always_simulated() {
    let body = EMBERS.replace("* dt end", "* dt p:event('high', p.age >= p.life) end");
    let events = |count| run(&mut playing(&effect("radius = 4", &body), 0..count, |_| BEHIND).0, 3.0, 10.0).len();
    assert!(events(1) > 20 && events(CROWD) == CROWD * events(1));
}

#[test]
fn a_radius_that_can_be_worked_out_needs_no_stating_and_leaves_nothing_out() {
    let mut dice = Dice::new(5);
    for (pos, size, is_bounded) in [
        ("p.origin + vec3(random(-3, 3), p.t, 0) * fx.scale", "1", true),
        ("fx.origin + rotate(vec3(fx.params.out, 0, 0), vec3(0, 1, 0), fx.time + p.index)", "0.5 + p.age", true),
        ("p.origin + p.drift * 3 + fx.wind * p.age", "vec2(9, 0.2)", true),
        ("p.origin + (p.t > 0.5 and fx.right * 6 or vec3(0, 0, 0)) * ease(p.t)", "2 ^ p.t", true),
        ("p.origin + vec3(fx.time, 0, 0)", "1", false),
        ("p.origin * 0.1", "1", false),
        ("vec3(p.origin.z, 0, p.origin.x)", "1", false),
        ("p.origin + vec3(1 / (1 - p.t), 0, 0)", "1", false),
    ] {
        let body = format!(
            "local function ease(t) return t * t end
             e:emitter('a', {{ rate = 6, life = 2 }}, function(p, fx) quad {{ pos = {pos}, size = {size} }} end)"
        );
        let spots: Vec<Vec3> =
            (0..CROWD).map(|_| Vec3::new(dice.between(-60.0, 60.0), 0.0, dice.between(-30.0, 30.0))).collect();
        let [(worked_out, triangles), (all, all_triangles)] = ["", "radius = 1000"].map(|radius| {
            let script = effect(&format!("params = {{ out = {{ default = 1, max = 20 }} }}, {radius}"), &body);
            let (mut engine, handles) = playing(&script, 0..CROWD, |number| spots[number]);
            engine.set_wind([1.0, 0.0, 0.0]);
            engine.set_flash_limit(false);
            for (number, &handle) in handles.iter().enumerate() {
                engine
                    .instance(handle)
                    .set_scale(1.0 + number as f32 / 20.0)
                    .set_param("out", number as f64 / 4.0)
                    .unwrap();
            }
            let (view, mut mesh) = (looking_at(Vec3::ZERO), Mesh::default());
            (0..30).for_each(|_| _ = step(&mut engine, 0.097, &view));
            engine.frame(&view).tessellate(&mut mesh);
            (seen_in(&mut engine, &view).len(), mesh.indices().len())
        });
        assert_eq!((worked_out < all, triangles), (is_bounded, all_triangles), "{pos}");
    }
}

#[test]
fn detail_falls_with_the_size_on_the_screen() {
    let mut engine = started(
        "function e.update(fx) fx:signal('detail', fx.detail) end
         e:emitter('a', { burst = 1, life = 99 }, function(p, fx) quad { pos = p.origin, size = fx.detail } end)",
    );
    assert_eq!(engine.signal("detail"), 1.0);
    let [near, far, farther] = [1.0, 10.0, 20.0].map(|distance: f32| {
        let shown = seen_in(&mut engine, &camera(Vec3::Z * distance, Vec3::ZERO))[0].extent.x;
        engine.update(0.1);
        assert_near(engine.signal("detail"), f64::from(shown), 1e-6);
        shown
    });
    assert!(near == 1.0 && far < 0.5 && (far / farther - 2.0).abs() < 1e-3, "{near} {far} {farther}");
}

#[test]
fn at_a_low_quality_far_spells_keep_their_essential_emitters() {
    let body = "e:emitter('core', { burst = 1, life = 9, essential = true }, function(p) quad { pos = p.origin } end)
                e:emitter('extra', { burst = 1, life = 9 }, function(p) quad { pos = p.origin, size = 3 } end)";
    let counts = [1.0, 0.25].map(|quality| {
        let (mut engine, _) =
            playing(&effect("duration = 9", body), 0..100, |number| Vec3::NEG_Z * 0.1 * number as f32);
        engine.set_quality(quality);
        engine.update(0.1);
        ["core", "extra"].map(|emitter| seen_of(&mut engine, emitter).len())
    });
    assert!(counts[0] == [100; 2] && counts[1][0] == 100 && (20..50).contains(&counts[1][1]), "{counts:?}");
}

#[test]
fn the_sounds_of_those_that_sleep_play_on() {
    let mut engine = Engine::new(Pack::builtin(), limits());
    engine.set_sound(true);
    engine.set_listener(BEHIND, Vec3::X);
    for number in 0..CROWD {
        let handle = engine.play("campfire").unwrap();
        engine.instance(handle).set_origin(BEHIND + Vec3::X * 5.0 * number as f32);
    }
    run(&mut engine, 1.0, 20.0);
    let before = engine.sounds().to_vec();
    run(&mut engine, 0.5, 20.0);
    assert_eq!(before.len(), Limits::default().voices as usize);
    for (number, (before, after)) in before.iter().zip(engine.sounds()).enumerate() {
        assert_eq!((before.id, after.pos.unwrap()[0]), (after.id, 5.0 * number as f32));
        assert_near(after.time - before.time, 0.5 * f64::from(after.pitch), 1e-6);
    }
}
