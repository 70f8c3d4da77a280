//! Level of detail: in a crowd, an instance that is small on the screen leaves out its smallest emitters.

use std::sync::Arc;

use super::Instance;
use crate::engine::context::EffectContext;
use crate::engine::context::extents::Extents;
use crate::formula::op::ease;
use crate::formula::random::{derive, unit};

/// Pixels. At full quality an emitter whose primitives are smaller is left out, and it is whole from twice this.
const SMALLEST: f64 = 1.0;
/// More particles than this add up to something larger than one of them.
const FEW_PARTICLES: f64 = 64.0;
const LOWEST_QUALITY: f64 = 0.125;
/// Seconds for which the states of particles are kept up after a view last showed them.
const SUSPEND_AFTER: f64 = 0.5;
/// Seconds. Longer lives would take too long to simulate again.
const LONGEST_RESUMED: f32 = 10.0;
const FADE_IN: f64 = 0.4;

pub(crate) struct Detail {
    /// `fx.detail`, for the view whose frame is being made, and the most for any of the last views.
    in_view: Option<f64>,
    most: f64,
    /// Whether it is among the nearest in one of them.
    pub is_close: bool,
    /// The engine's time when they showed it.
    pub seen_at: f64,
    /// Whether it shows only its essential emitters. That is settled when it is first seen, so that none vanishes.
    is_sparse: Option<bool>,
    pub extents: Option<Arc<Extents>>,
}

impl Default for Detail {
    fn default() -> Self {
        Detail { in_view: None, most: 1.0, is_close: false, seen_at: f64::NEG_INFINITY, is_sparse: None, extents: None }
    }
}

impl Detail {
    pub(super) fn value(&self) -> f64 {
        self.in_view.unwrap_or(self.most)
    }
}

/// How one view sees an instance.
pub(crate) struct Sighting {
    pub pixels_per_metre: f64,
    pub detail: f64,
    pub is_close: bool,
    /// Whether only what the wind has carried off can be in view.
    pub is_only_drift: bool,
}

impl Instance {
    pub(super) fn refresh_extents(&mut self, cx: &EffectContext) {
        let (scale, intensity) = (self.controls.scale, self.intensity());
        if self.detail.extents.as_ref().map_or(cx.is_crowd(), |extents| !extents.suit(scale, intensity)) {
            let lives = self.particles.iter().map(|particles| particles.longest_life.into());
            let variant = self.variant.as_ref().filter(|variant| variant.traces.len() == self.particles.len());
            self.detail.extents = variant.map(|variant| {
                let effect = (&variant.traces[..], &cx.compiled.script, &cx.compiled.source);
                variant.extents.get(effect, (scale, intensity, &self.params), lives)
            });
        }
    }

    /// Call it before it is culled, since the host may have steered it since the last update.
    pub(crate) fn follow_steering(&mut self, cx: &mut EffectContext) {
        if self.detail.extents.is_some() {
            self.refresh_params(cx);
            self.refresh_extents(cx);
        }
    }

    /// Gets it ready to be drawn.
    pub(crate) fn show(&mut self, sighting: &Sighting, cx: &mut EffectContext) {
        let detail = &mut self.detail;
        if std::mem::replace(&mut detail.seen_at, cx.services.time) != cx.services.time {
            (detail.most, detail.is_close) = (0.0, false);
        }
        detail.in_view = Some(sighting.detail);
        detail.most = detail.most.max(sighting.detail);
        detail.is_close |= sighting.is_close;
        self.unseen = 0.0;
        self.refresh_params(cx);
        if sighting.is_close {
            self.run_late_tick(cx);
        }
        self.read_state(cx);
        self.fade_emitters(sighting, cx);
        self.resume_shown(sighting, cx);
        self.simulate(None, cx);
    }

    fn fade_emitters(&mut self, sighting: &Sighting, cx: &EffectContext) {
        let (emitters, quality) = (&cx.declaration.emitters, cx.services.particle_budget.quality);
        let is_sparse = *self.detail.is_sparse.get_or_insert_with(|| {
            let may_be = cx.declaration.duration.is_some() && emitters.iter().any(|emitter| emitter.essential);
            let share = f64::from(unit(derive(self.seed, b"sparse") as u32));
            may_be && !sighting.is_close && share < (1.0 - quality) * cx.crowding
        });
        let least = SMALLEST * cx.crowding / quality.max(LOWEST_QUALITY);
        for (index, (particles, emitter)) in self.particles.iter_mut().zip(emitters).enumerate() {
            let extent = self.detail.extents.as_ref().and_then(|extents| extents.each.get(index));
            particles.detail.fade = match extent {
                _ if sighting.is_only_drift && !particles.drifts => 0.0,
                _ if emitter.essential => 1.0,
                _ if is_sparse => 0.0,
                Some(extent) if extent.size * sighting.pixels_per_metre < 2.0 * least => {
                    let count = (particles.wanted_rate * f64::from(emitter.life[1])).max(particles.alive as f64);
                    let pixels = extent.size * sighting.pixels_per_metre * (count / FEW_PARTICLES).max(1.0).sqrt();
                    ease((pixels / least - 1.0).clamp(0.0, 1.0)) as f32
                }
                _ => 1.0,
            };
        }
    }

    fn resume_shown(&mut self, &Sighting { is_close, pixels_per_metre, .. }: &Sighting, cx: &mut EffectContext) {
        let Some(variant) = &self.variant else { return };
        for (particles, trace) in self.particles.iter_mut().zip(&variant.traces) {
            if particles.detail.fade == 0.0 || (particles.states.is_none() && !particles.detail.is_suspended) {
                continue;
            }
            if particles.detail.is_suspended {
                let oldest = particles.oldest_age(self.time);
                if !is_close && !cx.scratch.resuming.admit(pixels_per_metre, oldest / cx.declaration.tick) {
                    particles.detail.fade = 0.0;
                    continue;
                }
                particles.resume(self.time, trace.simulation.as_ref());
                particles.detail.resumed_at = if is_close || oldest < FADE_IN { f64::NEG_INFINITY } else { self.time };
            }
            particles.detail.shown_at = self.time;
            particles.detail.fade *= ease(((self.time - particles.detail.resumed_at) / FADE_IN).min(1.0)) as f32;
        }
    }

    /// Call it as an update begins.
    pub(super) fn suspend_unshown(&mut self, cx: &EffectContext) {
        self.detail.in_view = None;
        for particles in self.particles.iter_mut().filter(|_| cx.is_crowd()) {
            if particles.states.as_ref().is_some_and(|states| {
                self.time - particles.detail.shown_at > SUSPEND_AFTER && states.simulation.is_silent()
            }) && particles.longest_life <= LONGEST_RESUMED
            {
                particles.suspend();
            }
        }
    }
}
