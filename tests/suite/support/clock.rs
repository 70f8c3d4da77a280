//! A clock for deadlines that does not depend on the machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// It moves on by a set amount whenever it is read, which a running script does every 16 steps.
#[derive(Clone, Default)]
pub struct TestClock {
    nanos: Arc<AtomicU64>,
    each_reading: Arc<AtomicU64>,
}

impl TestClock {
    pub fn new(each_reading: Duration) -> TestClock {
        let clock = TestClock::default();
        clock.set_pace(each_reading);
        clock
    }

    pub fn set_pace(&self, each_reading: Duration) {
        self.each_reading.store(each_reading.as_nanos() as u64, Relaxed);
    }

    pub fn reader(&self) -> impl Fn() -> Duration + Send + Sync + 'static {
        let clock = self.clone();
        move || Duration::from_nanos(clock.nanos.fetch_add(clock.each_reading.load(Relaxed), Relaxed))
    }

    pub fn time(&self, work: impl FnOnce()) -> Duration {
        let before = self.nanos.load(Relaxed);
        work();
        Duration::from_nanos(self.nanos.load(Relaxed) - before)
    }
}
