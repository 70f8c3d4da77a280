//! The extents of a variant's emitters, worked out once for all the instances that are steered alike.

use std::hash::Hasher;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHasher};

use crate::frame::Source;
use crate::primitive::Style;
use crate::script::Script;
use crate::trace::Trace;
use crate::trace::extent::{Ceilings, Extent};

const MAX_KEPT: usize = 256;

pub(crate) struct Extents {
    /// One for each emitter.
    pub each: Vec<Extent>,
    /// Of them all, if it follows from their formulas alone.
    pub whole: Option<Extent>,
    /// The scale and the intensity up to which they hold.
    ceilings: [f64; 2],
}

impl Extents {
    pub(crate) fn suit(&self, scale: f64, intensity: f64) -> bool {
        (self.ceilings[0] / 2.0..=self.ceilings[0]).contains(&scale.abs()) && intensity <= self.ceilings[1]
    }
}

#[derive(Default)]
pub(crate) struct ExtentCache {
    /// The places of the params that matter.
    params: OnceLock<Vec<usize>>,
    /// By a hash of all that matters.
    known: Mutex<FxHashMap<u64, Arc<Extents>>>,
}

/// To a quarter of an octave, so that instances of many sizes share few extents.
fn rounded_up(value: f64) -> f64 {
    ((value.log2() * 4.0).ceil() / 4.0).exp2().max(value)
}

impl ExtentCache {
    /// `lives` has the longest of each emitter.
    pub(crate) fn get(
        &self,
        (traces, script, source): (&[Arc<Trace>], &Script, &Arc<Source>),
        (scale, intensity, params): (f64, f64, &[DVec3]),
        lives: impl Iterator<Item = f64> + Clone,
    ) -> Arc<Extents> {
        let (ceilings, lives) = ([scale.abs(), intensity].map(rounded_up), lives.map(rounded_up));
        let read = self.params.get_or_init(|| {
            let mut places: Vec<_> = traces.iter().flat_map(|trace| trace.extent.params()).collect();
            places.sort_unstable();
            places.dedup();
            places
        });
        let read = read.iter().filter_map(|&place| params.get(place)).flat_map(|param| param.to_array());
        let mut hasher = FxHasher::default();
        hasher.write_usize(Arc::as_ptr(source).addr());
        read.chain(ceilings).chain(lives.clone()).for_each(|number| hasher.write_u64(number.to_bits()));

        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= MAX_KEPT {
            known.clear();
        }
        let find = || {
            let model_radius = |style: &Style| source.model(style).map_or(0.0, |model| model.radius.into());
            let each = traces.iter().zip(lives).map(|(trace, life)| {
                let most = Ceilings { life, scale: ceilings[0], intensity: ceilings[1], params };
                trace.extent.evaluate(&most, trace.simulation.is_some(), model_radius)
            });
            let each: Vec<Extent> = each.collect();
            Arc::new(Extents { whole: whole_of(&each, traces, script), each, ceilings })
        };
        known.entry(hasher.finish()).or_insert_with(find).clone()
    }
}

fn whole_of(each: &[Extent], traces: &[Arc<Trace>], script: &Script) -> Option<Extent> {
    let places_freely =
        script.has_draw() || script.uses().emits || traces.iter().any(|trace| trace.simulation.is_some());
    let whole = each.iter().copied().reduce(Extent::with)?;
    (!places_freely && whole.reach.is_finite() && whole.blown.is_finite()).then_some(whole)
}
