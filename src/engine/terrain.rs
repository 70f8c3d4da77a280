//! The ground and roofs that the host gives, and shifts of its origin.

use glam::{Vec3, Vec3Swizzles};

use super::Engine;
use crate::error::Error;
use crate::height_field::{HeightField, Surface};
use crate::script::with_stack;
use crate::terrain::Terrain;

impl Engine {
    /// Sets what scripts read with `ground`. Without one, the ground is the lowest of the
    /// [scenery](Engine::add_scenery), or else flat: at 0, or just under a camera that is below that.
    ///
    /// # Errors
    /// If it is over [`Limits::height_field_size`](crate::Limits::height_field_size), or its steps
    /// do not span the ground.
    pub fn set_ground(&mut self, ground: Option<HeightField>) -> Result<(), Error> {
        self.services.terrain.ground = self.surface(ground)?;
        self.note_change_of_ground();
        Ok(())
    }

    /// Sets the roofs that scripts read with `cover`. Where there is no roof, give any height
    /// below the ground.
    ///
    /// # Errors
    /// As for [`set_ground`](Engine::set_ground).
    pub fn set_cover(&mut self, cover: Option<HeightField>) -> Result<(), Error> {
        self.services.terrain.cover = self.surface(cover)?;
        Ok(())
    }

    /// Overwrites the ground's samples in a block of `size` columns and rows, from `start`.
    ///
    /// # Errors
    /// If there is no ground, or the block does not fit it or the heights.
    pub fn update_ground(&mut self, start: [u32; 2], size: [u32; 2], heights: &[f32]) -> Result<(), Error> {
        let ground =
            self.services.terrain.ground.as_mut().ok_or_else(|| Error::invalid("there is no ground to update"))?;
        ground.patch(start, size, heights)
    }

    /// As [`update_ground`](Engine::update_ground), for the cover.
    ///
    /// # Errors
    /// If there is no cover, or the block does not fit it or the heights.
    pub fn update_cover(&mut self, start: [u32; 2], size: [u32; 2], heights: &[f32]) -> Result<(), Error> {
        let cover =
            self.services.terrain.cover.as_mut().ok_or_else(|| Error::invalid("there is no cover to update"))?;
        cover.patch(start, size, heights)
    }

    /// The point on the ground straight above or below `point`, as scripts find it.
    pub fn ground_at(&self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        self.at_height(point, |terrain, point| terrain.ground(point.xz()))
    }

    /// The point straight above or below `point` that the sky sees: on the roof, on the water, or else on the ground.
    pub fn cover_at(&self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        self.at_height(point, |terrain, point| terrain.roof(point.xz()).max(terrain.ground(point.xz())))
    }

    /// The point on the nearest solid surface at or under `point`. Under everything, it is on the ground.
    pub fn surface_below(&self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        self.at_height(point, Terrain::surface_below)
    }

    /// 0 in the open, 1 in a closed room, and between under an awning or in a doorway.
    pub fn indoors(&self, point: impl Into<[f32; 3]>) -> f32 {
        self.services.terrain.indoors(self.space.to_script(point).unwrap_or_default().as_vec3())
    }

    fn at_height(&self, point: impl Into<[f32; 3]>, height: impl Fn(&Terrain, Vec3) -> f32) -> [f32; 3] {
        let point = self.space.to_script(point).unwrap_or_default().as_vec3();
        self.space.to_host(point.with_y(height(&self.services.terrain, point)))
    }

    /// A level whose ground the host has not given may lie far below 0. The plane moves in steps, so that weather is steady.
    pub(super) fn lower_plane_under(&mut self, camera: f32) {
        let plane = &mut self.services.terrain.plane;
        if camera > if *plane == 0.0 { -0.5 } else { 1.0 } {
            *plane = 0.0;
        } else if !(2.0..10.0).contains(&(camera - *plane)) {
            *plane = ((camera - 3.0) / 2.0).floor() * 2.0;
        }
    }

    /// Follows a host that moves its origin to `new_origin`, so that every position becomes that
    /// much less. Instances, particles and height fields move, and nothing is seen to jump.
    pub fn shift_origin(&mut self, new_origin: impl Into<[f32; 3]>) {
        let by = -self.usable("the new origin is not finite", self.space.to_script(new_origin)).unwrap_or_default();
        with_stack(|| self.effects.iter_mut().for_each(|effect| effect.shift(by, &mut self.services)));
        self.services.shift += by;
        self.services.last_sounds.iter_mut().for_each(|last| last.voice.shift(by));
        self.control_groups.values_mut().for_each(|group| group.controls.shift(by));
        self.services.terrain.shift(by);
        self.map_zones();
        self.services.main_clipmap = self.services.main_clipmap.take().map(|clipmap| clipmap.shifted(by).into());
    }

    fn surface(&self, field: Option<HeightField>) -> Result<Option<Surface>, Error> {
        field.map(|field| Surface::new(field, self.space, &self.services.limits)).transpose()
    }
}
