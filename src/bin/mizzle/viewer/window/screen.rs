//! Puts the renderer's canvas in its part of the window.

use wgpu::{TextureFormat, TextureView};

use crate::gpu::{Blit, Gpu, Pass};

pub struct Screen {
    from_linear: Blit,
    from_gamma: Blit,
}

impl Screen {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Screen {
        let blit = |is_linear: bool| {
            Blit::new(gpu, &format!("const LINEAR_CANVAS = {is_linear};\n{}", include_str!("screen.wgsl")), format)
        };
        Screen { from_linear: blit(true), from_gamma: blit(false) }
    }

    /// `corner` is in the window's pixels.
    pub fn draw(
        &self,
        gpu: &Gpu,
        canvas: &TextureView,
        corner: [u32; 2],
        window: &TextureView,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let mut pass = Pass { clear: Some(wgpu::Color::BLACK), ..Pass::over(window) }.begin(encoder);
        let texture = canvas.texture();
        pass.set_viewport(
            corner[0] as f32,
            corner[1] as f32,
            texture.width() as f32,
            texture.height() as f32,
            0.0,
            1.0,
        );
        let blit = if texture.format().is_srgb() { &self.from_linear } else { &self.from_gamma };
        blit.draw(gpu, canvas, &mut pass);
    }
}
