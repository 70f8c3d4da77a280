//! Builds the shaders of preloaded effects, and draws nothing with each, since drivers put work off until then.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Geometry, Pass, Pictures, Plan, Readiness, Recipe, Target, lacks_picture};
use crate::evaluate::Vertex;
use crate::frame::{Frame, Group, Piece, Source, Span};
use crate::trace::Trace;

#[derive(Default)]
pub(super) struct Warming {
    /// The id of the last repertoire that is all ready.
    repertoire: u64,
    pieces: HashSet<u64>,
}

impl<S: Clone> Plan<S> {
    pub(crate) fn is_warm(&self, frame: &Frame) -> bool {
        frame.repertoire.id == self.warming.repertoire || frame.repertoire.pieces.is_empty()
    }

    /// Call it after the frame's own draws, whose shaders are wanted sooner.
    pub(super) fn warm(&mut self, frame: &Frame, target: &Target, shaders: &mut impl FnMut(&Recipe) -> Readiness<S>) {
        if self.is_warm(frame) {
            return;
        }
        let known = std::mem::take(&mut self.warming.pieces);
        for (id, piece) in &frame.repertoire.pieces {
            if known.contains(id) || self.warm_piece(frame, piece, target, shaders) {
                self.warming.pieces.insert(*id);
            }
        }
        let left = frame.repertoire.pieces.len() - self.warming.pieces.len();
        self.pending += left;
        if left == 0 {
            self.warming.repertoire = frame.repertoire.id;
        }
    }

    /// Returns false if its shader is not ready yet.
    fn warm_piece(
        &mut self,
        frame: &Frame,
        Piece { source, style, call }: &Piece,
        target: &Target,
        shaders: &mut impl FnMut(&Recipe) -> Readiness<S>,
    ) -> bool {
        let call = call.as_ref().filter(|_| target.evaluator == super::Evaluator::Gpu);
        let recipe = match call {
            Some((trace, call)) => Recipe::particles(&trace.calls[*call], target, &frame.view),
            None => Recipe::mesh(style.blend, style.depth_test, style.soft, target),
        };
        let shader = match shaders(&recipe) {
            Readiness::Ready(shader) => shader,
            Readiness::Pending => return false,
            Readiness::Refused(_) => return true,
        };
        let (pictures, geometry) = match call {
            Some((trace, call)) if lacks_picture(&trace.calls[*call], target) => return true,
            Some((trace, call)) => self.no_particles(source, trace, *call),
            None => (Pictures::One(source.texture(style).cloned()), self.no_triangles()),
        };
        self.passes.push(Pass { shader, pictures, geometry });
        true
    }

    fn no_particles(&mut self, source: &Source, trace: &Arc<Trace>, call: usize) -> (Pictures, Geometry) {
        let rows = self.staging.data.len();
        self.staging.data.resize(rows + trace.row.len(), 0.0);
        let group = Group { rows, ..Group::empty(trace.clone()) };
        let (topology, pictures) = (group.style_of(call).topology(), Pictures::of(&trace.calls[call], source));
        let geometry = Geometry::Particles {
            uniforms: self.staging.add_call(&group, call, &pictures),
            records: self.staging.add_records([Span::default()].into_iter()),
            topology,
            indices: topology.index_count(),
        };
        (pictures, geometry)
    }

    fn no_triangles(&mut self) -> Geometry {
        let start = self.mesh.indices.len() as u32;
        self.mesh.indices.extend([self.mesh.vertices.len() as u32; 3]);
        self.mesh.vertices.push(Vertex::default());
        Geometry::Mesh(start..start + 3)
    }
}
