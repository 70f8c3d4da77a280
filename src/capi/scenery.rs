//! The level's triangles.

use std::ffi::c_void;

use glam::Mat4;

use super::playing::MizzleHandle;
use super::structs::read_sized;
use super::{MizzleEngine, MizzleVec3, act, slice, with};
use crate::{Error, SceneryId, SceneryKind, Triangles};

/// Land, floors, walls and roofs.
pub const MIZZLE_SCENERY_SOLID: u32 = 0;
/// The surface of a pond, a river or a sea.
pub const MIZZLE_SCENERY_WATER: u32 = 1;

/// A part of a level. A triangle's front, which must be the outside of a solid, is the side that `(b - a) x (c - a)`
/// points to: anticlockwise in a right-handed space, and clockwise in a left-handed one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MizzleScenery {
    /// `sizeof(MizzleScenery)`.
    pub size: u32,
    /// One of the `MIZZLE_SCENERY_` values.
    pub material: u32,
    /// Each vertex starts with three floats.
    pub vertices: *const c_void,
    /// Three for each triangle. If it is null, every three vertices are a triangle.
    pub indices: *const c_void,
    pub vertex_count: u32,
    /// Bytes from one vertex to the next; 0 for 12.
    pub vertex_stride: u32,
    pub index_count: u32,
    /// Bytes in an index: 2 or 4; 0 for 4.
    pub index_size: u32,
    /// Places it in the world, column by column. All zeros leave it where it is.
    pub transform: [f32; 16],
}

impl MizzleScenery {
    fn transform(&self) -> [[f32; 4]; 4] {
        if self.transform == [0.0; 16] { Mat4::IDENTITY.to_cols_array_2d() } else { bytemuck::cast(self.transform) }
    }

    unsafe fn triangles(&self, engine: &crate::Engine) -> Result<Triangles, Error> {
        let (vertices, indices) =
            (self.vertex_count as usize, if self.indices.is_null() { 0 } else { self.index_count as usize });
        engine.check_room_for_triangles(vertices.max(indices) / 3)?;
        let stride = if self.vertex_stride == 0 { 12 } else { self.vertex_stride as usize };
        if stride < 12 || (self.vertices.is_null() && vertices > 0) {
            return Err(Error::invalid("the scenery's vertices are null, or less than 12 bytes apart"));
        }
        let index_bytes = |size: usize| unsafe { slice(self.indices.cast::<u8>(), indices * size) };
        let indices = match self.index_size {
            0 | 4 => bytemuck::pod_collect_to_vec(index_bytes(4)),
            2 => index_bytes(2).as_chunks().0.iter().map(|&index| u16::from_ne_bytes(index).into()).collect(),
            size => return Err(Error::invalid(format!("an index has 2 or 4 bytes, not {size}"))),
        };
        let vertex =
            |number: usize| unsafe { self.vertices.byte_add(number * stride).cast::<[f32; 3]>().read_unaligned() };
        Triangles::new((0..vertices).map(vertex).collect(), indices)
    }
}

/// Adds a part of the level, from which the ground, the roofs, the floors and what is indoors all follow. It is copied,
/// and taken in over the next updates, a little in each. Returns its id, or 0 if it is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_add_scenery(engine: *mut MizzleEngine, scenery: *const MizzleScenery) -> u64 {
    unsafe {
        with(engine, |MizzleEngine { engine, .. }| {
            let scenery = read_sized(scenery, "MizzleScenery")?.ok_or_else(|| Error::invalid("the scenery is null"))?;
            let kind = match scenery.material {
                MIZZLE_SCENERY_SOLID => SceneryKind::Solid,
                MIZZLE_SCENERY_WATER => SceneryKind::Water,
                other => return Err(Error::invalid(format!("there is no material of scenery {other}"))),
            };
            Ok(engine.add_scenery(scenery.triangles(engine)?, scenery.transform(), kind)?.0)
        })
    }
}

/// Sets `fx.shape`, on which an instance's particles can start: a posed character, say. Its `material` is ignored. Given
/// as many triangles again, each particle stays on its own, so they follow the pose. Null takes it away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_shape(
    engine: *mut MizzleEngine,
    handle: MizzleHandle,
    shape: *const MizzleScenery,
) -> bool {
    unsafe {
        with(engine, |MizzleEngine { engine, .. }| {
            let (triangles, transform) = match read_sized(shape, "MizzleScenery")? {
                Some(shape) => (shape.triangles(engine)?, shape.transform()),
                None => (Triangles::new(Vec::new(), Vec::new())?, Mat4::IDENTITY.to_cols_array_2d()),
            };
            engine.instance(crate::Handle(handle)).set_shape(&triangles, transform);
            Ok(engine.is_playing(crate::Handle(handle)))
        })
    }
}

/// Takes a part out of the level. Returns false if it was not there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_remove_scenery(engine: *mut MizzleEngine, id: u64) -> bool {
    unsafe { act(engine, |engine| engine.remove_scenery(SceneryId(id))) }
}

/// Does at once all the work that the scenery still needs, for a camera that will look at `focus`. Call it behind a
/// loading screen, so that the first frame is right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_prepare_scenery(engine: *mut MizzleEngine, focus: MizzleVec3) {
    unsafe { act(engine, |engine| engine.prepare_scenery(focus)) }
}

/// Whether the last update left no work on the scenery for later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_is_scenery_ready(engine: *mut MizzleEngine) -> bool {
    unsafe { act(engine, |engine| engine.is_scenery_ready()) }
}

/// The point on the nearest solid surface at or under `point`. Under everything, it is on the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_surface_below(engine: *mut MizzleEngine, point: MizzleVec3) -> MizzleVec3 {
    unsafe { act(engine, |engine| engine.surface_below(point).into()) }
}

/// 0 in the open, 1 in a closed room, and between under an awning or in a doorway.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_indoors(engine: *mut MizzleEngine, point: MizzleVec3) -> f32 {
    unsafe { act(engine, |engine| engine.indoors(point)) }
}
