//! The functions of a ribbon or grid, traced.

use crate::formula::kernel::Kernel;
use crate::formula::schedule::Schedule;

/// What a call does for each corner.
pub(crate) struct CornerFunction {
    /// Its outputs are a [`Corner`](crate::primitive::Corner).
    pub kernel: Kernel,
    pub schedule: Schedule,
    /// Where the kernel's values start in an instance's data.
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub instance_offset: usize,
}

impl CornerFunction {
    pub(super) fn new(kernel: Kernel, instance_offset: usize) -> CornerFunction {
        CornerFunction { schedule: Schedule::of_one(&kernel, instance_offset), instance_offset, kernel }
    }
}
