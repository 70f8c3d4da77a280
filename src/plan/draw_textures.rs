//! The textures of a draw.

use std::sync::Arc;

use crate::frame::{Frame, Source};
use crate::texture::Texture;
use crate::trace::Call;
use crate::trace::procedural::MAX_SAMPLED;

/// `None` stands for plain white.
pub(crate) enum DrawTextures {
    One(Option<Arc<Texture>>),
    /// By a texture function.
    Sampled([Option<Arc<Texture>>; MAX_SAMPLED]),
}

impl DrawTextures {
    pub(super) fn of(call: &Call, source: &Source, frame: &Frame) -> DrawTextures {
        let Some(procedural) = &call.procedural else { return DrawTextures::One(source.texture(&call.style).cloned()) };
        DrawTextures::Sampled(std::array::from_fn(|place| {
            let &(index, is_sheet) = procedural.kernel.textures.get(place)?;
            let texture = source.textures.get(usize::from(index))?;
            Some(if is_sheet || frame.cached_image(texture).is_some() { texture } else { texture.tile(0.0) }.clone())
        }))
    }

    pub(crate) fn all(&self) -> &[Option<Arc<Texture>>] {
        match self {
            DrawTextures::One(texture) => std::slice::from_ref(texture),
            DrawTextures::Sampled(textures) => textures,
        }
    }
}

/// The mip levels to upload: on a device that cannot hold the whole image, a smaller one stands in. No texture is white.
pub(crate) fn levels_of(texture: Option<&Texture>, largest: u32) -> Vec<([u32; 2], &[u8])> {
    let levels = texture.into_iter().flat_map(Texture::levels);
    let fitting: Vec<_> = levels.filter(|(size, _)| size[0].max(size[1]) <= largest).collect();
    if fitting.is_empty() { vec![([1, 1], &[u8::MAX; 4])] } else { fitting }
}
