//! Pipelines: a few for meshes, and one for each shape of particle function.

use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};

use super::wgpu::{self, BindingType, BlendFactor, ErrorFilter, ShaderStages, vertex_attr_array};
use super::{RendererOptions, textures, vertex_buffer};
use crate::frame::Span;
use crate::plan::{
    Cache, Compiler, DepthTest, Factor, PipelineDesc, Readiness, SceneDepth, ShaderKey, Target, blend_factors,
};
use crate::primitive::Blend;
use crate::primitive::geometry::Vertex;
use crate::trace::procedural::MAX_SAMPLED;

const MESH_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Float32x4, 3 => Float32x4],
};

const SPAN_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Span>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &vertex_attr_array![0 => Float32x4, 1 => Uint32x4, 2 => Float32x4, 3 => Float32x3, 4 => Uint32x2],
};

#[derive(Clone)]
pub(super) struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub texture: wgpu::BindGroupLayout,
    /// For the textures of a texture function.
    pub sampled: wgpu::BindGroupLayout,
    /// For the host's depth or image: with one sample, and with several.
    scene: [wgpu::BindGroupLayout; 2],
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
        let data = (vertex | fragment, texture(false, false));
        let picture =
            [(fragment, texture(true, false)), (fragment, BindingType::Sampler(wgpu::SamplerBindingType::Filtering))];
        Layouts {
            view: layout(&[
                (vertex | fragment, uniforms(false)),
                (vertex | fragment, uniforms(true)),
                data,
                data,
                data,
                data,
            ]),
            texture: layout(&picture),
            sampled: layout(&picture.repeat(MAX_SAMPLED)),
            scene: [false, true].map(|multisampled| layout(&[(fragment, texture(false, multisampled))])),
        }
    }

    pub(super) fn bind_scene(&self, device: &wgpu::Device, view: &wgpu::TextureView) -> wgpu::BindGroup {
        let layout = &self.scene[usize::from(view.texture().sample_count() > 1)];
        textures::bind_group(device, layout, [wgpu::BindingResource::TextureView(view)])
    }
}

/// All that building a pipeline needs, on any thread.
struct Factory {
    device: wgpu::Device,
    options: RendererOptions,
    layouts: Layouts,
}

/// A pipeline, or why the driver refused it. It is empty while it compiles.
type Slot = Arc<OnceLock<Result<wgpu::RenderPipeline, String>>>;

pub(super) struct Pipelines {
    pub layouts: Layouts,
    /// Dropped before the compiler, which then skips the jobs that still wait.
    pub cache: Cache<(ShaderKey, Blend, DepthTest), Slot>,
    factory: Arc<Factory>,
    compiler: Compiler,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, options: RendererOptions, target: &Target) -> Pipelines {
        let (layouts, never_stalls) = (Layouts::new(device), !options.wait_for_shaders);
        // OpenGL has one context, so compiling on another thread would block this one all the same.
        let compiler = Compiler::new(never_stalls && device.adapter_info().backend != wgpu::Backend::Gl);
        let factory = Arc::new(Factory { device: device.clone(), options, layouts: layouts.clone() });
        let mut pipelines = Pipelines { layouts, cache: Cache::default(), factory, compiler };
        if never_stalls {
            for blend in [Blend::Alpha, Blend::Add, Blend::Multiply] {
                for depth_test in [false, true] {
                    pipelines.get(&PipelineDesc::mesh(blend, depth_test, false, target));
                }
            }
        }
        pipelines
    }

    pub(super) fn get(&mut self, desc: &PipelineDesc) -> Readiness<wgpu::RenderPipeline> {
        let slot = self.cache.get((desc.key(), desc.blend, desc.depth_test), desc, || {
            let slot = Slot::default();
            let (wanted, factory, owned) = (Arc::downgrade(&slot), self.factory.clone(), desc.clone());
            let job = move || {
                if let Some(slot) = wanted.upgrade() {
                    slot.get_or_init(|| factory.try_build(&owned));
                }
            };
            if desc.call.is_some() {
                self.compiler.run(job)
            } else {
                job()
            }
            slot
        });
        match slot.get() {
            None => Readiness::Pending,
            Some(Ok(pipeline)) => Readiness::Ready(pipeline.clone()),
            Some(Err(why)) => Readiness::Refused(why.clone()),
        }
    }
}

impl Factory {
    /// Outside an error scope, a refusal would reach the host's handler, which panics by default.
    fn try_build(&self, desc: &PipelineDesc) -> Result<wgpu::RenderPipeline, String> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let mut built = Ok(self.build(desc));
        for scope in scopes.into_iter().rev() {
            // On the desktop the answer is there at once.
            if let Poll::Ready(Some(error)) = std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()))
            {
                built = Err(error.to_string());
            }
        }
        built
    }

    fn build(&self, desc: &PipelineDesc) -> wgpu::RenderPipeline {
        let Factory { device, options, layouts } = self;
        let label = Some("mizzle");
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(desc.wgsl().into()),
        });
        let depth = match desc.scene_depth {
            SceneDepth::None => None,
            SceneDepth::Single => Some(&layouts.scene[0]),
            SceneDepth::Multisampled(_) => Some(&layouts.scene[1]),
        };
        let draw_textures = if desc.procedural().is_some() { &layouts.sampled } else { &layouts.texture };
        let groups =
            [Some(&layouts.view), Some(draw_textures), depth, desc.reads_scene_color().then_some(&layouts.scene[0])];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups[..=groups.iter().rposition(Option::is_some).unwrap_or(0)],
            immediate_size: 0,
        });
        let target = wgpu::ColorTargetState {
            format: options.color_format,
            blend: Some(blending(desc.blend)),
            write_mask: wgpu::ColorWrites::ALL,
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[vertex_buffer(if desc.call.is_some() { SPAN_LAYOUT } else { MESH_LAYOUT })],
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
                depth_write_enabled: Some(options.writes_depth && desc.blend == Blend::Solid),
                depth_compare: Some(comparison(desc.depth_test, options.depth_compare)),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: options.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn comparison(test: DepthTest, in_front: wgpu::CompareFunction) -> wgpu::CompareFunction {
    use wgpu::CompareFunction::{Always, Greater, GreaterEqual, Less, LessEqual};
    match (test, in_front) {
        (DepthTest::InFront, _) => in_front,
        (DepthTest::Behind, Less | LessEqual) => Greater,
        (DepthTest::Behind, Greater | GreaterEqual) => Less,
        _ => Always,
    }
}

fn blending(blend: Blend) -> wgpu::BlendState {
    let sum =
        |src_factor, dst_factor| wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let [source, target, source_alpha, target_alpha] = blend_factors(blend).map(|factor| match factor {
        Factor::Zero => BlendFactor::Zero,
        Factor::One => BlendFactor::One,
        Factor::Target => BlendFactor::Dst,
        Factor::OneLessAlpha => BlendFactor::OneMinusSrcAlpha,
    });
    wgpu::BlendState { color: sum(source, target), alpha: sum(source_alpha, target_alpha) }
}
