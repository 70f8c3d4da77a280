//! Buffers, bindings and pipelines, without wgpu's long forms.

use wgpu::util::DeviceExt;
use wgpu::{BindGroupLayout, BindingResource, BindingType};

use super::Gpu;

pub const UNIFORM: BindingType =
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
pub const TEXTURE: BindingType = texture_of(wgpu::TextureSampleType::Float { filterable: true });
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

pub const fn texture_of(sample_type: wgpu::TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

#[derive(Clone)]
pub struct Pipeline<'a> {
    pub shader: &'a wgpu::ShaderModule,
    /// The shader's entry points.
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub layouts: &'a [&'a BindGroupLayout],
    /// The size of a vertex, and what it holds.
    pub vertices: Option<(usize, &'a [wgpu::VertexAttribute])>,
    pub cull: Option<wgpu::Face>,
    pub color: Option<wgpu::ColorTargetState>,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

impl<'a> Pipeline<'a> {
    /// With no vertices, no depth and one sample.
    pub fn new(shader: &'a wgpu::ShaderModule, vertex: &'a str, fragment: &'a str) -> Pipeline<'a> {
        Pipeline {
            shader,
            vertex,
            fragment,
            layouts: &[],
            vertices: None,
            cull: None,
            color: None,
            depth: None,
            samples: 1,
        }
    }
}

impl Gpu {
    pub fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// `texels` holds each level after the one before.
    pub fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        levels: u32,
        texels: &[u8],
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), texels);
        texture.create_view(&Default::default())
    }

    pub fn sampler(&self, wrap: [wgpu::AddressMode; 2], mag_filter: wgpu::FilterMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wrap[0],
            address_mode_v: wrap[1],
            mag_filter,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }

    pub fn layout(&self, bindings: &[BindingType]) -> BindGroupLayout {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub fn bind<const N: usize>(&self, layout: &BindGroupLayout, resources: [BindingResource; N]) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Joins the parts, and tells them with `LINEAR_TARGET` whether `format` takes linear light.
    pub fn shader_for(&self, format: wgpu::TextureFormat, parts: &[&str]) -> wgpu::ShaderModule {
        let wgsl = format!("const LINEAR_TARGET = {};\n{}", super::holds_light(format), parts.concat());
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    pub fn pipeline(&self, pipeline: Pipeline) -> wgpu::RenderPipeline {
        let layouts: Vec<_> = pipeline.layouts.iter().copied().map(Some).collect();
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts,
            immediate_size: 0,
        });
        let buffer = pipeline.vertices.map(|(size, attributes)| {
            let step_mode = wgpu::VertexStepMode::Vertex;
            Some(wgpu::VertexBufferLayout { array_stride: size as u64, step_mode, attributes })
        });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(pipeline.fragment),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: pipeline.shader,
                entry_point: Some(pipeline.vertex),
                compilation_options: Default::default(),
                buffers: buffer.as_slice(),
            },
            fragment: Some(wgpu::FragmentState {
                module: pipeline.shader,
                entry_point: Some(pipeline.fragment),
                compilation_options: Default::default(),
                targets: pipeline.color.map(Some).as_slice(),
            }),
            primitive: wgpu::PrimitiveState { cull_mode: pipeline.cull, ..Default::default() },
            depth_stencil: pipeline.depth,
            multisample: wgpu::MultisampleState { count: pipeline.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Triangles on the device.
pub struct Triangles {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl Triangles {
    pub fn new(gpu: &Gpu, vertices: &[impl bytemuck::Pod], indices: &[u32]) -> Triangles {
        Triangles {
            vertices: gpu.buffer(bytemuck::cast_slice(vertices), wgpu::BufferUsages::VERTEX),
            indices: gpu.buffer(bytemuck::cast_slice(indices), wgpu::BufferUsages::INDEX),
        }
    }

    pub fn all(&self) -> std::ops::Range<u32> {
        0..(self.indices.size() / 4) as u32
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, indices: std::ops::Range<u32>) {
        if indices.is_empty() {
            return;
        }
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices, 0, 0..1);
    }
}
