//! Texture functions that are drawn into an image, and kept.

use glam::Vec3;
use mizzle::Engine;

use crate::support::pictures::{assert_color, centre};
use crate::support::screen::{Screen, assert_drawn_alike, every_way};
use crate::support::*;

/// Fills the view with the texture `CACHED`.
const SHOW: &str = "local SHOWN = texture(function(px) return sample(CACHED, px.uv * 0.9 + 0.05) end)
                    function e.draw() fill { texture = SHOWN, lit = false } end";

fn cached(color: &str, options: &str) -> String {
    format!("local CACHED = texture(function(px, fx) return {color} end, {{ size = vec2(32, 16), {options} }})\n{SHOW}")
}

/// The red in the middle of the view, which every way of drawing must agree on.
fn red(screen: &mut Screen, engine: &mut Engine) -> u8 {
    let view = looking_at(Vec3::ZERO);
    let pictures = [screen.shoot_each(engine, &view), every_way(engine, &view)].concat();
    pictures.iter().for_each(|picture| assert_color(centre(picture), centre(&pictures[0])));
    centre(&pictures[0])[0]
}

#[test]
fn it_is_the_right_way_up_and_keeps_its_colour_apart_from_its_alpha() {
    let mut engine = started(&cached("vec3(px.uv.x, px.uv.y, 0)", ""));
    let picture = assert_drawn_alike("cached", &mut engine, &looking_at(Vec3::ZERO), 0.02);
    let [red, green, _] = picture.get_pixel(SIZE[0] - 1, 0).0;
    assert!(red > 230 && green < 25, "{red} {green}");

    let opaque = cached("'#c80000', 0", "")
        .replace("return sample(CACHED, px.uv * 0.9 + 0.05)", "return (sample(CACHED, px.uv))");
    assert_eq!(self::red(&mut Screen::new(), &mut started(&opaque)), 200);
}

#[test]
fn it_is_drawn_again_only_so_often_but_at_once_in_a_pause() {
    let (mut engine, handle) =
        play("params = { more = 0 }", &cached("vec3(fx.time / 2 + fx.params.more, 0, 0)", "every = 0.5"));
    let (mut screen, mut reds) = (Screen::new(), Vec::new());
    for _ in 0..4 {
        engine.update(0.2);
        reds.push(red(&mut screen, &mut engine) / 25);
    }
    assert_eq!(reds, [1, 1, 1, 4]);
    engine.instance(handle).set_param("more", 1).unwrap();
    engine.update(0);
    assert_eq!(red(&mut screen, &mut engine), 255);
}

#[test]
fn one_follows_another_that_it_samples() {
    let first = "local FIRST = texture(function(_, fx) return vec3(fx.time, 0, 0) end, { size = vec2(4, 4) })";
    let (mut engine, mut screen) =
        (started(&(first.to_owned() + &cached("(sample(FIRST, px.uv))", ""))), Screen::new());
    for wanted in [51, 102] {
        engine.update(0.2);
        assert_eq!(red(&mut screen, &mut engine), wanted);
    }
}

#[test]
fn another_effect_reads_it_by_name_and_finds_it_clear_once_it_is_gone() {
    let source = effect("", "texture(function() return '#c80000' end, { size = vec2(4, 4), share = 'lamp' })");
    let reader = effect("", &format!("local CACHED = texture('lamp', {{ shared = true }})\n{SHOW}"));
    let (mut engine, mut screen) = (engine(&[("source", &source), ("reader", &reader)]), Screen::new());
    engine.play("reader").unwrap();
    engine.update(0);
    assert_eq!(red(&mut screen, &mut engine), 0);
    let source = engine.play("source").unwrap();
    engine.update(0.1);
    assert_eq!(red(&mut screen, &mut engine), 200);
    engine.instance(source).kill();
    assert_eq!(red(&mut screen, &mut engine), 0);
    assert_quiet(&engine);
}

#[test]
fn a_save_draws_it_again_at_its_new_size() {
    let (mut engine, _, save) = rewritten(&effect("", &cached("'#c80000'", "every = 99")));
    let mut screen = Screen::new();
    engine.update(0.1);
    assert_eq!(red(&mut screen, &mut engine), 200);
    save(&mut engine, &effect("", &cached("'#640000'", "every = 99").replace("32", "8")));
    assert_eq!(red(&mut screen, &mut engine), 100);
}

#[test]
fn a_strobe_in_it_is_held_by_the_flash_limit() {
    let mut engine = started(&cached("vec3(1, 1, 1) * (math.floor(fx.time * 20 + 0.5) % 2)", ""));
    let (mut screen, mut swings, mut last) = (Screen::new(), 0, 0);
    for _ in 0..40 {
        engine.update(0.05);
        let now = centre(&screen.shoot(&mut engine, &looking_at(Vec3::ZERO)))[0];
        swings += u32::from(std::mem::replace(&mut last, now).abs_diff(now) > 100);
    }
    assert!((2..=13).contains(&swings), "{swings}");
}

#[test]
fn a_misuse_says_what_to_do() {
    for (body, message) in [
        ("texture(print, {})", "needs a `size`"),
        ("texture(print, { size = vec2(9000, 1) })", "from 1 to 2048"),
        ("for _ = 1, 9 do texture(function() return '#fff' end, { size = 4 }) end", "at most 8"),
        ("texture(function(px) return px.scene.pos end, { size = 4 })", "cannot read `px.scene`"),
        ("e:emitter('a', {}, function() texture(print, { size = 4 }) end)", "at the top level"),
        (
            "local T = texture('a', { shared = true }) e:emitter('a', {}, function() quad { texture = T } end)",
            "`sample`",
        ),
    ] {
        assert_told(&mut play("", body).0, message);
    }
}
