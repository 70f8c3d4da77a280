//! The triangles that `mesh` draws: read from a glTF [`file`](mod@file), or made in Lua.

pub(crate) mod file;
pub(crate) mod surface;

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rustc_hash::FxBuildHasher;

use crate::texture::Texture;
use surface::Surface;

/// Their corners must have 16-bit indices. A side that is drawn from behind too counts twice.
pub(crate) const MAX_TRIANGLES: usize = 20_000;

/// One corner of a triangle, as three RGBA texels. `mesh.wgsl` reads it.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ModelCorner {
    pub pos: Vec3,
    pub u: f32,
    /// Zero stands for the triangle's own, until the model is made.
    pub normal: Vec3,
    pub v: f32,
    /// sRGB.
    pub color: Vec3,
    pub alpha: f32,
}

#[derive(Default)]
pub(crate) struct Model {
    /// Its file's path, or `<made>`.
    pub name: String,
    pub triangles: Vec<[ModelCorner; 3]>,
    pub texture: Option<Arc<Texture>>,
    /// How far it reaches from its origin.
    pub radius: f32,
    surface: OnceLock<Arc<Surface>>,
}

/// A model as a script names it.
#[derive(Clone)]
pub(crate) enum ModelSpec {
    File(String),
    Made(Arc<Model>),
}

impl ModelSpec {
    /// The same for the same model, in any script.
    pub(crate) fn hash(&self) -> u64 {
        match self {
            ModelSpec::File(path) => FxBuildHasher.hash_one(path),
            ModelSpec::Made(model) => FxBuildHasher.hash_one(bytemuck::cast_slice::<_, u32>(&model.triangles)),
        }
    }
}

impl Model {
    /// Triangles with no area are left out.
    pub(crate) fn new(
        name: &str,
        mut triangles: Vec<[ModelCorner; 3]>,
        texture: Option<Arc<Texture>>,
    ) -> Result<Model, String> {
        if triangles.len() > MAX_TRIANGLES {
            return Err(format!("it is over the limit of {MAX_TRIANGLES} triangles"));
        }
        if !bytemuck::cast_slice::<_, f32>(&triangles).iter().all(|number| number.abs() < 1e9) {
            return Err("one of its numbers is not finite".into());
        }
        triangles.retain_mut(|corners| {
            let Some(own) = (corners[1].pos - corners[0].pos).cross(corners[2].pos - corners[0].pos).try_normalize()
            else {
                return false;
            };
            corners.iter_mut().for_each(|corner| corner.normal = corner.normal.normalize_or(own));
            true
        });
        if triangles.is_empty() {
            return Err("it has no triangles".into());
        }
        let radius = triangles.iter().flatten().map(|corner| corner.pos.length()).fold(0.0, f32::max);
        Ok(Model { name: name.into(), triangles, texture, radius, surface: OnceLock::new() })
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.triangles) + self.texture.as_ref().map_or(0, |texture| texture.bytes())
    }

    /// `None` for the stand-in of one that could not be read.
    pub(crate) fn surface(&self) -> Option<&Arc<Surface>> {
        let corners = |triangle: usize| self.triangles[triangle].map(|corner| corner.pos);
        let make = || Arc::new(Surface::new(self.triangles.len(), corners, None));
        (!self.triangles.is_empty()).then(|| self.surface.get_or_init(make))
    }
}
