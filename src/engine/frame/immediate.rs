//! Immediate-mode drawing: puts the primitives that an effect's `draw` makes into a frame.

use std::sync::Arc;

use super::draw_list::{DrawList, has_room, triangles_of};
use super::flash_scale::{Fill, ProceduralFill, add_fill};
use super::shown::Shown;
use crate::engine::context::EffectContext;
use crate::engine::instance::Instance;
use crate::evaluate::coverage::probes::PROBES;
use crate::formula::inputs::{BEFORE_CORNERS, CORNER_LEN};
use crate::frame::{Content, Draw, DrawnBy, Frame, SortKey};
use crate::primitive::field::LAYER;
use crate::primitive::{Drawings, Kind, Primitive, Style};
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

/// It keeps at most `room` primitives, counted as the limit does. The frame as a whole is held to the limit afterwards.
pub(crate) fn add_direct(
    (instances, shown): (&mut [Instance], &[Shown]),
    cx: &mut EffectContext,
    frame: &mut Frame,
    list: &mut DrawList,
    mut room: usize,
) {
    if !cx.compiled.script.has_draw() {
        return;
    }
    // Each effect draws into a list of its own, so that only the one at fault is stopped by the limit.
    let (mut drawings, mut owners) = (Drawings::default(), Vec::new());
    for &Shown { place, member, .. } in shown {
        let instance = &mut instances[place];
        if instance.local_opacity() <= 0.0 {
            continue;
        }
        instance.draw(cx, &mut drawings);
        let own = &mut drawings.primitives[owners.len()..];
        for primitive in own.iter_mut() {
            primitive.fade(instance.local_opacity() as f32);
            primitive.depth = member.depth;
        }
        // Lights are counted apart, so that their ids last while other primitives come and go.
        let mut counts = [0; 2];
        owners.extend(own.iter().map(|primitive| {
            let count = &mut counts[usize::from(primitive.style.kind == Kind::Light)];
            Owner { instance: place, index: std::mem::replace(count, *count + 1) }
        }));
    }
    list.counted = drawings.count();
    if drawings.count() > room {
        let fits = |primitive: &&Primitive| {
            room.checked_sub(1 + primitive.style.corner_count()).map(|left| room = left).is_some()
        };
        drawings.truncate(drawings.primitives.iter().take_while(fits).count());
    }
    let Drawings { primitives: mut drawn, corners, haze } = drawings;
    list.haze = haze;
    if !corners.is_empty() {
        drawn.iter_mut().for_each(|primitive| primitive.first_corner += frame.corners.len() as u32);
        frame.corners.extend(corners);
    }

    frame.direct.reserve(drawn.len());
    let (layers, own_layer) = (frame.view.selection.layers(), list.layer);
    let is_shown =
        |primitive: &Primitive| !primitive.is_transparent() && layers.contains(&layer_of(primitive, own_layer));
    let mut builder = DrawListBuilder { instances, cx, frame, list, fills: 0 };
    // Those of all the instances share a draw, since their order does not matter.
    let mut unordered: Vec<(Style, Vec<_>)> = Vec::new();
    for (primitive, owner) in
        drawn.iter().zip(owners.iter().copied()).filter(|(one, _)| one.style.is_unordered() && is_shown(one))
    {
        match unordered.iter_mut().take(MAX_STYLES).find(|(style, _)| *style == primitive.style) {
            Some((_, alike)) => alike.push((primitive, owner)),
            None => unordered.push((primitive.style, vec![(primitive, owner)])),
        }
    }
    builder.add(unordered.into_iter().flat_map(|(_, alike)| alike));
    for screen in [false, true] {
        let shown = drawn.iter().zip(owners.iter().copied());
        builder.add(shown.filter(|(primitive, _)| {
            primitive.style.screen == screen && !primitive.style.is_unordered() && is_shown(primitive)
        }));
    }
}

fn layer_of(primitive: &Primitive, effects_layer: f64) -> f64 {
    if primitive.style.is_full_screen() && primitive.style.has(LAYER) {
        primitive.fields[LAYER].into()
    } else {
        effects_layer
    }
}

struct DrawListBuilder<'a, 'b> {
    instances: &'a [Instance],
    cx: &'a mut EffectContext<'b>,
    frame: &'a mut Frame,
    list: &'a mut DrawList,
    /// Against [`MAX_FILLS`].
    fills: usize,
}

impl DrawListBuilder<'_, '_> {
    /// They must be in one space.
    fn add<'p>(&mut self, primitives: impl Iterator<Item = (&'p Primitive, Owner)>) {
        let is_plain = |primitive: &Primitive| {
            matches!(primitive.style.kind, Kind::Line | Kind::Quad) && primitive.style.procedural.is_none()
        };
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
        let maker = match primitive.style.procedural {
            Some(index) => variant.procedurals.get(usize::from(index))?,
            None if primitive.style.is_full_screen() => return None,
            None => &variant.plain,
        };
        let trace = maker.trace_for(primitive.style);
        if trace.is_none() {
            self.cx.warn(&format!(
                "`draw` may use meshes, or one texture function, in {MAX_STYLES} ways, and the rest are left out"
            ));
        }
        trace
    }

    /// Returns false if there is no time or no room for it.
    fn add_instance_data(&mut self, trace: &Trace, owner: Owner, instances: &mut Vec<f32>) -> bool {
        let start = instances.len();
        if !self.cx.has_time_for(trace.instance_data.cost()) || !has_room(self.frame, start + trace.instance_data.len())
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
        if !has_room(self.frame, instances.len() + made.len() * attrs) {
            return self.cx.warn("`draw` makes too many primitives with texture functions, so some are left out");
        }
        if !made.is_empty() {
            self.list.direct += made.len();
            let group = self.frame.add_procedural(&trace, &instances, made);
            self.frame.groups[group].triangles = triangles_of(&trace, &self.cx.compiled.source);
            let key = SortKey::new(run[0].0.style.screen, run[0].0.style.layer(self.list.layer));
            self.list.contents.push((key, Content::Call { group, call: 0 }));
        }
    }

    /// It is a draw of its own, so that the flash scale can replace it.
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
        let procedural = trace.and_then(|trace| self.procedural_fill(trace, cost, owner));
        if procedural.is_some() != primitive.style.procedural.is_some() {
            return;
        }
        let content = add_fill(self.frame, primitive, procedural.as_deref());
        self.list.direct += 1;
        let key = SortKey::new(primitive.style.screen, layer_of(primitive, self.list.layer));
        self.list.contents.push((key, content.clone()));
        let draw = Draw { source: self.cx.compiled.source.clone(), content, key };
        self.list.fills.push(Fill {
            owner: self.instances[owner.instance].handle,
            draw,
            primitive: *primitive,
            procedural,
        });
    }

    fn procedural_fill(&mut self, trace: Arc<Trace>, cost: usize, owner: Owner) -> Option<Arc<ProceduralFill>> {
        let (mut instance_data, maker) = (Vec::new(), self.maker(owner, 0));
        // The flash limit will run it at each probe, in vector instructions.
        let fits =
            self.cx.has_time_for(cost * PROBES / 64) && self.add_instance_data(&trace, owner, &mut instance_data);
        fits.then(|| Arc::new(ProceduralFill { trace, instance_data, maker }))
    }
}
