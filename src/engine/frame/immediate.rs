//! Puts what an effect's `draw` makes into a frame.

use std::sync::Arc;

use super::draw_list::{MOST_DATA, Part};
use super::flash_limit::fill::{Fill, Painted};
use crate::engine::context::Turn;
use crate::engine::instance::Instance;
use crate::evaluate::survey::{SPOTS_IN_ZONE, Surveyor, ZONES};
use crate::formula::inputs::{BEFORE_CORNERS, CORNER_LEN};
use crate::frame::{Content, Frame, Maker};
use crate::primitive::{Drawings, Kind, Primitive};
use crate::trace::{MOST_STYLES, Trace};

/// Each covers the whole view. One with a texture function counts once more for each so many sums.
const MOST_FILLS: usize = 64;
const COST_PER_FILL: usize = 400;

/// A primitive's instance, and which of that one's primitives it is.
#[derive(Clone, Copy)]
struct Owner {
    instance: usize,
    index: u32,
}

/// `before` is how many primitives other effects have drawn.
pub(crate) fn add_direct(
    instances: &mut [Instance],
    turn: &mut Turn,
    frame: &mut Frame,
    part: &mut Part,
    before: usize,
    surveyor: &mut Surveyor,
) {
    if !turn.loaded.script.has_draw() {
        return;
    }
    // Each effect draws into a list of its own, so that only the one at fault is stopped by the limit.
    let (mut drawings, mut owners) = (Drawings::default(), Vec::new());
    let shows = |instance: &Instance| instance.is_shown && instance.opacity() > 0.0;
    for (place, instance) in instances.iter_mut().enumerate().filter(|(_, instance)| shows(instance)) {
        instance.draw(turn, &mut drawings);
        let own = &mut drawings.primitives[owners.len()..];
        own.iter_mut().for_each(|primitive| primitive.fade(instance.opacity() as f32));
        owners.extend((0..own.len() as u32).map(|index| Owner { instance: place, index }));
    }
    let limit = turn.services.limits.direct_primitives as usize;
    let mut room = limit.saturating_sub(before + frame.corners.len());
    if drawings.count() > room {
        turn.warn(&format!(
            "all effects together are over the `direct_primitives` limit of {limit}, so some are left out"
        ));
        let fits = |primitive: &&Primitive| {
            room.checked_sub(1 + primitive.style.corner_count()).map(|left| room = left).is_some()
        };
        drawings.truncate(drawings.primitives.iter().take_while(fits).count());
    }
    let Drawings { primitives: mut drawn, corners } = drawings;
    if !corners.is_empty() {
        drawn.iter_mut().for_each(|primitive| primitive.first_corner += frame.corners.len() as u32);
        frame.corners.extend(corners);
    }

    frame.direct.reserve(drawn.len());
    let mut placing = Placing { instances, turn, frame, part, surveyor, fills: 0 };
    for screen in [false, true] {
        let shown = drawn.iter().zip(owners.iter().copied());
        placing.add(shown.filter(|(primitive, _)| primitive.style.screen == screen && !primitive.is_transparent()));
    }
}

struct Placing<'a, 'b> {
    instances: &'a [Instance],
    turn: &'a mut Turn<'b>,
    frame: &'a mut Frame,
    part: &'a mut Part,
    surveyor: &'a mut Surveyor,
    /// Against [`MOST_FILLS`].
    fills: usize,
}

impl Placing<'_, '_> {
    /// They must be in one space.
    fn add<'p>(&mut self, primitives: impl Iterator<Item = (&'p Primitive, Owner)>) {
        let is_plain = |primitive: &Primitive| primitive.style.kind != Kind::Fill && primitive.style.paint.is_none();
        let mut primitives = primitives.peekable();
        while let Some((first, owner)) = primitives.next() {
            if first.style.kind == Kind::Fill {
                self.add_fill(first, owner);
            } else if is_plain(first) {
                let start = self.frame.direct.len();
                self.frame.direct.push(*first);
                self.frame
                    .direct
                    .extend(std::iter::from_fn(|| primitives.next_if(|next| is_plain(next.0))).map(|next| *next.0));
                self.part.direct += self.frame.direct.len() - start;
                self.part.add(first.style.screen, Content::Direct(start..self.frame.direct.len()));
            } else {
                let variant = |owner: Owner| self.instances[owner.instance].variant.as_ref().map(Arc::as_ptr);
                let is_alike =
                    |next: &(&Primitive, Owner)| next.0.style == first.style && variant(next.1) == variant(owner);
                let mut run = vec![(first, owner)];
                run.extend(std::iter::from_fn(|| primitives.next_if(is_alike)));
                self.add_painted(&run);
            }
        }
    }

    fn trace_of(&mut self, primitive: &Primitive, owner: Owner) -> Option<Arc<Trace>> {
        let variant = self.instances[owner.instance].variant.as_ref()?;
        let trace = variant.canvases.get(usize::from(primitive.style.paint?))?.trace_for(primitive.style);
        if trace.is_none() {
            self.turn
                .warn(&format!("`draw` may use a texture function in {MOST_STYLES} ways, and the rest are left out"));
        }
        trace
    }

    /// Returns false if there is no time or no room for it.
    fn add_row(&mut self, trace: &Trace, owner: Owner, rows: &mut Vec<f32>) -> bool {
        let start = rows.len();
        if !self.turn.has_time_for(trace.row.cost()) || self.frame.numbers() + start + trace.row.len() > MOST_DATA {
            return false;
        }
        rows.resize(start + trace.row.len(), 0.0);
        let instance = &self.instances[owner.instance];
        instance.write_row(&trace.row, instance.present(), &self.frame.world, self.turn, &mut rows[start..]);
        true
    }

    fn maker(&self, owner: Owner, slot: u32) -> Maker {
        Maker { slot, seed: self.instances[owner.instance].seed as u32, index: owner.index }
    }

    /// They share a style and a variant, and so a draw call.
    fn add_painted(&mut self, run: &[(&Primitive, Owner)]) {
        let Some(trace) = self.trace_of(run[0].0, run[0].1) else { return };
        let (mut rows, mut made) = (Vec::new(), Vec::with_capacity(run.len()));
        for (slot, own) in (0..).zip(run.chunk_by(|a, b| a.1.instance == b.1.instance)) {
            if !self.add_row(&trace, own[0].1, &mut rows) {
                break;
            }
            made.extend(own.iter().map(|&(primitive, owner)| (self.maker(owner, slot), primitive)));
        }
        let attrs = (BEFORE_CORNERS + run[0].0.style.corner_count() * CORNER_LEN).next_multiple_of(4);
        if self.frame.numbers() + rows.len() + made.len() * attrs > MOST_DATA {
            return self.turn.warn("`draw` makes too many primitives with texture functions, so some are left out");
        }
        if !made.is_empty() {
            self.part.direct += made.len();
            let group = self.frame.add_painted(&trace, &rows, made);
            self.part.add(run[0].0.style.screen, Content::Call { group, call: 0 });
        }
    }

    /// It is a draw of its own, so that the flash limit can take it out.
    fn add_fill(&mut self, primitive: &Primitive, owner: Owner) {
        let trace = self.trace_of(primitive, owner);
        let cost = trace.as_ref().and_then(|trace| trace.calls[0].paint.as_ref()).map_or(0, |paint| paint.cost);
        self.fills += 1 + cost / COST_PER_FILL;
        if self.fills > MOST_FILLS {
            let message = format!("an effect may draw {MOST_FILLS} fills in a frame, and the rest are left out");
            let reason = format!("; a texture function counts as one more for each {COST_PER_FILL} sums");
            return self.turn.warn(&(message + if cost > 0 { &reason } else { "" }));
        }
        let painted = trace.and_then(|trace| self.survey(trace, cost, primitive, owner));
        if painted.is_some() != primitive.style.paint.is_some() {
            return;
        }
        let (at, source) = (self.frame.direct.len(), self.turn.loaded.source.clone());
        self.frame.direct.push(*primitive);
        self.part.direct += 1;
        self.part.add(primitive.style.screen, Content::Direct(at..at + 1));
        let owner = self.instances[owner.instance].handle;
        self.part.fills.push(Fill { owner, at: Some(at), place: 0, source, primitive: *primitive, painted });
    }

    fn survey(&mut self, trace: Arc<Trace>, cost: usize, fill: &Primitive, owner: Owner) -> Option<Arc<Painted>> {
        let (mut row, maker) = (Vec::new(), self.maker(owner, 0));
        // In vector instructions, a spot's sum takes far less than one of the row's.
        if !self.turn.has_time_for(cost * ZONES * SPOTS_IN_ZONE / 64) || !self.add_row(&trace, owner, &mut row) {
            return None;
        }
        let group = self.frame.add_painted(&trace, &row, [(maker, fill)]);
        let colors = self.surveyor.survey(self.frame, &self.turn.loaded.source, group);
        self.frame.remove_painted();
        Some(Arc::new(Painted::new(trace, row, maker, colors)))
    }
}
