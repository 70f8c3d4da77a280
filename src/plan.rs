//! How to draw a frame on a GPU, with no graphics API in it: shaders, bytes to upload, textures and draws. A renderer
//! only carries it out.

mod cache;
mod fields;
mod settings;
mod shader;
mod uniforms;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::evaluate::thinning::{MOST_PRIMITIVES, Ration};
use crate::evaluate::{Mesh, Vertex};
use crate::frame::{Content, Draw, Frame, Span};
use crate::primitive::{Blend, Topology};
use crate::texture::Texture;
use crate::trace::Call;
pub(crate) use cache::Cache;
pub use settings::{Evaluator, RendererStats};
pub(crate) use shader::{Recipe, SceneDepth, ShaderKey};
pub(crate) use uniforms::{CALL_SIZE, DATA_WIDTH, Staging, VIEW_SIZE};

/// The most corners that one instance record covers.
const LONGEST_RECORD: u32 = 8192;
/// Primitives a frame that the CPU makes for emitters whose shaders are not ready.
const STAND_IN_PRIMITIVES: usize = 24_000;
const MOST_REFUSALS: usize = 64;

/// What a plan must suit.
pub(crate) struct Target {
    pub evaluator: Evaluator,
    /// Whether it blends in linear light.
    pub is_linear: bool,
    pub scene_depth: SceneDepth,
    /// The depth buffer holds the first times a projected z, plus the second.
    pub depth_mapping: [f32; 2],
    pub uniform_alignment: usize,
    pub largest_buffer: u64,
    pub largest_texture: u32,
}

pub(crate) enum Readiness<S> {
    Ready(S),
    Pending,
    /// With the driver's words.
    Refused(String),
}

/// One draw call, with a renderer's handle to its shader.
pub(crate) struct Pass<S> {
    pub shader: S,
    pub texture: Option<Arc<Texture>>,
    pub geometry: Geometry,
}

#[derive(Clone)]
pub(crate) enum Geometry {
    /// The first `indices` of [`indices_of`] the topology, for each record.
    Particles { uniforms: u32, records: Range<u32>, topology: Topology, indices: u32 },
    /// A range of the mesh's indices.
    Mesh(Range<u32>),
}

/// Who works out a draw's corners.
enum Route<S> {
    Gpu(S),
    /// The CPU, until a shader is ready.
    StandIn,
    Cpu,
}

pub(crate) struct Plan<S> {
    pub passes: Vec<Pass<S>>,
    pub staging: Staging,
    pub mesh: Mesh,
    /// How many draws the CPU stands in for.
    pub pending: usize,
    pub diagnostics: Vec<Diagnostic>,
    refusals: HashSet<ShaderKey>,
}

impl<S> Default for Plan<S> {
    fn default() -> Self {
        Plan {
            passes: Vec::new(),
            staging: Staging::default(),
            mesh: Mesh::default(),
            pending: 0,
            diagnostics: Vec::new(),
            refusals: HashSet::new(),
        }
    }
}

impl<S> Plan<S> {
    /// `shaders` finds or starts a shader. One for a mesh may not be pending.
    pub(crate) fn build(&mut self, frame: &Frame, target: &Target, mut shaders: impl FnMut(&Recipe) -> Readiness<S>) {
        self.passes.clear();
        self.mesh.clear();
        self.staging.begin(frame, target);

        // Which draws the GPU can take decides how much of the others the CPU can afford.
        let can_use_gpu = target.evaluator == Evaluator::Gpu && frame.world.terrain.fits(target.largest_texture);
        let mut route = |draw: &Draw| match call_of(frame, draw) {
            Some(call) if can_use_gpu && call.fits_shader => {
                self.route(draw, &Recipe::particles(call, target), &mut shaders)
            }
            _ => Route::Cpu,
        };
        let routes: Vec<Route<S>> = frame.draws.iter().map(&mut route).collect();
        self.pending = routes.iter().filter(|route| matches!(route, Route::StandIn)).count();
        let [stand_in, on_cpu] = rations(frame, &routes, target);

        let mut routes = routes.into_iter().enumerate().peekable();
        while let Some((index, route)) = routes.next() {
            if let Route::Gpu(shader) = route {
                self.close_batches(target, &mut shaders);
                self.add_particles(frame, &frame.draws[index], shader);
                continue;
            }
            let mut end = index + 1;
            while routes.next_if(|(_, next)| std::mem::discriminant(next) == std::mem::discriminant(&route)).is_some() {
                end += 1;
            }
            self.mesh.add(
                frame,
                &frame.draws[index..end],
                if let Route::StandIn = route { &stand_in } else { &on_cpu },
            );
        }
        self.close_batches(target, &mut shaders);

        self.staging.finish();
        let largest = self.staging.bytes().max(size_of_val(self.mesh.vertices())) as u64;
        if largest > target.largest_buffer || self.staging.data_size()[1] > target.largest_texture {
            self.passes.clear();
        }
    }

    fn route(&mut self, draw: &Draw, recipe: &Recipe, shaders: &mut impl FnMut(&Recipe) -> Readiness<S>) -> Route<S> {
        match shaders(recipe) {
            Readiness::Ready(shader) => return Route::Gpu(shader),
            Readiness::Pending => return Route::StandIn,
            Readiness::Refused(why) => self.report(recipe, &draw.source.path, "so the CPU draws it", &why),
        }
        Route::Cpu
    }

    fn report(&mut self, recipe: &Recipe, file: &str, outcome: &str, why: &str) {
        if self.refusals.len() < MOST_REFUSALS && self.refusals.insert(recipe.key()) {
            let why = why.split_whitespace().collect::<Vec<_>>().join(" ");
            let message = format!("the graphics driver refused a shader, {outcome}: {why}");
            self.diagnostics.push(Diagnostic::warning(file, &message));
        }
    }

    fn add_particles(&mut self, frame: &Frame, draw: &Draw, shader: S) {
        let Content::Call { group, call } = draw.content else { return };
        let (spans, owner) = (frame.spans_of(group), &frame.groups[group]);
        let call = &owner.trace.calls[call];
        let (topology, texture) = (call.topology, draw.source.texture(&call.style));
        let length = record_length(spans).min(most_in_record(topology));
        let geometry = Geometry::Particles {
            uniforms: self.staging.add_call(owner, call, texture),
            records: self.staging.add_spans(group, spans, length),
            topology,
            indices: length * topology.index_count(),
        };
        self.passes.push(Pass { shader, texture: texture.cloned(), geometry });
    }

    /// Turns the mesh's batches so far into passes.
    fn close_batches(&mut self, target: &Target, shaders: &mut impl FnMut(&Recipe) -> Readiness<S>) {
        let mut batches = std::mem::take(&mut self.mesh.batches);
        for batch in batches.drain(..) {
            let recipe = Recipe::mesh(batch.blend, batch.depth_test, batch.soft, target);
            match shaders(&recipe) {
                Readiness::Ready(shader) => {
                    self.passes.push(Pass { shader, texture: batch.texture, geometry: Geometry::Mesh(batch.indices) })
                }
                Readiness::Refused(why) => self.report(&recipe, "", "so some primitives are left out", &why),
                Readiness::Pending => {}
            }
        }
        self.mesh.batches = batches;
    }
}

fn call_of<'a>(frame: &'a Frame, draw: &Draw) -> Option<&'a Arc<Call>> {
    let Content::Call { group, call } = draw.content else { return None };
    Some(&frame.groups[group].trace.calls[call])
}

/// For the stand-ins, and for the CPU's other draws.
fn rations<S>(frame: &Frame, routes: &[Route<S>], target: &Target) -> [Ration; 2] {
    let mut takes = vec![[false; 2]; frame.groups.len()];
    for (draw, route) in frame.draws.iter().zip(routes) {
        match (draw.content.group(), route) {
            (Some(group), Route::StandIn) => takes[group][0] = true,
            (Some(group), Route::Cpu) => takes[group][1] = true,
            _ => {}
        }
    }
    // A line has eight vertices.
    let room = (target.largest_buffer.min(1 << 30) as usize / (8 * size_of::<Vertex>())).min(MOST_PRIMITIVES);
    let room = room.saturating_sub(frame.direct.len() + STAND_IN_PRIMITIVES);
    [
        Ration::new(frame, STAND_IN_PRIMITIVES, |group| takes[group][0]),
        Ration::new(frame, room, |group| takes[group][1]),
    ]
}

/// How many particles each instance record should cover. Every record costs that many primitives, filled or not, and
/// the mean wastes at most half of them.
fn record_length(spans: &[Span]) -> u32 {
    let particles: u64 = spans.iter().map(|span| u64::from(span.count)).sum();
    particles.div_ceil(spans.len().max(1) as u64).clamp(1, LONGEST_RECORD.into()) as u32
}

fn most_in_record(topology: Topology) -> u32 {
    (LONGEST_RECORD / topology.corners()).max(1)
}

/// The triangles of the longest record.
pub(crate) fn indices_of(topology: Topology) -> Vec<u16> {
    let of_one = |place: u32| topology.indices().map(move |corner| (place * topology.corners() + corner) as u16);
    (0..most_in_record(topology)).flat_map(of_one).collect()
}

/// A factor of the blend equation, which is always a sum.
#[derive(Clone, Copy)]
pub(crate) enum Factor {
    Zero,
    One,
    Target,
    OneLessAlpha,
}

/// For the source's and the target's colour, and then for their alpha.
pub(crate) fn blend_factors(blend: Blend) -> [Factor; 4] {
    use Factor::{One, OneLessAlpha, Target, Zero};
    match blend {
        Blend::Alpha => [One, OneLessAlpha, One, OneLessAlpha],
        Blend::Add => [One, One, Zero, One],
        Blend::Multiply => [Target, OneLessAlpha, Zero, One],
    }
}

/// The mip levels to upload: on a device that cannot hold the whole picture, a smaller one stands in. No texture is white.
pub(crate) fn levels_of(texture: Option<&Texture>, largest: u32) -> Vec<([u32; 2], &[u8])> {
    let levels = texture.into_iter().flat_map(Texture::levels);
    let fitting: Vec<_> = levels.filter(|(size, _)| size[0].max(size[1]) <= largest).collect();
    if fitting.is_empty() { vec![([1, 1], &[u8::MAX; 4])] } else { fitting }
}
