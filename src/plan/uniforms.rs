//! A frame's bytes, laid out as `view.wgsl` and `particles.wgsl` read them.

use std::borrow::Cow;
use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::Vec3Swizzles;

use super::{DrawTextures, Target};
use crate::formula::wgsl::{Places, SHEET_LEN};
use crate::frame::{Frame, Group, Span};
use crate::height_field::Surface;
use crate::model::Model;
use crate::recycle::recycle;
use crate::scenery::clipmap::{LEVELS, Window};
use crate::texture::{Sheet, Texture};
use crate::trace::Call;
use crate::trace::procedural::Procedural;
use crate::view::Haze;
use crate::view::lamps::{Lamp, MAX_LAMPS};

/// Texels in a row of the data texture. `world.wgsl` has the same.
pub(crate) const DATA_WIDTH: u32 = 2048;
/// Literals that fit a call's uniforms. The rest are read from the data texture.
pub(super) const LITERALS: usize = 1008;
pub(crate) const VIEW_SIZE: u64 = size_of::<ViewUniforms>() as u64;
pub(crate) const CALL_HEADER_SIZE: usize = size_of::<CallHeader>();
pub(crate) const CALL_SIZE: u64 = (CALL_HEADER_SIZE + LITERALS * 4) as u64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ViewUniforms {
    clip: [f32; 16],
    unproject: [f32; 16],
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
    fog: [f32; 3],
    sky_z: f32,
    forward: [f32; 3],
    /// Where the states start in the data texture, in numbers.
    states: u32,
    size: [f32; 4],
    depth: [f32; 4],
    ground: SurfaceUniforms,
    cover: SurfaceUniforms,
    shear: [f32; 2],
    scenery_base: f32,
    bare_ground: f32,
    haze: Haze,
    windows: [Window; LEVELS],
    sun: [f32; 3],
    solid_haze: f32,
    sunlight: [f32; 3],
    solid_lamps: f32,
    parallel_ray: [f32; 3],
    picture_is_fresh: f32,
    surfaces: u32,
    zones: u32,
    unused: [u32; 2],
    lamps: [Lamp; MAX_LAMPS],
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
    instances: u32,
    spilled: u32,
    instance_len: u32,
    /// From `instances`.
    past: u32,
    cells: [u32; 2],
    states: u32,
    column_len: u32,
    model: u32,
    haze: f32,
}

#[derive(Default)]
pub(crate) struct Staging {
    /// The view's uniforms, then each call's.
    pub uniforms: Vec<u8>,
    pub records: Vec<Span>,
    /// The frame's data, the wind's table, the zones, the surfaces, and then each call's model and spilled literals.
    pub data: Vec<f32>,
    /// The records of each group, and their length. Its calls share them.
    groups: Vec<Option<(Range<u32>, u32)>>,
    alignment: usize,
}

impl Staging {
    pub(super) fn begin(&mut self, frame: &Frame, target: &Target) {
        let Frame { view, world, .. } = frame;
        let ([scale, bias], w) = (target.depth_mapping, view.rays.w);
        let z = view.rays.z * scale + w * bias;
        recycle(&mut self.data);
        self.data.extend_from_slice(&frame.data);
        self.data.extend_from_slice(cast_slice(&world.drift.cells));
        let zones = (self.data.len() / 4) as u32;
        world.zones.write(&mut self.data);
        let uniforms = ViewUniforms {
            clip: view.clip.to_cols_array(),
            unproject: view.rays.unproject.to_cols_array(),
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
            fog: view.fog.into(),
            sky_z: view.rays.sky_z,
            forward: view.forward.into(),
            states: 0,
            size: [view.size.x, view.size.y, target.log_depth.unwrap_or(0.0), 0.0],
            depth: [z.x, z.y, w.x, w.y],
            ground: SurfaceUniforms::new(world.terrain.ground.as_ref()),
            cover: SurfaceUniforms::new(world.terrain.cover.as_ref()),
            shear: (view.rays.shear * scale).into(),
            scenery_base: world.terrain.offset.y as f32,
            bare_ground: world.terrain.bare_ground(),
            haze: view.haze,
            sun: view.sun.into(),
            solid_haze: (!target.solids_are_scenery).into(),
            sunlight: view.sunlight.into(),
            solid_lamps: (!(target.solids_are_scenery && view.draws_lights)).into(),
            parallel_ray: view.ray_to(view.forward).into(),
            picture_is_fresh: target.refreshes_picture.into(),
            surfaces: self.data.len() as u32,
            zones,
            unused: [0; 2],
            lamps: view.lamps,
            windows: world.terrain.clipmap.as_ref().map_or(Zeroable::zeroed(), |clipmap| clipmap.windows),
        };
        self.alignment = target.uniform_alignment;
        self.uniforms.clear();
        self.uniforms.extend_from_slice(bytes_of(&uniforms));
        recycle(&mut self.records);
        if frame.groups.iter().any(|group| group.trace.reads_surfaces) {
            world
                .surfaces
                .all()
                .iter()
                .for_each(|(_, surface)| self.data.extend_from_slice(cast_slice(&surface.slots)));
        }
        self.groups.clear();
        self.groups.resize(frame.groups.len(), None);
    }

    /// Cuts a group's spans into records of at most `length` particles.
    pub(super) fn add_spans(&mut self, group: usize, spans: &[Span], length: u32) -> Range<u32> {
        if let Some((records, _)) = self.groups[group].as_ref().filter(|known| known.1 == length) {
            return records.clone();
        }
        let parts = spans
            .iter()
            .flat_map(|span| (0..span.count).step_by(length as usize).map(|start| span.part(start, length)));
        let records = self.add_records(parts);
        self.groups[group].insert((records, length)).0.clone()
    }

    pub(super) fn add_records(&mut self, spans: impl Iterator<Item = Span>) -> Range<u32> {
        let first = self.records.len() as u32;
        self.records.extend(spans);
        first..self.records.len() as u32
    }

    /// Takes back all that was added since it had so many bytes of uniforms, and so many records.
    pub(super) fn truncate(&mut self, (uniforms, records): (usize, usize)) {
        self.uniforms.truncate(uniforms);
        self.records.truncate(records);
        self.groups.iter_mut().for_each(|group| _ = group.take_if(|known| known.0.end as usize > records));
    }

    /// Pads the data to whole rows.
    pub(super) fn finish(&mut self) {
        let [width, height] = self.data_size();
        self.data.resize((width * height * 4) as usize, 0.0);
        let states = height * DATA_WIDTH * 4;
        self.uniforms[offset_of!(ViewUniforms, states)..][..4].copy_from_slice(bytes_of(&states));
    }

    /// How many rows the data texture needs. The states have those after the data.
    pub(crate) fn rows(&self, states: &[f32]) -> u32 {
        self.data_size()[1] + (states.len() as u32 / 4).div_ceil(DATA_WIDTH)
    }

    /// The states as blocks of texels, each with its first row and its size. They go up straight from the frame.
    pub(crate) fn state_blocks<'a>(
        &self,
        states: &'a [f32],
    ) -> impl Iterator<Item = (u32, [u32; 2], &'a [f32])> + use<'a> {
        let (first, texels) = (self.data_size()[1], states.len() as u32 / 4);
        let (rows, rest) = (texels / DATA_WIDTH, texels % DATA_WIDTH);
        let (whole, last) = states.split_at((rows * DATA_WIDTH * 4) as usize);
        [(first, [DATA_WIDTH, rows], whole), (first + rows, [rest, 1], last)]
            .into_iter()
            .filter(|block| !block.2.is_empty())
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
    pub(super) fn add_call(
        &mut self,
        group: &Group,
        call: usize,
        model: Option<&Model>,
        draw_textures: &DrawTextures,
        is_hazed: bool,
    ) -> u32 {
        let (cells, call) = (group.topology_of(call, model), &*group.trace.calls[call]);
        let model_start = (self.data.len() / 4) as u32;
        self.data.extend_from_slice(model.map_or(&[], |model| cast_slice(&model.triangles)));
        let (sheet, literals) = match (&call.procedural, draw_textures) {
            (Some(procedural), DrawTextures::Sampled(textures)) => {
                let instance_data =
                    &self.data[group.instances + procedural.instance_offset..][..procedural.kernel.instance_data.len()];
                (&Sheet::WHOLE, Cow::Owned(procedural_numbers(call, procedural, textures, instance_data)))
            }
            _ => (Sheet::of(draw_textures.all()[0].as_deref()), vertex_literals(call)),
        };
        let inset = sheet.inset();
        let header = CallHeader {
            inset: [inset.0.into(), inset.1.into()],
            grid: sheet.grid.as_vec2().into(),
            instances: ((group.instances + call.instance_offset) / 4) as u32,
            instance_len: (group.trace.instance_data.len() / 4) as u32,
            spilled: (self.data.len() / 4) as u32,
            past: ((group.trace.instance_data.past() - call.instance_offset) / 4) as u32,
            cells: [cells.columns, cells.rows],
            states: group.states as u32,
            column_len: group.column_len as u32,
            model: model_start,
            haze: is_hazed.into(),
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

/// Those of the particle's kernel, and then those of the corner's.
fn vertex_literals(call: &Call) -> Cow<'_, [f32]> {
    let own = &*call.kernel.literals;
    call.corner_function
        .as_ref()
        .map_or(Cow::Borrowed(own), |corner_function| Cow::Owned([own, &corner_function.kernel.literals].concat()))
}

/// A fill is drawn for one instance at a time, so its instance data can be uniforms too, which are far cheaper to read.
pub(super) fn procedural_places(call: &Call, procedural: &Procedural) -> Places {
    let literals = vertex_literals(call).len();
    let sheets = literals + procedural.kernel.literals.len();
    let instance_data = (call.style.is_full_screen()).then_some(sheets + procedural.kernel.textures.len() * SHEET_LEN);
    Places { literals, sheets, instance_data, spill: LITERALS }
}

/// As [`procedural_places`] has them.
fn procedural_numbers(
    call: &Call,
    procedural: &Procedural,
    textures: &[Option<Arc<Texture>>],
    instance_data: &[f32],
) -> Vec<f32> {
    let mut numbers = [&*vertex_literals(call), &procedural.kernel.literals].concat();
    for sheet in textures[..procedural.kernel.textures.len()].iter().map(|texture| Sheet::of(texture.as_deref())) {
        let (start, size) = sheet.inset();
        numbers.extend([start, size, sheet.grid.as_vec2()].iter().flat_map(|pair| pair.to_array()));
    }
    numbers.extend(procedural_places(call, procedural).instance_data.map_or(&[][..], |_| instance_data));
    numbers
}
