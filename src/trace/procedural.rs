//! A texture function, traced.

use crate::formula::graph::Action;
use crate::formula::inputs::{Pixel, TextureSource, Varying};
use crate::formula::kernel::Kernel;
use crate::formula::schedule::Schedule;

/// The most of its particle's numbers that one can read: what WebGL2 can pass between shaders, less the rest.
pub(crate) const MAX_CARRIED: usize = 24;
pub(crate) const MAX_SAMPLED: usize = 4;
/// In operations. A costlier one is worked out on a grid, as for triangles, and past the second it is refused.
pub(crate) const MAX_SHADER_PIXEL_COST: usize = 4000;
pub(crate) const MAX_PIXEL_COST: usize = 20_000;

/// What a call does for each pixel.
pub(crate) struct Procedural {
    /// Its outputs are red, green, blue and alpha.
    pub kernel: Kernel,
    pub schedule: Schedule,
    /// Where the kernel's values start in an instance's data.
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub instance_offset: usize,
    pub cost: usize,
    pub reads_scenery: bool,
    pub reads_scene_color: bool,
    /// Whether it is sure to be transparent over the sky.
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub spares_sky: bool,
}

impl Procedural {
    pub(super) fn new(kernel: Kernel, instance_offset: usize) -> Procedural {
        Procedural {
            schedule: Schedule::of_one(&kernel, instance_offset),
            instance_offset,
            cost: kernel.cost(),
            reads_scenery: kernel
                .does(|action| matches!(action, Action::Varying(Varying::Pixel(part, _)) if part.is_scenery())),
            reads_scene_color: kernel.does(|action| action == Action::Fetch(TextureSource::Scene)),
            spares_sky: kernel.output_given(3, Varying::Pixel(Pixel::SceneSky, 0), 1.0) == Some(0.0),
            kernel,
        }
    }
}
