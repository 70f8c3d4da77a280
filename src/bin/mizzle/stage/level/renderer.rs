//! Draws a level, and the sun's shadows in it.

use std::collections::BTreeMap;

use bytemuck::bytes_of;
use glam::camera::rh::{proj::directx, view::look_to_mat4};
use glam::{Mat4, Vec3};
use image::{RgbaImage, imageops};
use wgpu::BindingResource::{Sampler, TextureView};

use super::Level;
use super::geometry::Vertex;
use super::material::Map;
use crate::gpu::{DEPTH_FORMAT, Gpu, Pass, Pipeline, SAMPLER, TEXTURE, Triangles, UNIFORM, depth_test, texture_of};

const SHADOW_TEXELS: u32 = 2048;
/// Metres about the figure that have shadows, and how far it walks before they are cast again.
const SHADOW_REACH: f32 = 40.0;
const SHADOW_STRIDE: f32 = 8.0;
/// Metres towards the sun, and away from it.
const SHADOW_DEPTH: f32 = 200.0;

pub struct LevelRenderer {
    parts: Vec<(Triangles, wgpu::BindGroup)>,
    surfaces: wgpu::RenderPipeline,
    casters: wgpu::RenderPipeline,
    shadows: wgpu::TextureView,
    shadows_group: wgpu::BindGroup,
    /// From the world to the shadows' clip space, here and on the device.
    sun_clip: Mat4,
    sun_buffer: wgpu::Buffer,
    sun_group: wgpu::BindGroup,
}

impl LevelRenderer {
    /// `stage` is one of the stage's pipelines, whose shader, first group and targets these share.
    pub fn new(gpu: &Gpu, level: &Level, stage: &Pipeline) -> LevelRenderer {
        let material_layout = gpu.layout(&[UNIFORM, TEXTURE, SAMPLER, TEXTURE, SAMPLER]);
        let sun_layout = gpu.layout(&[UNIFORM]);
        let comparison = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let shadows_layout = gpu.layout(&[texture_of(wgpu::TextureSampleType::Depth), comparison]);
        let layouts = [stage.layouts[0], &material_layout, &sun_layout, &shadows_layout];
        let surfaces = Pipeline {
            vertex: "level_corner",
            fragment: "level",
            layouts: &layouts,
            vertices: Some((size_of::<Vertex>(), &Vertex::ATTRIBUTES)),
            ..stage.clone()
        };
        let casters = Pipeline {
            layouts: &layouts[..3],
            vertices: surfaces.vertices,
            depth: Some(depth_test(true)),
            ..Pipeline::new(stage.shader, "caster_corner", "caster")
        };

        let shadows = gpu.target([SHADOW_TEXELS; 2], DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let sun_buffer = gpu.buffer(bytes_of(&Mat4::ZERO), wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        LevelRenderer {
            parts: upload(gpu, level, &material_layout),
            surfaces: gpu.pipeline(surfaces),
            casters: gpu.pipeline(casters),
            shadows_group: gpu.bind(&shadows_layout, [TextureView(&shadows), Sampler(&sampler)]),
            shadows,
            sun_clip: Mat4::ZERO,
            sun_group: gpu.bind(&sun_layout, [sun_buffer.as_entire_binding()]),
            sun_buffer,
        }
    }

    /// Does nothing unless the sun or the figure has moved.
    pub fn cast_shadows(&mut self, gpu: &Gpu, stage: &wgpu::BindGroup, to_sun: Vec3, feet: Vec3) {
        let centre = (feet / SHADOW_STRIDE).round() * SHADOW_STRIDE;
        let (reach, depth) = (SHADOW_REACH, SHADOW_DEPTH);
        let sun_clip =
            directx::orthographic(-reach, reach, -reach, reach, depth, -depth) * look_to_mat4(centre, -to_sun, Vec3::Y);
        if std::mem::replace(&mut self.sun_clip, sun_clip) == sun_clip {
            return;
        }
        gpu.queue.write_buffer(&self.sun_buffer, 0, bytes_of(&sun_clip));
        let mut encoder = gpu.encoder();
        let pass = Pass { depth: Some(&self.shadows), depth_load: Some(wgpu::LoadOp::Clear(0.0)), ..Pass::default() };
        let mut pass = pass.begin(&mut encoder);
        pass.set_bind_group(0, stage, &[]);
        self.draw_parts(&self.casters, &mut pass);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(3, &self.shadows_group, &[]);
        self.draw_parts(&self.surfaces, pass);
    }

    fn draw_parts(&self, pipeline: &wgpu::RenderPipeline, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(2, &self.sun_group, &[]);
        for (triangles, material) in &self.parts {
            pass.set_bind_group(1, material, &[]);
            triangles.draw(pass, triangles.all());
        }
    }
}

fn upload(gpu: &Gpu, level: &Level, layout: &wgpu::BindGroupLayout) -> Vec<(Triangles, wgpu::BindGroup)> {
    let white = with_mipmaps(gpu, &RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into()));
    let plain = gpu.device.create_sampler(&Default::default());
    let textures: BTreeMap<_, _> =
        level.pictures.iter().map(|(&number, picture)| (number, with_mipmaps(gpu, picture))).collect();
    let mut samplers = std::collections::HashMap::new();
    let mut sampled = |map: Option<Map>| match map {
        Some(Map { picture, wrap, filter }) => {
            (&textures[&picture], samplers.entry((wrap, filter)).or_insert_with(|| gpu.sampler(wrap, filter)).clone())
        }
        None => (&white, plain.clone()),
    };
    let upload_part = |super::Part { material, geometry, .. }: &super::Part| {
        // As in `level.wgsl`.
        let switches = glam::vec4(material.is_double_sided.into(), material.is_lit.into(), 0.0, 0.0);
        let fields = [material.color, material.glow.extend(material.cutoff), switches];
        let uniforms = gpu.buffer(bytes_of(&fields), wgpu::BufferUsages::UNIFORM);
        let (color, color_sampler) = sampled(material.color_map);
        let (glow, glow_sampler) = sampled(material.glow_map);
        let resources = [
            uniforms.as_entire_binding(),
            TextureView(color),
            Sampler(&color_sampler),
            TextureView(glow),
            Sampler(&glow_sampler),
        ];
        (Triangles::new(gpu, &geometry.vertices, &geometry.indices), gpu.bind(layout, resources))
    };
    level.parts.iter().map(upload_part).collect()
}

fn with_mipmaps(gpu: &Gpu, picture: &RgbaImage) -> wgpu::TextureView {
    let halve = |level: &RgbaImage| {
        let (width, height) = level.dimensions();
        (width.max(height) > 1).then(|| imageops::thumbnail(level, (width / 2).max(1), (height / 2).max(1)))
    };
    let levels: Vec<Vec<u8>> = std::iter::successors(Some(picture.clone()), halve).map(RgbaImage::into_raw).collect();
    gpu.texture(picture.dimensions().into(), wgpu::TextureFormat::Rgba8Unorm, levels.len() as u32, &levels.concat())
}
