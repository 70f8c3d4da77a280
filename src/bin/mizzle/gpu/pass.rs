//! Render passes, and the depth that they share.

use wgpu::{LoadOp, Operations, StoreOp, TextureView};

/// Reversed: 0 is the horizon.
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub fn depth_test(writes: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

#[derive(Clone, Copy, Default)]
pub struct Pass<'a> {
    pub color: Option<&'a TextureView>,
    /// `None` keeps what is there.
    pub clear: Option<wgpu::Color>,
    pub resolve: Option<&'a TextureView>,
    pub depth: Option<&'a TextureView>,
    /// `None` holds the depth read-only.
    pub depth_load: Option<LoadOp<f32>>,
}

impl<'a> Pass<'a> {
    pub fn over(color: &'a TextureView) -> Pass<'a> {
        Pass { color: Some(color), ..Pass::default() }
    }

    pub fn begin(self, encoder: &mut wgpu::CommandEncoder) -> wgpu::RenderPass<'static> {
        let store = StoreOp::Store;
        let color = self.color.map(|view| {
            let ops = Operations { load: self.clear.map_or(LoadOp::Load, LoadOp::Clear), store };
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: self.resolve, ops })
        });
        let depth_ops = self.depth_load.map(|load| Operations { load, store });
        let depth = |view| wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None };
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: color.as_slice(),
            depth_stencil_attachment: self.depth.map(depth),
            ..Default::default()
        };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }
}
