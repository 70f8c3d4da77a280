//! From saving `rain.lua` to a finished image of it, in a host that draws as fast as it can.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use mizzle::{Engine, Limits, Pack, Renderer, RendererOptions, View};

use crate::median;

const SIZE: [u32; 2] = [640, 360];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const SAVES: u32 = 9;

struct Host {
    engine: Engine,
    renderer: Renderer,
    device: wgpu::Device,
    queue: wgpu::Queue,
    target: wgpu::TextureView,
}

impl Host {
    /// Returns the milliseconds spent before the submit.
    fn frame(&mut self) -> Result<f64> {
        let start = Instant::now();
        let (eye, lens) =
            (look_at_mat4(Vec3::new(0.0, 2.0, 8.0), Vec3::Y, Vec3::Y), perspective(1.0, 16.0 / 9.0, 0.1, 500.0));
        self.engine.update(crate::STEP);
        let frame = self.engine.frame(&View::new(eye.to_cols_array_2d(), lens.to_cols_array_2d(), SIZE));
        self.renderer.prepare(&self.device, &self.queue, &frame);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let color = wgpu::RenderPassColorAttachment {
            view: &self.target,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        self.renderer.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        }));
        let commands = encoder.finish();
        let spent = start.elapsed().as_secs_f64() * 1000.0;
        self.queue.submit([commands]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(spent)
    }

    /// Draws until the shaders are ready, and returns the longest time spent before a submit.
    fn settle(&mut self) -> Result<f64> {
        let mut longest = self.frame()?;
        while self.renderer.stats().shaders_pending > 0 {
            longest = longest.max(self.frame()?);
        }
        Ok(longest)
    }
}

pub fn measure() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let mut engine = Engine::new(Pack::builtin().overlay_flat_dir(folder.path())?, Limits::default());
    engine.watch()?;
    engine.set_weather("rain", 0)?;
    let renderer = Renderer::new(&device, RendererOptions::new(FORMAT));
    let mut host = Host { engine, renderer, device, queue, target: texture.create_view(&Default::default()) };
    host.settle()?;
    println!(
        "a steady frame of rain at {} × {}: {:.0} ms",
        SIZE[0],
        SIZE[1],
        crate::median_us(9, || drop(host.frame())) / 1000.0
    );

    let rain = include_str!("../../effects/rain.lua");
    ensure!(rain.contains("alpha_to = 0,"));
    let save = |value: &str| {
        std::fs::write(folder.path().join("rain.lua"), rain.replace("alpha_to = 0,", &format!("alpha_to = {value},")))
    };
    let mut waits = Vec::new();
    for number in 1..=SAVES {
        let (reloads, start) = (host.engine.reloads(), Instant::now());
        save(&format!("0.1{number}"))?;
        while host.engine.reloads() == reloads {
            std::thread::sleep(Duration::from_millis(1));
            host.engine.update(0);
        }
        waits.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    println!("with nothing drawn, the engine has a save in {:.0} ms", median(waits));

    for kind in ["number", "formula"] {
        let (mut waits, mut stalls, compiled) = (Vec::new(), Vec::new(), host.renderer.stats().shaders_compiled);
        for number in 1..=SAVES {
            let value = if kind == "number" {
                format!("0.0{number}")
            } else {
                "0.01".to_owned() + &" * random()".repeat(number as usize)
            };
            let (reloads, start) = (host.engine.reloads(), Instant::now());
            save(&value)?;
            let mut longest = 0.0f64;
            while host.engine.reloads() == reloads {
                longest = longest.max(host.frame()?);
            }
            waits.push(start.elapsed().as_secs_f64() * 1000.0);
            stalls.push(longest.max(host.settle()?));
        }
        ensure!(host.engine.problems().next().is_none());
        let shaders = host.renderer.stats().shaders_compiled - compiled;
        println!(
            "a changed {kind}: shown in {:.0} ms; longest CPU frame {:.1} ms; {shaders} shaders for {SAVES} saves",
            median(waits),
            median(stalls)
        );
    }
    Ok(())
}
