//! The primitives that scripts draw.
//!
//! One primitive is a [`Style`], which is fixed for a call in a script, and an array of numbers, which formulas can
//! compute. [`field`] is the table of those numbers. All else about a kind is in its own module, [`line`](mod@line), [`quad`],
//! [`fill`], [`mesh`] or [`light`], and reaches the rest of mizzle through its [`KindSpec`].

mod corner;
pub(crate) mod field;
mod fill;
pub(crate) mod geometry;
pub(crate) mod light;
mod line;
pub(crate) mod mesh;
mod quad;
mod spec;
mod topology;

use glam::{Vec2, Vec3};
use serde::Serialize;

pub(crate) use corner::{CORNER_FIELDS, Corner, Drawings};
pub(crate) use field::FIELDS;
pub use field::Shape;
pub(crate) use fill::fill_corner;
pub(crate) use spec::{KindSpec, SegmentSpec};
pub(crate) use topology::{QUAD_INDICES, Topology};

/// After the atmosphere, and before ordinary effects.
pub(crate) const LIGHTS_LAYER: f64 = -0.002;
const SOLIDS_LAYER: f64 = -0.001;
/// The depth of an instance that lies all about the camera, as weather does.
pub(crate) const SURROUNDING: f32 = f32::NEG_INFINITY;

/// How a primitive's premultiplied colour joins what is already in the target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Blend {
    /// `source + target × (1 − alpha)`.
    #[default]
    Alpha,
    /// `source + target`.
    Add,
    /// `source × target + target × (1 − alpha)`.
    Multiply,
    /// `source` where its alpha is at least a half, which also writes depth. Only a mesh has it, and never a batch.
    Solid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Line,
    #[default]
    Quad,
    Fill,
    Mesh,
    Light,
}

impl Kind {
    pub(crate) const ALL: [Kind; 5] = [Kind::Line, Kind::Quad, Kind::Fill, Kind::Mesh, Kind::Light];

    #[inline(always)]
    pub(crate) fn spec(self) -> &'static KindSpec {
        match self {
            Kind::Line => &line::SPEC,
            Kind::Quad => &quad::SPEC,
            Kind::Fill => &fill::SPEC,
            Kind::Mesh => &mesh::SPEC,
            Kind::Light => &light::SPEC,
        }
    }
}

/// Which way a quad turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Facing {
    /// Towards the camera.
    Camera,
    /// Towards the camera, about Y alone.
    Upright,
    /// Flat.
    Ground,
    /// Along this normal.
    #[serde(untagged)]
    Normal([f32; 3]),
}

/// [`Facing`] without its numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Orientation {
    #[default]
    Camera,
    Upright,
    Ground,
    Normal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub kind: Kind,
    pub blend: Blend,
    pub orientation: Orientation,
    /// An index into the effect's textures.
    pub texture: Option<u16>,
    /// A mesh's index into the effect's models.
    pub model: Option<u16>,
    /// Which texture function it has instead.
    pub procedural: Option<u8>,
    /// If it has segments. A line has one row.
    pub segments: Option<Topology>,
    pub screen: bool,
    pub depth_test: bool,
    pub lit: bool,
    pub fog: bool,
    pub soft: bool,
    /// One bit for the place of each field that may be absent and is not.
    pub present: u32,
}

impl Style {
    /// `field` must be one of this kind's.
    pub(crate) fn has(&self, field: usize) -> bool {
        self.present & (1 << field) != 0
    }

    pub(crate) fn is_full_screen(&self) -> bool {
        self.kind.spec().is_full_screen
    }

    /// Whether it looks the same in any order, and so is never sorted, and comes before what is blended.
    pub(crate) fn is_unordered(&self) -> bool {
        self.blend == Blend::Solid || self.kind == Kind::Light
    }

    /// Where it comes in the order of drawing, in an effect or emitter of this layer.
    pub(crate) fn layer(&self, own: f64) -> f64 {
        match self.kind {
            Kind::Light => own.min(LIGHTS_LAYER),
            _ if self.blend == Blend::Solid => own.min(SOLIDS_LAYER),
            _ => own,
        }
    }

    /// The layer by which a part chooses it. A light on the ground must still reach what stands there.
    pub(crate) fn part_layer(&self, emitter: f64) -> f64 {
        if self.kind == Kind::Light { emitter.max(LIGHTS_LAYER) } else { emitter }
    }

    pub(crate) fn is_ribbon(&self) -> bool {
        self.segments.is_some() && self.kind.spec().segments.as_ref().is_some_and(|spec| spec.is_ribbon)
    }

    /// How many [`Corner`]s it has, which is none unless it has segments.
    pub(crate) fn corner_count(&self) -> usize {
        self.segments.map_or(0, |segments| if self.is_ribbon() { segments.columns + 1 } else { segments.corners() })
            as usize
    }

    /// What the functions of a ribbon or grid are given at one of its corners.
    pub(crate) fn corner_place(&self, corner: usize) -> [f64; 2] {
        let Topology { columns, rows } = self.segments.unwrap_or(Topology::QUAD);
        let (column, row) = (corner as u32 % (columns + 1), corner as u32 / (columns + 1));
        [f64::from(column) / f64::from(columns), f64::from(row) / f64::from(rows)]
    }

    pub(crate) fn is_textured(&self) -> bool {
        self.texture.is_some() || self.procedural.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Primitive {
    pub style: Style,
    pub fields: [f32; FIELDS],
    /// Where its corners start, if `draw` made it and it has segments.
    pub first_corner: u32,
    /// Metres from the camera to the instance whose `draw` made it, or [`SURROUNDING`].
    pub depth: f32,
}

impl Primitive {
    pub(crate) fn new(style: Style, fields: [f32; FIELDS]) -> Primitive {
        Primitive { style, fields, first_corner: 0, depth: SURROUNDING }
    }

    pub(crate) fn corners<'a>(&self, all: &'a [Corner]) -> &'a [Corner] {
        &all[self.first_corner as usize..][..self.style.corner_count()]
    }

    pub(crate) fn vec2(&self, at: usize) -> Vec2 {
        Vec2::from_slice(&self.fields[at..])
    }

    pub(crate) fn vec3(&self, at: usize) -> Vec3 {
        Vec3::from_slice(&self.fields[at..])
    }

    pub(crate) fn set(&mut self, at: usize, values: &[f32]) {
        self.fields[at..][..values.len()].copy_from_slice(values);
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.fields.iter().fold(true, |finite, field| finite & field.is_finite())
    }

    /// Brings finite alphas into 0..1 and applies the instance's opacity.
    pub(crate) fn fade(&mut self, opacity: f32) {
        let faded = |alpha: f32| if alpha.is_finite() { alpha.clamp(0.0, 1.0) * opacity } else { alpha };
        for &at in self.style.kind.spec().alphas {
            self.fields[at] = faded(self.fields[at]);
        }
    }

    pub(crate) fn is_transparent(&self) -> bool {
        self.style.kind.spec().alphas.iter().all(|&at| self.fields[at] <= 0.0)
    }
}
