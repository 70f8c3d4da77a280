//! From floats to indices, in ways that vectorise, as `as` does not.

/// Floors `value` and brings it into `0..=most`. NaN gives 0.
#[inline(always)]
pub(crate) fn clamp_to_whole(value: f32, most: f32) -> f32 {
    let raised = if value > 0.0 { value.floor() } else { 0.0 };
    if raised < most { raised } else { most }
}

/// For a whole number below 2²³, which adding 2²³ leaves in the low bits.
#[inline(always)]
pub(crate) fn to_index(whole: f32) -> u32 {
    (whole + 8_388_608.0).to_bits() & 0x7F_FFFF
}
