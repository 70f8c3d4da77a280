//! Wind, ground and the origin.

use std::ffi::c_void;

use super::{MizzleEngine, MizzleVec3, act, attempt, slice, with};
use crate::{Error, HeightField};

/// A grid of heights, in the host's space. Sample (column, row) lies at
/// `corner + column * column_step + row * row_step`, raised by its height; positive is always up.
#[repr(C)]
pub struct MizzleHeightField {
    /// `columns * rows` of them, row by row. They are copied.
    pub heights: *const f32,
    pub columns: u32,
    pub rows: u32,
    pub corner: MizzleVec3,
    pub column_step: MizzleVec3,
    pub row_step: MizzleVec3,
}

unsafe fn heights<'a>(start: *const f32, columns: u32, rows: u32) -> &'a [f32] {
    unsafe { slice(start, (columns as usize).saturating_mul(rows as usize)) }
}

unsafe fn field(field: *const MizzleHeightField, engine: &MizzleEngine) -> Result<Option<HeightField>, Error> {
    let Some(field) = (unsafe { field.as_ref() }) else { return Ok(None) };
    let size = [field.columns, field.rows];
    crate::height_field::check_size(size.map(|samples| samples.saturating_sub(1)), &engine.limits)?;
    let heights = unsafe { heights(field.heights, field.columns, field.rows) }.to_vec();
    HeightField::new(size, heights, field.corner, field.column_step, field.row_step).map(Some)
}

/// Replaces the weather's wind with the host's own, in its units a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_wind(engine: *mut MizzleEngine, wind: MizzleVec3) {
    unsafe { act(engine, |engine| engine.set_wind(wind)) }
}

/// Goes back to the weather's wind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_reset_wind(engine: *mut MizzleEngine) {
    unsafe { act(engine, crate::Engine::reset_wind) }
}

/// The wind now, gusts included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_wind(engine: *mut MizzleEngine) -> MizzleVec3 {
    unsafe { act(engine, |engine| engine.wind().into()) }
}

/// Sets the ground as a height field. Null leaves it to the scenery, or else flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_ground(engine: *mut MizzleEngine, ground: *const MizzleHeightField) -> bool {
    unsafe { with(engine, |engine| engine.engine.set_ground(field(ground, engine)?).map(|()| true)) }
}

/// Sets the terrain from the bytes of a Ragnarok Online .gat file, centred on the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_ground_gat(engine: *mut MizzleEngine, bytes: *const c_void, size: usize) -> bool {
    unsafe {
        with(engine, |engine| {
            let ground = HeightField::from_gat(slice(bytes.cast(), size), &engine.limits)?;
            engine.engine.set_ground(Some(ground)).map(|()| true)
        })
    }
}

/// Sets the roofs; where there is none, give any height below the ground. Null removes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_cover(engine: *mut MizzleEngine, cover: *const MizzleHeightField) -> bool {
    unsafe { with(engine, |engine| engine.engine.set_cover(field(cover, engine)?).map(|()| true)) }
}

/// Overwrites a block of the ground's samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_update_ground(
    engine: *mut MizzleEngine,
    column: u32,
    row: u32,
    columns: u32,
    rows: u32,
    block: *const f32,
) -> bool {
    unsafe {
        attempt(engine, |engine| engine.update_ground([column, row], [columns, rows], heights(block, columns, rows)))
    }
}

/// Overwrites a block of the cover's samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_update_cover(
    engine: *mut MizzleEngine,
    column: u32,
    row: u32,
    columns: u32,
    rows: u32,
    block: *const f32,
) -> bool {
    unsafe {
        attempt(engine, |engine| engine.update_cover([column, row], [columns, rows], heights(block, columns, rows)))
    }
}

/// The point on the ground straight above or below `point`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_ground_at(engine: *mut MizzleEngine, point: MizzleVec3) -> MizzleVec3 {
    unsafe { act(engine, |engine| engine.ground_at(point).into()) }
}

/// The point straight above or below `point` that the sky sees: on the roof, or else on the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_cover_at(engine: *mut MizzleEngine, point: MizzleVec3) -> MizzleVec3 {
    unsafe { act(engine, |engine| engine.cover_at(point).into()) }
}

/// Follows a host that moves its origin to `new_origin`. Nothing is seen to jump.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_shift_origin(engine: *mut MizzleEngine, new_origin: MizzleVec3) {
    unsafe { act(engine, |engine| engine.shift_origin(new_origin)) }
}
