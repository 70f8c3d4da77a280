//! Spares the work of estimating an emitter whose particles cannot change together, except now and then.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Layer, Light};
use crate::frame::{Frame, Group};

/// An estimate serves for at most so many frames, and seconds.
const FRAMES: u32 = 8;
const SECONDS: f32 = 0.14;
/// The camera, the wind or the ground may yet change it. If its light moves by this much, it is watched for a while.
const MOST_CHANGE: f32 = 0.04;
const WATCHED: f32 = 2.0;
/// The same for the view's ambient light.
const MOST_AMBIENT_CHANGE: f32 = 0.02;

#[derive(Clone)]
pub(super) struct Known {
    pub layers: Vec<Layer>,
    pub screens: f32,
    key: u64,
    ambient: Vec3,
    frames: u32,
    seconds: f32,
    /// Seconds for which it must still be estimated in every frame.
    watched: f32,
    is_current: bool,
}

/// By the address of a trace, and its first call that is drawn.
#[derive(Clone, Default)]
pub(super) struct SteadyHistory(FxHashMap<(usize, usize), Known>);

fn light_of(layers: &[Layer]) -> f32 {
    let of = |layer: &Layer| match &layer.light {
        Light::Even(color) => (color.with_w(1.0) * color.w).max_element(),
        Light::AtProbes(hits) => hits.first().map_or(0.0, |(_, color)| (color.with_w(1.0) * color.w).max_element()),
    };
    layers.iter().map(of).sum()
}

impl SteadyHistory {
    /// Its last estimate, if that still serves. Otherwise the seconds since then.
    pub(super) fn recall(&mut self, frame: &Frame, (group, call): (&Group, usize), dt: f32) -> Result<&Known, f32> {
        let Some(known) = self.0.get_mut(&(Arc::as_ptr(&group.trace).addr(), call)) else { return Err(dt) };
        (known.frames, known.seconds, known.is_current) = (known.frames + 1, known.seconds + dt, true);
        known.watched -= dt;
        let is_alike =
            Some(known.key) == group.steady_key && known.ambient.abs_diff_eq(frame.view.ambient, MOST_AMBIENT_CHANGE);
        let is_fresh = known.frames < FRAMES && known.seconds < SECONDS && known.watched <= 0.0;
        if is_alike && is_fresh { Ok(known) } else { Err(known.seconds) }
    }

    /// `layers` is `None` if the estimate may not serve again.
    pub(super) fn note(
        &mut self,
        frame: &Frame,
        (group, call): (&Group, usize),
        layers: Option<&[Layer]>,
        screens: f32,
    ) {
        let place = (Arc::as_ptr(&group.trace).addr(), call);
        let last = self.0.remove(&place);
        let Some((key, layers)) = group.steady_key.zip(layers) else { return };
        let watched = last.as_ref().map_or(0.0, |last| {
            if (light_of(&last.layers) - light_of(layers)).abs() > MOST_CHANGE { WATCHED } else { last.watched }
        });
        // They take turns, so that no one frame pays for them all.
        let frames = if last.is_none() { self.0.len() as u32 % FRAMES } else { 0 };
        let (layers, ambient) = (layers.to_vec(), frame.view.ambient);
        self.0.insert(place, Known { layers, screens, key, ambient, frames, seconds: 0.0, watched, is_current: true });
    }

    pub(super) fn forget_unused(&mut self) {
        self.0.retain(|_, known| std::mem::take(&mut known.is_current));
    }
}
