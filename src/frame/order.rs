//! Puts a frame's draws in order, effect by effect.

use super::{Content, Draw, Frame};

impl Frame {
    /// Within a layer: what is sorted among effects, the effects up to the last that fills the view, those that have a
    /// place from far to near, and the rest. Names settle ties, and draws that are alike in every way keep their order.
    pub(crate) fn sort_draws(&mut self) {
        let mut draws = std::mem::take(&mut self.draws);
        let is_unpooled = |draw: &Draw| draw.content.pool().is_none();
        draws.sort_by(|a, b| {
            (a.key.screen.cmp(&b.key.screen))
                .then(a.key.layer.total_cmp(&b.key.layer))
                .then(is_unpooled(a).cmp(&is_unpooled(b)))
                .then_with(|| a.source.effect.cmp(&b.source.effect))
        });
        for layer in draws.chunk_by_mut(|a, b| a.key.is_in_layer_of(b.key)) {
            let pooled = layer.partition_point(|draw| !is_unpooled(draw));
            let last_fill = layer.iter().rev().find(|draw| draw.key.depth.is_none() && self.is_fill(draw));
            let last_filling = last_fill.map(|draw| draw.source.effect.clone());
            let depth = |draw: &Draw| match draw.key.depth {
                Some(depth) => depth,
                None if Some(&draw.source.effect) <= last_filling.as_ref() => f32::INFINITY,
                None => f32::NEG_INFINITY,
            };
            layer[pooled..].sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        }
        self.draws = draws;
    }

    fn is_fill(&self, draw: &Draw) -> bool {
        match &draw.content {
            Content::Direct(range) => self.direct[range.clone()].first().is_some_and(|own| own.style.is_full_screen()),
            &Content::Call { group, call } => self.groups[group].style_of(call).is_full_screen(),
            Content::Sorted { .. } => false,
        }
    }
}
