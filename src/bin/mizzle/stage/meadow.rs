//! The stage's own scenery. `stage.wgsl` has the same places, for their shadows.

mod renderer;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use mizzle::{Engine, HeightField, SceneryKind, Triangles};

use super::model::{Model, Paint, Shading, scatter};
use crate::color::hex;
pub use renderer::MeadowRenderer;

/// Cells about the origin that are drawn with a vertex every metre.
const DETAILED: [u32; 2] = [36, 36];
const PAVILION: Vec3 = Vec3::new(-4.5, 0.0, -4.0);
const TREE: Vec2 = Vec2::new(4.6, -5.5);
/// Metres from the origin to the edge of the ground's samples.
const GROUND_REACH: u32 = 128;

pub struct Meadow {
    pub model: Model,
    pub ground: HeightField,
    /// Where the indices of what stands on the ground end, but for the grass. Only the meadow's own ground has any.
    solids_end: Option<u32>,
}

impl Meadow {
    /// The engine is given the ground, so that the model has the heights that effects will find.
    pub fn new(given_ground: Option<HeightField>, engine: &mut Engine) -> Result<Meadow, mizzle::Error> {
        let is_furnished = given_ground.is_none();
        let ground = given_ground.map_or_else(own_ground, Ok)?;
        engine.set_ground(Some(ground.clone()))?;
        let height = |x: f32, z: f32| engine.ground_at([x, 0.0, z])[1];
        let mut model = Model::default();
        model.terrain(if is_furnished { DETAILED } else { ground.cells() }, height);
        let solids_end = is_furnished.then(|| furnish(&mut model, height));
        Ok(Meadow { model, ground, solids_end })
    }

    pub fn is_furnished(&self) -> bool {
        self.solids_end.is_some()
    }

    pub fn solids(&self) -> Result<Vec<(Triangles, SceneryKind)>, mizzle::Error> {
        let solids = self.solids_end.map(|end| self.model.triangles(self.model.ground_indices..end));
        solids.into_iter().map(|triangles| Ok((triangles?, SceneryKind::Solid))).collect()
    }
}

fn plain(rgb: u32) -> Paint {
    Paint(hex(rgb), Shading::Plain)
}

fn height(at: Vec2) -> f32 {
    let ease = |from: f32, to: f32, x: f32| {
        let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    };
    let bumps = 0.22 * (at.x * 0.45 + 1.0).sin() * (at.y * 0.38).cos() + 0.3 * (at.x * 0.17 - at.y * 0.21).sin();
    let hills =
        1.5 + 1.5 * (at.x * 0.052 + 2.2).sin() * (at.y * 0.047 + 0.6).cos() + 0.8 * (at.x * 0.09 + at.y * 0.07).sin();
    let rolling =
        bumps * ease(45.0, 20.0, at.length()) + hills * ease(12.0, 50.0, at.length()) * ease(125.0, 70.0, at.length());
    rolling * ease(0.5, 4.0, at.length()) * ease(3.2, 6.0, at.distance(PAVILION.xz()))
}

fn own_ground() -> Result<HeightField, mizzle::Error> {
    let (side, reach) = (GROUND_REACH * 2 + 1, GROUND_REACH as f32);
    let heights =
        (0..side * side).map(|at| height(Vec2::new((at % side) as f32, (at / side) as f32) - reach)).collect();
    HeightField::new([side; 2], heights, [-reach, 0.0, -reach], Vec3::X, Vec3::Z)
}

/// Adds everything that stands on the ground, and returns the index at which the grass starts.
fn furnish(model: &mut Model, ground: impl Fn(f32, f32) -> f32) -> u32 {
    let on_ground = |at: Vec2| Vec3::new(at.x, ground(at.x, at.y), at.y);
    let first_shelter = model.indices.len();
    pavilion(model);
    tree(model, on_ground(TREE));
    model.shelters = first_shelter as u32..model.indices.len() as u32;

    let around = |salt: u32, number: u32, near: f32, far: f32| {
        Vec2::from_angle(scatter(salt, number) * TAU) * (near + (far - near) * scatter(salt + 1, number).powf(1.4))
    };
    for number in 0..44 {
        let (at, girth) = (around(20, number, 430.0, 760.0), 110.0 + 110.0 * scatter(22, number));
        let peak = girth * (0.16 + 0.22 * scatter(23, number));
        let rings = [(-0.2, 1.0), (0.3, 0.62), (0.62, 0.36), (0.85, 0.15), (1.0, 0.0)];
        let rings = rings.map(|(rise, share)| (Vec3::new(at.x, rise * peak, at.y), share * girth));
        model.loft(&rings, 11, 1.0, 0.22, plain(0x4d6f70));
    }
    for number in 0..230 {
        let at = around(1, number, 25.0, 110.0);
        // Firs stand in woods, with gaps between them to show the horizon.
        if (at.to_angle() * 5.0 + 0.6).sin() + scatter(3, number) > 0.15 {
            fir(model, on_ground(at), 3.5 + 4.0 * scatter(4, number), scatter(5, number));
        }
    }
    let is_open = |at: &Vec2| at.distance(PAVILION.xz()) > 3.6 && (at.x - 1.6 * (at.y * 0.22).sin()).abs() > 1.1;
    for (number, at) in
        (0..).zip((0..26).map(|number| around(6, number, 5.0, 24.0)).filter(|at| is_open(at) && at.y < 4.0))
    {
        let size = 0.2 + 0.45 * scatter(8, number);
        let (paint, size) =
            if number % 2 == 0 { (plain(0x8d9095), size * 0.8) } else { (plain(0x487a3a), size + 0.25) };
        model.blob(on_ground(at) + Vec3::Y * size * 0.25, size, size * 0.7, 0.3, paint);
    }
    let first_grass = model.indices.len() as u32;
    for (number, at) in (0..).zip((0..700).map(|number| around(9, number, 1.5, 17.0)).filter(is_open)) {
        tuft(model, on_ground(at), number);
    }
    first_grass
}

fn pavilion(model: &mut Model) {
    let (wood, stone, slate) = (plain(0x7a4a32), plain(0xa39e94), plain(0x4e6476));
    model.block(PAVILION - Vec3::Y * 0.2, Vec3::new(4.2, 0.32, 4.2), stone);
    for corner in [Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 0.0, -1.0)].into_iter().flat_map(|corner| [corner, -corner])
    {
        model.block(PAVILION + corner * 1.7, Vec3::new(0.3, 0.34, 0.3), stone);
        model.block(PAVILION + corner * 1.7, Vec3::new(0.17, 2.7, 0.17), wood);
    }
    for side in [-1.7, 1.7] {
        model.block(PAVILION + Vec3::new(0.0, 2.42, side), Vec3::new(4.0, 0.16, 0.12), wood);
        model.block(PAVILION + Vec3::new(side, 2.42, 0.0), Vec3::new(0.12, 0.16, 4.0), wood);
    }
    model.block(PAVILION + Vec3::new(0.0, 0.5, -1.35), Vec3::new(2.6, 0.07, 0.5), plain(0x9a6a44));
    for leg in [-1.1, 1.1] {
        model.block(PAVILION + Vec3::new(leg, 0.1, -1.35), Vec3::new(0.1, 0.4, 0.42), wood);
    }
    let ring = |(height, radius): (f32, f32)| (PAVILION + Vec3::Y * height, radius);
    model.loft(&[(3.3, 0.0), (2.6, 3.5), (2.68, 3.62)].map(ring), 4, 1.0, 0.0, wood);
    model.loft(
        &[(2.68, 3.62), (2.76, 3.6), (3.05, 2.3), (3.55, 1.1), (4.25, 0.1), (4.6, 0.0)].map(ring),
        4,
        1.0,
        0.0,
        slate,
    );
    model.block(PAVILION + Vec3::Y * 2.3, Vec3::new(0.02, 1.0, 0.02), wood);
    model.blob(PAVILION + Vec3::Y * 2.1, 0.19, 0.23, 0.0, Paint(hex(0xffd592), Shading::Glowing));
}

fn tree(model: &mut Model, foot: Vec3) {
    let ring = |(x, y, z, radius): (f32, f32, f32, f32)| (foot + Vec3::new(x, y, z), radius);
    for limb in [
        &[(0.0, -0.2, 0.0, 0.46), (0.03, 0.35, 0.0, 0.27), (-0.08, 1.5, 0.0, 0.21), (0.1, 3.4, 0.0, 0.13)][..],
        &[(-0.05, 1.5, 0.0, 0.15), (-0.7, 2.3, 0.2, 0.1), (-1.2, 3.2, 0.3, 0.06)],
        &[(0.0, 1.9, 0.0, 0.13), (0.8, 2.6, 0.1, 0.09), (1.3, 3.3, 0.2, 0.05)],
    ] {
        model.loft(&limb.iter().copied().map(ring).collect::<Vec<_>>(), 7, 1.0, 0.12, plain(0x654632));
    }
    let crowns = [
        (0.0, 4.4, -0.2, 1.6),
        (-1.35, 3.5, 0.3, 1.15),
        (1.4, 3.65, 0.2, 1.2),
        (0.1, 3.5, 1.15, 1.0),
        (-0.1, 3.6, -1.3, 1.1),
    ];
    for ((centre, radius), green) in
        crowns.map(ring).into_iter().zip([0x6aa044, 0x568c3c, 0x5f9640, 0x72a84a, 0x4e8238])
    {
        model.blob(centre, radius, radius * 0.78, 0.2, plain(green));
    }
}

fn fir(model: &mut Model, foot: Vec3, height: f32, shade: f32) {
    let ring = |(up, radius): (f32, f32)| (foot + Vec3::Y * up * height, radius * height);
    let rings =
        [(-0.1, 0.03), (0.14, 0.03), (0.12, 0.27), (0.44, 0.11), (0.4, 0.2), (0.7, 0.06), (0.66, 0.13), (1.0, 0.0)];
    model.loft(&rings.map(ring), 5, 1.0, 0.15, Paint(hex(0x2c5a3c).lerp(hex(0x487a44), shade), Shading::Plain));
}

fn tuft(model: &mut Model, foot: Vec3, salt: u32) {
    for blade in 0..3 {
        let lean = Vec2::from_angle(scatter(salt, blade) * TAU);
        let (out, across) = (Vec3::new(lean.x, 0.0, lean.y), Vec3::new(-lean.y, 0.0, lean.x) * 0.022);
        let (root, tip) = (foot + out * 0.03, foot + out * 0.11 + Vec3::Y * (0.11 + 0.14 * scatter(salt, blade + 3)));
        model.leaf(
            [root - across, root + across, tip],
            Paint(hex(0x5c9440).lerp(hex(0x94b854), scatter(salt, 7)), Shading::Plain),
        );
    }
}

/// Someone in a red cloak and a straw hat, 1.7 m tall, facing +Z.
pub fn figure(model: &mut Model) {
    let paint = |rgb| Paint(hex(rgb), Shading::Figure);
    let ring = |(height, radius): (f32, f32)| (Vec3::Y * height, radius);
    for side in [-0.09, 0.09] {
        model.block(Vec3::X * side, Vec3::new(0.1, 0.5, 0.11), paint(0x3a3340));
        model.block(Vec3::new(side, 0.0, 0.04), Vec3::new(0.12, 0.08, 0.22), paint(0x4a3226));
    }
    model.loft(
        &[(0.45, 0.0), (0.4, 0.33), (1.0, 0.24), (1.28, 0.21), (1.38, 0.06)].map(ring),
        9,
        1.05,
        0.08,
        paint(0xc2423a),
    );
    model.loft(&[(1.28, 0.1), (1.33, 0.15), (1.41, 0.09)].map(ring), 9, 1.0, 0.0, paint(0xf0e2c4));
    model.blob(Vec3::new(0.0, 1.49, 0.01), 0.115, 0.125, 0.0, paint(0xf0c49c));
    model.loft(&[(1.6, 0.0), (1.54, 0.37), (1.73, 0.0)].map(ring), 12, 1.0, 0.03, paint(0xdcbc78));
}
