//! Levels made of boxes.

use glam::{Mat4, Vec3};
use mizzle::{Engine, SceneryId, SceneryKind, Triangles};

pub type Block = [[f32; 3]; 2];

pub const LAWN: Block = [[-200.0, -1.0, -200.0], [200.0, 0.0, 200.0]];
/// 4 m up, over the origin.
pub const DECK: Block = [[-12.0, 3.7, -3.0], [12.0, 4.0, 3.0]];
/// Its inside is x from −5 to 5 and z from −16 to −6, with a door in the south wall and an awning over that.
pub const HOUSE: [Block; 8] = [
    [[-5.2, 0.0, -16.2], [-5.0, 3.0, -5.8]],
    [[5.0, 0.0, -16.2], [5.2, 3.0, -5.8]],
    [[-5.0, 0.0, -16.2], [5.0, 3.0, -16.0]],
    [[-5.0, 0.0, -6.0], [-0.6, 3.0, -5.8]],
    [[0.6, 0.0, -6.0], [5.0, 3.0, -5.8]],
    [[-0.6, 2.2, -6.0], [0.6, 3.0, -5.8]],
    [[-5.2, 3.0, -16.2], [5.2, 3.3, -5.8]],
    [[-4.0, 2.6, -5.8], [4.0, 2.7, -4.0]],
];
pub const ROOM: Vec3 = Vec3::new(0.0, 0.0, -11.0);
/// Half a metre deep, over the lawn.
pub const POND: [[f32; 3]; 6] =
    [[6.0, 0.5, 5.0], [6.0, 0.5, 9.0], [10.0, 0.5, 9.0], [6.0, 0.5, 5.0], [10.0, 0.5, 9.0], [10.0, 0.5, 5.0]];

/// Every three are a triangle that faces out.
pub fn corners(blocks: &[Block]) -> Vec<[f32; 3]> {
    const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let of_block = |block: &Block| {
        let corner = |bits: usize| [0, 1, 2].map(|axis| block[bits >> axis & 1][axis]);
        FACES.map(|[a, b, c, d]| [a, b, c, a, c, d].map(corner))
    };
    blocks.iter().flat_map(of_block).flatten().collect()
}

pub fn add(engine: &mut Engine, corners: Vec<[f32; 3]>, kind: SceneryKind) -> SceneryId {
    engine.add_scenery(Triangles::new(corners, Vec::new()).unwrap(), Mat4::IDENTITY.to_cols_array_2d(), kind).unwrap()
}

/// Adds solid blocks, ready to be seen from the origin.
pub fn build(engine: &mut Engine, blocks: &[Block]) -> SceneryId {
    let id = add(engine, corners(blocks), SceneryKind::Solid);
    engine.prepare_scenery(Vec3::ZERO);
    id
}

/// The lawn, the deck, the house and the pond.
pub fn build_farm(engine: &mut Engine) {
    add(engine, POND.into(), SceneryKind::Water);
    build(engine, &[&[LAWN, DECK][..], &HOUSE].concat());
}

/// Rolling land about the origin, with `side` squares of a metre each way.
pub fn hills(side: u32) -> Triangles {
    let vertex = |at: u32| {
        let [x, z] = [at % (side + 1), at / (side + 1)].map(|step| step as f32 - side as f32 / 2.0);
        [x, hill_height(x, z), z]
    };
    let square = |at: u32| [0, side + 1, 1, 1, side + 1, side + 2].map(|step| at + at / side + step);
    Triangles::new((0..(side + 1) * (side + 1)).map(vertex).collect(), (0..side * side).flat_map(square).collect())
        .unwrap()
}

pub fn hill_height(x: f32, z: f32) -> f32 {
    3.0 * (x / 17.0).sin() * (z / 23.0).cos()
}
