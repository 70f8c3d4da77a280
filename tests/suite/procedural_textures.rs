//! Textures that are functions, on wgpu, on OpenGL and as triangles.

use glam::{Mat4, Vec3};
use image::{ImageFormat, RgbImage, RgbaImage};
use mizzle::{Engine, Evaluator, HeightField, Mesh, View};

use crate::support::folder::encode;
use crate::support::pictures::{assert_alike, assert_color, centre, lit_pixels};
use crate::support::screen::{Screen, every_way};
use crate::support::*;

fn with_corners(body: &str) -> Engine {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 128]];
    let corners = RgbaImage::from_fn(32, 32, |x, y| colors[(x / 16 + y / 16 * 2) as usize].into());
    let pack = pack(&[("test", &effect("", body))])
        .overlay_memory([("assets/corners.png", encode(corners, ImageFormat::Png))]);
    let mut engine = Engine::new(pack, limits());
    engine.play("test").unwrap();
    engine.update(0);
    engine
}

fn filled(fields: &str, function: &str) -> Engine {
    with_corners(&format!(
        "local T = texture(function(px, fx) {function} end) function e.draw() fill {{ texture = T, {fields} }} end"
    ))
}

fn with_depth_buffer(evaluator: Evaluator) -> Screen {
    Screen::with(|options| {
        (options.evaluator, options.depth_format) = (evaluator, Some(wgpu::TextureFormat::Depth32Float))
    })
}

#[track_caller]
fn assert_shows(picture: &RgbImage, [x, y]: [u32; 2], wanted: impl Into<Vec3>) {
    let (found, wanted) = (Vec3::from(picture.get_pixel(x, y).0.map(f32::from)) / 255.0, wanted.into());
    assert!(found.abs_diff_eq(wanted, 0.025), "at ({x}, {y}), {found} is not {wanted}");
}

/// The depth buffer's value for a wall so many metres ahead.
fn wall_at(view: &View, metres: f32) -> f32 {
    Mat4::from_cols_array_2d(&view.projection).project_point3(Vec3::NEG_Z * metres).z
}

#[test]
fn each_part_of_px_is_what_the_docs_say() {
    let (view, spot) = (looking_at(Vec3::ZERO), [SIZE[0] / 2 + 16, SIZE[1] / 2 - 8]);
    // Metres to the right and up at the quad, which is 8 m away.
    let [right, up] = [16.5, 7.5].map(|pixels| pixels / SIZE[1] as f32 * 2.0 * 0.5f32.tan() * 8.0);
    for (value, wanted) in [
        ("px.uv", Vec3::new(0.5 + right / 4.0, 0.5 - up / 4.0, 0.0)),
        ("px.screen / 256", Vec3::new(144.5, 64.5, 0.0) / 256.0),
        ("px.pos / 4", Vec3::new(right, 1.7 + up, 0.0) / 4.0),
        ("px.normal", Vec3::Z),
        ("math.abs(px.ray)", Vec3::new(right, up, 8.0).normalize()),
    ] {
        let call = "quad { pos = vec3(0, 1.7, 0), size = 4, texture = T }";
        for used in
            [format!("function e.draw() {call} end"), format!("e:emitter('a', {{ burst = 1 }}, function() {call} end)")]
        {
            let mut engine = with_corners(&format!("local T = texture(function(px) return {value} end) {used}"));
            every_way(&mut engine, &view).iter().for_each(|picture| assert_shows(picture, spot, wanted));
        }
    }
}

#[test]
fn a_line_and_a_fill_are_procedural_and_tinted() {
    let gradient = "local T = texture(function(px) return vec3(px.uv.x, 1, px.uv.y) end)";
    for (call, wanted) in [
        (
            "line { space = 'screen', from = vec2(0, 20.5), to = vec2(40, 20.5), pixels = 20, texture = T }",
            [0.26, 1.0, 0.5],
        ),
        ("fill { texture = T, color = vec3(1, 0.5, 1) }", [0.26, 0.5, 0.51]),
        ("fill { texture = T, tile = 30, offset = vec2(4, 0) }", [0.22, 1.0, 0.68]),
    ] {
        let mut engine = with_corners(&format!("{gradient} function e.draw() {call} end"));
        every_way(&mut engine, &View::flat([40, 40]))
            .iter()
            .for_each(|picture| assert_shows(picture, [10, 20], wanted));
    }
}

#[test]
fn each_particle_and_each_instance_paints_with_its_own_values() {
    let mut engine = with_corners(
        "e:emitter('a', { burst = 2 }, function(p, fx)
           local T = texture(function(px) return vec3(p.index, fx.scale, px.uv.y * 0 + p.age) end)
           quad { space = 'screen', pos = vec2(10 + 20 * p.index, 10 + p.origin.y), size = 16, texture = T }
         end)
         local T = texture(function(px, fx) return vec3(0, 0, fx.scale) end)
         function e.draw(fx) quad { space = 'screen', pos = vec2(50, 10 + fx.origin.y), size = 16, texture = T } end",
    );
    let second = engine.play("test").unwrap();
    engine.instance(second).set_origin([0.0, 20.0, 0.0]).set_scale(0.5);
    engine.update(0.25);
    for picture in every_way(&mut engine, &View::flat([60, 40])) {
        assert_shows(&picture, [10, 10], [0.0, 1.0, 0.25]);
        assert_shows(&picture, [30, 30], [1.0, 0.5, 0.25]);
        assert_shows(&picture, [50, 10], [0.0, 0.0, 1.0]);
        assert_shows(&picture, [50, 30], [0.0, 0.0, 0.5]);
    }
    assert!(engine.stats().all(|stats| stats.draw_calls == 2 && stats.direct_primitives == 2));
}

#[test]
fn sample_repeats_takes_a_frame_and_reads_four_textures() {
    let sheet = "texture('corners.png', { columns = 2, rows = 2 })";
    for (function, wanted) in [
        ("return sample(texture 'corners.png', px.uv + vec2(-7.5, 3))".to_owned(), [0.0, 1.0, 0.0]),
        (format!("return sample({sheet}, px.uv * 3, 6)"), [0.0, 0.0, 1.0]),
        (
            format!(
                "local _, half = sample({sheet}, px.uv, 3)
                 local _, glow = sample(texture 'glow.png', vec2(0, 0))
                 local _, dot = sample(texture 'dot.png', vec2(0.5, 0.5))
                 return sample(texture 'corners.png', px.uv) * half + vec3(0, glow, dot)"
            ),
            [0.5, 0.0, 1.0],
        ),
    ] {
        let pictures = every_way(&mut filled("", &function), &View::flat([64, 64]));
        pictures.iter().for_each(|picture| assert_shows(picture, [16, 16], wanted));
    }
}

#[test]
fn the_scenery_is_rebuilt_from_the_hosts_depth() {
    let view = looking_at(Vec3::ZERO);
    for (value, wanted) in [
        ("px.scene.pos * vec3(1, 0.25, -0.25)", [0.04, 0.415, 0.5]),
        ("px.scene.normal", [0.0, 0.0, 1.0]),
        ("vec2(px.scene.distance / 20, px.scene.sky)", [0.5, 0.0, 0.0]),
    ] {
        let mut engine = filled("space = 'world'", &format!("return {value}"));
        for samples in [1, 4] {
            let mut screen = Screen::with(|options| {
                (options.samples, options.depth_format) = (samples, Some(wgpu::TextureFormat::Depth32Float));
            });
            (screen.soft, screen.depth) = (true, wall_at(&view, 10.0));
            for picture in screen.shoot_each(&mut engine, &view) {
                assert_shows(&picture, [SIZE[0] / 2, SIZE[1] / 2], wanted);
                if value == "px.scene.normal" {
                    assert!(picture.pixels().all(|pixel| pixel[2] > 250), "the normal is wrong at an edge");
                }
            }
        }
    }
    let mut screen = with_depth_buffer(Evaluator::Gpu);
    screen.soft = true;
    let pictures = screen.shoot_each(&mut filled("", "return vec2(px.scene.sky, 0)"), &view);
    pictures.iter().for_each(|picture| assert!(picture.pixels().all(|pixel| pixel.0 == [255, 0, 0])));
}

#[test]
fn with_no_depth_the_scenery_is_the_ground_and_in_a_flat_view_the_map() {
    let view = camera(Vec3::new(0.0, 6.0, 8.0), Vec3::Y * 2.0);
    let slope = HeightField::new([2, 1], vec![-8.0, 12.0], [-20.0, 0.0, 0.0], Vec3::X * 40.0, Vec3::Z);
    for (value, wanted) in
        [("px.scene.pos * 0.1 + 0.3", [0.3, 0.5, 0.31]), ("math.abs(px.scene.normal)", [0.447, 0.894, 0.0])]
    {
        let mut engine = filled("space = 'world'", &format!("return mix({value}, vec3(0, 0, 1), px.scene.sky)"));
        engine.set_ground(slope.clone().ok()).unwrap();
        for picture in every_way(&mut engine, &view) {
            assert_shows(&picture, [SIZE[0] / 2, SIZE[1] / 2], wanted);
            assert_shows(&picture, [5, 2], [0.0, 0.0, 1.0]);
        }
    }
    let mut flat = View::flat([64, 64]);
    flat.scroll = [16.0, 64.0];
    let mut engine = filled("", "return px.scene.pos / 4 + vec3(0, px.scene.normal.y - px.scene.sky, 0)");
    every_way(&mut engine, &flat).iter().for_each(|picture| assert_shows(picture, [16, 32], [0.25, 1.0, 0.75]));
}

#[test]
fn with_no_depth_to_read_a_fill_lies_on_the_ground_behind_walls() {
    let view = looking_at(Vec3::ZERO);
    for evaluator in [Evaluator::Gpu, Evaluator::Cpu] {
        let mut screen = with_depth_buffer(evaluator);
        screen.depth = wall_at(&view, 6.0);
        let picture = screen.shoot(&mut filled("space = 'world'", "return vec3(1, 1, 1 - px.scene.sky)"), &view);
        let painted = [10, 85, 135].map(|row| picture.get_pixel(100, row).0);
        assert_eq!(painted, [[0; 3], [0; 3], [255; 3]], "{evaluator:?}");
    }
}

#[test]
fn a_fill_in_the_world_takes_its_layer_the_light_and_perhaps_the_sky_alone() {
    let mut view = looking_at(Vec3::ZERO);
    view.ambient = [1.0, 0.5, 0.0];
    for texture in ["", "texture = T,"] {
        let mut engine = with_corners(&format!(
            "local T = texture(function() return '#ffffff' end)
             function e.draw()
               fill {{ {texture} space = 'world', lit = true, depth_test = true }}
               quad {{ pos = vec3(0, 1.7, 0), color = '#0000ff', lit = false }}
             end"
        ));
        for (evaluator, depth, wanted) in [
            (Evaluator::Gpu, 1.0, [255, 128, 0]),
            (Evaluator::Cpu, 1.0, [255, 128, 0]),
            (Evaluator::Gpu, wall_at(&view, 900.0), [0; 3]),
            (Evaluator::Cpu, wall_at(&view, 900.0), [0; 3]),
        ] {
            let mut screen = with_depth_buffer(evaluator);
            screen.depth = depth;
            for picture in screen.shoot_each(&mut engine, &view) {
                assert_color(picture.get_pixel(9, 9).0, wanted);
                assert_color(centre(&picture), [0, 0, 255]);
            }
        }
    }
}

#[test]
fn the_hosts_picture_is_read_at_an_offset_and_without_one_the_primitive_is_left_out() {
    let mut view = View::flat([80, 80]);
    view.scale_factor = 2.0;
    let mut engine = filled("", "return px.scene.color(vec2(-5, -10))");
    for (format, samples) in [(wgpu::TextureFormat::Rgba8UnormSrgb, 1), (wgpu::TextureFormat::Rgba8Unorm, 4)] {
        let mut screen = Screen::with(|options| (options.color_format, options.samples) = (format, samples));
        (screen.grey, screen.is_marked) = (0.4, true);
        for picture in screen.shoot_each(&mut engine, &view) {
            [[0, 0], [48, 58]].into_iter().for_each(|spot| assert_shows(&picture, spot, [1.0, 0.0, 0.0]));
            [[51, 58], [48, 61]].into_iter().for_each(|spot| assert_shows(&picture, spot, [0.4; 3]));
        }
    }
    let (mut screen, mut mesh) = (Screen::new(), Mesh::default());
    (screen.is_marked, screen.has_picture) = (true, false);
    assert_eq!(lit_pixels(&screen.shoot(&mut engine, &view)), 0);
    engine.frame(&view).tessellate(&mut mesh);
    assert!(mesh.indices().is_empty() && engine.frame(&view).reads_picture());
    assert!(!filled("", "return px.uv").frame(&view).reads_picture());
}

#[test]
fn a_sorted_emitter_is_procedural_for_each_pixel_and_far_to_near() {
    let mut engine = with_corners(
        "e:emitter('a', { burst = 2, sort = true }, function(p)
           local stripes = texture(function(px) return vec2(p.index, 1 - p.index), px.screen.x // 1 % 2 end)
           quad { pos = vec3(0, 1.7, -p.index), size = 3, texture = stripes }
           quad { pos = vec3(0, 1.7, -0.5), size = 3, color = '#0000ff' }
         end)",
    );
    for picture in Screen::new().shoot_each(&mut engine, &looking_at(Vec3::ZERO)) {
        assert_eq!([128, 129].map(|x| picture.get_pixel(x, 72).0), [[0, 0, 255], [0, 255, 0]]);
    }
}

#[test]
fn a_function_too_dear_for_a_pixel_is_drawn_on_the_grid_and_says_why() {
    let mut engine = filled("", "local sum = 0 for i = 1, 60 do sum += noise(px.uv + i) end return px.uv + sum * 1e-5");
    assert_told(&mut engine, "drawn coarsely");
    let (view, mut screen) = (View::flat([64, 64]), Screen::new());
    let picture = screen.shoot(&mut engine, &view);
    assert_eq!(screen.renderer.stats().shaders_compiled, 0);
    assert_alike("coarse", &picture, &screen.shoot(&mut filled("", "return px.uv"), &view), 0.02);
}

#[test]
fn a_crowd_of_procedural_quads_makes_a_bounded_mesh() {
    let mut engine = started(
        "local T = texture(function(px) return px.uv end)
         e:emitter('a', { burst = 20000 }, function() quad { space = 'screen', pos = vec2(250, 250), size = 500, texture = T } end)",
    );
    let mut mesh = Mesh::default();
    engine.frame(&View::flat([500, 500])).tessellate(&mut mesh);
    assert!((20_000 * 12..1_500_000).contains(&mesh.vertices().len()), "{}", mesh.vertices().len());
}

#[test]
fn editing_a_number_in_a_texture_function_compiles_no_shader() {
    let mut screen = Screen::new();
    for (number, wanted) in [(0.2, 51), (0.6, 153)] {
        let picture = screen.shoot(&mut filled("", &format!("return px.uv * 0 + {number}")), &View::flat([8, 8]));
        assert_color(centre(&picture), [wanted, wanted, 0]);
    }
    assert_eq!(screen.renderer.stats().shaders_compiled, 1);
}

#[test]
fn a_list_of_primitives_names_the_texture_a_function() {
    let mut engine = started(
        "local T = texture(function(px) return px.uv end)
         function e.draw() quad { pos = vec3(1, 2, 3), alpha = 0.5, texture = T } fill { texture = T } end",
    );
    let (frame, mut room) = (engine.frame(&looking_at(Vec3::ZERO)), mizzle::Primitives::default());
    let drawn: Vec<_> =
        frame.evaluate(&mut room).map(|drawn| (drawn.texture, drawn.emitter, drawn.index, drawn.alpha)).collect();
    assert_eq!(drawn, [0.5, 1.0].map(|alpha| (Some("<function>"), None, None, alpha)));
}

#[test]
fn on_the_grid_the_horizon_is_sharp() {
    let mut view = camera(Vec3::new(0.0, 1.7, 8.0), Vec3::Y * 1.5);
    view.size = [640, 360];
    let pictures = every_way(&mut filled("space = 'world'", "return '#ffffff', 1 - px.scene.sky"), &view);
    let horizon = (0..360).find(|&row| pictures[0].get_pixel(99, row)[0] > 0).unwrap();
    pictures
        .iter()
        .for_each(|picture| assert_eq!([horizon - 2, horizon + 2].map(|row| picture.get_pixel(99, row)[0]), [0, 255]));
}

#[test]
fn a_fill_that_spares_the_sky_is_tested_so_in_either_direction_of_depth() {
    let mut engine = filled("space = 'world'", "return '#ffffff', px.scene.normal.z * (1 - px.scene.sky)");
    let mut reversed = looking_at(Vec3::ZERO);
    reversed.projection =
        glam::camera::rh::proj::directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1).to_cols_array_2d();
    for (view, compare) in
        [(looking_at(Vec3::ZERO), wgpu::CompareFunction::Less), (reversed, wgpu::CompareFunction::GreaterEqual)]
    {
        let mut screen = Screen::with(|options| {
            (options.depth_format, options.depth_compare) = (Some(wgpu::TextureFormat::Depth32Float), compare);
        });
        screen.soft = true;
        for (depth, wanted) in [(screen.depth, 0), (wall_at(&view, 10.0), 255)] {
            screen.depth = depth;
            screen.shoot_each(&mut engine, &view).iter().for_each(|picture| assert_color(centre(picture), [wanted; 3]));
        }
    }
}
