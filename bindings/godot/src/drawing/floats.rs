//! Textures of numbers.

use std::collections::BTreeSet;

use godot::classes::image::Format;
use godot::classes::rendering_server::TextureLayeredType;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use mizzle::godot::{CLIPMAP, WIDTH};

use super::Owned;

/// Bytes.
const TEXEL: usize = 16;

fn image_of(width: usize, bytes: &PackedByteArray) -> Gd<Image> {
    let height = bytes.len() / TEXEL / width;
    Image::create_from_data(width as i32, height as i32, false, Format::RGBAF, bytes).unwrap_or_else(Image::new_gd)
}

pub struct FloatTexture {
    texture: Owned,
    bytes: PackedByteArray,
}

impl FloatTexture {
    pub fn new() -> FloatTexture {
        let mut bytes = PackedByteArray::new();
        bytes.resize(WIDTH * TEXEL);
        FloatTexture { texture: Owned(RenderingServer::singleton().texture_2d_create(&image_of(WIDTH, &bytes))), bytes }
    }

    pub fn rid(&self) -> Rid {
        self.texture.0
    }

    /// Each part starts on a row of its own.
    pub fn write(&mut self, parts: &[&[f32]]) {
        let rows_of = |part: &[f32]| size_of_val(part).div_ceil(WIDTH * TEXEL);
        let (rows, room) =
            (parts.iter().map(|part| rows_of(part)).sum::<usize>().max(1), self.bytes.len() / (WIDTH * TEXEL));
        // Godot uploads all of a texture, so it has little room to spare.
        let is_resized = rows > room || rows * 2 + 2 < room;
        if is_resized {
            self.bytes.resize((rows + rows / 4) * WIDTH * TEXEL);
        }
        let mut start = 0;
        for part in parts {
            self.bytes.as_mut_slice()[start..][..size_of_val(*part)].copy_from_slice(bytemuck::cast_slice(part));
            start += rows_of(part) * WIDTH * TEXEL;
        }
        let (mut server, image) = (RenderingServer::singleton(), image_of(WIDTH, &self.bytes));
        match is_resized {
            true => self.texture = Owned(server.texture_2d_create(&image)),
            false => server.texture_2d_update(self.texture.0, &image, 0),
        }
    }
}

pub struct Clipmap {
    texture: Owned,
    layers: Vec<PackedByteArray>,
    changed: BTreeSet<usize>,
}

impl Clipmap {
    pub fn new() -> Clipmap {
        let ([width, height, count], mut blank) = (CLIPMAP, PackedByteArray::new());
        blank.resize(width * height * TEXEL);
        blank.fill(0);
        let images: Array<Gd<Image>> = std::iter::repeat_n(image_of(width, &blank), count).collect();
        let texture =
            RenderingServer::singleton().texture_2d_layered_create(&images, TextureLayeredType::LAYERED_2D_ARRAY);
        Clipmap { texture: Owned(texture), layers: vec![blank; count], changed: BTreeSet::new() }
    }

    pub fn rid(&self) -> Rid {
        self.texture.0
    }

    pub fn set_row(&mut self, row: u32, numbers: &[f32]) {
        let (layer, within) = (row as usize / CLIPMAP[1], row as usize % CLIPMAP[1]);
        let bytes = &mut self.layers[layer].as_mut_slice()[within * CLIPMAP[0] * TEXEL..];
        bytes[..size_of_val(numbers)].copy_from_slice(bytemuck::cast_slice(numbers));
        self.changed.insert(layer);
    }

    pub fn upload(&mut self) {
        for layer in std::mem::take(&mut self.changed) {
            let image = image_of(CLIPMAP[0], &self.layers[layer]);
            RenderingServer::singleton().texture_2d_update(self.texture.0, &image, layer as i32);
        }
    }
}
