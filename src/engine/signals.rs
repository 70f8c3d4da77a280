//! Gathers the instances' signals. The largest value wins, but weathers that fade or border on each other add up.

use std::sync::Arc;

use super::effect::Effect;
use super::instance::Instance;
use super::services::Services;
use crate::script::Use;
use crate::zone::{NO_ZONE, OUTSIDE};

/// Every value that competes for a signal, at the weather's origin.
pub(super) fn held<'a>(
    effects: &'a [Effect],
    services: &Services,
) -> impl Iterator<Item = (&'a Arc<str>, f64)> + use<'a> {
    let blended = services.is_weather_blended.then(|| blend(effects, |instance| Some(instance.placement.presence)));
    unplaced(effects).chain(blended.into_iter().flatten())
}

fn unplaced(effects: &[Effect]) -> impl Iterator<Item = (&Arc<str>, f64)> {
    let instances = effects.iter().flat_map(|effect| &effect.instances);
    instances.filter(|instance| instance.placement.zone == NO_ZONE).flat_map(Instance::signals)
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
    if effects.iter().all(|effect| !effect.is_playing() || effect.uses().signals == Use::No) {
        return;
    }
    let mut signals = std::mem::take(&mut services.signals);
    signals.replace(held(effects, services).chain(services.forced_signals.iter().map(|name| (name, 1.0))));
    signals.limit(services.held_signals(), |name, value| services.limited_signal(name, value));
    services.signals = signals;

    let slots = if services.is_weather_blended { 1 + services.zones.zones().len() } else { 0 };
    services.zone_signals.resize_with(slots, Default::default);
    for (slot, signals) in (OUTSIDE..).zip(&mut services.zone_signals) {
        let own = blend(effects, |instance| (instance.placement.zone == slot).then_some(1.0));
        signals.replace(unplaced(effects).chain(own));
    }
}
