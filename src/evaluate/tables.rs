//! Where formulas on the CPU find the instance's past, and their particles' states and corners.

use crate::formula::inputs::{BEFORE_CORNERS, CORNER_LEN, TableRead};
use crate::frame::{Frame, Group, Span};
use crate::past::KNOT_LEN;

/// Those of one group.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub data: &'a [f32],
    /// Where the first instance's data starts in `data`, its length, and where its past starts in it.
    pub instances: usize,
    pub instance_len: usize,
    pub past: usize,
    /// Columns, of this length.
    pub states: &'a [f32],
    pub column_len: usize,
}

impl<'a> Tables<'a> {
    pub(super) fn of(frame: &'a Frame, group: &Group) -> Tables<'a> {
        Tables {
            data: &frame.data,
            instances: group.instances,
            instance_len: group.trace.instance_data.len(),
            past: group.trace.instance_data.past(),
            states: &frame.states[group.states..],
            column_len: group.column_len,
        }
    }

    pub(super) fn instance_start(&self, span: &Span) -> usize {
        self.instances + span.slot as usize * self.instance_len
    }

    pub(super) fn state_of(&self, span: &Span, column: usize) -> usize {
        column * self.column_len + span.first_state()
    }

    /// For the particle at `place` in `span`.
    #[inline]
    pub(super) fn read(&self, read_table: TableRead, span: &Span, place: usize, knot: f32) -> f32 {
        let knot = knot as u16 as usize;
        let found = match read_table {
            TableRead::Column(column) => self.states.get(self.state_of(span, usize::from(column) + knot) + place),
            TableRead::StateValue(_) => None,
            TableRead::Corner(slot) => {
                self.data.get(span.attrs as usize * 4 + BEFORE_CORNERS + knot * CORNER_LEN + usize::from(slot))
            }
            TableRead::Past(slot) => {
                self.data.get(self.instance_start(span) + self.past + knot * KNOT_LEN + usize::from(slot))
            }
        };
        found.copied().unwrap_or(0.0)
    }
}
