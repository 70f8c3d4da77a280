//! Meshes as triangles. A texture function is worked out at their corners.

use glam::Vec4Swizzles;

use super::blocks::Block;
use super::pixels::{Job, Pixels, Spot};
use crate::model::Model;
use crate::primitive::geometry::Sink;
use crate::primitive::mesh::{self, Placed};
use crate::texture::Sheet;
use crate::view::Viewpoint;

#[derive(Default)]
pub(super) struct ModelMesher {
    corners: Vec<Placed>,
    pixels: Pixels,
}

impl ModelMesher {
    /// `sheet` is that of the mesh's own texture, if it has one.
    pub(super) fn add(
        &mut self,
        block: &Block,
        (model, sheet): (&Model, Option<&Sheet>),
        job: Option<Job>,
        view: &Viewpoint,
        sink: &mut Sink,
    ) {
        for (lane, spawn) in block.each_living() {
            let own = block.columns.primitive(lane);
            self.corners.clear();
            if own.is_finite() && !own.is_transparent() {
                mesh::place(&own, model, view, &mut self.corners);
            }
            if let Some(job) = job.filter(|_| !self.corners.is_empty()) {
                self.pixels.spots.clear();
                self.pixels.spots.extend(self.corners.iter().map(|&Placed { point, normal, uv, .. }| {
                    let clip = view.clip * point.extend(1.0);
                    Spot { place: clip.xy() / clip.w, uv, pos: view.eye + point, normal, lane, slot: spawn.slot }
                }));
                self.pixels.forget_scenery();
                self.pixels.find_scenery(job);
                self.pixels.run(job, block);
                self.corners.iter_mut().zip(&self.pixels.colors).for_each(|(corner, color)| corner.color *= *color);
            }
            mesh::add(&own, &self.corners, sheet, view, sink);
        }
    }
}
