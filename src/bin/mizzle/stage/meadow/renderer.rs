//! Draws the meadow, or the 2D map that stands in for it.

use std::ops::Range;

use crate::gpu::{Gpu, Pipeline, Triangles};
use crate::stage::model::{Model, for_models};

pub struct MeadowRenderer {
    triangles: Triangles,
    ground_indices: u32,
    shelters: Range<u32>,
    ground: wgpu::RenderPipeline,
    tiles: wgpu::RenderPipeline,
}

impl MeadowRenderer {
    /// `stage` is one of the stage's pipelines, whose shader, group and targets these share.
    pub fn new(gpu: &Gpu, model: &Model, stage: &Pipeline) -> MeadowRenderer {
        MeadowRenderer {
            triangles: Triangles::new(gpu, &model.vertices, &model.indices),
            ground_indices: model.ground_indices,
            shelters: model.shelters.clone(),
            ground: gpu.pipeline(for_models("ground", stage)),
            tiles: gpu.pipeline(Pipeline { fragment: "tiles", ..stage.clone() }),
        }
    }

    pub fn draw(&self, things: &wgpu::RenderPipeline, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(things);
        self.triangles.draw(pass, self.ground_indices..self.triangles.all().end);
        pass.set_pipeline(&self.ground);
        self.triangles.draw(pass, 0..self.ground_indices);
    }

    pub fn draw_map(&self, things: &wgpu::RenderPipeline, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.tiles);
        pass.draw(0..3, 0..1);
        // Weather keeps out from under them here too, so they had better be seen.
        pass.set_pipeline(things);
        self.triangles.draw(pass, self.shelters.clone());
    }
}
