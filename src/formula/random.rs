//! The integer hashes behind `random`, `hash` and `noise`. `plan/wgsl/maths.wgsl` has their twins,
//! which must agree bit for bit.

const GOLDEN: u32 = 0x9E37_79B9;
const KEY_STRIDE: u32 = 0x632B_E5AB;

/// Keys travel as f32 literals, which hold whole numbers up to this exactly.
pub(crate) const KEY_MASK: u32 = (1 << 24) - 1;
/// The draw that picks a particle's life from its range.
pub(crate) const LIFE_KEY: u32 = KEY_MASK;

/// MurmurHash3's finaliser.
#[inline(always)]
pub(crate) fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x85EB_CA6B);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xC2B2_AE35);
    bits ^ (bits >> 16)
}

#[inline(always)]
pub(crate) fn combine(seed: u32, value: u32) -> u32 {
    scramble(seed.wrapping_add(value.wrapping_mul(GOLDEN)))
}

/// The top 24 bits as a number in 0..1.
#[inline(always)]
pub(crate) fn unit(bits: u32) -> f32 {
    (bits >> 8) as i32 as f32 / 16_777_216.0
}

/// One particle's value for the call that `key` stands for. `identity` is `combine(seed, index)`.
#[inline(always)]
pub(crate) fn draw(identity: u32, key: u32) -> f32 {
    unit(scramble(identity.wrapping_add(key.wrapping_mul(KEY_STRIDE))))
}

/// Hashes a whole number by its f32 bits, since a conversion to integers would not vectorise.
#[inline(always)]
pub(crate) fn lattice(seed: u32, whole: f32) -> u32 {
    let bits = if whole == 0.0 { 0 } else { whole.to_bits() };
    scramble(seed.wrapping_add(bits) ^ GOLDEN)
}

/// As [`lattice`] wherever f32 can hold the number, and still distinct beyond that.
pub(crate) fn wide_lattice(seed: u32, whole: f64) -> u32 {
    let near = whole as f32;
    let rest = (whole - f64::from(near)) as i32 as u32;
    lattice(seed.wrapping_add(rest.wrapping_mul(KEY_STRIDE)), near)
}

/// A seed for `name`, the same on every platform and in every release.
pub(crate) fn derive(seed: u64, name: &[u8]) -> u64 {
    let mix = |state: u64, value: u64| {
        let state = (state ^ value).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        state ^ (state >> 31)
    };
    name.iter().fold(mix(0, seed), |state, &byte| mix(state, byte.into()))
}
