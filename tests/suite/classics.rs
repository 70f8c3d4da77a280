//! The figures of the classic effects, in their own units: five to the metre, and ticks of 16 ms.

use std::collections::BTreeSet;

use glam::Vec3;
use mizzle::{Engine, Facing, Handle, HeightField, Shape, View};

use crate::support::screen::Screen;
use crate::support::*;

const TICK: f64 = 0.016;
const PLAYER: Vec3 = Vec3::new(30.0, 0.0, -20.0);

/// East, down and north of the player.
fn units(pos: Vec3) -> Vec3 {
    (pos - PLAYER) * Vec3::new(5.0, -5.0, -5.0)
}

/// Halfway between ticks, where nothing is just being spawned or dying.
fn after_ticks(name: &str, ticks: u32, set_up: impl FnOnce(&mut Engine)) -> Engine {
    let mut engine = weather(name);
    engine.instance(Handle::WEATHER).set_origin(PLAYER);
    set_up(&mut engine);
    assert!(run(&mut engine, (f64::from(ticks) + 0.5) * TICK, 60.0).is_empty(), "the classics make no sound");
    assert_quiet(&engine);
    engine
}

/// In ticks, when two are spawned on each.
fn age(seen: &Seen, now: u32) -> f32 {
    (now - seen.index / 2) as f32 + 0.5
}

fn range(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

#[track_caller]
fn assert_spans(values: impl Iterator<Item = f32>, wanted: (f32, f32), slack: f32) {
    let (low, high) = range(values);
    let fits = |gap: f32| (-1e-3..=slack).contains(&gap);
    assert!(fits(low - wanted.0) && fits(wanted.1 - high), "{low}..{high} does not span {wanted:?}");
}

/// From the player's own camera. Any other gets a shower of its own.
fn at_player(engine: &mut Engine) -> Vec<Seen> {
    seen_in(engine, &looking_at(PLAYER))
}

fn at_player_of(engine: &mut Engine, emitter: &str) -> Vec<Seen> {
    at_player(engine).into_iter().filter(|seen| seen.emitter == emitter).collect()
}

#[test]
fn ef_rain_drops_fall_five_units_a_tick_from_200_up() {
    let drops = at_player_of(&mut after_ticks("ef_rain", 100, |_| ()), "drops");
    assert_eq!(drops.len(), 80);
    for drop in drops {
        assert_near(units(drop.pos).y, 5.0 * age(&drop, 100) - 200.0, 0.01);
        assert_at(drop.extent, [0.0, 2.0, 0.0]);
        assert_eq!((drop.color, drop.alpha), (Vec3::ONE, 155.0 / 255.0));
        assert!(matches!(drop.shape, Shape::Line { pixels: Some(1.0), width_to: 0.0, .. }));
    }
}

#[test]
fn ef_rain_offsets_are_whole_units_in_their_ranges() {
    let mut engine = after_ticks("ef_rain", 0, |_| ());
    let mut offsets = Vec::new();
    for _ in 0..40 {
        run(&mut engine, 40.0 * TICK, 10.0);
        offsets.extend(at_player_of(&mut engine, "drops").iter().map(|drop| units(drop.pos)));
    }
    assert!(offsets.iter().all(|at| (at - at.round()).with_y(0.0).length() < 1e-3));
    assert_spans(offsets.iter().map(|at| at.x), (-100.0, 99.0), 1e-3);
    assert_spans(offsets.iter().map(|at| at.z), (-50.0, 49.0), 1e-3);
}

#[test]
fn ef_rain_splashes_lie_under_their_drops_and_every_other_rushes_north() {
    let mut engine = after_ticks("ef_rain", 100, |_| ());
    let (drops, splashes) = (at_player_of(&mut engine, "drops"), at_player_of(&mut engine, "splashes"));
    assert_eq!(splashes.len(), 80);
    for (drop, splash) in drops.iter().zip(&splashes) {
        let (ticks, rush) = (age(splash, 100), 5.0 * (splash.index % 2) as f32);
        assert_at(units(splash.pos), units(drop.pos).with_y(0.0) + Vec3::Z * rush * ticks);
        assert_at(splash.extent * 5.0, [30.0, 70.0, 0.0]);
        assert_near(splash.alpha, 0.025 * ticks * ((40.0 - ticks) / 10.0).min(1.0), 1e-4);
        assert_eq!(splash.texture.as_deref(), Some("effect/rain_gnd.tga"));
        assert!(matches!(splash.shape, Shape::Quad { facing: Facing::Ground, .. }));
    }
}

#[test]
fn ef_rain_without_a_fade_is_the_listing_and_sprites_have_seven_pixels_to_the_unit() {
    let mut engine = after_ticks("ef_rain", 100, |engine| {
        engine.instance(Handle::WEATHER).set_param("fade_ticks", 0).unwrap().set_param("splash", "sprite").unwrap();
    });
    // A tenth of the view's half height to the metre.
    let splashes = seen_in(&mut engine, &View::flat([200, 200]));
    for splash in &splashes[..80] {
        assert_near(splash.alpha, 0.025 * age(splash, 100), 1e-4);
        assert_at(splash.extent * 10.0, [210.0, 490.0, 0.0]);
        assert!(matches!(splash.shape, Shape::Quad { facing: Facing::Camera, .. }));
    }
}

#[test]
fn ef_rain_starts_from_the_ground_at_the_player_and_splashes_on_the_ground_beneath() {
    let slope =
        HeightField::new([2, 2], vec![0.0, 10.0, 0.0, 10.0], [0.0, 0.0, -50.0], Vec3::X * 100.0, Vec3::Z * 100.0);
    let mut engine = after_ticks("ef_rain", 50, |engine| engine.set_ground(slope.ok()).unwrap());
    at_player_of(&mut engine, "drops").iter().for_each(|drop| assert_near(drop.pos.y, 43.0 - age(drop, 50), 0.01));
    at_player_of(&mut engine, "splashes")
        .iter()
        .for_each(|splash| assert_near(splash.pos.y, splash.pos.x / 10.0, 0.01));
}

#[test]
fn ef_rain_halves_for_its_last_300_ticks_and_leaves_nothing_behind() {
    let drops = |ticks| {
        let mut engine = after_ticks("ef_rain", ticks, |engine| _ = engine.instance(Handle::WEATHER).set_duration(8));
        at_player_of(&mut engine, "drops").len()
    };
    assert_eq!([0, 199, 200, 239, 459, 460, 498, 499].map(drops), [2, 80, 79, 40, 40, 39, 1, 0]);
}

#[test]
fn ef_rain_lingers_300_ticks_when_stopped() {
    let mut engine = after_ticks("ef_rain", 100, |_| ());
    engine.instance(Handle::WEATHER).stop();
    run(&mut engine, 100.0 * TICK, 60.0);
    assert_eq!(at_player_of(&mut engine, "drops").len(), 40);
    run(&mut engine, 199.0 * TICK, 60.0);
    assert!(engine.is_playing(Handle::WEATHER));
    run(&mut engine, 2.0 * TICK, 60.0);
    assert!(!engine.is_playing(Handle::WEATHER));
}

#[test]
fn ef_snow_has_its_figures() {
    let flakes = at_player(&mut after_ticks("ef_snow", 400, |_| ()));
    assert_eq!(flakes.len(), 640);
    for flake in &flakes {
        let ticks = age(flake, 400);
        assert_near(units(flake.pos).y, 0.5 * ticks - 100.0, 0.01);
        assert_near(flake.alpha, (ticks / 10.0).min((320.0 - ticks) / 64.0).min(1.0), 1e-3);
    }
    let radii = || flakes.iter().map(|flake| units(flake.pos).with_y(0.0).length());
    assert_spans(radii(), (1.0, 300.0), 4.0);
    assert_near(radii().sum::<f32>() / 640.0, 150, 10.0);
    assert_spans(flakes.iter().map(|flake| flake.extent.x * 5.0), (0.5, 0.78), 0.01);

    let mut ending =
        after_ticks("ef_snow", 250, |engine| _ = engine.instance(Handle::WEATHER).set_duration(300.0 * TICK));
    assert_eq!(at_player(&mut ending).len(), 2 * (300 - 160));
}

#[test]
fn ef_sakura_and_ef_maple_have_their_figures() {
    for (name, count, speeds, sway, size) in
        [("ef_sakura", 150, &[20, 30][..], [0.24, 0.3], 2.0), ("ef_maple", 100, &[6, 9, 12, 15], [0.12, 0.15], 3.0)]
    {
        let mut engine = after_ticks(name, 4000, |_| ());
        let before = at_player(&mut engine);
        engine.update(TICK);
        let after = at_player(&mut engine);
        let steps: Vec<Vec3> = paired(&before, &after).iter().map(|(a, b)| units(b.pos) - units(a.pos)).collect();
        assert_eq!(before.len(), count);
        let found: BTreeSet<i32> = steps.iter().map(|step| (step.y * 100.0).round() as i32).collect();
        assert_eq!(Vec::from_iter(found), speeds);
        assert_spans(steps.iter().map(|step| step.x), (-sway[0], sway[0]), 0.01);
        assert_spans(steps.iter().map(|step| step.z), (-sway[1], sway[1]), 0.01);
        assert_spans(before.iter().map(|seen| units(seen.pos).y), (-200.0, 0.0), 15.0);
        assert_spans(before.iter().map(|seen| units(seen.pos).x), (-158.0, 158.0), 25.0);
        assert!(before.iter().all(|seen| seen.alpha == 200.0 / 255.0 && (seen.extent.x * 5.0 - size).abs() < 1e-4));
    }
}

#[test]
fn every_id_that_servers_send_is_known() {
    let mut engine = engine(&[]);
    #[rustfmt::skip]
    let ids = [
        (161, "ef_rain"), (162, "ef_snow"), (163, "ef_sakura"), (333, "ef_maple"), (233, "clouds"), (515, "fog"),
        (516, "clouds"), (297, "fireworks"), (299, "fireworks"), (301, "fireworks"),
        (1, "tile_rain"), (2, "tile_snow"), (3, "tile_thunder"), (0, "clear"),
    ];
    for (id, name) in ids {
        engine.set_weather_by_id(id, 0).unwrap();
        assert_eq!(engine.weather(), Some(name));
    }
    engine.update(0.1);
    assert!(seen(&mut engine).is_empty());
}

/// The primitives of each of Mirage Source's frames.
fn tile_frames(engine: &mut Engine, count: usize) -> Vec<Vec<Seen>> {
    engine.set_flash_limit(false);
    engine.update(1.0 / 32.0);
    let frame = |_| {
        let drawn = seen(engine);
        engine.update(1.0 / 16.0);
        drawn
    };
    (0..count).map(frame).collect()
}

#[test]
fn tile_weather_steps_through_its_row_sixteen_times_a_second() {
    for (name, first) in [("tile_rain", 0), ("tile_snow", 3), ("tile_thunder", 0)] {
        for (number, drawn) in (0..).zip(tile_frames(&mut weather(name), 7)) {
            assert_eq!((drawn[0].texture.as_deref(), drawn[0].frame), (Some("weather.bmp"), first + number % 3));
            assert!(matches!(drawn[0].shape, Shape::Fill { tile: Some([32.0, 32.0]), .. }));
        }
    }
}

#[test]
fn tile_thunder_flashes_opaque_blue_on_one_frame_in_sixty() {
    let flashes =
        |engine: &mut Engine| tile_frames(engine, 12_000).into_iter().filter_map(|drawn| drawn.get(1).cloned());
    let found: Vec<Seen> = flashes(&mut weather("tile_thunder")).collect();
    assert_near(found.len() as f64, 200, 45.0);
    assert!(
        found.iter().all(|flash| flash.alpha == 1.0 && (flash.color * 255.0).round() == [34.0, 34.0, 249.0].into())
    );
    assert_eq!(flashes(&mut weather("tile_rain")).count(), 0);

    let mut often = weather("tile_thunder");
    often.instance(Handle::WEATHER).set_param("chance", 0.5).unwrap();
    assert_near(flashes(&mut often).count() as f64, 6000, 200.0);
}

#[test]
fn tile_weather_repeats_its_texels_unfiltered_with_black_left_out_above_everything() {
    let mut engine = engine(&[("under", &effect("layer = 100", "function e.draw() fill { color = '#00ff00' } end"))]);
    engine.play("under").unwrap();
    engine.set_weather("tile_snow", 0).unwrap();
    engine.update(0);
    let sheet = image::open(format!("{ROOT}/assets/weather.bmp")).unwrap().into_rgb8();
    assert_eq!(sheet.dimensions(), (96, 64));
    for (x, y, pixel) in Screen::new().shoot(&mut engine, &View::flat([100, 70])).enumerate_pixels() {
        let texel = sheet.get_pixel(x % 32, 32 + y % 32).0;
        pictures::assert_color(pixel.0, if texel == [0; 3] { [0, 255, 0] } else { texel });
    }
}
