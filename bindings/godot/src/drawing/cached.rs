//! Cached textures, each of which is a viewport of its own.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use godot::classes::RenderingServer;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::prelude::*;
use mizzle::godot::{Surface, cached_textures};
use mizzle::{Frame, Texture};

use super::{Drawing, Owned, Resources, Stage};

pub(super) struct CachedTexture {
    /// `None` while it is drawing.
    drawing: Option<Box<Drawing>>,
    viewport: Rc<Owned>,
    texture: Weak<Texture>,
    size: [u32; 2],
    version: u64,
}

impl CachedTexture {
    fn new(texture: &Arc<Texture>) -> CachedTexture {
        let mut server = RenderingServer::singleton();
        let viewport = Owned(server.viewport_create());
        server.viewport_set_disable_3d(viewport.0, true);
        server.viewport_set_transparent_background(viewport.0, true);
        server.viewport_set_active(viewport.0, true);
        let drawing = Some(Box::new(Drawing::new(Stage::canvas_over(viewport.0))));
        CachedTexture {
            drawing,
            viewport: Rc::new(viewport),
            texture: Arc::downgrade(texture),
            size: [0; 2],
            version: 0,
        }
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.texture.strong_count() > 0
    }

    pub(super) fn texture(&self) -> (Rid, Rc<Owned>) {
        (RenderingServer::singleton().viewport_get_texture(self.viewport.0), self.viewport.clone())
    }
}

/// Draws those that have changed, before `parent`. Returns how many wait for a shader.
pub(super) fn draw(frame: &Frame, parent: Rid, resources: &mut Resources) -> usize {
    let (mut server, mut pending, mut earlier) = (RenderingServer::singleton(), 0, None);
    for image in cached_textures(frame) {
        let cached = resources.cached.entry(image.texture.id()).or_insert_with(|| CachedTexture::new(image.texture));
        let (viewport, version) = (cached.viewport.0, cached.version);
        let Some(mut drawing) = cached.drawing.take_if(|_| version != image.version) else { continue };
        if std::mem::replace(&mut cached.size, image.size) != image.size {
            server.viewport_set_size(viewport, image.size[0] as i32, image.size[1] as i32);
        }
        // Godot draws a viewport before its parent, and each may sample those before it.
        server.viewport_set_parent_viewport(viewport, parent);
        earlier
            .replace(viewport)
            .into_iter()
            .for_each(|earlier| server.viewport_set_parent_viewport(earlier, viewport));
        server.viewport_set_active(viewport, false);
        server.viewport_set_active(viewport, true);
        server.viewport_set_update_mode(viewport, ViewportUpdateMode::ONCE);
        drawing.draw(image.frame, Surface::Cached, (Vector3::ZERO, viewport), resources);
        pending += drawing.pending;
        if let Some(cached) = resources.cached.get_mut(&image.texture.id()) {
            // What the CPU stood in for is drawn again, and so is what may have sampled it.
            (cached.drawing, cached.version) = (Some(drawing), if pending == 0 { image.version } else { 0 });
        }
    }
    pending
}
