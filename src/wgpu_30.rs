//! The renderer for wgpu 30. Every version is built from the same source.

macro_rules! texture_descriptor {
    ($($fields:tt)*) => { wgpu::TextureDescriptor { $($fields)* } };
}

#[path = "render/renderer.rs"]
#[allow(clippy::duplicate_mod, reason = "each copy is built on another wgpu")]
mod renderer;

use ::wgpu;
pub use renderer::{Renderer, RendererOptions};

fn vertex_buffer(layout: wgpu::VertexBufferLayout) -> Option<wgpu::VertexBufferLayout> {
    Some(layout)
}
