//! Images, height fields and the frame's data on the GPU.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::cast_slice;
use glow::{HasContext, PixelUnpackData, TEXTURE_2D};

use super::framebuffer::Format;
use crate::frame::{CachedImage, Frame};
use crate::plan::{DATA_WIDTH, Staging, levels_of};
use crate::scenery::clipmap::{Clipmap, TEXTURE_SIZE};
use crate::texture::Texture;
use crate::trace::procedural::MAX_SAMPLED;

/// Not an sRGB format: colours are multiplied as written, and converted at the end.
const IMAGE: Format = Format { internal: glow::RGBA8, layout: glow::RGBA, kind: glow::UNSIGNED_BYTE };
const DATA: Format = Format { internal: glow::RGBA32F, layout: glow::RGBA, kind: glow::FLOAT };
const HEIGHTS: Format = Format { internal: glow::R32F, layout: glow::RED, kind: glow::FLOAT };

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Data,
    Ground,
    Cover,
    SceneDepth,
    Texture0,
    Texture1,
    Texture2,
    Texture3,
    SceneColor,
    Clipmap,
}

/// How many are used: at least, with texture functions, and with a clipmap.
pub(super) const PLAIN_UNITS: u32 = Unit::Texture0 as u32 + 1;
pub(super) const PROCEDURAL_UNITS: u32 = Unit::SceneColor as u32 + 1;
pub(super) const ALL_UNITS: u32 = Unit::Clipmap as u32 + 1;

impl Unit {
    pub(super) const DRAW_TEXTURES: [Unit; MAX_SAMPLED] =
        [Unit::Texture0, Unit::Texture1, Unit::Texture2, Unit::Texture3];

    /// For a texture's name in WGSL.
    pub(super) fn named(name: &str) -> Unit {
        match name {
            "data" => Unit::Data,
            "ground_heights" => Unit::Ground,
            "cover_heights" => Unit::Cover,
            "clipmap" => Unit::Clipmap,
            "scene_depth" => Unit::SceneDepth,
            "scene_color_texture" => Unit::SceneColor,
            "texture1" => Unit::Texture1,
            "texture2" => Unit::Texture2,
            "texture3" => Unit::Texture3,
            _ => Unit::Texture0,
        }
    }

    pub(super) unsafe fn bind(self, gl: &glow::Context, texture: Option<glow::Texture>) {
        gl.active_texture(glow::TEXTURE0 + self as u32);
        gl.bind_texture(TEXTURE_2D, texture);
    }
}

/// One level of the bound texture.
pub(super) unsafe fn allocate(gl: &glow::Context, level: i32, format: Format, size: [u32; 2], bytes: Option<&[u8]>) {
    let ([width, height], Format { internal, layout, kind }) = (size.map(|side| side as i32), format);
    gl.tex_image_2d(TEXTURE_2D, level, internal as i32, width, height, 0, layout, kind, PixelUnpackData::Slice(bytes));
}

unsafe fn write_rows(gl: &glow::Context, format: Format, row: u32, size: [u32; 2], values: &[f32]) {
    let ([width, height], bytes) = (size.map(|side| side as i32), PixelUnpackData::Slice(Some(cast_slice(values))));
    gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, row as i32, width, height, format.layout, format.kind, bytes);
}

/// A texture of numbers.
struct Table {
    texture: glow::Texture,
    size: [u32; 2],
}

impl Table {
    /// Of the bound texture. Returns whether it changed, which loses what it held.
    unsafe fn resize(&mut self, gl: &glow::Context, format: Format, size: [u32; 2]) -> bool {
        let changes = std::mem::replace(&mut self.size, size) != size;
        if changes {
            allocate(gl, 0, format, size, None);
        }
        changes
    }
}

pub(super) struct Textures {
    unfiltered: glow::Sampler,
    data: Table,
    /// What `data` holds. It often stays the same from frame to frame.
    uploaded: Vec<f32>,
    /// The ground and the cover, with the revision of each row.
    heights: [(Table, Vec<u64>); 2],
    /// By their numbers, with the revision of each row.
    clipmaps: HashMap<usize, (Option<glow::Texture>, Vec<u64>)>,
    white: Option<glow::Texture>,
    draw_textures: HashMap<u64, (Weak<Texture>, Option<glow::Texture>)>,
    /// For those that are cached textures: their size, and the version that they hold.
    cached: HashMap<u64, ([u32; 2], u64)>,
}

impl Textures {
    pub(super) unsafe fn new(gl: &glow::Context) -> Result<Textures, String> {
        let unfiltered = gl.create_sampler()?;
        for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            gl.sampler_parameter_i32(unfiltered, filter, glow::NEAREST as i32);
        }
        let table = || gl.create_texture().map(|texture| Table { texture, size: [0; 2] });
        let heights = [(table()?, Vec::new()), (table()?, Vec::new())];
        Ok(Textures {
            unfiltered,
            data: table()?,
            uploaded: Vec::new(),
            heights,
            clipmaps: HashMap::new(),
            white: None,
            draw_textures: HashMap::new(),
            cached: HashMap::new(),
        })
    }

    pub(super) unsafe fn bind_unfiltered(&self, gl: &glow::Context, unit: Unit, texture: Option<glow::Texture>) {
        unit.bind(gl, texture);
        gl.bind_sampler(unit as u32, Some(self.unfiltered));
    }

    pub(super) unsafe fn upload_world(&mut self, gl: &glow::Context, staging: &Staging, frame: &Frame) {
        self.bind_unfiltered(gl, Unit::Data, Some(self.data.texture));
        let (rows, terrain) = (staging.rows(&frame.states), &frame.world.terrain);
        // With room to spare, since the states grow a little at a time.
        let rows = if rows > self.data.size[1] { rows.next_power_of_two() } else { self.data.size[1] };
        if self.data.resize(gl, DATA, [DATA_WIDTH, rows]) || self.uploaded != staging.data {
            write_rows(gl, DATA, 0, staging.data_size(), &staging.data);
            self.uploaded.clone_from(&staging.data);
        }
        for (row, size, states) in staging.state_blocks(&frame.states) {
            write_rows(gl, DATA, row, size, states);
        }
        for (index, (unit, surface)) in
            [(Unit::Ground, &terrain.ground), (Unit::Cover, &terrain.cover)].into_iter().enumerate()
        {
            self.bind_unfiltered(gl, unit, Some(self.heights[index].0.texture));
            let ((table, revisions), samples) =
                (&mut self.heights[index], surface.as_ref().map(|surface| &surface.samples));
            if table.resize(gl, HEIGHTS, samples.map_or(table.size.map(|side| side.max(1)), |samples| samples.size)) {
                revisions.clear();
            }
            if let Some(samples) = samples
                && let Some((rows, heights)) = samples.changed_since(revisions)
            {
                write_rows(gl, HEIGHTS, rows.start, [samples.size[0], rows.len() as u32], heights);
                revisions.clone_from(&samples.row_revisions);
            }
        }
        terrain.clipmap.iter().for_each(|clipmap| self.upload_clipmap(gl, clipmap));
    }

    unsafe fn upload_clipmap(&mut self, gl: &glow::Context, clipmap: &Clipmap) {
        let (texture, revisions) =
            self.clipmaps.entry(clipmap.number).or_insert_with(|| (gl.create_texture().ok(), Vec::new()));
        Unit::Clipmap.bind(gl, *texture);
        gl.bind_sampler(Unit::Clipmap as u32, Some(self.unfiltered));
        if revisions.is_empty() {
            allocate(gl, 0, DATA, TEXTURE_SIZE, None);
        }
        clipmap.upload_changes(revisions, |row, numbers| write_rows(gl, DATA, row, [TEXTURE_SIZE[0], 1], numbers));
    }

    pub(super) unsafe fn bind_texture(
        &mut self,
        gl: &glow::Context,
        unit: Unit,
        texture: Option<&Arc<Texture>>,
        largest: u32,
    ) {
        let slot = match texture {
            Some(texture) => {
                &mut self.draw_textures.entry(texture.id()).or_insert_with(|| (Arc::downgrade(texture), None)).1
            }
            None => &mut self.white,
        };
        let is_new = slot.is_none();
        if is_new {
            *slot = gl.create_texture().ok();
        }
        unit.bind(gl, *slot);
        gl.bind_sampler(unit as u32, None);
        if is_new && slot.is_some() {
            upload_texture(gl, texture.map(|texture| &**texture), largest);
        }
    }

    pub(super) fn holds(&self, image: &CachedImage) -> bool {
        self.cached.get(&image.texture.id()).is_some_and(|held| held.1 == image.version)
    }

    /// What to draw a cached image into. It is left bound to no unit, since it may not be read meanwhile.
    pub(super) unsafe fn target_for(&mut self, gl: &glow::Context, image: &CachedImage) -> Option<glow::Texture> {
        let (id, size) = (image.texture.id(), image.size());
        self.bind_texture(gl, Unit::Texture0, Some(&image.texture), 1);
        if self.cached.insert(id, (size, 0)).is_none_or(|held| held.0 != size) {
            allocate(gl, 0, IMAGE, size, None);
        }
        Unit::DRAW_TEXTURES.into_iter().for_each(|unit| unit.bind(gl, None));
        self.draw_textures.get(&id)?.1
    }

    pub(super) fn note_drawn(&mut self, image: &CachedImage) {
        self.cached.insert(image.texture.id(), (image.size(), image.version));
    }

    pub(super) unsafe fn sweep(&mut self, gl: &glow::Context) {
        let gone = self.draw_textures.extract_if(|_, (texture, _)| texture.strong_count() == 0);
        gone.filter_map(|(_, (_, name))| name).for_each(|name| gl.delete_texture(name));
        self.cached.retain(|id, _| self.draw_textures.contains_key(id));
    }

    pub(super) fn count(&self) -> usize {
        self.draw_textures.len()
    }

    pub(super) unsafe fn destroy(self, gl: &glow::Context) {
        gl.delete_sampler(self.unfiltered);
        self.clipmaps.values().filter_map(|clipmap| clipmap.0).for_each(|texture| gl.delete_texture(texture));
        let tables = [self.data.texture, self.heights[0].0.texture, self.heights[1].0.texture];
        let draw_textures = self.draw_textures.into_values().filter_map(|(_, name)| name).chain(self.white);
        draw_textures.chain(tables).for_each(|name| gl.delete_texture(name));
    }
}

unsafe fn upload_texture(gl: &glow::Context, texture: Option<&Texture>, largest: u32) {
    let levels = levels_of(texture, largest);
    for (level, (size, bytes)) in (0..).zip(&levels) {
        allocate(gl, level, IMAGE, *size, Some(bytes));
    }
    let (near, far) = match texture.is_some_and(Texture::nearest) {
        true => (glow::NEAREST, glow::NEAREST_MIPMAP_LINEAR),
        false => (glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR),
    };
    let wrap = if texture.is_some_and(Texture::repeats) { glow::REPEAT } else { glow::CLAMP_TO_EDGE };
    for (setting, value) in [
        (glow::TEXTURE_MAX_LEVEL, levels.len() as u32 - 1),
        (glow::TEXTURE_MAG_FILTER, near),
        (glow::TEXTURE_MIN_FILTER, far),
        (glow::TEXTURE_WRAP_S, wrap),
        (glow::TEXTURE_WRAP_T, wrap),
    ] {
        gl.tex_parameter_i32(TEXTURE_2D, setting, value as i32);
    }
}
