//! A texture function, traced.

use crate::formula::graph::Action;
use crate::formula::inputs::{Own, Picture, Pixel};
use crate::formula::kernel::Kernel;
use crate::formula::schedule::Schedule;

/// The most of its particle's numbers that one can read: what WebGL2 can pass between shaders, less the rest.
pub(crate) const MOST_CARRIED: usize = 24;
pub(crate) const MOST_SAMPLED: usize = 4;
/// In sums. A dearer one is worked out on a grid, as for triangles, and past the second it is refused.
pub(crate) const DEAREST_PIXEL: usize = 4000;
pub(crate) const DEAREST_PAINT: usize = 20_000;

/// What a call does for each pixel.
pub(crate) struct Paint {
    /// Its outputs are red, green, blue and alpha.
    pub kernel: Kernel,
    pub schedule: Schedule,
    /// Where the kernel's values start in an instance's row.
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub row_start: usize,
    pub cost: usize,
    pub reads_scenery: bool,
    pub reads_picture: bool,
    /// Whether it is sure to be transparent over the sky.
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub spares_sky: bool,
}

impl Paint {
    pub(super) fn new(kernel: Kernel, row_start: usize) -> Paint {
        Paint {
            schedule: Schedule::of_one(&kernel, row_start),
            row_start,
            cost: kernel.cost(),
            reads_scenery: kernel
                .does(|action| matches!(action, Action::Own(Own::Pixel(part, _)) if part.is_scenery())),
            reads_picture: kernel.does(|action| action == Action::Fetch(Picture::Scene)),
            spares_sky: kernel.output_given(3, Own::Pixel(Pixel::SceneSky, 0), 1.0) == Some(0.0),
            kernel,
        }
    }
}
