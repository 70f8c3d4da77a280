//! Estimates what a frame will cover, and with what light, for the limits on flashes and on overdraw.
//!
//! The light is found at a grid of [`probes`]. [`fills`] are evaluated there, and what `draw` and small emitters make is
//! [`raster`]ised. Of a large emitter, a few particles are [`sampled`], and stand for them all. That is done only now
//! and then if it is [`steady`].

mod fills;
pub(crate) mod probes;
mod raster;
mod sampled;
mod steady;

use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::blocks::draw_runs;
use super::mesh::Mesh;
use super::thinning::CpuBudget;
use crate::frame::{Content, Draw, Frame};
use crate::primitive::Blend;
use fills::{FillHistory, FillSampler};
use probes::SCENES;
use sampled::{Estimate, ParticleSampler};
use steady::SteadyHistory;

/// An emitter is rasterised from when it has no more particles than the first, until it has more than the second.
const RASTERISED_PARTICLES: [usize; 2] = [512, 640];
const PARTICLES_PER_SEGMENTED: usize = 16;
/// Screens. Less than this is spread evenly, which is far cheaper.
const LEAST_RASTERISED: f32 = 0.01;
/// Seconds over which the noise of an estimate is averaged.
const SETTLING: f32 = 1.0;

/// The light of one draw, in sRGB with straight alpha.
#[derive(Clone)]
pub(crate) struct Layer {
    pub effect: Arc<str>,
    pub blend: Blend,
    /// The one of [`SCENES`] that it holds for, if it reads the scene colour.
    pub scene: Option<usize>,
    pub light: Light,
}

#[derive(Clone)]
pub(crate) enum Light {
    Even(Vec4),
    /// In the order of drawing.
    AtProbes(Vec<(u8, Vec4)>),
}

/// How many screens some draws cover. They are of one emitter, or one `draw`.
pub(crate) struct Area {
    pub draws: Range<usize>,
    pub screens: f32,
}

#[derive(Default)]
pub(crate) struct Coverage {
    /// In the order of drawing.
    pub layers: Vec<Layer>,
    /// Of all but the fills.
    pub areas: Vec<Area>,
}

/// What a view remembers of its last frame.
#[derive(Clone, Default)]
pub(crate) struct CallHistory {
    /// By their addresses.
    calls: FxHashMap<usize, Remembered>,
    steady: SteadyHistory,
    fills: FillHistory,
}

impl CallHistory {
    /// A copy with which another frame is measured afresh.
    pub(crate) fn for_trial(&self) -> CallHistory {
        CallHistory { calls: self.calls.clone(), ..CallHistory::default() }
    }
}

#[derive(Clone, Copy, Default)]
struct Remembered {
    screens: f32,
    is_rasterised: bool,
    is_current: bool,
}

pub(crate) struct CoverageSampler {
    fills: FillSampler,
    particles: ParticleSampler,
    mesh: Mesh,
    estimates: Vec<Estimate>,
}

impl Default for CoverageSampler {
    fn default() -> Self {
        let (fills, particles) = (FillSampler::default(), ParticleSampler::new());
        CoverageSampler { fills, particles, mesh: Mesh::coarse(), estimates: Vec::new() }
    }
}

impl CoverageSampler {
    /// Call it whenever the view or the ground may have changed.
    pub(crate) fn begin_frame(&mut self) {
        self.fills.begin_frame();
    }

    /// The colours of a fill's texture function at each probe, over a mid-grey scene.
    pub(crate) fn sample_fill(&mut self, frame: &Frame, draw: &Draw) -> &[Vec4] {
        self.fills.sample(frame, draw, SCENES[1].grey)
    }

    /// `dt` is the time since `history` was last used. Past `most_screens`, an area is all that is wanted of a draw.
    pub(crate) fn measure(&mut self, frame: &Frame, history: &mut CallHistory, dt: f32, most_screens: f32) -> Coverage {
        let (mut coverage, mut first) = (Coverage::default(), 0);
        let runs = draw_runs(&frame.draws).flat_map(|run| run.chunk_by(|a, b| a.content.group() == b.content.group()));
        for run in runs {
            let (draws, layers) = (first..first + run.len(), &mut coverage.layers);
            first = draws.end;
            let screens = match run[0].content {
                Content::Direct(ref range) if range.is_empty() => continue,
                _ if self.add_fill(frame, &run[0], &mut history.fills, layers) => continue,
                Content::Direct(_) => self.rasterise(frame, run, most_screens, layers),
                Content::Call { group, .. } | Content::Sorted { group, .. } => {
                    self.add_emitter(frame, (run, group), history, dt, most_screens, layers)
                }
            };
            coverage.areas.push(Area { draws, screens });
        }
        history.calls.retain(|_, remembered| std::mem::take(&mut remembered.is_current));
        history.steady.forget_unused();
        history.fills.end_frame();
        coverage
    }

    /// Returns false if it is no fill.
    fn add_fill(&mut self, frame: &Frame, draw: &Draw, history: &mut FillHistory, layers: &mut Vec<Layer>) -> bool {
        let effect = &draw.source.effect;
        match draw.content {
            Content::Direct(ref range) if frame.direct[range.start].style.is_full_screen() => {
                let fill = &frame.direct[range.start];
                if fill.style.texture.is_some() {
                    self.rasterise(frame, std::slice::from_ref(draw), f32::INFINITY, layers);
                } else {
                    let light = Light::Even(fills::tint(fill, &frame.view));
                    layers.push(Layer { effect: effect.clone(), blend: fill.style.blend, scene: None, light });
                }
            }
            Content::Call { group, .. } if frame.groups[group].trace.calls[0].style.is_full_screen() => {
                for (scene, grey) in scenes_for(frame, draw) {
                    let Some((fill, colors)) = self.fills.follow(frame, draw, grey, history) else { continue };
                    let tint = fills::tint(&fill, &frame.view);
                    let light =
                        Light::AtProbes((0..).zip(colors).map(|(probe, color)| (probe, color * tint)).collect());
                    layers.push(Layer { effect: effect.clone(), blend: fill.style.blend, scene, light });
                }
            }
            _ => return false,
        }
        true
    }

    /// Returns the screens that it covers.
    fn add_emitter(
        &mut self,
        frame: &Frame,
        (run, place): (&[Draw], usize),
        history: &mut CallHistory,
        dt: f32,
        most_screens: f32,
        layers: &mut Vec<Layer>,
    ) -> f32 {
        let (group, first) = (&frame.groups[place], layers.len());
        let subject = (group, if let Content::Call { call, .. } = run[0].content { call } else { usize::MAX });
        let dt = match history.steady.recall(frame, subject, dt) {
            Err(since) => since,
            Ok(known) => {
                for call in &group.trace.calls {
                    history.calls.entry(Arc::as_ptr(call).addr()).and_modify(|own| own.is_current = true);
                }
                layers.extend_from_slice(&known.layers);
                return known.screens;
            }
        };
        self.particles.estimate(frame, run, most_screens, &mut self.estimates);
        let screens = self.add_estimates(frame, (run, place), history, dt, most_screens, layers);
        // A few large particles can flash by themselves, as they come and go.
        let is_fine = group.particles > RASTERISED_PARTICLES[1] || screens < LEAST_RASTERISED;
        history.steady.note(frame, subject, is_fine.then_some(&layers[first..]), screens);
        screens
    }

    /// The same, from `self.estimates`.
    fn add_estimates(
        &mut self,
        frame: &Frame,
        (run, group): (&[Draw], usize),
        history: &mut CallHistory,
        dt: f32,
        most_screens: f32,
        layers: &mut Vec<Layer>,
    ) -> f32 {
        let (group, mut screens, mut is_rasterised) = (&frame.groups[group], 0.0, true);
        for estimate in &mut self.estimates {
            let call = &group.trace.calls[estimate.call];
            let remembered = history.calls.entry(Arc::as_ptr(call).addr()).or_default();
            // It follows at once only as far as the estimate is sure.
            let drifted = remembered.screens + (estimate.screens - remembered.screens) * (dt / SETTLING).min(1.0);
            estimate.screens = drifted.min(estimate.screens + estimate.doubt).max(estimate.screens - estimate.doubt);
            let size = group.particles * if call.style.segments.is_some() { PARTICLES_PER_SEGMENTED } else { 1 };
            let is_small =
                call.style.model.is_none() && size <= RASTERISED_PARTICLES[usize::from(remembered.is_rasterised)];
            *remembered = Remembered { screens: estimate.screens, is_rasterised: is_small, is_current: true };
            screens += estimate.screens * estimate.shown;
            is_rasterised &= is_small;
        }
        if is_rasterised && screens >= LEAST_RASTERISED {
            return self.rasterise(frame, run, most_screens, layers).max(if screens > most_screens {
                screens
            } else {
                0.0
            });
        }
        for estimate in &self.estimates {
            let (effect, blend) = (run[0].source.effect.clone(), group.trace.calls[estimate.call].style.blend);
            layers.extend(estimate.light().map(|light| Layer { effect, blend, scene: None, light }));
        }
        screens
    }

    /// Returns the screens that they cover.
    fn rasterise(&mut self, frame: &Frame, run: &[Draw], most_screens: f32, layers: &mut Vec<Layer>) -> f32 {
        let mut screens = 0.0;
        for (scene, grey) in scenes_for(frame, &run[0]) {
            self.mesh.clear();
            self.mesh.assume_scene(grey);
            self.mesh.add(frame, run, &CpuBudget::UNLIMITED);
            screens = 0.0;
            for batch in self.mesh.batches() {
                let hits = raster::rasterise(&self.mesh, batch, &mut screens, most_screens);
                let (effect, light) = (run[0].source.effect.clone(), Light::AtProbes(hits));
                if !matches!(&light, Light::AtProbes(hits) if hits.is_empty()) {
                    layers.push(Layer { effect, blend: batch.blend, scene, light });
                }
            }
        }
        // Its batches would keep their textures alive.
        self.mesh.clear();
        screens
    }
}

/// Each scene that a draw must be tried over, with its grey.
fn scenes_for(frame: &Frame, draw: &Draw) -> impl Iterator<Item = (Option<usize>, f32)> + use<> {
    let calls = draw.content.group().into_iter().flat_map(|group| &frame.groups[group].trace.calls);
    let reads_scene = calls.filter_map(|call| call.procedural.as_ref()).any(|procedural| procedural.reads_scene_color);
    let each = SCENES.iter().enumerate().map(move |(place, scene)| (reads_scene.then_some(place), scene.grey));
    each.take(if reads_scene { SCENES.len() } else { 1 })
}
