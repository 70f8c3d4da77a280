//! Blends a frame's layers over each assumed scene, and measures the result as WCAG 2.3.1 does.

use glam::{Vec3A, Vec4};

use super::counter::Level;
use crate::evaluate::coverage::probes::{PROBES, SCENES};
use crate::evaluate::coverage::{Layer, Light};
use crate::primitive::Blend;

const LUMINANCE: Vec3A = Vec3A::new(0.2126, 0.7152, 0.0722);
/// A red is saturated from this share of its three channels.
const SATURATED: f32 = 0.8;
/// A red flash is a change of 20 in (R − G − B) × 320. This makes that as large as 0.1 of luminance.
const RED_SCALE: f32 = 320.0 / 20.0 * 0.1;

/// For each probe, or one for all, and for each scene: the luminance, and the red.
pub(super) type Image = Vec<[[Level; 2]; SCENES.len()]>;

type Colors = [Vec3A; SCENES.len()];

/// Within 0.002 of sRGB's curve, and far cheaper.
fn to_linear(srgb: Vec3A) -> Vec3A {
    srgb * (srgb * (srgb * 0.3053 + 0.6822) + 0.0125)
}

pub(super) fn composite(layers: &[&Layer]) -> Image {
    let bare: Colors = std::array::from_fn(|scene| in_target(Vec3A::splat(SCENES[scene].grey), scene));
    let is_even = layers.iter().all(|layer| matches!(layer.light, Light::Even(_)));
    let mut probes = vec![bare; if is_even { 1 } else { PROBES }];
    for layer in layers {
        match &layer.light {
            Light::Even(color) => probes.iter_mut().for_each(|probe| blend(probe, layer, *color)),
            Light::AtProbes(hits) => {
                hits.iter().for_each(|&(at, color)| blend(&mut probes[usize::from(at)], layer, color))
            }
        }
    }
    probes.into_iter().map(|colors| std::array::from_fn(|scene| measure(colors[scene], scene))).collect()
}

#[inline(always)]
fn in_target(srgb: Vec3A, scene: usize) -> Vec3A {
    if SCENES[scene].blends_linear { to_linear(srgb) } else { srgb }
}

#[inline(always)]
fn blend(probe: &mut Colors, layer: &Layer, color: Vec4) {
    for (scene, under) in probe.iter_mut().enumerate().filter(|(scene, _)| layer.scene.is_none_or(|own| own == *scene))
    {
        let over = in_target(Vec3A::from_vec4(color), scene) * color.w;
        *under = match layer.blend {
            Blend::Alpha | Blend::Solid => over + *under * (1.0 - color.w),
            Blend::Add => over + *under,
            Blend::Multiply => *under * (over + (1.0 - color.w)),
        }
        .min(Vec3A::ONE);
    }
}

#[inline(always)]
fn measure(color: Vec3A, scene: usize) -> [Level; 2] {
    let light = if SCENES[scene].blends_linear { color } else { to_linear(color) };
    let red = Level {
        value: (light.x - light.y - light.z).max(0.0) * RED_SCALE,
        is_marked: light.x >= SATURATED * light.element_sum(),
    };
    [Level::plain(light.dot(LUMINANCE)), red]
}

pub(super) fn difference(a: &Image, b: &Image) -> f32 {
    let pairs = a.iter().cycle().zip(b.iter().cycle()).take(PROBES);
    pairs.flat_map(|(a, b)| a.as_flattened().iter().zip(b.as_flattened())).map(|(a, b)| (a.value - b.value).abs()).sum()
}
