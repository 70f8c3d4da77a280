//! The sRGB curve. `srgb.wgsl` has the same for shaders.

/// Below these the curve is a straight line, of this slope.
pub(crate) const SRGB_KNEE: f32 = 0.04045;
pub(crate) const LINEAR_KNEE: f32 = 0.003_130_8;
pub(crate) const SLOPE: f32 = 12.92;
/// Above them it is a power, with this offset.
pub(crate) const GAMMA: f32 = 2.4;
pub(crate) const OFFSET: f32 = 0.055;

pub(crate) fn to_linear(srgb: f32) -> f32 {
    if srgb <= SRGB_KNEE { srgb / SLOPE } else { ((srgb + OFFSET) / (1.0 + OFFSET)).powf(GAMMA) }
}

pub(crate) fn to_srgb(light: f32) -> f32 {
    if light <= LINEAR_KNEE { light * SLOPE } else { light.powf(GAMMA.recip()) * (1.0 + OFFSET) - OFFSET }
}
