//! Pictures and height fields on the GPU.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::cast_slice;

use super::wgpu::{self, AddressMode, BindingResource, FilterMode, TextureFormat};

use crate::height_field::Surface;
use crate::plan::levels_of;
use crate::texture::Texture;

pub(super) fn create(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: TextureFormat,
    levels: u32,
) -> wgpu::Texture {
    device.create_texture(&texture_descriptor! {
        label: Some("mizzle"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    })
}

/// Writes whole rows of `bytes` from `row` down.
pub(super) fn write(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    mip_level: u32,
    row: u32,
    [width, height]: [u32; 2],
    bytes: &[u8],
) {
    queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            mip_level,
            origin: wgpu::Origin3d { x: 0, y: row, z: 0 },
            ..texture.as_image_copy()
        },
        bytes,
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(bytes.len() as u32 / height),
            rows_per_image: None,
        },
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
    );
}

/// Binds `resources` in order from 0.
pub(super) fn bind_group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("mizzle"), layout, entries: &entries })
}

#[derive(Default)]
pub(super) struct Textures {
    white: Option<wgpu::BindGroup>,
    uploaded: HashMap<u64, (Weak<Texture>, wgpu::BindGroup)>,
}

impl Textures {
    pub(super) fn bind(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        texture: Option<&Arc<Texture>>,
    ) -> wgpu::BindGroup {
        let upload = |levels: &[([u32; 2], &[u8])], nearest: bool, repeats: bool| {
            // Not an sRGB format: colours are multiplied as written, and converted at the end.
            let texture = create(device, levels[0].0, TextureFormat::Rgba8Unorm, levels.len() as u32);
            (0..).zip(levels).for_each(|(level, (size, bytes))| write(queue, &texture, level, 0, *size, bytes));
            let address = if repeats { AddressMode::Repeat } else { AddressMode::ClampToEdge };
            let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address,
                address_mode_v: address,
                mag_filter: if nearest { FilterMode::Nearest } else { FilterMode::Linear },
                min_filter: if nearest { FilterMode::Nearest } else { FilterMode::Linear },
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            });
            let view = texture.create_view(&Default::default());
            bind_group(device, layout, [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)])
        };
        let largest = || device.limits().max_texture_dimension_2d;
        let Some(texture) = texture else {
            return self.white.get_or_insert_with(|| upload(&levels_of(None, largest()), true, false)).clone();
        };
        let (_, group) = self.uploaded.entry(texture.id()).or_insert_with(|| {
            (
                Arc::downgrade(texture),
                upload(&levels_of(Some(texture), largest()), texture.nearest(), texture.repeats()),
            )
        });
        group.clone()
    }

    pub(super) fn sweep(&mut self) {
        self.uploaded.retain(|_, (texture, _)| texture.strong_count() > 0);
    }

    pub(super) fn count(&self) -> usize {
        self.uploaded.len()
    }
}

/// The ground or the cover.
pub(super) struct Heights {
    pub view: wgpu::TextureView,
    row_revisions: Vec<u64>,
}

impl Heights {
    pub(super) fn new(device: &wgpu::Device) -> Heights {
        Heights::sized(device, [1, 1])
    }

    fn sized(device: &wgpu::Device, size: [u32; 2]) -> Heights {
        let view = create(device, size, TextureFormat::R32Float, 1).create_view(&Default::default());
        Heights { view, row_revisions: Vec::new() }
    }

    /// Uploads the rows that have changed.
    pub(super) fn update(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, surface: Option<&Surface>) {
        let Some(Surface { samples, .. }) = surface else { return };
        if [self.view.texture().width(), self.view.texture().height()] != samples.size {
            *self = Heights::sized(device, samples.size);
        }
        if let Some((rows, heights)) = samples.changed_since(&self.row_revisions) {
            write(queue, self.view.texture(), 0, rows.start, [samples.size[0], rows.len() as u32], cast_slice(heights));
            self.row_revisions.clone_from(&samples.row_revisions);
        }
    }
}
