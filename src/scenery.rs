//! The host's triangles, and what is worked out from them.
//!
//! [`Triangles`] go through an [`intake`], a little in each update, into the [`index`], which answers exact queries.
//! Shaders cannot search that, so a [`baker`] keeps a [`clipmap`] of [`column`]s around each camera.

pub(crate) mod baker;
pub(crate) mod clipmap;
pub(crate) mod column;
pub(crate) mod enclosure;
pub(crate) mod index;
pub(crate) mod intake;
mod raster;
mod tile;

use glam::Vec3;

use crate::error::Error;

/// Work is counted in units of about ten nanoseconds, so that its progress does not depend on a clock.
pub(crate) type Work = usize;

/// A part of a level, for [`Engine::add_scenery`](crate::Engine::add_scenery).
///
/// A triangle's front is the side that `(b − a) × (c − a)` points to, which must be the outside of a solid. That is
/// anticlockwise in a right-handed space, as in glTF, and clockwise in a left-handed one.
#[derive(Clone, Debug)]
pub struct Triangles {
    vertices: Vec<Vec3>,
    indices: Vec<u32>,
}

/// What a part of the scenery is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneryKind {
    /// Land, floors, walls and roofs.
    #[default]
    Solid,
    /// The surface of a pond, a river or a sea.
    Water,
}

/// Names a part of the scenery, for [`Engine::remove_scenery`](crate::Engine::remove_scenery).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SceneryId(pub(crate) u64);

impl Triangles {
    /// Every three `indices` name the vertices of a triangle. With no indices, every three vertices are one.
    /// Neither list is copied.
    ///
    /// # Errors
    /// If they do not come in threes, or an index is past the last vertex.
    pub fn new(vertices: Vec<[f32; 3]>, indices: Vec<u32>) -> Result<Triangles, Error> {
        let (count, what) = if indices.is_empty() { (vertices.len(), "vertices") } else { (indices.len(), "indices") };
        if count % 3 != 0 {
            return Err(Error::invalid(format!("{count} {what} do not make whole triangles")));
        }
        if let Some(index) = indices.iter().copied().max().filter(|&index| index as usize >= vertices.len()) {
            return Err(Error::invalid(format!("a triangle names vertex {index}, and there are {}", vertices.len())));
        }
        Ok(Triangles { vertices: bytemuck::cast_vec(vertices), indices })
    }

    /// How many triangles there are.
    pub fn count(&self) -> usize {
        if self.indices.is_empty() { self.vertices.len() / 3 } else { self.indices.len() / 3 }
    }

    #[inline]
    pub(crate) fn corners(&self, triangle: u32) -> [Vec3; 3] {
        let first = triangle as usize * 3;
        match self.indices.get(first..first + 3) {
            Some(indices) => [0, 1, 2].map(|corner| self.vertices[indices[corner] as usize]),
            None => [0, 1, 2].map(|corner| self.vertices[first + corner]),
        }
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    const EMPTY: Bounds = Bounds { low: Vec3::MAX, high: Vec3::MIN };

    fn of(points: impl IntoIterator<Item = Vec3>) -> Bounds {
        points.into_iter().fold(Bounds::EMPTY, Bounds::with)
    }

    fn with(self, point: Vec3) -> Bounds {
        Bounds { low: self.low.min(point), high: self.high.max(point) }
    }
}
