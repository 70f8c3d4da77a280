//! The renderer for wgpu 29. Every version is built from the same source.

macro_rules! texture_descriptor {
    ($($fields:tt)*) => { wgpu::TextureDescriptor { $($fields)* } };
}

#[path = "render/renderer.rs"]
#[allow(clippy::duplicate_mod, reason = "each copy is built on another wgpu")]
mod renderer;

use ::wgpu_29 as wgpu;
pub use renderer::{Renderer, RendererOptions};

fn vertex_buffer(layout: wgpu::VertexBufferLayout) -> wgpu::VertexBufferLayout {
    layout
}
