//! What primitives look like. Each picture is made by a shader and by the CPU, on wgpu and on OpenGL.

use glam::{Mat4, Vec3};
use image::{ImageFormat, RgbImage, RgbaImage};
use mizzle::{Engine, Fog, Pack, View};
use wgpu::TextureFormat;

use crate::support::folder::encode;
use crate::support::pictures::{assert_color, centre, lit_pixels, to_linear};
use crate::support::screen::Screen;
use crate::support::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
const SHEET: &str = "texture('corners.png', { columns = 2, rows = 2 })";

fn textures() -> Pack {
    let png = |paint: fn(u32, u32) -> [u8; 4]| {
        encode(RgbaImage::from_fn(32, 32, |x, y| paint(x, y).into()), ImageFormat::Png)
    };
    Pack::empty().overlay_memory([
        (
            "assets/corners.png",
            png(|x, y| {
                [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]][(x / 16 + y / 16 * 2) as usize]
            }),
        ),
        ("assets/holes.png", png(|x, y| if (x / 3 + y / 3) % 2 == 0 { [255; 4] } else { [0; 4] })),
        ("assets/keyed.png", png(|x, y| if (x / 3 + y / 3) % 2 == 0 { [255; 4] } else { [255, 0, 255, 255] })),
        ("assets/speck.png", png(|x, y| if x.abs_diff(13) < 3 && y.abs_diff(9) < 2 { [255; 4] } else { [0; 4] })),
        ("assets/stripes.png", png(|x, _| if x % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] })),
    ])
}

fn differing(a: &RgbImage, b: &RgbImage) -> usize {
    a.iter().zip(b.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count()
}

fn shoot(screen: &mut Screen, view: &View, body: &str) -> RgbImage {
    let mut engine = Engine::new(textures().overlay_memory([("effects/test.lua", effect("", body))]), limits());
    engine.play("test").unwrap();
    engine.update(0);
    let mut pictures = screen.shoot_each(&mut engine, view);
    assert_quiet(&engine);
    for other in &pictures[1..] {
        assert!(
            differing(&pictures[0], other) <= 6,
            "see {}",
            pictures::save_comparison("renderers", &pictures[0], other)
        );
    }
    pictures.remove(0)
}

#[track_caller]
fn draw_on(screen: &mut Screen, view: &View, calls: &str) -> RgbImage {
    let direct = shoot(screen, view, &format!("function e.draw() {calls} end"));
    let traced = shoot(screen, view, &format!("e:emitter('one', {{ burst = 1 }}, function() {calls} end)"));
    let differing = differing(&direct, &traced);
    assert!(differing <= 6, "{differing} values differ between the shader and the CPU for {calls}");
    direct
}

#[track_caller]
fn draw_flat(calls: &str) -> RgbImage {
    draw_on(&mut Screen::new(), &View::flat([40, 40]), calls)
}

/// From 10 m along +Z.
fn front() -> View {
    camera(Vec3::Z * 10.0, Vec3::ZERO)
}

/// Top left, top right, bottom left and bottom right of the middle.
fn corners(picture: &RgbImage) -> [[u8; 3]; 4] {
    let (x, y) = (picture.width() / 2, picture.height() / 2);
    [(x - 5, y - 5), (x + 4, y - 5), (x - 5, y + 4), (x + 4, y + 4)].map(|(x, y)| picture.get_pixel(x, y).0)
}

fn light_in_column(picture: &RgbImage, x: u32) -> f64 {
    (0..picture.height()).map(|y| to_linear(f64::from(picture.get_pixel(x, y)[0]) / 255.0)).sum()
}

#[test]
fn blending_is_premultiplied_in_the_targets_space() {
    for (format, half) in [(TextureFormat::Rgba8UnormSrgb, 188), (TextureFormat::Rgba8Unorm, 128)] {
        let mut screen = Screen::with(|options| options.color_format = format);
        let mut over = |under: &str, fields: &str| {
            let calls = format!(
                "quad {{ pos = vec2(0, 0), size = 9, color = '{under}' }} quad {{ pos = vec2(0, 0), size = 9, {fields} }}"
            );
            centre(&draw_on(&mut screen, &front(), &calls))
        };
        assert_color(over("#000000", "alpha = 0.5"), [half; 3]);
        assert_color(over("#ffffff", "color = '#2a80c8'"), [0x2a, 0x80, 0xc8]);
        assert_color(over("#ff0000", "color = '#00ff00', alpha = 0.5, blend = 'add'"), [255, half, 0]);
        assert_color(over("#ffff00", "color = '#00ffff', alpha = 0.5, blend = 'multiply'"), [half, 255, 0]);
    }
}

#[test]
fn a_quad_is_upright_turns_anticlockwise_and_hangs_on_its_pivot() {
    for (view, place) in [
        (View::flat([40, 40]), "space = 'screen', pos = vec2(20, 20), size = 40"),
        (front(), "pos = vec2(0, 0), size = 3"),
    ] {
        let quad = |fields: &str| {
            corners(&draw_on(
                &mut Screen::new(),
                &view,
                &format!("quad {{ {place}, texture = texture 'corners.png', {fields} }}"),
            ))
        };
        assert_eq!(quad(""), [RED, GREEN, BLUE, WHITE]);
        assert_eq!(quad("rotation = math.pi / 2"), [GREEN, WHITE, RED, BLUE]);
        assert_eq!(quad("up = vec2(1, 0)"), [BLUE, RED, WHITE, GREEN]);
        assert_eq!(quad("pivot = vec2(0, 0)"), [BLACK, BLACK, BLACK, RED]);
        assert_eq!(quad("uv = { vec2(0.5, 0), vec2(1, 1) }"), [GREEN, GREEN, WHITE, WHITE]);
    }
}

#[test]
fn facings_turn_as_described_and_both_sides_show() {
    let quad = |view: &View, facing: &str| {
        draw_on(
            &mut Screen::new(),
            view,
            &format!("quad {{ pos = vec2(0, 0), size = 3, texture = texture 'corners.png', {facing} }}"),
        )
    };
    let above = camera(Vec3::new(0.0, 10.0, 0.01), Vec3::ZERO);
    assert_eq!(corners(&quad(&above, "facing = 'ground'")), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(lit_pixels(&quad(&above, "facing = 'upright'")), 0);
    assert_eq!(corners(&quad(&camera(Vec3::X * 10.0, Vec3::ZERO), "facing = 'upright'")), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(corners(&quad(&front(), "facing = vec3(0, 0, -1), up = vec3(0, 1, 0)")), [GREEN, RED, WHITE, BLUE]);

    let mut mirrored = front();
    mirrored.view =
        (Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)) * Mat4::from_cols_array_2d(&mirrored.view)).to_cols_array_2d();
    assert_eq!(corners(&quad(&mirrored, "facing = vec3(0, 0, 1), up = vec3(0, 1, 0)")), [GREEN, RED, WHITE, BLUE]);
}

#[test]
fn a_line_has_smooth_edges_and_the_light_of_its_width_however_thin() {
    for pixels in [0.25, 1.0, 3.5] {
        let picture = draw_flat(&format!(
            "line {{ space = 'screen', from = vec2(0, 20), to = vec2(40, 22), pixels = {pixels} }}"
        ));
        (5..35).for_each(|x| assert_near(light_in_column(&picture, x), pixels, pixels * 0.04));
    }
    let taper = "line { space = 'screen', from = vec2(0, 20), to = vec2(40, 20), pixels = 8, width_to = 0 }";
    for body in
        [format!("function e.draw() {taper} end"), format!("e:emitter('one', {{ burst = 1 }}, function() {taper} end)")]
    {
        let picture = shoot(&mut Screen::new(), &View::flat([40, 40]), &body);
        assert_near((0..40).map(|x| light_in_column(&picture, x)).sum::<f64>(), 160, 4.0);
    }

    let in_metres = draw_on(&mut Screen::new(), &front(), "line { from = vec2(-5, 0), to = vec2(5, 0), width = 0.5 }");
    assert_near(light_in_column(&in_metres, 128), 0.5 * 144.0 / (20.0 * 0.5f64.tan()), 0.2);
}

#[test]
fn a_mitred_joint_has_no_gap_and_no_overlap() {
    let picture = draw_flat(
        "local a, b, c = vec2(0, 10), vec2(30, 10), vec2(30, 40)
         line { space = 'screen', from = a, to = b, after = c, pixels = 10, alpha = 0.5 }
         line { space = 'screen', before = a, from = b, to = c, pixels = 10, alpha = 0.5 }",
    );
    (26..34)
        .flat_map(|x| (6..14).map(move |y| (x, y)))
        .for_each(|(x, y)| assert_color(picture.get_pixel(x, y).0, [188; 3]));
}

#[test]
fn a_line_that_passes_the_camera_is_cut_there() {
    let picture =
        draw_on(&mut Screen::new(), &front(), "line { from = vec3(0, -1, 0), to = vec3(0, -1, 30), pixels = 4 }");
    assert_eq!([picture.get_pixel(128, 140).0, picture.get_pixel(128, 40).0], [WHITE, BLACK]);
}

#[test]
fn frames_of_a_sheet_never_bleed_at_any_size() {
    for size in [40.0, 7.3, 2.0] {
        let picture = draw_flat(&format!(
            "quad {{ space = 'screen', pos = vec2(20, 20), size = {size}, texture = {SHEET}, frame = 1 }}"
        ));
        assert!(lit_pixels(&picture) >= 4 && picture.pixels().all(|pixel| [GREEN, BLACK].contains(&pixel.0)), "{size}");
    }
}

#[test]
fn transparent_and_keyed_texels_leave_no_fringe() {
    let mut screen = Screen::new();
    screen.grey = 1.0;
    for (texture, size) in ["texture 'holes.png'", "texture 'speck.png'", "texture('keyed.png', { key = '#ff00ff' })"]
        .into_iter()
        .flat_map(|texture| [90, 27, 21, 14, 11, 6, 3].map(|size| (texture, size)))
    {
        let calls = format!("quad {{ space = 'screen', pos = vec2(20, 20), size = {size}, texture = {texture} }}");
        assert!(draw_on(&mut screen, &View::flat([40, 40]), &calls).iter().all(|part| *part >= 254), "{calls}");
    }
}

#[test]
fn a_shrunken_texture_is_averaged() {
    let picture = draw_flat("quad { space = 'screen', pos = vec2(20, 20), size = 6, texture = texture 'stripes.png' }");
    assert!((18..22).all(|x| (110..200).contains(&picture.get_pixel(x, 20)[0])));
}

#[test]
fn a_fill_stretches_or_tiles_in_logical_pixels() {
    let fill = |scale_factor, fields: &str| {
        let mut view = View::flat([40, 40]);
        view.scale_factor = scale_factor;
        corners(&shoot(
            &mut Screen::new(),
            &view,
            &format!("function e.draw() fill {{ texture = texture 'corners.png', {fields} }} end"),
        ))
    };
    assert_eq!(fill(1.0, ""), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(fill(1.0, "tile = 20"), [WHITE, BLUE, GREEN, RED]);
    assert_eq!(fill(2.0, "tile = 10, offset = vec2(5, 0)"), [BLUE, WHITE, RED, GREEN]);
}

#[test]
fn light_and_fog_reach_what_asks_for_them() {
    let (mut dim, mut foggy) = (front(), front());
    dim.ambient = [0.5, 0.5, 1.0];
    foggy.fog = Some(Fog::linear([1.0, 0.0, 0.0], 0.0, 9.0));
    for (view, fields, wanted) in [
        (&dim, "", [128, 128, 255]),
        (&dim, "lit = false", WHITE),
        (&dim, "blend = 'add'", WHITE),
        (&foggy, "", RED),
        (&foggy, "fog = false", WHITE),
        (&foggy, "blend = 'add'", BLACK),
    ] {
        assert_color(
            centre(&draw_on(&mut Screen::new(), view, &format!("quad {{ pos = vec2(0, 0), {fields} }}"))),
            wanted,
        );
    }
}

#[test]
fn scenery_hides_what_is_behind_it_and_soft_quads_fade_into_it() {
    use glam::camera::rh::proj::directx::perspective;
    for (samples, reversed) in [(1, false), (1, true), (4, false)] {
        let mut screen = Screen::with(|options| {
            (options.depth_format, options.samples) = (Some(TextureFormat::Depth32Float), samples);
            options.depth_compare = if reversed { wgpu::CompareFunction::GreaterEqual } else { options.depth_compare };
        });
        let flip = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        let lens = if reversed { flip } else { Mat4::IDENTITY } * perspective(1.0, 16.0 / 9.0, 0.1, 100.0);

        let mut view = front();
        view.projection = lens.to_cols_array_2d();
        (screen.depth, screen.soft) = (lens.project_point3(Vec3::NEG_Z * 10.0).z, true);
        for (fields, wanted) in [
            ("pos = vec3(0, 0, 1)", WHITE),
            ("pos = vec3(0, 0, -1)", BLACK),
            ("pos = vec3(0, 0, -1), depth_test = false", WHITE),
            ("pos = vec3(0, 0, 1), soft = 2", [188; 3]),
            ("pos = vec3(0, 0, 3), soft = 2", WHITE),
        ] {
            assert_color(centre(&draw_on(&mut screen, &view, &format!("quad {{ {fields} }}"))), wanted);
        }
    }
}
