//! Particles with `sort = "scene"` go in the slices where they are, wherever their instances stand.

use super::piece::Piece;
use crate::evaluate::sorting::Sorter;
use crate::evaluate::thinning::CpuBudget;
use crate::frame::{Draw, Frame};
use crate::primitive::SURROUNDING;

/// Replaces the pieces of the layer's pooled draws.
pub(super) fn cut_by_particle(pieces: &mut Vec<Piece>, layer: &[Draw], frame: &mut Frame, sorter: &mut Sorter) {
    let pooled: Vec<usize> = (0..layer.len()).filter(|&place| layer[place].content.pool().is_some()).collect();
    let slices = if pooled.is_empty() { Vec::new() } else { slices_of(pieces) };
    if slices.is_empty() {
        return;
    }
    pieces.retain(|piece| !pooled.contains(&piece.draw));
    let budget = CpuBudget::of_whole(frame);
    for draw in pooled {
        let slice_of = |depth: f32| slices.partition_point(|(_, nearest)| depth < *nearest).min(slices.len() - 1);
        let placed = sorter.sort(frame, &layer[draw..=draw], &budget).iter();
        let mut particles: Vec<_> = placed.map(|placed| (slice_of(placed.depth), placed.spawn)).collect();
        // A particle that draws several primitives goes with its farthest.
        particles.sort_by_key(|(_, spawn)| (spawn.slot, spawn.index));
        particles.dedup_by_key(|(_, spawn)| (spawn.slot, spawn.index));
        particles.sort_by_key(|(slice, _)| *slice);
        for together in particles.chunk_by(|a, b| a.0 == b.0) {
            let range = frame.spans.len()..frame.spans.len() + together.len();
            frame.spans.extend(together.iter().map(|(_, spawn)| spawn));
            pieces.push(Piece { draw, range, slice: slices[together[0].0].0, depths: [0.0; 2] });
        }
    }
}

/// From far to near, each with the depth at which the next takes over.
fn slices_of(pieces: &[Piece]) -> Vec<(f32, f32)> {
    let mut placed: Vec<&Piece> = pieces.iter().filter(|piece| piece.depths[0] != SURROUNDING).collect();
    placed.sort_by(|a, b| b.slice.total_cmp(&a.slice));
    let extent = |own: &[&Piece]| {
        let depths = own.iter().flat_map(|piece| piece.depths).filter(|depth| *depth != SURROUNDING);
        (own[0].slice, depths.clone().fold(f32::MIN, f32::max), depths.fold(f32::MAX, f32::min))
    };
    let slices: Vec<_> = placed.chunk_by(|a, b| a.slice == b.slice).map(extent).collect();
    let next_farthest = slices.iter().skip(1).map(|next| next.1).chain([f32::MIN]);
    slices.iter().zip(next_farthest).map(|(own, next)| (own.0, own.2.midpoint(next))).collect()
}
