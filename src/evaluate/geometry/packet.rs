use super::wide::{WIDTH, Wide, Wide2, Wide3};
use crate::evaluate::blocks::Block;
use crate::formula::op::{LANES, Lanes};

/// Up to eight of a block's primitives.
pub(super) struct Packet<'a> {
    pub block: &'a Block<'a>,
    pub len: usize,
    lanes: [u16; WIDTH],
    is_unbroken: bool,
}

impl<'a> Packet<'a> {
    /// The first `len` of `lanes` count, and rise.
    #[inline(always)]
    pub(super) fn new(block: &'a Block<'a>, lanes: [u16; WIDTH], len: usize) -> Packet<'a> {
        let is_unbroken = len == WIDTH && usize::from(lanes[WIDTH - 1] - lanes[0]) == WIDTH - 1;
        Packet { block, len, lanes, is_unbroken }
    }

    /// The eight from `first`, which is a multiple of eight.
    #[inline(always)]
    pub(super) fn starting(block: &'a Block<'a>, first: usize) -> Packet<'a> {
        Packet { block, len: WIDTH.min(block.len - first), lanes: [first as u16; WIDTH], is_unbroken: true }
    }

    #[inline(always)]
    pub(super) fn load(&self, lanes: Lanes) -> Wide {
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
    pub(super) fn number(&self, field: usize) -> Wide {
        self.load(self.block.fields[field])
    }

    #[inline(always)]
    pub(super) fn pair(&self, field: usize) -> Wide2 {
        Wide2 { x: self.number(field), y: self.number(field + 1) }
    }

    #[inline(always)]
    pub(super) fn vector(&self, field: usize) -> Wide3 {
        Wide3 { x: self.number(field), y: self.number(field + 1), z: self.number(field + 2) }
    }

    /// With the instance's opacity.
    #[inline(always)]
    pub(super) fn alpha(&self, field: usize) -> Wide {
        self.number(field).saturate() * self.load(self.block.opacity)
    }
}
