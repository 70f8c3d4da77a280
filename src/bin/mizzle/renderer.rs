//! Draws a scene as a game would: the scenery first, then the effects against its depth.

mod bloom;
mod matte;
mod overdraw;

use anyhow::Result;
use glam::Vec3;
use image::RgbaImage;
use mizzle::{Evaluator, Frame, Renderer, RendererOptions};
use wgpu::{LoadOp, TextureFormat, TextureUsages, TextureView};

use crate::args::{Background, Blending, EvaluatorChoice};
use crate::gpu::{DEPTH_FORMAT, Gpu, Pass, holds_light};
use crate::scene::{Drawing, Scene};
use crate::stage::StageRenderer;
use crate::wrong_call;
use bloom::Bloom;
pub use overdraw::HEAT;
use overdraw::Overdraw;

/// Images of more pixels than this are not multisampled, to spare the memory.
const MAX_SMOOTHED: u32 = 4096 * 2304;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Every frame must be right.
    Pictures,
    /// Every frame must be quick.
    Window,
}

pub struct SceneRenderer {
    pub gpu: Gpu,
    pub renderer: Renderer,
    drawing: Drawing,
    format: TextureFormat,
    samples: u32,
    stage: StageRenderer,
    overdraw: Option<Overdraw>,
    bloom: Option<Bloom>,
    has_depth: bool,
    /// Whether the depth can be tested and sampled in one pass, as soft particles need.
    samples_depth: bool,
    targets: Option<Targets>,
}

#[derive(Clone)]
struct Targets {
    size: [u32; 2],
    canvas: TextureView,
    multisampled: Option<TextureView>,
    depth: Option<TextureView>,
    /// The scenery alone, made when an effect first reads it.
    picture: Option<TextureView>,
}

impl SceneRenderer {
    pub fn offscreen(scene: &Scene) -> Result<SceneRenderer> {
        let gpu = Gpu::headless()?;
        let (limits, [width, height]) = (gpu.device.limits(), scene.size);
        if width.max(height) > limits.max_texture_dimension_2d
            || u64::from(width + 64) * u64::from(height) * 4 > limits.max_buffer_size
        {
            return Err(wrong_call(format!("--size {width}x{height} is too large for this graphics adapter")));
        }
        Ok(SceneRenderer::new(gpu, scene, Purpose::Pictures))
    }

    pub fn new(gpu: Gpu, scene: &Scene, purpose: Purpose) -> SceneRenderer {
        let drawing = scene.drawing;
        let blooms =
            drawing.bloom && drawing.blending == Blending::Linear && !drawing.overdraw && !scene.stage.is_transparent();
        let format = match drawing.blending {
            _ if blooms => bloom::FORMAT,
            Blending::Linear => TextureFormat::Rgba8UnormSrgb,
            Blending::Gamma => TextureFormat::Rgba8Unorm,
        };
        let samples_depth =
            gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::READ_ONLY_DEPTH_STENCIL);
        let affordable =
            (purpose == Purpose::Pictures || !gpu.is_software()) && scene.size[0] * scene.size[1] <= MAX_SMOOTHED;
        let has_depth = scene.stage.is_solid();
        let samples = if has_depth && samples_depth && affordable && !drawing.overdraw { 4 } else { 1 };

        let mut options = RendererOptions::new(format);
        options.samples = samples;
        options.depth_format = has_depth.then_some(DEPTH_FORMAT);
        options.depth_compare = wgpu::CompareFunction::GreaterEqual;
        options.evaluator = if drawing.evaluator == EvaluatorChoice::Cpu { Evaluator::Cpu } else { Evaluator::Gpu };
        (options.writes_depth, options.refreshes_picture) = (true, true);
        options.wait_for_shaders = purpose == Purpose::Pictures;
        SceneRenderer {
            renderer: Renderer::new(&gpu.device, options),
            stage: StageRenderer::new(&gpu, &scene.stage, format, samples),
            overdraw: drawing.overdraw.then(|| Overdraw::new(&gpu, format, has_depth)),
            bloom: blooms.then(|| Bloom::new(&gpu)),
            gpu,
            drawing,
            format,
            samples,
            has_depth,
            samples_depth,
            targets: None,
        }
    }

    /// If not, the scene needs a new one.
    pub fn suits(&self, scene: &Scene) -> bool {
        self.drawing == scene.drawing && self.stage.suits(&scene.stage)
    }

    /// With straight alpha, if the background is transparent.
    pub fn picture(&mut self, scene: &Scene, frame: &Frame) -> Result<RgbaImage> {
        let picture = self.picture_over(scene.stage.background, scene, frame)?;
        if !scene.stage.is_transparent() {
            return Ok(picture);
        }
        let over_white = self.picture_over(Some(Background::Color(Vec3::ONE)), scene, frame)?;
        Ok(matte::pull(picture, &over_white, self.drawing.blending))
    }

    fn picture_over(&mut self, background: Option<Background>, scene: &Scene, frame: &Frame) -> Result<RgbaImage> {
        let mut encoder = self.gpu.encoder();
        let canvas = self.paint_over(background, scene, frame, &mut encoder);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.read(canvas.texture())
    }

    /// Returns the texture that will hold the image.
    pub fn paint(&mut self, scene: &Scene, frame: &Frame, encoder: &mut wgpu::CommandEncoder) -> TextureView {
        self.paint_over(scene.stage.background, scene, frame, encoder)
    }

    fn paint_over(
        &mut self,
        background: Option<Background>,
        scene: &Scene,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
    ) -> TextureView {
        // Nothing is behind a transparent image, so there is nothing to bend. Lights still need the solids' colours.
        let has_lights = frame.lights(usize::MAX).next().is_some();
        let reads_picture = frame.reads_picture() && (has_lights || !scene.stage.is_transparent());
        let Targets { canvas, multisampled, depth, picture, .. } = self.targets(scene.size, reads_picture);
        let picture = picture.filter(|_| reads_picture);
        let gpu = &self.gpu;
        let sampled_depth = depth.as_ref().filter(|_| self.samples_depth);
        self.renderer.prepare_with_scene(&gpu.device, &gpu.queue, frame, sampled_depth, picture.as_ref());
        self.renderer.take_diagnostics().into_iter().for_each(crate::messages::say);

        let pass = Pass { depth: depth.as_ref(), ..Pass::over(multisampled.as_ref().unwrap_or(&canvas)) };
        let scenery =
            Pass {
                clear: Some(self.clear_color(
                    background.or(scene.stage.is_solid().then(|| Background::Color(scene.light().horizon))),
                )),
                resolve: multisampled.as_ref().and(picture.as_ref()),
                depth_load: Some(LoadOp::Clear(0.0)),
                ..pass
            };
        let view = scene.view();
        let mut opaque = scenery.begin(encoder);
        self.stage.draw(gpu, &scene.shot(), &mut opaque);
        self.renderer.render_solids(&view, &mut opaque);
        drop(opaque);
        if let Some(overdraw) = &mut self.overdraw {
            overdraw.draw(gpu, frame, &canvas, depth.as_ref(), encoder);
            return canvas;
        }

        let (depth_load, steps) = ((!self.samples_depth).then_some(LoadOp::Load), self.renderer.step_count(&view));
        for step in 0..steps {
            // A multisampled pass has already resolved the scenery into the picture.
            if let Some(picture) = picture.as_ref().filter(|_| multisampled.is_none() || step > 0) {
                let (from, to) = (canvas.texture(), picture.texture());
                encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
            }
            let effects = Pass { resolve: multisampled.as_ref().and(Some(&canvas)), depth_load, ..pass };
            self.renderer.render_step(&view, step, &mut effects.begin(encoder));
        }
        self.bloom.as_mut().map_or_else(|| canvas.clone(), |bloom| bloom.apply(gpu, &canvas, encoder))
    }

    fn clear_color(&self, background: Option<Background>) -> wgpu::Color {
        let srgb = match background {
            None => return wgpu::Color::BLACK,
            Some(Background::Transparent) => return wgpu::Color::TRANSPARENT,
            Some(Background::Color(srgb)) => srgb,
        };
        let stored = if holds_light(self.format) { srgb.map(egui::ecolor::linear_from_gamma) } else { srgb };
        let [r, g, b] = stored.as_dvec3().into();
        wgpu::Color { r, g, b, a: 1.0 }
    }

    fn targets(&mut self, size: [u32; 2], needs_picture: bool) -> Targets {
        let (gpu, format, samples) = (&self.gpu, self.format, self.samples);
        let sampled = TextureUsages::TEXTURE_BINDING;
        let depth_usage = if self.samples_depth { sampled } else { TextureUsages::empty() };
        self.targets.take_if(|targets| targets.size != size);
        let targets = self.targets.get_or_insert_with(|| Targets {
            size,
            canvas: gpu.target(size, format, 1, sampled | TextureUsages::COPY_SRC),
            multisampled: (samples > 1).then(|| gpu.target(size, format, samples, TextureUsages::empty())),
            depth: self.has_depth.then(|| gpu.target(size, DEPTH_FORMAT, samples, depth_usage)),
            picture: None,
        });
        if needs_picture {
            targets.picture.get_or_insert_with(|| gpu.target(size, format, 1, sampled | TextureUsages::COPY_DST));
        }
        targets.clone()
    }
}
