//! Lines, quads and fills as plain data: a [`Style`], which is fixed for a call in a script, and
//! an array of numbers, which formulas can compute.

use glam::{Vec2, Vec3};
use serde::Serialize;

/// How many numbers describe a primitive. `render/particles.wgsl` has the same layout.
pub(crate) const FIELDS: usize = 24;

/// Where each field starts.
pub(crate) mod field {
    pub(crate) const COLOR: usize = 0;
    pub(crate) const ALPHA: usize = 3;
    pub(crate) const SOFT: usize = 22;
    pub(crate) const FRAME: usize = 23;

    pub(crate) const FROM: usize = 4;
    pub(crate) const TO: usize = 7;
    pub(crate) const WIDTH: usize = 10;
    pub(crate) const WIDTH_TO: usize = 11;
    pub(crate) const COLOR_TO: usize = 12;
    pub(crate) const ALPHA_TO: usize = 15;
    pub(crate) const BEFORE: usize = 16;
    pub(crate) const AFTER: usize = 19;

    pub(crate) const POS: usize = 4;
    pub(crate) const SIZE: usize = 7;
    pub(crate) const ROTATION: usize = 9;
    pub(crate) const NORMAL: usize = 10;
    pub(crate) const UP: usize = 13;
    pub(crate) const PIVOT: usize = 16;
    pub(crate) const UV_MIN: usize = 18;
    pub(crate) const UV_MAX: usize = 20;

    pub(crate) const OFFSET: usize = 4;
    pub(crate) const TILE: usize = 6;
}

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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Line,
    #[default]
    Quad,
    Fill,
}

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
    pub facing: Orientation,
    /// An index into the effect's textures.
    pub texture: Option<u16>,
    pub screen: bool,
    pub depth_test: bool,
    pub lit: bool,
    pub fog: bool,
    pub soft: bool,
    /// Whether a line's width is in pixels.
    pub pixels: bool,
    pub has_before: bool,
    pub has_after: bool,
    pub has_up: bool,
    pub tiled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Primitive {
    pub style: Style,
    pub fields: [f32; FIELDS],
}

impl Primitive {
    pub(crate) fn vec2(&self, at: usize) -> Vec2 {
        Vec2::from_slice(&self.fields[at..])
    }

    pub(crate) fn vec3(&self, at: usize) -> Vec3 {
        Vec3::from_slice(&self.fields[at..])
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.fields.iter().fold(true, |finite, field| finite & field.is_finite())
    }

    /// Brings finite alphas into 0..1 and applies the instance's opacity.
    pub(crate) fn fade(&mut self, opacity: f32) {
        let faded = |alpha: f32| if alpha.is_finite() { alpha.clamp(0.0, 1.0) * opacity } else { alpha };
        self.fields[field::ALPHA] = faded(self.fields[field::ALPHA]);
        if self.style.kind == Kind::Line {
            self.fields[field::ALPHA_TO] = faded(self.fields[field::ALPHA_TO]);
        }
    }

    pub(crate) fn is_transparent(&self) -> bool {
        self.fields[field::ALPHA] <= 0.0 && (self.style.kind != Kind::Line || self.fields[field::ALPHA_TO] <= 0.0)
    }
}
