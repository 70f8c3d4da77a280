//! Cuts a frame's draws into slices by depth, so that a nearer instance is drawn over a farther one.
//!
//! All the instances of an effect share their draws, and each cut repeats those draws. So a few instances get a slice
//! each, and a crowd gets as many slices as a budget of draws allows. Within a slice, effects go by name.

mod piece;
mod pool;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::evaluate::sorting::Sorter;
use crate::frame::{Draw, Frame};
use crate::primitive::SURROUNDING;
use piece::{Cutter, Piece, Whole};

/// The thickness of a slice at each level, in doublings of the depth. Each level's cuts are among those of the one before.
const THICKNESSES: [f32; 9] = [0.0, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, f32::INFINITY];
/// Slicing may add so many draws, or as many as the frame has.
const SPARE_DRAWS: usize = 48;
/// Metres that count as a doubling in a view with no perspective, and the least depth that counts in one with it.
const PARALLEL_DOUBLING: f32 = 16.0;
const NEAREST: f32 = 1.0;

#[derive(Clone, Copy)]
struct Level {
    thickness: f32,
    is_parallel: bool,
}

impl Level {
    /// A number that is the same throughout a slice, and greater for a farther one.
    fn slice_of(self, depth: f32) -> f32 {
        match self.thickness {
            0.0 => depth,
            f32::INFINITY => 0.0,
            _ if self.is_parallel => (depth / PARALLEL_DOUBLING / self.thickness).floor(),
            _ => (depth.max(NEAREST).log2() / self.thickness).floor(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Slicer {
    sorter: Sorter,
}

impl Slicer {
    /// `level` is the one that the view's last frame had. Returns how many draws each effect has gained.
    pub(crate) fn slice(&mut self, frame: &mut Frame, level: &mut usize) -> BTreeMap<Arc<str>, usize> {
        let mut cutter = Cutter::default();
        let draws = cutter.unsort_far(frame);
        let layers: Vec<&[Draw]> = draws.chunk_by(|a, b| a.key.is_in_layer_of(b.key)).collect();
        let wholes: Vec<Vec<Whole>> = layers.iter().map(|layer| wholes_of(layer, frame)).collect();
        if wholes.iter().all(Vec::is_empty) {
            frame.draws = draws;
            return BTreeMap::new();
        }

        let is_parallel = frame.view.rays.is_parallel();
        let at = |level: usize| Level { thickness: THICKNESSES[level], is_parallel };
        let (spare, count) = (SPARE_DRAWS.max(draws.len()), wholes.iter().map(Vec::len).sum::<usize>());
        let fits = |own: &usize| {
            // It takes some room to spare to go finer, so that the level holds still while instances come and go.
            let most = count + if *own < *level { spare * 3 / 4 } else { spare };
            wholes.iter().flatten().flat_map(|whole| whole.pieces(frame, at(*own))).nth(most).is_none()
        };
        *level = (0..THICKNESSES.len()).find(fits).unwrap_or(THICKNESSES.len() - 1);

        let (mut sliced, mut added) = (Vec::with_capacity(draws.len() + spare), BTreeMap::new());
        for (layer, wholes) in layers.into_iter().zip(&wholes) {
            let pieces = self.order(frame, layer, wholes, at(*level));
            let mut counts = vec![0_usize; layer.len()];
            pieces.iter().for_each(|piece| counts[piece.draw] += 1);
            for (draw, count) in layer.iter().zip(counts).filter(|(_, count)| *count > 1) {
                *added.entry(draw.source.effect.clone()).or_default() += count - 1;
            }
            let is_cut = |place: &usize| wholes.binary_search_by_key(place, |whole| whole.draw).is_ok();
            let last = wholes.last().map_or(0, |whole| whole.draw);
            let kept = |places: std::ops::Range<usize>| places.filter(|own| !is_cut(own)).map(|own| layer[own].clone());
            sliced.extend(kept(0..last));
            sliced.extend(pieces.iter().map(|piece| cutter.cut(frame, &layer[piece.draw], piece.range.clone())));
            sliced.extend(kept(last..layer.len()));
        }
        frame.draws = sliced;
        cutter.finish(frame);
        added
    }

    /// The pieces of one layer, in the order to draw them.
    fn order(&mut self, frame: &mut Frame, layer: &[Draw], wholes: &[Whole], level: Level) -> Vec<Piece> {
        let mut pieces: Vec<Piece> = wholes.iter().flat_map(|whole| whole.pieces(frame, level)).collect();
        pool::cut_by_particle(&mut pieces, layer, frame, &mut self.sorter);
        let is_unpooled = |piece: &Piece| layer[piece.draw].content.pool().is_none();
        let name = |piece: &Piece| &layer[piece.draw].source.effect;
        pieces.sort_by(|a, b| {
            (b.slice.total_cmp(&a.slice))
                .then(is_unpooled(a).cmp(&is_unpooled(b)))
                .then_with(|| name(a).cmp(name(b)))
                .then(a.draw.cmp(&b.draw))
        });
        pieces.dedup_by(|next, last| {
            let goes_on = next.draw == last.draw && next.range.start == last.range.end;
            if goes_on {
                last.range.end = next.range.end;
            }
            goes_on
        });
        pieces
    }
}

/// The draws of a layer that belong somewhere in depth. There are none if cutting them would change nothing.
fn wholes_of(layer: &[Draw], frame: &Frame) -> Vec<Whole> {
    let is_placed = |draw: &Draw| draw.key.depth.is_some() || (draw.content.pool().is_some() && !draw.key.screen);
    let placed = layer.iter().enumerate().filter(|(_, draw)| is_placed(draw));
    let wholes: Vec<Whole> = placed.filter_map(|(place, draw)| Whole::of(place, draw, frame)).collect();
    let mut depths = wholes.iter().flat_map(|whole| whole.depths).filter(|depth| *depth != SURROUNDING);
    let first = depths.next();
    let order_shows = wholes.iter().any(|whole| whole.covers) && wholes.iter().any(|whole| !whole.is_pooled);
    if wholes.len() > 1 && order_shows && depths.any(|depth| Some(depth) != first) { wholes } else { Vec::new() }
}
