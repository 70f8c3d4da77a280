//! A primitive as tools see it, under the names that scripts use.

use serde::Serialize;

use crate::frame::{Draw, Frame};
use crate::primitive::field::{ALPHA, COLOR, FRAME, GLOW, SOFT};
use crate::primitive::{Blend, Corner, Primitive, Shape, mesh};

/// One primitive from [`Frame::evaluate`], in the scripts' space, with defaults filled in.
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
    /// How it joins the image.
    pub blend: Blend,
    /// sRGB.
    pub color: [f32; 3],
    /// With the instance's opacity applied.
    pub alpha: f32,
    /// Its texture's path, or `"<function>"`.
    pub texture: Option<&'a str>,
    /// A mesh's model: its path, or `"<made>"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<&'a str>,
    /// How far a mesh reaches from its position, in metres; 0 for the others.
    #[serde(skip)]
    pub reach: f32,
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
    /// What its linear colour is multiplied by, if the script says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glow: Option<f32>,
    /// Its columns and rows, if it has segments. Its colour, alpha and glow are then those of its most opaque corner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segments: Option<[u32; 2]>,
    /// The points of a ribbon, or the corners of a grid, row by row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<[f32; 3]>,
}

impl<'a> Drawn<'a> {
    pub(super) fn new(
        frame: &'a Frame,
        draw: &'a Draw,
        primitive: &Primitive,
        corners: &[Corner],
        index: Option<u32>,
    ) -> Drawn<'a> {
        let Primitive { style, fields, .. } = primitive;
        let texture = draw.source.texture(style);
        Drawn {
            shape: primitive.shape(),
            effect: &draw.source.effect,
            emitter: frame.emitter(draw),
            index: frame.emitter(draw).and(index),
            space: if style.screen { "screen" } else { "world" },
            blend: style.blend,
            color: primitive.vec3(COLOR).into(),
            alpha: fields[ALPHA],
            texture: texture.map(|texture| texture.path()).or(style.procedural.and(Some("<function>"))),
            model: draw.source.model(style).map(|model| &*model.name),
            reach: draw.source.model(style).map_or(0.0, |model| mesh::reach(primitive, model)),
            frame: texture.map_or(0, |texture| texture.sheet.index(fields[FRAME])),
            depth_test: style.depth_test,
            lit: style.lit,
            fog: style.fog,
            soft: fields[SOFT],
            glow: style.has(GLOW).then_some(fields[GLOW]),
            segments: style.segments.map(|segments| [segments.columns, segments.rows]),
            points: corners.iter().map(|corner| corner.pos.into()).collect(),
        }
    }
}
