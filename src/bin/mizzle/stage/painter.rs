//! Draws the stage.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use wgpu::util::DeviceExt;

use super::light::SUN_STRENGTH;
use super::model::{Model, Vertex, scatter};
use super::{Light, Stage, meadow};
use crate::args::Viewpoint;
use crate::camera::Camera;
use crate::gpu::Gpu;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const NOISE_SIZE: u32 = 128;

/// As in `light.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    clip: Mat4,
    unproject: Mat4,
    fields: [Vec4; 8],
}

/// The stage as one frame shows it.
pub struct Shot<'a> {
    pub stage: &'a Stage,
    pub camera: &'a Camera,
    pub light: Light,
    /// In logical pixels.
    pub size: Vec2,
    pub scale_factor: f32,
    /// Where the figure stands.
    pub feet: Vec3,
    pub time: f64,
}

struct Part {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl Part {
    fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

pub struct StagePainter {
    uniforms: wgpu::Buffer,
    group: wgpu::BindGroup,
    parts: Vec<Part>,
    ground_indices: u32,
    shelters: std::ops::Range<u32>,
    things: wgpu::RenderPipeline,
    ground: wgpu::RenderPipeline,
    sky: wgpu::RenderPipeline,
    tiles: wgpu::RenderPipeline,
}

impl StagePainter {
    pub fn new(gpu: &Gpu, stage: &Stage, format: wgpu::TextureFormat, samples: u32) -> StagePainter {
        let device = &gpu.device;
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let uniforms =
            buffer(bytes_of(&Uniforms::zeroed()), wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let mut figure = Model::default();
        meadow::figure(&mut figure);
        let parts = stage.scenery.iter().chain([&figure]).map(|model| Part {
            vertices: buffer(cast_slice(&model.vertices), wgpu::BufferUsages::VERTEX),
            indices: buffer(cast_slice(&model.indices), wgpu::BufferUsages::INDEX),
        });

        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let entries = [
            entry(
                0,
                wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
            ),
            entry(
                1,
                wgpu::BindingType::Texture {
                    sample_type,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
            ),
            entry(2, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
        ];
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let (noise, sampler) = noise(gpu);
        let resources = [
            uniforms.as_entire_binding(),
            wgpu::BindingResource::TextureView(&noise),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });

        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let source = concat!(include_str!("light.wgsl"), include_str!("stage.wgsl"), include_str!("tiles.wgsl"));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("stage"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4],
        })];
        let pipeline = |fragment: &str, solid: bool| {
            let (entry_point, buffers) =
                if solid { (Some("solid"), &vertices[..]) } else { (Some("backdrop"), &[][..]) };
            let targets = &[Some(format.into())];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: wgpu::PrimitiveState { cull_mode: solid.then_some(wgpu::Face::Back), ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(fragment != "sky"),
                    depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        StagePainter {
            parts: parts.collect(),
            ground_indices: stage.scenery.as_ref().map_or(0, |scenery| scenery.ground_indices),
            shelters: stage.scenery.as_ref().map_or(0..0, |scenery| scenery.shelters.clone()),
            things: pipeline("thing", true),
            ground: pipeline("ground", true),
            sky: pipeline("sky", false),
            tiles: pipeline("tiles", false),
            uniforms,
            group,
        }
    }

    pub fn draw(&self, queue: &wgpu::Queue, shot: &Shot, pass: &mut wgpu::RenderPass) {
        queue.write_buffer(&self.uniforms, 0, bytes_of(&uniforms(shot)));
        pass.set_bind_group(0, &self.group, &[]);
        if shot.camera.viewpoint == Viewpoint::Tiles {
            pass.set_pipeline(&self.tiles);
            pass.draw(0..3, 0..1);
            // Weather keeps out from under them here too, so they had better be seen.
            pass.set_pipeline(&self.things);
            self.parts[0].bind(pass);
            return pass.draw_indexed(self.shelters.clone(), 0, 0..1);
        }
        // Near to far, so that a software adapter shades few pixels twice.
        pass.set_pipeline(&self.things);
        for (number, part) in self.parts.iter().enumerate().rev() {
            part.bind(pass);
            pass.draw_indexed(
                if number == 0 { self.ground_indices } else { 0 }..part.indices.size() as u32 / 4,
                0,
                0..1,
            );
        }
        pass.set_pipeline(&self.ground);
        pass.draw_indexed(0..self.ground_indices, 0, 0..1);
        if shot.stage.background.is_none() {
            pass.set_pipeline(&self.sky);
            pass.draw(0..3, 0..1);
        }
    }
}

fn uniforms(shot: &Shot) -> Uniforms {
    let Shot { light, camera, size, feet, .. } = shot;
    let size = *size;
    let clip = camera.projection(size) * camera.view();
    let (heading, scroll) = (shot.stage.heading, camera.scroll(size));
    let fields = [
        camera.eye.extend(light.fog_density),
        light.zenith.extend(light.stars),
        light.horizon.extend(shot.time.rem_euclid(20_000.0) as f32),
        light.to_sun.extend(light.lamp),
        (light.sun * SUN_STRENGTH).extend(shot.stage.furnished.into()),
        light.shade.extend(shot.scale_factor),
        feet.extend(heading.x.atan2(heading.z)),
        Vec4::new(scroll.x, scroll.y, size.x, size.y),
    ];
    Uniforms { clip, unproject: (clip * Mat4::from_translation(camera.eye)).inverse(), fields }
}

/// Four channels of smooth noise that tiles, each twice as fine as the last.
fn noise(gpu: &Gpu) -> (wgpu::TextureView, wgpu::Sampler) {
    let texel = |at: u32| {
        [0, 1, 2, 3].map(|channel| {
            let cells = 8 << channel;
            let place = UVec2::new(at % NOISE_SIZE, at / NOISE_SIZE).as_vec2() * cells as f32 / NOISE_SIZE as f32;
            let (cell, t) = (place.as_uvec2(), place.fract().map(|t| t * t * (3.0 - 2.0 * t)));
            let corner = |x: u32, y: u32| scatter((cell.x + x) % cells + channel * 1000, (cell.y + y) % cells);
            let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * t.x;
            ((row(0) + (row(1) - row(0)) * t.y) * 255.0) as u8
        })
    };
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: NOISE_SIZE, height: NOISE_SIZE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texels: Vec<u8> = (0..NOISE_SIZE * NOISE_SIZE).flat_map(texel).collect();
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &texels);
    let (repeat, linear) = (wgpu::AddressMode::Repeat, wgpu::FilterMode::Linear);
    let sampler = wgpu::SamplerDescriptor {
        address_mode_u: repeat,
        address_mode_v: repeat,
        mag_filter: linear,
        min_filter: linear,
        ..Default::default()
    };
    (texture.create_view(&Default::default()), gpu.device.create_sampler(&sampler))
}
