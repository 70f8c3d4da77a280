//! The OpenGL renderer, in whatever context and state the host has.

#![cfg(target_os = "linux")]
#![expect(unsafe_code, reason = "every OpenGL call needs a current context")]

use std::cell::RefCell;
use std::ffi::{c_char, c_void};

use glam::camera::rh::proj::opengl::perspective;
use glam::{Mat4, Vec3};
use glow::HasContext;
use image::GenericImageView;
use mizzle::gl::Renderer;
use mizzle::{Engine, HeightField, View};

use crate::support::gl::{GlScreen, Profile, real_function};
use crate::support::pictures::{assert_alike, assert_color, centre};
use crate::support::screen::Screen;
use crate::support::*;

const PROFILES: [Profile; 3] = [Profile::Core, Profile::Compatibility, Profile::Es];

/// It uses shaders and triangles, both kinds of height field, a texture, the depth, the picture and every blend.
fn scene() -> Engine {
    let mut engine = started(
        "e:emitter('dots', { burst = 60 }, function(p, fx)
           local pos = random(vec3(-5, 0, -5), vec3(5, 2, 3))
           pos = pos + vec3(0, ground(pos) + cover(pos) * fx.scale, 0)
           quad { pos = pos, size = 1.5, texture = texture 'dot.png', color = '#40a0ff', alpha = 0.8, soft = 3 }
           line { from = pos, to = pos + 1, pixels = 3, blend = 'add' }
         end)
         local T = texture(function(px)
           local color, alpha = sample(texture 'glow.png', px.scene.pos / 9)
           return color * sample(texture 'dot.png', px.uv) * px.scene.normal, alpha
         end)
         e:emitter('pane', { burst = 1, layer = -1 }, function()
           local tinted = texture(function(px) return px.scene.color() + vec3(0, 0.3, 0), 1 end)
           quad { pos = vec3(4, 4, 0), size = 2, texture = tinted, lit = false }
         end)
         function e.draw()
           fill { color = '#ff8000', alpha = 0.4, blend = 'multiply' }
           quad { space = 'screen', pos = vec2(50, 50), size = 80, texture = T }
         end",
    );
    let slope =
        HeightField::new([3, 2], vec![0.0, 1.0, 0.0, 2.0, 0.5, 1.0], [-9.0, 0.0, -9.0], Vec3::X * 9.0, Vec3::Z * 18.0);
    engine.set_ground(slope.clone().ok()).and(engine.set_cover(slope.ok())).unwrap();
    engine
}

/// With the depth of a wall 10 m away.
fn view_and_wall(is_reversed: bool) -> (View, f32) {
    let flip = Mat4::from_scale(Vec3::new(1.0, 1.0, if is_reversed { -1.0 } else { 1.0 }));
    let (mut view, lens) = (looking_at(Vec3::ZERO), flip * perspective(1.0, 16.0 / 9.0, 0.5, 100.0));
    view.projection = lens.to_cols_array_2d();
    (view, lens.project_point3(Vec3::NEG_Z * 10.0).z / 2.0 + 0.5)
}

#[test]
fn the_scene_colour_holds_the_effects_drawn_before() {
    let mut engine = started(
        "local SWAPPED = texture(function(px) return vec3(0, px.scene.color().x, 0), 1 end)
         function e.draw()
           quad { pos = vec3(0, 1.7, 0), size = 4, color = '#ff0000', lit = false }
           quad { pos = vec3(0, 1.7, 1), size = 1, texture = SWAPPED, lit = false }
         end",
    );
    let (view, _) = view_and_wall(false);
    let picture = GlScreen::new(Profile::Core).shoot(&engine.frame(&view), &view);
    assert_eq!(crate::support::pictures::centre(&picture), [0, 255, 0]);
}

#[test]
fn every_context_target_and_depth_gives_the_picture_that_wgpu_does() {
    let mut engine = scene();
    let wanted = [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Rgba8Unorm].map(|format| {
        let mut screen = Screen::with(|options| {
            (options.color_format, options.depth_format) = (format, Some(wgpu::TextureFormat::Depth32Float));
        });
        let view = looking_at(Vec3::ZERO);
        screen.depth = Mat4::from_cols_array_2d(&view.projection).project_point3(Vec3::NEG_Z * 10.0).z;
        screen.soft = true;
        screen.shoot(&mut engine, &view)
    });
    for profile in PROFILES {
        let mut screen = GlScreen::new(profile);
        for (format, wanted) in [glow::SRGB8_ALPHA8, glow::RGBA8].into_iter().zip(&wanted) {
            for (samples, depth_format, function, is_reversed) in [
                (0, glow::DEPTH_COMPONENT16, glow::LESS, false),
                (0, glow::DEPTH_COMPONENT24, glow::ALWAYS, false),
                (4, glow::DEPTH24_STENCIL8, glow::LEQUAL, false),
                (4, glow::DEPTH_COMPONENT32F, glow::GREATER, true),
                (0, glow::DEPTH32F_STENCIL8, glow::EQUAL, true),
            ] {
                let (view, wall) = view_and_wall(is_reversed);
                (screen.format, screen.samples, screen.depth_format) = (format, samples, Some(depth_format));
                (screen.depth, screen.depth_function) = (wall, function);
                let picture = screen.shoot(&engine.frame(&view), &view);
                assert_alike(&format!("{profile:?} {format:x} {samples} {depth_format:x}"), wanted, &picture, 0.02);
            }
        }
        assert!(screen.renderer.take_diagnostics().is_empty() && screen.renderer.stats().pipelines > 0);
    }
}

fn switches(profile: Profile) -> Vec<u32> {
    use glow::*;
    let mut switches = vec![CULL_FACE, SCISSOR_TEST, STENCIL_TEST, POLYGON_OFFSET_FILL, RASTERIZER_DISCARD];
    switches.extend([SAMPLE_ALPHA_TO_COVERAGE, SAMPLE_COVERAGE]);
    if !matches!(profile, Profile::Es) {
        switches.extend([COLOR_LOGIC_OP, PRIMITIVE_RESTART, SAMPLE_MASK, CLIP_DISTANCE0, POLYGON_SMOOTH]);
    }
    if matches!(profile, Profile::Compatibility) {
        switches.extend([0x0BC0, 0x0B42]);
    }
    switches
}

unsafe fn leave_everything_wrong(gl: &glow::Context, profile: Profile) {
    use glow::*;
    unsafe {
        switches(profile).into_iter().for_each(|switch| gl.enable(switch));
        gl.cull_face(FRONT_AND_BACK);
        gl.scissor(3, 4, 5, 6);
        gl.viewport(7, 8, 9, 10);
        gl.stencil_func(NEVER, 1, 1);
        gl.polygon_offset(1e4, 1e6);
        gl.sample_coverage(0.0, false);
        gl.color_mask(false, true, false, false);
        gl.blend_equation_separate(MIN, FUNC_REVERSE_SUBTRACT);
        gl.blend_func_separate(ZERO, SRC_COLOR, DST_ALPHA, CONSTANT_ALPHA);
        for (setting, value) in
            [(UNPACK_ALIGNMENT, 8), (UNPACK_ROW_LENGTH, 777), (UNPACK_SKIP_ROWS, 5), (UNPACK_SKIP_PIXELS, 3)]
        {
            gl.pixel_store_i32(setting, value);
        }
        if !matches!(profile, Profile::Es) {
            gl.pixel_store_i32(UNPACK_SWAP_BYTES, 1);
            gl.polygon_mode(FRONT_AND_BACK, POINT);
        }
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        let buffers = [ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, PIXEL_UNPACK_BUFFER, UNIFORM_BUFFER].map(|target| {
            let buffer = gl.create_buffer().ok();
            gl.bind_buffer(target, buffer);
            gl.buffer_data_size(target, 1024, STATIC_DRAW);
            buffer
        });
        gl.bind_buffer_base(UNIFORM_BUFFER, 0, buffers[3]);
        gl.bind_buffer_range(UNIFORM_BUFFER, 1, buffers[3], 256, 64);
        gl.bind_buffer(UNIFORM_BUFFER, buffers[0]);
        gl.bind_framebuffer(READ_FRAMEBUFFER, gl.create_framebuffer().ok());
        for unit in (0..16).rev() {
            gl.active_texture(TEXTURE0 + (unit + 3) % 16);
            gl.bind_texture(TEXTURE_2D, gl.create_texture().ok());
            gl.bind_sampler(unit, gl.create_sampler().ok());
        }
        let program = gl.create_program().unwrap();
        let version = if matches!(profile, Profile::Es) { "300 es" } else { "330" };
        for (stage, body) in [(VERTEX_SHADER, "gl_Position = vec4(0.0);"), (FRAGMENT_SHADER, "")] {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, &format!("#version {version}\nvoid main() {{ {body} }}"));
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.use_program(Some(program));
    }
}

/// Whatever `glGet` will answer among the first 40,000 names, and what is bound to each unit and slot.
unsafe fn all_state(gl: &glow::Context) -> Vec<(u32, [i32; 4])> {
    // Lists of any length, and the time.
    const UNFIT: [u32; 4] =
        [glow::COMPRESSED_TEXTURE_FORMATS, glow::PROGRAM_BINARY_FORMATS, glow::SHADER_BINARY_FORMATS, glow::TIMESTAMP];
    unsafe {
        assert_eq!(gl.get_error(), glow::NO_ERROR);
        let get = |name| {
            let mut values = [0; 64];
            gl.get_parameter_i32_slice(name, &mut values);
            (name, [values[0], values[1], values[2], values[3]])
        };
        let mut state: Vec<_> = (0..0x9000).filter(|name| !UNFIT.contains(name)).map(get).collect();
        gl.get_error();
        let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
        for index in 0..16 {
            gl.active_texture(glow::TEXTURE0 + index);
            state.extend([glow::TEXTURE_BINDING_2D, glow::SAMPLER_BINDING].map(get));
            let slot = [glow::UNIFORM_BUFFER_BINDING, glow::UNIFORM_BUFFER_START, glow::UNIFORM_BUFFER_SIZE];
            state.extend(slot.map(|name| (name, [gl.get_parameter_indexed_i32(name, index); 4])));
        }
        gl.active_texture(active);
        state
    }
}

#[test]
fn hostile_state_changes_no_pixel_and_all_comes_back() {
    let (view, wall) = view_and_wall(false);
    let frame = scene().frame(&view);
    for profile in PROFILES {
        let [calm, hostile] = [false, true].map(|is_hostile| {
            let mut screen = GlScreen::new(profile);
            (screen.samples, screen.depth_format, screen.depth) = (4, Some(glow::DEPTH24_STENCIL8), wall);
            screen.shoot_with(view.size, |GlScreen { gl, renderer, .. }| unsafe {
                if is_hostile {
                    leave_everything_wrong(gl, profile);
                }
                let before = all_state(gl);
                renderer.draw(gl, &frame).unwrap();
                let changed: Vec<_> = before.into_iter().zip(all_state(gl)).filter(|(was, is)| was != is).collect();
                assert!(changed.is_empty(), "{profile:?}: {changed:x?}");
                switches(profile).into_iter().for_each(|switch| gl.disable(switch));
            })
        });
        assert_alike(&format!("hostile {profile:?}"), &calm, &hostile, 0.0);
    }
}

#[test]
fn a_viewport_of_the_views_size_is_drawn_in() {
    let (view, wall) = view_and_wall(false);
    let (frame, mut screen) = (scene().frame(&view), GlScreen::new(Profile::Core));
    (screen.depth_format, screen.depth) = (Some(glow::DEPTH_COMPONENT24), wall);
    let alone = screen.shoot(&frame, &view);
    let split = screen.shoot_with([SIZE[0] * 2, SIZE[1] * 2], |GlScreen { gl, renderer, .. }| unsafe {
        gl.viewport(SIZE[0] as i32, SIZE[1] as i32, SIZE[0] as i32, SIZE[1] as i32);
        renderer.draw(gl, &frame).unwrap();
    });
    assert_alike("viewport", &alone, &split.view(SIZE[0], 0, SIZE[0], SIZE[1]).to_image(), 0.002);
    assert!(split.view(0, 0, SIZE[0], SIZE[1] * 2).to_image().iter().all(|&part| part == 0));
}

#[test]
fn the_hosts_own_depth_texture_is_read_in_place_of_a_copy() {
    let mut engine = started("function e.draw() quad { pos = vec3(0, 1.7, -1), soft = 2 } end");
    let ((view, wall), mut screen) = (view_and_wall(false), GlScreen::new(Profile::Es));
    assert_color(centre(&screen.shoot(&engine.frame(&view), &view)), [255; 3]);
    let depths = vec![wall; (SIZE[0] * SIZE[1]) as usize];
    unsafe {
        let (gl, [width, height]) = (&screen.gl, SIZE.map(|side| side as i32));
        let (texture, pixels) =
            (gl.create_texture().ok(), glow::PixelUnpackData::Slice(Some(bytemuck::cast_slice(&depths))));
        gl.bind_texture(glow::TEXTURE_2D, texture);
        let format = glow::DEPTH_COMPONENT32F as i32;
        gl.tex_image_2d(glow::TEXTURE_2D, 0, format, width, height, 0, glow::DEPTH_COMPONENT, glow::FLOAT, pixels);
        screen.renderer.set_depth(texture);
    }
    assert_color(centre(&screen.shoot(&engine.frame(&view), &view)), [188; 3]);
}

#[test]
fn the_cpu_stands_in_while_shaders_start_one_in_a_frame() {
    let (view, _) = view_and_wall(false);
    let (mut frame, mut screen) = (scene().frame(&view), GlScreen::new(Profile::Core));
    // The pane reads the scene colour, which the CPU does not have.
    frame.retain(|_, emitter| emitter == Some("dots"));
    let wanted = screen.shoot(&frame, &view);
    let hasty = unsafe { Renderer::new(&screen.gl, Default::default()) }.unwrap();
    unsafe { std::mem::replace(&mut screen.renderer, hasty).destroy(&screen.gl) };
    let mut pending = Vec::new();
    while pending.last() != Some(&0) {
        assert_alike("standing in", &wanted, &screen.shoot(&frame, &view), 0.02);
        pending.push(screen.renderer.stats().shaders_pending);
    }
    assert!(pending[0] == 2 && pending[1] > 0, "{pending:?}");
}

#[test]
fn drawing_with_no_framebuffer_is_an_error() {
    let mut screen = GlScreen::new(Profile::Core);
    let refusal = unsafe { screen.renderer.draw(&screen.gl, &scene().frame(&view_and_wall(false).0)) }.unwrap_err();
    assert!(refusal.to_string().contains("no colour buffer"));
}

#[test]
fn a_flipped_target_holds_the_same_picture_upside_down() {
    let (mut screen, (view, wall)) = (GlScreen::new(Profile::Core), view_and_wall(false));
    (screen.depth_format, screen.depth, screen.grey) = (Some(glow::DEPTH_COMPONENT24), wall, 0.3);
    let frame = scene().frame(&view);
    let upright = screen.shoot(&frame, &view);
    screen.renderer.set_flipped(true);
    assert_alike("flipped", &upright, &image::imageops::flip_vertical(&screen.shoot(&frame, &view)), 0.01);
}

#[test]
fn the_hosts_scissor_and_encoding_are_followed_when_it_asks() {
    let (view, mut screen) = (View::flat([8, 8]), GlScreen::new(Profile::Core));
    let frame = started("function e.draw() fill { color = '#808080' } end").frame(&view);
    screen.format = glow::RGBA8;
    screen.renderer.set_scissoring(true);
    screen.renderer.set_linear(Some(true));
    let picture = screen.shoot_with(view.size, |GlScreen { gl, renderer, .. }| unsafe {
        gl.enable(glow::SCISSOR_TEST);
        gl.scissor(0, 0, 4, 8);
        renderer.draw(gl, &frame).unwrap();
        gl.disable(glow::SCISSOR_TEST);
    });
    assert_color(picture.get_pixel(1, 4).0, [55; 3]);
    assert_color(picture.get_pixel(6, 4).0, [0; 3]);
}

#[test]
fn a_logarithmic_depth_buffer_gives_the_same_picture() {
    let ((view, wall), mut screen) = (view_and_wall(false), GlScreen::new(Profile::Core));
    let frame = scene().frame(&view);
    (screen.depth_format, screen.depth) = (Some(glow::DEPTH_COMPONENT24), wall);
    let wanted = screen.shoot(&frame, &view);
    screen.depth = 11_f32.log2() / 101_f32.log2();
    screen.renderer.set_log_depth(Some(100.0));
    assert_alike("logarithmic", &wanted, &screen.shoot(&frame, &view), 0.02);
}

#[test]
fn depth_is_copied_though_the_driver_misreports_its_format() {
    type Query = extern "system" fn(u32, u32, u32, *mut i32);
    extern "system" fn misreport(target: u32, attachment: u32, name: u32, out: *mut i32) {
        let real: Query = unsafe { std::mem::transmute(real_function("glGetFramebufferAttachmentParameteriv")) };
        real(target, attachment, name, out);
        if name == glow::FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE {
            unsafe { *out = 16 };
        }
    }
    let (view, wall) = view_and_wall(false);
    let frame = scene().frame(&view);
    let [wanted, found] =
        [&[][..], &[("glGetFramebufferAttachmentParameteriv", misreport as *const c_void)]].map(|mocks| {
            let mut screen = GlScreen::mocking(Profile::Es, mocks);
            (screen.depth_format, screen.depth) = (Some(glow::DEPTH_COMPONENT24), wall);
            screen.shoot(&frame, &view)
        });
    assert_alike("misreported", &wanted, &found, 0.002);
}

/// Mali refuses an array that is constructed in a fragment shader, and FXC a component that a loop's index picks.
#[test]
fn no_shader_has_what_some_compilers_refuse() {
    type Source = extern "system" fn(u32, i32, *const *const c_char, *const i32);
    thread_local!(static SOURCES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });
    extern "system" fn record(shader: u32, count: i32, texts: *const *const c_char, lengths: *const i32) {
        let text = unsafe { std::slice::from_raw_parts((*texts).cast(), *lengths as usize) };
        SOURCES.with_borrow_mut(|sources| sources.push(String::from_utf8_lossy(text).into()));
        let real: Source = unsafe { std::mem::transmute(real_function("glShaderSource")) };
        real(shader, count, texts, lengths);
    }
    let ((view, wall), mut screen) =
        (view_and_wall(false), GlScreen::mocking(Profile::Es, &[("glShaderSource", record as *const c_void)]));
    (screen.depth_format, screen.depth) = (Some(glow::DEPTH_COMPONENT24), wall);
    screen.shoot(&scene().frame(&view), &view);
    let fragments: Vec<String> = SOURCES.take().into_iter().filter(|source| !source.contains("gl_Position")).collect();
    assert!(fragments.len() > 2);
    for line in fragments.iter().flat_map(|source| source.lines()) {
        assert!(!line.contains("](") && !line.contains("] = "), "{line}");
    }
}

// Games may rely on these traits, and a private field can take them away.
const _: () = {
    const fn is_shareable<T: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    is_shareable::<mizzle::gl::Renderer>();
};
