//! A host that draws frames with OpenGL, in a context with no window, and reads the pictures back.

#![expect(unsafe_code, reason = "every OpenGL call needs a current context")]

use std::ffi::c_void;
use std::sync::LazyLock;

use glow::HasContext;
use image::RgbImage;
use khronos_egl as egl;
use mizzle::gl::{Renderer, RendererOptions};
use mizzle::{Frame, View};

use super::pictures::to_linear;

const SURFACELESS: egl::Enum = 0x31DD;

static EGL: LazyLock<egl::DynamicInstance<egl::EGL1_5>> =
    LazyLock::new(|| unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.expect("try scripts/test"));

pub fn real_function(name: &str) -> *const c_void {
    EGL.get_proc_address(name).map_or(std::ptr::null(), |found| found as *const _)
}

#[derive(Clone, Copy, Debug)]
pub enum Profile {
    Core,
    Compatibility,
    Es,
}

pub struct GlScreen {
    pub gl: glow::Context,
    pub renderer: Renderer,
    pub format: u32,
    pub samples: i32,
    pub depth_format: Option<u32>,
    /// What the depth buffer holds, as if a wall stood there.
    pub depth: f32,
    pub depth_function: u32,
    /// The grey behind everything, in sRGB.
    pub grey: f64,
    /// Whether the top left quarter is red instead.
    pub is_marked: bool,
    display: egl::Display,
    context: egl::Context,
}

impl GlScreen {
    pub fn new(profile: Profile) -> GlScreen {
        GlScreen::mocking(profile, &[])
    }

    /// With stand-ins for the functions that are named.
    pub fn mocking(profile: Profile, mocks: &[(&str, *const c_void)]) -> GlScreen {
        let display =
            unsafe { EGL.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) }.unwrap();
        EGL.initialize(display).unwrap();
        let desktop = |mask| vec![egl::CONTEXT_MINOR_VERSION, 3, egl::CONTEXT_OPENGL_PROFILE_MASK, mask];
        let (api, mut wanted) = match profile {
            Profile::Core => (egl::OPENGL_API, desktop(egl::CONTEXT_OPENGL_CORE_PROFILE_BIT)),
            Profile::Compatibility => (egl::OPENGL_API, desktop(egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT)),
            Profile::Es => (egl::OPENGL_ES_API, Vec::new()),
        };
        wanted.extend([egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE]);
        EGL.bind_api(api).unwrap();
        let config = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = EGL.choose_first_config(display, &config).unwrap().unwrap();
        let context = EGL.create_context(display, config, None, &wanted).unwrap();
        EGL.make_current(display, None, None, Some(context)).unwrap();
        let find =
            |name: &str| mocks.iter().find(|mock| mock.0 == name).map_or_else(|| real_function(name), |mock| mock.1);
        let gl = unsafe { glow::Context::from_loader_function(find) };
        let mut options = RendererOptions::default();
        options.wait_for_shaders = true;
        GlScreen {
            renderer: unsafe { Renderer::new(&gl, options) }.unwrap(),
            gl,
            format: glow::SRGB8_ALPHA8,
            samples: 0,
            depth_format: None,
            depth: 1.0,
            depth_function: glow::LESS,
            grey: 0.0,
            is_marked: false,
            display,
            context,
        }
    }

    pub fn shoot(&mut self, frame: &Frame, view: &View) -> RgbImage {
        self.shoot_with(view.size, |screen| unsafe { screen.renderer.draw(&screen.gl, frame) }.unwrap())
    }

    /// `draw` finds the target bound and cleared. It must leave no error.
    pub fn shoot_with(&mut self, size: [u32; 2], draw: impl FnOnce(&mut GlScreen)) -> RgbImage {
        EGL.make_current(self.display, None, None, Some(self.context)).unwrap();
        let [width, height] = size.map(|side| side as i32);
        let mut pixels = image::RgbaImage::new(size[0], size[1]);
        unsafe {
            let [resolved, target] = [0, self.samples].map(|samples| self.target([width, height], samples));
            let is_srgb = self.format == glow::SRGB8_ALPHA8;
            if !self.gl.version().is_embedded {
                self.gl.enable(glow::FRAMEBUFFER_SRGB);
            }
            let grey = if is_srgb { to_linear(self.grey) } else { self.grey } as f32;
            self.gl.clear_buffer_f32_slice(glow::COLOR, 0, &[grey, grey, grey, 1.0]);
            if self.is_marked {
                self.gl.enable(glow::SCISSOR_TEST);
                self.gl.scissor(0, height / 2, width / 2, height / 2);
                self.gl.clear_buffer_f32_slice(glow::COLOR, 0, &[1.0, 0.0, 0.0, 1.0]);
                self.gl.disable(glow::SCISSOR_TEST);
            }
            self.gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[self.depth]);
            self.gl.depth_func(self.depth_function);
            draw(self);

            let gl = &self.gl;
            assert_eq!(gl.get_error(), glow::NO_ERROR);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(target));
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(resolved));
            gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(resolved));
            let out = glow::PixelPackData::Slice(Some(&mut pixels));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, out);
            [resolved, target].into_iter().for_each(|framebuffer| gl.delete_framebuffer(framebuffer));
        }
        image::DynamicImage::from(pixels).flipv().into_rgb8()
    }

    /// Leaves it bound.
    unsafe fn target(&self, [width, height]: [i32; 2], samples: i32) -> glow::Framebuffer {
        let gl = &self.gl;
        unsafe {
            let framebuffer = gl.create_framebuffer().unwrap();
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            let depth = self.depth_format.map(|format| (glow::DEPTH_ATTACHMENT, format));
            for (attachment, format) in depth.into_iter().chain([(glow::COLOR_ATTACHMENT0, self.format)]) {
                let buffer = gl.create_renderbuffer().ok();
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, format, width, height);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, buffer);
            }
            framebuffer
        }
    }
}

impl Drop for GlScreen {
    fn drop(&mut self) {
        EGL.make_current(self.display, None, None, None).unwrap();
        EGL.destroy_context(self.display, self.context).unwrap();
    }
}
