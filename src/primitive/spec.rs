//! All that the rest of mizzle knows of a kind of primitive, besides its fields.

use glam::{Vec2, Vec3};

use super::geometry::{PrimitiveColumns, Projector, SegmentMesh, Segmented, Sink};
use super::{Corner, Primitive};
use crate::texture::Sheet;
use crate::view::Viewpoint;

pub(crate) struct KindSpec {
    /// The Lua function that draws it.
    pub name: &'static str,
    /// The name in backticks, for messages.
    pub quoted: &'static str,
    /// It covers the whole view. Only `draw` can make one, it has no fog, and the flash limit judges it.
    pub is_full_screen: bool,
    /// It is widened on the screen by `width` or `pixels`, so it faces the camera and has smoothed edges.
    pub has_width: bool,
    /// The fields that the instance's opacity multiplies. It is invisible where they are all 0.
    pub alphas: &'static [usize],
    /// The point by which it is sorted.
    pub centre: fn(&Primitive) -> Vec3,
    /// The fields that it takes besides its numbers.
    pub options: &'static [&'static str],
    /// Makes its triangles on the CPU. A mesh and a light need more for that, and make only the outline that is measured.
    pub tessellate: fn(&PrimitiveColumns, &Sheet, &Viewpoint, &mut Sink),
    /// Defines `corner_of`, which does the same on the GPU.
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub wgsl: &'static str,
    /// If it takes `segments`.
    pub segments: Option<SegmentSpec>,
}

pub(crate) struct SegmentSpec {
    /// A ribbon has segments along its length alone, and its functions take a number. A grid's take a `vec2`.
    pub is_ribbon: bool,
    /// Besides `pos`, the fields that can be functions of the corner.
    pub per_corner: &'static [&'static str],
    /// The fields that have no meaning once `pos` places every corner.
    pub replaced: &'static [&'static str],
    /// Fields that have another value at the far end: the place of each, the place of that other, and their length.
    pub ramps: &'static [(usize, usize, usize)],
    /// Fills the mesh's empty list of vertices. The last argument is the start and size of its frame in the texture.
    pub add_vertices: fn(&mut SegmentMesh, Segmented, &Projector, (Vec2, Vec2)),
    /// Sets the fields that `dump` shows, given its centre and its first and last corners.
    pub summarise: fn(&mut Primitive, Vec3, [Corner; 2]),
    /// In place of [`KindSpec::wgsl`].
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub wgsl: &'static str,
}
