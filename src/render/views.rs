//! What has been prepared for each view, until it is drawn.

use super::buffers::ViewBuffers;
use super::wgpu;
use crate::frame::{Draw, Frame};
use crate::plan::{Geometry, Pass};
use crate::view::{MAX_PARTS, Selection};

#[derive(Default)]
pub(super) struct PreparedView {
    pub id: u8,
    pub selection: Selection,
    pub buffers: ViewBuffers,
    pub passes: Vec<PreparedPass>,
    /// As in the plan, and one more at the split.
    pub steps: Vec<usize>,
    pub steps_before_split: usize,
    /// The host's depth, and its image.
    pub scene: [Option<wgpu::BindGroup>; 2],
}

pub(super) struct PreparedPass {
    pub pipeline: wgpu::RenderPipeline,
    pub texture: wgpu::BindGroup,
    pub geometry: Geometry,
    /// Of its topology.
    pub indices: Option<wgpu::Buffer>,
}

impl PreparedView {
    pub(super) fn split(&mut self, passes: &[Pass<wgpu::RenderPipeline>], frame: &Frame, layer: Option<f64>) {
        let is_above = |draw: &Draw| layer.is_some_and(|layer| draw.key.screen || draw.key.layer >= layer);
        let split =
            (self.steps[0]..passes.len()).find(|&place| frame.draws.get(passes[place].draw).is_some_and(is_above));
        self.steps_before_split = self.steps.partition_point(|&start| start < split.unwrap_or(usize::MAX));
        if let Some(split) = split.filter(|split| !self.steps.contains(split)) {
            self.steps.insert(self.steps_before_split, split);
        }
    }

    pub(super) fn render(&self, pass: &mut wgpu::RenderPass) {
        self.bind_scene(pass);
        self.draw(self.steps[0]..self.passes.len(), pass);
    }

    pub(super) fn bind_scene(&self, pass: &mut wgpu::RenderPass) {
        for (index, group) in (2..).zip(&self.scene).filter(|(_, group)| group.is_some()) {
            pass.set_bind_group(index, group, &[]);
        }
    }

    pub(super) fn draw(&self, passes: std::ops::Range<usize>, pass: &mut wgpu::RenderPass) {
        for prepared in &self.passes[passes] {
            pass.set_pipeline(&prepared.pipeline);
            pass.set_bind_group(1, &prepared.texture, &[]);
            if let Some(indices) = &prepared.indices {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
            }
            match &prepared.geometry {
                Geometry::Particles { uniforms, records, indices, .. } => {
                    self.buffers.bind_particles(pass, *uniforms, records.start);
                    pass.draw_indexed(0..*indices, 0, 0..records.len() as u32);
                }
                Geometry::Mesh(indices) => {
                    self.buffers.bind_mesh(pass);
                    pass.draw_indexed(indices.clone(), 0, 0..1);
                }
            }
        }
    }
}

/// Moves the frame's own to the end. A new part takes over the buffers of the oldest, if its view has too many.
pub(super) fn place_for<'a>(views: &'a mut Vec<PreparedView>, frame: &Frame) -> &'a mut PreparedView {
    let (id, selection) = (frame.view.id, frame.view.selection);
    let mut place = views.iter().position(|view| (view.id, view.selection) == (id, selection));
    if place.is_none() && views.iter().filter(|view| view.id == id).count() >= MAX_PARTS {
        place = views.iter().position(|view| view.id == id);
    }
    let view = place.map(|place| views.remove(place)).unwrap_or_default();
    views.push_mut(PreparedView { id, selection, ..view })
}
