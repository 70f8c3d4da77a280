//! Draws frames with wgpu. It knows frames, not the engine, and keeps nothing that a frame cannot
//! give it again.

mod buffers;
mod pipelines;
mod textures;
mod views;

use std::collections::HashMap;

use super::wgpu::util::DeviceExt;
use super::{vertex_buffer, wgpu};
use crate::diagnostic::Diagnostic;
use crate::frame::Frame;
use crate::plan::{
    DrawTextures, Evaluator, Geometry, MAX_TOPOLOGIES, Plan, RendererStats, SceneDepth, Target, indices_of,
};
use crate::primitive::Topology;
use crate::view::{Selection, View};
use pipelines::Pipelines;
use textures::{ClipmapTexture, Heights, IMAGE_FORMAT, Textures};
use views::{PreparedPass, PreparedView, place_for};

/// The pass that a [`Renderer`] draws into.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RendererOptions {
    /// The target's format. An sRGB or float format is blended in linear light.
    pub color_format: wgpu::TextureFormat,
    /// The target's samples. 1 by default.
    pub samples: u32,
    /// The format of the pass's depth attachment, if it has one.
    pub depth_format: Option<wgpu::TextureFormat>,
    /// `LessEqual` by default; `GreaterEqual` for reversed Z.
    pub depth_compare: wgpu::CompareFunction,
    /// Where particle functions run.
    pub evaluator: Evaluator,
    /// Whether `prepare` waits for a new formula's shader, as a tool that saves images should.
    /// By default the CPU fallback draws, thinned if need be, while it compiles on another thread.
    pub wait_for_shaders: bool,
    /// Whether the host calls [`render_solids`](Renderer::render_solids), so that solid meshes hide each other and what
    /// is behind them. By default they are drawn with the rest, and write no depth.
    pub writes_depth: bool,
    /// Whether the host draws [step by step](Renderer::render_step), so that `px.scene.color` sees the effects that were
    /// drawn before it.
    pub refreshes_picture: bool,
    /// A new [step](Renderer::render_step) starts at this layer, so that the host can draw its own transparent things there.
    /// See [`steps_before_split`](Renderer::steps_before_split).
    pub split_layer: Option<f64>,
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
            writes_depth: false,
            refreshes_picture: false,
            split_layer: None,
        }
    }
}

/// Draws [`Frame`]s into the host's render pass. It never presents, submits only to draw a cached texture, and
/// needs no more than wgpu's WebGL2 limits.
///
/// Use one for each engine. After losing the device, make a new one: the next frame brings all that it needs.
/// The [crate's front page](crate) has an example.
pub struct Renderer {
    target: Target,
    plan: Plan<wgpu::RenderPipeline>,
    pipelines: Pipelines,
    textures: Textures,
    heights: [Heights; 2],
    /// By their numbers.
    clipmaps: HashMap<usize, ClipmapTexture>,
    indices: HashMap<Topology, wgpu::Buffer>,
    /// The most lately prepared is last.
    views: Vec<PreparedView>,
    /// Draws cached textures, and is made for the first.
    painter: Option<Box<Renderer>>,
    waits_for_shaders: bool,
    split_layer: Option<f64>,
}

fn is_linear(format: wgpu::TextureFormat) -> bool {
    use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    format.remove_srgb_suffix() != format || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}

impl Renderer {
    /// The options must be ones that `device` supports.
    pub fn new(device: &wgpu::Device, options: RendererOptions) -> Renderer {
        let limits = device.limits();
        let target = Target {
            evaluator: options.evaluator,
            is_linear: is_linear(options.color_format),
            is_cached_texture: false,
            has_depth_buffer: options.depth_format.is_some(),
            scene_depth: SceneDepth::None,
            has_scene_color: false,
            refreshes_picture: options.refreshes_picture,
            writes_depth: options.writes_depth && options.depth_format.is_some(),
            solids_are_scenery: false,
            depth_mapping: [1.0, 0.0],
            log_depth: None,
            uniform_alignment: limits.min_uniform_buffer_offset_alignment as usize,
            largest_buffer: limits.max_buffer_size,
            largest_texture: limits.max_texture_dimension_2d,
        };
        Renderer::for_target(device, options, target)
    }

    fn for_target(device: &wgpu::Device, options: RendererOptions, target: Target) -> Renderer {
        Renderer {
            painter: None,
            waits_for_shaders: options.wait_for_shaders,
            split_layer: options.split_layer,
            pipelines: Pipelines::new(device, options, &target),
            target,
            plan: Plan::default(),
            textures: Textures::default(),
            heights: [Heights::new(device), Heights::new(device)],
            clipmaps: HashMap::new(),
            indices: HashMap::new(),
            views: Vec::new(),
        }
    }

    /// Uploads what `frame` needs. Frames of views with different [`id`](crate::View::id)s, and up to 16
    /// [parts](crate::View::layers) of each, can all be prepared before one submit.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, frame: &Frame) {
        self.prepare_with_scene(device, queue, frame, None, None);
    }

    /// As [`prepare`](Renderer::prepare), with the scenery's depth, for `soft` primitives and for `px.scene`.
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
        self.prepare_with_scene(device, queue, frame, Some(depth), None);
    }

    /// Draws the view that was prepared last. It sets the pass's pipeline, bind groups and buffers,
    /// and leaves its viewport and scissor alone.
    pub fn render(&self, pass: &mut wgpu::RenderPass) {
        self.views.last().into_iter().for_each(|view| view.render(pass));
    }

    /// Draws the view with this [`id`](crate::View::id), as it was last prepared.
    pub fn render_view(&self, id: u8, pass: &mut wgpu::RenderPass) {
        self.views.iter().rfind(|view| view.id == id).into_iter().for_each(|view| view.render(pass));
    }

    /// Draws what was last prepared for this view's `id`, [`layers`](View::layers) and [`groups`](View::groups).
    pub fn render_part(&self, part: &View, pass: &mut wgpu::RenderPass) {
        self.prepared(part).into_iter().for_each(|view| view.render(pass));
    }

    /// Draws the solid meshes that were last prepared for this view, with [`RendererOptions::writes_depth`]. Call it at the
    /// end of the pass that draws the opaque scenery, before the depth or the picture is copied.
    pub fn render_solids(&self, part: &View, pass: &mut wgpu::RenderPass) {
        self.prepared(part).into_iter().for_each(|view| view.draw(0..view.steps[0], pass));
    }

    /// Whether [`render_solids`](Renderer::render_solids) has anything to draw, for a host that gives it a pass of its own.
    pub fn has_solids(&self, part: &View) -> bool {
        self.prepared(part).is_some_and(|view| view.steps[0] > 0)
    }

    /// How many of this view's steps are below [`RendererOptions::split_layer`]. What is drawn in screen space is above it.
    pub fn steps_before_split(&self, part: &View) -> usize {
        self.prepared(part).map_or(0, |view| view.steps_before_split)
    }

    /// How many steps this view takes. It is 1, unless it is split or [effects bend the scene](RendererOptions::refreshes_picture).
    pub fn step_count(&self, part: &View) -> usize {
        self.prepared(part).map_or(0, |view| view.steps.len())
    }

    /// Draws one step, in place of [`render_part`](Renderer::render_part). Copy the target to the picture before each.
    pub fn render_step(&self, part: &View, step: usize, pass: &mut wgpu::RenderPass) {
        let Some((view, &start)) = self.prepared(part).and_then(|view| Some((view, view.steps.get(step)?))) else {
            return;
        };
        view.bind_scene(pass);
        view.draw(start..view.steps.get(step + 1).copied().unwrap_or(view.passes.len()), pass);
    }

    fn prepared(&self, part: &View) -> Option<&PreparedView> {
        self.views.iter().find(|view| (view.id, view.selection) == (part.id, Selection::of(part)))
    }

    /// Counts, for a profiler or a test.
    pub fn stats(&self) -> RendererStats {
        RendererStats {
            draw_calls: self.views.last().map_or(0, |view| view.passes.len()),
            shaders_pending: self.plan.pending,
            shaders_compiled: self.pipelines.cache.added,
            pipelines: self.pipelines.cache.particle_count(),
            textures: self.textures.count(),
        }
    }

    /// A warning for each shader that the driver has refused since the last call. The CPU draws in their place.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.plan.diagnostics)
    }

    /// As [`prepare_with_depth`](Renderer::prepare_with_depth), with the scene colour too, for `px.scene.color`.
    ///
    /// `picture` is a copy of the target, in the same format and with `TEXTURE_BINDING` usage. It need be filled in only
    /// when [`Frame::reads_picture`]. Without one, or if it has several samples, what reads it is left out.
    pub fn prepare_with_scene(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        frame: &Frame,
        depth: Option<&wgpu::TextureView>,
        picture: Option<&wgpu::TextureView>,
    ) {
        let pending = if self.target.is_cached_texture { 0 } else { self.draw_cached(device, queue, frame) };
        let picture = picture.filter(|picture| picture.texture().sample_count() == 1 && frame.reads_picture());
        self.target.has_scene_color = picture.is_some();
        self.target.scene_depth = match depth.map(|view| view.texture().sample_count()) {
            None => SceneDepth::None,
            Some(1) => SceneDepth::Single,
            Some(samples) => SceneDepth::Multisampled(samples),
        };
        self.target.solids_are_scenery = self.target.writes_depth && depth.is_some() && !frame.view.rays.is_flat;
        self.plan.build(frame, &self.target, |desc| self.pipelines.get(desc));
        self.plan.pending += pending;

        let layouts = &self.pipelines.layouts;
        let view = place_for(&mut self.views, frame);
        view.passes.clear();
        view.steps.clone_from(&self.plan.steps);
        view.split(&self.plan.passes, frame, self.split_layer);
        if self.indices.len() > MAX_TOPOLOGIES {
            self.indices.clear();
        }
        for pass in self.plan.passes.drain(..) {
            let indices = match pass.geometry {
                Geometry::Particles { topology, .. } => {
                    Some(self.indices.entry(topology).or_insert_with(|| index_buffer(device, topology)).clone())
                }
                Geometry::Mesh(_) => None,
            };
            let layout =
                if let DrawTextures::One(_) = pass.draw_textures { &layouts.texture } else { &layouts.sampled };
            let texture = self.textures.bind(device, queue, layout, pass.draw_textures.all());
            view.passes.push(PreparedPass { pipeline: pass.shader, texture, geometry: pass.geometry, indices });
        }
        let terrain = &frame.world.terrain;
        if self.target.evaluator == Evaluator::Gpu && terrain.fits(self.target.largest_texture) {
            self.heights[0].update(device, queue, terrain.ground.as_ref());
            self.heights[1].update(device, queue, terrain.cover.as_ref());
            if let Some(clipmap) = &terrain.clipmap {
                self.clipmaps
                    .entry(clipmap.number)
                    .or_insert_with(|| ClipmapTexture::new(device))
                    .update(queue, clipmap);
            }
        }
        let [ground, cover] = self.heights.each_ref().map(|heights| &heights.view);
        // With no clipmap, no shader reads what is bound in its place.
        let clipmap = terrain.clipmap.as_ref().and_then(|clipmap| self.clipmaps.get(&clipmap.number));
        if !view.passes.is_empty() {
            view.buffers.upload(
                device,
                queue,
                &layouts.view,
                &mut self.plan.staging,
                (&self.plan.mesh, &frame.states),
                [ground, cover, clipmap.map_or(cover, |clipmap| &clipmap.view)],
            );
        }
        view.scene = [depth, picture].map(|given| given.map(|given| layouts.bind_scene(device, given)));
        self.textures.sweep();
        self.pipelines.cache.sweep(drop);
    }

    /// Draws the frame's cached textures that have changed. Returns how many wait for a shader.
    fn draw_cached(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, frame: &Frame) -> usize {
        let mut pending = 0;
        for image in &frame.cached {
            let Some(view) = self.textures.target_if_stale(device, image) else { continue };
            let painter = self.painter.get_or_insert_with(|| {
                let options =
                    RendererOptions { wait_for_shaders: self.waits_for_shaders, ..RendererOptions::new(IMAGE_FORMAT) };
                Box::new(Renderer::for_target(device, options, self.target.for_cached_texture()))
            });
            // It may sample the same textures.
            std::mem::swap(&mut self.textures, &mut painter.textures);
            painter.prepare(device, queue, &image.frame);
            std::mem::swap(&mut self.textures, &mut painter.textures);
            self.plan.diagnostics.append(&mut painter.plan.diagnostics);

            let mut encoder = device.create_command_encoder(&Default::default());
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), ..Default::default() };
            let color = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
            let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
            painter.render(&mut encoder.begin_render_pass(&pass));
            queue.submit([encoder.finish()]);
            // What the CPU stood in for is drawn again, and so is what may have sampled it.
            pending += painter.plan.pending;
            if pending == 0 {
                self.textures.note_drawn(image);
            }
        }
        pending
    }
}

fn index_buffer(device: &wgpu::Device, topology: Topology) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("mizzle"),
        contents: bytemuck::cast_slice(&indices_of(topology)),
        usage: wgpu::BufferUsages::INDEX,
    })
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Renderer").field(&self.stats()).finish()
    }
}
