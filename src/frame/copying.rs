//! Makes a frame out of the draws of others.

use std::collections::HashMap;
use std::sync::Arc;

use super::{CachedImage, Content, Draw, Frame, Group, Span};

impl Frame {
    /// Makes `kept` a frame whose draws can be taken again. It reuses that one's memory.
    pub(crate) fn keep_draws(&self, kept: &mut Frame) {
        (kept.data, kept.states) = (self.data.clone(), self.states.clone());
        kept.draws.clone_from(&self.draws);
        kept.groups.clone_from(&self.groups);
        kept.spans.clone_from(&self.spans);
        kept.members.clone_from(&self.members);
        kept.direct.clone_from(&self.direct);
        kept.corners.clone_from(&self.corners);
        kept.cached.clone_from(&self.cached);
    }

    /// A copy in which the effects that are `chosen` have the draws that they had in `other`.
    pub(crate) fn with_draws_of(&self, other: &Frame, chosen: impl Fn(&Arc<str>) -> bool) -> Frame {
        let mut frame = Frame {
            view: self.view,
            world: self.world.clone(),
            preload_list: self.preload_list.clone(),
            ..Frame::default()
        };
        frame.copy_draws(self, |effect| !chosen(effect));
        frame.copy_draws(other, &chosen);
        frame.sort_draws();
        // A cached texture that flashes must be held with the effect that shows it.
        let held = |image: &Arc<CachedImage>| {
            let id = image.texture.id();
            let is_held = other.draws.iter().any(|draw| chosen(&draw.source.effect) && other.draw_samples(draw, id));
            other.cached.iter().find(|old| is_held && old.texture.id() == id).unwrap_or(image).clone()
        };
        frame.cached = self.cached.iter().map(held).collect();
        frame
    }

    fn copy_draws(&mut self, from: &Frame, chosen: impl Fn(&Arc<str>) -> bool) {
        let mut groups = HashMap::new();
        for draw in from.draws.iter().filter(|draw| chosen(&draw.source.effect)) {
            let mut content = draw.content.clone();
            match &mut content {
                Content::Call { group, .. } | Content::Sorted { group, .. } => {
                    *group = *groups.entry(*group).or_insert_with(|| self.copy_group(from, *group));
                }
                Content::Direct(range) => {
                    let start = self.direct.len();
                    for primitive in &from.direct[range.clone()] {
                        self.direct.push_mut(*primitive).first_corner = self.corners.len() as u32;
                        self.corners.extend(primitive.corners(&from.corners));
                    }
                    *range = start..self.direct.len();
                }
            }
            self.draws.push(Draw { content, ..draw.clone() });
        }
    }

    fn copy_group(&mut self, from: &Frame, index: usize) -> usize {
        let (group, instances, states, first_span) =
            (&from.groups[index], self.data.len(), self.states.len(), self.spans.len());
        let columns = group.trace.simulation.as_ref().map_or(0, |simulation| simulation.column_count());
        self.data.extend(&from.data[group.instances..group.data_end]);
        self.states.extend(&from.states[group.states..][..(columns * group.column_len).next_multiple_of(4)]);
        let moved =
            |span: &Span| Span { attrs: span.attrs - (group.instances / 4) as u32 + (instances / 4) as u32, ..*span };
        self.spans.extend(from.spans_of(index).iter().map(moved));
        self.members.extend(&from.members[group.members.clone()]);
        self.groups.push(Group {
            members: self.members.len() - group.members.len()..self.members.len(),
            spans: first_span..self.spans.len(),
            instances,
            data_end: self.data.len(),
            states,
            ..group.clone()
        });
        self.groups.len() - 1
    }
}
