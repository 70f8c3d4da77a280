//! What a cached texture holds: a small frame of its own, which a renderer draws once and keeps.

use std::sync::{Arc, OnceLock};

use super::{Draw, Frame};
use crate::texture::Texture;

/// One drawing of a cached texture.
pub(crate) struct CachedImage {
    /// What stands for it among an effect's textures.
    pub texture: Arc<Texture>,
    /// Never the same for two drawings.
    pub version: u64,
    /// It has one fill.
    pub frame: Frame,
    /// A coarse copy, made when the CPU first samples it.
    pub copy: OnceLock<Texture>,
}

impl CachedImage {
    pub(crate) fn size(&self) -> [u32; 2] {
        self.frame.view.size.as_uvec2().into()
    }
}

impl Frame {
    pub(crate) fn cached_image(&self, texture: &Texture) -> Option<&CachedImage> {
        self.cached.iter().find(|image| image.texture.id() == texture.id()).map(Arc::as_ref)
    }

    /// Takes those of `images` that it samples, or that these do. Each of them samples only earlier ones.
    pub(crate) fn take_cached(&mut self, images: &[Arc<CachedImage>]) {
        for image in images.iter().rev() {
            let id = image.texture.id();
            if self.samples(id) || self.cached.iter().any(|later| later.frame.samples(id)) {
                self.cached.insert(0, image.clone());
            }
        }
    }

    pub(crate) fn samples(&self, id: u64) -> bool {
        self.draws.iter().any(|draw| self.draw_samples(draw, id))
    }

    pub(super) fn draw_samples(&self, draw: &Draw, id: u64) -> bool {
        let calls = draw.content.group().into_iter().flat_map(|group| &self.groups[group].trace.calls);
        let mut places = calls.flat_map(|call| &call.procedural).flat_map(|procedural| &procedural.kernel.textures);
        places.any(|(place, _)| draw.source.textures.get(usize::from(*place)).is_some_and(|own| own.id() == id))
    }
}
