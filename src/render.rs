//! Draws frames with wgpu. It knows frames, not the engine, and keeps nothing that a frame cannot
//! give it again.

mod buffers;
mod compiler;
mod fields;
mod pipelines;
mod shader;
mod textures;
mod uniforms;

use std::collections::BTreeMap;
use std::ops::Range;

use wgpu::util::DeviceExt;

use crate::evaluate::Mesh;
use crate::evaluate::thinning::Ration;
use crate::frame::{Content, Frame, Span};
use crate::primitive::QUAD_INDICES;
use buffers::ViewBuffers;
use pipelines::Pipelines;
use shader::SceneDepth;
use textures::{Heights, Textures};
use uniforms::Staging;

/// The most particles that one instance record covers.
const LONGEST_SPAN: u32 = 2048;
/// Primitives a frame that the CPU makes for emitters whose shaders are not ready.
const STAND_IN_PRIMITIVES: usize = 24_000;

/// Where particle functions run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluator {
    /// In generated vertex shaders.
    #[default]
    Gpu,
    /// In vector instructions, with the triangles uploaded every frame.
    Cpu,
}

/// The pass that a [`Renderer`] draws into.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RendererOptions {
    /// The target's format. An sRGB or float format is blended in linear light.
    pub color_format: wgpu::TextureFormat,
    /// The target's samples. 1 by default.
    pub samples: u32,
    /// The format of the pass's depth attachment, if it has one. Depth is tested and never written.
    pub depth_format: Option<wgpu::TextureFormat>,
    /// `LessEqual` by default; `GreaterEqual` for reversed Z.
    pub depth_compare: wgpu::CompareFunction,
    /// Where particle functions run.
    pub evaluator: Evaluator,
    /// Whether `prepare` waits for a new formula's shader, as a tool that saves pictures should.
    /// By default the CPU stands in, thinned if need be, while it compiles on another thread.
    pub wait_for_shaders: bool,
}

impl RendererOptions {
    /// For a pass with one sample and no depth.
    pub fn new(color_format: wgpu::TextureFormat) -> RendererOptions {
        RendererOptions {
            color_format,
            samples: 1,
            depth_format: None,
            depth_compare: wgpu::CompareFunction::LessEqual,
            evaluator: Evaluator::Gpu,
            wait_for_shaders: false,
        }
    }
}

/// What a [`Renderer`] did and holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RendererStats {
    /// For the view that was prepared last.
    pub draw_calls: usize,
    /// How many of that view's primitive calls the CPU stood in for.
    pub shaders_pending: usize,
    /// Particle shaders started since the renderer was made.
    pub shaders_compiled: u64,
    /// Particle pipelines held.
    pub pipelines: usize,
    /// Textures held.
    pub textures: usize,
}

/// Draws [`Frame`]s into the host's render pass. It never submits, presents or writes depth, and
/// needs no more than wgpu's WebGL2 limits.
///
/// Use one for each engine. After losing the device, make a new one: the next frame brings all that it needs.
///
/// ```no_run
/// # fn host(device: &wgpu::Device, queue: &wgpu::Queue, pass: &mut wgpu::RenderPass, engine: &mut mizzle::Engine, view: mizzle::View) {
/// let mut options = mizzle::RendererOptions::new(wgpu::TextureFormat::Bgra8UnormSrgb);
/// options.depth_format = Some(wgpu::TextureFormat::Depth32Float);
/// let mut renderer = mizzle::Renderer::new(device, options);
///
/// // Each frame:
/// renderer.prepare(device, queue, &engine.frame(&view));
/// renderer.render(pass); // after the opaque scenery
/// # }
/// ```
pub struct Renderer {
    evaluator: Evaluator,
    pipelines: Pipelines,
    textures: Textures,
    heights: [Heights; 2],
    /// The triangles of [`LONGEST_SPAN`] quads.
    quad_indices: wgpu::Buffer,
    views: BTreeMap<u8, PreparedView>,
    last_view: u8,
    pending: usize,
    mesh: Mesh,
    staging: Staging,
}

struct PreparedView {
    buffers: ViewBuffers,
    calls: Vec<Call>,
    scene_depth: Option<wgpu::BindGroup>,
}

struct Call {
    pipeline: wgpu::RenderPipeline,
    texture: wgpu::BindGroup,
    geometry: Geometry,
}

enum Geometry {
    Particles { uniforms: u32, records: Range<u32>, span: u32 },
    Mesh(Range<u32>),
}

impl Renderer {
    /// The options must be ones that `device` supports.
    pub fn new(device: &wgpu::Device, options: RendererOptions) -> Renderer {
        let indices: Vec<u16> =
            (0..LONGEST_SPAN).flat_map(|quad| QUAD_INDICES.map(|corner| (quad * 4 + corner) as u16)).collect();
        let quad_indices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("mizzle quads"),
            contents: bytemuck::cast_slice(&indices),
            usage: wgpu::BufferUsages::INDEX,
        });
        Renderer {
            evaluator: options.evaluator,
            pipelines: Pipelines::new(device, options),
            textures: Textures::default(),
            heights: [Heights::new(device), Heights::new(device)],
            quad_indices,
            views: BTreeMap::new(),
            last_view: 0,
            pending: 0,
            mesh: Mesh::default(),
            staging: Staging::default(),
        }
    }

    /// Uploads what `frame` needs. Frames of views with different [`id`](crate::View::id)s can all
    /// be prepared before one submit.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, frame: &Frame) {
        self.prepare_view(device, queue, frame, None);
    }

    /// As [`prepare`](Renderer::prepare), with the scenery's depth for `soft` primitives to fade into.
    ///
    /// `depth` is a depth-only view of the target's size, with `TEXTURE_BINDING` usage. If it is the
    /// pass's own attachment, the pass must hold it read-only (`depth_ops: None`). Without
    /// `DownlevelFlags::READ_ONLY_DEPTH_STENCIL`, as on OpenGL, it must be a copy.
    pub fn prepare_with_depth(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        frame: &Frame,
        depth: &wgpu::TextureView,
    ) {
        self.prepare_view(device, queue, frame, Some(depth));
    }

    /// Draws the view that was prepared last. It sets the pass's pipeline, bind groups and buffers,
    /// and leaves its viewport and scissor alone.
    pub fn render(&self, pass: &mut wgpu::RenderPass) {
        self.render_view(self.last_view, pass);
    }

    /// Draws the view with this [`id`](crate::View::id), as it was last prepared.
    pub fn render_view(&self, id: u8, pass: &mut wgpu::RenderPass) {
        let Some(view) = self.views.get(&id) else { return };
        if let Some(depth) = &view.scene_depth {
            pass.set_bind_group(2, depth, &[]);
        }
        for call in &view.calls {
            pass.set_pipeline(&call.pipeline);
            pass.set_bind_group(1, &call.texture, &[]);
            match &call.geometry {
                Geometry::Particles { uniforms, records, span } => {
                    view.buffers.bind_particles(pass, *uniforms, records.start);
                    pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint16);
                    pass.draw_indexed(0..span * 6, 0, 0..records.len() as u32);
                }
                Geometry::Mesh(indices) => {
                    view.buffers.bind_mesh(pass);
                    pass.draw_indexed(indices.clone(), 0, 0..1);
                }
            }
        }
    }

    /// Counts, for a profiler or a test.
    pub fn stats(&self) -> RendererStats {
        RendererStats {
            draw_calls: self.views.get(&self.last_view).map_or(0, |view| view.calls.len()),
            shaders_pending: self.pending,
            shaders_compiled: self.pipelines.compiled,
            pipelines: self.pipelines.particle_count(),
            textures: self.textures.count(),
        }
    }

    fn prepare_view(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        frame: &Frame,
        depth: Option<&wgpu::TextureView>,
    ) {
        let limits = device.limits();
        let terrain = [&frame.world.terrain.ground, &frame.world.terrain.cover];
        let mut on_gpu = self.evaluator == Evaluator::Gpu;
        for (heights, surface) in self.heights.iter_mut().zip(terrain).filter(|_| self.evaluator == Evaluator::Gpu) {
            on_gpu &= heights.update(device, queue, surface.as_ref());
        }
        let scene_depth = SceneDepth::of(depth);
        self.mesh.clear();
        self.staging.begin(frame, limits.min_uniform_buffer_offset_alignment as usize);

        // Which draws the GPU can take decides how much of the others the CPU can afford.
        let ready: Vec<Option<wgpu::RenderPipeline>> = (frame.draws.iter().map(|draw| match draw.content {
            Content::Call { group, call } if on_gpu && frame.groups[group].trace.calls[call].fits_shader => {
                self.pipelines.particles(&frame.groups[group].trace, call, scene_depth)
            }
            _ => None,
        }))
        .collect();
        let stands_in = |draw: &usize| {
            on_gpu && ready[*draw].is_none() && matches!(frame.draws[*draw].content, Content::Call { .. })
        };
        let draws = || 0..frame.draws.len();
        self.pending = draws().filter(stands_in).count();
        let is_in = |group, draw: usize| frame.draws[draw].content.group() == Some(group);
        let stand_in =
            Ration::new(frame, STAND_IN_PRIMITIVES, |group| draws().any(|draw| stands_in(&draw) && is_in(group, draw)));
        let room = buffers::mesh_room(&limits).saturating_sub(frame.direct.len() + STAND_IN_PRIMITIVES);
        let on_cpu = Ration::new(frame, room, |group| draws().any(|draw| ready[draw].is_none() && is_in(group, draw)));

        let mut calls =
            self.views.get_mut(&frame.view.id).map(|view| std::mem::take(&mut view.calls)).unwrap_or_default();
        calls.clear();
        for (index, draw) in frame.draws.iter().enumerate() {
            if let (Some(pipeline), &Content::Call { group, call }) = (&ready[index], &draw.content) {
                self.close_batches(device, queue, scene_depth, &mut calls);
                let (spans, owner) = (frame.spans_of(group), &frame.groups[group]);
                let texture = draw.source.texture(&owner.trace.calls[call].style);
                let (records, span) = self.staging.add_spans(group, spans, span_length(spans));
                let geometry =
                    Geometry::Particles { uniforms: self.staging.add_call(owner, call, texture), records, span };
                let texture = self.textures.bind(device, queue, &self.pipelines.layouts.texture, texture);
                calls.push(Call { pipeline: pipeline.clone(), texture, geometry });
            } else {
                self.mesh.add(frame, &frame.draws[index..=index], if stands_in(&index) { &stand_in } else { &on_cpu });
            }
        }
        self.close_batches(device, queue, scene_depth, &mut calls);

        let layouts = &self.pipelines.layouts;
        let view = self.views.entry(frame.view.id).or_insert_with(|| PreparedView {
            buffers: ViewBuffers::default(),
            calls: Vec::new(),
            scene_depth: None,
        });
        if !calls.is_empty()
            && !view.buffers.upload(device, queue, &layouts.view, &mut self.staging, &self.mesh, &self.heights)
        {
            calls.clear();
        }
        view.scene_depth = depth.map(|depth| layouts.bind_scene_depth(device, depth));
        (view.calls, self.last_view) = (calls, frame.view.id);
        self.textures.sweep();
        self.pipelines.sweep();
    }

    /// Turns the mesh's batches so far into calls.
    fn close_batches(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene_depth: SceneDepth,
        calls: &mut Vec<Call>,
    ) {
        calls.extend(self.mesh.batches.drain(..).map(|batch| Call {
            pipeline: self.pipelines.mesh(&batch, scene_depth),
            texture: self.textures.bind(device, queue, &self.pipelines.layouts.texture, batch.texture.as_ref()),
            geometry: Geometry::Mesh(batch.indices),
        }));
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Renderer").field(&self.stats()).finish()
    }
}

/// How many particles each instance record should cover. Every record costs that many quads, filled
/// or not, and the mean wastes at most half of them.
fn span_length(spans: &[Span]) -> u32 {
    let particles: u64 = spans.iter().map(|span| u64::from(span.count)).sum();
    particles.div_ceil(spans.len().max(1) as u64).clamp(1, LONGEST_SPAN.into()) as u32
}
