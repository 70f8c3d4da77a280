//! The table of operations. Each row gives one meaning three ways: in f64, for plain values and
//! what is worked out once a frame; in f32, for columns; and in WGSL.

use super::fast::{self, noise, pick, saturate, wide_noise};
use super::random::{lattice, unit, wide_lattice};

/// How many values a column holds. A dozen or two columns of this length fit the first-level cache.
pub(crate) const LANES: usize = 512;

/// An operand of a column operation.
#[derive(Clone, Copy)]
pub(crate) enum Lanes<'a> {
    Same(f32),
    Each(&'a [f32; LANES]),
}

impl Lanes<'_> {
    #[inline(always)]
    pub(crate) fn at(self, lane: usize) -> f32 {
        match self {
            Lanes::Same(value) => value,
            Lanes::Each(column) => column[lane % LANES],
        }
    }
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
    ($($name:ident($($arg:ident),+) cost $cost:literal => $exact:expr, $fast:expr, $wgsl:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op { $($name),* }

        impl Op {
            pub(crate) fn arity(self) -> usize {
                match self { $(Op::$name => [$(stringify!($arg)),+].len()),* }
            }

            /// Roughly, in operations.
            pub(crate) fn cost(self) -> usize {
                match self { $(Op::$name => $cost),* }
            }

            #[inline]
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

            /// [`exact`](Self::exact), for several sets of operands.
            #[inline(always)]
            pub(super) fn exact_each<const N: usize>(self, out: &mut [f64; N], args: [&[f64; N]; 3]) {
                match self {
                    $(Op::$name => for lane in 0..N {
                        let [$($arg),+, ..] = args.map(|arg| arg[lane]);
                        out[lane] = $exact;
                    })*
                }
            }

            /// An expression, given one for each operand.
            #[cfg(gpu)]
            pub(super) fn wgsl(self, args: &[String; 3]) -> String {
                match self { $(Op::$name => { let [$($arg),+, ..] = args; format!($wgsl, $($arg = $arg),+) })* }
            }
        }
    };
}

operations! {
    Add(a, b) cost 1 => a + b, a + b, "{a} + {b}";
    Sub(a, b) cost 1 => a - b, a - b, "{a} - {b}";
    Mul(a, b) cost 1 => a * b, a * b, "{a} * {b}";
    MulAdd(a, b, c) cost 1 => a * b + c, a * b + c, "{a} * {b} + {c}";
    Div(a, b) cost 2 => if b == 0.0 { 0.0 } else { a / b }, pick(b == 0.0, 0.0, a / b), "divide({a}, {b})";
    Mod(a, b) cost 6 => modulo(a, b), fast::modulo(a, b), "modulo({a}, {b})";
    Pow(a, b) cost 32 => power(a, b), fast::pow(a, b), "power({a}, {b})";
    Min(a, b) cost 1 => if b < a { b } else { a }, pick(b < a, b, a), "min({a}, {b})";
    Max(a, b) cost 1 => if b > a { b } else { a }, pick(b > a, b, a), "max({a}, {b})";
    Atan2(a, b) cost 24 => (a + 0.0).atan2(b + 0.0), fast::atan2(a, b), "bearing({a}, {b})";
    Below(a, b) cost 1 => f64::from(a < b), pick(a < b, 1.0, 0.0), "f32({a} < {b})";
    Equal(a, b) cost 1 => f64::from(a == b), pick(a == b, 1.0, 0.0), "f32({a} == {b})";
    Select(a, b, c) cost 1 => if a != 0.0 { b } else { c }, pick(a != 0.0, b, c), "select({c}, {b}, {a} != 0.0)";
    Neg(a) cost 1 => -a, -a, "-{a}";
    Abs(a) cost 1 => a.abs(), a.abs(), "abs({a})";
    Floor(a) cost 1 => a.floor(), a.floor(), "floor({a})";
    Ceil(a) cost 1 => a.ceil(), a.ceil(), "ceil({a})";
    Round(a) cost 3 => a.round(), a.round(), "nearest({a})";
    Sign(a) cost 2 => f64::from(a > 0.0) - f64::from(a < 0.0), pick(a > 0.0, 1.0, pick(a < 0.0, -1.0, 0.0)), "sign({a})";
    Saturate(a) cost 1 => a.clamp(0.0, 1.0), saturate(a), "saturate({a})";
    Ease(a) cost 3 => ease(a.clamp(0.0, 1.0)), { let t = saturate(a); t * t * (3.0 - 2.0 * t) }, "ease(saturate({a}))";
    Sqrt(a) cost 3 => a.max(0.0).sqrt(), pick(a > 0.0, a, 0.0).sqrt(), "sqrt(max({a}, 0.0))";
    Exp(a) cost 10 => a.exp(), fast::exp(a), "exp({a})";
    Log(a) cost 12 => if a > 0.0 { a.ln() } else { 0.0 }, fast::log(a), "select(0.0, log({a}), {a} > 0.0)";
    Sin(a) cost 8 => a.sin(), fast::sin(a), "sin(one_turn({a}))";
    Cos(a) cost 8 => a.cos(), fast::cos(a), "cos(one_turn({a}))";
    Tan(a) cost 18 => a.tan(), fast::sin(a) / fast::cos(a), "tan(one_turn({a}))";
    Asin(a) cost 28 => a.clamp(-1.0, 1.0).asin(), fast::asin(a), "arcsine({a})";
    Acos(a) cost 28 => a.clamp(-1.0, 1.0).acos(), std::f32::consts::FRAC_PI_2 - fast::asin(a), "PI / 2.0 - arcsine({a})";
    Atan(a) cost 24 => a.atan(), fast::atan2(a, 1.0), "atan({a})";
    Hash(a) cost 6 => unit(wide_lattice(0, a.floor())).into(), unit(lattice(0, a.floor())), "unit(lattice(0u, floor({a})))";
    Noise1(a) cost 14 => wide_noise::line(0, a), noise::line(0, a), "noise_line(0u, {a})";
    Noise3(a, b, c) cost 72 => wide_noise::volume(a, b, c), noise::volume(a, b, c), "noise_volume({a}, {b}, {c})";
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
