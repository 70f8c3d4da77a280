//! The bundled `atmosphere`, as a game with a green field and a blue sky would see it.

use glam::Vec3;
use image::RgbImage;
use mizzle::{Engine, Evaluator, Handle, HeightField};

use crate::support::pictures::assert_alike;
use crate::support::screen::Screen;
use crate::support::*;

const PARTS: [&str; 5] = ["sky", "gloom", "wetness", "snow", "haze"];
/// Rows of the picture.
const SKY: std::ops::Range<u32> = 0..50;
const NEAR_GROUND: std::ops::Range<u32> = 110..144;

/// With a weather that only sets `signals`, and the parts that are `off`.
fn under(signals: &str, off: &[&str]) -> Engine {
    let update = format!("function e.update(fx) for name, value in {{ {signals} }} do fx:signal(name, value) end end");
    let mut engine = engine(&[("test", &effect("tick = 0.1, catch_up = 0", &update))]);
    let atmosphere = engine.play("atmosphere").unwrap();
    off.iter().for_each(|part| _ = engine.instance(atmosphere).set_param(part, false).unwrap());
    engine.set_weather("test", 0).unwrap();
    engine
}

fn only(part: &str) -> Vec<&'static str> {
    PARTS.into_iter().filter(|other| *other != part).collect()
}

fn over_grey(evaluator: Evaluator) -> Screen {
    let mut screen = Screen::with(|options| options.evaluator = evaluator);
    screen.grey = 0.5;
    screen
}

fn shoot(engine: &mut Engine, screen: &mut Screen) -> RgbImage {
    let picture = screen.shoot(engine, &looking_at(Vec3::ZERO));
    assert_quiet(engine);
    picture
}

/// From 0 to 255.
fn mean(picture: &RgbImage, rows: std::ops::Range<u32>) -> f64 {
    let parts: Vec<u8> = rows.flat_map(|y| (0..picture.width()).flat_map(move |x| picture.get_pixel(x, y).0)).collect();
    parts.iter().map(|&part| f64::from(part)).sum::<f64>() / parts.len() as f64
}

#[test]
fn snow_builds_keeps_out_from_under_cover_and_melts_on_the_gpu_and_as_triangles() {
    for mut screen in [Evaluator::Gpu, Evaluator::Cpu].map(over_grey) {
        let mut engine = under("snow = 1", &only("snow"));
        let mut after = |seconds, engine: &mut Engine| {
            run(engine, seconds, 4.0);
            mean(&shoot(engine, &mut screen), NEAR_GROUND)
        };
        let [first, soon, deep] = [0.25, 8.0, 90.0].map(|seconds| after(seconds, &mut engine));
        assert!(first < 140.0 && first + 5.0 < soon && soon + 5.0 < deep && deep > 200.0, "{first} {soon} {deep}");

        let roof = HeightField::new([2, 2], vec![3.0; 4], [-10.0, 0.0, -10.0], Vec3::X * 20.0, Vec3::Z * 20.0);
        engine.set_cover(roof.ok()).unwrap();
        assert_near(after(0.25, &mut engine), 128.0, 2.0);
        engine.set_cover(None).unwrap();
        engine.clear_weather(0);
        assert!(after(2.0, &mut engine) > 190.0);
        assert_near(after(600.0, &mut engine), 128.0, 2.0);
    }
}

#[test]
fn a_late_joiner_sees_the_snow_and_the_puddles_of_one_who_was_there() {
    for signals in ["snow = 0.8", "wetness = 0.9"] {
        let (mut there, mut late, mut screen) =
            (under(signals, &["sky"]), under(signals, &["sky"]), over_grey(Evaluator::Gpu));
        run(&mut there, 900.0, 4.0);
        late.skip(900);
        let (wanted, found) = (shoot(&mut there, &mut screen), shoot(&mut late, &mut screen));
        assert!((mean(&wanted, NEAR_GROUND) - 128.0).abs() > 5.0);
        assert_near(mean(&found, NEAR_GROUND), mean(&wanted, NEAR_GROUND), 2.0);
    }
}

#[test]
fn each_part_answers_its_signal_and_can_be_turned_off() {
    let mut screen = over_grey(Evaluator::Gpu);
    for (part, signals, rows) in [
        ("sky", "gloom = 1", SKY),
        ("gloom", "gloom = 1", NEAR_GROUND),
        ("wetness", "wetness = 1", NEAR_GROUND),
        ("snow", "snow = 1", NEAR_GROUND),
        ("haze", "haze = 1", 73..80),
        ("haze", "dust = 1", 73..80),
    ] {
        let [on, off] = [only(part), PARTS.to_vec()].map(|off| {
            let mut engine = under(signals, &off);
            engine.skip(120);
            mean(&shoot(&mut engine, &mut screen), rows.clone())
        });
        assert!((on - 128.0).abs() > 5.0 && (off - 127.5).abs() < 1.0, "{part}: {on} and {off}");
    }
}

#[test]
fn clouds_move_with_the_wind_and_light_up_with_a_flash() {
    let (mut engine, mut screen) = (under("gloom = 0.9", &[]), over_grey(Evaluator::Gpu));
    engine.set_wind([12.0, 0.0, 0.0]);
    engine.skip(60);
    let before = shoot(&mut engine, &mut screen);
    engine.update(0.02);
    assert_alike("clouds", &before, &shoot(&mut engine, &mut screen), 0.005);
    run(&mut engine, 20.0, 4.0);
    assert!(pictures::unlikeness(&before, &shoot(&mut engine, &mut screen), 0.005).is_some());

    let mut struck = under("gloom = 0.9, flash = 1", &[]);
    struck.skip(60);
    assert!(mean(&shoot(&mut struck, &mut screen), SKY) > mean(&before, SKY) + 10.0);
}

#[test]
fn it_adds_at_most_five_draws_to_any_weather() {
    let mut screen = Screen::new();
    let mut engine = under("gloom = 1, flash = 1, wetness = 1, snow = 1, haze = 1, dust = 1", &[]);
    engine.skip(120);
    shoot(&mut engine, &mut screen);
    assert!((2..=5).contains(&screen.renderer.stats().draw_calls) && engine.is_playing(Handle::WEATHER));
}

#[test]
fn the_program_plays_it_with_the_meadow_but_for_a_dump() {
    let folder = folder::Folder::new(&[]);
    for (flags, is_played) in [("", false), ("--stage meadow", false), ("--atmosphere on", true)] {
        let dump = programs::mizzle(folder.root(), &format!("dump tile_rain --time 1 {flags}")).succeeds();
        assert_eq!(dump.out.contains("\"atmosphere\""), is_played, "{flags}");
    }
    for (flags, draws_more) in [("--sky off", true), ("--atmosphere off --sky off", false), ("--stage none", false)] {
        let report =
            programs::mizzle(folder.root(), &format!("bench tile_rain --json --frames 1 --size 32x18 {flags}"));
        assert_eq!(report.succeeds().json()[0]["draw_calls"].as_u64().unwrap() > 1, draws_more, "{flags}");
    }
}
