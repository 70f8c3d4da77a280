//! Draws the stage.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable, bytes_of};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};

use super::level::LevelRenderer;
use super::light::SUN_STRENGTH;
use super::meadow::{self, MeadowRenderer};
use super::model::{Model, for_models, scatter};
use super::scenery::Scenery;
use super::{Light, Stage};
use crate::args::Viewpoint;
use crate::camera::Camera;
use crate::gpu::{Blit, Gpu, Pipeline, SAMPLER, TEXTURE, Triangles, UNIFORM, depth_test};

const NOISE_SIZE: u32 = 128;
const SHADER: [&str; 4] = [
    include_str!("light.wgsl"),
    include_str!("stage.wgsl"),
    include_str!("meadow/tiles.wgsl"),
    include_str!("level/level.wgsl"),
];

/// As in `light.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    clip: Mat4,
    unproject: Mat4,
    fields: [Vec4; 7],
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

pub struct StageRenderer {
    scenery: Rc<Scenery>,
    content: Content,
}

enum Content {
    Nothing,
    Picture(Blit, wgpu::TextureView),
    World(Box<World>),
}

/// The land, and the figure on it.
struct World {
    uniforms: wgpu::Buffer,
    group: wgpu::BindGroup,
    land: Land,
    figure: Triangles,
    flood: Option<Triangles>,
    things: wgpu::RenderPipeline,
}

enum Land {
    Meadow(MeadowRenderer),
    Level(LevelRenderer),
}

impl StageRenderer {
    pub fn new(gpu: &Gpu, stage: &Stage, format: wgpu::TextureFormat, samples: u32) -> StageRenderer {
        let world =
            |land: &dyn Fn(&Pipeline) -> Land| Content::World(Box::new(World::new(gpu, stage, format, samples, land)));
        let content = match &*stage.scenery {
            _ if stage.is_hidden => Content::Nothing,
            Scenery::None => Content::Nothing,
            Scenery::Picture(picture) => Content::Picture(
                Blit::new(gpu, include_str!("image.wgsl"), format),
                gpu.texture(picture.dimensions().into(), wgpu::TextureFormat::Rgba8Unorm, 1, picture),
            ),
            Scenery::Meadow(meadow) => world(&|base| Land::Meadow(MeadowRenderer::new(gpu, &meadow.model, base))),
            Scenery::Level(level) => world(&|base| Land::Level(LevelRenderer::new(gpu, level, base))),
        };
        StageRenderer { scenery: stage.scenery.clone(), content }
    }

    pub fn suits(&self, stage: &Stage) -> bool {
        Rc::ptr_eq(&self.scenery, &stage.scenery)
    }

    pub fn draw(&mut self, gpu: &Gpu, shot: &Shot, pass: &mut wgpu::RenderPass) {
        match &mut self.content {
            Content::Nothing => {}
            Content::Picture(blit, texture) => blit.draw(gpu, texture, pass),
            Content::World(world) => world.draw(gpu, shot, pass),
        }
    }
}

impl World {
    fn new(
        gpu: &Gpu,
        stage: &Stage,
        format: wgpu::TextureFormat,
        samples: u32,
        land: &dyn Fn(&Pipeline) -> Land,
    ) -> World {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms = gpu.buffer(bytes_of(&Uniforms::zeroed()), usage);
        let layout = gpu.layout(&[UNIFORM, TEXTURE, SAMPLER]);
        let sampler = gpu.sampler([wgpu::AddressMode::Repeat; 2], wgpu::FilterMode::Linear);
        let shader = gpu.shader_for(format, &SHADER);
        let base = Pipeline {
            layouts: &[&layout],
            color: Some(format.into()),
            depth: Some(depth_test(true)),
            samples,
            ..Pipeline::new(&shader, "whole_view", "tiles")
        };
        let mut figure = Model::default();
        meadow::figure(&mut figure);
        World {
            group: gpu.bind(&layout, [uniforms.as_entire_binding(), TextureView(&noise(gpu)), Sampler(&sampler)]),
            uniforms,
            land: land(&base),
            figure: Triangles::new(gpu, &figure.vertices, &figure.indices),
            flood: stage.flood.as_ref().map(|flood| Triangles::new(gpu, &flood.vertices, &flood.indices)),
            things: gpu.pipeline(for_models("thing", &base)),
        }
    }

    fn draw(&mut self, gpu: &Gpu, shot: &Shot, pass: &mut wgpu::RenderPass) {
        gpu.queue.write_buffer(&self.uniforms, 0, bytes_of(&uniforms(shot)));
        pass.set_bind_group(0, &self.group, &[]);
        if let (Land::Meadow(meadow), Viewpoint::Tiles) = (&self.land, shot.camera.viewpoint) {
            return meadow.draw_map(&self.things, pass);
        }
        // Near to far, so that a software adapter shades few pixels twice.
        pass.set_pipeline(&self.things);
        for model in [&self.figure].into_iter().chain(&self.flood) {
            model.draw(pass, model.all());
        }
        match &mut self.land {
            Land::Meadow(meadow) => meadow.draw(&self.things, pass),
            Land::Level(level) => {
                level.cast_shadows(gpu, &self.group, shot.light.to_sun, shot.feet);
                level.draw(pass);
            }
        }
    }
}

fn uniforms(shot: &Shot) -> Uniforms {
    let Shot { light, camera, size, feet, .. } = shot;
    let size = *size;
    let clip = camera.projection(size) * camera.view();
    let (heading, scroll) = (shot.stage.heading, camera.scroll(size));
    let is_furnished = matches!(&*shot.stage.scenery, Scenery::Meadow(meadow) if meadow.is_furnished());
    let fields = [
        camera.eye.extend(light.fog_density),
        light.horizon.extend(shot.time.rem_euclid(20_000.0) as f32),
        light.to_sun.extend(light.lamp),
        (light.sun * SUN_STRENGTH).extend(is_furnished.into()),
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
