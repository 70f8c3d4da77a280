//! Shares the particle limit out. Living particles are never evicted, so rates give way evenly
//! and other births are refused.

/// What rates aim for when they are over the limit, so that they do not scrape against it.
const HEADROOM: f64 = 0.98;
/// Seconds. It bounds the rate of particles that hardly live.
const SHORTEST_LIFE: f64 = 0.001;

/// Counted in particles times their weight.
pub(super) struct Capacity {
    pub quality: f64,
    limit: u64,
    alive: u64,
    /// What would be alive if every rate went on as it is.
    demand: f64,
    /// Whether something was thinned or refused since these were last cleared.
    pub thinned: bool,
    pub refused: bool,
}

impl Capacity {
    pub(super) fn new(limit: u32) -> Capacity {
        Capacity { quality: 1.0, limit: limit.into(), alive: 0, demand: 0.0, thinned: false, refused: false }
    }

    pub(super) fn reset(&mut self) {
        (self.alive, self.demand) = (0, 0.0);
    }

    pub(super) fn add_alive(&mut self, weight: u64) {
        self.alive += weight;
    }

    pub(super) fn remove_alive(&mut self, weight: u64) {
        self.alive = self.alive.saturating_sub(weight);
    }

    /// One absurd rate asks for no more than the whole limit, so it cannot thin the others to nothing.
    pub(super) fn demand_of(&self, rate: f64, life: f32, weight: u64) -> f64 {
        (rate * f64::from(life).max(SHORTEST_LIFE) * weight as f64).min(self.limit as f64 * 1.001)
    }

    pub(super) fn add_demand(&mut self, change: f64) {
        self.demand += change;
    }

    /// The part of `rate` that there is room for.
    pub(super) fn allow_rate(&mut self, rate: f64, life: f32, weight: u64) -> f64 {
        if self.demand <= self.limit as f64 || rate == 0.0 {
            return rate;
        }
        self.thinned = true;
        let bounded = self.demand_of(rate, life, weight) / (f64::from(life).max(SHORTEST_LIFE) * weight as f64);
        bounded * HEADROOM * self.limit as f64 / self.demand
    }

    /// How many more particles of this weight fit.
    pub(super) fn room(&self, weight: u64) -> u64 {
        self.limit.saturating_sub(self.alive) / weight
    }

    /// As [`room`](Self::room), less what the rates are about to use.
    pub(super) fn spare_room(&self, weight: u64) -> u64 {
        let promised = self.demand.min(HEADROOM * self.limit as f64) as u64;
        self.limit.saturating_sub(self.alive.max(promised)) / weight
    }
}
