//! Runs particle functions a block of particles at a time, so that whoever uses them finds them in the cache.

use multiversion::multiversion;

use super::thinning::thin;
use crate::formula::columns::{Column, Inputs, Machine};
use crate::formula::fast::pick;
use crate::formula::inputs::{Own, POSE_SLOTS};
use crate::formula::op::{LANES, Lanes};
use crate::formula::random::{KEY_MASK, LIFE_KEY, combine, draw};
use crate::frame::{Content, Draw, Frame, Span};
use crate::primitive::{FIELDS, Primitive, Style};

/// Primitives of one style, as columns.
pub(super) struct Block<'a> {
    pub style: Style,
    pub len: usize,
    pub fields: [Lanes<'a>; FIELDS],
    /// Each particle's index, or −1 if it is dead.
    pub living: Lanes<'a>,
    /// The instance's, which has yet to be applied.
    pub opacity: Lanes<'a>,
    /// What each works out for its texture function.
    pub carried: &'a [Lanes<'a>],
    /// Empty for plain primitives from `draw`.
    pub births: &'a [Span],
}

impl Block<'_> {
    /// The lane and the birth of each that is alive.
    pub(super) fn each_living(&self) -> impl Iterator<Item = (usize, Span)> {
        let births = self.births.iter().flat_map(|span| (0..span.count).map(|place| span.part(place, 1)));
        births.enumerate().filter(|(lane, _)| self.living.at(*lane) >= 0.0)
    }

    pub(super) fn only(&self, lane: usize) -> Block<'static> {
        let same = |lanes: Lanes| Lanes::Same(lanes.at(lane));
        let (fields, living, opacity) = (self.fields.map(same), same(self.living), same(self.opacity));
        Block { style: self.style, len: 1, fields, living, opacity, carried: &[], births: &[] }
    }

    /// With the instance's opacity.
    pub(super) fn primitive(&self, lane: usize) -> Primitive {
        let mut primitive = Primitive { style: self.style, fields: self.fields.map(|field| field.at(lane)) };
        primitive.fade(self.opacity.at(lane));
        primitive
    }
}

/// Draws in a row that can share their work: calls of one group, those that are sorted as one, or any other alone.
pub(crate) fn runs(draws: &[Draw]) -> impl Iterator<Item = &[Draw]> {
    draws.chunk_by(|a, b| match (&a.content, &b.content) {
        (Content::Call { group, call }, Content::Call { group: next_group, call: next }) => {
            group == next_group && call < next
        }
        (a, b) => a.pool().is_some() && a.pool() == b.pool(),
    })
}

/// What every kernel may ask about the particles of a block.
#[repr(align(32))]
struct Particles {
    identity: [u32; LANES],
    age: Column,
    life: Column,
    living: Column,
    opacity: Column,
}

impl Default for Particles {
    fn default() -> Self {
        let blank = Column::default();
        Particles { identity: [0; LANES], age: blank, life: blank, living: blank, opacity: blank }
    }
}

#[derive(Default)]
pub(super) struct Blocks {
    machine: Machine,
    particles: Box<Particles>,
    /// The spans, or parts of spans, in the block.
    lineup: Vec<Span>,
    owners: Vec<(usize, usize)>,
    wanted: Vec<bool>,
    thinned: Vec<Span>,
}

impl Blocks {
    /// Visits each call that `run` draws, for each block of `share` of the group's particles.
    pub(super) fn visit(&mut self, frame: &Frame, run: &[Draw], share: f32, visit: &mut dyn FnMut(usize, &Block)) {
        let Some(group) = run[0].content.group() else { return };
        let calls = frame.groups[group].trace.calls.iter().enumerate();
        self.wanted.clear();
        self.wanted.extend(calls.map(|(index, call)| {
            run.iter().any(|draw| match draw.content {
                Content::Call { call, .. } => call == index,
                Content::Sorted { screen, .. } => screen == call.style.screen,
                Content::Direct(_) => false,
            })
        }));
        self.wanted.truncate(self.wanted.iter().rposition(|&wanted| wanted).map_or(0, |last| last + 1));

        let mut thinned = std::mem::take(&mut self.thinned);
        let mut len = 0;
        for whole in thin(frame.spans_of(group), share, &mut thinned) {
            let mut taken = 0;
            while taken < whole.count {
                let part = whole.part(taken, (LANES - len) as u32);
                self.lineup.push(part);
                taken += part.count;
                len += part.count as usize;
                if len == LANES {
                    self.flush(frame, group, std::mem::take(&mut len), visit);
                }
            }
        }
        if len > 0 {
            self.flush(frame, group, len, visit);
        }
        self.thinned = thinned;
    }

    fn flush(&mut self, frame: &Frame, group: usize, len: usize, visit: &mut dyn FnMut(usize, &Block)) {
        let (trace, rows) = (&frame.groups[group].trace, frame.groups[group].rows);
        self.owners.clear();
        self.owners.extend(self.lineup.chunk_by(|a, b| a.slot == b.slot).map(|spans| {
            (rows + spans[0].slot as usize * trace.row_len(), spans.iter().map(|span| span.count as usize).sum())
        }));
        self.machine.begin(&trace.schedule, &frame.data, &self.owners);
        line_up(&self.lineup, &mut self.particles);

        let Particles { identity, living, opacity, .. } = &*self.particles;
        let fill = |own, out: &mut [f32]| fill(own, &self.lineup, &self.particles, &frame.data, out);
        let inputs = Inputs { len, identity, fill: &fill, fetch: &|_, _, _| (), world: &frame.world };
        for (index, &wanted) in self.wanted.iter().enumerate() {
            let (style, mut fields) = (trace.calls[index].style, [Lanes::Same(0.0); FIELDS]);
            let mut outputs = self.machine.run(&trace.schedule, index, &inputs);
            for (field, lanes) in fields[..style.kind.len()].iter_mut().zip(&mut outputs) {
                *field = lanes;
            }
            if wanted {
                let (living, opacity) = (Lanes::Each(&living.0), Lanes::Each(&opacity.0));
                let (carried, births) = (&outputs.collect::<Vec<_>>(), &self.lineup);
                visit(index, &Block { style, len, fields, living, opacity, carried, births });
            }
        }
        self.lineup.clear();
    }
}

#[inline(always)]
fn index(span: &Span, place: i32) -> f32 {
    (span.index.wrapping_add(place as u32) & KEY_MASK) as i32 as f32
}

#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
fn line_up(lineup: &[Span], particles: &mut Particles) {
    let Particles { identity, age, life, living, opacity } = particles;
    let mut start = 0;
    for span in lineup {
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
fn gather(lineup: &[Span], mut out: &mut [f32], value: impl Fn(&Span, i32) -> f32) {
    for span in lineup {
        let (part, rest) = out.split_at_mut(span.count as usize);
        for (place, out) in (0..).zip(part) {
            *out = value(span, place);
        }
        out = rest;
    }
}

#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
fn fill(own: Own, lineup: &[Span], particles: &Particles, data: &[f32], out: &mut [f32]) {
    match own {
        Own::Age => out.copy_from_slice(&particles.age.0[..out.len()]),
        Own::Life => out.copy_from_slice(&particles.life.0[..out.len()]),
        Own::Index => gather(lineup, out, index),
        Own::Origin(axis) => {
            let axis = usize::from(axis);
            gather(lineup, out, |span, place| span.origin[axis] + span.step[axis] * place as f32);
        }
        Own::Attr(slot) => gather(lineup, out, |span, _| data[span.attrs as usize * 4 + usize::from(slot)]),
        Own::Pose(slot) => {
            gather(lineup, out, |span, _| data[span.attrs as usize * 4 - POSE_SLOTS + usize::from(slot)]);
        }
        Own::Pixel(..) | Own::Carried(_) => {}
    }
}
