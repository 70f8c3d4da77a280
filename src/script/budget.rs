//! Stops a callback that runs too long.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use mlua::Lua;

use super::api_error::{ApiError, Cause};
use super::site::Site;
use crate::clock::{Clock, Moment};
use crate::limits::Limits;

/// Reading the clock costs about as much as a step.
const STEPS_PER_READING: u64 = 16;

/// Rewritten code calls the runtime for each test and assignment, so it gets so many times the steps and the time.
const REWRITTEN_ALLOWANCE: (u64, u32) = (64, 4);

/// Only one thread runs a VM at a time; the atomics are for `Send`, and cost no more than fields.
pub(super) struct Budget {
    max_steps: u64,
    deadline: Duration,
    clock: Clock,
    steps: AtomicU64,
    is_rewritten: AtomicBool,
    /// The [`Moment`] of the callback's first step.
    start_wall: AtomicU64,
    start_work: AtomicU64,
    /// Stays set until the next callback, because `pcall` catches the error.
    exhausted: AtomicBool,
    /// Where it ran out.
    site: Mutex<Site>,
}

impl Budget {
    pub(super) fn new(limits: &Limits, clock: &Clock) -> Budget {
        Budget {
            max_steps: limits.steps,
            deadline: limits.deadline,
            clock: clock.clone(),
            steps: 0.into(),
            is_rewritten: false.into(),
            start_wall: 0.into(),
            start_work: 0.into(),
            exhausted: false.into(),
            site: Mutex::default(),
        }
    }

    pub(super) fn start(&self) {
        self.steps.store(0, Relaxed);
        self.exhausted.store(false, Relaxed);
        self.is_rewritten.store(false, Relaxed);
    }

    /// For the second run of a file's top level, whose first has already kept within the limits.
    pub(super) fn start_rewritten(&self) {
        self.start();
        self.is_rewritten.store(true, Relaxed);
    }

    #[inline]
    pub(super) fn step(&self, lua: &Lua) -> mlua::Result<()> {
        let steps = self.steps.load(Relaxed);
        self.steps.store(steps + 1, Relaxed);
        if steps.is_multiple_of(STEPS_PER_READING) {
            self.read_clock(lua, steps);
        }
        if self.exhausted.load(Relaxed) { Err(self.error()) } else { Ok(()) }
    }

    fn read_clock(&self, lua: &Lua, steps: u64) {
        if steps == 0 {
            let start = self.clock.now();
            self.start_wall.store(start.wall, Relaxed);
            self.start_work.store(start.work, Relaxed);
            return;
        }
        let start = Moment { wall: self.start_wall.load(Relaxed), work: self.start_work.load(Relaxed) };
        let (more_steps, more_time) = if self.is_rewritten.load(Relaxed) { REWRITTEN_ALLOWANCE } else { (1, 1) };
        let over = steps / more_steps > self.max_steps || self.clock.since(start) / more_time > self.deadline;
        if over && !self.exhausted.swap(true, Relaxed) {
            *self.site.lock().unwrap_or_else(PoisonError::into_inner) = Site::here(lua);
        }
    }

    /// Fails a callback that swallowed the error, or replaced it with another.
    pub(super) fn finish<T>(&self, result: mlua::Result<T>) -> mlua::Result<T> {
        match result {
            Err(error) if error.downcast_ref::<ApiError>().is_some() => Err(error),
            Err(error @ mlua::Error::CallbackError { .. }) => Err(error),
            _ if self.exhausted.load(Relaxed) => Err(self.error()),
            result => result,
        }
    }

    #[cold]
    fn error(&self) -> mlua::Error {
        // Which of the two trips first depends on the machine, and the message should not.
        let message = format!(
            "the script ran too long and was stopped: the `steps` limit is {} and the `deadline` is {:?}",
            self.max_steps, self.deadline
        );
        let site = self.site.lock().unwrap_or_else(PoisonError::into_inner).clone();
        ApiError::new(message).hint("look for a loop that never ends").at(site).cause(Cause::Runaway).into()
    }
}
