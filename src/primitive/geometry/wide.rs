//! Eight numbers, or vectors, that are worked on as one. They are plain arrays, which the compiler turns into whatever
//! vector instructions the calling function may use, so everything here must be inlined.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use glam::Vec3;

use crate::formula::fast::{self, pick};

pub(crate) const WIDTH: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Wide(pub [f32; WIDTH]);

/// All bits set where a test holds.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Mask(pub [u32; WIDTH]);

macro_rules! lanes {
    ($kind:ident, |$lane:ident| $value:expr) => {{
        let mut out = $kind([Default::default(); WIDTH]);
        for $lane in 0..WIDTH {
            out.0[$lane] = $value;
        }
        out
    }};
}

macro_rules! functions {
    ($($name:ident($x:ident) => $value:expr;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name(self) -> Wide {
            lanes!(Wide, |lane| {
                let $x = self.0[lane];
                $value
            })
        }
    )*};
}

impl From<f32> for Wide {
    #[inline(always)]
    fn from(value: f32) -> Wide {
        Wide([value; WIDTH])
    }
}

impl Wide {
    pub(crate) const ZERO: Wide = Wide([0.0; WIDTH]);
    pub(crate) const ONE: Wide = Wide([1.0; WIDTH]);

    functions! {
        abs(x) => x.abs();
        floor(x) => x.floor();
        sqrt(x) => x.sqrt();
        saturate(x) => fast::saturate(x);
        sin(x) => fast::sin(x);
        cos(x) => fast::cos(x);
        exp(x) => fast::exp(x);
        log(x) => fast::log(x);
    }

    #[inline(always)]
    pub(crate) fn max(self, other: impl Into<Wide>) -> Wide {
        let other = other.into();
        lanes!(Wide, |lane| pick(self.0[lane] > other.0[lane], self.0[lane], other.0[lane]))
    }

    #[inline(always)]
    pub(crate) fn modulo(self, divisor: f32) -> Wide {
        lanes!(Wide, |lane| fast::modulo(self.0[lane], divisor))
    }

    #[inline(always)]
    pub(crate) fn mix(self, other: Wide, t: Wide) -> Wide {
        self + (other - self) * t
    }

    #[inline(always)]
    pub(crate) fn below(self, other: impl Into<Wide>) -> Mask {
        let other = other.into();
        lanes!(Mask, |lane| if self.0[lane] < other.0[lane] { u32::MAX } else { 0 })
    }

    #[inline(always)]
    pub(crate) fn above(self, other: impl Into<Wide>) -> Mask {
        other.into().below(self)
    }

    #[inline(always)]
    pub(crate) fn is_finite(self) -> Mask {
        self.abs().below(f32::INFINITY)
    }
}

impl Mask {
    #[inline(always)]
    pub(crate) fn pick(self, yes: impl Into<Wide>, no: impl Into<Wide>) -> Wide {
        let (yes, no) = (yes.into(), no.into());
        lanes!(Wide, |lane| pick(self.0[lane] != 0, yes.0[lane], no.0[lane]))
    }

    #[inline(always)]
    pub(crate) fn at(&self, lane: usize) -> bool {
        self.0[lane] != 0
    }
}

macro_rules! operators {
    ($kind:ident: $($trait:ident $name:ident),*) => {$(
        impl<T: Into<$kind>> $trait<T> for $kind {
            type Output = $kind;

            #[inline(always)]
            fn $name(self, other: T) -> $kind {
                let other: $kind = other.into();
                lanes!($kind, |lane| $trait::$name(self.0[lane], other.0[lane]))
            }
        }
    )*};
}

operators!(Wide: Add add, Sub sub, Mul mul, Div div);
operators!(Mask: BitAnd bitand, BitOr bitor);

impl Neg for Wide {
    type Output = Wide;

    #[inline(always)]
    fn neg(self) -> Wide {
        lanes!(Wide, |lane| -self.0[lane])
    }
}

impl Not for Mask {
    type Output = Mask;

    #[inline(always)]
    fn not(self) -> Mask {
        lanes!(Mask, |lane| !self.0[lane])
    }
}

/// Makes a type of vector whose parts are [`Wide`].
macro_rules! vector {
    ($name:ident { $first:ident $($rest:ident)* }) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name { pub $first: Wide, $(pub $rest: Wide),* }

        impl $name {
            #[inline(always)]
            pub(crate) fn dot(self, other: $name) -> Wide {
                self.$first * other.$first $(+ self.$rest * other.$rest)*
            }

            #[inline(always)]
            pub(crate) fn normalize_or(self, otherwise: $name) -> $name {
                let scale = Wide::ONE / self.dot(self).sqrt();
                let (unit, is_usable) = (self * scale, scale.is_finite() & scale.above(0.0));
                unit.only_if(is_usable, otherwise)
            }

            #[inline(always)]
            pub(crate) fn only_if(self, test: Mask, otherwise: $name) -> $name {
                $name { $first: test.pick(self.$first, otherwise.$first), $($rest: test.pick(self.$rest, otherwise.$rest)),* }
            }
        }

        impl Add for $name {
            type Output = $name;

            #[inline(always)]
            fn add(self, other: $name) -> $name {
                $name { $first: self.$first + other.$first, $($rest: self.$rest + other.$rest),* }
            }
        }

        impl Sub for $name {
            type Output = $name;

            #[inline(always)]
            fn sub(self, other: $name) -> $name {
                $name { $first: self.$first - other.$first, $($rest: self.$rest - other.$rest),* }
            }
        }

        impl<T: Into<Wide>> Mul<T> for $name {
            type Output = $name;

            #[inline(always)]
            fn mul(self, factor: T) -> $name {
                let factor: Wide = factor.into();
                $name { $first: self.$first * factor, $($rest: self.$rest * factor),* }
            }
        }
    };
}

vector!(Wide2 { x y });
vector!(Wide3 { x y z });

impl Wide2 {
    /// A quarter turn anticlockwise.
    #[inline(always)]
    pub(crate) fn perp(self) -> Wide2 {
        Wide2 { x: -self.y, y: self.x }
    }
}

impl From<Vec3> for Wide3 {
    #[inline(always)]
    fn from(v: Vec3) -> Wide3 {
        Wide3 { x: v.x.into(), y: v.y.into(), z: v.z.into() }
    }
}

impl Wide3 {
    #[inline(always)]
    pub(crate) fn cross(self, other: Wide3) -> Wide3 {
        Wide3 {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub(crate) fn mix(self, other: Wide3, t: Wide) -> Wide3 {
        self + (other - self) * t
    }
}
