//! The device.

use anyhow::{Context, Result, anyhow};

pub const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's driver or, on Debian and Ubuntu, the software one: \
    `apt install mesa-vulkan-drivers`. `mizzle dump` and `mizzle check` need none";

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn headless() -> Result<Gpu> {
        Gpu::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
    }

    pub fn new(instance: &wgpu::Instance, compatible_surface: Option<&wgpu::Surface>) -> Result<Gpu> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wanted = wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(|_| anyhow!(NO_ADAPTER))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).context("cannot open the graphics device")?;
        Ok(Gpu { adapter, device, queue })
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("the graphics device stopped answering")?;
        Ok(())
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

    /// Reads back an RGBA8 or BGRA8 texture.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<image::RgbaImage> {
        let (width, height) = (texture.width(), texture.height());
        let row = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.wait()?;

        let bytes = buffer.get_mapped_range(..).context("cannot read the picture back")?;
        let (red, blue) =
            if texture.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm { (2, 0) } else { (0, 2) };
        Ok(image::RgbaImage::from_fn(width, height, |x, y| {
            let pixel = &bytes[y as usize * row as usize + x as usize * 4..];
            image::Rgba([pixel[red], pixel[1], pixel[blue], u8::MAX])
        }))
    }
}
