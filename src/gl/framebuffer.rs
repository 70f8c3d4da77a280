//! What the host has bound to draw into.

use glow::HasContext;

use super::context::Capabilities;
use crate::error::Error;
use crate::plan::DepthTest;
use crate::view::Viewpoint;

/// The arguments of `glTexImage2D` that make a texture like an attachment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Format {
    pub internal: u32,
    pub layout: u32,
    pub kind: u32,
}

impl Format {
    /// From the commonest.
    pub(super) const DEPTHS: [Format; 5] = [
        Format { internal: glow::DEPTH24_STENCIL8, layout: glow::DEPTH_STENCIL, kind: glow::UNSIGNED_INT_24_8 },
        Format { internal: glow::DEPTH_COMPONENT24, layout: glow::DEPTH_COMPONENT, kind: glow::UNSIGNED_INT },
        Format {
            internal: glow::DEPTH32F_STENCIL8,
            layout: glow::DEPTH_STENCIL,
            kind: glow::FLOAT_32_UNSIGNED_INT_24_8_REV,
        },
        Format { internal: glow::DEPTH_COMPONENT32F, layout: glow::DEPTH_COMPONENT, kind: glow::FLOAT },
        Format { internal: glow::DEPTH_COMPONENT16, layout: glow::DEPTH_COMPONENT, kind: glow::UNSIGNED_SHORT },
    ];
}

/// Of `EXT_multisampled_render_to_texture`.
const ATTACHMENT_TEXTURE_SAMPLES: u32 = 0x8D6C;

pub(super) struct Framebuffer {
    pub name: Option<glow::Framebuffer>,
    pub color_buffer: u32,
    pub viewport: [i32; 4],
    pub is_linear: bool,
    pub depth_format: Option<Format>,
    /// Whether its samples live only on the chip, so that a copy in mid-frame would lose the host's depth.
    pub resolves_implicitly: bool,
    pub is_reversed: bool,
    pub depth_mapping: [f32; 2],
}

unsafe fn ask(gl: &glow::Context, attachment: u32, question: u32) -> u32 {
    gl.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, attachment, question) as u32
}

unsafe fn has(gl: &glow::Context, attachment: u32) -> bool {
    attachment != glow::NONE && ask(gl, attachment, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != glow::NONE
}

unsafe fn is_float(gl: &glow::Context, attachment: u32) -> bool {
    ask(gl, attachment, glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == glow::FLOAT
}

impl Framebuffer {
    pub(super) unsafe fn bound(
        gl: &glow::Context,
        capabilities: &Capabilities,
        view: &Viewpoint,
    ) -> Result<Framebuffer, Error> {
        let name = gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING);
        let color = match gl.get_parameter_i32(glow::DRAW_BUFFER0) as u32 {
            glow::BACK if !capabilities.is_es => glow::BACK_LEFT,
            glow::FRONT | glow::FRONT_AND_BACK | glow::LEFT => glow::FRONT_LEFT,
            other => other,
        };
        if !has(gl, color) {
            return Err(Error::invalid("the bound framebuffer has no colour buffer to draw into"));
        }
        let is_srgb_format = ask(gl, color, glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB;
        let is_srgb = match capabilities.is_es {
            true => is_srgb_format,
            // NVIDIA says that a window is linear even while it encodes.
            false => (is_srgb_format || name.is_none()) && gl.is_enabled(glow::FRAMEBUFFER_SRGB),
        };
        let resolves_implicitly = capabilities.has_implicit_resolve
            && name.is_some()
            && ask(gl, color, glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == glow::TEXTURE
            && ask(gl, color, ATTACHMENT_TEXTURE_SAMPLES) > 0;

        let (mut viewport, size) = ([0; 4], view.size.as_ivec2());
        gl.get_parameter_i32_slice(glow::VIEWPORT, &mut viewport);
        if viewport[2..] != size.to_array() {
            viewport = [0, 0, size.x, size.y];
        }
        let depth_mapping = depth_mapping(gl, capabilities);
        let is_reversed = match gl.get_parameter_i32(glow::DEPTH_FUNC) as u32 {
            glow::LESS | glow::LEQUAL => false,
            glow::GREATER | glow::GEQUAL => true,
            _ => {
                let [near, far] = [1.0, 2.0].map(|metres| view.clip.project_point3(view.forward * metres).z);
                (far - near) * depth_mapping[0] < 0.0
            }
        };
        Ok(Framebuffer {
            name,
            color_buffer: color,
            viewport,
            is_linear: is_srgb || is_float(gl, color),
            depth_format: if view.is_map { None } else { depth_format(gl, name.is_none()) },
            resolves_implicitly,
            is_reversed,
            depth_mapping,
        })
    }

    pub(super) fn comparison(&self, test: DepthTest) -> u32 {
        match (test, self.is_reversed) {
            _ if self.depth_format.is_none() => glow::ALWAYS,
            (DepthTest::All, _) => glow::ALWAYS,
            (DepthTest::InFront, false) => glow::LEQUAL,
            (DepthTest::InFront, true) => glow::GEQUAL,
            (DepthTest::Behind, false) => glow::GREATER,
            (DepthTest::Behind, true) => glow::LESS,
        }
    }

    /// One that samples as the colour buffer blends, and into which OpenGL ES will resolve it.
    pub(super) unsafe fn color_format(&self, gl: &glow::Context) -> Format {
        let [red, alpha] = [glow::FRAMEBUFFER_ATTACHMENT_RED_SIZE, glow::FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE]
            .map(|question| ask(gl, self.color_buffer, question));
        let (internal, layout, kind) = match (is_float(gl, self.color_buffer), red) {
            (true, 11) => (glow::R11F_G11F_B10F, glow::RGB, glow::HALF_FLOAT),
            (true, 32) => (glow::RGBA32F, glow::RGBA, glow::FLOAT),
            (true, _) => (glow::RGBA16F, glow::RGBA, glow::HALF_FLOAT),
            _ if self.is_linear => (glow::SRGB8_ALPHA8, glow::RGBA, glow::UNSIGNED_BYTE),
            (_, 10) => (glow::RGB10_A2, glow::RGBA, glow::UNSIGNED_INT_2_10_10_10_REV),
            (_, 5) if alpha == 0 => (glow::RGB565, glow::RGB, glow::UNSIGNED_BYTE),
            _ if alpha == 0 => (glow::RGB8, glow::RGB, glow::UNSIGNED_BYTE),
            _ => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
        };
        Format { internal, layout, kind }
    }
}

unsafe fn depth_mapping(gl: &glow::Context, capabilities: &Capabilities) -> [f32; 2] {
    let mut range = [0.0; 2];
    gl.get_parameter_f32_slice(glow::DEPTH_RANGE, &mut range);
    let [near, far] = range;
    if capabilities.has_clip_control && gl.get_parameter_i32(glow::CLIP_DEPTH_MODE) as u32 == glow::ZERO_TO_ONE {
        [far - near, near]
    } else {
        [(far - near) / 2.0, (far + near) / 2.0]
    }
}

unsafe fn depth_format(gl: &glow::Context, is_window: bool) -> Option<Format> {
    let (depth, stencil) =
        if is_window { (glow::DEPTH, glow::STENCIL) } else { (glow::DEPTH_ATTACHMENT, glow::DEPTH_ATTACHMENT) };
    if !has(gl, depth) {
        return None;
    }
    let has_stencil = has(gl, stencil) && ask(gl, stencil, glow::FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    let (internal, kind) = match (ask(gl, depth, glow::FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), has_stencil) {
        (0, _) => return None,
        (32, true) => (glow::DEPTH32F_STENCIL8, glow::FLOAT_32_UNSIGNED_INT_24_8_REV),
        (32, false) if is_float(gl, depth) => (glow::DEPTH_COMPONENT32F, glow::FLOAT),
        (32, false) => (glow::DEPTH_COMPONENT32, glow::UNSIGNED_INT),
        (16, _) => (glow::DEPTH_COMPONENT16, glow::UNSIGNED_SHORT),
        (_, true) => (glow::DEPTH24_STENCIL8, glow::UNSIGNED_INT_24_8),
        (_, false) => (glow::DEPTH_COMPONENT24, glow::UNSIGNED_INT),
    };
    let is_packed = matches!(internal, glow::DEPTH32F_STENCIL8 | glow::DEPTH24_STENCIL8);
    Some(Format { internal, kind, layout: if is_packed { glow::DEPTH_STENCIL } else { glow::DEPTH_COMPONENT } })
}
