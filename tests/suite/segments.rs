//! Lines and quads with `segments`, and `glow`.

use glam::{Vec2, Vec3};
use mizzle::{Engine, Mesh, View};

use crate::support::pictures::{assert_alike, assert_color, centre, lit_pixels, to_linear};
use crate::support::screen::{Screen, assert_drawn_alike, every_way};
use crate::support::*;

const EYES: Vec3 = Vec3::new(0.0, 1.7, 0.0);

/// The same code in a particle function, and in `draw`. `P` is a texture function.
fn both_ways(code: &str) -> [Engine; 2] {
    let paint = "local P = texture(function(px) return vec3(px.uv.x, px.uv.y, 1) end)";
    [
        format!("{paint} e:emitter('a', {{ burst = 1 }}, function(p, fx) {code} end)"),
        format!("{paint} function e.draw(fx) {code} end"),
    ]
    .map(|body| started(&body))
}

#[test]
fn a_dump_has_one_primitive_with_its_corners_in_order() {
    let code = "line { segments = 2, pos = function(s) return vec3(s, s * s, 0) end }
                quad { segments = vec2(2, 1), pos = function(uv) return uv * 4 end, alpha = function(uv) return uv.x / 2 end }";
    for mut engine in both_ways(code) {
        let drawn = seen(&mut engine);
        let flat = |seen: &Seen| seen.points.iter().map(|point| [point.x, point.y]).collect::<Vec<_>>();
        assert_eq!(drawn.len(), 2);
        assert_eq!(flat(&drawn[0]), [[0.0, 0.0], [0.5, 0.25], [1.0, 1.0]]);
        assert_eq!(flat(&drawn[1]), [[0.0, 0.0], [2.0, 0.0], [4.0, 0.0], [0.0, 4.0], [2.0, 4.0], [4.0, 4.0]]);
        assert_eq!(drawn[1].alpha, 0.5);
    }
}

#[test]
fn every_renderer_draws_them_alike_from_a_particle_or_from_draw() {
    let wave = "pos = function(s) return vec3(8 * s - 4, 1.7 + math.sin(9 * s), -3 * s) end";
    let ring =
        "pos = function(uv) return rotate(vec3(1 + uv.y * 2, 0, 0), vec3(0, 1, 1), uv.x * 6) + vec3(0, 2, 0) end";
    for (name, code) in [
        ("thin", format!("line {{ segments = 40, {wave}, pixels = 0.7 }}")),
        ("tapering", format!("line {{ segments = 40, {wave}, width = function(s) return s end, color_to = '#f00', alpha_to = 0.3 }}")),
        ("textured", format!("line {{ segments = 600, {wave}, pixels = 16, texture = texture 'beam.png', blend = 'add' }}")),
        ("painted line", format!("line {{ segments = 40, {wave}, width = 0.8, texture = P }}")),
        ("closed", "line { segments = 9, pixels = 12, space = 'screen', pos = function(s) return vec2(128, 72) + rotate(vec2(50, 0), vec3(0, 0, 1), s * math.tau) end }".into()),
        ("past the camera", "line { segments = 5, width = 0.2, pos = function(s) return vec3(0.5, 1, 30 * s - 10) end }".into()),
        ("ring", format!("quad {{ segments = vec2(40, 30), {ring}, color = function(uv) return uv end }}")),
        ("sheet", format!("quad {{ segments = 12, {ring}, texture = texture('puffs.png', {{ columns = 2, rows = 2 }}), frame = 3 }}")),
        ("painted quad", format!("quad {{ segments = vec2(24, 2), {ring}, texture = P, glow = function(uv) return uv.x end }}")),
    ] {
        let [traced, direct] = both_ways(&code).map(|mut engine| assert_drawn_alike(name, &mut engine, &looking_at(Vec3::ZERO), 0.04));
        assert_alike(name, &traced, &direct, 0.04);
    }
}

#[test]
fn one_that_is_not_segmented_looks_like_a_straight_one() {
    for (straight, bent) in [
        (
            "line { from = vec3(-2, 1, 0), to = vec3(2, 2, 0), width = 0.5",
            "line { segments = 7, pos = function(s) return vec3(4 * s - 2, 1 + s, 0) end, width = 0.5",
        ),
        (
            "quad { pos = vec3(0, 2, 0), size = 4",
            "quad { segments = 3, pos = function(uv) return vec2(-2, 4) + uv * vec2(4, -4) end",
        ),
    ] {
        let [straight, bent] = [straight, bent].map(|start| {
            let mut engine = started(&format!(
                "e:emitter('a', {{ burst = 1 }}, function() {start}, texture = texture 'ray.png' }} end)"
            ));
            Screen::new().shoot(&mut engine, &looking_at(Vec3::ZERO))
        });
        assert_alike("straight and bent", &straight, &bent, 0.01);
    }
}

#[test]
fn any_number_of_segments_is_one_draw_and_one_shader() {
    let ring = |segments: u32| {
        effect(
            "",
            &format!(
                "e:emitter('a', {{ burst = 50, life = 9 }}, function(p) line {{ segments = {segments}, pos = function(s) return vec3(s, p.index / 20, 0) end }} end)"
            ),
        )
    };
    let ((mut engine, _, save), mut screen) = (rewritten(&ring(2)), Screen::new());
    for segments in [2, 30, 1024] {
        save(&mut engine, &ring(segments));
        engine.update(0.1);
        assert!(lit_pixels(&screen.shoot(&mut engine, &looking_at(Vec3::ZERO))) > 100);
        assert_eq!(seen(&mut engine)[0].points.len(), segments as usize + 1);
        assert_eq!((screen.renderer.stats().draw_calls, screen.renderer.stats().shaders_compiled), (1, 1));
    }
}

#[test]
fn a_wide_line_throws_no_spike_however_it_turns() {
    let (mut dice, view) = (Dice::new(3), View::flat(SIZE));
    for _ in 0..6 {
        let (mut points, mut at) = (Vec::new(), Vec2::new(128.0, 72.0));
        for _ in 0..12 {
            at += Vec2::from_angle(dice.between(0.0, 6.3)) * dice.pick(&[0.0, 0.01, 2.0, 14.0]);
            points.push(at);
        }
        let keys: String =
            (0..).zip(&points).map(|(key, at)| format!(", {{ {key}, vec2({}, {}) }}", at.x, at.y)).collect();
        let code = format!(
            "line {{ space = 'screen', segments = 11, pixels = 24, pos = function(s) return curve(math.round(s * 11){keys}) end }}"
        );
        for picture in every_way(&mut both_ways(&code)[0], &view) {
            assert!(lit_pixels(&picture) > 50);
            for (x, y, _) in picture.enumerate_pixels().filter(|(.., pixel)| pixel.0[0] > 0) {
                let nearest =
                    points.iter().map(|point| point.distance(Vec2::new(x as f32, y as f32))).fold(f32::MAX, f32::min);
                assert!(nearest < Vec2::new(7.0, 12.5 * 1.25).length() + 1.0, "({x}, {y}) is {nearest} from the line");
            }
        }
    }
}

#[test]
fn a_dome_has_smooth_normals_that_point_outwards() {
    let mut engine = started(
        "local N = texture(function(px) return px.normal * 0.5 + 0.5, above(px.normal.z, 0) end)
         e:emitter('a', { burst = 1 }, function()
           quad { segments = vec2(24, 8), texture = N, pos = function(uv)
             local down = uv.y * math.pi
             return vec3(0, 1.7, 0) + 2 * rotate(vec3(0, math.cos(down), math.sin(down)), vec3(0, 1, 0), uv.x * math.tau)
           end }
         end)",
    );
    for picture in every_way(&mut engine, &looking_at(Vec3::ZERO)) {
        // The seam runs down the middle.
        let reds: Vec<u8> = (118..138).map(|x| picture.get_pixel(x, SIZE[1] / 2).0[0]).collect();
        assert!(reds.windows(2).all(|pair| (1..=5).contains(&pair[1].wrapping_sub(pair[0]))), "{reds:?}");
        assert_color(centre(&picture), [129, 126, 255]);
    }
}

#[test]
fn a_corner_that_is_not_finite_takes_only_its_own_segments() {
    let code = |bad: &str| {
        format!("quad {{ segments = vec2(8, 1), pos = function(uv) return vec2(uv.x * 8 - 4 + {bad}, 1 + uv.y) end }}")
    };
    let whole = lit_pixels(&Screen::new().shoot(&mut both_ways(&code("0"))[0], &looking_at(Vec3::ZERO)));
    let mut engine = started(&format!(
        "e:emitter('a', {{ burst = 1 }}, function() {} end)",
        code("math.exp(1000 * below(math.abs(uv.x - 0.5), 0.01)) - 1")
    ));
    for picture in every_way(&mut engine, &looking_at(Vec3::ZERO)) {
        assert_near(lit_pixels(&picture) as f64 / whole as f64, 0.75, 0.03);
    }
}

#[test]
fn segments_count_against_the_limits_and_those_out_of_view_make_no_triangles() {
    let far = "pos = function(s) return vec3(900 + s, 0, 0) end";
    let (mut engine, _) =
        play("", &format!("function e.draw() for _ = 1, 200 do line {{ segments = 1000, {far} }} end end"));
    engine.update(0);
    seen(&mut engine);
    assert_told(&mut engine, "`direct_primitives` limit");

    let (mut engine, _) =
        play("", &format!("e:emitter('a', {{ burst = 9000 }}, function() line {{ segments = 1000, {far} }} end)"));
    engine.update(0);
    assert_told(&mut engine, "`particles` limit");

    for mut engine in both_ways(&format!("line {{ segments = 9, {far} }}")) {
        let mut mesh = Mesh::default();
        engine.frame(&looking_at(Vec3::ZERO)).tessellate(&mut mesh);
        assert!(seen(&mut engine).len() == 1 && mesh.vertices().is_empty());
    }
}

#[test]
fn glow_multiplies_linear_light_after_the_clamp() {
    let place = format!("vec3(0, {}, 0)", EYES.y);
    for code in [
        format!("quad {{ pos = {place}, size = 2"),
        format!("line {{ from = {place} - vec2(1, 0), to = {place} + vec2(1, 0), width = 1"),
        format!("quad {{ segments = 2, pos = function(uv) return {place} + uv - 0.5 end"),
    ] {
        // On a float target, light past white survives the alpha.
        for mut engine in both_ways(&format!("{code}, color = vec3(2, 0.5, 0), glow = 4, alpha = 0.125 }}")) {
            for evaluator in [mizzle::Evaluator::Gpu, mizzle::Evaluator::Cpu] {
                let mut screen = Screen::with(|options| {
                    (options.color_format, options.evaluator) = (wgpu::TextureFormat::Rgba16Float, evaluator)
                });
                let [red, green, _] = centre(&screen.shoot(&mut engine, &looking_at(Vec3::ZERO)))
                    .map(|byte| to_linear(f64::from(byte) / 255.0));
                assert_near(red, 0.5, 0.01);
                assert_near(green, to_linear(0.5) / 2.0, 0.01);
            }
        }
        for picture in every_way(
            &mut both_ways(&format!("{code}, color = vec3(0.5, 1, 0), glow = 2 }}"))[0],
            &looking_at(Vec3::ZERO),
        ) {
            assert_color(centre(&picture), [175, 255, 0]);
        }
    }
}
