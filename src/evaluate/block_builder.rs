//! Cuts spans of spawns into blocks, and tells kernels about the particles in each.

use multiversion::multiversion;

use super::tables::Tables;
use crate::formula::columns::Column;
use crate::formula::fast::pick;
use crate::formula::inputs::{POSE_SLOTS, TableRead, Varying};
use crate::formula::op::{LANES, Lanes};
use crate::formula::random::{KEY_MASK, LIFE_KEY, combine, draw};
use crate::frame::Span;

/// What every kernel may ask about the particles of a block.
#[repr(align(32))]
pub(crate) struct ParticleColumns {
    pub identity: [u32; LANES],
    pub age: Column,
    pub life: Column,
    /// Each one's index, or −1 if it is dead.
    pub living: Column,
    pub opacity: Column,
}

impl Default for ParticleColumns {
    fn default() -> Self {
        let blank = Column::default();
        ParticleColumns { identity: [0; LANES], age: blank, life: blank, living: blank, opacity: blank }
    }
}

#[derive(Default)]
pub(crate) struct BlockBuilder {
    /// The spans, or parts of spans, in the block.
    pub spans: Vec<Span>,
    pub len: usize,
    /// After [`describe`](Self::describe).
    pub particles: Box<ParticleColumns>,
}

impl BlockBuilder {
    pub(crate) fn each_block(&mut self, spans: &[Span], mut visit: impl FnMut(&mut BlockBuilder)) {
        for whole in spans {
            let mut taken = 0;
            while taken < whole.count {
                let part = whole.part(taken, (LANES - self.len) as u32);
                self.spans.push(part);
                taken += part.count;
                self.len += part.count as usize;
                if self.len == LANES {
                    self.flush(&mut visit);
                }
            }
        }
        if self.len > 0 {
            self.flush(&mut visit);
        }
    }

    fn flush(&mut self, visit: &mut impl FnMut(&mut BlockBuilder)) {
        visit(self);
        self.spans.clear();
        self.len = 0;
    }

    pub(crate) fn describe(&mut self) {
        line_up(&self.spans, &mut self.particles);
    }

    /// `attrs` is what the spans' attrs are counted in.
    pub(crate) fn fill(&self, own: Varying, attrs: &[f32], out: &mut [f32]) {
        fill(own, &self.spans, &self.particles, attrs, out);
    }

    pub(crate) fn read_table(&self, tables: &Tables, read_table: TableRead, knots: Lanes, out: &mut [f32]) {
        let mut start = 0;
        for span in &self.spans {
            let out = &mut out[start..][..span.count as usize];
            if let (TableRead::Column(column), Lanes::Same(0.0)) = (read_table, knots) {
                out.copy_from_slice(&tables.states[tables.state_of(span, column.into())..][..out.len()]);
            } else {
                for (place, out) in out.iter_mut().enumerate() {
                    *out = tables.read(read_table, span, place, knots.at(start + place));
                }
            }
            start += span.count as usize;
        }
    }
}

#[inline(always)]
fn index(span: &Span, place: i32) -> f32 {
    (span.index.wrapping_add(place as u32) & KEY_MASK) as i32 as f32
}

#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
fn line_up(builder: &[Span], particles: &mut ParticleColumns) {
    let ParticleColumns { identity, age, life, living, opacity } = particles;
    let mut start = 0;
    for span in builder {
        let lanes = start..start + span.count as usize;
        start = lanes.end;
        opacity.0[lanes.clone()].fill(span.opacity);
        let (identity, age) = (&mut identity[lanes.clone()], &mut age.0[lanes.clone()]);
        let (life, living) = (&mut life.0[lanes.clone()], &mut living.0[lanes]);
        for place in 0..identity.len() {
            identity[place] = combine(span.seed, span.index.wrapping_add(place as u32));
            age[place] = span.age - span.age_step * place as i32 as f32;
            age[place] = pick(age[place] > 0.0, age[place], 0.0);
            life[place] = span.life;
            if span.life_spread > 0.0 {
                life[place] += span.life_spread * draw(identity[place], LIFE_KEY);
            }
            living[place] = pick(age[place] < life[place], index(span, place as i32), -1.0);
        }
    }
}

/// Fills `out` with `value(span, place in the span)` for each particle of the block.
#[inline(always)]
fn gather(builder: &[Span], mut out: &mut [f32], value: impl Fn(&Span, i32) -> f32) {
    for span in builder {
        let (part, rest) = out.split_at_mut(span.count as usize);
        for (place, out) in (0..).zip(part) {
            *out = value(span, place);
        }
        out = rest;
    }
}

#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
fn fill(own: Varying, builder: &[Span], particles: &ParticleColumns, data: &[f32], out: &mut [f32]) {
    match own {
        Varying::Age => out.copy_from_slice(&particles.age.0[..out.len()]),
        Varying::Life => out.copy_from_slice(&particles.life.0[..out.len()]),
        Varying::Index => gather(builder, out, index),
        Varying::Origin(axis) => {
            let axis = usize::from(axis);
            gather(builder, out, |span, place| span.origin[axis] + span.step[axis] * place as f32);
        }
        Varying::Attr(slot) => gather(builder, out, |span, _| data[span.attrs as usize * 4 + usize::from(slot)]),
        Varying::Pose(slot) => {
            gather(builder, out, |span, _| data[span.attrs as usize * 4 - POSE_SLOTS + usize::from(slot)]);
        }
        Varying::State(_) | Varying::Step | Varying::Corner(_) | Varying::Pixel(..) | Varying::Carried(_) => {}
    }
}
