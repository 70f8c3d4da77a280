//! A primitive as tools see it, under the names that scripts use.

use serde::Serialize;

use crate::frame::{Draw, Frame};
use crate::primitive::field::*;
use crate::primitive::{self, Blend, Kind, Primitive};

/// One line, quad or fill from [`Frame::evaluate`], in the scripts' space, with defaults filled in.
///
/// It serialises to the form that `mizzle dump` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Drawn<'a> {
    /// Its kind and its own fields.
    #[serde(flatten)]
    pub shape: Shape,
    /// The effect that drew it.
    pub effect: &'a str,
    /// `None` if it was drawn directly.
    pub emitter: Option<&'a str>,
    /// Its particle's `p.index`.
    pub index: Option<u32>,
    /// `"world"` or `"screen"`.
    pub space: &'static str,
    /// How it joins the picture.
    pub blend: Blend,
    /// sRGB.
    pub color: [f32; 3],
    /// With the instance's opacity applied.
    pub alpha: f32,
    /// Its texture's path.
    pub texture: Option<&'a str>,
    /// The frame of a sheet, floored and wrapped.
    pub frame: u32,
    /// Whether the scenery hides it.
    pub depth_test: bool,
    /// Whether the ambient light tints it.
    pub lit: bool,
    /// Whether the fog reaches it.
    pub fog: bool,
    /// Metres over which it fades into the scenery.
    pub soft: f32,
}

/// The fields that belong to one kind of primitive. The script reference describes each.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the scripts' own")]
pub enum Shape {
    /// It has either `width` or `pixels`.
    #[non_exhaustive]
    Line {
        from: [f32; 3],
        to: [f32; 3],
        #[serde(skip_serializing_if = "Option::is_none")]
        width: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pixels: Option<f32>,
        width_to: f32,
        color_to: [f32; 3],
        alpha_to: f32,
        before: Option<[f32; 3]>,
        after: Option<[f32; 3]>,
    },
    #[non_exhaustive]
    Quad {
        pos: [f32; 3],
        size: [f32; 2],
        rotation: f32,
        facing: Facing,
        up: Option<[f32; 3]>,
        pivot: [f32; 2],
        uv: [[f32; 2]; 2],
    },
    #[non_exhaustive]
    Fill { tile: Option<[f32; 2]>, offset: [f32; 2] },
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

impl<'a> Drawn<'a> {
    pub(super) fn new(frame: &'a Frame, draw: &'a Draw, primitive: &Primitive, index: Option<u32>) -> Drawn<'a> {
        let Primitive { style, fields } = primitive;
        let (vec2, vec3) = (|at| primitive.vec2(at).to_array(), |at| primitive.vec3(at).to_array());
        let shape = match style.kind {
            Kind::Line => Shape::Line {
                from: vec3(FROM),
                to: vec3(TO),
                width: (!style.pixels).then_some(fields[WIDTH]),
                pixels: style.pixels.then_some(fields[WIDTH]),
                width_to: fields[WIDTH_TO],
                color_to: vec3(COLOR_TO),
                alpha_to: fields[ALPHA_TO],
                before: style.has_before.then(|| vec3(BEFORE)),
                after: style.has_after.then(|| vec3(AFTER)),
            },
            Kind::Quad => Shape::Quad {
                pos: vec3(POS),
                size: vec2(SIZE),
                rotation: fields[ROTATION],
                facing: match style.facing {
                    primitive::Orientation::Camera => Facing::Camera,
                    primitive::Orientation::Upright => Facing::Upright,
                    primitive::Orientation::Ground => Facing::Ground,
                    primitive::Orientation::Normal => Facing::Normal(vec3(NORMAL)),
                },
                up: style.has_up.then(|| vec3(UP)),
                pivot: vec2(PIVOT),
                uv: [vec2(UV_MIN), vec2(UV_MAX)],
            },
            Kind::Fill => Shape::Fill { tile: style.tiled.then(|| vec2(TILE)), offset: vec2(OFFSET) },
        };
        let texture = draw.source.texture(style);
        Drawn {
            shape,
            effect: &draw.source.effect,
            emitter: frame.emitter(draw),
            index,
            space: if style.screen { "screen" } else { "world" },
            blend: style.blend,
            color: vec3(COLOR),
            alpha: fields[ALPHA],
            texture: texture.map(|texture| texture.path()),
            frame: texture.map_or(0, |texture| texture.sheet.index(fields[FRAME])),
            depth_test: style.depth_test,
            lit: style.lit,
            fog: style.fog,
            soft: fields[SOFT],
        }
    }
}
