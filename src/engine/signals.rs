//! Gathers the instances' signals. The largest value wins, but weathers that fade or border on each other add up.

use std::cell::Cell;
use std::sync::Arc;

use super::Engine;
use super::controls::Handle;
use super::effect::Effect;
use super::instance::Instance;
use super::services::Services;
use crate::clock::Moment;
use crate::script::{Signals, Use};
use crate::zone::{NO_ZONE, OUTSIDE};

impl Engine {
    /// As [`signal`](Engine::signal), among one instance and the effects that it has played.
    pub fn signal_of(&self, handle: Handle, name: &str) -> f64 {
        let own = self.peek_all(handle).filter_map(|instance| self.strongest(instance, name)).reduce(f64::max);
        own.map_or(0.0, |own| self.services.limited_signal(name, own))
    }

    fn strongest(&self, instance: &Instance, name: &str) -> Option<f64> {
        let (effect, services) = (&self.effects[instance.handle.effect()], &self.services);
        let (slept, is_wanted) = (effect.dormant.slept(instance.handle, services.time), |own: &str| own == name);
        let own = of_instance(effect, (instance, slept), (services, services.clock.now()), &is_wanted);
        let own = own.filter(|signal| is_wanted(signal.0)).map(|signal| signal.1);
        let children =
            instance.children.handles.iter().filter_map(|&(_, child)| self.strongest(self.peek(child)?, name));
        own.chain(children).reduce(f64::max)
    }
}

/// Every value that competes for the signals that are `wanted`, at the weather's origin. Those of other signals may be
/// missing or out of date.
pub(super) fn held<'a, 'b>(
    effects: &'a [Effect],
    services: &'b Services,
    wanted: &'b dyn Fn(&str) -> bool,
) -> impl Iterator<Item = (&'a Arc<str>, f64)> + use<'a, 'b> {
    let blended = services.is_weather_blended.then(|| blend(effects, |instance| Some(instance.placement.presence)));
    unplaced(effects, services, wanted).chain(blended.into_iter().flatten())
}

fn unplaced<'a, 'b>(
    effects: &'a [Effect],
    services: &'b Services,
    wanted: &'b dyn Fn(&str) -> bool,
) -> impl Iterator<Item = (&'a Arc<str>, f64)> + use<'a, 'b> {
    let start = services.clock.now();
    effects.iter().flat_map(move |effect| {
        let sleepers = effect.dormant.signal_names.iter().any(|name| wanted(name));
        let sleepers = sleepers.then(|| effect.dormant.with_slept(services.time)).into_iter().flatten();
        let peaks = effect.signal_peaks.as_ref().filter(|peaks| !peaks.iter().any(|(name, _)| wanted(name)));
        let awake = peaks.is_none().then(|| effect.awake().map(|instance| (instance, 0.0))).into_iter().flatten();
        let instances = awake.chain(sleepers).filter(|(instance, _)| instance.placement.zone == NO_ZONE);
        let peaks = peaks.into_iter().flat_map(Signals::iter).filter(|(_, peak)| peak.is_finite());
        instances.flat_map(move |own| of_instance(effect, own, (services, start), wanted)).chain(peaks)
    })
}

/// For one that has `slept` so many of its seconds. Ticks that it has put off are run until a deadline after `start`.
fn of_instance<'a, 'b>(
    effect: &'a Effect,
    (instance, slept): (&'a Instance, f64),
    (services, start): (&'b Services, Moment),
    wanted: &'b dyn Fn(&str) -> bool,
) -> impl Iterator<Item = (&'a Arc<str>, f64)> + use<'a, 'b> {
    let foresee = move |place: usize| {
        let script = &effect.compiled.as_ref()?.script;
        let has_time = !effect.errors.is_halted() && services.clock.since(start) < services.limits.deadline;
        let _alone = effect.foreseeing.lock();
        has_time.then(|| instance.foresee_signal(place, slept, script, services))?
    };
    instance.signals().enumerate().map(move |(place, (name, value))| {
        let may_be_stale = (slept > 0.0 || instance.owes_signals()) && wanted(name);
        (name, may_be_stale.then(|| foresee(place)).flatten().unwrap_or(value))
    })
}

/// `weight` is `None` for an instance that does not count.
fn blend(effects: &[Effect], weight: impl Fn(&Instance) -> Option<f64>) -> Vec<(&Arc<str>, f64)> {
    let mut all = Vec::new();
    for instance in effects.iter().flat_map(|effect| &effect.instances).filter(|own| own.placement.zone != NO_ZONE) {
        let (Some(weight), place) = (weight(instance), instance.placement) else { continue };
        all.extend(instance.signals().map(|(name, value)| ((name, place.zone, place.source), value * weight)));
    }
    all.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    all.dedup_by_key(|signal| signal.0);
    all.chunk_by(|a, b| a.0.0 == b.0.0).map(|alike| (alike[0].0.0, alike.iter().map(|signal| signal.1).sum())).collect()
}

/// Brings the signals up to date, if any effect reads them.
pub(super) fn note_signals(effects: &[Effect], services: &mut Services) {
    let is_reader = |effect: &&Effect| effect.is_playing() && effect.uses().signals != Use::No;
    if !effects.iter().any(|effect| is_reader(&effect)) {
        return;
    }
    // A crowd asks about the same name again and again.
    let last_asked = Cell::new((std::ptr::null(), false));
    let is_read = |name: &str| {
        if last_asked.get().0 != name.as_ptr() {
            let mut readers = effects.iter().filter(is_reader).flat_map(|effect| &effect.compiled);
            last_asked.set((name.as_ptr(), readers.any(|compiled| compiled.script.reads_signal(name))));
        }
        last_asked.get().1
    };
    let mut signals = std::mem::take(&mut services.signals);
    signals.replace(held(effects, services, &is_read).chain(services.forced_signals.iter().map(|name| (name, 1.0))));
    signals.limit(services.held_signals(), |name, value| services.limited_signal(name, value));
    services.signals = signals;

    let slots = if services.is_weather_blended { 1 + services.zones.zones().len() } else { 0 };
    let mut by_zone = std::mem::take(&mut services.zone_signals);
    by_zone.resize_with(slots, Default::default);
    for (slot, signals) in (OUTSIDE..).zip(&mut by_zone) {
        let own = blend(effects, |instance| (instance.placement.zone == slot).then_some(1.0));
        signals.replace(unplaced(effects, services, &is_read).chain(own));
    }
    services.zone_signals = by_zone;
}
