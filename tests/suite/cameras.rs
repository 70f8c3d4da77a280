//! The bundled weather, over a sweep of cameras.

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Quat, Vec3};
use image::{GenericImageView, RgbImage};
use mizzle::{Engine, Handle, HeightField, Shape, View};

use crate::support::pictures::{lit_pixels, to_linear};
use crate::support::screen::Screen;
use crate::support::*;

const FALLING: [&str; 6] = ["rain", "snow", "hail", "sakura", "leaves", "ashfall"];
const LOW: [&str; 3] = ["fog", "sandstorm", "fireflies"];
const EYE: Vec3 = Vec3::new(0.0, 1.7, 8.0);
const RO: Vec3 = Vec3::new(0.0, 54.0, 45.0);
const ASPECT: f32 = SIZE[0] as f32 / SIZE[1] as f32;

fn looking_from(eye: Vec3, lens: Mat4) -> View {
    let (focus, up) = (Vec3::Y * 1.7, if eye.z == 0.0 { Vec3::NEG_Z } else { Vec3::Y });
    let mut view = View::new(look_at_mat4(eye, focus, up).to_cols_array_2d(), lens.to_cols_array_2d(), SIZE);
    view.focus = Some(focus.into());
    view
}

fn with_fov(eye: Vec3, degrees: f32) -> View {
    looking_from(eye, directx::perspective(degrees.to_radians(), ASPECT, 0.1, 5000.0))
}

fn orthographic(metres_tall: f32) -> View {
    let half = metres_tall / 2.0;
    looking_from(RO * 4.0, directx::orthographic(-half * ASPECT, half * ASPECT, -half, half, 0.0, 2000.0))
}

fn from_above() -> Vec<(&'static str, View)> {
    vec![
        ("RO", with_fov(RO, 15.0)),
        ("strategy", with_fov(Vec3::new(0.0, 200.0, 200.0), 15.0)),
        ("straight down", with_fov(Vec3::Y * 500.0, 40.0)),
        ("orthographic", orthographic(50.0)),
        ("map", orthographic(300.0)),
    ]
}

fn settled(name: &str) -> Engine {
    let mut engine = weather(name);
    engine.set_wind([1.0, 0.0, 0.3]);
    engine.skip(6);
    engine
}

fn light(picture: &RgbImage) -> f64 {
    picture.iter().map(|&part| to_linear(f64::from(part) / 255.0)).sum::<f64>() / picture.len() as f64
}

/// The light of the emitters in each ninth of the view, over a few moments.
fn ninths(engine: &mut Engine, screen: &mut Screen, view: &View) -> [f64; 9] {
    let (mut sums, [width, height]) = ([0.0; 9], SIZE.map(|side| side / 3));
    for _ in 0..3 {
        engine.update(0.25);
        let picture = screen.shoot(engine, view);
        for (place, sum) in (0..).zip(&mut sums) {
            *sum += light(&picture.view(place % 3 * width, place / 3 * height, width, height).to_image());
        }
    }
    sums
}

#[test]
fn weather_fills_every_view_from_a_map_to_a_scope() {
    let (mut screen, mut faults) = (Screen::new(), Vec::new());
    for name in FALLING.into_iter().chain(LOW) {
        let (mut engine, mut views) = (settled(name), from_above());
        if FALLING.contains(&name) && name != "ashfall" {
            views.extend([("eye", with_fov(EYE, 50.0)), ("scope", with_fov(EYE * Vec3::new(1.0, 1.0, 12.0), 2.0))]);
        }
        for (camera, view) in views {
            let ninths = ninths(&mut engine, &mut screen, &view);
            let evenness = ninths.into_iter().fold(f64::MAX, f64::min) / (ninths.iter().sum::<f64>() / 9.0).max(1e-9);
            faults.extend((evenness < 0.2).then(|| format!("{name} from {camera}: {evenness:.2}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_weather_shows_from_above() {
    let (mut screen, names) = (Screen::new(), engine(&[]));
    // These keep to their own figures, or to a spot, or to a moment.
    let is_exempt = |name: &&str| {
        name.starts_with("ef_") || SPELLS.contains(name) || ["thunder", "atmosphere", "sky", "fireworks"].contains(name)
    };
    screen.grey = 0.3;
    let blank = screen.shoot(&mut engine(&[]), &with_fov(RO, 15.0));
    for name in names.effects().filter(|name| !is_exempt(name)) {
        let mut engine = settled(name);
        for (camera, view) in &from_above()[..2] {
            let mut change = screen.shoot(&mut engine, view);
            change
                .iter_mut()
                .zip(blank.iter())
                .for_each(|(part, blank)| *part = part.abs_diff(*blank).saturating_mul(4));
            assert!(lit_pixels(&change) > 30, "{name} from {camera}");
        }
    }
}

#[test]
fn a_zoom_moves_no_particle_that_shows_and_makes_no_step_in_the_light() {
    let mut screen = Screen::new();
    for (name, eye) in [("rain", EYE), ("rain", RO), ("snow", RO), ("leaves", EYE), ("fog", RO)] {
        let (mut engine, mut last) = (settled(name), None);
        for degrees in
            std::iter::successors(Some(8.0), |degrees| Some(degrees * 1.11)).take_while(|degrees| *degrees < 80.0)
        {
            let now = light(&screen.shoot(&mut engine, &with_fov(eye, degrees)));
            let change = last.replace(now).map_or(1.0, |last| now / last);
            assert!((0.6..1.6).contains(&change), "{name} at {degrees}° from {eye}: {change}");
        }
        for degrees in [9.0, 21.0, 28.5, 47.0] {
            let [before, after] = [1.0, 1.005].map(|zoom| seen_in(&mut engine, &with_fov(eye, degrees * zoom)));
            let alone = |frame: Vec<Seen>| {
                frame.into_iter().filter(|seen| !seen.emitter.ends_with("splashes")).collect::<Vec<_>>()
            };
            let (before, after) = (alone(before), alone(after));
            let shown: Vec<_> =
                paired(&before, &after).into_iter().filter(|(a, b)| a.alpha.min(b.alpha) > 0.1).collect();
            assert!(
                shown.len() > 10 && shown.iter().all(|(a, b)| a.pos.distance(b.pos) < 0.02),
                "{name} at {degrees}°"
            );
        }
    }
}

#[test]
fn weather_stays_out_of_a_great_hall() {
    for name in FALLING.into_iter().chain(["fog", "sandstorm"]) {
        let [outdoors, indoors] = [None, Some(30.0)].map(|height| {
            let mut engine = settled(name);
            let roof = |height| {
                HeightField::new([2, 2], vec![height; 4], [-200.0, 0.0, -200.0], Vec3::X * 400.0, Vec3::Z * 400.0)
            };
            engine.set_cover(height.and_then(|height| roof(height).ok())).unwrap();
            let is_inside = |seen: &&Seen| !seen.emitter.is_empty() && seen.pos.y < 29.0;
            seen(&mut engine).iter().filter(is_inside).map(|seen| seen.alpha).sum::<f32>()
        });
        assert!(outdoors > 1.0 && indoors < outdoors * 0.02, "{name}: {indoors} against {outdoors}");
    }
}

#[test]
fn no_splash_shows_through_a_sloping_ceiling() {
    let mut engine = settled("rain");
    let heights = (0..40 * 40).map(|at| 14.0 + (at % 40 - 20) as f32 * 0.577).collect();
    engine.set_cover(HeightField::new([40, 40], heights, [-20.0, 0.0, -20.0], Vec3::X, Vec3::Z).ok()).unwrap();
    let is_over_hall =
        |seen: &Seen| seen.emitter.ends_with("splashes") && seen.pos.x.abs().max(seen.pos.z.abs()) < 17.0;
    assert_eq!(seen(&mut engine).into_iter().filter(is_over_hall).count(), 0);
    assert!(seen_in(&mut engine, &with_fov(RO, 30.0)).iter().any(is_over_hall));
}

#[test]
fn sheets_stay_level_as_the_camera_rolls_and_rings_lie_on_a_slope() {
    let mut rolled = looking_at(Vec3::ZERO);
    rolled.view =
        (Mat4::from_quat(Quat::from_rotation_z(0.8)) * Mat4::from_cols_array_2d(&rolled.view)).to_cols_array_2d();
    let sheets = seen_in(&mut settled("fog"), &rolled);
    assert!(!sheets.is_empty());
    assert!(sheets.iter().all(|sheet| matches!(sheet.shape, Shape::Quad { up: Some([0.0, _, 0.0]), .. })));

    let mut engine = settled("rain");
    engine
        .set_ground(HeightField::new([2, 1], vec![-100.0, 100.0], [-200.0, 0.0, 0.0], Vec3::X * 400.0, Vec3::Z).ok())
        .unwrap();
    let rings: Vec<Seen> =
        seen(&mut engine).into_iter().filter(|seen| seen.texture.as_deref() == Some("ring.png")).collect();
    assert!(rings.len() > 100);
    for ring in rings {
        let Shape::Quad { facing: mizzle::Facing::Normal(normal), .. } = ring.shape else { panic!("{ring:?}") };
        assert_at(normal.into(), Vec3::new(-0.5, 1.0, 0.0).normalize());
    }
}

#[test]
fn rain_slants_past_a_runner() {
    let mut engine = weather("rain");
    let mut tails = Vec3::ZERO;
    for step in 0..3 {
        engine.update(0.1);
        let drops = seen_in(&mut engine, &looking_at(Vec3::X * 0.6 * step as f32));
        tails = drops.iter().filter(|drop| drop.emitter == "near").map(|drop| drop.extent).sum();
    }
    assert_near(tails.x / tails.y, 0.5, 0.06);
}

#[test]
fn flat_weather_is_as_dense_on_any_screen_and_the_classics_follow_the_intensity() {
    for name in ["rain_2d", "snow_2d"] {
        let [small, large] = [[1280, 720], [3840, 2160]].map(|size| {
            let within = |seen: &Seen| {
                (0.0..size[0] as f32).contains(&seen.pos.x) && (0.0..size[1] as f32).contains(&seen.pos.y)
            };
            seen_in(&mut settled(name), &View::flat(size)).into_iter().filter(within).count() as f64
                / f64::from(size[0] * size[1])
        });
        assert_near(large / small, 1.0, 0.1);
    }
    for name in ["ef_rain", "ef_snow"] {
        let [faithful, more] = [1.0, 2.5].map(|intensity| {
            let mut engine = weather(name);
            engine.instance(Handle::WEATHER).set_intensity(intensity);
            engine.skip(20);
            particles(&engine) as f64
        });
        assert_near(more / faithful, 2.5, 0.1);
    }
}
