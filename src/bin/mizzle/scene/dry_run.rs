//! Plays the subject through once, to learn when it is worth looking at, and then starts it again.

use mizzle::{EffectStats, Frame, Handle, Severity};

use super::Scene;

/// The seconds in which an endless effect's full swing is looked for.
const SEARCH: std::ops::Range<f64> = 2.0..14.0;
const STEPS_A_SECOND: f64 = 20.0;
/// An effect that is still playing after so many seconds is taken to be endless.
const MAX_SHOT: f64 = 30.0;
/// Seconds for which a weather in full swing has been wetting or whitening the ground.
const WEATHERED: f64 = 120.0;

struct DryRun {
    /// After each step.
    busyness: Vec<f64>,
    has_ended: bool,
}

impl Scene {
    /// The first moment at which it is about as busy as it gets.
    pub(super) fn dry_run_to_peak(&mut self) -> f64 {
        let DryRun { busyness, has_ended } = self.dry_run(SEARCH.end, &mut |_| {});
        // A one-shot's first and last moments are seldom its best.
        let first = if has_ended { busyness.len() * 3 / 10 } else { (SEARCH.start * STEPS_A_SECOND) as usize - 1 };
        let peak = busyness.iter().skip(first).copied().fold(0.0, f64::max);
        let step = busyness.iter().skip(first).position(|busy| *busy >= peak - 0.05).unwrap_or(0) + first + 1;
        if !has_ended {
            self.weather_the_world(WEATHERED);
        }
        step as f64 / STEPS_A_SECOND
    }

    /// When its last particle is gone, if that is ever.
    pub fn dry_run_to_end(&mut self) -> Option<f64> {
        let DryRun { busyness, has_ended } = self.dry_run(MAX_SHOT, &mut |_| {});
        has_ended.then(|| busyness.len().max(1) as f64 / STEPS_A_SECOND)
    }

    pub(super) fn watch_through(&mut self, watch: &mut dyn FnMut(&Frame)) {
        self.engine.update(0);
        watch(&self.frame());
        self.dry_run(MAX_SHOT, watch);
    }

    fn dry_run(&mut self, seconds: f64, watch: &mut dyn FnMut(&Frame)) -> DryRun {
        self.report();
        let layers: Vec<String> = self.engine.weather_layers().map(|(effect, _)| effect.into()).collect();
        let is_layer = |stats: &EffectStats| layers.iter().any(|layer| *layer == *stats.effect);
        let count = |stats: EffectStats| (stats.reserved as f64).ln_1p() + (stats.direct_primitives as f64).ln_1p();
        let mut busyness = Vec::new();
        self.engine.update(0);
        // A climate, or a zone, may have no layers for a while.
        let is_endless = self.is_climate() || !self.sky.zones.is_empty();
        while (is_endless || self.engine.is_playing(Handle::WEATHER)) && self.time() < seconds {
            self.update(STEPS_A_SECOND.recip());
            watch(&self.frame());
            busyness.push(self.engine.stats().filter(is_layer).map(count).sum());
        }
        let has_ended = !is_endless && !self.engine.is_playing(Handle::WEATHER);

        // What the dry run printed is printed again, but a problem is told only once.
        for problem in self.engine.take_diagnostics().into_iter().filter(|note| note.severity != Severity::Print) {
            self.failed |= problem.severity == Severity::Error;
            crate::messages::say(self.folders.locate(problem));
        }
        self.restart();
        DryRun { busyness, has_ended }
    }
}
