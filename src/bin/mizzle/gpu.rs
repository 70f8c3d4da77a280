//! The device.

mod blit;
mod pass;
mod resources;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};

pub use blit::Blit;
pub use pass::{DEPTH_FORMAT, Pass, depth_test};
pub use resources::{Pipeline, SAMPLER, TEXTURE, Triangles, UNIFORM, texture_of};

pub const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's driver or, on Debian and Ubuntu, the software one: \
    `apt install mesa-vulkan-drivers`. `mizzle dump` and `mizzle check` need none";

const HOW_TO_CHOOSE: &str = "To choose another, set WGPU_BACKEND to vulkan, gl, dx12 or metal";

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong with the device, after which it is of no use.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn headless() -> Result<Gpu> {
        Gpu::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    /// Opens the best adapter that will open.
    pub fn new(instance: &wgpu::Instance, compatible_surface: Option<&wgpu::Surface>) -> Result<Gpu> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wanted = wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
        let best = pollster::block_on(instance.request_adapter(&wanted)).map_err(|_| anyhow!(NO_ADAPTER))?;
        let mut refusals = match Gpu::open(&best) {
            Ok(gpu) => return Ok(gpu),
            Err(refusal) => vec![refusal],
        };
        for adapter in pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())) {
            let can_show = compatible_surface.is_none_or(|surface| adapter.is_surface_supported(surface));
            if can_show && adapter.get_info() != best.get_info() {
                match Gpu::open(&adapter) {
                    Ok(gpu) => return Ok(gpu),
                    Err(refusal) => refusals.push(refusal),
                }
            }
        }
        bail!("cannot open a graphics device: {}. {HOW_TO_CHOOSE}", refusals.join("; "))
    }

    fn open(adapter: &wgpu::Adapter) -> Result<Gpu, String> {
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| {
            let info = adapter.get_info();
            format!("{} on {}: {error}", info.name, info.backend)
        })?;
        let failure = Arc::<OnceLock<String>>::default();
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "it ran out of memory; try a smaller --size".into(),
                other => format!("{other}. {HOW_TO_CHOOSE}"),
            });
        }));
        device.set_device_lost_callback(move |_, why| _ = on_loss.set(format!("it was lost. {why}")));
        Ok(Gpu { adapter: adapter.clone(), device, queue, failure })
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |why| Err(anyhow!("the graphics device failed: {why}")))
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn wait(&self) -> Result<()> {
        self.check()?;
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("the graphics device stopped answering")?;
        Ok(())
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn target(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Reads back an RGBA8 texture.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<image::RgbaImage> {
        self.check()?;
        let (width, height) = (texture.width(), texture.height());
        let row = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.encoder();
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.wait()?;

        let bytes = buffer.get_mapped_range(..).context("cannot read the image back")?;
        let mut picture = crate::images::blank_texture(width, height)?;
        for (line, padded) in picture.chunks_mut(width as usize * 4).zip(bytes.chunks(row as usize)) {
            line.copy_from_slice(&padded[..line.len()]);
        }
        Ok(picture)
    }
}

/// Whether it holds linear light, and not sRGB values.
pub fn holds_light(format: wgpu::TextureFormat) -> bool {
    format.is_srgb() || format == wgpu::TextureFormat::Rgba16Float
}
