//! The OpenGL renderer.

use std::ffi::{c_char, c_void};

use super::structs::read_sized;
use super::view::{MizzlePart, MizzleView, frame_of};
use super::{MizzleEngine, boxed, with, without_engine};
use crate::gl::{self, Renderer, RendererOptions};
use crate::{Error, Evaluator};

/// Draws with OpenGL 3.3, OpenGL ES 3.0 or WebGL2, and runs the particles on the GPU.
pub struct MizzleGl {
    context: glow::Context,
    renderer: Renderer,
}

/// Finds an OpenGL function by name, as `SDL_GL_GetProcAddress` does. It must find those of OpenGL 1.1 too.
pub type MizzleGlLoader = Option<unsafe extern "C" fn(name: *const c_char) -> *mut c_void>;

/// How a `MizzleGl` works. Zero it first, and then set `size`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct MizzleGlOptions {
    /// `sizeof(MizzleGlOptions)`.
    pub size: u32,
    /// Unless 0, a draw waits for a new formula's shader. By default the CPU fallback draws until it is ready.
    pub wait_for_shaders: u32,
    /// Unless 0, particles are worked out on the CPU, for a driver that cannot be trusted with them.
    pub evaluate_on_cpu: u32,
}

unsafe fn read_options(options: *const MizzleGlOptions) -> Result<RendererOptions, Error> {
    let options = unsafe { read_sized(options, "MizzleGlOptions") }?.unwrap_or_default();
    let evaluator = if options.evaluate_on_cpu == 0 { Evaluator::Gpu } else { Evaluator::Cpu };
    Ok(RendererOptions { evaluator, wait_for_shaders: options.wait_for_shaders != 0 })
}

unsafe fn adjust<T: Default>(gl: *mut MizzleGl, call: impl FnOnce(&mut Renderer) -> T) -> T {
    without_engine(|| {
        Ok(call(&mut unsafe { gl.as_mut() }.ok_or_else(|| Error::invalid("the renderer is null"))?.renderer))
    })
}

/// Makes a renderer for the current context, which must be current again for every call that takes it. Null options
/// are the defaults. Returns null if the context is too old or lacks a function; `mizzle_draw` needs neither.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_new(loader: MizzleGlLoader, options: *const MizzleGlOptions) -> *mut MizzleGl {
    boxed(|| unsafe {
        let loader = loader.ok_or_else(|| Error::invalid("the loader is null"))?;
        let options = read_options(options)?;
        let context = gl::load(|name| loader(name.as_ptr()))?;
        Ok(MizzleGl { renderer: Renderer::new(&context, options)?, context })
    })
}

/// Draws what `view` shows into the bound framebuffer; call it after the opaque scenery. It assumes no state and
/// restores all that it touches. It follows the framebuffer's samples and sRGB encoding and the direction of the depth
/// function, and draws in the viewport if that is of the view's size. A shader that the driver refuses is a diagnostic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_draw(gl: *mut MizzleGl, engine: *mut MizzleEngine, view: *const MizzleView) -> bool {
    unsafe { mizzle_gl_draw_part(gl, engine, view, std::ptr::null()) }
}

/// The same for one part, or with null for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_draw_part(
    gl: *mut MizzleGl,
    engine: *mut MizzleEngine,
    view: *const MizzleView,
    part: *const MizzlePart,
) -> bool {
    unsafe {
        with(engine, |engine| {
            let MizzleGl { context, renderer } = gl.as_mut().ok_or_else(|| Error::invalid("the renderer is null"))?;
            renderer.draw(context, &frame_of(engine, view, part)?)?;
            renderer.take_diagnostics().into_iter().for_each(|diagnostic| engine.engine.report_to_host(diagnostic));
            Ok(true)
        })
    }
}

/// Gives the scenery's depth, for soft primitives and `px.scene`: a 2D texture of the framebuffer's size that is not attached to it. With
/// 0, as at first, the framebuffer's own is copied in frames that need it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_set_depth(gl: *mut MizzleGl, texture: u32) {
    unsafe { adjust(gl, |renderer| renderer.set_depth(std::num::NonZeroU32::new(texture).map(glow::NativeTexture))) }
}

/// The same for the scene colour, which `px.scene.color` reads. It must be encoded as the framebuffer is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_set_picture(gl: *mut MizzleGl, texture: u32) {
    unsafe { adjust(gl, |renderer| renderer.set_picture(std::num::NonZeroU32::new(texture).map(glow::NativeTexture))) }
}

/// Whether the framebuffer's depth may be copied, as at first. If it is not, or if the driver refuses, effects are
/// still tested against the depth, but take the ground for the scenery, and nothing is soft.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_set_depth_copying(gl: *mut MizzleGl, on: bool) {
    unsafe { adjust(gl, |renderer| renderer.set_depth_copying(on)) }
}

/// Whether the framebuffer holds its image upside down, with the top in row 0, as many hosts' textures do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_set_flipped(gl: *mut MizzleGl, is_flipped: bool) {
    unsafe { adjust(gl, |renderer| renderer.set_flipped(is_flipped)) }
}

/// Whether to draw only within the host's scissor box, if the scissor test is on. At first it is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_set_scissoring(gl: *mut MizzleGl, on: bool) {
    unsafe { adjust(gl, |renderer| renderer.set_scissoring(on)) }
}

/// The framebuffer holds linear light if its format is sRGB or floating-point, and otherwise sRGB values.
pub const MIZZLE_ENCODING_BY_FORMAT: u32 = 0;
/// It holds sRGB values, whatever its format.
pub const MIZZLE_ENCODING_SRGB: u32 = 1;
/// It holds linear light, whatever its format.
pub const MIZZLE_ENCODING_LINEAR: u32 = 2;

/// Says what the framebuffer holds, with one of the `MIZZLE_ENCODING_` values. At first it goes by the format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_set_encoding(gl: *mut MizzleGl, encoding: u32) {
    let is_linear = match encoding {
        MIZZLE_ENCODING_SRGB => Some(false),
        MIZZLE_ENCODING_LINEAR => Some(true),
        MIZZLE_ENCODING_BY_FORMAT => None,
        _ => return,
    };
    unsafe { adjust(gl, |renderer| renderer.set_linear(is_linear)) }
}

/// For a depth buffer that holds `log2(1 + w) / log2(1 + far)`, as three.js can have it: that `far`, in the host's
/// units. With 0, as at first, it holds the projected z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_set_log_depth(gl: *mut MizzleGl, far_plane: f32) {
    unsafe { adjust(gl, |renderer| renderer.set_log_depth(Some(far_plane))) }
}

/// How many shaders the last draw was still waiting for. After a preload, a loading screen can draw until it is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_shaders_pending(gl: *mut MizzleGl) -> usize {
    unsafe { adjust(gl, |renderer| renderer.stats().shaders_pending) }
}

/// Frees a renderer and its OpenGL objects. After losing a context, call it before making the next one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_gl_free(gl: *mut MizzleGl) {
    if !gl.is_null() {
        let MizzleGl { context, renderer } = *unsafe { Box::from_raw(gl) };
        without_engine(|| {
            unsafe { renderer.destroy(&context) };
            Ok(())
        })
    }
}
