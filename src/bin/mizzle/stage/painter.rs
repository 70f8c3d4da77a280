//! Draws the stage.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::light::SUN_STRENGTH;
use super::model::{Model, Vertex, scatter};
use super::{Light, Stage, meadow};
use crate::args::Viewpoint;
use crate::camera::Camera;
use crate::gpu::{Gpu, Pipeline, SAMPLER, TEXTURE, Triangles, UNIFORM, depth_test};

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

pub struct StagePainter {
    uniforms: wgpu::Buffer,
    group: wgpu::BindGroup,
    figure: Triangles,
    scenery: Triangles,
    ground_indices: u32,
    shelters: Range<u32>,
    things: wgpu::RenderPipeline,
    ground: wgpu::RenderPipeline,
    sky: wgpu::RenderPipeline,
    tiles: wgpu::RenderPipeline,
}

impl StagePainter {
    /// `None` if the stage has no scenery.
    pub fn new(gpu: &Gpu, stage: &Stage, format: wgpu::TextureFormat, samples: u32) -> Option<StagePainter> {
        let scenery = stage.scenery.as_ref()?;
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms = gpu.buffer(bytes_of(&Uniforms::zeroed()), usage);
        let layout = gpu.layout(&[UNIFORM, TEXTURE, SAMPLER]);
        let sampler = gpu.sampler([wgpu::AddressMode::Repeat; 2], wgpu::FilterMode::Linear);
        let group = gpu.bind(&layout, [uniforms.as_entire_binding(), TextureView(&noise(gpu)), Sampler(&sampler)]);

        let shader = gpu
            .shader_for(format, &[include_str!("light.wgsl"), include_str!("stage.wgsl"), include_str!("tiles.wgsl")]);
        let screen = Pipeline {
            layouts: &[&layout],
            color: Some(format.into()),
            depth: Some(depth_test(true)),
            samples,
            ..Pipeline::new(&shader, "whole_view", "tiles")
        };
        let solid = Pipeline {
            vertex: "solid",
            vertices: Some((size_of::<Vertex>(), &Vertex::ATTRIBUTES)),
            cull: Some(wgpu::Face::Back),
            ..screen.clone()
        };
        let mut figure = Model::default();
        meadow::figure(&mut figure);
        Some(StagePainter {
            figure: Triangles::new(gpu, &figure.vertices, &figure.indices),
            scenery: Triangles::new(gpu, &scenery.vertices, &scenery.indices),
            ground_indices: scenery.ground_indices,
            shelters: scenery.shelters.clone(),
            things: gpu.pipeline(Pipeline { fragment: "thing", ..solid.clone() }),
            ground: gpu.pipeline(Pipeline { fragment: "ground", ..solid }),
            sky: gpu.pipeline(Pipeline { fragment: "sky", depth: Some(depth_test(false)), ..screen.clone() }),
            tiles: gpu.pipeline(screen),
            uniforms,
            group,
        })
    }

    pub fn draw(&self, queue: &wgpu::Queue, shot: &Shot, pass: &mut wgpu::RenderPass) {
        queue.write_buffer(&self.uniforms, 0, bytes_of(&uniforms(shot)));
        pass.set_bind_group(0, &self.group, &[]);
        if shot.camera.viewpoint == Viewpoint::Tiles {
            pass.set_pipeline(&self.tiles);
            pass.draw(0..3, 0..1);
            // Weather keeps out from under them here too, so they had better be seen.
            pass.set_pipeline(&self.things);
            return self.scenery.draw(pass, self.shelters.clone());
        }
        // Near to far, so that a software adapter shades few pixels twice.
        pass.set_pipeline(&self.things);
        self.figure.draw(pass, self.figure.all());
        self.scenery.draw(pass, self.ground_indices..self.scenery.all().end);
        pass.set_pipeline(&self.ground);
        self.scenery.draw(pass, 0..self.ground_indices);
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
fn noise(gpu: &Gpu) -> wgpu::TextureView {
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
    let texels: Vec<u8> = (0..NOISE_SIZE * NOISE_SIZE).flat_map(texel).collect();
    gpu.texture([NOISE_SIZE; 2], wgpu::TextureFormat::Rgba8Unorm, 1, &texels)
}
