//! Puts the particles of an effect's emitters into a frame.

use std::hash::Hasher;
use std::sync::Arc;

use rustc_hash::FxHasher;

use super::draw_list::{DrawList, has_room, triangles_of};
use super::gather::{Alike, Gathered, Gatherer, MIN_BATCH};
use crate::engine::context::EffectContext;
use crate::engine::instance::Instance;
use crate::frame::{Content, Frame, Group, SortKey, Span};
use crate::primitive::Style;
use crate::script::{EmitterDeclaration, Sort};
use crate::trace::{InstanceData, Trace};

pub(super) fn add_emitters(
    (instances, gatherer): (&[Instance], &Gatherer),
    cx: &mut EffectContext,
    frame: &mut Frame,
    list: &mut DrawList,
) {
    let declaration = cx.declaration.clone();
    for (index, emitter) in declaration.emitters.iter().enumerate() {
        for (variant, alike) in gatherer.variants() {
            let Some(trace) = variant.traces.get(index).filter(|_| alike.emitters[index].particles > 0) else {
                continue;
            };
            let source = GroupSource { instances, alike, index, trace, has_rows: gatherer.has_rows };
            if let Some(group) = source.add_to(frame, cx) {
                add_calls(emitter, group, frame, list);
            }
        }
    }
}

fn add_calls(emitter: &EmitterDeclaration, group: usize, frame: &Frame, list: &mut DrawList) {
    let (calls, layers) = (&frame.groups[group].trace.calls, frame.view.selection.layers());
    let is_in_part = |style: &Style| layers.contains(&style.part_layer(emitter.layer));
    for (call, style) in calls.iter().map(|call| call.style).enumerate().filter(|(_, style)| is_in_part(style)) {
        let (key, screen) = (SortKey::new(style.screen, style.layer(emitter.layer)), style.screen);
        if emitter.sort == Sort::Never || style.is_unordered() {
            list.contents.push((key, Content::Call { group, call }));
        } else if calls[..call].iter().all(|earlier| earlier.style.screen != screen || earlier.style.is_unordered()) {
            let pool = (emitter.sort == Sort::Scene).then_some(emitter.layer.to_bits());
            list.contents.push((key, Content::Sorted { group, screen, pool }));
        }
    }
}

/// What the instances of one variant have in the emitter at `index`.
struct GroupSource<'a> {
    instances: &'a [Instance],
    alike: &'a Alike,
    has_rows: bool,
    index: usize,
    trace: &'a Arc<Trace>,
}

impl GroupSource<'_> {
    fn gathered(&self) -> &Gathered {
        &self.alike.emitters[self.index]
    }

    fn members(&self) -> impl Iterator<Item = &Instance> + Clone {
        self.gathered().places.iter().map(|&place| &self.instances[place])
    }

    /// Returns the group's place.
    fn add_to(&self, frame: &mut Frame, cx: &mut EffectContext) -> Option<usize> {
        let (declaration, gathered, trace) = (cx.declaration.clone(), self.gathered(), self.trace);
        let emitter = &declaration.emitters[self.index];
        let state_len = gathered.states * trace.simulation.as_ref().map_or(0, |simulation| simulation.column_count());
        if !has_room(frame, trace.instance_data.len() * gathered.places.len() + gathered.attrs.len() + state_len) {
            cx.warn(&format!("the instances of `{}` hold too much data to be drawn", emitter.name));
            return None;
        }
        let instances = frame.data.len();
        let written = self.add_instance_data(&trace.instance_data, cx, frame);
        let spans = &gathered.spans[..gathered.spans.partition_point(|span| (span.slot as usize) < written)];
        if spans.is_empty() {
            return None;
        }

        let (first_span, first_member, attrs) = (frame.spans.len(), frame.members.len(), frame.data.len() as u32 / 4);
        frame.spans.extend(spans.iter().map(|span| Span { attrs: span.attrs + attrs, ..*span }));
        frame.members.extend(&gathered.members);
        frame.data.extend_from_slice(&gathered.attrs);
        let alone = self.members().next().filter(|_| gathered.places.len() == 1);
        frame.groups.push(Group {
            emitter: Some(emitter.name.clone()),
            trace: trace.clone(),
            spans: first_span..frame.spans.len(),
            members: first_member..frame.members.len(),
            instances,
            data_end: frame.data.len(),
            states: frame.states.len(),
            column_len: gathered.states,
            particles: gathered.particles,
            triangles: triangles_of(trace, &cx.compiled.source),
            essential: emitter.essential,
            steady_key: alone.and_then(|instance| steady_key(instance, trace, spans, cx)),
            segments: None,
        });
        self.add_states(declaration.tick, state_len, &mut frame.states);
        Some(frame.groups.len() - 1)
    }

    /// Returns for how many instances there was time.
    fn add_instance_data(&self, instance_data: &InstanceData, cx: &mut EffectContext, frame: &mut Frame) -> usize {
        let (rows, len, data) = (&self.gathered().rows, instance_data.len(), &mut *frame.data);
        let start = data.len();
        if !self.has_rows || rows.len() < MIN_BATCH || len == 0 {
            for (slot, instance) in self.members().enumerate().filter(|_| len > 0) {
                if !cx.has_time_for(instance_data.cost()) {
                    return slot;
                }
                data.resize(start + (slot + 1) * len, 0.0);
                let own = &mut data[start + slot * len..];
                instance.write_instance_data(instance_data, instance.present(), &frame.world, cx, own);
            }
            return rows.len();
        }
        let mut batch = std::mem::take(&mut cx.scratch.batch);
        let has_time = |operations| cx.has_time_for(operations);
        let written = instance_data.write_many((&self.alike.rows, rows), &frame.world, &mut batch, data, has_time);
        cx.scratch.batch = batch;
        if instance_data.reads_past() {
            for (instance, own) in self.members().zip(data[start..].chunks_mut(len)) {
                instance.write_past(instance.present(), &mut own[instance_data.past()..]);
            }
        }
        written
    }

    fn add_states(&self, tick: f64, len: usize, out: &mut Vec<f32>) {
        let Some(simulation) = &self.trace.simulation else { return };
        // Doubling the room would cost more than the particles themselves do.
        if out.capacity() < out.len() + len + 3 {
            out.reserve_exact(len + 3 + (out.len() + len) / 16);
        }
        let columns =
            simulation.shown.iter().flat_map(|&kept| (0..simulation.columns_of(kept)).map(move |knot| (kept, knot)));
        for (column, instance) in columns.flat_map(|column| self.members().map(move |instance| (column, instance))) {
            if let Some(states) = &instance.particles[self.index].states {
                states.show(column, instance.time, instance.next_tick(tick), out);
            }
        }
        out.resize(out.len().next_multiple_of(4), 0.0);
    }
}

/// Particles of every age that read no clock look the same as a whole from moment to moment. Call it just after their
/// instance data has been written.
fn steady_key(instance: &Instance, trace: &Trace, spans: &[Span], cx: &EffectContext) -> Option<u64> {
    let (first, count) =
        (spans.first().filter(|_| trace.is_timeless)?, spans.iter().map(|span| span.count).sum::<u32>());
    let is_even = spans.iter().all(|span| span.age_step == first.age_step && span.life == first.life);
    if !is_even
        || count as f32 * first.age_step < first.life * 0.95
        || (count as f32 * first.age_step - first.age).abs() > first.age * 0.05
    {
        return None;
    }
    let inputs = if trace.instance_data.len() > 0 { &cx.scratch.inputs[..] } else { &[] };
    let controls = [instance.intensity(), instance.controls.scale, first.opacity.into(), first.age_step.into()];
    let mut hasher = FxHasher::default();
    inputs
        .iter()
        .flat_map(|input| input.to_array())
        .chain(controls)
        .for_each(|number| hasher.write_u64(number.to_bits()));
    Some(hasher.finish())
}
