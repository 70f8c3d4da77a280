//! Gathers the spawns and the inputs of an effect's instances, emitter by emitter. A crowd does not fit the processor's
//! cache, so each instance is visited once.

use std::sync::Arc;

use glam::Vec3Swizzles;

use super::shown::Shown;
use crate::engine::context::EffectContext;
use crate::engine::context::compiled::Variant;
use crate::engine::instance::Instance;
use crate::formula::batch::InputRows;
use crate::frame::{Frame, Member, Span};
use crate::recycle::recycle;

/// From so many instances, their data is worked out together.
pub(super) const MIN_BATCH: usize = 6;
/// Metres.
const WEATHER_REACH: f32 = 100.0;

/// What some instances have in one emitter.
#[derive(Default)]
pub(super) struct Gathered {
    /// For each slot: the instance's place in its effect, its row, and where it stands.
    pub places: Vec<usize>,
    pub rows: Vec<usize>,
    pub members: Vec<Member>,
    /// Their attrs count from the start of `attrs`.
    pub spans: Vec<Span>,
    pub attrs: Vec<f32>,
    pub particles: usize,
    pub states: usize,
}

/// The shown instances that share a variant.
#[derive(Default)]
pub(super) struct Alike {
    pub variant: Option<Arc<Variant>>,
    /// If many are shown.
    pub rows: InputRows,
    count: usize,
    pub emitters: Vec<Gathered>,
}

/// Kept for reuse.
#[derive(Default)]
pub(crate) struct Gatherer {
    /// Those that are in use come first.
    variants: Vec<Alike>,
    pub(super) has_rows: bool,
}

impl Gatherer {
    pub(super) fn variants(&self) -> impl Iterator<Item = (&Variant, &Alike)> {
        self.variants.iter().map_while(|alike| Some((alike.variant.as_deref()?, alike)))
    }

    /// Lets go of the variants.
    pub(super) fn end(&mut self) {
        self.variants.truncate(self.variants().count().max(1));
        self.variants.iter_mut().for_each(|alike| alike.variant = None);
    }

    pub(super) fn add(&mut self, instance: &Instance, shown: &Shown, cx: &mut EffectContext, frame: &Frame) {
        let Some(variant) = instance.variant.as_ref().filter(|_| instance.opacity() > 0.0) else { return };
        let has_rows = self.has_rows;
        let alike = self.alike(variant);
        let layers = frame.view.selection.layers();
        let emitters = instance.particles.iter().zip(&variant.traces).zip(&cx.declaration.emitters);
        for (((particles, trace), emitter), gathered) in emitters.zip(&mut alike.emitters) {
            if particles.alive == 0 || particles.detail.fade == 0.0 {
                continue;
            }
            let opacity = if trace.reads_zone { instance.opacity() } else { instance.local_opacity() };
            let is_in_part = trace.calls.iter().any(|call| layers.contains(&call.style.part_layer(emitter.layer)));
            if opacity > 0.0 && is_in_part && (!trace.reads_zone || emitter.essential || is_near_view(instance, frame))
            {
                let (seed, slot) = (instance.seed_of(emitter), gathered.places.len() as u32);
                let template = Span { seed, slot, opacity: opacity as f32 * particles.detail.fade, ..Span::default() };
                particles.write_spans(
                    instance.time,
                    template,
                    gathered.states,
                    &mut gathered.spans,
                    &mut gathered.attrs,
                );
                gathered.places.push(shown.place);
                gathered.rows.push(alike.count);
                gathered.members.push(shown.member);
                gathered.particles += particles.alive as usize;
                gathered.states += particles.states.as_ref().map_or(0, |states| states.len());
            }
        }
        alike.count += 1;
        if has_rows && !variant.inputs().is_empty() {
            let mut inputs = std::mem::take(&mut cx.scratch.inputs);
            instance.share_with_traces(instance.present(), cx, &mut inputs);
            alike.rows.push(&cx.shared, &inputs);
            cx.scratch.inputs = inputs;
        }
    }

    fn alike(&mut self, variant: &Arc<Variant>) -> &mut Alike {
        let suits = |alike: &Alike| alike.variant.as_ref().is_none_or(|known| Arc::ptr_eq(known, variant));
        let place = self.variants.iter().position(suits).unwrap_or(self.variants.len());
        self.variants.resize_with(self.variants.len().max(place + 1), Alike::default);
        let alike = &mut self.variants[place];
        if alike.variant.is_none() {
            (alike.variant, alike.count) = (Some(variant.clone()), 0);
            alike.rows.begin(if self.has_rows { variant.inputs() } else { &[] });
            alike.emitters.resize_with(alike.emitters.len().max(variant.traces.len()), Gathered::default);
            alike.emitters.iter_mut().for_each(Gathered::clear);
        }
        alike
    }
}

impl Gathered {
    fn clear(&mut self) {
        self.places.clear();
        self.rows.clear();
        self.members.clear();
        recycle(&mut self.spans);
        recycle(&mut self.attrs);
        (self.particles, self.states) = (0, 0);
    }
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
