//! Pipelines: a few for meshes, and one for each shape of particle program.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use wgpu::{BindingType, BlendFactor, ShaderStages, vertex_attr_array};

use super::compiler::Compiler;
use super::shader::{self, SceneDepth};
use super::{RendererOptions, textures};
use crate::evaluate::{Batch, Vertex};
use crate::frame::Span;
use crate::primitive::{Blend, Style};
use crate::trace::Trace;

/// Pipelines kept after their scripts have changed, since edits are often undone.
const SPARE_PIPELINES: usize = 32;

const MESH_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Float32x4, 3 => Float32x4],
};

const SPAN_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Span>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &vertex_attr_array![0 => Float32x4, 1 => Uint32x4, 2 => Float32x4, 3 => Float32x3, 4 => Uint32],
};

#[derive(Clone)]
pub(super) struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub texture: wgpu::BindGroupLayout,
    /// For one sample, and for several.
    scene_depth: [wgpu::BindGroupLayout; 2],
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Layouts {
        let layout = |bindings: &[(ShaderStages, BindingType)]| {
            let entry =
                |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("mizzle"), entries: &entries })
        };
        let uniforms = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |filterable, multisampled| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let (vertex, fragment) = (ShaderStages::VERTEX, ShaderStages::FRAGMENT);
        let data = (vertex, texture(false, false));
        Layouts {
            view: layout(&[(vertex | fragment, uniforms(false)), (vertex, uniforms(true)), data, data, data]),
            texture: layout(&[
                (fragment, texture(true, false)),
                (fragment, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
            ]),
            scene_depth: [false, true].map(|multisampled| layout(&[(fragment, texture(false, multisampled))])),
        }
    }

    pub(super) fn bind_scene_depth(&self, device: &wgpu::Device, depth: &wgpu::TextureView) -> wgpu::BindGroup {
        let layout = &self.scene_depth[usize::from(SceneDepth::of(Some(depth)) == SceneDepth::Multisampled)];
        textures::bind_group(device, layout, [wgpu::BindingResource::TextureView(depth)])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    blend: Blend,
    depth_test: bool,
    scene_depth: SceneDepth,
}

/// All that building a pipeline needs, on any thread.
struct Factory {
    device: wgpu::Device,
    options: RendererOptions,
    layouts: Layouts,
}

struct Particles {
    pipeline: Arc<OnceLock<wgpu::RenderPipeline>>,
    user: Weak<Trace>,
    last_used: u64,
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    pub compiled: u64,
    factory: Arc<Factory>,
    mesh: HashMap<State, wgpu::RenderPipeline>,
    /// Dropped before the compiler, which then skips the jobs that still wait.
    particles: HashMap<(u64, Style, SceneDepth), Particles>,
    compiler: Compiler,
    clock: u64,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, options: RendererOptions) -> Pipelines {
        // OpenGL has one context, so compiling on another thread would block this one all the same.
        let compiler = Compiler::new(!options.wait_for_shaders && device.adapter_info().backend != wgpu::Backend::Gl);
        let (layouts, eager) = (Layouts::new(device), !options.wait_for_shaders);
        let factory = Arc::new(Factory { device: device.clone(), options, layouts: layouts.clone() });
        let mut pipelines = Pipelines {
            layouts,
            compiled: 0,
            factory,
            mesh: HashMap::new(),
            particles: HashMap::new(),
            compiler,
            clock: 0,
        };
        for blend in [Blend::Alpha, Blend::Add, Blend::Multiply].into_iter().filter(|_| eager) {
            for depth_test in [false, true] {
                pipelines.mesh_with(State { blend, depth_test, scene_depth: SceneDepth::None });
            }
        }
        pipelines
    }

    pub(super) fn mesh(&mut self, batch: &Batch, scene_depth: SceneDepth) -> wgpu::RenderPipeline {
        self.mesh_with(State {
            blend: batch.blend,
            depth_test: batch.depth_test,
            scene_depth: scene_depth.if_soft(batch.soft),
        })
    }

    fn mesh_with(&mut self, state: State) -> wgpu::RenderPipeline {
        let factory = &self.factory;
        let build = || factory.build(shader::mesh(factory.options.color_format, state.scene_depth), MESH_LAYOUT, state);
        self.mesh.entry(state).or_insert_with(build).clone()
    }

    /// `None` while it compiles.
    pub(super) fn particles(
        &mut self,
        trace: &Arc<Trace>,
        call: usize,
        scene_depth: SceneDepth,
    ) -> Option<wgpu::RenderPipeline> {
        let program = &trace.calls[call];
        let style = Style { texture: program.style.texture.and(Some(0)), ..program.style };
        let state =
            State { blend: style.blend, depth_test: style.depth_test, scene_depth: scene_depth.if_soft(style.soft) };
        let entry = self.particles.entry((program.kernel.shape, style, state.scene_depth)).or_insert_with(|| {
            let pipeline = Arc::new(OnceLock::new());
            let (slot, factory, trace) = (Arc::downgrade(&pipeline), self.factory.clone(), trace.clone());
            self.compiled += 1;
            self.compiler.run(move || {
                if let Some(slot) = slot.upgrade() {
                    let source = shader::particles(&trace.calls[call], factory.options.color_format, state.scene_depth);
                    slot.get_or_init(|| factory.build(source, SPAN_LAYOUT, state));
                }
            });
            Particles { pipeline, user: Weak::new(), last_used: 0 }
        });
        (entry.user, entry.last_used) = (Arc::downgrade(trace), self.clock);
        entry.pipeline.get().cloned()
    }

    pub(super) fn sweep(&mut self) {
        self.clock += 1;
        let unused = |entry: &Particles| entry.user.strong_count() == 0;
        if self.particles.values().filter(|entry| unused(entry)).count() > SPARE_PIPELINES {
            let oldest = self.particles.values().filter(|entry| unused(entry)).map(|entry| entry.last_used).min();
            self.particles.retain(|_, entry| !unused(entry) || Some(entry.last_used) != oldest);
        }
    }

    pub(super) fn particle_count(&self) -> usize {
        self.particles.len()
    }
}

impl Factory {
    fn build(&self, source: String, buffer: wgpu::VertexBufferLayout, state: State) -> wgpu::RenderPipeline {
        let Factory { device, options, layouts } = self;
        let label = Some("mizzle");
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let mut groups = vec![Some(&layouts.view), Some(&layouts.texture)];
        if state.scene_depth != SceneDepth::None {
            groups.push(Some(&layouts.scene_depth[usize::from(state.scene_depth == SceneDepth::Multisampled)]));
        }
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        let target = wgpu::ColorTargetState {
            format: options.color_format,
            blend: Some(blending(state.blend)),
            write_mask: wgpu::ColorWrites::ALL,
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(buffer)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: options.depth_format.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(false),
                depth_compare: Some(if state.depth_test {
                    options.depth_compare
                } else {
                    wgpu::CompareFunction::Always
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: options.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blending(blend: Blend) -> wgpu::BlendState {
    let sum =
        |src_factor, dst_factor| wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let alpha = sum(BlendFactor::Zero, BlendFactor::One);
    match blend {
        Blend::Alpha => wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        Blend::Add => wgpu::BlendState { color: sum(BlendFactor::One, BlendFactor::One), alpha },
        Blend::Multiply => wgpu::BlendState { color: sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha), alpha },
    }
}
