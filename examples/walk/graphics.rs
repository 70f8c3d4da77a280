//! Draws the level, and then mizzle's frame against its depth, into an image.

use anyhow::{Context, Result};
use glam::Mat4;
use image::RgbaImage;
use mizzle::{Frame, Renderer, RendererOptions, View};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, LoadOp, TextureFormat, TextureUsages};

use crate::level::{Level, Vertex};

/// The width is a multiple of 64, so that rows need no padding.
pub const SIZE: [u32; 2] = [512, 288];
const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SKY: wgpu::Color = wgpu::Color { r: 0.3, g: 0.52, b: 0.85, a: 1.0 };

const SHADER: &str = "
    @group(0) @binding(0) var<uniform> camera: mat4x4f;
    struct Point { @builtin(position) clip: vec4f, @location(0) at: vec3f, @location(1) color: vec3f }
    @vertex fn vertex(@location(0) at: vec3f, @location(1) color: vec3f) -> Point {
        return Point(camera * vec4(at, 1.0), at, color);
    }
    @fragment fn fragment(in: Point) -> @location(0) vec4f {
        let normal = normalize(cross(dpdy(in.at), dpdx(in.at)));
        return vec4(in.color * (0.6 + 0.4 * dot(normal, vec3(-0.4, 0.8, 0.45))), 1.0);
    }";

pub struct Graphics {
    device: wgpu::Device,
    queue: wgpu::Queue,
    effects: Renderer,
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Graphics {
    pub fn new(level: &Level) -> Result<Graphics> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut options = RendererOptions::new(COLOR);
        (options.depth_format, options.writes_depth, options.wait_for_shaders) = (Some(DEPTH), true, true);
        let target = |format, usage| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        Ok(Graphics {
            effects: Renderer::new(&device, options),
            pipeline: pipeline(&device),
            vertices: buffer(
                &device,
                bytemuck::cast_slice(&[&*level.solid, &level.water].concat()),
                BufferUsages::VERTEX,
            ),
            color: target(COLOR, TextureUsages::COPY_SRC),
            depth: target(DEPTH, TextureUsages::TEXTURE_BINDING),
            device,
            queue,
        })
    }

    pub fn draw(&mut self, view: &View, frame: &Frame) -> Result<RgbaImage> {
        self.effects.prepare_with_scene(&self.device, &self.queue, frame, Some(&self.depth), None);
        let camera = Mat4::from_cols_array_2d(&view.projection) * Mat4::from_cols_array_2d(&view.view);
        let camera = buffer(&self.device, bytemuck::bytes_of(&camera), BufferUsages::UNIFORM);
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() }],
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = self.begin_pass(&mut encoder, true);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..(self.vertices.size() as usize / size_of::<Vertex>()) as u32, 0..1);
        self.effects.render_solids(view, &mut pass);
        drop(pass);
        self.effects.render(&mut self.begin_pass(&mut encoder, false));
        self.read(encoder)
    }

    /// The effects' pass leaves the depth as it is, so that they can read it.
    fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, is_first: bool) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Store;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: if is_first { LoadOp::Clear(SKY) } else { LoadOp::Load }, store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: is_first.then_some(wgpu::Operations { load: LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    fn read(&self, mut encoder: wgpu::CommandEncoder) -> Result<RgbaImage> {
        let ([width, height], texture) = (SIZE, self.color.texture());
        let pixels = vec![0; (width * height * 4) as usize];
        let buffer = buffer(&self.device, &pixels, BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(width * 4), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        RgbaImage::from_raw(width, height, buffer.get_mapped_range(..)?.to_vec()).context("the image is cut short")
    }
}

fn buffer(device: &wgpu::Device, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let buffers = &[Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    })];
    let targets = &[Some(COLOR.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
