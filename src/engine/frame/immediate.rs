//! Immediate-mode drawing: puts the primitives that an effect's `draw` makes into a frame.

use std::sync::Arc;

use super::draw_list::{DrawList, MAX_DATA};
use super::flash_limit::fill::{Fill, ProceduralFill};
use crate::engine::context::EffectContext;
use crate::engine::instance::Instance;
use crate::evaluate::fill_sampler::{FillSampler, SPOTS_IN_ZONE, ZONES};
use crate::formula::inputs::{BEFORE_CORNERS, CORNER_LEN};
use crate::frame::{Content, DrawnBy, Frame};
use crate::primitive::{Drawings, Primitive};
use crate::trace::{MAX_STYLES, Trace};

/// Each covers the whole view. One with a texture function counts once more for each so many operations.
const MAX_FILLS: usize = 64;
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
    cx: &mut EffectContext,
    frame: &mut Frame,
    list: &mut DrawList,
    before: usize,
    fill_sampler: &mut FillSampler,
) {
    if !cx.compiled.script.has_draw() {
        return;
    }
    // Each effect draws into a list of its own, so that only the one at fault is stopped by the limit.
    let (mut drawings, mut owners) = (Drawings::default(), Vec::new());
    let shows = |instance: &Instance| instance.is_shown && instance.opacity() > 0.0;
    for (place, instance) in instances.iter_mut().enumerate().filter(|(_, instance)| shows(instance)) {
        instance.draw(cx, &mut drawings);
        let own = &mut drawings.primitives[owners.len()..];
        own.iter_mut().for_each(|primitive| primitive.fade(instance.opacity() as f32));
        owners.extend((0..own.len() as u32).map(|index| Owner { instance: place, index }));
    }
    let limit = cx.services.limits.direct_primitives as usize;
    let mut room = limit.saturating_sub(before + frame.corners.len());
    if drawings.count() > room {
        cx.warn(&format!(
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
    let mut builder = DrawListBuilder { instances, cx, frame, list, fill_sampler, fills: 0 };
    for screen in [false, true] {
        let shown = drawn.iter().zip(owners.iter().copied());
        builder.add(shown.filter(|(primitive, _)| primitive.style.screen == screen && !primitive.is_transparent()));
    }
}

struct DrawListBuilder<'a, 'b> {
    instances: &'a [Instance],
    cx: &'a mut EffectContext<'b>,
    frame: &'a mut Frame,
    list: &'a mut DrawList,
    fill_sampler: &'a mut FillSampler,
    /// Against [`MAX_FILLS`].
    fills: usize,
}

impl DrawListBuilder<'_, '_> {
    /// They must be in one space.
    fn add<'p>(&mut self, primitives: impl Iterator<Item = (&'p Primitive, Owner)>) {
        let is_plain =
            |primitive: &Primitive| !primitive.style.is_full_screen() && primitive.style.procedural.is_none();
        let mut primitives = primitives.peekable();
        while let Some((first, owner)) = primitives.next() {
            if first.style.is_full_screen() {
                self.add_fill(first, owner);
            } else if is_plain(first) {
                let start = self.frame.direct.len();
                self.frame.direct.push(*first);
                self.frame
                    .direct
                    .extend(std::iter::from_fn(|| primitives.next_if(|next| is_plain(next.0))).map(|next| *next.0));
                self.list.direct += self.frame.direct.len() - start;
                self.list.add(first.style.screen, Content::Direct(start..self.frame.direct.len()));
            } else {
                let variant = |owner: Owner| self.instances[owner.instance].variant.as_ref().map(Arc::as_ptr);
                let is_alike =
                    |next: &(&Primitive, Owner)| next.0.style == first.style && variant(next.1) == variant(owner);
                let mut run = vec![(first, owner)];
                run.extend(std::iter::from_fn(|| primitives.next_if(is_alike)));
                self.add_procedural(&run);
            }
        }
    }

    fn trace_of(&mut self, primitive: &Primitive, owner: Owner) -> Option<Arc<Trace>> {
        let variant = self.instances[owner.instance].variant.as_ref()?;
        let trace = variant.procedurals.get(usize::from(primitive.style.procedural?))?.trace_for(primitive.style);
        if trace.is_none() {
            self.cx.warn(&format!("`draw` may use a texture function in {MAX_STYLES} ways, and the rest are left out"));
        }
        trace
    }

    /// Returns false if there is no time or no room for it.
    fn add_instance_data(&mut self, trace: &Trace, owner: Owner, instances: &mut Vec<f32>) -> bool {
        let start = instances.len();
        if !self.cx.has_time_for(trace.instance_data.cost())
            || self.frame.numbers() + start + trace.instance_data.len() > MAX_DATA
        {
            return false;
        }
        instances.resize(start + trace.instance_data.len(), 0.0);
        let instance = &self.instances[owner.instance];
        instance.write_instance_data(
            &trace.instance_data,
            instance.present(),
            &self.frame.world,
            self.cx,
            &mut instances[start..],
        );
        true
    }

    fn maker(&self, owner: Owner, slot: u32) -> DrawnBy {
        DrawnBy { slot, seed: self.instances[owner.instance].seed as u32, index: owner.index }
    }

    /// They share a style and a variant, and so a draw call.
    fn add_procedural(&mut self, run: &[(&Primitive, Owner)]) {
        let Some(trace) = self.trace_of(run[0].0, run[0].1) else { return };
        let (mut instances, mut made) = (Vec::new(), Vec::with_capacity(run.len()));
        for (slot, own) in (0..).zip(run.chunk_by(|a, b| a.1.instance == b.1.instance)) {
            if !self.add_instance_data(&trace, own[0].1, &mut instances) {
                break;
            }
            made.extend(own.iter().map(|&(primitive, owner)| (self.maker(owner, slot), primitive)));
        }
        let attrs = (BEFORE_CORNERS + run[0].0.style.corner_count() * CORNER_LEN).next_multiple_of(4);
        if self.frame.numbers() + instances.len() + made.len() * attrs > MAX_DATA {
            return self.cx.warn("`draw` makes too many primitives with texture functions, so some are left out");
        }
        if !made.is_empty() {
            self.list.direct += made.len();
            let group = self.frame.add_procedural(&trace, &instances, made);
            self.list.add(run[0].0.style.screen, Content::Call { group, call: 0 });
        }
    }

    /// It is a draw of its own, so that the flash limit can take it out.
    fn add_fill(&mut self, primitive: &Primitive, owner: Owner) {
        let trace = self.trace_of(primitive, owner);
        let cost =
            trace.as_ref().and_then(|trace| trace.calls[0].procedural.as_ref()).map_or(0, |procedural| procedural.cost);
        self.fills += 1 + cost / COST_PER_FILL;
        if self.fills > MAX_FILLS {
            let message = format!("an effect may draw {MAX_FILLS} fills in a frame, and the rest are left out");
            let reason = format!("; a texture function counts as one more for each {COST_PER_FILL} operations");
            return self.cx.warn(&(message + if cost > 0 { &reason } else { "" }));
        }
        let procedural = trace.and_then(|trace| self.sample_fill(trace, cost, primitive, owner));
        if procedural.is_some() != primitive.style.procedural.is_some() {
            return;
        }
        let (at, source) = (self.frame.direct.len(), self.cx.compiled.source.clone());
        self.frame.direct.push(*primitive);
        self.list.direct += 1;
        self.list.add(primitive.style.screen, Content::Direct(at..at + 1));
        let owner = self.instances[owner.instance].handle;
        self.list.fills.push(Fill { owner, at: Some(at), place: 0, source, primitive: *primitive, procedural });
    }

    fn sample_fill(
        &mut self,
        trace: Arc<Trace>,
        cost: usize,
        fill: &Primitive,
        owner: Owner,
    ) -> Option<Arc<ProceduralFill>> {
        let (mut instance_data, maker) = (Vec::new(), self.maker(owner, 0));
        // In vector instructions, an operation on a spot takes far less than one on the instance data.
        if !self.cx.has_time_for(cost * ZONES * SPOTS_IN_ZONE / 64)
            || !self.add_instance_data(&trace, owner, &mut instance_data)
        {
            return None;
        }
        let group = self.frame.add_procedural(&trace, &instance_data, [(maker, fill)]);
        let colors = self.fill_sampler.sample_fill(self.frame, &self.cx.compiled.source, group);
        self.frame.remove_procedural();
        Some(Arc::new(ProceduralFill::new(trace, instance_data, maker, colors)))
    }
}
