//! The table of operations. Each row gives one meaning three ways: in f64, for plain values and
//! what is worked out once a frame; in f32, for columns; and in WGSL.

use super::kernels::{self, noise, pick, saturate, wide_noise};
use super::random::{lattice, unit, wide_lattice};

/// An operand of a column operation.
#[derive(Clone, Copy)]
pub(super) enum Lanes<'a> {
    Same(f32),
    Each(&'a [f32]),
}

/// Expands to one loop for each mix of scalar and column operands.
macro_rules! each_lane {
    ($out:ident, $body:expr, [], [$($column:ident)*]) => {{
        $(let $column = &$column[..$out.len()];)*
        // With `enumerate`, a bounds check survives and the last lanes are not vectorised.
        for lane in 0..$out.len() {
            $(let $column = $column[lane];)*
            $out[lane] = $body;
        }
    }};
    ($out:ident, $body:expr, [$next:ident $($rest:ident)*], [$($column:ident)*]) => {
        match $next {
            Lanes::Same($next) => each_lane!($out, $body, [$($rest)*], [$($column)*]),
            Lanes::Each($next) => each_lane!($out, $body, [$($rest)*], [$($column)* $next]),
        }
    };
}

macro_rules! operations {
    ($($name:ident($($arg:ident),+) => $exact:expr, $fast:expr, $wgsl:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op { $($name),* }

        impl Op {
            pub(crate) fn arity(self) -> usize {
                match self { $(Op::$name => [$(stringify!($arg)),+].len()),* }
            }

            pub(crate) fn exact(self, args: [f64; 3]) -> f64 {
                match self { $(Op::$name => { let [$($arg),+, ..] = args; $exact })* }
            }

            #[inline(always)]
            pub(super) fn columns(self, out: &mut [f32], args: [Lanes; 3]) {
                match self {
                    $(Op::$name => {
                        let [$($arg),+, ..] = args;
                        each_lane!(out, $fast, [$($arg)+], [])
                    })*
                }
            }

            /// An expression in which `A`, `B` and `C` stand for the operands.
            #[cfg(feature = "render")]
            pub(super) fn wgsl(self) -> &'static str {
                match self { $(Op::$name => $wgsl),* }
            }
        }
    };
}

operations! {
    Add(a, b) => a + b, a + b, "A + B";
    Sub(a, b) => a - b, a - b, "A - B";
    Mul(a, b) => a * b, a * b, "A * B";
    MulAdd(a, b, c) => a * b + c, a * b + c, "A * B + C";
    Div(a, b) => if b == 0.0 { 0.0 } else { a / b }, pick(b == 0.0, 0.0, a / b), "divide(A, B)";
    Mod(a, b) => modulo(a, b), kernels::modulo(a, b), "modulo(A, B)";
    Pow(a, b) => power(a, b), kernels::pow(a, b), "power(A, B)";
    Min(a, b) => if b < a { b } else { a }, pick(b < a, b, a), "min(A, B)";
    Max(a, b) => if b > a { b } else { a }, pick(b > a, b, a), "max(A, B)";
    Atan2(a, b) => (a + 0.0).atan2(b + 0.0), kernels::atan2(a, b), "bearing(A, B)";
    Below(a, b) => f64::from(a < b), pick(a < b, 1.0, 0.0), "f32(A < B)";
    Select(a, b, c) => if a != 0.0 { b } else { c }, pick(a != 0.0, b, c), "select(C, B, A != 0.0)";
    Neg(a) => -a, -a, "-A";
    Abs(a) => a.abs(), a.abs(), "abs(A)";
    Floor(a) => a.floor(), a.floor(), "floor(A)";
    Ceil(a) => a.ceil(), a.ceil(), "ceil(A)";
    Round(a) => a.round(), a.round(), "nearest(A)";
    Sign(a) => f64::from(a > 0.0) - f64::from(a < 0.0), pick(a > 0.0, 1.0, pick(a < 0.0, -1.0, 0.0)), "sign(A)";
    Saturate(a) => a.clamp(0.0, 1.0), saturate(a), "saturate(A)";
    Ease(a) => ease(a.clamp(0.0, 1.0)), { let t = saturate(a); t * t * (3.0 - 2.0 * t) }, "ease(saturate(A))";
    Sqrt(a) => a.max(0.0).sqrt(), pick(a > 0.0, a, 0.0).sqrt(), "sqrt(max(A, 0.0))";
    Exp(a) => a.exp(), kernels::exp(a), "exp(A)";
    Log(a) => if a > 0.0 { a.ln() } else { 0.0 }, kernels::log(a), "select(0.0, log(A), A > 0.0)";
    Sin(a) => a.sin(), kernels::sin(a), "sin(one_turn(A))";
    Cos(a) => a.cos(), kernels::cos(a), "cos(one_turn(A))";
    Tan(a) => a.tan(), kernels::sin(a) / kernels::cos(a), "tan(one_turn(A))";
    Asin(a) => a.clamp(-1.0, 1.0).asin(), kernels::asin(a), "arcsine(A)";
    Acos(a) => a.clamp(-1.0, 1.0).acos(), std::f32::consts::FRAC_PI_2 - kernels::asin(a), "PI / 2.0 - arcsine(A)";
    Atan(a) => a.atan(), kernels::atan2(a, 1.0), "atan(A)";
    Hash(a) => unit(wide_lattice(0, a.floor())).into(), unit(lattice(0, a.floor())), "unit(lattice(0u, floor(A)))";
    Noise1(a) => wide_noise::line(0, a), noise::line(0, a), "noise_line(0u, A)";
    Noise3(a, b, c) => wide_noise::volume(a, b, c), noise::volume(a, b, c), "noise_volume(A, B, C)";
}

pub(crate) fn ease(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}

fn modulo(a: f64, b: f64) -> f64 {
    if b == 0.0 { 0.0 } else { a - (a / b).floor() * b }
}

fn power(base: f64, power: f64) -> f64 {
    let out_of_domain = (base < 0.0 && power.fract() != 0.0) || (base == 0.0 && power < 0.0);
    if out_of_domain { 0.0 } else { base.powf(power) }
}
