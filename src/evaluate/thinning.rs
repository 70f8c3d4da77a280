//! Keeps the CPU's work in a frame within bounds, by leaving out some of the particles of the largest emitters.

use crate::frame::{Frame, Group, Span};
use crate::primitive::Kind;

/// The most primitives that one frame's emitters make on the CPU.
pub(crate) const MAX_PRIMITIVES: usize = 4 << 20;
/// The most that their formulas cost, in operations.
const MAX_COST: f64 = (1 << 29) as f64;
/// The part of a budget that essential emitters can claim before the others have any.
const ESSENTIAL_CLAIM: f64 = 0.75;

/// Says what share of its particles each group can have.
pub(crate) struct CpuBudget {
    primitives: Ceilings,
    cost: Ceilings,
}

impl CpuBudget {
    pub(crate) const UNLIMITED: CpuBudget = CpuBudget { primitives: Ceilings::NONE, cost: Ceilings::NONE };

    /// For the groups of `frame` that are `chosen`, to make at most so many primitives between them.
    pub(crate) fn new(frame: &Frame, primitives: usize, chosen: impl Fn(usize) -> bool + Clone) -> CpuBudget {
        let groups = frame.groups.iter().enumerate().filter(move |(index, _)| chosen(*index)).map(|(_, group)| group);
        CpuBudget {
            primitives: Ceilings::new(groups.clone(), primitives as f64, primitives_of),
            cost: Ceilings::new(groups, MAX_COST, cost_of),
        }
    }

    pub(crate) fn of_whole(frame: &Frame) -> CpuBudget {
        CpuBudget::new(frame, MAX_PRIMITIVES, |_| true)
    }

    pub(crate) fn share(&self, group: &Group) -> f32 {
        let share = self.primitives.share(group).min(self.cost.share(group)) as f32;
        // In coarse steps, so that it holds still while the counts waver.
        f32::from_bits(share.to_bits() & 0xFFE0_0000)
    }
}

fn primitives_of(group: &Group) -> f64 {
    let pools = group.trace.calls.iter().filter(|call| call.style.kind == Kind::Light).count();
    // A triangle of a mesh takes some four times as long as a quad, and a light's pool has a hundred cells.
    group.particles as f64 * (group.trace.primitives + 2 * group.triangles + 200 * pools) as f64
}

fn cost_of(group: &Group) -> f64 {
    group.particles as f64 * group.trace.cost as f64
}

/// The most of something that one group may have. Those that ask for less stay whole.
struct Ceilings {
    essential: f64,
    ordinary: f64,
    need: fn(&Group) -> f64,
}

impl Ceilings {
    const NONE: Ceilings = Ceilings { essential: f64::INFINITY, ordinary: f64::INFINITY, need: primitives_of };

    fn new<'a>(groups: impl Iterator<Item = &'a Group> + Clone, budget: f64, need: fn(&Group) -> f64) -> Ceilings {
        let needs = |essential: bool| groups.clone().filter(move |group| group.essential == essential).map(need);
        let essential = ceiling(needs(true), (budget - needs(false).sum::<f64>()).max(budget * ESSENTIAL_CLAIM));
        let left = budget - needs(true).map(|need| need.min(essential)).sum::<f64>();
        Ceilings { essential, ordinary: ceiling(needs(false), left), need }
    }

    fn share(&self, group: &Group) -> f64 {
        let ceiling = if group.essential { self.essential } else { self.ordinary };
        (ceiling / (self.need)(group).max(1.0)).min(1.0)
    }
}

/// The level at which to cut off `needs`, so that they add up to `budget`.
pub(crate) fn ceiling(needs: impl Iterator<Item = f64> + Clone, budget: f64) -> f64 {
    if needs.clone().sum::<f64>() <= budget {
        return f64::INFINITY;
    }
    let mut needs: Vec<f64> = needs.collect();
    needs.sort_by(f64::total_cmp);
    let mut left = budget;
    for (met, need) in needs.iter().enumerate() {
        let equal_part = left / (needs.len() - met) as f64;
        if *need > equal_part {
            return equal_part;
        }
        left -= need;
    }
    f64::INFINITY
}

/// Whether a particle is kept depends on its index alone, so none blinks. They go `run_len` at a time.
pub(crate) fn thin<'a>(spans: &'a [Span], share: f32, run_len: u32, kept: &'a mut Vec<Span>) -> &'a [Span] {
    const GOLDEN: u32 = 0x9E37_79B9;
    if share >= 1.0 {
        return spans;
    }
    let threshold = (f64::from(share) * f64::from(u32::MAX)) as u32;
    kept.clear();
    for span in spans {
        let mut start = 0;
        while start < span.count {
            let index = span.index.wrapping_add(start);
            let count = run_len - index % run_len;
            // Multiples of the golden ratio spread the kept stretches evenly.
            if (index / run_len).wrapping_mul(GOLDEN).wrapping_add(span.seed) < threshold {
                kept.push(span.part(start, count));
            }
            start += count;
        }
    }
    kept
}
