//! Copies of the scene's depth and colour, since a shader may not read the buffers that it draws into.

use glow::HasContext;

use super::framebuffer::{Format, Framebuffer};
use super::textures::{Unit, allocate};
use crate::diagnostic::Diagnostic;

/// How many of the host's own errors may be waiting.
const MAX_ERRORS: usize = 8;

pub(super) struct SceneCopy {
    /// [`Unit::SceneDepth`] or [`Unit::SceneColor`].
    pub unit: Unit,
    /// A texture that the host has given, to be used instead.
    pub hosts: Option<glow::Texture>,
    storage: Option<Storage>,
    /// The last framebuffer that could not be copied, and the format of its depth.
    refused: Option<(Option<glow::Framebuffer>, Option<Format>)>,
}

struct Storage {
    texture: glow::Texture,
    framebuffer: glow::Framebuffer,
    /// What the source seemed to have, which may not be what the copy needed.
    format: Format,
    size: [i32; 2],
}

impl SceneCopy {
    pub(super) fn new(unit: Unit) -> SceneCopy {
        SceneCopy { unit, hosts: None, storage: None, refused: None }
    }

    fn is_depth(&self) -> bool {
        matches!(self.unit, Unit::SceneDepth)
    }

    pub(super) fn can_copy(&self, source: &Framebuffer) -> bool {
        let exists = !self.is_depth() || source.depth_format.is_some();
        exists && !source.resolves_implicitly && self.refused != Some((source.name, source.depth_format))
    }

    pub(super) fn refusal(&self) -> Diagnostic {
        let loss = if self.is_depth() { "depth, so nothing is soft" } else { "colour, so what reads it is left out" };
        Diagnostic::warning("", &format!("the graphics driver refused to copy the framebuffer's {loss}"))
            .hint("give the renderer a texture that holds it".to_owned())
    }

    /// `None` if the driver refuses.
    pub(super) unsafe fn take(&mut self, gl: &glow::Context, source: &Framebuffer) -> Option<glow::Texture> {
        if self.hosts.is_some() {
            return self.hosts;
        }
        let format = source.depth_format.filter(|_| self.is_depth()).unwrap_or_else(|| source.color_format(gl));
        let [left, bottom, width, height] = source.viewport;
        let (right, top) = (left + width, bottom + height);
        let reading = gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING);
        let size = self.storage.as_ref().map_or([0; 2], |storage| storage.size);
        match &self.storage {
            Some(storage) if storage.format == format && size[0] >= right && size[1] >= top => {
                self.blit(gl, source, storage)
            }
            _ => self.make_storage(gl, source, format, [size[0].max(right), size[1].max(top)]),
        }
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, source.name);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, reading);
        self.storage.as_ref().map(|storage| storage.texture)
    }

    /// A depth can be copied only into its own format, which a driver need not tell, so each is tried until one works.
    unsafe fn make_storage(&mut self, gl: &glow::Context, source: &Framebuffer, likeliest: Format, size: [i32; 2]) {
        let had_error = || (0..MAX_ERRORS).take_while(|_| gl.get_error() != glow::NO_ERROR).count() > 0;
        had_error();
        let others = if self.is_depth() { &Format::DEPTHS[..] } else { &[] };
        for &format in [likeliest].iter().chain(others.iter().filter(|other| **other != likeliest)) {
            self.destroy(gl);
            self.storage =
                Storage::new(gl, self.unit, format, size).map(|storage| Storage { format: likeliest, ..storage });
            self.storage.iter().for_each(|storage| self.blit(gl, source, storage));
            if !had_error() && self.storage.is_some() {
                return;
            }
        }
        self.destroy(gl);
        self.refused = Some((source.name, source.depth_format));
    }

    /// Each texel lies where its pixel does, since resolving samples cannot move them.
    unsafe fn blit(&self, gl: &glow::Context, source: &Framebuffer, storage: &Storage) {
        let [left, bottom, width, height] = source.viewport;
        let (right, top) = (left + width, bottom + height);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, source.name);
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(storage.framebuffer));
        let read_buffer = gl.get_parameter_i32(glow::READ_BUFFER) as u32;
        gl.read_buffer(source.color_buffer);
        let part = if self.is_depth() { glow::DEPTH_BUFFER_BIT } else { glow::COLOR_BUFFER_BIT };
        gl.blit_framebuffer(left, bottom, right, top, left, bottom, right, top, part, glow::NEAREST);
        gl.read_buffer(read_buffer);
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
