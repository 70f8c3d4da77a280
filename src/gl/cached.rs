//! Draws cached textures, in a framebuffer of the renderer's own.

use glow::HasContext;

use super::Renderer;
use super::framebuffer::Framebuffer;
use crate::frame::Frame;
use crate::plan::Target;

impl Renderer {
    /// Draws those that have changed, and binds the host's framebuffer again. Returns how many wait for a shader.
    pub(super) unsafe fn draw_cached(
        &mut self,
        gl: &glow::Context,
        frame: &Frame,
        (hosts, target): (&Framebuffer, &Target),
    ) -> usize {
        if frame.cached.iter().all(|image| self.textures.holds(image)) {
            return 0;
        }
        let is_scissored = gl.is_enabled(glow::SCISSOR_TEST);
        gl.disable(glow::SCISSOR_TEST);
        gl.disable(glow::BLEND);
        // A texture has its top in row 0.
        let was_flipped = std::mem::replace(&mut self.is_flipped, true);
        self.cache_framebuffer = self.cache_framebuffer.or_else(|| gl.create_framebuffer().ok());
        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, self.cache_framebuffer);

        let mut pending = 0;
        for image in &frame.cached {
            if self.textures.holds(image) || self.cache_framebuffer.is_none() {
                continue;
            }
            let texture = self.textures.target_for(gl, image);
            gl.framebuffer_texture_2d(glow::DRAW_FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, texture, 0);
            let Ok(framebuffer) = Framebuffer::bound(gl, &self.capabilities, &image.frame.view) else { continue };
            let [width, height] = image.size().map(|side| side as i32);
            let framebuffer = Framebuffer { viewport: [0, 0, width, height], ..framebuffer };
            self.try_to_draw(gl, &image.frame, &framebuffer, &target.for_cached_texture());
            // What the CPU stood in for is drawn again, and so is what may have sampled it.
            pending += self.plan.pending;
            if pending == 0 {
                self.textures.note_drawn(image);
            }
        }

        gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, hosts.name);
        self.is_flipped = was_flipped;
        gl.enable(glow::BLEND);
        if is_scissored {
            gl.enable(glow::SCISSOR_TEST);
        }
        pending
    }
}
