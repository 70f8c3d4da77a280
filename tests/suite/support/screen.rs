//! A host that draws frames with wgpu and reads the pictures back. A validation error panics.

use std::sync::OnceLock;

use image::RgbImage;
use mizzle::{Engine, Renderer, RendererOptions, View};
use wgpu::{TextureFormat, TextureUsages};

use super::pictures::to_linear;

pub fn backends() -> wgpu::Backends {
    wgpu::Backends::PRIMARY.with_env()
}

/// The tests take a software adapter where there is one, since their tolerances were set on Mesa's.
pub fn wants_real_gpu() -> bool {
    std::env::var_os("MIZZLE_REAL_GPU").is_some()
}

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether a pass can test a depth buffer and sample it too.
    shares_depth: bool,
}

impl Gpu {
    /// With no more than WebGL2's limits.
    pub fn open(backends: wgpu::Backends) -> Gpu {
        Gpu::limited(backends, wgpu::Limits::downlevel_webgl2_defaults())
    }

    pub fn limited(backends: wgpu::Backends, required_limits: wgpu::Limits) -> Gpu {
        let descriptor =
            wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        // Dropping it would close the process's one EGL display, under other tests.
        let instance = std::mem::ManuallyDrop::new(wgpu::Instance::new(descriptor));
        let find = |force_fallback_adapter| {
            let options = wgpu::RequestAdapterOptions { force_fallback_adapter, ..Default::default() };
            pollster::block_on(instance.request_adapter(&options))
        };
        let adapter = find(!wants_real_gpu()).or_else(|_| find(false));
        let adapter = adapter.unwrap_or_else(|_| panic!("no adapter for {backends:?}; try scripts/test"));
        let opened = adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) = pollster::block_on(opened).unwrap();
        let flags = adapter.get_downlevel_capabilities().flags;
        Gpu { device, queue, shares_depth: flags.contains(wgpu::DownlevelFlags::READ_ONLY_DEPTH_STENCIL) }
    }

    pub fn shared() -> Gpu {
        static GPU: OnceLock<Gpu> = OnceLock::new();
        GPU.get_or_init(|| Gpu::open(backends())).clone()
    }

    fn texture(&self, size: [u32; 2], format: TextureFormat, samples: u32, usage: TextureUsages) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size[0].max(1), height: size[1].max(1), depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// `format` must be RGBA, a byte each.
    fn picture(&self, size: [u32; 2], format: TextureFormat, grey: f64, is_marked: bool) -> wgpu::TextureView {
        let view = self.texture(size, format, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
        let (grey, is_red) = ((grey * 255.0).round() as u8, |x, y| is_marked && x < size[0] / 2 && y < size[1] / 2);
        let paint = |x, y| if is_red(x, y) { [255, 0, 0, 255] } else { [grey, grey, grey, 255] }.into();
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(size[0] * 4), rows_per_image: None };
        let (texture, pixels) = (view.texture(), image::RgbaImage::from_fn(size[0], size[1], paint));
        self.queue.write_texture(texture.as_image_copy(), &pixels, layout, texture.size());
        view
    }

    fn read(&self, texture: &wgpu::Texture) -> RgbImage {
        let (format, texel) = (texture.format(), texture.format().block_copy_size(None).unwrap());
        let row = (texture.width() * texel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row * texture.height()).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        self.queue.submit([encoder.finish()]);
        let (mapped, wait) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| mapped.send(result).unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        wait.recv().unwrap().unwrap();

        let bytes = buffer.get_mapped_range(..).unwrap();
        RgbImage::from_fn(texture.width(), texture.height(), |x, y| {
            let pixel = &bytes[(y * row + x * texel) as usize..];
            image::Rgb(match format.remove_srgb_suffix() {
                TextureFormat::Rgba16Float => [0, 2, 4].map(|at| encode_half([pixel[at], pixel[at + 1]])),
                TextureFormat::Bgra8Unorm => [pixel[2], pixel[1], pixel[0]],
                _ => [pixel[0], pixel[1], pixel[2]],
            })
        })
    }
}

/// From a linear half float to an sRGB byte.
fn encode_half(bytes: [u8; 2]) -> u8 {
    let light = f32::from_bits(u32::from(u16::from_le_bytes(bytes) & 0x7FFF) << 13) * 2f32.powi(112);
    let srgb = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (srgb * 255.0).round() as u8
}

pub fn options(format: TextureFormat) -> RendererOptions {
    let mut options = RendererOptions::new(format);
    options.wait_for_shaders = true;
    options
}

pub struct Screen {
    pub renderer: Renderer,
    /// The grey behind everything, in sRGB.
    pub grey: f64,
    /// What the depth buffer holds, as if a wall stood there.
    pub depth: f32,
    /// Whether the renderer is given that depth, for soft primitives.
    pub soft: bool,
    /// Whether wgpu's is given the picture, as OpenGL's always is.
    pub has_picture: bool,
    /// Whether the picture's top left quarter is red. Only what reads the picture is sure to show it.
    pub is_marked: bool,
    /// The one emitter to draw; an empty name stands for `draw`.
    pub only: Option<String>,
    /// Whether the CPU may draw in place of a shader that does not compile.
    pub may_be_refused: bool,
    gpu: Gpu,
    options: RendererOptions,
    #[cfg(target_os = "linux")]
    twin: Option<super::gl::GlScreen>,
}

impl Screen {
    pub fn new() -> Screen {
        Screen::with(|_| ())
    }

    pub fn with(change: impl FnOnce(&mut RendererOptions)) -> Screen {
        let mut options = options(TextureFormat::Rgba8UnormSrgb);
        change(&mut options);
        Screen::on(Gpu::shared(), options)
    }

    pub fn on(gpu: Gpu, options: RendererOptions) -> Screen {
        let depth = if options.depth_compare == wgpu::CompareFunction::GreaterEqual { 0.0 } else { 1.0 };
        Screen {
            renderer: Renderer::new(&gpu.device, options.clone()),
            grey: 0.0,
            depth,
            soft: false,
            has_picture: true,
            is_marked: false,
            only: None,
            may_be_refused: false,
            gpu,
            options,
            #[cfg(target_os = "linux")]
            twin: None,
        }
    }

    pub fn shoot(&mut self, engine: &mut Engine, view: &View) -> RgbImage {
        let picture = self.shoot_all(engine, std::slice::from_ref(view)).remove(0);
        assert!(self.may_be_refused || self.renderer.take_diagnostics().is_empty(), "a shader was refused");
        picture
    }

    /// The picture from each GPU renderer, wgpu's first. OpenGL's is drawn on Linux alone, where EGL needs no window.
    pub fn shoot_each(&mut self, engine: &mut Engine, view: &View) -> Vec<RgbImage> {
        [Some(self.shoot(engine, view)), self.shoot_with_gl(engine, view)].into_iter().flatten().collect()
    }

    #[cfg(not(target_os = "linux"))]
    fn shoot_with_gl(&mut self, _: &mut Engine, _: &View) -> Option<RgbImage> {
        None
    }

    #[cfg(target_os = "linux")]
    fn shoot_with_gl(&mut self, engine: &mut Engine, view: &View) -> Option<RgbImage> {
        use glam::{Mat4, Vec3};
        // OpenGL's z runs from −1.
        let stretch = Mat4::from_translation(Vec3::NEG_Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, 2.0));
        let mut view = view.clone();
        view.projection = (stretch * Mat4::from_cols_array_2d(&view.projection)).to_cols_array_2d();
        let mut frame = engine.frame(&view);
        frame.retain(|_, emitter| self.only.as_ref().is_none_or(|only| only == emitter.unwrap_or_default()));

        let twin = self.twin.get_or_insert_with(|| super::gl::GlScreen::new(super::gl::Profile::Core));
        twin.format = if self.options.color_format.is_srgb() { glow::SRGB8_ALPHA8 } else { glow::RGBA8 };
        twin.samples = if self.options.samples > 1 { self.options.samples as i32 } else { 0 };
        twin.depth_format = self.options.depth_format.and(Some(glow::DEPTH_COMPONENT32F));
        let is_reversed = self.options.depth_compare == wgpu::CompareFunction::GreaterEqual;
        twin.depth_function = if is_reversed { glow::GREATER } else { glow::LESS };
        (twin.depth, twin.grey, twin.is_marked) = (self.depth, self.grey, self.is_marked);
        let picture = twin.shoot(&frame, &view);
        assert_eq!(twin.renderer.take_diagnostics(), []);
        Some(picture)
    }

    /// Prepares every view, and then draws them all in one submit.
    pub fn shoot_all(&mut self, engine: &mut Engine, views: &[View]) -> Vec<RgbImage> {
        let (Gpu { device, queue, shares_depth }, RendererOptions { color_format, samples, .. }) =
            (&self.gpu, self.options.clone());
        let usage = if self.soft { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
        let prepare = |view: &View| {
            let depth = self.options.depth_format.map(|format| self.gpu.texture(view.size, format, samples, usage));
            let mut frame = engine.frame(view);
            frame.retain(|_, emitter| self.only.as_ref().is_none_or(|only| only == emitter.unwrap_or_default()));
            let picture = (self.has_picture && frame.reads_picture())
                .then(|| self.gpu.picture(view.size, color_format, self.grey, self.is_marked));
            self.renderer.prepare_with_scene(
                device,
                queue,
                &frame,
                depth.as_ref().filter(|_| self.soft),
                picture.as_ref(),
            );
            depth
        };
        let depths: Vec<_> = views.iter().map(prepare).collect();

        let is_linear = color_format.is_srgb() || color_format == TextureFormat::Rgba16Float;
        let (grey, store) = (if is_linear { to_linear(self.grey) } else { self.grey }, wgpu::StoreOp::Store);
        let mut encoder = device.create_command_encoder(&Default::default());
        let draw = |(view, depth): (&View, &Option<wgpu::TextureView>)| {
            let wall = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(self.depth), store });
            if let Some(wall) = attach(depth, wall) {
                let depth_stencil_attachment = Some(wall);
                encoder
                    .begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
            }
            let picture = self.gpu.texture(view.size, color_format, 1, TextureUsages::COPY_SRC);
            let many =
                (samples > 1).then(|| self.gpu.texture(view.size, color_format, samples, TextureUsages::empty()));
            let own = self.options.depth_format.map(|format| self.gpu.texture(view.size, format, samples, usage));
            let load = wgpu::LoadOp::Clear(wgpu::Color { r: grey, g: grey, b: grey, a: 1.0 });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: many.as_ref().unwrap_or(&picture),
                    depth_slice: None,
                    resolve_target: many.as_ref().and(Some(&picture)),
                    ops: wgpu::Operations { load, store },
                })],
                depth_stencil_attachment: if self.soft && *shares_depth {
                    attach(depth, None)
                } else {
                    attach(&own, wall)
                },
                ..Default::default()
            });
            self.renderer.render_solids(view, &mut pass);
            if views.iter().filter(|other| other.id == view.id).count() > 1 {
                self.renderer.render_part(view, &mut pass);
            } else {
                self.renderer.render_view(view.id, &mut pass);
            }
            picture.texture().clone()
        };
        let pictures: Vec<_> = views.iter().zip(&depths).map(draw).collect();
        queue.submit([encoder.finish()]);
        pictures.iter().map(|picture| self.gpu.read(picture)).collect()
    }
}

fn attach(
    depth: &Option<wgpu::TextureView>,
    depth_ops: Option<wgpu::Operations<f32>>,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

/// From each GPU renderer, and last from the CPU's triangles.
pub fn every_way(engine: &mut Engine, view: &View) -> Vec<RgbImage> {
    let mut pictures = Screen::new().shoot_each(engine, view);
    pictures.push(Screen::with(|options| options.evaluator = mizzle::Evaluator::Cpu).shoot(engine, view));
    super::assert_quiet(engine);
    pictures
}

/// They must all show something, and be alike to within `share` of it.
#[track_caller]
pub fn assert_drawn_alike(name: &str, engine: &mut Engine, view: &View, share: f64) -> RgbImage {
    let mut pictures = every_way(engine, view);
    for (way, other) in pictures.iter().enumerate().skip(1) {
        super::pictures::assert_alike(&format!("{name} {way}"), &pictures[0], other, share);
    }
    pictures.remove(0)
}
