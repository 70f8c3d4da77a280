//! Copies of the scene's depth and colour, since a shader may not read the buffers that it draws into.

use glow::HasContext;

use super::framebuffer::{Format, Framebuffer};
use super::textures::{Unit, allocate};

pub(super) struct SceneCopy {
    /// [`Unit::SceneDepth`] or [`Unit::SceneColor`].
    pub unit: Unit,
    /// A texture that the host has given, to be used instead.
    pub hosts: Option<glow::Texture>,
    storage: Option<Storage>,
}

struct Storage {
    texture: glow::Texture,
    framebuffer: glow::Framebuffer,
    format: Format,
    size: [i32; 2],
}

impl SceneCopy {
    pub(super) fn new(unit: Unit) -> SceneCopy {
        SceneCopy { unit, hosts: None, storage: None }
    }

    /// Each texel lies where its pixel does, since resolving samples cannot move them.
    pub(super) unsafe fn take(&mut self, gl: &glow::Context, source: &Framebuffer) -> Option<glow::Texture> {
        if self.hosts.is_some() {
            return self.hosts;
        }
        let is_depth = matches!(self.unit, Unit::SceneDepth);
        let format = if is_depth { source.depth_format? } else { source.color_format(gl) };
        let [left, bottom, width, height] = source.viewport;
        let (right, top) = (left + width, bottom + height);
        let reading = gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING);
        let size = self.storage.as_ref().map_or([0; 2], |storage| storage.size);
        if self.storage.as_ref().is_none_or(|storage| storage.format != format || size[0] < right || size[1] < top) {
            self.destroy(gl);
            self.storage = Storage::new(gl, self.unit, format, [size[0].max(right), size[1].max(top)]);
        }
        let storage = self.storage.as_ref()?;
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, source.name);
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(storage.framebuffer));
        let read_buffer = gl.get_parameter_i32(glow::READ_BUFFER) as u32;
        gl.read_buffer(source.color_buffer);
        let part = if is_depth { glow::DEPTH_BUFFER_BIT } else { glow::COLOR_BUFFER_BIT };
        gl.blit_framebuffer(left, bottom, right, top, left, bottom, right, top, part, glow::NEAREST);
        gl.read_buffer(read_buffer);
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, source.name);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, reading);
        Some(storage.texture)
    }

    pub(super) unsafe fn destroy(&mut self, gl: &glow::Context) {
        if let Some(storage) = self.storage.take() {
            gl.delete_framebuffer(storage.framebuffer);
            gl.delete_texture(storage.texture);
        }
    }
}

impl Storage {
    /// It leaves its framebuffer bound.
    unsafe fn new(gl: &glow::Context, unit: Unit, format: Format, size: [i32; 2]) -> Option<Storage> {
        let (texture, framebuffer) = (gl.create_texture().ok()?, gl.create_framebuffer().ok()?);
        unit.bind(gl, Some(texture));
        allocate(gl, 0, format, size.map(|side| side as u32), None);
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        let (attachment, color) = match unit {
            Unit::SceneDepth => (glow::DEPTH_ATTACHMENT, glow::NONE),
            _ => (glow::COLOR_ATTACHMENT0, glow::COLOR_ATTACHMENT0),
        };
        gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, Some(texture), 0);
        gl.draw_buffers(&[color]);
        gl.read_buffer(color);
        Some(Storage { texture, framebuffer, format, size })
    }
}
