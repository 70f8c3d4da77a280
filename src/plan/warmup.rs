//! Builds the shaders of preloaded effects, and draws nothing with each, since drivers put work off until then.

use std::collections::HashSet;
use std::sync::Arc;

use super::pipeline::TerrainSource;
use super::{DrawTextures, Geometry, Pass, PipelineDesc, Plan, Readiness, Role, Target, lacks_scene_color, shape_of};
use crate::frame::{Frame, Group, PreloadItem, Source, Span};
use crate::primitive::geometry::Vertex;
use crate::trace::Trace;

#[derive(Default)]
pub(super) struct Warmup {
    /// The id of the last preload list that is all ready.
    preload_list: u64,
    items: HashSet<u64>,
    /// What they were built for.
    terrain: Option<TerrainSource>,
}

impl<S: Clone> Plan<S> {
    pub(crate) fn is_warm(&self, frame: &Frame) -> bool {
        let is_current = self.warmup.terrain == Some(TerrainSource::of(&frame.world.terrain));
        (is_current && frame.preload_list.id == self.warmup.preload_list) || frame.preload_list.items.is_empty()
    }

    /// Call it after the frame's own draws, whose shaders are wanted sooner.
    pub(super) fn warm(
        &mut self,
        frame: &Frame,
        target: &Target,
        shaders: &mut impl FnMut(&PipelineDesc) -> Readiness<S>,
    ) {
        if self.is_warm(frame) {
            return;
        }
        let terrain = Some(TerrainSource::of(&frame.world.terrain));
        if self.warmup.terrain != terrain {
            self.warmup = Warmup { terrain, ..Warmup::default() };
        }
        let known = std::mem::take(&mut self.warmup.items);
        for (id, item) in &frame.preload_list.items {
            if known.contains(id) || self.warm_item(frame, item, target, shaders) {
                self.warmup.items.insert(*id);
            }
        }
        let left = frame.preload_list.items.len() - self.warmup.items.len();
        self.pending += left;
        if left == 0 {
            self.warmup.preload_list = frame.preload_list.id;
        }
    }

    /// Returns false if its shader is not ready yet.
    fn warm_item(
        &mut self,
        frame: &Frame,
        PreloadItem { source, style, call }: &PreloadItem,
        target: &Target,
        shaders: &mut impl FnMut(&PipelineDesc) -> Readiness<S>,
    ) -> bool {
        let call = call.as_ref().filter(|_| target.evaluator == super::Evaluator::Gpu);
        let desc = match call {
            Some((trace, call)) => PipelineDesc::particles(&trace.calls[*call], target, frame),
            None => PipelineDesc::mesh(style.blend, style.depth_test, style.soft, target),
        };
        // A host gives the scene colour only in the frames that read it, and a light has a shader for those.
        if desc.is_light() && matches!(shaders(&desc.with_scene_color()), Readiness::Pending) {
            return false;
        }
        let shader = match shaders(&desc) {
            Readiness::Ready(shader) => shader,
            Readiness::Pending => return false,
            Readiness::Refused(_) => return true,
        };
        let (empty_draw, role) = match call {
            Some((trace, call)) if lacks_scene_color(&trace.calls[*call], target) => return true,
            Some((trace, call)) => {
                (self.no_particles(frame, source, trace, *call), Role::of_triangles(trace.calls[*call].style.blend))
            }
            None => (
                Some((DrawTextures::One(source.texture(style).cloned()), self.no_triangles())),
                Role::of_triangles(style.blend),
            ),
        };
        self.passes.extend(empty_draw.map(|(draw_textures, geometry)| Pass {
            shader,
            draw_textures,
            geometry,
            role,
            draw: self.draw,
        }));
        true
    }

    fn no_particles(
        &mut self,
        frame: &Frame,
        source: &Source,
        trace: &Arc<Trace>,
        call: usize,
    ) -> Option<(DrawTextures, Geometry)> {
        let instances = self.staging.data.len();
        self.staging.data.resize(instances + trace.instance_data.len(), 0.0);
        let group = Group { instances, ..Group::empty(trace.clone()) };
        let (topology, draw_textures) = shape_of(frame, &group, call, source)?;
        let geometry = Geometry::Particles {
            uniforms: self.staging.add_call(&group, call, source.model(&trace.calls[call].style), &draw_textures, true),
            records: self.staging.add_records([Span::default()].into_iter()),
            topology,
            indices: topology.index_count(),
        };
        Some((draw_textures, geometry))
    }

    fn no_triangles(&mut self) -> Geometry {
        let start = self.mesh.indices.len() as u32;
        self.mesh.indices.extend([self.mesh.vertices.len() as u32; 3]);
        self.mesh.vertices.push(Vertex::default());
        Geometry::Mesh(start..start + 3)
    }
}
