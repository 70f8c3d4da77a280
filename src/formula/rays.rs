//! The steps of a raycast, over a column of particles.

use glam::Vec3;

use super::inputs::RayStep;
use super::op::Lanes;
use crate::terrain::Terrain;

/// What a cast adds to the list for each lane: its end, its normal, and whether it hit.
const RESULTS: usize = 3;

pub(super) fn run(step: RayStep, args: [Lanes; 3], terrain: &Terrain, vectors: &mut Vec<Vec3>, out: &mut [f32]) {
    let ([first, second, _], start) = (args.map(|arg| arg.at(0) as usize), vectors.len());
    match step {
        RayStep::Point => vectors.extend((0..out.len()).map(|lane| Vec3::from(args.map(|arg| arg.at(lane))))),
        RayStep::Cast => {
            for lane in 0..out.len() {
                let (from, to) = (vectors[first + lane], vectors[second + lane]);
                let hit = terrain.raycast(from, to);
                vectors.extend(hit.map_or([to, Vec3::ZERO, Vec3::ZERO], |(pos, normal)| [pos, normal, Vec3::X]));
            }
        }
        RayStep::Result(part) => {
            let results = vectors[first + usize::from(part / 3)..].iter().step_by(RESULTS);
            return out.iter_mut().zip(results).for_each(|(out, result)| *out = result[usize::from(part % 3)]);
        }
    }
    out.fill(start as f32);
}
