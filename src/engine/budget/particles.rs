//! Shares the particle limit out among the effects. Any of them may use what the others leave, and each is sure of an
//! equal share.

use crate::formula::inputs::ENDLESS;

/// What rates aim for when they are over the limit, so that they do not scrape against it.
const HEADROOM: f64 = 0.98;
/// Seconds. It bounds the rate of particles that hardly live.
const MIN_LIFE: f64 = 0.001;

/// An endless life would outgrow any limit, so room is planned for a second of its spawns at a time.
fn planned_life(life: f32) -> f64 {
    if life == ENDLESS { 1.0 } else { f64::from(life).max(MIN_LIFE) }
}

/// Counted in particles times their weight.
#[derive(Clone, Copy, Default)]
pub(crate) struct ParticleUsage {
    pub alive: u64,
    /// What would be alive if every rate went on as it is.
    pub demand: f64,
}

impl ParticleUsage {
    pub(crate) fn add(&mut self, other: ParticleUsage) {
        self.alive += other.alive;
        self.demand += other.demand;
    }

    pub(crate) fn remove(&mut self, other: ParticleUsage) {
        self.alive = self.alive.saturating_sub(other.alive);
        self.demand -= other.demand;
    }
}

/// A way in which spawns fall short of what a script asked.
#[derive(Clone, Copy)]
pub(crate) enum Shortfall {
    Thinned,
    Dropped,
    Evicted,
    TooManyDelayed,
    TooManyBatches,
}

impl Shortfall {
    pub(crate) const ALL: [Shortfall; 5] = [
        Shortfall::Thinned,
        Shortfall::Dropped,
        Shortfall::Evicted,
        Shortfall::TooManyDelayed,
        Shortfall::TooManyBatches,
    ];
}

pub(crate) struct ParticleBudget {
    pub quality: f64,
    /// That of the effect that is being updated.
    pub own: ParticleUsage,
    /// Which of [`Shortfall::ALL`] have happened to that effect.
    pub shortfalls: [bool; 5],
    all: ParticleUsage,
    limit: u64,
    /// What each effect is sure of.
    share: u64,
    /// The most that one effect's rates may keep alive, when all together ask for too much.
    rate_ceiling: f64,
}

impl ParticleBudget {
    pub(crate) fn new(limit: u32) -> ParticleBudget {
        ParticleBudget {
            quality: 1.0,
            own: ParticleUsage::default(),
            shortfalls: [false; 5],
            all: ParticleUsage::default(),
            limit: limit.into(),
            share: limit.into(),
            rate_ceiling: f64::INFINITY,
        }
    }

    pub(crate) fn reset(&mut self) {
        self.all = ParticleUsage::default();
    }

    /// Works out the shares, once every effect that is playing has declared its needs.
    pub(crate) fn divide(&mut self, particle_usages: impl Iterator<Item = ParticleUsage> + Clone) {
        let (room, count) = (HEADROOM * self.limit as f64, particle_usages.clone().count());
        self.share = self.limit / count.max(1) as u64;
        // Those that ask for little get it all, and the rest split what is left.
        self.rate_ceiling = 0.0;
        loop {
            let modest = particle_usages.clone().filter(|particle_usage| particle_usage.demand <= self.rate_ceiling);
            let (met, taken) =
                modest.fold((0, 0.0), |(met, taken), particle_usage| (met + 1, taken + particle_usage.demand));
            let raised = if met == count { room } else { (room - taken) / (count - met) as f64 };
            if raised <= self.rate_ceiling {
                return;
            }
            self.rate_ceiling = raised;
        }
    }

    pub(crate) fn note(&mut self, shortfall: Shortfall) {
        self.shortfalls[shortfall as usize] = true;
    }

    pub(crate) fn add_alive(&mut self, weight: u64) {
        self.all.alive += weight;
        self.own.alive += weight;
    }

    pub(crate) fn remove_alive(&mut self, weight: u64) {
        self.all.alive = self.all.alive.saturating_sub(weight);
        self.own.alive = self.own.alive.saturating_sub(weight);
    }

    /// One absurd rate asks for no more than the whole limit, so it cannot thin the effect's others to nothing.
    pub(crate) fn demand_of(&self, rate: f64, life: f32, weight: u64) -> f64 {
        (rate * planned_life(life) * weight as f64).min(self.limit as f64 * 1.001)
    }

    pub(crate) fn add_demand(&mut self, change: f64) {
        self.all.demand += change;
        self.own.demand += change;
    }

    /// The part of `rate` that there is room for.
    pub(crate) fn allow_rate(&mut self, rate: f64, life: f32, weight: u64) -> f64 {
        if self.all.demand <= self.limit as f64 || self.own.demand <= self.rate_ceiling || rate == 0.0 {
            return rate;
        }
        self.note(Shortfall::Thinned);
        let bounded = self.demand_of(rate, life, weight) / (planned_life(life) * weight as f64);
        bounded * self.rate_ceiling / self.own.demand
    }

    /// How many more particles of this weight fit.
    pub(crate) fn room(&self, weight: u64) -> u64 {
        self.limit.saturating_sub(self.all.alive).max(self.share.saturating_sub(self.own.alive)) / weight
    }

    /// As [`room`](Self::room), less what the rates are about to use.
    pub(crate) fn spare_room(&self, weight: u64) -> u64 {
        let spare = |most: u64, particle_usage: ParticleUsage| {
            let promised = particle_usage.demand.min(HEADROOM * most as f64) as u64;
            most.saturating_sub(particle_usage.alive.max(promised))
        };
        spare(self.limit, self.all).max(spare(self.share, self.own)) / weight
    }

    /// What an effect must give up because others have claimed their shares.
    pub(crate) fn owed_by(&self, particle_usage: ParticleUsage) -> u64 {
        self.all.alive.saturating_sub(self.limit).min(particle_usage.alive.saturating_sub(self.share))
    }
}
