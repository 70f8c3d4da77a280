use super::columns::PrimitiveColumns;
use super::wide::{WIDTH, Wide, Wide2, Wide3};
use crate::formula::op::{LANES, Lanes};

/// Up to eight of a block's primitives.
pub(crate) struct Packet<'a> {
    pub columns: &'a PrimitiveColumns<'a>,
    pub len: usize,
    lanes: [u16; WIDTH],
    is_unbroken: bool,
}

impl<'a> Packet<'a> {
    /// The first `len` of `lanes` count, and rise.
    #[inline(always)]
    pub(crate) fn new(columns: &'a PrimitiveColumns<'a>, lanes: [u16; WIDTH], len: usize) -> Packet<'a> {
        let is_unbroken = len == WIDTH && usize::from(lanes[WIDTH - 1] - lanes[0]) == WIDTH - 1;
        Packet { columns, len, lanes, is_unbroken }
    }

    /// The eight from `first`, which is a multiple of eight.
    #[inline(always)]
    pub(crate) fn starting(columns: &'a PrimitiveColumns<'a>, first: usize) -> Packet<'a> {
        Packet { columns, len: WIDTH.min(columns.len - first), lanes: [first as u16; WIDTH], is_unbroken: true }
    }

    #[inline(always)]
    pub(crate) fn load(&self, lanes: Lanes) -> Wide {
        let mut out = Wide::ZERO;
        match lanes {
            Lanes::Same(value) => out = value.into(),
            Lanes::Each(column) if self.is_unbroken => {
                out.0.copy_from_slice(&column[usize::from(self.lanes[0]).min(LANES - WIDTH)..][..WIDTH]);
            }
            Lanes::Each(column) => {
                for lane in 0..WIDTH {
                    out.0[lane] = column[usize::from(self.lanes[lane]) % LANES];
                }
            }
        }
        out
    }

    #[inline(always)]
    pub(crate) fn number(&self, field: usize) -> Wide {
        self.load(self.columns.fields[field])
    }

    #[inline(always)]
    pub(crate) fn pair(&self, field: usize) -> Wide2 {
        Wide2 { x: self.number(field), y: self.number(field + 1) }
    }

    #[inline(always)]
    pub(crate) fn vector(&self, field: usize) -> Wide3 {
        Wide3 { x: self.number(field), y: self.number(field + 1), z: self.number(field + 2) }
    }

    /// With the instance's opacity.
    #[inline(always)]
    pub(crate) fn alpha(&self, field: usize) -> Wide {
        self.number(field).saturate() * self.load(self.columns.opacity)
    }
}
