//! Images for other tools: `--background transparent`, `--blending` and `--sheet`.

use image::{Rgba, RgbaImage};

use crate::support::folder::Folder;
use crate::support::programs::{Ran, mizzle};
use crate::support::*;

fn run_render(options: &str, body: &str, args: &str) -> (Folder, Ran) {
    let folder = Folder::new(&[("test", &effect(options, body))]);
    let ran = mizzle(folder.root(), &format!("render {args}"));
    (folder, ran)
}

fn render(options: &str, body: &str, args: &str) -> RgbaImage {
    let (folder, ran) = run_render(options, body, &format!("-o out.png {args}"));
    ran.succeeds();
    image::open(folder.path("out.png")).unwrap().into_rgba8()
}

fn sprite(fields: &str) -> String {
    format!("function e.draw() quad {{ space = 'screen', pos = vec2(32, 32), size = 40, {fields} }} end")
}

#[test]
fn blending_is_in_light_or_in_stored_values() {
    for (blending, grey) in [("linear", 188), ("gamma", 128)] {
        let args = format!("test --size 64x64 --stage none --blending {blending}");
        assert!(render("", &sprite("alpha = 0.5"), &args).get_pixel(32, 32)[0].abs_diff(grey) <= 1);
        assert_eq!(render("", "", &format!("{args} --background #204080")).get_pixel(0, 0).0, [0x20, 0x40, 0x80, 255]);
    }
    let [linear, gamma] =
        ["linear", "gamma"].map(|way| render("", "", &format!("test --size 64x36 --atmosphere off --blending {way}")));
    let difference: u32 = linear.iter().zip(&*gamma).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!(difference < linear.len() as u32, "the stage looks the same in both");
}

#[test]
fn an_edge_has_its_own_colour_and_so_has_what_is_clear_around_it() {
    for blending in ["linear", "gamma"] {
        for blend in ["alpha", "add"] {
            let body =
                sprite(&format!("texture = texture 'dot.png', color = '#ff0000', alpha = 0.5, blend = '{blend}'"));
            let picture =
                render("", &body, &format!("test --size 64x64 --background transparent --blending {blending}"));
            assert!(picture.get_pixel(32, 32)[3].abs_diff(128) <= 2 && picture.get_pixel(0, 0)[3] == 0);
            for &Rgba([r, g, b, a]) in picture.pixels() {
                // The faintest light is less than the one step of alpha that carries it.
                let least = if a < 4 && blending == "linear" { 128 } else { 220 };
                assert!(r >= least && (g, b) == (0, 0), "{:?} with {blend} in {blending}", [r, g, b, a]);
            }
        }
    }
}

#[test]
fn a_transparent_picture_laid_over_a_colour_is_what_would_be_drawn_there() {
    let smoke_and_scorch = "function e.draw()
        quad { space = 'screen', pos = vec2(24, 32), size = 40, texture = texture 'dot.png', color = '#404040', blend = 'multiply' }
        quad { space = 'screen', pos = vec2(40, 32), size = 40, texture = texture 'glow.png', color = '#80c0ff' }
      end";
    let to_light = |byte: u8| egui::ecolor::linear_f32_from_gamma_u8(byte);
    let as_stored = |byte: u8| f32::from(byte) / 255.0;
    for (blending, decode) in [("linear", &to_light as &dyn Fn(u8) -> f32), ("gamma", &as_stored)] {
        // Added light is exact over black alone, since straight alpha must hide a little to show it.
        for (subject, behind) in [("test", 0xa0), ("campfire --time 3 --fov 25 --look-at 0,1,0", 0)] {
            let over = |background: &str| {
                let args =
                    format!("{subject} --size 64x64 --stage none --blending {blending} --background {background}");
                render("", smoke_and_scorch, &args)
            };
            let (clear, wanted) = (over("transparent"), over(&format!("#{behind:02x}{behind:02x}{behind:02x}")));
            assert!(clear.pixels().filter(|pixel| (20..235).contains(&pixel[3])).count() > 200);
            for (pixel, wanted) in clear.pixels().zip(wanted.pixels()) {
                let alpha = as_stored(pixel[3]);
                for channel in 0..3 {
                    let laid = decode(pixel[channel]) * alpha + decode(behind) * (1.0 - alpha);
                    assert_near(laid, decode(wanted[channel]), 0.015);
                }
            }
        }
    }
}

/// Each cell's red is its frame's time in hundredths.
const CLOCK: &str = "function e.draw(fx) quad { space = 'screen', pos = vec2(4, 3), size = 99, color = rgb(fx.time * 100, 0, 255) } end";

fn times_in_sheet(options: &str, args: &str) -> Vec<Option<u8>> {
    let sheet = render(options, CLOCK, &format!("test --sheet 3x2 --size 8x6 --background transparent {args}"));
    assert_eq!(sheet.dimensions(), (24, 12));
    let cells = (0..6).map(|cell| sheet.get_pixel(cell % 3 * 8 + 7, cell / 3 * 6));
    cells.map(|pixel| (pixel[3] == 255).then_some(pixel[0])).collect()
}

#[test]
fn a_sheet_holds_its_frames_in_reading_order() {
    assert_eq!(times_in_sheet("", "--time 1 --until 2.2"), [100, 120, 140, 160, 180, 200].map(Some));
    assert_eq!(times_in_sheet("", "--time 1 --fps 10"), [100, 110, 120, 130, 140, 150].map(Some));
    assert_eq!(times_in_sheet("", "--until 1 --fps 4"), [Some(0), Some(25), Some(50), Some(75), None, None]);
    assert_eq!(times_in_sheet("duration = 0.58", ""), [0, 10, 20, 30, 40, 50].map(Some));
    assert_eq!(render("", CLOCK, "test --sheet 2x1 --stage none").dimensions(), (512, 256));
}

#[test]
fn a_sheet_is_framed_to_hold_all_of_a_spell_and_says_how() {
    let bolt = "e:emitter('a', { burst = 1, life = 1 }, function(p, fx)
        quad { pos = mix(fx.origin, fx.target, p.t) + vec3(0, 3, 0) * p.t * (1 - p.t), size = 0.6 }
      end)";
    for options in ["--size 64x64", "--size 64x32 --view ro", "--size 48x64 --origin 90,4,0 --target 99,9,-7 --fov 60"]
    {
        let args = format!("test --sheet 1x20 --background transparent {options}");
        let sheet = render("duration = 1", bolt, &args);
        let cell = glam::uvec2(sheet.width(), sheet.height() / 20);
        let drawn: Vec<_> = sheet.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).collect();
        let spots = || drawn.iter().map(|&(x, y, _)| glam::uvec2(x, y % cell.y));
        let [low, high] = [glam::UVec2::min, glam::UVec2::max].map(|end| spots().reduce(end).unwrap());
        assert!((0..20).all(|frame| drawn.iter().any(|(_, y, _)| y / cell.y == frame)), "{options}");
        assert!(low.min_element() > 0 && high.cmplt(cell - 1).all(), "{options}: {low} to {high}");
        assert!(((high - low).as_vec2() / cell.as_vec2()).max_element() > 0.8, "{options}: {low} to {high}");
    }

    let args = "test --sheet 2x2 --size 32x32 --stage none";
    let told = run_render("duration = 1", bolt, &format!("{args} -o a.png")).1.succeeds().err;
    let framing = told.lines().find_map(|line| line.strip_prefix("framed by ")).unwrap();
    assert_eq!(render("duration = 1", bolt, &format!("{args} {framing}")), render("duration = 1", bolt, args));
}

#[test]
fn what_cannot_be_baked_is_refused() {
    for (args, cause) in [
        ("-o a.gif --background transparent", "a GIF cannot be partly transparent"),
        ("-o a.gif --sheet 2x2", "give -o a .png"),
        ("-o a.png --sheet 0x2", "columns and rows"),
        ("-o a.png --sheet 20x2 --size 1000x10", "20000x20"),
        ("-o a.png --sheet 999x999 --size 1x1", "at most 16384 cells"),
        ("-o a.png --sheet 2x2 --until 1 --fps 30", "30 frames do not fit in 4 cells"),
        ("-o a.png --sheet 2x2 --until 1000000", "100 s apart"),
        ("-o a.png --sheet 2x2 --time 1 --until 1", "later than --time"),
        ("-o a.png --sheet 2x2 --time 9", "is over after"),
    ] {
        run_render("duration = 1", CLOCK, &format!("test {args}")).1.exits(2, cause);
    }
}
