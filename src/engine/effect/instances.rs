//! An effect's lists of instances. Killing or waking one leaves a gap, so that doing it to many takes linear time.

use glam::DVec3;

use super::Effect;
use crate::engine::context::{EffectContext, is_crowd};
use crate::engine::controls::Handle;
use crate::engine::instance::dormant::DormantInstances;
use crate::engine::instance::{Instance, TimeStep};
use crate::engine::services::Services;
use crate::script::{TickMemory, Use};

impl Effect {
    pub(crate) fn instance_count(&self) -> usize {
        self.instances.len() - self.killed + self.roused.len() + self.dormant.len()
    }

    pub(crate) fn awake(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().filter(|instance| !instance.is_finished).chain(self.roused.values())
    }

    /// Asleep or awake.
    pub(crate) fn all_instances(&self) -> impl Iterator<Item = &Instance> {
        self.awake().chain(self.dormant.iter())
    }

    /// Among those that are awake.
    pub(crate) fn place_of(&self, handle: Handle) -> Option<usize> {
        let place = self.instances.binary_search_by_key(&handle, |instance| instance.handle).ok();
        place.filter(|&place| !self.instances[place].is_finished)
    }

    pub(crate) fn peek(&self, handle: Handle) -> Option<&Instance> {
        let awake = self.place_of(handle).map(|place| &self.instances[place]);
        awake.or_else(|| self.roused.get(&handle)).or_else(|| self.dormant.get(handle))
    }

    /// Brings it up to date, so that it can be steered.
    pub(crate) fn find(&mut self, handle: Handle, services: &mut Services) -> Option<&mut Instance> {
        if let Some(mut instance) = self.dormant.take(handle, services.time) {
            self.catch_up(services, |_, cx| {
                instance.advance(TimeStep::STILL, cx);
                if instance.owes_signals() {
                    instance.run_late_tick(cx);
                }
            });
            self.signal_peaks = None;
            self.roused.insert(handle, instance);
        }
        let Some(place) = self.place_of(handle) else { return self.roused.get_mut(&handle) };
        if self.instances[place].owes_signals() {
            self.catch_up(services, |instances, cx| instances[place].run_late_tick(cx));
        }
        Some(&mut self.instances[place])
    }

    /// Returns its children.
    pub(crate) fn kill(&mut self, handle: Handle) -> Vec<(u64, Handle)> {
        let Some(place) = self.place_of(handle) else {
            self.roused.remove(&handle);
            self.dormant.take(handle, 0.0);
            return Vec::new();
        };
        let killed = std::mem::replace(&mut self.instances[place], Instance::new(handle, 0));
        self.instances[place].is_finished = true;
        self.killed += 1;
        killed.children.handles
    }

    pub(crate) fn kill_all(&mut self) {
        (self.instances, self.roused, self.dormant, self.killed, self.signal_peaks) = Default::default();
    }

    /// Closes the gaps.
    pub(crate) fn tidy(&mut self) {
        if std::mem::take(&mut self.killed) > 0 {
            self.instances.retain(|instance| !instance.is_finished);
        }
        if !self.roused.is_empty() {
            self.instances.extend(std::mem::take(&mut self.roused).into_values());
            self.instances.sort_by_key(|instance| instance.handle);
        }
        self.dormant.tidy();
        self.crowd = self.instance_count();
    }

    /// Call it at the end of an update.
    pub(crate) fn put_to_sleep(&mut self, services: &mut Services) {
        let Some(script) = self.compiled.as_ref().map(|compiled| &compiled.script) else { return };
        let (declaration, uses, needs_ticks) = (script.declaration.clone(), script.uses(), script.needs_ticks());
        let may_wait = !needs_ticks || (uses.ticks != TickMemory::All && is_crowd(self.instance_count()));
        if may_wait && uses.past != Use::Yes && self.instances.iter().any(|instance| instance.may_sleep(&declaration)) {
            let unseen = self.instances.extract_if(.., |instance| instance.may_sleep(&declaration));
            self.dormant
                .extend(unseen.map(|instance| (instance.bounding_sphere(&declaration), instance)), services.time);
        }
        if needs_ticks && self.dormant.len() > 0 {
            match uses.ticks {
                TickMemory::All => self.wake(DormantInstances::wake_all, services),
                _ if services.has_sound => self.stir(services),
                _ => {}
            }
        }
    }

    /// Keeps the sounds of those that sleep up to date.
    fn stir(&mut self, services: &mut Services) {
        let (mut dormant, mut woken) = (std::mem::take(&mut self.dormant), Vec::new());
        self.catch_up(services, |_, cx| {
            woken = dormant.stir(cx.services.time, |instance| {
                instance.advance(TimeStep::STILL, cx);
                instance.run_late_tick(cx);
                !instance.may_sleep(&cx.declaration)
            });
        });
        self.dormant = dormant;
        self.signal_peaks.take_if(|_| !woken.is_empty());
        self.roused.extend(woken.into_iter().map(|instance| (instance.handle, instance)));
        self.tidy();
    }

    /// Brings those that `choose` takes out up to date.
    pub(crate) fn wake(
        &mut self,
        choose: impl FnOnce(&mut DormantInstances, f64) -> Vec<Instance>,
        services: &mut Services,
    ) {
        self.tidy();
        let mut woken = choose(&mut self.dormant, services.time);
        if !woken.is_empty() {
            self.catch_up(services, |_, cx| woken.iter_mut().for_each(|own| own.advance(TimeStep::STILL, cx)));
            self.signal_peaks.iter_mut().for_each(|peaks| peaks.raise(woken.iter().flat_map(Instance::signals)));
            self.instances.append(&mut woken);
            self.instances.sort_by_key(|instance| instance.handle);
        }
    }

    /// For work outside the effect's own turn. All such work between two updates or frames has one deadline.
    fn catch_up(&mut self, services: &mut Services, work: impl FnOnce(&mut Vec<Instance>, &mut EffectContext)) {
        services.particle_budget.own = self.particle_usage;
        let allowed = services.limits.deadline.saturating_sub(services.wake_time);
        let usage = self.with_context(allowed, services, |instances, cx| {
            work(instances, cx);
            cx.report_shortfalls();
        });
        services.wake_time += usage.time;
        self.particle_usage = services.particle_budget.own;
    }

    /// Call it before the services' own shift changes.
    pub(crate) fn shift(&mut self, by: DVec3, services: &mut Services) {
        self.tidy();
        let mut dormant = std::mem::take(&mut self.dormant);
        if self.is_playing() || dormant.len() > 0 {
            self.with_context(services.limits.deadline, services, |instances, cx| {
                for (place, instance) in instances.iter_mut().chain(dormant.iter_mut()).enumerate() {
                    instance.shift_stored(by, place, cx);
                }
            });
        }
        self.instances.iter_mut().for_each(|instance| instance.shift(by));
        dormant.shift(by);
        self.dormant = dormant;
    }
}
