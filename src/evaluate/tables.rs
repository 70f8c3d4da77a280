//! Where formulas on the CPU find what they recall.

use crate::formula::inputs::{BEFORE_CORNERS, CORNER_LEN, Recall};
use crate::frame::{Frame, Group, Span};
use crate::past::KNOT_LEN;

/// Those of one group.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub data: &'a [f32],
    /// Where the first instance's row starts in `data`, its length, and where its past starts in it.
    pub rows: usize,
    pub row_len: usize,
    pub past: usize,
    /// Columns, of this length.
    pub states: &'a [f32],
    pub column_len: usize,
}

impl<'a> Tables<'a> {
    pub(super) fn of(frame: &'a Frame, group: &Group) -> Tables<'a> {
        Tables {
            data: &frame.data,
            rows: group.rows,
            row_len: group.trace.row.len(),
            past: group.trace.row.past(),
            states: &frame.states[group.states..],
            column_len: group.column_len,
        }
    }

    pub(super) fn row_of(&self, span: &Span) -> usize {
        self.rows + span.slot as usize * self.row_len
    }

    pub(super) fn state_of(&self, span: &Span, column: usize) -> usize {
        column * self.column_len + span.first_state()
    }

    /// For the particle at `place` in `span`.
    #[inline]
    pub(super) fn read(&self, recall: Recall, span: &Span, place: usize, knot: f32) -> f32 {
        let knot = knot as u16 as usize;
        let found = match recall {
            Recall::Column(column) => self.states.get(self.state_of(span, usize::from(column) + knot) + place),
            Recall::Kept(_) => None,
            Recall::Corner(slot) => {
                self.data.get(span.attrs as usize * 4 + BEFORE_CORNERS + knot * CORNER_LEN + usize::from(slot))
            }
            Recall::Past(slot) => self.data.get(self.row_of(span) + self.past + knot * KNOT_LEN + usize::from(slot)),
        };
        found.copied().unwrap_or(0.0)
    }
}
