//! A fill, with all that is needed to judge its light and to show it again.

use std::sync::Arc;

use glam::{Vec3, Vec4, Vec4Swizzles};

use crate::engine::controls::Handle;
use crate::evaluate::fill_sampler::{SPOTS_IN_ZONE, ZONES};
use crate::frame::{Content, DrawnBy, Frame, Source};
use crate::primitive::field::{ALPHA, COLOR, FRAME};
use crate::primitive::{Blend, Primitive};
use crate::srgb::to_linear;
use crate::trace::Trace;

/// In sRGB.
pub(crate) const MID_GREY: f32 = 0.5;

#[derive(Clone)]
pub(crate) struct Fill {
    pub owner: Handle,
    /// Its place in [`Frame::direct`], if it is there.
    pub at: Option<usize>,
    /// Its place among the draws when it was last asked for.
    pub place: usize,
    pub source: Arc<Source>,
    pub primitive: Primitive,
    pub procedural: Option<Arc<ProceduralFill>>,
}

/// Its texture function, as it was in one frame.
pub(crate) struct ProceduralFill {
    trace: Arc<Trace>,
    instance_data: Vec<f32>,
    maker: DrawnBy,
    /// The mean of each zone, premultiplied: in sRGB, and in linear light.
    means: [[Vec4; 2]; ZONES],
}

impl ProceduralFill {
    /// `colors` are from a `FillSampler`.
    pub(crate) fn new(trace: Arc<Trace>, instance_data: Vec<f32>, maker: DrawnBy, colors: &[Vec4]) -> ProceduralFill {
        let mut means = [[Vec4::ZERO; 2]; ZONES];
        for ([srgb, linear], spots) in means.iter_mut().zip(colors.chunks(SPOTS_IN_ZONE)) {
            for (color, share) in spots.iter().map(|spot| (spot.with_w(1.0), spot.w / SPOTS_IN_ZONE as f32)) {
                *srgb += color * share;
                // Within 0.002 of sRGB's curve, and far cheaper.
                *linear += color * (color * (color * 0.3053 + 0.6822) + 0.0125) * share;
            }
        }
        ProceduralFill { trace, instance_data, maker, means }
    }
}

impl Fill {
    pub(crate) fn with_source(self, source: &Arc<Source>) -> Fill {
        Fill { source: source.clone(), ..self }
    }

    pub(crate) fn rgba(&self) -> Vec4 {
        Vec4::from_slice(&self.primitive.fields[COLOR..=ALPHA]).clamp(Vec4::ZERO, Vec4::ONE)
    }

    pub(crate) fn with_rgba(mut self, rgba: Vec4) -> Fill {
        rgba.write_to_slice(&mut self.primitive.fields[COLOR..=ALPHA]);
        self
    }

    pub(crate) fn is_like(&self, other: &Fill) -> bool {
        self.owner == other.owner && self.primitive.style == other.primitive.style
    }

    /// Adds it to the frame's data, and returns what draws it.
    pub(crate) fn add_to(&self, frame: &mut Frame) -> Content {
        if let Some(procedural) = &self.procedural {
            let group = frame.add_procedural(
                &procedural.trace,
                &procedural.instance_data,
                [(procedural.maker, &self.primitive)],
            );
            return Content::Call { group, call: 0 };
        }
        let at = self.at.unwrap_or(frame.direct.len());
        frame.direct.resize(frame.direct.len().max(at + 1), self.primitive);
        frame.direct[at] = self.primitive;
        Content::Direct(at..at + 1)
    }

    /// What it gives each zone, premultiplied, in the space that the target blends in.
    fn light(&self, blends_linear: bool, ambient: Vec3) -> [Vec4; ZONES] {
        let to_target = |color: Vec3| if blends_linear { color.map(to_linear) } else { color };
        let Primitive { style, fields, .. } = &self.primitive;
        let (tint, alpha) = (self.rgba().xyz() * if style.lit { ambient } else { Vec3::ONE }, self.rgba().w);
        if let Some(procedural) = &self.procedural {
            let factor = to_target(tint).extend(1.0) * alpha;
            return procedural.means.map(|mean| mean[usize::from(blends_linear)] * factor);
        }
        let texel = self.source.texture(style).map_or(Vec4::ONE, |texture| texture.mean(fields[FRAME]));
        [to_target(tint * texel.xyz() / texel.w.max(1e-6)).extend(1.0) * (alpha * texel.w); ZONES]
    }
}

/// Of each zone of a mid-grey scene under `fills`.
pub(crate) fn luminance<'a>(fills: impl Iterator<Item = &'a Fill>, blends_linear: bool, ambient: Vec3) -> [f32; ZONES] {
    let mut scene = [Vec3::splat(if blends_linear { to_linear(MID_GREY) } else { MID_GREY }); ZONES];
    for fill in fills {
        for (zone, light) in scene.iter_mut().zip(fill.light(blends_linear, ambient)) {
            *zone = match fill.primitive.style.blend {
                Blend::Alpha => light.xyz() + *zone * (1.0 - light.w),
                Blend::Add => (light.xyz() + *zone).min(Vec3::ONE),
                Blend::Multiply => light.xyz() * *zone + *zone * (1.0 - light.w),
            };
        }
    }
    let of = |zone: Vec3| if blends_linear { zone } else { zone.map(to_linear) }.dot(Vec3::new(0.2126, 0.7152, 0.0722));
    if scene.iter().all(|zone| *zone == scene[0]) { [of(scene[0]); ZONES] } else { scene.map(of) }
}
