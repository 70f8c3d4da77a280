//! The renderer for wgpu 31. Every version is built from the same source.

macro_rules! texture_descriptor {
    ($($fields:tt)*) => { wgpu::TextureDescriptor { $($fields)* texture_binding_view_dimension: None } };
}

#[path = "render/renderer.rs"]
#[allow(clippy::duplicate_mod, reason = "each copy is built on another wgpu")]
mod renderer;

use ::wgpu_31 as wgpu;
pub use renderer::{Renderer, RendererOptions};

fn vertex_buffer(layout: wgpu::VertexBufferLayout) -> Option<wgpu::VertexBufferLayout> {
    Some(layout)
}
