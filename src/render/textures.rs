//! Images and height fields on the GPU.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::cast_slice;

use super::wgpu::{self, AddressMode, BindingResource, FilterMode, TextureFormat};

use crate::frame::CachedImage;
use crate::height_field::Surface;
use crate::plan::levels_of;
use crate::scenery::clipmap::{Clipmap, TEXTURE_SIZE};
use crate::texture::Texture;
use crate::trace::procedural::MAX_SAMPLED;

/// Not an sRGB format: colours are multiplied as written, and converted at the end.
pub(super) const IMAGE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) fn create(device: &wgpu::Device, size: [u32; 2], format: TextureFormat, levels: u32) -> wgpu::Texture {
    create_for(wgpu::TextureUsages::COPY_DST, device, size, format, levels)
}

fn create_for(
    usage: wgpu::TextureUsages,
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
        usage: wgpu::TextureUsages::TEXTURE_BINDING | usage,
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
pub(super) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("mizzle"), layout, entries: &entries })
}

struct Uploaded {
    /// `None` for plain white.
    owner: Option<Weak<Texture>>,
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
    /// Of the cached image that it holds, or 0.
    version: u64,
}

/// They are known by their ids, and plain white by 0.
#[derive(Default)]
pub(super) struct Textures {
    uploaded: HashMap<u64, Uploaded>,
    groups: HashMap<[Option<u64>; MAX_SAMPLED], wgpu::BindGroup>,
}

fn id_of(texture: &Option<Arc<Texture>>) -> u64 {
    texture.as_deref().map_or(0, Texture::id)
}

fn upload(device: &wgpu::Device, queue: &wgpu::Queue, texture: Option<&Arc<Texture>>) -> Uploaded {
    let levels = levels_of(texture.map(Arc::as_ref), device.limits().max_texture_dimension_2d);
    let made = create(device, levels[0].0, IMAGE_FORMAT, levels.len() as u32);
    (0..).zip(&levels).for_each(|(level, (size, bytes))| write(queue, &made, level, 0, *size, bytes));
    with_sampler(device, &made, texture)
}

fn with_sampler(device: &wgpu::Device, made: &wgpu::Texture, texture: Option<&Arc<Texture>>) -> Uploaded {
    let address =
        if texture.is_some_and(|texture| texture.repeats()) { AddressMode::Repeat } else { AddressMode::ClampToEdge };
    let filter = if texture.is_none_or(|texture| texture.nearest()) { FilterMode::Nearest } else { FilterMode::Linear };
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    Uploaded { owner: texture.map(Arc::downgrade), view: made.create_view(&Default::default()), sampler, version: 0 }
}

impl Textures {
    /// `layout` must have a texture and a sampler for each.
    pub(super) fn bind(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        textures: &[Option<Arc<Texture>>],
    ) -> wgpu::BindGroup {
        let group =
            self.groups.entry(std::array::from_fn(|place| textures.get(place).map(id_of))).or_insert_with(|| {
                for texture in textures {
                    self.uploaded.entry(id_of(texture)).or_insert_with(|| upload(device, queue, texture.as_ref()));
                }
                let resources = textures.iter().map(|texture| &self.uploaded[&id_of(texture)]).flat_map(|uploaded| {
                    [BindingResource::TextureView(&uploaded.view), BindingResource::Sampler(&uploaded.sampler)]
                });
                bind_group(device, layout, resources)
            });
        group.clone()
    }

    /// What to draw a cached image into, unless that already holds it.
    pub(super) fn target_if_stale(&mut self, device: &wgpu::Device, image: &CachedImage) -> Option<wgpu::TextureView> {
        let id = image.texture.id();
        let size_of = |held: &Uploaded| [held.view.texture().width(), held.view.texture().height()];
        if self.uploaded.get(&id).is_none_or(|held| size_of(held) != image.size()) {
            let made = create_for(wgpu::TextureUsages::RENDER_ATTACHMENT, device, image.size(), IMAGE_FORMAT, 1);
            self.uploaded.insert(id, with_sampler(device, &made, Some(&image.texture)));
            self.groups.retain(|ids, _| !ids.contains(&Some(id)));
        }
        self.uploaded.get(&id).filter(|held| held.version != image.version).map(|held| held.view.clone())
    }

    pub(super) fn note_drawn(&mut self, image: &CachedImage) {
        self.uploaded.entry(image.texture.id()).and_modify(|held| held.version = image.version);
    }

    pub(super) fn sweep(&mut self) {
        let is_gone = |uploaded: &Uploaded| uploaded.owner.as_ref().is_some_and(|owner| owner.strong_count() == 0);
        if self.uploaded.extract_if(|_, uploaded| is_gone(uploaded)).count() > 0 {
            self.groups.retain(|ids, _| ids.iter().flatten().all(|id| self.uploaded.contains_key(id)));
        }
    }

    pub(super) fn count(&self) -> usize {
        self.uploaded.values().filter(|uploaded| uploaded.owner.is_some()).count()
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

/// One of the engine's clipmaps.
pub(super) struct ClipmapTexture {
    pub view: wgpu::TextureView,
    revisions: Vec<u64>,
}

impl ClipmapTexture {
    pub(super) fn new(device: &wgpu::Device) -> ClipmapTexture {
        let view = create(device, TEXTURE_SIZE, TextureFormat::Rgba32Float, 1).create_view(&Default::default());
        ClipmapTexture { view, revisions: Vec::new() }
    }

    pub(super) fn update(&mut self, queue: &wgpu::Queue, clipmap: &Clipmap) {
        clipmap.upload_changes(&mut self.revisions, |row, numbers| {
            write(queue, self.view.texture(), 0, row, [TEXTURE_SIZE[0], 1], cast_slice(numbers));
        });
    }
}
