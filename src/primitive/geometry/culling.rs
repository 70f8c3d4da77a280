//! Finds the primitives of a block that are worth making corners for.

use super::Geometry;
use super::columns::PrimitiveColumns;
use super::packet::Packet;
use super::projector::Projector;
use super::wide::{WIDTH, Wide};
use crate::formula::op::{LANES, Lanes};

/// Lists the lanes that are alive, finite, not transparent and perhaps in view, and returns how many there are.
#[inline(always)]
pub(crate) fn choose<G: Geometry>(
    columns: &PrimitiveColumns,
    projector: &Projector,
    kept: &mut [u16; LANES + WIDTH],
) -> usize {
    // Anything finite times 0 is 0, and anything else is NaN.
    let mut errors = [Wide::ZERO; LANES / WIDTH];
    let errors = &mut errors[..columns.len.div_ceil(WIDTH)];
    for field in &columns.fields {
        match field {
            Lanes::Same(value) if value.is_finite() => {}
            Lanes::Same(_) => return 0,
            Lanes::Each(column) => {
                for (error, values) in errors.iter_mut().zip(column.as_chunks().0) {
                    *error = *error + Wide(*values) * 0.0;
                }
            }
        }
    }

    let mut count = 0;
    for (first, error) in (0..columns.len).step_by(WIDTH).zip(errors) {
        let packet = Packet::starting(columns, first);
        let seen = G::is_visible(&packet, projector);
        let seen = seen & error.is_finite() & packet.load(columns.living).above(-0.5);
        for lane in 0..packet.len {
            kept[count % LANES] = (first + lane) as u16;
            count += usize::from(seen.at(lane));
        }
    }
    count
}
