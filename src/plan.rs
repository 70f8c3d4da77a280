//! How to draw a frame on a GPU, with no graphics API in it: shaders, bytes to upload, textures and draws. A renderer
//! only carries it out.

mod cache;
mod compiler;
mod draw_textures;
mod fields;
mod pipeline;
mod settings;
mod shader;
mod uniforms;
mod warmup;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::evaluate::sorting::Sorter;
use crate::evaluate::thinning::{CpuBudget, MAX_PRIMITIVES};
use crate::evaluate::{Mesh, draw_runs};
use crate::frame::{Content, Draw, Frame, Group, Source, Span};
use crate::primitive::geometry::Vertex;
use crate::primitive::{Blend, Topology};
use crate::trace::Call;
pub(crate) use cache::Cache;
pub(crate) use compiler::Compiler;
pub(crate) use draw_textures::{DrawTextures, levels_of};
pub(crate) use pipeline::{DepthTest, PipelineDesc, SceneDepth, ShaderKey};
pub use settings::{Evaluator, RendererStats};
#[cfg(feature = "godot")]
pub(crate) use uniforms::CALL_HEADER_SIZE;
pub(crate) use uniforms::{CALL_SIZE, DATA_WIDTH, Staging, VIEW_SIZE};
use warmup::Warmup;

/// The most corners that one instance record covers, unless they are a model's.
const MAX_RECORD: u32 = 8192;
/// Primitives a frame that the CPU makes for emitters whose shaders are not ready.
const STAND_IN_PRIMITIVES: usize = 24_000;
/// A renderer drops its index buffers when it has more, since `segments` may change in every frame.
pub(crate) const MAX_TOPOLOGIES: usize = 256;
/// The scene colour is copied at most so many times in a frame.
const MAX_STEPS: usize = 4;
const MAX_REFUSALS: usize = 64;

/// What a plan must suit.
pub(crate) struct Target {
    pub evaluator: Evaluator,
    /// Whether it blends in linear light.
    pub is_linear: bool,
    /// Whether it is a cached texture, which keeps its colour and its alpha apart.
    pub is_cached_texture: bool,
    pub has_depth_buffer: bool,
    pub scene_depth: SceneDepth,
    pub has_scene_color: bool,
    /// Whether the scene colour is copied again before a draw that reads it.
    pub refreshes_picture: bool,
    /// Whether solids are drawn first and write depth, and whether that is the depth which the other draws then read.
    pub writes_depth: bool,
    pub solids_are_scenery: bool,
    /// The depth buffer holds the first times a projected z, plus the second.
    pub depth_mapping: [f32; 2],
    /// If it holds a logarithm instead: what `log2(1 + w)` is multiplied by.
    pub log_depth: Option<f32>,
    pub uniform_alignment: usize,
    pub largest_buffer: u64,
    pub largest_texture: u32,
}

impl Target {
    /// For the same device.
    pub(crate) fn for_cached_texture(&self) -> Target {
        Target {
            is_linear: false,
            is_cached_texture: true,
            has_depth_buffer: false,
            scene_depth: SceneDepth::None,
            has_scene_color: false,
            refreshes_picture: false,
            writes_depth: false,
            solids_are_scenery: false,
            depth_mapping: [1.0, 0.0],
            log_depth: None,
            ..*self
        }
    }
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
    pub draw_textures: DrawTextures,
    pub geometry: Geometry,
    pub role: Role,
    /// The place of the frame's draw that it is for, or of the last of several.
    #[allow(dead_code, reason = "OpenGL has no use for it")]
    pub draw: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Solid,
    /// Its texture function reads the scene colour.
    ReadsPicture,
    Other,
}

impl Role {
    fn of(call: &Call) -> Role {
        match &call.procedural {
            _ if call.style.blend == Blend::Solid => Role::Solid,
            Some(procedural) if procedural.reads_scene_color => Role::ReadsPicture,
            _ => Role::Other,
        }
    }

    fn of_triangles(blend: Blend) -> Role {
        if blend == Blend::Solid { Role::Solid } else { Role::Other }
    }
}

#[derive(Clone)]
pub(crate) enum Geometry {
    /// The first `indices` of [`indices_of`] the topology, for each record.
    Particles { uniforms: u32, records: Range<u32>, topology: Topology, indices: u32 },
    /// A range of the mesh's indices.
    Mesh(Range<u32>),
}

/// Who works out a draw's corners.
#[derive(Clone)]
enum Route<S> {
    Gpu(S),
    /// The GPU, in the order that the CPU finds. It has a shader for each call that each draw of its run draws.
    Sorted(Vec<Vec<Option<S>>>),
    /// The same, for the rest of that run.
    SortedAlready,
    /// The CPU, until a shader is ready.
    StandIn,
    Cpu,
}

pub(crate) struct Plan<S> {
    pub passes: Vec<Pass<S>>,
    /// Where each step starts among the passes. The scene is copied before each. The passes before the first are solids.
    pub steps: Vec<usize>,
    pub staging: Staging,
    pub mesh: Mesh,
    /// How many draws the CPU fallback draws for, and how many that are preloaded wait for a shader.
    pub pending: usize,
    pub diagnostics: Vec<Diagnostic>,
    refusals: HashSet<ShaderKey>,
    /// The scripts that have been told of.
    overflows: HashSet<Arc<str>>,
    sorter: Sorter,
    warmup: Warmup,
    /// The draw that is being planned.
    draw: usize,
}

impl<S> Default for Plan<S> {
    fn default() -> Self {
        Plan {
            passes: Vec::new(),
            steps: Vec::new(),
            staging: Staging::default(),
            mesh: Mesh::default(),
            pending: 0,
            diagnostics: Vec::new(),
            refusals: HashSet::new(),
            overflows: HashSet::new(),
            sorter: Sorter::default(),
            warmup: Warmup::default(),
            draw: 0,
        }
    }
}

impl<S: Clone> Plan<S> {
    /// `shaders` finds or starts a shader. One for a mesh may not be pending.
    pub(crate) fn build(
        &mut self,
        frame: &Frame,
        target: &Target,
        mut shaders: impl FnMut(&PipelineDesc) -> Readiness<S>,
    ) {
        self.passes.clear();
        self.mesh.clear();
        self.mesh.solids_are_scenery = target.solids_are_scenery;
        self.mesh.lights_use_depth = target.evaluator == Evaluator::Gpu;
        self.staging.begin(frame, target);

        // Which draws the GPU can take decides how much of the others the CPU can afford.
        let has_room = self.staging.rows(&frame.states) < target.largest_texture;
        let can_use_gpu =
            target.evaluator == Evaluator::Gpu && has_room && frame.world.terrain.fits(target.largest_texture);
        let mut routes = Vec::with_capacity(frame.draws.len());
        for run in draw_runs(&frame.draws) {
            if can_use_gpu && matches!(run[0].content, Content::Sorted { .. }) {
                let first = self.route_sorted(frame, run, target, &mut shaders);
                let rest = if let Route::Sorted(_) = first { Route::SortedAlready } else { first.clone() };
                routes.extend([first].into_iter().chain(std::iter::repeat_n(rest, run.len() - 1)));
                continue;
            }
            routes.extend(run.iter().map(|draw| match draw.content {
                Content::Call { group, call } if can_use_gpu => {
                    self.route(frame, draw, &frame.groups[group].trace.calls[call], target, &mut shaders)
                }
                _ => Route::Cpu,
            }));
        }
        self.pending = routes.iter().filter(|route| matches!(route, Route::StandIn)).count();
        let [stand_in, on_cpu] = rations(frame, &routes, target);

        let mut routes = routes.into_iter().enumerate().peekable();
        while let Some((index, route)) = routes.next() {
            if let Route::Gpu(_) | Route::Sorted(_) | Route::SortedAlready = route {
                self.close_batches(target, &mut shaders);
                self.draw = index;
                let before = (
                    self.passes.len(),
                    (self.staging.uniforms.len(), self.staging.records.len()),
                    self.staging.data.len(),
                );
                match route {
                    Route::Gpu(shader) => self.add_particles(frame, &frame.draws[index], shader),
                    Route::Sorted(shaders) => {
                        self.add_sorted(frame, &frame.draws[index..][..shaders.len()], &shaders, &on_cpu);
                    }
                    Route::SortedAlready | Route::StandIn | Route::Cpu => {}
                }
                if self.staging.bytes() as u64 > target.largest_buffer
                    || self.staging.rows(&frame.states) > target.largest_texture
                {
                    self.passes.truncate(before.0);
                    self.staging.truncate(before.1);
                    self.staging.data.truncate(before.2);
                    self.report_overflow(&frame.draws[index]);
                }
                continue;
            }
            let mut end = index + 1;
            while routes.next_if(|(_, next)| std::mem::discriminant(next) == std::mem::discriminant(&route)).is_some() {
                end += 1;
            }
            self.draw = end - 1;
            self.mesh.add(
                frame,
                &frame.draws[index..end],
                if let Route::StandIn = route { &stand_in } else { &on_cpu },
            );
            if self.mesh.keep_vertices(target.largest_buffer.min(usize::MAX as u64) as usize / size_of::<Vertex>()) {
                let size = |draw: &&Draw| draw.content.group().map_or(0, |group| frame.groups[group].particles);
                frame.draws[index..end].iter().max_by_key(size).into_iter().for_each(|draw| self.report_overflow(draw));
            }
        }
        self.close_batches(target, &mut shaders);
        self.warm(frame, target, &mut shaders);

        self.staging.finish();
        self.find_steps(target);
    }

    fn find_steps(&mut self, target: &Target) {
        let is_first = |pass: &Pass<S>| target.writes_depth && pass.role == Role::Solid;
        let solids = self.passes.iter().filter(|pass| is_first(pass)).count();
        if solids > 0 {
            self.passes.sort_by_key(|pass| !is_first(pass));
        }
        let reads = |place: usize| self.passes[place].role == Role::ReadsPicture;
        let later = (solids + 1..self.passes.len()).filter(|&place| target.refreshes_picture && reads(place));
        self.steps.clear();
        self.steps.extend([solids].into_iter().chain(later).take(MAX_STEPS));
    }

    fn report_overflow(&mut self, draw: &Draw) {
        if self.overflows.len() < MAX_REFUSALS && self.overflows.insert(draw.source.path.clone()) {
            let message =
                "the frame is too large for the graphics device's buffers, so some of this effect is left out";
            self.diagnostics.push(Diagnostic::warning(&draw.source.path, message));
        }
    }

    fn route(
        &mut self,
        frame: &Frame,
        draw: &Draw,
        call: &Arc<Call>,
        target: &Target,
        shaders: &mut impl FnMut(&PipelineDesc) -> Readiness<S>,
    ) -> Route<S> {
        if !call.fits_shader || lacks_scene_color(call, target) {
            return Route::Cpu;
        }
        let desc = &PipelineDesc::particles(call, target, frame);
        match shaders(desc) {
            Readiness::Ready(shader) => return Route::Gpu(shader),
            Readiness::Pending => return Route::StandIn,
            Readiness::Refused(why) => self.report(desc, &draw.source.path, "so the CPU draws it", &why),
        }
        Route::Cpu
    }

    /// Without a texture function, the CPU may as well make the corners of what it sorts.
    fn route_sorted(
        &mut self,
        frame: &Frame,
        run: &[Draw],
        target: &Target,
        shaders: &mut impl FnMut(&PipelineDesc) -> Readiness<S>,
    ) -> Route<S> {
        let Content::Sorted { screen, .. } = run[0].content else { return Route::Cpu };
        let calls_of = |draw: &Draw| &frame.groups[draw.content.group().unwrap_or_default()].trace.calls;
        let is_drawn =
            |call: &Call| call.style.screen == screen && !call.style.is_unordered() && !lacks_scene_color(call, target);
        if !run.iter().flat_map(calls_of).any(|call| is_drawn(call) && call.procedural.is_some()) {
            return Route::Cpu;
        }
        let mut found = vec![Vec::new(); run.len()];
        for (draw, found) in run.iter().zip(&mut found) {
            for call in calls_of(draw) {
                match is_drawn(call).then(|| self.route(frame, draw, call, target, shaders)) {
                    None => found.push(None),
                    Some(Route::Gpu(shader)) => found.push(Some(shader)),
                    Some(other) => return other,
                }
            }
        }
        Route::Sorted(found)
    }

    fn report(&mut self, desc: &PipelineDesc, file: &str, outcome: &str, why: &str) {
        if self.refusals.len() < MAX_REFUSALS && self.refusals.insert(desc.key()) {
            let why = why.split_whitespace().collect::<Vec<_>>().join(" ");
            let message = format!("the graphics driver refused a shader, {outcome}: {why}");
            self.diagnostics.push(Diagnostic::warning(file, &message));
        }
    }

    fn add_particles(&mut self, frame: &Frame, draw: &Draw, shader: S) {
        let Content::Call { group, call } = draw.content else { return };
        let (spans, owner) = (frame.spans_of(group), &frame.groups[group]);
        let Some((topology, draw_textures)) = shape_of(frame, owner, call, &draw.source) else { return };
        let is_hazed = frame.view.is_hazed(draw.key.layer);
        let (own, length) = (&owner.trace.calls[call], record_length(spans).min(most_in_record(topology)));
        let geometry = Geometry::Particles {
            uniforms: self.staging.add_call(owner, call, draw.source.model(&own.style), &draw_textures, is_hazed),
            records: self.staging.add_spans(group, spans, length),
            topology,
            indices: length * topology.index_count(),
        };
        self.passes.push(Pass { shader, draw_textures, geometry, role: Role::of(own), draw: self.draw });
    }

    fn add_sorted(&mut self, frame: &Frame, run: &[Draw], shaders: &[Vec<Option<S>>], budget: &CpuBudget) {
        let mut offsets = HashMap::new();
        for alike in self.sorter.sort(frame, run, budget).chunk_by(|a, b| a.maker == b.maker) {
            let maker @ (place, call) = alike[0].maker;
            let Some((shader, group)) = shaders[place][call].clone().zip(run[place].content.group()) else {
                continue;
            };
            let (owner, source) = (&frame.groups[group], &run[place].source);
            let Some((topology, draw_textures)) = shape_of(frame, owner, call, source) else { continue };
            let (own, staging) = (&owner.trace.calls[call], &mut self.staging);
            let is_hazed = frame.view.is_hazed(run[place].key.layer);
            let geometry = Geometry::Particles {
                uniforms: *offsets.entry(maker).or_insert_with(|| {
                    staging.add_call(owner, call, source.model(&own.style), &draw_textures, is_hazed)
                }),
                records: self.staging.add_records(alike.iter().map(|placed| placed.spawn)),
                topology,
                indices: topology.index_count(),
            };
            self.passes.push(Pass { shader, draw_textures, geometry, role: Role::of(own), draw: self.draw });
        }
    }

    /// Turns the mesh's batches so far into passes.
    fn close_batches(&mut self, target: &Target, shaders: &mut impl FnMut(&PipelineDesc) -> Readiness<S>) {
        let mut batches = std::mem::take(&mut self.mesh.batches);
        for batch in batches.drain(..) {
            let blend = if batch.is_solid { Blend::Solid } else { batch.blend };
            let desc = PipelineDesc::mesh(blend, batch.depth_test, batch.soft, target);
            match shaders(&desc) {
                Readiness::Ready(shader) => self.passes.push(Pass {
                    shader,
                    draw_textures: DrawTextures::One(batch.texture),
                    geometry: Geometry::Mesh(batch.indices),
                    role: Role::of_triangles(blend),
                    draw: self.draw,
                }),
                Readiness::Refused(why) => self.report(&desc, "", "so some primitives are left out", &why),
                Readiness::Pending => {}
            }
        }
        self.mesh.batches = batches;
    }
}

/// `None` for a mesh whose model could not be read.
fn shape_of(frame: &Frame, group: &Group, call: usize, source: &Source) -> Option<(Topology, DrawTextures)> {
    let (own, style) = (&group.trace.calls[call], group.style_of(call));
    let model = source.model(&style).filter(|model| !model.triangles.is_empty());
    (model.is_some() == style.model.is_some())
        .then(|| (group.topology_of(call, model), DrawTextures::of(own, source, frame)))
}

/// The CPU leaves such a call out. A solid is drawn before the scene is copied.
fn lacks_scene_color(call: &Call, target: &Target) -> bool {
    (!target.has_scene_color || call.style.blend == Blend::Solid)
        && call.procedural.as_ref().is_some_and(|procedural| procedural.reads_scene_color)
}

/// For the stand-ins, and for the CPU's other draws.
fn rations<S>(frame: &Frame, routes: &[Route<S>], target: &Target) -> [CpuBudget; 2] {
    let mut takes = vec![[false; 2]; frame.groups.len()];
    for (draw, route) in frame.draws.iter().zip(routes) {
        match (draw.content.group(), route) {
            (Some(group), Route::StandIn) => takes[group][0] = true,
            (Some(group), Route::Cpu | Route::Sorted(_) | Route::SortedAlready) => takes[group][1] = true,
            _ => {}
        }
    }
    // A line has eight vertices.
    let room = (target.largest_buffer.min(1 << 30) as usize / (8 * size_of::<Vertex>())).min(MAX_PRIMITIVES);
    let room = room.saturating_sub(frame.direct.len() + STAND_IN_PRIMITIVES);
    [
        CpuBudget::new(frame, STAND_IN_PRIMITIVES, |group| takes[group][0]),
        CpuBudget::new(frame, room, |group| takes[group][1]),
    ]
}

/// How many particles each instance record should cover. Every record costs that many primitives, filled or not, and
/// the mean wastes at most half of them.
fn record_length(spans: &[Span]) -> u32 {
    let particles: u64 = spans.iter().map(|span| u64::from(span.count)).sum();
    particles.div_ceil(spans.len().max(1) as u64).clamp(1, MAX_RECORD.into()) as u32
}

pub(crate) fn most_in_record(topology: Topology) -> u32 {
    // A model has many corners, so its records would be short and many. This still fits 16-bit indices.
    let corners = if topology.rows == 0 { 7 * MAX_RECORD } else { MAX_RECORD };
    (corners / topology.corners()).max(1)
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
        Blend::Alpha | Blend::Solid => [One, OneLessAlpha, One, OneLessAlpha],
        Blend::Add => [One, One, Zero, One],
        Blend::Multiply => [Target, OneLessAlpha, Zero, One],
    }
}
