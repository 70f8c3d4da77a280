//! Works out the corners of the ribbons and grids in a block.

use std::ops::Range;

use super::blocks::Block;
use super::tables::Tables;
use crate::formula::columns::{Inputs, Machine};
use crate::formula::inputs::{CORNER_LEN, Varying};
use crate::formula::op::{LANES, Lanes};
use crate::frame::{Frame, Group, Span};
use crate::primitive::geometry::Segmented;
use crate::primitive::{Corner, Primitive};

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
        let all =
            block.each_living().map(|(lane, spawn)| Member { lane, spawn, primitive: block.columns.primitive(lane) });
        members.extend(all.filter(|member| !member.primitive.is_transparent() && member.primitive.is_finite()));
        let count = block.columns.style.corner_count();
        self.places.iter_mut().for_each(Vec::clear);
        for corner in 0..count {
            let [u, v] = block.columns.style.corner_place(corner);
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
