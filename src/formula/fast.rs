//! f32 functions with no calls or branches, so that loops over them vectorise.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E, PI, TAU};

/// Evaluates a polynomial whose coefficients run from the highest power down.
#[inline(always)]
fn polynomial<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    let mut sum = coefficients[0];
    for coefficient in &coefficients[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

#[inline(always)]
pub(crate) fn pick(condition: bool, yes: f32, no: f32) -> f32 {
    if condition { yes } else { no }
}

#[inline(always)]
pub(crate) fn saturate(x: f32) -> f32 {
    let x = pick(x > 0.0, x, 0.0);
    pick(x < 1.0, x, 1.0)
}

#[inline(always)]
fn sine_of_turns(turns: f32) -> f32 {
    let turns = turns - turns.round_ties_even();
    let size = turns.abs();
    let x = pick(size > 0.25, 0.5 - size, size).copysign(turns) * TAU;
    let terms = [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    x * polynomial(x * x, terms)
}

#[inline(always)]
pub(crate) fn sin(x: f32) -> f32 {
    sine_of_turns(x * (1.0 / TAU))
}

#[inline(always)]
pub(crate) fn cos(x: f32) -> f32 {
    sine_of_turns(x * (1.0 / TAU) + 0.25)
}

#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    let power = (x * LOG2_E).clamp(-127.0, 128.0);
    let whole = power.round_ties_even();
    // Adding 2²³ leaves a whole number in the low bits, from where it shifts into the exponent.
    let scale = f32::from_bits((whole + (8_388_608.0 + 127.0)).to_bits() << 23);
    let terms = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    scale * polynomial((power - whole) * LN_2, terms)
}

#[inline(always)]
pub(crate) fn log(x: f32) -> f32 {
    const HALF_ROOT_TWO: u32 = 0x3F35_04F3;
    let exponent = x.to_bits().wrapping_sub(HALF_ROOT_TWO) as i32 >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let series = 2.0 * s * polynomial(s * s, [1.0 / 9.0, 1.0 / 7.0, 0.2, 1.0 / 3.0, 1.0]);
    pick(x > 0.0, series + exponent as f32 * LN_2, 0.0)
}

#[inline(always)]
pub(super) fn pow(base: f32, power: f32) -> f32 {
    let size = pick(power == 2.0, base * base, exp(log(base.abs()) * power));
    let odd = (power * 0.5).floor() != power * 0.5;
    let of_negative = pick(power.floor() == power, pick(odd, -size, size), 0.0);
    let of_zero = pick(power == 0.0, 1.0, 0.0);
    pick(base > 0.0, size, pick(base < 0.0, of_negative, of_zero))
}

#[inline(always)]
pub(super) fn atan2(y: f32, x: f32) -> f32 {
    let steep = y.abs() > x.abs();
    let (small, large) = (pick(steep, x, y).abs(), pick(steep, y, x).abs());
    let ratio = pick(large > 0.0, small / large, 0.0);
    // Halving the angle brings it to where the series converges quickly.
    let half = ratio / (1.0 + (1.0 + ratio * ratio).sqrt());
    let terms = [1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 0.2, -1.0 / 3.0, 1.0];
    let angle = 2.0 * half * polynomial(half * half, terms);
    let angle = pick(steep, FRAC_PI_2 - angle, angle);
    let angle = pick(x < 0.0, PI - angle, angle);
    pick(y < 0.0, -angle, angle)
}

#[inline(always)]
pub(super) fn asin(x: f32) -> f32 {
    let x = x.clamp(-1.0, 1.0);
    atan2(x, ((1.0 - x) * (1.0 + x)).sqrt())
}

#[inline(always)]
pub(crate) fn modulo(a: f32, b: f32) -> f32 {
    let rest = a - (a / b).floor() * b;
    // The quotient may have been rounded across a whole number.
    let rest = pick(rest * b < 0.0, rest + b, rest);
    pick(rest.abs() < b.abs(), rest, 0.0)
}

/// Value noise, written once for both widths of float.
macro_rules! value_noise {
    ($module:ident, $float:ty, $lattice:ident) => {
        pub(super) mod $module {
            use crate::formula::random::{unit, $lattice};

            #[inline(always)]
            fn blend(x: $float, low: $float, high: $float) -> $float {
                let t = x - x.floor();
                low + (high - low) * (t * t * (3.0 - 2.0 * t))
            }

            #[inline(always)]
            pub(crate) fn line(seed: u32, x: $float) -> $float {
                let low = unit($lattice(seed, x.floor())) as $float;
                let high = unit($lattice(seed, x.floor() + 1.0)) as $float;
                blend(x, low, high) * 2.0 - 1.0
            }

            #[inline(always)]
            fn plane(seed: u32, x: $float, y: $float) -> $float {
                let (low, high) = ($lattice(seed, y.floor()), $lattice(seed, y.floor() + 1.0));
                blend(y, line(low, x), line(high, x))
            }

            #[inline(always)]
            pub(crate) fn volume(x: $float, y: $float, z: $float) -> $float {
                let (low, high) = ($lattice(0, z.floor()), $lattice(0, z.floor() + 1.0));
                blend(z, plane(low, x, y), plane(high, x, y))
            }
        }
    };
}

value_noise!(noise, f32, lattice);
value_noise!(wide_noise, f64, wide_lattice);
