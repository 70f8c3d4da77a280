//! What a preloaded effect will draw with, so that a renderer can make it ready beforehand.

use std::sync::Arc;

use super::{Content, Frame, Source};
use crate::primitive::Style;
use crate::trace::Trace;
use crate::unique_id;

/// One way of drawing.
#[derive(Clone)]
pub(crate) struct PreloadItem {
    pub source: Arc<Source>,
    pub style: Style,
    /// Its trace and its call's place in that, unless it is of triangles that the CPU makes.
    pub call: Option<(Arc<Trace>, usize)>,
}

#[derive(Default)]
pub(crate) struct PreloadList {
    /// 0 if it is empty.
    pub id: u64,
    /// Each with a number that no other ever has.
    pub items: Vec<(u64, PreloadItem)>,
}

impl PreloadList {
    pub(crate) fn add(&mut self, item: PreloadItem) {
        let call_of = |item: &PreloadItem| item.call.as_ref().map(|(trace, call)| (Arc::as_ptr(trace), *call));
        let look_of =
            |item: &PreloadItem| (item.style.blend, item.style.depth_test, item.style.soft, item.style.texture);
        let is_same = |known: &PreloadItem| {
            known.source.effect == item.source.effect
                && call_of(known) == call_of(&item)
                && look_of(known) == look_of(&item)
        };
        if !self.items.iter().any(|(_, known)| is_same(known)) {
            self.id = unique_id();
            self.items.push((self.id, item));
        }
    }

    pub(crate) fn add_trace(&mut self, source: &Arc<Source>, trace: &Arc<Trace>, is_sorted: bool) {
        let is_on_cpu = is_sorted && trace.calls.iter().all(|call| call.procedural.is_none());
        for (place, call) in trace.calls.iter().enumerate() {
            let own = ((!is_on_cpu || call.style.is_unordered()) && call.fits_shader).then(|| (trace.clone(), place));
            self.add(PreloadItem { source: source.clone(), style: call.style, call: own });
        }
    }

    /// Adds what `draw` has made, which no trace foretells.
    pub(crate) fn add_drawn(&mut self, frame: &Frame) {
        for draw in frame.draws.iter().filter(|draw| frame.emitter(draw).is_none()) {
            match &draw.content {
                Content::Direct(range) => {
                    for primitives in frame.direct[range.clone()].chunk_by(|a, b| a.style == b.style) {
                        self.add(PreloadItem { source: draw.source.clone(), style: primitives[0].style, call: None });
                    }
                }
                Content::Call { group, .. } | Content::Sorted { group, .. } => {
                    self.add_trace(&draw.source, &frame.groups[*group].trace, false);
                }
            }
        }
    }

    /// Cuts the frames that a fill repeats or a texture function samples, which else the first draw would.
    pub(crate) fn make_tiles(&self) {
        for (_, PreloadItem { source, style, call }) in &self.items {
            let procedural = call.as_ref().and_then(|(trace, call)| trace.calls[*call].procedural.as_ref());
            let sampled = procedural.iter().flat_map(|procedural| &procedural.kernel.textures).map(|(index, _)| *index);
            for index in sampled.chain(style.texture.filter(|_| style.is_tiled())) {
                source.textures.get(usize::from(index)).inspect(|texture| texture.make_tiles());
            }
        }
    }

    /// Has an effect's pieces use these textures, and not a dry run's copies.
    pub(crate) fn set_source(&mut self, source: &Arc<Source>) {
        for (_, item) in self.items.iter_mut().filter(|(_, item)| item.source.effect == source.effect) {
            item.source = source.clone();
        }
    }

    pub(crate) fn join<'a>(parts: impl Iterator<Item = &'a PreloadList>) -> PreloadList {
        let items: Vec<_> = parts.flat_map(|part| &part.items).cloned().collect();
        PreloadList { id: if items.is_empty() { 0 } else { unique_id() }, items }
    }
}
