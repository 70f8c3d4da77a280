//! The flash limit and the host's flash scale, on rendered frames.

use glam::Vec3;
use mizzle::{Engine, Handle, View};

use crate::support::pictures::to_linear;
use crate::support::screen::Screen;
use crate::support::wcag::flashing_share;
use crate::support::*;

const FPS: usize = 60;

/// The mean luminance of each frame over a mid-grey scene.
fn watch(engine: &mut Engine, screen: &mut Screen, view: &View, frames: usize) -> Vec<f64> {
    screen.grey = 0.5;
    let light = |pixel: &image::Rgb<u8>| {
        (0..3).map(|part| to_linear(f64::from(pixel[part]) / 255.0) * [0.2126, 0.7152, 0.0722][part]).sum::<f64>()
    };
    let frame = |_| {
        engine.update(1.0 / FPS as f64);
        let picture = screen.shoot(engine, view);
        picture.pixels().map(light).sum::<f64>() / picture.pixels().len() as f64
    };
    (0..frames).map(frame).collect()
}

/// The most pairs of opposing changes of 0.1 within any second, as WCAG 2.3.1 counts flashes.
fn most_flashes(lights: &[f64]) -> usize {
    let (mut low, mut high, mut rising, mut changes) = (lights[0], lights[0], None, Vec::new());
    for (frame, &light) in lights.iter().enumerate() {
        (low, high) = (low.min(light), high.max(light));
        let (rises, falls) = (rising != Some(true) && light - low >= 0.1, rising != Some(false) && high - light >= 0.1);
        if rises || falls {
            (low, high, rising) = (light, light, Some(rises));
            changes.push(frame);
        }
    }
    let within_a_second = |start: &usize| changes.iter().filter(|frame| (*start..start + FPS).contains(frame)).count();
    changes.iter().map(within_a_second).max().unwrap_or(0).div_ceil(2)
}

fn flashes_of(engine: &mut Engine) -> usize {
    most_flashes(&watch(engine, &mut Screen::new(), &View::flat([4, 4]), 3 * FPS))
}

fn strobe(period: u32, phase: u32, fill: &str) -> String {
    effect("", &format!("function e.draw(fx) if fx.ticks % {period} == {phase} then fill {{ {fill} }} end end"))
}

fn playing(scripts: &[String]) -> Engine {
    let names: Vec<String> = (0..scripts.len()).map(|number| format!("strobe{number}")).collect();
    let mut engine = engine(&names.iter().zip(scripts).map(|(name, script)| (&**name, &**script)).collect::<Vec<_>>());
    names.iter().for_each(|name| _ = engine.play(name).unwrap());
    engine
}

#[test]
fn a_strobe_is_held_to_three_flashes_a_second() {
    for fill in [
        "",
        "color = '#000000'",
        "blend = 'add', alpha = 0.3",
        "blend = 'multiply', color = '#404040'",
        "texture = texture 'dot.png'",
    ] {
        let mut engine = playing(&[strobe(4, 0, fill)]);
        assert_eq!(flashes_of(&mut engine), 3, "{fill}");
        engine.set_flash_limit(false);
        assert_eq!(flashes_of(&mut engine), 15, "{fill}");
    }
}

#[test]
fn effects_that_take_turns_or_add_up_share_the_limit() {
    let turns: Vec<String> = (0..6).map(|turn| strobe(30, turn * 5, "")).collect();
    let faint = vec![strobe(6, 0, "alpha = 0.05"); 6];
    for scripts in [turns, faint] {
        let mut engine = playing(&scripts);
        assert_eq!(flashes_of(&mut engine), 3);
        engine.set_flash_limit(false);
        assert!(flashes_of(&mut engine) >= 10);
    }
}

#[test]
fn the_limit_holds_on_a_target_that_blends_in_srgb() {
    let mut screen = Screen::with(|options| options.color_format = wgpu::TextureFormat::Rgba8Unorm);
    let mut engine = playing(&[strobe(4, 0, "color = '#000000', alpha = 0.35")]);
    assert_eq!(most_flashes(&watch(&mut engine, &mut screen, &View::flat([4, 4]), 3 * FPS)), 3);
}

#[test]
fn a_flash_scale_dims_flashes_and_keeps_steady_tints() {
    let lights = |scale, scripts: &[String]| {
        let mut engine = playing(scripts);
        engine.set_flash_scale(scale);
        watch(&mut engine, &mut Screen::new(), &View::flat([4, 4]), 3 * FPS)
    };
    let peak = |scale| lights(scale, &[strobe(30, 5, "")]).into_iter().fold(0.0, f64::max);
    let grey = to_linear(0.5);
    [(0.0, grey), (0.5, (1.0 + grey) / 2.0), (1.0, 1.0)]
        .into_iter()
        .for_each(|(scale, wanted)| assert_near(peak(scale), wanted, 0.01));
    assert_near(lights(0.0, &[strobe(1, 0, "color = '#000000', alpha = 0.5")])[3 * FPS - 1], grey / 2.0, 0.01);
}

#[test]
fn with_flashes_off_the_bolt_and_the_thunder_remain() {
    let mut engine = weather("thunder");
    engine.set_flash_scale(0.0);
    let (mut lines, mut claps) = (0, 0);
    for _ in 0..30 * FPS {
        claps += run(&mut engine, 1.0 / FPS as f64, 1.0).len();
        let drawn = seen(&mut engine);
        let is_flash = |shape| matches!(shape, &mizzle::Shape::Fill { .. } | &mizzle::Shape::Light { .. });
        assert!(drawn.iter().all(|seen| seen.alpha < 0.01 || !is_flash(&seen.shape)));
        lines += drawn.len();
    }
    assert!(lines > 0 && claps > 0);
}

#[test]
fn bundled_weathers_that_flash_keep_to_the_rule_with_the_limit_off() {
    let mut view = camera(Vec3::new(0.0, 1.7, 8.0), Vec3::new(0.0, 4.0, 0.0));
    view.size = [32, 18];
    for (name, interval) in [("thunder", 2.0), ("fireworks", 0.4)] {
        let mut engine = weather(name);
        engine.set_flash_limit(false);
        engine.instance(Handle::WEATHER).set_param("interval", interval).unwrap();
        let lights = watch(&mut engine, &mut Screen::new(), &view, 10 * FPS);
        assert!(most_flashes(&lights) <= 3 && lights.iter().any(|light| *light > lights[0]), "{name}");
    }
    // A host may light its whole scene by the signal.
    let mut engine = weather("storm");
    engine.instance(Handle::WEATHER).set_intensity(5.0).set_param("interval", 2).unwrap();
    let flash = |_| {
        engine.update(1.0 / FPS as f64);
        engine.signal("flash")
    };
    assert!((1..=3).contains(&most_flashes(&(0..600 * FPS).map(flash).collect::<Vec<_>>())));
}

#[test]
fn tile_thunder_relies_on_the_limit() {
    let mut engine = weather("tile_thunder");
    engine.instance(Handle::WEATHER).set_param("chance", 0.5).unwrap();
    assert!(flashes_of(&mut engine) <= 3);
    engine.set_flash_limit(false);
    assert!(flashes_of(&mut engine) > 3);
}

#[test]
fn a_texture_function_cannot_strobe_the_view_or_a_part_of_it() {
    for (space, color) in [
        ("screen", "vec3(on, on, on)"),
        ("world", "vec3(1, 1, 1) * when(below(px.uv.x, 0.5), on, 1 - on)"),
        ("world", "'#ffffff', on * below(px.uv.x, 0.25) * below(px.uv.y, 0.33)"),
        ("screen", "px.scene.color() * 2 * on"),
    ] {
        let body = format!(
            "local T = texture(function(px, fx) local on = fx.time * 20 // 1 % 2 return {color} end)
             function e.draw() fill {{ space = '{space}', texture = T }} end"
        );
        for is_limited in [true, false] {
            let (mut engine, mut screen) = (started(&body), Screen::new());
            engine.set_flash_limit(is_limited);
            screen.grey = 0.5;
            let corner = |_| {
                engine.update(1.0 / FPS as f64);
                to_linear(f64::from(screen.shoot(&mut engine, &View::flat([8, 6])).get_pixel(0, 0)[1]) / 255.0)
            };
            let flashes = most_flashes(&(0..2 * FPS).map(corner).collect::<Vec<_>>());
            assert!(if is_limited { (1..=3).contains(&flashes) } else { flashes >= 9 }, "{color}: {flashes}");
        }
    }
}

#[test]
fn a_fill_that_is_held_stays_under_what_was_over_it() {
    let mut engine = started(
        "local T = texture(function(px, fx) return vec3(1, 1, 1) * (fx.time * 20 // 1 % 2) end)
         function e.draw() fill { space = 'world', texture = T } quad { pos = vec3(0, 0, 0) } end",
    );
    for _ in 0..FPS {
        engine.update(1.0 / FPS as f64);
        assert_eq!(seen(&mut engine).iter().map(|seen| seen.texture.is_some()).collect::<Vec<_>>(), [true, false]);
    }
}

fn film(engine: &mut Engine, view: &View, grey: f64, seconds: usize) -> Vec<image::RgbImage> {
    let mut screen = Screen::new();
    screen.grey = grey;
    let frame = |_| {
        engine.update(1.0 / FPS as f64);
        screen.shoot(engine, view)
    };
    (0..seconds * FPS).map(frame).collect()
}

fn small_view() -> View {
    let mut view = looking_at(Vec3::ZERO);
    view.size = [48, 27];
    view
}

#[test]
fn whatever_covers_much_of_the_view_keeps_to_the_guideline() {
    let each = "local function on(fx) return fx.time * 20 // 1 % 2 == 0 end";
    for (name, grey, body) in [
        ("a quad", 0.2, "function e.draw(fx) if on(fx) then quad { pos = vec3(0, 1.7, 0), size = 40 } end end"),
        (
            "a line",
            0.2,
            "function e.draw(fx) if on(fx) then line { from = vec3(-20, 2, 0), to = vec3(20, 2, 0), width = 6 } end end",
        ),
        ("red", 0.2, "function e.draw(fx) fill { color = on(fx) and '#ff0000' or '#0070ff' } end"),
        (
            "bars",
            0.2,
            "function e.draw(fx) for i = 0, 7 do
               quad { pos = vec3(i * 2 - 7, 1.7, 0), size = vec2(2, 20), color = (i % 2 == 0) == on(fx) and '#fff' or '#000' }
             end end",
        ),
        (
            "the dark",
            0.05,
            "local T = texture(function(px, fx) return '#ffffff', (px.scene.color().y < 0.2 and on(fx)) and 1 or 0 end)
             function e.draw() fill { texture = T } end",
        ),
        (
            "a few particles",
            0.2,
            "e:emitter('dots', { burst = 200, life = 9 }, function(p, fx)
               quad { pos = vec3(random(-8, 8), random(-3, 6), 0), size = 1, alpha = on(fx) and 1 or 0 } end)",
        ),
        (
            "many particles",
            0.2,
            "e:emitter('dots', { burst = 5000, life = 9 }, function(p, fx)
               quad { pos = vec3(random(-8, 8), random(-3, 6), 0), size = 0.3, alpha = on(fx) and 1 or 0 } end)",
        ),
        (
            "the flash signal",
            0.8,
            "function e.update(fx) fx:signal('flash', on(fx) and 1 or 0) fx:signal('gloom', 1) end",
        ),
    ] {
        for is_limited in [true, false] {
            let mut engine = started(&format!("{each}\n{body}"));
            if name.contains("signal") {
                engine.play("atmosphere").unwrap();
            }
            engine.set_flash_limit(is_limited);
            let share = flashing_share(&film(&mut engine, &small_view(), grey, 2), FPS);
            assert_eq!(share <= 0.25, is_limited, "{name}: {share}");
        }
    }
}

#[test]
fn a_strobe_that_begins_after_a_calm_is_held_too() {
    for (name, body) in [
        (
            "a texture function",
            "local T = texture(function(px, fx) return '#ffffff', on(fx.time) and 1 or 0 end)
             function e.draw() fill { texture = T } end",
        ),
        (
            "particles by their age",
            "e:emitter('dots', { burst = 5000, life = 9 }, function(p)
               quad { pos = vec3(random(-8, 8), random(-3, 6), 0), size = 0.3, alpha = on(p.age) and 1 or 0 } end)",
        ),
        (
            "particles by the state",
            "function e.update(fx) fx.state.lit = on(fx.time) and 1 or 0 end
             e:emitter('dots', { rate = 5000, life = 1 }, function(p, fx)
               quad { pos = vec3(random(-8, 8), random(-3, 6), 0), size = 0.3, alpha = fx.state.lit } end)",
        ),
    ] {
        for is_limited in [true, false] {
            let script = format!(
                "local e = effect {{ state = {{ lit = 0 }} }}
                 local function on(time) return time > 1 and time * 15 // 1 % 2 == 0 end
                 {body} return e"
            );
            let mut engine = playing(&[script]);
            engine.set_flash_limit(is_limited);
            let share = flashing_share(&film(&mut engine, &small_view(), 0.2, 3), FPS);
            assert_eq!(share <= 0.25, is_limited, "{name}: {share}");
        }
    }
}

#[test]
fn a_flash_scale_of_zero_dims_a_flash_inside_a_texture_function() {
    let mut engine = started(
        "local T = texture(function(px, fx) return '#ffffff', fx.time % 1 > 0.9 and 1 or 0 end)
         function e.draw() fill { texture = T } end",
    );
    engine.set_flash_scale(0.0);
    let lights = watch(&mut engine, &mut Screen::new(), &View::flat([4, 4]), 2 * FPS);
    lights.into_iter().for_each(|light| assert_near(light, to_linear(0.5), 0.05));
}

/// From 2.5 m, their bright parts sweep over much of the view.
const FLASHING_CLOSE_BY: [&str; 3] = ["explosion", "heal", "tornado"];

fn close_by() -> View {
    camera(Vec3::new(0.0, 1.2, 2.5), Vec3::new(0.0, 0.8, 0.0))
}

#[test]
fn the_bundled_effects_that_are_held_close_by_do_flash_there() {
    let mut view = close_by();
    view.size = small_view().size;
    let shares = FLASHING_CLOSE_BY.map(|name| {
        let share_over = |grey| {
            let mut engine = engine(&[]);
            engine.set_flash_limit(false);
            engine.play(name).unwrap();
            flashing_share(&film(&mut engine, &view, grey, 2), FPS)
        };
        share_over(0.05).max(share_over(0.7))
    });
    // The limit judges from a few probes, and so starts short of the guideline's quarter.
    assert!(shares.iter().all(|&share| share > 0.1), "{shares:?}");
}

#[test]
fn the_limit_leaves_the_bundled_effects_as_they_are() {
    let names: Vec<String> = engine(&[]).effects().filter(|name| *name != "tile_thunder").map(Into::into).collect();
    let (views, mut held) = ([("afar", looking_at(Vec3::ZERO)), ("close by", close_by())], Vec::new());
    for (name, (from, view)) in names.iter().flat_map(|name| views.iter().map(move |view| (name, view))) {
        let mut engines = [true, false].map(|is_limited| {
            let mut engine = engine(&[]);
            engine.set_flash_limit(is_limited);
            engine.play(name).unwrap();
            engine
        });
        for frame in 0..3 * FPS {
            let [limited, free] = engines.each_mut().map(|engine| {
                engine.update(1.0 / FPS as f64);
                if frame >= FPS && frame % 12 == 0 { seen_in(engine, view) } else { (engine.frame(view), Vec::new()).1 }
            });
            if limited != free {
                held.push(format!("{name} from {from}"));
                break;
            }
        }
        assert_quiet(&engines[0]);
    }
    assert_eq!(held, FLASHING_CLOSE_BY.map(|name| format!("{name} from close by")));
}
