//! One texture drawn over a whole viewport.

use wgpu::BindingResource::{Sampler, TextureView};

use super::Gpu;
use super::resources::{Pipeline, SAMPLER, TEXTURE};

pub struct Blit {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

impl Blit {
    /// `wgsl` defines `shade(uv)`, which samples `slide` and gives a premultiplied sRGB colour.
    pub fn new(gpu: &Gpu, wgsl: &str, format: wgpu::TextureFormat) -> Blit {
        let shader = gpu.shader_for(format, &[include_str!("../../../srgb.wgsl"), include_str!("blit.wgsl"), wgsl]);
        let layout = gpu.layout(&[TEXTURE, SAMPLER]);
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = gpu.pipeline(Pipeline {
            layouts: &[&layout],
            color: Some(wgpu::ColorTargetState { blend, ..format.into() }),
            ..Pipeline::new(&shader, "vertex", "fragment")
        });
        let sampler = gpu.sampler([wgpu::AddressMode::ClampToEdge; 2], wgpu::FilterMode::Linear);
        Blit { pipeline, layout, sampler }
    }

    pub fn draw(&self, gpu: &Gpu, texture: &wgpu::TextureView, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &gpu.bind(&self.layout, [TextureView(texture), Sampler(&self.sampler)]), &[]);
        pass.draw(0..3, 0..1);
    }
}
