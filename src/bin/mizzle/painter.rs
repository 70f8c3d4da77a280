//! Draws a scene as a game would: the scenery first, then the effects against its depth.

use anyhow::Result;
use mizzle::{Evaluator, Frame, Renderer, RendererOptions};
use wgpu::{LoadOp, TextureFormat, TextureUsages, TextureView};

use crate::args::{EvaluatorChoice, SceneArgs};
use crate::gpu::{DEPTH_FORMAT, Gpu, Pass};
use crate::scene::Scene;
use crate::stage::StagePainter;
use crate::wrong_call;

/// Pictures of more pixels than this are not multisampled, to spare the memory.
const MOST_SMOOTHED: u32 = 4096 * 2304;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Every frame must be right.
    Pictures,
    /// Every frame must be quick.
    Window,
}

pub struct Painter {
    pub gpu: Gpu,
    pub renderer: Renderer,
    format: TextureFormat,
    samples: u32,
    stage: Option<StagePainter>,
    /// Whether the depth can be tested and sampled in one pass, as soft particles need.
    samples_depth: bool,
    targets: Option<Targets>,
}

struct Targets {
    size: [u32; 2],
    multisampled: Option<TextureView>,
    depth: Option<TextureView>,
    /// The scenery alone, made when an effect first reads it.
    picture: Option<TextureView>,
}

impl Painter {
    pub fn offscreen(scene: &Scene, args: &SceneArgs) -> Result<Painter> {
        let gpu = Gpu::headless()?;
        let (limits, [width, height]) = (gpu.device.limits(), scene.size);
        if width.max(height) > limits.max_texture_dimension_2d
            || u64::from(width + 64) * u64::from(height) * 4 > limits.max_buffer_size
        {
            return Err(wrong_call(format!("--size {width}x{height} is too large for this graphics adapter")));
        }
        Ok(Painter::new(gpu, TextureFormat::Rgba8UnormSrgb, scene, args, Purpose::Pictures))
    }

    pub fn new(gpu: Gpu, format: TextureFormat, scene: &Scene, args: &SceneArgs, purpose: Purpose) -> Painter {
        let samples_depth =
            gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::READ_ONLY_DEPTH_STENCIL);
        let affordable =
            (purpose == Purpose::Pictures || !gpu.is_software()) && scene.size[0] * scene.size[1] <= MOST_SMOOTHED;
        let samples = if scene.stage.is_shown() && samples_depth && affordable { 4 } else { 1 };

        let mut options = RendererOptions::new(format);
        options.samples = samples;
        options.depth_format = scene.stage.is_shown().then_some(DEPTH_FORMAT);
        options.depth_compare = wgpu::CompareFunction::GreaterEqual;
        options.evaluator = if args.evaluator == EvaluatorChoice::Cpu { Evaluator::Cpu } else { Evaluator::Gpu };
        options.wait_for_shaders = purpose == Purpose::Pictures;
        let stage = StagePainter::new(&gpu, &scene.stage, format, samples);
        Painter {
            renderer: Renderer::new(&gpu.device, options),
            gpu,
            format,
            samples,
            stage,
            samples_depth,
            targets: None,
        }
    }

    /// A texture that [`paint`](Self::paint) can draw into and that can be read back.
    pub fn canvas(&self, size: [u32; 2]) -> TextureView {
        self.gpu.target(size, self.format, 1, TextureUsages::COPY_SRC)
    }

    pub fn picture(&mut self, scene: &Scene, frame: &Frame) -> Result<image::RgbaImage> {
        let canvas = self.canvas(scene.size);
        let commands = self.paint(scene, frame, &canvas).finish();
        self.gpu.queue.submit([commands]);
        self.gpu.read(canvas.texture())
    }

    pub fn paint(&mut self, scene: &Scene, frame: &Frame, target: &TextureView) -> wgpu::CommandEncoder {
        let (gpu, size) = (&self.gpu, scene.size);
        let depth_usage = if self.samples_depth { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
        let kept = self.targets.take().filter(|targets| targets.size == size);
        let Targets { multisampled, depth, picture, .. } = self.targets.insert(kept.unwrap_or_else(|| Targets {
            size,
            multisampled:
                (self.samples > 1).then(|| gpu.target(size, self.format, self.samples, TextureUsages::empty())),
            depth: self.stage.is_some().then(|| gpu.target(size, DEPTH_FORMAT, self.samples, depth_usage)),
            picture: None,
        }));
        let make_picture = || gpu.target(size, self.format, 1, TextureUsages::TEXTURE_BINDING);
        let picture = frame.reads_picture().then(|| &*picture.get_or_insert_with(make_picture));
        let sampled_depth = depth.as_ref().filter(|_| self.samples_depth);
        self.renderer.prepare_with_scene(&gpu.device, &gpu.queue, frame, sampled_depth, picture);
        self.renderer.take_diagnostics().into_iter().for_each(crate::output::say);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let pass_into = |target, resolves: bool| Pass {
            resolve: multisampled.as_ref().and(Some(target)).filter(|_| resolves),
            depth: depth.as_ref(),
            ..Pass::over(multisampled.as_ref().unwrap_or(target))
        };
        let [r, g, b] = scene
            .stage
            .background
            .unwrap_or_default()
            .to_array()
            .map(|srgb| egui::ecolor::linear_from_gamma(srgb).into());
        let mut clear = Some(wgpu::Color { r, g, b, a: 1.0 });
        let mut draw_scenery = |into, resolves| {
            let mut pass =
                Pass { clear, depth_load: Some(LoadOp::Clear(0.0)), ..pass_into(into, resolves) }.begin(&mut encoder);
            self.stage.iter().for_each(|stage| stage.draw(&gpu.queue, &scene.shot(), &mut pass));
        };
        picture.inspect(|picture| draw_scenery(picture, true));
        if self.stage.is_some() {
            // A window's target cannot always be copied, so without samples to resolve, the stage is drawn twice.
            if picture.is_none() || multisampled.is_none() {
                draw_scenery(target, false);
            }
            clear = None;
        }
        let depth_load = (!self.samples_depth).then_some(LoadOp::Load);
        self.renderer.render(&mut Pass { clear, depth_load, ..pass_into(target, true) }.begin(&mut encoder));
        encoder
    }
}
