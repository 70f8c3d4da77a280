//! Works out the corners of the ribbons and grids in a block.

use std::ops::Range;

use glam::Vec3;

use super::blocks::Block;
use super::tables::Tables;
use crate::formula::columns::{Inputs, Machine};
use crate::formula::inputs::{CORNER_LEN, Varying};
use crate::formula::op::{LANES, Lanes};
use crate::frame::{Frame, Group, Span};
use crate::primitive::field::{ALPHA, ALPHA_TO, COLOR, COLOR_TO, GLOW, PIXELS, POS, TO, WIDTH, WIDTH_TO};
use crate::primitive::{Corner, Kind, Primitive};

/// One ribbon or grid.
#[derive(Clone, Copy)]
pub(super) struct Segmented<'a> {
    /// Its alpha multiplies those of the corners.
    pub primitive: &'a Primitive,
    pub corners: &'a [Corner],
}

impl Segmented<'_> {
    fn finite_corners(&self) -> impl DoubleEndedIterator<Item = &Corner> + Clone {
        self.corners.iter().filter(|corner| corner.is_finite())
    }

    pub(super) fn centre(&self) -> Vec3 {
        let add = |(sum, count), corner: &Corner| (sum + corner.pos, count + 1.0);
        let (sum, count) = self.finite_corners().fold((Vec3::ZERO, 0.0), add);
        sum / f32::max(count, 1.0)
    }

    /// The straight primitive that stands for it in a list. `None` if no corner shows.
    pub(super) fn summary(&self) -> Option<Primitive> {
        let alpha = |corner: &Corner| corner.alpha.clamp(0.0, 1.0) * self.primitive.fields[ALPHA];
        let corners = self.finite_corners();
        let (first, last) = (corners.clone().next()?, corners.clone().next_back()?);
        let boldest =
            corners.rev().max_by(|a, b| alpha(a).total_cmp(&alpha(b))).filter(|corner| alpha(corner) > 0.0)?;
        let mut summary = *self.primitive;
        let mut set = |at: usize, values: &[f32]| summary.fields[at..][..values.len()].copy_from_slice(values);
        set(COLOR, boldest.color.as_ref());
        set(ALPHA, &[alpha(boldest)]);
        set(GLOW, &[boldest.glow]);
        set(POS, self.centre().as_ref());
        if self.primitive.style.kind == Kind::Line {
            set(POS, first.pos.as_ref());
            set(WIDTH, &[first.width]);
            set(PIXELS, &[first.width]);
            set(TO, last.pos.as_ref());
            set(WIDTH_TO, &[last.width]);
            set(COLOR_TO, last.color.as_ref());
            set(ALPHA_TO, &[alpha(last)]);
        }
        Some(summary)
    }
}

/// A particle, and its lane in the block.
pub(super) struct Member {
    pub lane: usize,
    pub spawn: Span,
    primitive: Primitive,
}

#[derive(Default)]
pub(super) struct CornerEvaluator {
    machine: Machine,
    members: Vec<Member>,
    /// [`Varying::Corner`] on each axis, for each corner.
    places: [Vec<f32>; 3],
    owners: Vec<(usize, usize)>,
    corners: Vec<Corner>,
}

impl CornerEvaluator {
    /// Visits those that are alive, finite and not transparent. `call` must have segments.
    pub(super) fn visit(
        &mut self,
        (frame, group, call): (&Frame, &Group, usize),
        block: &Block,
        mut visit: impl FnMut(Segmented, &Member),
    ) {
        let mut members = std::mem::take(&mut self.members);
        let all = block.each_living().map(|(lane, spawn)| Member { lane, spawn, primitive: block.primitive(lane) });
        members.extend(all.filter(|member| !member.primitive.is_transparent() && member.primitive.is_finite()));
        let count = block.style.corner_count();
        self.places.iter_mut().for_each(Vec::clear);
        for corner in 0..count {
            let [u, v] = block.style.corner_place(corner);
            self.places.iter_mut().zip([u as f32, v as f32, corner as f32]).for_each(|(axis, place)| axis.push(place));
        }

        for batch in members.chunks((LANES / count).max(1)) {
            self.corners.clear();
            for start in (0..count).step_by(LANES) {
                self.run((frame, group, call), block, batch, start..count.min(start + LANES));
            }
            for (member, corners) in batch.iter().zip(self.corners.chunks(count)) {
                visit(Segmented { primitive: &member.primitive, corners }, member);
            }
        }
        members.clear();
        self.members = members;
    }

    /// Adds the same `corners` of each member. They must fit the lanes.
    fn run(
        &mut self,
        (frame, group, call): (&Frame, &Group, usize),
        block: &Block,
        batch: &[Member],
        corners: Range<usize>,
    ) {
        let (call, tables) = (&group.trace.calls[call], Tables::of(frame, group));
        let Some(corner_function) = &call.corner_function else { return };
        let (places, length) = (&self.places, corners.len());
        self.owners.clear();
        self.owners.extend(batch.iter().map(|member| (tables.instance_start(&member.spawn), length)));
        self.machine.begin(&corner_function.schedule, &frame.data, &self.owners);

        let carried = &block.carried[call.carried_to_pixels()..];
        let fill = |own, out: &mut [f32]| {
            for (member, out) in batch.iter().zip(out.chunks_mut(length)) {
                match own {
                    Varying::Corner(axis) => out.copy_from_slice(&places[usize::from(axis)][corners.clone()]),
                    Varying::Carried(index) => out.fill(carried[usize::from(index)].at(member.lane)),
                    _ => {}
                }
            }
        };
        let read_table = |read_table, knots: Lanes, out: &mut [f32]| {
            for ((member, out), start) in batch.iter().zip(out.chunks_mut(length)).zip((0..).step_by(length)) {
                for (lane, out) in (start..).zip(out) {
                    *out = tables.read(read_table, &member.spawn, 0, knots.at(lane));
                }
            }
        };
        let len = length * batch.len();
        let inputs = Inputs {
            len,
            identity: &[0; LANES],
            tick: 0,
            fill: &fill,
            fetch: &|_, _, _| (),
            read_table: &read_table,
            world: &frame.world,
        };
        let mut numbers = [Lanes::Same(0.0); CORNER_LEN];
        numbers
            .iter_mut()
            .zip(self.machine.run(&corner_function.schedule, 0, &inputs))
            .for_each(|(out, lanes)| *out = lanes);
        self.corners.extend((0..len).map(|lane| Corner::from(numbers.map(|number| number.at(lane)))));
    }
}
