//! Finds the primitives of a block that are worth making corners for.

use glam::Vec3;

use super::packet::Packet;
use super::projector::{Clip, Projector};
use super::wide::{Mask, WIDTH, Wide};
use crate::evaluate::blocks::Block;
use crate::formula::op::{LANES, Lanes};
use crate::primitive::Kind;
use crate::primitive::field::{self, ALPHA, ALPHA_TO, FROM, PIVOT, PIXELS, POS, SIZE, TO, WIDTH_TO};

/// Lists the lanes that are alive, finite, not transparent and perhaps in view, and returns how many there are.
#[inline(always)]
pub(super) fn choose(block: &Block, projector: &Projector, kept: &mut [u16; LANES + WIDTH]) -> usize {
    // Anything finite times 0 is 0, and anything else is NaN.
    let mut errors = [Wide::ZERO; LANES / WIDTH];
    let errors = &mut errors[..block.len.div_ceil(WIDTH)];
    for field in &block.fields {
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
    let row = |row: usize| Vec3::from_slice(&projector.rows[row]);
    let slopes = [0, 1].map(|axis| (row(3) + row(axis)).length().max((row(3) - row(axis)).length()));

    let mut count = 0;
    for (first, error) in (0..block.len).step_by(WIDTH).zip(errors) {
        let packet = Packet::starting(block, first);
        let seen = if block.style.kind == Kind::Line {
            line_shows(&packet, projector)
        } else {
            quad_shows(&packet, projector, slopes)
        };
        let seen = seen & error.is_finite() & packet.load(block.living).above(-0.5);
        for lane in 0..packet.len {
            kept[count % LANES] = (first + lane) as u16;
            count += usize::from(seen.at(lane));
        }
    }
    count
}

/// `slopes` is how far a metre can carry a point across the view's sides, and across its top and bottom.
#[inline(always)]
fn quad_shows(packet: &Packet, projector: &Projector, slopes: [f32; 2]) -> Mask {
    let (size, pivot) = (packet.pair(SIZE), packet.pair(PIVOT));
    let reach = size.x.abs() * ((pivot.x - 0.5).abs() + 0.5) + size.y.abs() * ((pivot.y - 0.5).abs() + 0.5);
    let [x, y, _, w] = projector.project(projector.relative(packet, POS));
    let is_out = (x.abs() - w).above(reach * slopes[0]) | (y.abs() - w).above(reach * slopes[1]);
    packet.alpha(ALPHA).above(0.0) & !is_out
}

#[inline(always)]
fn line_shows(packet: &Packet, projector: &Projector) -> Mask {
    let (a, b) =
        (projector.project(projector.relative(packet, FROM)), projector.project(projector.relative(packet, TO)));
    // A mitre reaches as far as the whole width, and the soft edge a little further.
    let width = packet.number(field::WIDTH).max(packet.number(WIDTH_TO)).max(0.0);
    let (pixels, pixels_by_depth) = if projector.style.screen || projector.style.has(PIXELS) {
        (width * projector.view.scale_factor + 2.0, Wide::ZERO)
    } else {
        (Wide::from(2.0), width * projector.view.pixels_per_metre)
    };
    let is_out = are_beyond(0, [&a, &b], pixels, pixels_by_depth, projector)
        | are_beyond(1, [&a, &b], pixels, pixels_by_depth, projector);
    packet.alpha(ALPHA).max(packet.alpha(ALPHA_TO)).above(0.0) & !is_out
}

/// Whether both ends are past the same edge of the view, by more than the pixels given.
#[inline(always)]
fn are_beyond(axis: usize, [a, b]: [&Clip; 2], pixels: Wide, pixels_by_depth: Wide, projector: &Projector) -> Mask {
    let pixel = 2.0 / projector.view.size[axis];
    let (stretch, margin) = (pixels * pixel + 1.0, pixels_by_depth * pixel);
    let (edge_a, edge_b) = (a[3] * stretch + margin, b[3] * stretch + margin);
    (a[axis].above(edge_a) & b[axis].above(edge_b)) | (a[axis].below(-edge_a) & b[axis].below(-edge_b))
}
