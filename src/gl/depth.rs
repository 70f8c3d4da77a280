//! A copy of the scenery's depth, since a shader may not read the buffer that it is tested against.

use glow::HasContext;

use super::framebuffer::{Format, Framebuffer};
use super::textures::{Unit, allocate};

#[derive(Default)]
pub(super) struct DepthCopy(Option<Storage>);

struct Storage {
    texture: glow::Texture,
    framebuffer: glow::Framebuffer,
    format: Format,
    size: [i32; 2],
}

impl DepthCopy {
    /// Each texel lies where its pixel does, since resolving samples cannot move them.
    pub(super) unsafe fn take(&mut self, gl: &glow::Context, source: &Framebuffer) -> Option<glow::Texture> {
        let (format, [left, bottom, width, height]) = (source.depth_format?, source.viewport);
        let (right, top) = (left + width, bottom + height);
        let reading = gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING);
        let size = self.0.as_ref().map_or([0; 2], |storage| storage.size);
        if self.0.as_ref().is_none_or(|storage| storage.format != format || size[0] < right || size[1] < top) {
            self.destroy(gl);
            self.0 = Storage::new(gl, format, [size[0].max(right), size[1].max(top)]);
        }
        let storage = self.0.as_ref()?;
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, source.name);
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(storage.framebuffer));
        gl.blit_framebuffer(left, bottom, right, top, left, bottom, right, top, glow::DEPTH_BUFFER_BIT, glow::NEAREST);
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, source.name);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, reading);
        Some(storage.texture)
    }

    pub(super) unsafe fn destroy(&mut self, gl: &glow::Context) {
        if let Some(storage) = self.0.take() {
            gl.delete_framebuffer(storage.framebuffer);
            gl.delete_texture(storage.texture);
        }
    }
}

impl Storage {
    /// It leaves its framebuffer bound.
    unsafe fn new(gl: &glow::Context, format: Format, size: [i32; 2]) -> Option<Storage> {
        let (texture, framebuffer) = (gl.create_texture().ok()?, gl.create_framebuffer().ok()?);
        Unit::SceneDepth.bind(gl, Some(texture));
        allocate(gl, 0, format, size.map(|side| side as u32), None);
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::DEPTH_ATTACHMENT, glow::TEXTURE_2D, Some(texture), 0);
        gl.draw_buffers(&[glow::NONE]);
        gl.read_buffer(glow::NONE);
        Some(Storage { texture, framebuffer, format, size })
    }
}
