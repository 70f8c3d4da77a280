//! The functions of a bent line or quad, traced.

use crate::formula::kernel::Kernel;
use crate::formula::schedule::Schedule;

/// What a call does for each corner.
pub(crate) struct Bend {
    /// Its outputs are a [`Corner`](crate::primitive::Corner).
    pub kernel: Kernel,
    pub schedule: Schedule,
    /// Where the kernel's values start in an instance's row.
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub row_start: usize,
}

impl Bend {
    pub(super) fn new(kernel: Kernel, row_start: usize) -> Bend {
        Bend { schedule: Schedule::of_one(&kernel, row_start), row_start, kernel }
    }
}
