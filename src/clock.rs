//! Measures the time that this thread has worked. While a debugger, a sleep or another program has the processor,
//! it stands still, so no script is blamed for that.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Nanoseconds. Asking for the thread's time is a system call, so for this long the wall clock stands in.
const FRESH_FOR: u64 = 2_000_000;

/// Nanoseconds, from no particular start.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    pub wall: u64,
    pub work: u64,
}

/// The real one, unless a test has given its own.
#[derive(Clone, Default)]
pub(crate) struct Clock(pub Option<Arc<dyn Fn() -> Duration + Send + Sync>>);

impl Clock {
    pub(crate) fn now(&self) -> Moment {
        let Some(read) = &self.0 else { return real_now() };
        let now = read().as_nanos() as u64;
        Moment { wall: now, work: now }
    }

    pub(crate) fn since(&self, earlier: Moment) -> Duration {
        let now = self.now();
        // Windows counts a thread's time in steps of 16 ms, which the wall clock keeps from overstating a short while.
        Duration::from_nanos(now.work.saturating_sub(earlier.work).min(now.wall.saturating_sub(earlier.wall)))
    }
}

fn real_now() -> Moment {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    thread_local!(static LAST_ASKED: Cell<Option<Moment>> = const { Cell::new(None) });

    let wall = EPOCH.elapsed().as_nanos() as u64;
    if let Some(last) = LAST_ASKED.get().filter(|last| wall - last.wall < FRESH_FOR) {
        return Moment { wall, work: last.work + (wall - last.wall) };
    }
    let work = ThreadTime::try_now().map_or(wall, |time| time.as_duration().as_nanos() as u64);
    LAST_ASKED.set(Some(Moment { wall, work }));
    Moment { wall, work }
}
