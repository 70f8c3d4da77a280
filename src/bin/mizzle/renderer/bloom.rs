//! Spreads the light that is brighter than white over its surroundings.

use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::gpu::{Blit, Gpu, Pass};

pub const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
const SHOWN_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// Each is half the size of the last.
const LEVELS: u32 = 5;

pub struct Bloom {
    brights: Blit,
    shrink: Blit,
    spread: Blit,
    show: Blit,
    levels: Vec<TextureView>,
    shown: Option<TextureView>,
}

impl Bloom {
    pub fn new(gpu: &Gpu) -> Bloom {
        let blit = |result: &str, format| {
            let shade = format!("fn shade(uv: vec2f) -> vec4f {{ return {result}; }}");
            Blit::new(gpu, &(shade + include_str!("bloom.wgsl")), format)
        };
        Bloom {
            brights: blit("vec4(to_srgb(blurred(uv, 1.0)), 1.0)", FORMAT),
            shrink: blit("vec4(to_srgb(blurred(uv, 0.0)), 1.0)", FORMAT),
            spread: blit("vec4(to_srgb(blurred(uv, 0.0) * SPREAD), 0.0)", FORMAT),
            show: blit("vec4(to_srgb(saturate(textureSample(blit, blit_sampler, uv).rgb)), 1.0)", SHOWN_FORMAT),
            levels: Vec::new(),
            shown: None,
        }
    }

    /// Returns the finished image.
    pub fn apply(&mut self, gpu: &Gpu, canvas: &TextureView, encoder: &mut wgpu::CommandEncoder) -> TextureView {
        let (whole, sampled) = (canvas.texture().size(), TextureUsages::TEXTURE_BINDING);
        let size = |level: u32| [whole.width, whole.height].map(|side| (side >> level).max(1));
        self.shown.take_if(|shown| shown.texture().size() != whole);
        let shown = self.shown.get_or_insert_with(|| {
            self.levels = (1..=LEVELS).map(|level| gpu.target(size(level), FORMAT, 1, sampled)).collect();
            gpu.target(size(0), SHOWN_FORMAT, 1, sampled | TextureUsages::COPY_SRC)
        });
        let mut draw = |blit: &Blit, from, to| blit.draw(gpu, from, &mut Pass::over(to).begin(encoder));
        draw(&self.brights, canvas, &self.levels[0]);
        self.levels.windows(2).for_each(|pair| draw(&self.shrink, &pair[0], &pair[1]));
        self.levels.windows(2).rev().for_each(|pair| draw(&self.spread, &pair[1], &pair[0]));
        draw(&self.spread, &self.levels[0], canvas);
        draw(&self.show, canvas, shown);
        shown.clone()
    }
}
