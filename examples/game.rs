//! A small game that owns its window, device, depth buffer and pass, and has mizzle draw its weather.
//!
//! W changes the weather and Space casts a spell. With a number of seconds as its argument, it plays
//! by itself for that long and exits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use mizzle::{Engine, Handle, Limits, Pack, Renderer, RendererOptions, View};
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

const WEATHERS: [&str; 4] = ["storm", "autumn", "blizzard", "clear"];
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// Seconds a frame when it plays by itself, and frames between its moves.
const DEMO_STEP: f64 = 0.1;
const DEMO_MOVE: u32 = 50;

const SCENERY: &str = "
    @group(0) @binding(0) var<uniform> camera: mat4x4f;
    struct Point { @builtin(position) clip: vec4f, @location(0) ground: vec2f }
    @vertex fn vertex(@builtin(vertex_index) corner: u32) -> Point {
        let ground = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2000.0 - 1000.0;
        return Point(camera * vec4(ground.x, 0.0, ground.y, 1.0), ground);
    }
    @fragment fn fragment(in: Point) -> @location(0) vec4f {
        let check = abs(floor(in.ground.x) + floor(in.ground.y)) % 2.0;
        return vec4(vec3(0.13, 0.27, 0.06) * (1.0 + 0.15 * check / (1.0 + 9.0 * fwidth(in.ground.y))), 1.0);
    }";

struct Game {
    engine: Engine,
    weather: usize,
    player: Vec3,
    demo_seconds: Option<f64>,
    frames: u32,
    last_frame: Instant,
    graphics: Option<Graphics>,
    outcome: Result<()>,
}

struct Graphics {
    effects: Renderer,
    scenery: wgpu::RenderPipeline,
    camera: (wgpu::Buffer, wgpu::BindGroup),
    depth: Option<wgpu::Texture>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    instance: wgpu::Instance,
    window: Arc<Window>,
}

fn main() -> Result<()> {
    let mut engine = Engine::new(Pack::builtin(), Limits::default());
    engine.play("atmosphere")?;
    engine.set_weather(WEATHERS[0], 0.0)?;
    let demo_seconds = std::env::args().nth(1).map(|seconds| seconds.parse()).transpose()?;
    let (last_frame, outcome) = (Instant::now(), Ok(()));
    let mut game =
        Game { engine, weather: 0, player: Vec3::ZERO, demo_seconds, frames: 0, last_frame, graphics: None, outcome };
    EventLoop::new()?.run_app(&mut game)?;
    game.outcome
}

impl Game {
    fn change_weather(&mut self) -> Result<()> {
        self.weather = (self.weather + 1) % WEATHERS.len();
        println!("weather: {}", WEATHERS[self.weather]);
        Ok(self.engine.set_weather(WEATHERS[self.weather], 3.0)?)
    }

    fn cast(&mut self) -> Result<()> {
        let missile = self.engine.play("missile")?;
        self.engine
            .instance(missile)
            .set_origin(self.player)
            .set_forward(Vec3::X)
            .set_target(self.player + Vec3::X * 5.0);
        Ok(())
    }

    fn play_frame(&mut self) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        self.frames += 1;
        if self.demo_seconds.is_some() && self.frames.is_multiple_of(DEMO_MOVE) {
            self.change_weather()?;
            self.cast()?;
        }
        let angle = self.engine.time() as f32 * 0.1;
        self.player = Vec3::new(angle.sin(), 0.0, angle.cos()) * 10.0;

        self.engine.instance(Handle::WEATHER).set_origin(self.player);
        self.engine.update(self.demo_seconds.map_or(elapsed, |_| DEMO_STEP));
        for event in self.engine.events() {
            let distance = event.data.get("distance").and_then(mizzle::Value::as_number);
            println!("{}{}", event.name, distance.map_or(String::new(), |metres| format!(", {metres:.0} m away")));
        }
        self.engine.take_diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        self.graphics.as_mut().context("no window")?.draw(&mut self.engine, self.player)
    }
}

impl Graphics {
    fn new(event_loop: &ActiveEventLoop) -> Result<Graphics> {
        let window =
            Arc::new(event_loop.create_window(Window::default_attributes().with_title("A game with weather"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let (device, queue) = pollster::block_on(
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
        )?;
        let config = surface.get_default_config(&adapter, 1, 1).context("the adapter cannot draw to the window")?;

        let mut options = RendererOptions::new(config.format);
        options.depth_format = Some(DEPTH);
        let effects = Renderer::new(&device, options);

        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SCENERY.into()),
        });
        let targets = &[Some(config.format.into())];
        let scenery = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 64, usage, mapped_at_creation: false });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &scenery.get_bind_group_layout(0),
            entries,
        });
        Ok(Graphics {
            effects,
            scenery,
            camera: (buffer, group),
            depth: None,
            surface,
            config,
            device,
            queue,
            instance,
            window,
        })
    }

    /// Unless `depth` is put back, the next frame configures the surface again.
    fn acquire(&mut self, depth: &wgpu::Texture) -> Result<Option<wgpu::SurfaceTexture>> {
        use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Suboptimal, Success, Timeout};
        let acquired = self.surface.get_current_texture();
        if matches!(acquired, Success(_) | Occluded | Timeout) {
            self.depth = Some(depth.clone());
        }
        match acquired {
            Success(output) | Suboptimal(output) => return Ok(Some(output)),
            Lost => self.surface = self.instance.create_surface(self.window.clone())?,
            // Nothing sets the pace while the window is hidden.
            _ => std::thread::sleep(Duration::from_millis(15)),
        }
        Ok(None)
    }

    fn draw(&mut self, engine: &mut Engine, player: Vec3) -> Result<()> {
        self.window.request_redraw();
        let [width, height] = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let depth = self.depth.take().filter(|depth| depth.size() == size).unwrap_or_else(|| {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.device, &self.config);
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: DEPTH,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            })
        });
        let Some(output) = self.acquire(&depth)? else { return Ok(()) };

        let camera = look_at_mat4(player + Vec3::new(0.0, 2.0, 8.0), player + Vec3::Y * 2.0, Vec3::Y);
        let projection = perspective(1.0, width as f32 / height as f32, 0.1, 2000.0);
        self.queue.write_buffer(&self.camera.0, 0, bytemuck::bytes_of(&(projection * camera)));
        let mut view = View::new(camera.to_cols_array_2d(), projection.to_cols_array_2d(), [width, height]);
        view.focus = Some(player.into());
        // With no depth to read, effects take the scenery to be the ground, which here it is.
        self.effects.prepare(&self.device, &self.queue, &engine.frame(&view));

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let (store, sky) = (wgpu::StoreOp::Store, wgpu::Color { r: 0.2, g: 0.42, b: 0.8, a: 1.0 });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &output.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.scenery);
        pass.set_bind_group(0, &self.camera.1, &[]);
        pass.draw(0..4, 0..1);
        self.effects.render(&mut pass);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(output);
        Ok(())
    }
}

impl ApplicationHandler for Game {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.outcome = Graphics::new(event_loop).map(|graphics| self.graphics = Some(graphics));
        if self.outcome.is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = match &event {
            WindowEvent::RedrawRequested => self.play_frame(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. }, ..
            } => match key {
                KeyCode::KeyW if state.is_pressed() => self.change_weather(),
                KeyCode::Space if state.is_pressed() => self.cast(),
                _ => Ok(()),
            },
            _ => Ok(()),
        };
        if outcome.is_err()
            || event == WindowEvent::CloseRequested
            || self.demo_seconds.is_some_and(|end| self.engine.time() >= end)
        {
            self.outcome = outcome;
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.graphics = None;
    }
}
