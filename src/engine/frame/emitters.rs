//! Puts the particles of an effect's emitters into a frame.

use std::hash::Hasher;
use std::sync::Arc;

use glam::Vec3Swizzles;
use rustc_hash::FxHasher;

use super::draw_list::{DrawList, has_room, triangles_of};
use crate::engine::context::EffectContext;
use crate::engine::context::compiled::Variant;
use crate::engine::instance::Instance;
use crate::frame::{Content, Frame, Group, SortKey, Span};
use crate::primitive::Style;
use crate::script::Sort;
use crate::trace::Trace;

/// Metres.
const WEATHER_REACH: f32 = 100.0;

pub(crate) fn add_emitters(instances: &[Instance], cx: &mut EffectContext, frame: &mut Frame, list: &mut DrawList) {
    let instances: Vec<_> = instances.iter().filter(|instance| instance.is_shown && instance.opacity() > 0.0).collect();
    let mut variants: Vec<&Arc<Variant>> = Vec::new();
    for variant in instances.iter().filter_map(|instance| instance.variant.as_ref()) {
        if !variants.iter().any(|known| Arc::ptr_eq(known, variant)) {
            variants.push(variant);
        }
    }
    let declaration = cx.declaration.clone();
    let mut members = Vec::with_capacity(instances.len());
    let layers = frame.view.selection.layers();
    for (index, emitter) in declaration.emitters.iter().enumerate() {
        let is_in_part = |style: &Style| layers.contains(&style.part_layer(emitter.layer));
        for variant in &variants {
            let trace = variant.traces.get(index);
            let Some(trace) = trace.filter(|trace| trace.calls.iter().any(|call| is_in_part(&call.style))) else {
                continue;
            };
            members.clear();
            members.extend(instances.iter().copied().filter(|instance| {
                let shares = instance.variant.as_ref().is_some_and(|own| Arc::ptr_eq(own, variant));
                let is_near = !trace.reads_zone || emitter.essential || is_near_view(instance, frame);
                let is_shown = is_near && opacity_of(instance, trace) > 0.0;
                shares && is_shown && instance.particles.get(index).is_some_and(|particles| particles.alive > 0)
            }));
            if members.is_empty() {
                continue;
            }
            let Some(group) = add_group(&members, index, trace, cx, frame) else { continue };
            frame.groups[group].triangles = triangles_of(trace, &cx.compiled.source);
            for (call, style) in
                trace.calls.iter().map(|call| call.style).enumerate().filter(|(_, style)| is_in_part(style))
            {
                let (key, screen) = (SortKey { screen: style.screen, layer: style.layer(emitter.layer) }, style.screen);
                if emitter.sort == Sort::Never || style.is_unordered() {
                    list.contents.push((key, Content::Call { group, call }));
                } else if trace.calls[..call]
                    .iter()
                    .all(|earlier| earlier.style.screen != screen || earlier.style.is_unordered())
                {
                    let pool = (emitter.sort == Sort::Scene).then_some(emitter.layer.to_bits());
                    list.contents.push((key, Content::Sorted { group, screen, pool }));
                }
            }
        }
    }
}

fn opacity_of(instance: &Instance, trace: &Trace) -> f64 {
    if trace.reads_zone { instance.opacity() } else { instance.local_opacity() }
}

/// Whether its zone comes near enough for particles that gather about the camera or its focus.
fn is_near_view(instance: &Instance, Frame { view, world, .. }: &Frame) -> bool {
    let span = match view.rays.is_parallel() {
        true => view.size.length() / view.pixels_per_metre,
        false => view.eye.distance(view.focus),
    };
    instance.placement.is_follower
        || world.zones.comes_within(instance.placement.zone, view.focus.xz(), WEATHER_REACH + 4.0 * span)
}

/// Adds the particles that `members` have in the emitter at `index`, and returns their group.
fn add_group(
    members: &[&Instance],
    index: usize,
    trace: &Arc<Trace>,
    cx: &mut EffectContext,
    frame: &mut Frame,
) -> Option<usize> {
    let declaration = cx.declaration.clone();
    let (emitter, instance_len) = (&declaration.emitters[index], trace.instance_data.len());
    let state_count = |instance: &Instance| instance.particles[index].states.as_ref().map_or(0, |states| states.len());
    let column_len: usize = members.iter().map(|instance| state_count(instance)).sum();
    let state_len = column_len * trace.simulation.as_ref().map_or(0, |simulation| simulation.column_count());
    let attrs: usize = members.iter().map(|instance| instance.particles[index].attr_count()).sum();
    if !has_room(frame, instance_len * members.len() + attrs + state_len) {
        cx.warn(&format!("the instances of `{}` hold too much data to be drawn", emitter.name));
        return None;
    }

    let instances = frame.data.len();
    frame.data.resize(instances + instance_len * members.len(), 0.0);
    let (first_span, mut count, mut first_state) = (frame.spans.len(), 0, 0);
    for (slot, instance) in members.iter().enumerate() {
        if !cx.has_time_for(trace.instance_data.cost()) {
            break;
        }
        instance.write_instance_data(
            &trace.instance_data,
            instance.present(),
            &frame.world,
            cx,
            &mut frame.data[instances + slot * instance_len..],
        );
        let seed = instance.seed_of(emitter);
        let template = Span { seed, slot: slot as u32, opacity: opacity_of(instance, trace) as f32, ..Span::default() };
        instance.particles[index].write_spans(instance.time, template, first_state, frame);
        count += instance.particles[index].alive as usize;
        first_state += state_count(instance);
    }
    if count == 0 {
        return None;
    }

    frame.groups.push(Group {
        emitter: Some(emitter.name.clone()),
        trace: trace.clone(),
        spans: first_span..frame.spans.len(),
        instances,
        data_end: frame.data.len(),
        states: frame.states.len(),
        column_len,
        particles: count,
        triangles: 0,
        essential: emitter.essential,
        steady_key: steady_key(members, trace, &frame.spans[first_span..], cx),
        segments: None,
    });
    if let Some(simulation) = &trace.simulation {
        frame.states.reserve(state_len + 3);
        let columns =
            simulation.shown.iter().flat_map(|&kept| (0..simulation.columns_of(kept)).map(move |knot| (kept, knot)));
        for (column, instance) in columns.flat_map(|column| members.iter().map(move |instance| (column, instance))) {
            if let Some(states) = &instance.particles[index].states {
                states.show(column, instance.time, instance.next_tick(declaration.tick), &mut frame.states);
            }
        }
        frame.states.resize(frame.states.len().next_multiple_of(4), 0.0);
    }
    Some(frame.groups.len() - 1)
}

/// Particles of every age that read no clock look the same as a whole from moment to moment. Call it just after their
/// instance data has been written.
fn steady_key(members: &[&Instance], trace: &Trace, spans: &[Span], cx: &EffectContext) -> Option<u64> {
    let ([instance], true) = (members, trace.is_timeless) else { return None };
    let (first, count) = (spans.first()?, spans.iter().map(|span| span.count).sum::<u32>());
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
