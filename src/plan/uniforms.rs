//! A frame's bytes, laid out as `view.wgsl` and `particles.wgsl` read them.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{Vec3Swizzles, Vec4Swizzles};

use super::Target;
use crate::frame::{Frame, Group, Span};
use crate::height_field::Surface;
use crate::texture::{Sheet, Texture};
use crate::trace::Call;

/// Texels in a row of the data texture. `world.wgsl` has the same.
pub(crate) const DATA_WIDTH: u32 = 2048;
/// Literals that fit a call's uniforms. The rest are read from the data texture.
pub(super) const LITERALS: usize = 1012;
pub(crate) const VIEW_SIZE: u64 = size_of::<ViewUniforms>() as u64;
pub(crate) const CALL_SIZE: u64 = (size_of::<CallHeader>() + LITERALS * 4) as u64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ViewUniforms {
    clip: [f32; 16],
    lifted_depth: [f32; 4],
    eye: [f32; 3],
    scale_factor: f32,
    right: [f32; 3],
    pixels_per_metre: f32,
    up: [f32; 3],
    drift_ahead: f32,
    ambient: [f32; 3],
    drift_start: u32,
    fog_color: [f32; 3],
    drift_len: u32,
    fog: [f32; 4],
    size: [f32; 4],
    depth: [f32; 4],
    ground: SurfaceUniforms,
    cover: SurfaceUniforms,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SurfaceUniforms {
    to_grid: [f32; 4],
    corner: [f32; 2],
    base: f32,
    scale: f32,
    cells: [f32; 2],
    /// 0 if there is no such surface.
    stride: f32,
    unused: f32,
}

impl SurfaceUniforms {
    fn new(surface: Option<&Surface>) -> Self {
        surface.map_or(Self::zeroed(), |surface| SurfaceUniforms {
            to_grid: surface.to_grid.to_cols_array(),
            corner: surface.corner.xz().as_vec2().into(),
            base: surface.corner.y as f32,
            scale: surface.scale,
            cells: surface.samples.cells().map(|cells| cells as f32),
            stride: surface.samples.stride as f32,
            unused: 0.0,
        })
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CallHeader {
    inset: [[f32; 2]; 2],
    grid: [f32; 2],
    rows: u32,
    spilled: u32,
    row_len: u32,
    unused: [u32; 3],
}

#[derive(Default)]
pub(crate) struct Staging {
    /// The view's uniforms, then each call's.
    pub uniforms: Vec<u8>,
    pub records: Vec<Span>,
    /// The frame's data, the wind's table, then spilled literals.
    pub data: Vec<f32>,
    /// The records of each group, and their length. Its calls share them.
    groups: Vec<Option<(Range<u32>, u32)>>,
    alignment: usize,
}

impl Staging {
    pub(super) fn begin(&mut self, frame: &Frame, target: &Target) {
        let Frame { view, world, .. } = frame;
        let ([scale, bias], w) = (target.depth_mapping, view.clip.row(3));
        let z = view.clip.row(2) * scale + w * bias;
        let uniforms = ViewUniforms {
            clip: view.clip.to_cols_array(),
            lifted_depth: view.lifted_depth.into(),
            eye: view.eye.into(),
            scale_factor: view.scale_factor,
            right: view.right.into(),
            pixels_per_metre: view.pixels_per_metre,
            up: view.up.into(),
            drift_ahead: world.drift.ahead,
            ambient: view.ambient.into(),
            drift_start: (frame.data.len() / 4) as u32,
            fog_color: view.fog_color.into(),
            drift_len: world.drift.cells.len() as u32,
            fog: view.fog.extend(0.0).into(),
            size: [view.size.x, view.size.y, 0.0, 0.0],
            depth: [z.xyz().dot(view.forward), z.w, w.xyz().dot(view.forward), w.w],
            ground: SurfaceUniforms::new(world.terrain.ground.as_ref()),
            cover: SurfaceUniforms::new(world.terrain.cover.as_ref()),
        };
        self.alignment = target.uniform_alignment;
        self.uniforms.clear();
        self.uniforms.extend_from_slice(bytes_of(&uniforms));
        self.records.clear();
        self.data.clone_from(&frame.data);
        self.data.extend_from_slice(cast_slice(&world.drift.cells));
        self.groups.clear();
        self.groups.resize(frame.groups.len(), None);
    }

    /// Cuts a group's spans into records of at most `length` particles.
    pub(super) fn add_spans(&mut self, group: usize, spans: &[Span], length: u32) -> Range<u32> {
        if let Some((records, _)) = self.groups[group].as_ref().filter(|known| known.1 == length) {
            return records.clone();
        }
        let first = self.records.len() as u32;
        for span in spans {
            self.records.extend((0..span.count).step_by(length as usize).map(|start| span.part(start, length)));
        }
        self.groups[group].insert((first..self.records.len() as u32, length)).0.clone()
    }

    /// Pads the data to whole rows.
    pub(super) fn finish(&mut self) {
        let [width, height] = self.data_size();
        self.data.resize((width * height * 4) as usize, 0.0);
    }

    /// In texels.
    pub(crate) fn data_size(&self) -> [u32; 2] {
        let texels = (self.data.len() as u32 / 4).max(1);
        [texels.min(DATA_WIDTH), texels.div_ceil(DATA_WIDTH)]
    }

    /// Room for the uniforms and the records. The last call's binding reaches past its own literals.
    pub(crate) fn bytes(&self) -> usize {
        self.uniforms.len() + size_of_val(&*self.records) + CALL_SIZE as usize
    }

    /// Returns the offset of the call's uniforms.
    pub(super) fn add_call(&mut self, group: &Group, call: &Call, texture: Option<&Arc<Texture>>) -> u32 {
        let sheet = texture.map_or(&Sheet::WHOLE, |texture| &texture.sheet);
        let (inset, literals) = (sheet.inset(), &call.kernel.literals);
        let header = CallHeader {
            inset: [inset.0.into(), inset.1.into()],
            grid: sheet.grid.as_vec2().into(),
            rows: ((group.rows + call.row_start) / 4) as u32,
            row_len: (group.trace.row_len() / 4) as u32,
            spilled: (self.data.len() / 4) as u32,
            unused: [0; 3],
        };
        let (fitting, spilled) = literals.split_at(literals.len().min(LITERALS));
        self.data.extend_from_slice(spilled);
        self.data.resize(self.data.len().next_multiple_of(4), 0.0);

        let offset = self.uniforms.len().next_multiple_of(self.alignment);
        self.uniforms.resize(offset, 0);
        self.uniforms.extend_from_slice(bytes_of(&header));
        self.uniforms.extend_from_slice(cast_slice(fitting));
        offset as u32
    }
}
