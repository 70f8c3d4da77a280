//! What holds for every bundled effect, and what some of them promise.

use std::collections::BTreeSet;

use glam::Vec3;
use mizzle::{Engine, Evaluator, Handle, Mesh, Shape, Value};

use crate::support::pictures::{assert_alike, lit_pixels, save_comparison, unlikeness};
use crate::support::screen::Screen;
use crate::support::*;

#[path = "../../examples/software/rasteriser.rs"]
mod rasteriser;

fn names() -> Vec<String> {
    engine(&[]).effects().map(Into::into).collect()
}

fn in_a_breeze(name: &str) -> Engine {
    let mut engine = weather(name);
    engine.set_wind([2.0, 0.0, 0.5]);
    engine.instance(Handle::WEATHER).set_target([4.0, 0.0, 0.0]);
    engine
}

/// Tilted up, to take in the sky as well.
fn view() -> mizzle::View {
    camera(Vec3::new(0.0, 1.7, 8.0), Vec3::new(0.0, 3.0, 0.0))
}

/// Each emitter is also compared alone, so that a faint one cannot hide under the rest.
#[test]
fn each_gpu_renderer_the_cpu_and_a_hosts_own_renderer_draw_each_emitter_alike() {
    let mut screens = [Evaluator::Gpu, Evaluator::Cpu].map(|evaluator| {
        Screen::with(|options| (options.evaluator, options.color_format) = (evaluator, wgpu::TextureFormat::Rgba8Unorm))
    });
    for name in names() {
        let mut engine = in_a_breeze(&name);
        run_until_busy(&mut engine);
        let drawn = seen_in(&mut engine, &view());
        let emitters: BTreeSet<String> = drawn.iter().map(|seen| seen.emitter.clone()).collect();
        for only in emitters.into_iter().map(Some).chain([None]) {
            screens.iter_mut().for_each(|screen| screen.only.clone_from(&only));
            let (mut others, cpu) =
                (screens[0].shoot_each(&mut engine, &view()), screens[1].shoot(&mut engine, &view()));
            let gpu = others.remove(0);
            let (mut frame, mut mesh) = (engine.frame(&view()), Mesh::default());
            frame.retain(|_, drawn_by| only.as_ref().is_none_or(|only| only == drawn_by.unwrap_or_default()));
            frame.tessellate(&mut mesh);
            let own = rasteriser::Rasteriser::default().draw(&mesh, SIZE, Vec3::ZERO);
            // Lines that taper or are thinner than a pixel differ at their edges, which shows when there is little else.
            let shares = if only.is_some() { [0.15, 0.15] } else { [0.01, 0.05] };
            if only.is_some() && [&gpu, &cpu, &own].iter().all(|picture| lit_pixels(picture) == 0) {
                continue;
            }
            // OpenGL's rows run upwards, so a speck whose edge meets a pixel's centre falls the other way.
            others.iter().for_each(|gl| assert_alike(&format!("{name} {only:?} on OpenGL"), &gpu, gl, shares[1]));
            if !drawn.iter().any(|seen| seen.is_per_pixel() && only.as_ref().is_none_or(|only| *only == seen.emitter)) {
                assert_alike(&format!("{name} {only:?}"), &gpu, &cpu, shares[0]);
                assert_alike(&format!("{name} {only:?} tessellated"), &gpu, &own, shares[1]);
            } else if only.is_none() {
                // Triangles are coarser and have no picture to read, but they show something, and agree among themselves.
                assert_alike(&format!("{name} tessellated"), &cpu, &own, shares[1]);
            }
        }
        assert_quiet(&engine);
    }
}

/// `UPDATE_PICTURES=1` rewrites the references that differ.
#[test]
fn each_effect_and_weather_looks_like_its_reference_picture() {
    let (mut screen, mut faults) = (Screen::new(), Vec::new());
    let mut view = view();
    view.size = [192, 108];
    for name in names().into_iter().chain(engine(&[]).weathers().map(Into::into)) {
        let mut engine = in_a_breeze(&name);
        let is_one_shot = engine.effect_info(&name).is_ok_and(|info| info.duration.is_some());
        run(&mut engine, if is_one_shot { 0.0 } else { 2.0 }, 10.0);
        if engine.is_playing(Handle::WEATHER) {
            run_until_busy(&mut engine);
        }
        let (picture, path) = (screen.shoot(&mut engine, &view), format!("{ROOT}/tests/references/{name}.png"));
        let reference = image::open(&path).map(|file| file.into_rgb8()).unwrap_or_default();
        let Some(why) = unlikeness(&picture, &reference, 0.02) else { continue };
        if std::env::var_os("UPDATE_PICTURES").is_some() {
            picture.save(path).unwrap();
        } else if reference.is_empty() {
            faults.push(format!("{name} has no reference"));
        } else {
            faults.push(format!("{name}: {why}; see {}", save_comparison(&name, &picture, &reference)));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}\nIf that is meant, run `UPDATE_PICTURES=1 scripts/test reference`");
}

#[test]
fn a_seed_gives_the_same_frame_at_any_frame_rate() {
    for name in names().into_iter().chain(["storm".into()]) {
        let mut probe = in_a_breeze(&name);
        run_until_busy(&mut probe);
        let frames = [15.0, 60.0, 144.0].map(|fps| {
            let mut engine = in_a_breeze(&name);
            if name == "storm" {
                engine.reset_wind();
            }
            run(&mut engine, probe.time() + 0.004, fps);
            seen(&mut engine)
        });
        println!("{name}");
        frames.iter().for_each(|frame| assert_same_frame(frame, &frames[0], 2e-3));
    }
}

#[test]
fn each_effect_says_what_it_is_and_is_in_the_gallery() {
    let (mut engine, gallery) = (engine(&[]), include_str!("../../docs/gallery.md"));
    for name in names() {
        let info = engine.effect_info(&name).unwrap();
        assert!(!info.about.is_empty() && info.params.iter().all(|param| !param.about.is_empty()), "{name}");
        assert!(gallery.contains(&format!("images/gallery/{name}.jpg")), "{name}");
    }
    programs::mizzle(folder::Folder::new(&[]).root(), "check").exits(0, "all is well");
}

#[test]
fn thunder_follows_its_bolt_at_the_speed_of_sound() {
    let (mut engine, mut strikes, mut claps) = (weather("thunder"), Vec::new(), 0);
    for _ in 0..60 * 60 {
        engine.update(1.0 / 60.0);
        if engine.signal("flash") > 0.0 && strikes.last().is_none_or(|last| engine.time() - last > 1.5) {
            strikes.push(engine.time());
        }
        for event in engine.events() {
            let struck = engine.time() - event.data.get("distance").and_then(Value::as_number).unwrap() / 343.0;
            assert!(&*event.name == "thunder" && strikes.iter().any(|strike| (strike - struck).abs() < 0.06));
            claps += 1;
        }
    }
    assert!(claps >= 4);
}

#[test]
fn rain_slants_with_the_wind() {
    let mut engine = weather("rain");
    engine.set_wind([6.0, 0.0, 0.0]);
    engine.update(0.1);
    let drops = seen_of(&mut engine, "near");
    let tail = drops.iter().map(|drop| drop.extent).sum::<Vec3>();
    assert!(matches!(drops[0].shape, Shape::Line { .. }));
    assert_near(tail.x / tail.y, -0.5, 0.05);
}

#[test]
fn flakes_petals_and_leaves_land_and_lie_still_in_the_wind() {
    for name in ["snow", "sakura", "leaves"] {
        let mut engine = in_a_breeze(name);
        engine.update(0.1);
        let lying: Vec<Seen> = seen(&mut engine).into_iter().filter(|seen| seen.pos.y < 0.031).collect();
        engine.update(0.25);
        let later = seen(&mut engine);
        assert!(paired(&lying, &later).len() > 100, "{name}");
        paired(&lying, &later).iter().for_each(|(a, b)| assert_at(a.pos.with_y(0.0), b.pos.with_y(0.0)));
    }
}

#[test]
fn a_missile_hits_its_target_and_ends() {
    let mut engine = engine(&[]);
    let missile = engine.play("missile").unwrap();
    engine.instance(missile).set_target([3.0, 0.0, -7.0]);
    let mut hits = Vec::new();
    for _ in 0..100 {
        engine.update(0.1);
        hits.extend(engine.events().iter().filter(|event| &*event.name == "hit").map(|event| event.data.clone()));
    }
    let [Some(&Value::Vector(pos))] = hits.iter().map(|hit| hit.get("pos")).collect::<Vec<_>>()[..] else {
        panic!("{hits:?}")
    };
    assert_at(Vec3::from(pos).with_y(0.0), [3.0, 0.0, -7.0]);
    assert!(!engine.is_playing(missile));
}

#[test]
fn heal_and_fireworks_take_few_draw_calls() {
    for (name, most) in [("heal", 9), ("fireworks", 12)] {
        let (mut engine, mut busiest) = (weather(name), 0);
        for _ in 0..600 {
            engine.update(0.1);
            engine.frame(&view());
            busiest = engine.stats().map(|stats| stats.draw_calls).fold(busiest, usize::max);
        }
        assert!((4..=most).contains(&busiest), "{name} takes {busiest}");
    }
}

#[test]
fn a_fireball_homes_on_a_moving_target_and_its_explosion_keeps_the_handle() {
    let mut engine = engine(&[]);
    let (fireball, mut events) = (engine.play("fireball").unwrap(), Vec::new());
    while engine.is_playing(fireball) {
        assert!(engine.time() < 15.0, "it never ends");
        let target = Vec3::new(9.0, 0.0, -2.0 * engine.time() as f32);
        engine.instance(fireball).set_target(target);
        engine.update(1.0 / 30.0);
        for event in engine.events() {
            let Some(&Value::Vector(pos)) = event.data.get("pos") else { panic!("{event:?}") };
            assert!(event.handle == fireball && Vec3::from(pos).with_y(0.0).distance(target) < 1.0, "{event:?}");
            events.push(event.name.to_string());
        }
    }
    assert!(events == ["hit", "blast"] && engine.time() > 4.0, "{events:?}");
    assert_quiet(&engine);
}

#[test]
fn spells_go_on_unchanged_through_an_origin_shift() {
    let by = Vec3::new(32.0, 0.0, -16.0);
    for name in SPELLS {
        let [mut plain, mut shifted] = [(); 2].map(|()| in_a_breeze(name));
        [&mut plain, &mut shifted].into_iter().for_each(|engine| _ = run(engine, 0.2, 10.0));
        shifted.shift_origin(by);
        [&mut plain, &mut shifted].into_iter().for_each(|engine| _ = run(engine, 0.204, 10.0));
        let mut moved = seen_in(&mut shifted, &looking_at(-by));
        moved.iter_mut().for_each(|seen| seen.shift(by));
        println!("{name}");
        assert_same_frame(&moved, &seen(&mut plain), 5e-3);
    }
}
