//! The surface, and egui over it.

mod screen;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{UVec2, Vec2};
use wgpu::CurrentSurfaceTexture;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::studio::Studio;
use super::{panels, theme};
use crate::gpu::{Gpu, Pass};
use crate::renderer::{Purpose, SceneRenderer};
use screen::Screen;

/// How soon to try again while the window cannot be drawn.
const RETRY: Duration = Duration::from_millis(100);
/// Frames a second where the display does not set the pace.
const MAX_FPS: f64 = 240.0;

pub struct Window {
    painter: SceneRenderer,
    screen: Screen,
    egui: egui_winit::State,
    egui_renderer: egui_wgpu::Renderer,
    /// Freed a frame late, since the commands that use them have yet to be submitted.
    unused_textures: Vec<egui::TextureId>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    instance: wgpu::Instance,
    window: Arc<winit::window::Window>,
    window_title: String,
    last_drawn: Instant,
    /// `None` while there is nothing new to show.
    due: Option<Instant>,
}

impl Window {
    pub fn open(event_loop: &ActiveEventLoop, studio: &Studio) -> Result<Window> {
        let attributes = winit::window::Window::default_attributes()
            .with_title("mizzle")
            .with_inner_size(LogicalSize::<u32>::from(studio.args.size()));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone()).context(crate::gpu::NO_ADAPTER)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;

        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the graphics adapter cannot draw to this window")?;
        config.format = surface
            .get_capabilities(&gpu.adapter)
            .formats
            .into_iter()
            .find(|format| format.is_srgb())
            .unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        theme::set_style(&context);
        let most = gpu.device.limits().max_texture_dimension_2d as usize;
        let egui = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &*window,
            Some(window.scale_factor() as f32),
            None,
            Some(most),
        );
        let egui_renderer = egui_wgpu::Renderer::new(&gpu.device, config.format, Default::default());
        let screen = Screen::new(&gpu, config.format);
        let painter = SceneRenderer::new(gpu, &studio.scene, Purpose::Window);
        let now = Instant::now();
        Ok(Window {
            painter,
            screen,
            egui,
            egui_renderer,
            unused_textures: Vec::new(),
            surface,
            config,
            configured: false,
            instance,
            window,
            window_title: String::new(),
            last_drawn: now,
            due: Some(now),
        })
    }

    pub fn id(&self) -> winit::window::WindowId {
        self.window.id()
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        if self.egui.on_window_event(&self.window, event).repaint {
            self.wake();
        }
    }

    pub fn check_device(&self) -> Result<()> {
        self.painter.gpu.check()
    }

    pub fn wake(&mut self) {
        self.due.get_or_insert_with(Instant::now);
    }

    /// Returns when it will be due, if it is not yet.
    pub fn request_redraw_if_due(&mut self) -> Option<Instant> {
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.window.request_redraw();
        }
        self.due
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let device = &self.painter.gpu.device;
        let size =
            <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(device.limits().max_texture_dimension_2d));
        if size.contains(&0) {
            return Ok(None);
        }
        if !self.configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(device, &self.config);
        }
        let acquired = self.surface.get_current_texture();
        self.configured = matches!(
            acquired,
            CurrentSurfaceTexture::Success(_) | CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded
        );
        match acquired {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => {
                return Ok(Some(texture));
            }
            CurrentSurfaceTexture::Lost => self.surface = self.instance.create_surface(self.window.clone())?,
            _ => {}
        }
        Ok(None)
    }

    pub fn redraw(&mut self, studio: &mut Studio) -> Result<()> {
        let start = Instant::now();
        let elapsed = (start - std::mem::replace(&mut self.last_drawn, start)).as_secs_f64();
        let Some(output) = self.acquire()? else {
            self.due = Some(start + RETRY);
            return Ok(());
        };
        let work = Instant::now();
        let size = [self.config.width, self.config.height];
        studio.scene.scale_factor = self.window.scale_factor() as f32;

        let was_paused = studio.paused;
        let context = self.egui.egui_ctx().clone();
        let mut area = egui::Rect::ZERO;
        let mut ui = context.run_ui(self.egui.take_egui_input(&self.window), |ui| area = panels::show(ui, studio));
        let corner;
        (corner, studio.scene.size) = pixels_of(area * ui.pixels_per_point, size);
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut ui.platform_output));
        // The time spent paused must not be played on resuming.
        studio.advance(if was_paused { 0.0 } else { elapsed });

        if self.window_title != studio.scene.subject {
            self.window_title.clone_from(&studio.scene.subject);
            self.window.set_title(&format!("mizzle: {}", self.window_title));
        }
        let view = output.texture.create_view(&Default::default());
        let frame = studio.frame();
        if !self.painter.suits(&studio.scene) {
            self.painter = SceneRenderer::new(self.painter.gpu.clone(), &studio.scene, Purpose::Window);
        }
        let mut encoder = self.painter.gpu.encoder();
        let canvas = self.painter.paint(&studio.scene, &frame, &mut encoder);
        self.screen.draw(&self.painter.gpu, &canvas, corner, &view, &mut encoder);
        let wanted =
            ui.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        let uploads = self.paint_panels(ui, &mut encoder, &view);
        let stats = self.painter.renderer.stats();
        studio.monitor.record(elapsed, work.elapsed(), stats.draw_calls, studio.paused);
        self.painter.gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        self.painter.gpu.queue.present(output);
        studio.take_pictures(&mut self.painter, size);

        let busy = !studio.paused || stats.shaders_pending > 0 || studio.capture.is_recording();
        let interval = Duration::from_secs_f64(studio.args.fps.unwrap_or(MAX_FPS).recip());
        self.due = start.checked_add(if busy { interval } else { wanted.max(interval) });
        Ok(())
    }

    fn paint_panels(
        &mut self,
        mut ui: egui::FullOutput,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
    ) -> Vec<wgpu::CommandBuffer> {
        let Gpu { device, queue, .. } = &self.painter.gpu;
        let shapes = self.egui.egui_ctx().tessellate(ui.shapes, ui.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.config.width, self.config.height],
            pixels_per_point: ui.pixels_per_point,
        };
        for (id, deltas) in ui.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.egui_renderer.update_texture(device, queue, id, delta));
        }
        let uploads = self.egui_renderer.update_buffers(device, queue, encoder, &shapes, &screen);
        self.egui_renderer.render(&mut Pass::over(view).begin(encoder), &shapes, &screen);
        self.unused_textures.drain(..).for_each(|id| self.egui_renderer.free_texture(&id));
        self.unused_textures.extend(std::mem::take(&mut ui.textures_delta.free));
        uploads
    }
}

/// The corner and the size of an area, held within the window and to one pixel at least.
fn pixels_of(area: egui::Rect, window: [u32; 2]) -> ([u32; 2], [u32; 2]) {
    let window = UVec2::from(window);
    let whole = |point: egui::Pos2| Vec2::new(point.x, point.y).round().as_uvec2();
    let corner = whole(area.min).min(window - 1);
    let end = whole(area.max).clamp(corner + 1, window);
    (corner.into(), (end - corner).into())
}
