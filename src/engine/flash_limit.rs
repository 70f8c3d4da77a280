//! Holds a view to three flashes a second, as WCAG 2.3.1 asks.
//!
//! The frame's [`light`] is found at each probe, and a [`counter`] there counts its swings. When a change would be one
//! too many over a large enough area, the effects that make it are drawn as they were in the frame before.

mod counter;
mod light;
pub(crate) mod signals;

use std::sync::Arc;

use glam::UVec2;

use crate::evaluate::coverage::Layer;
use crate::evaluate::coverage::probes::{Cells, GRID, PROBES, SCENES};
use crate::frame::Frame;
use counter::{Counter, WINDOW};
use light::{Image, composite};

/// The guideline's ten degrees of vision are a third of the view each way, of which a quarter may flash.
const FIELD: UVec2 = UVec2::new(5, 4);
const MOST_IN_FIELD: usize = 3;
/// A swing is put down to the camera if so much of it remains with the effects held.
const CAMERAS_SHARE: f32 = 0.75;

/// For one view. While its light is even, one probe stands for all.
pub(crate) struct FlashCounts {
    /// For each probe and each scene: of luminance, and of red.
    counters: Vec<[[Counter; 2]; SCENES.len()]>,
    last_swing: f64,
    /// Until then, some probe can have no more swings.
    full_until: f64,
}

/// What one part of a view last showed.
#[derive(Default)]
pub(crate) struct Shown {
    pub layers: Vec<Layer>,
    /// A copy of its draws, while they may be needed again.
    draws: Option<Frame>,
}

/// The layers of the view's other parts, that are drawn before this one and after it.
pub(crate) struct Around<'a>(pub Vec<&'a Layer>, pub Vec<&'a Layer>);

impl Around<'_> {
    fn image<'a>(&self, own: impl IntoIterator<Item = &'a Layer>) -> Image {
        let mut layers: Vec<&Layer> = self.0.clone();
        layers.extend(own.into_iter().map(|layer| -> &Layer { layer }));
        layers.extend(&self.1);
        composite(&layers)
    }
}

impl Default for FlashCounts {
    fn default() -> Self {
        let bare = composite(&[])[0].map(|channels| channels.map(Counter::new));
        FlashCounts { counters: vec![bare], last_swing: f64::NEG_INFINITY, full_until: f64::NEG_INFINITY }
    }
}

impl FlashCounts {
    /// `layers` are the frame's. `measure` finds those of another frame, and is `None` if the camera has not moved.
    pub(crate) fn limit(
        &mut self,
        (frame, mut layers): (&mut Frame, Vec<Layer>),
        (shown, around): (&mut Shown, &Around),
        time: f64,
        measure: Option<impl FnOnce(&Frame) -> Vec<Layer>>,
    ) {
        let mut image = around.image(&layers);
        let excess = self.excess(&image, time);
        if let Some(before) = shown.draws.as_ref().filter(|_| excess > 0) {
            let held = self.choose_held(&layers, &shown.layers, around, time);
            let holding = frame.with_draws_of(before, |effect| held.contains(effect));
            let held_layers = measure.map_or_else(|| mixed(&layers, &shown.layers, &held), |measure| measure(&holding));
            let held_image = around.image(&held_layers);
            if (self.excess(&held_image, time) as f32) < excess as f32 * CAMERAS_SHARE {
                (*frame, layers, image) = (holding, held_layers, held_image);
            }
        }
        self.record(&image, time);
        let mut draws = (time < self.full_until).then(|| shown.draws.take().unwrap_or_default());
        draws.iter_mut().for_each(|draws| frame.keep_draws(draws));
        *shown = Shown { layers, draws };
    }

    /// As few effects as will do, from the one that has changed most.
    fn choose_held(&self, now: &[Layer], before: &[Layer], around: &Around, time: f64) -> Vec<Arc<str>> {
        let mut effects: Vec<&Arc<str>> = now.iter().chain(before).map(|layer| &layer.effect).collect();
        effects.sort();
        effects.dedup();
        let change = |effect: &Arc<str>| {
            let own = |layers: &[Layer]| {
                composite(&layers.iter().filter(|layer| layer.effect == *effect).collect::<Vec<_>>())
            };
            light::difference(&own(now), &own(before))
        };
        let mut changed: Vec<(f32, &Arc<str>)> = effects.into_iter().map(|effect| (change(effect), effect)).collect();
        changed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let changed: Vec<Arc<str>> = changed.into_iter().map(|(_, effect)| effect.clone()).collect();
        let excess = |count: usize| self.excess(&around.image(&mixed(now, before, &changed[..count])), time);
        let least = excess(changed.len());
        let is_enough = |count: &usize| excess(*count) <= least;
        // The counts grow quickly, so that a crowd of effects takes few tries.
        let counts = std::iter::successors(Some(1), |count| Some(count + 1 + count / 4));
        let count = counts.take_while(|count| *count < changed.len()).find(is_enough);
        changed[..count.unwrap_or(changed.len())].to_vec()
    }

    /// How many probes would have a swing too many, among enough others that are flashing too.
    fn excess(&self, image: &Image, time: f64) -> usize {
        if time >= self.full_until {
            return 0;
        }
        let counters_at = |probe: usize| self.counters[probe % self.counters.len()].as_flattened();
        let is_full = |probe: &usize| counters_at(*probe).iter().any(|counter| counter.is_full(time));
        let is_over = |probe: &usize| {
            let values = image[probe % image.len()].as_flattened();
            counters_at(*probe).iter().zip(values).any(|(counter, &value)| counter.is_over_limit(value, time))
        };
        let is_crowded = |probe: &usize| {
            let cell = UVec2::new(*probe as u32 % GRID.x, *probe as u32 / GRID.x);
            let mut starts = Cells(cell.saturating_sub(FIELD - 1), cell.min(GRID - FIELD)).probes();
            starts.any(|start| {
                let start = UVec2::new(start as u32 % GRID.x, start as u32 / GRID.x);
                Cells(start, start + FIELD - 1).probes().filter(is_full).count() > MOST_IN_FIELD
            })
        };
        (0..PROBES).filter(is_over).filter(is_crowded).count()
    }

    fn record(&mut self, image: &Image, time: f64) {
        if image.len() > 1 || time > self.last_swing + WINDOW {
            self.counters.resize(image.len(), self.counters[0]);
        }
        for (counters, values) in self.counters.iter_mut().zip(image.iter().cycle()) {
            for (counter, &value) in counters.as_flattened_mut().iter_mut().zip(values.as_flattened()) {
                if counter.record(value, time) {
                    self.last_swing = time;
                    self.full_until = self.full_until.max(counter.full_until());
                }
            }
        }
    }
}

/// The layers of a frame in which some effects are as they were, as near as their order can be kept.
fn mixed(now: &[Layer], before: &[Layer], held: &[Arc<str>]) -> Vec<Layer> {
    let is_held = |layer: &&Layer| held.contains(&layer.effect);
    let mut layers: Vec<Layer> = now.iter().filter(|layer| !is_held(layer)).cloned().collect();
    for (place, layer) in before.iter().enumerate().filter(|(_, layer)| is_held(layer)) {
        layers.insert(place.min(layers.len()), layer.clone());
    }
    layers
}
