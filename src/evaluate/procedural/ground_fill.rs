//! Lays a fill's grid on the ground and the far sky, so that the depth test keeps it off walls and figures.

use glam::Vec2;

use crate::evaluate::pixels::Pixels;
use crate::evaluate::scenery::{Hit, look};
use crate::frame::Frame;
use crate::primitive::geometry::{Grid, Vertex};

/// How far above the ground a fill lies, so that its flat cells clear the hills: in metres, and for each metre away.
const LIFT: [f32; 2] = [0.1, 0.005];
/// A corner this many times as far as the one below it is over the brow of a hill.
const BROW: f32 = 1.6;
/// Halvings of a cell, in the search for the horizon.
const HALVINGS: u32 = 4;

/// For a fill that lies behind all scenery: the depth test cuts it off more exactly than the grid could.
pub(super) fn widen_sky(grid: Grid, pixels: &mut Pixels, _: &mut [Vertex], Frame { view, .. }: &Frame) {
    for (above, at) in grid.pairs().rev() {
        if pixels.hits[above].is_sky() {
            let (start, step) = view.rays.through(pixels.spots[at].place);
            pixels.hits[at] = Hit::sky(view.eye + start, step.normalize_or_zero());
        }
    }
}

pub(super) fn lay_on_ground(grid: Grid, pixels: &mut Pixels, corners: &mut [Vertex], frame: &Frame) {
    close_on_horizon(grid, pixels, frame);
    let rays = &frame.view.rays;
    let lifted = |at: usize| {
        let (hit, step) = (&pixels.hits[at], rays.through(pixels.spots[at].place).1);
        let nearer = (LIFT[0] + LIFT[1] * hit.distance) / step.dot(hit.normal).abs().max(0.02);
        hit.depth - nearer.min(if rays.is_parallel() { f32::MAX } else { hit.depth / 2.0 })
    };
    for (at, corner) in (grid.first..grid.end()).zip(&mut corners[grid.first..]) {
        let below =
            Some(at + grid.row_len()).filter(|below| *below < grid.end() && !pixels.hits[at].is_sky()).map(lifted);
        let depth = below.filter(|below| *below > 0.0 && lifted(at) > below * BROW).unwrap_or(lifted(at));
        let place = pixels.spots[at].place;
        let z = if depth.is_finite() { rays.z_at(place, depth) } else { rays.sky_z };
        corner.position = [place.x, place.y, z, 1.0];
    }
}

/// Moves the corners on either side of the horizon up to it, so that the ground and the sky do not blur into each other.
fn close_on_horizon(grid: Grid, pixels: &mut Pixels, frame: &Frame) {
    // The first and last rows must stay at the view's edges.
    let is_inner =
        |&(above, below): &(usize, usize)| above >= grid.first + grid.row_len() && below < grid.end() - grid.row_len();
    let straddles = |&(above, below): &(usize, usize)| pixels.hits[above].is_sky() && !pixels.hits[below].is_sky();
    let (pairs, mut hits): (Vec<_>, _) = (grid.pairs().filter(is_inner).filter(straddles).collect(), Vec::new());
    for _ in 0..HALVINGS {
        let middles = pairs.iter().map(|&(above, below)| pixels.spots[above].halfway_to(&pixels.spots[below]));
        let (middles, places): (Vec<_>, Vec<Vec2>) = middles.map(|spot| (spot, spot.place)).unzip();
        look(&frame.view, &frame.world.terrain, &places, &mut hits);
        for ((&(above, below), middle), hit) in pairs.iter().zip(middles).zip(hits.drain(..)) {
            let moved = if hit.is_sky() { above } else { below };
            (pixels.spots[moved], pixels.hits[moved]) = (middle, hit);
        }
    }
}
