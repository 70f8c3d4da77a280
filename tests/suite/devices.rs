//! Whatever the host's target, backend and views, the picture is the same.

use glam::{Mat4, Vec3};
use mizzle::{Engine, Evaluator, Mesh, View};
use wgpu::{CompareFunction, TextureFormat};

use crate::support::pictures::{assert_alike, lit_pixels};
use crate::support::screen::{Gpu, Screen, backends, options};
use crate::support::*;

/// Lines, textured quads and a sheet, over a ground.
fn busy() -> Engine {
    let mut engine = weather("storm");
    let ground =
        mizzle::HeightField::new([2, 2], vec![0.0, 1.0, 0.0, 2.0], [-9.0, 0.0, -9.0], Vec3::X * 18.0, Vec3::Z * 18.0);
    engine.set_ground(ground.ok()).unwrap();
    engine.play("leaves").unwrap();
    run(&mut engine, 1.0, 10.0);
    engine
}

#[test]
fn every_format_sample_count_and_depth_gives_the_same_picture() {
    let mut engine = started(
        "e:emitter('dots', { burst = 60 }, function()
           local pos = random(vec3(-5, 0, -5), vec3(5, 4, 3))
           quad { pos = pos, size = 1.5, texture = texture 'dot.png', color = '#40a0ff', alpha = 0.8 }
           line { from = pos, to = pos + 1, pixels = 3 }
         end)
         function e.draw() fill { color = '#ff8000', alpha = 0.1 } end",
    );
    let view = looking_at(Vec3::ZERO);
    let wanted = Screen::new().shoot(&mut engine, &view);
    let flip = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
    let mut reversed = view.clone();
    reversed.projection = (flip * Mat4::from_cols_array_2d(&view.projection)).to_cols_array_2d();

    for format in [
        TextureFormat::Rgba8UnormSrgb,
        TextureFormat::Bgra8UnormSrgb,
        TextureFormat::Rgba16Float,
        TextureFormat::Rgba8Unorm,
    ] {
        // A plain 8-bit target blends in sRGB, so it has a picture of its own.
        let plain = (format == TextureFormat::Rgba8Unorm)
            .then(|| Screen::on(Gpu::shared(), options(format)).shoot(&mut engine, &view));
        for (samples, depth_format, depth_compare, view) in [1, 4].into_iter().flat_map(|samples| {
            [
                (samples, None, CompareFunction::LessEqual, &view),
                (samples, Some(TextureFormat::Depth24PlusStencil8), CompareFunction::LessEqual, &view),
                (samples, Some(TextureFormat::Depth32Float), CompareFunction::GreaterEqual, &reversed),
            ]
        }) {
            let mut options = options(format);
            (options.samples, options.depth_format, options.depth_compare) = (samples, depth_format, depth_compare);
            let picture = Screen::on(Gpu::shared(), options).shoot(&mut engine, view);
            assert_alike(
                &format!("{format:?} {samples} {depth_format:?}"),
                plain.as_ref().unwrap_or(&wanted),
                &picture,
                0.02,
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn gl_draws_what_vulkan_draws() {
    let (mut engine, view) = (busy(), looking_at(Vec3::ZERO));
    let gl = Gpu::open(wgpu::Backends::GL);
    engine.play("fog").unwrap();
    engine.update(0);
    for (evaluator, soft) in [(Evaluator::Gpu, false), (Evaluator::Gpu, true), (Evaluator::Cpu, false)] {
        let [vulkan, gl] = [Gpu::shared(), gl.clone()].map(|gpu| {
            let mut options = options(TextureFormat::Rgba8UnormSrgb);
            (options.evaluator, options.depth_format) = (evaluator, Some(TextureFormat::Depth32Float));
            let mut screen = Screen::on(gpu, options);
            (screen.soft, screen.depth) = (soft, 0.995);
            screen.shoot(&mut engine, &view)
        });
        assert_alike("gl", &vulkan, &gl, 0.02);
    }
}

#[test]
fn two_views_a_kilometre_apart_share_one_step_and_one_submit() {
    let (mut engine, mut screen) = (busy(), Screen::new());
    let mut views = [looking_at(Vec3::ZERO), looking_at(Vec3::X * 1000.0)];
    views[1].id = 1;
    let (time, together) = (engine.time(), screen.shoot_all(&mut engine, &views));
    assert!(together[0] != together[1] && engine.time() == time);
    for (view, picture) in views.iter().zip(together) {
        assert!(lit_pixels(&picture) > 5000 && picture == screen.shoot(&mut engine, view));
    }
}

#[test]
fn a_device_lost_twice_mid_storm_changes_nothing() {
    let (mut calm, mut troubled, view) = (busy(), busy(), looking_at(Vec3::ZERO));
    let mut steady = Screen::new();
    for _ in 0..3 {
        let gpu = Gpu::open(backends());
        let mut screen = Screen::on(gpu.clone(), options(TextureFormat::Rgba8UnormSrgb));
        [&mut calm, &mut troubled].into_iter().for_each(|engine| engine.update(0.2));
        assert!(screen.shoot(&mut troubled, &view) == steady.shoot(&mut calm, &view));
        gpu.device.destroy();
        // The host may not hear of the loss before its next frame.
        screen.renderer.prepare(&gpu.device, &gpu.queue, &troubled.frame(&view));
    }
}

#[test]
fn a_window_that_shrinks_to_nothing_comes_back_with_no_backlog() {
    let (mut engine, mut undisturbed, mut screen) = (busy(), busy(), Screen::new());
    let view = looking_at(Vec3::ZERO);
    for size in [[0, 0], [800, 0], [1, 1]] {
        let mut shrunk = view.clone();
        shrunk.size = size;
        screen.shoot(&mut engine, &shrunk);
        [&mut engine, &mut undisturbed].into_iter().for_each(|engine| engine.update(0.2));
    }
    assert!(screen.shoot(&mut engine, &view) == screen.shoot(&mut undisturbed, &view));
}

#[test]
fn a_one_shot_fired_on_the_first_frame_is_seen() {
    let mut engine =
        started("e:emitter('pop', { burst = 1, life = 0.05 }, function(p) quad { pos = p.origin, size = 2 } end)");
    let mut screen = Screen::with(|options| options.wait_for_shaders = false);
    assert!(lit_pixels(&screen.shoot(&mut engine, &looking_at(Vec3::ZERO))) > 100);
}

#[test]
fn a_thousand_instances_share_one_draw_call() {
    let (mut engine, _) =
        play("", "e:emitter('a', { burst = 16 }, function(p, fx) quad { pos = fx.origin, size = fx.scale } end)");
    for number in 1..1000 {
        let handle = engine.play("test").unwrap();
        engine.instance(handle).set_origin(Vec3::X * number as f32).set_scale(0.1);
    }
    engine.update(0);
    let mut screen = Screen::new();
    screen.shoot(&mut engine, &looking_at(Vec3::ZERO));
    let stats = engine.stats().next().unwrap();
    assert_eq!(
        (screen.renderer.stats().draw_calls, stats.draw_calls, stats.instances, stats.particles),
        (1, 1, 1000, 16_000)
    );
}

#[test]
fn a_mesh_reports_each_texture_once_and_frees_it_when_it_is_replaced() {
    let folder =
        folder::Folder::new(&[("test", &effect("", "function e.draw() fill { texture = texture 'dot.png' } end"))]);
    let (mut engine, mut mesh) = (folder.engine(), Mesh::default());
    engine.play("test").unwrap();
    engine.update(0);
    let changes = |engine: &mut Engine, mesh: &mut Mesh| {
        engine.frame(&View::flat([8, 8])).tessellate(mesh);
        (mesh.new_textures().iter().map(|texture| texture.id()).collect::<Vec<_>>(), mesh.freed_textures().to_vec())
    };
    let (first, _) = changes(&mut engine, &mut mesh);
    assert_eq!((first.len(), changes(&mut engine, &mut mesh)), (1, (vec![], vec![])));
    mesh.forget_textures();
    assert_eq!(changes(&mut engine, &mut mesh).0, first);

    folder.write("assets/dot.png", folder::plain_png([9; 4]));
    engine.reload();
    let (new, freed) = changes(&mut engine, &mut mesh);
    assert!(new.len() == 1 && new != first && freed == first, "{new:?} {freed:?}");
}

#[test]
fn a_shader_that_the_device_refuses_is_drawn_by_the_cpu_and_reported_once() {
    // Enough for the CPU's triangles, and one too few for particles.
    let limits = wgpu::Limits { max_vertex_attributes: 4, ..wgpu::Limits::downlevel_webgl2_defaults() };
    let mut engine = started("e:emitter('a', { burst = 1 }, function(p) quad { pos = p.origin, size = 2 } end)");
    let view = looking_at(Vec3::ZERO);
    for wait_for_shaders in [true, false] {
        let mut options = options(TextureFormat::Rgba8UnormSrgb);
        options.wait_for_shaders = wait_for_shaders;
        let mut screen = Screen::on(Gpu::limited(backends(), limits.clone()), options);
        screen.may_be_refused = true;
        screen.shoot(&mut engine, &view);
        while screen.renderer.stats().shaders_pending > 0 {
            screen.shoot(&mut engine, &view);
        }
        assert_alike("refused", &screen.shoot(&mut engine, &view), &Screen::new().shoot(&mut engine, &view), 0.01);
        let told = screen.renderer.take_diagnostics();
        assert!(
            told.len() == 1 && told[0].to_string().starts_with("effects/test.lua: warning: the graphics"),
            "{told:?}"
        );
    }
}
