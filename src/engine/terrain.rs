//! The ground and roofs that the host gives, and shifts of its origin.

use super::Engine;
use crate::error::Error;
use crate::height_field::{HeightField, Surface};
use crate::script::with_stack;

impl Engine {
    /// Sets what scripts read with `ground`. Without one, the ground is at 0.
    ///
    /// # Errors
    /// If it is over [`Limits::height_field_size`](crate::Limits::height_field_size), or its steps
    /// do not span the ground.
    pub fn set_ground(&mut self, ground: Option<HeightField>) -> Result<(), Error> {
        self.services.terrain.ground = self.surface(ground)?;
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
        let point = self.space.to_script(point).unwrap_or_default().as_vec3();
        self.space.to_host(point.with_y(self.services.terrain.ground(point.x, point.z)))
    }

    /// The point straight above or below `point` that the sky sees: on the roof, or else on the ground.
    pub fn cover_at(&self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        let point = self.space.to_script(point).unwrap_or_default().as_vec3();
        let terrain = &self.services.terrain;
        self.space.to_host(point.with_y(terrain.roof(point.x, point.z).max(terrain.ground(point.x, point.z))))
    }

    /// Follows a host that moves its origin to `new_origin`, so that every position becomes that
    /// much less. Instances, particles and height fields move, and nothing is seen to jump.
    pub fn shift_origin(&mut self, new_origin: impl Into<[f32; 3]>) {
        let by = -self.usable("the new origin is not finite", self.space.to_script(new_origin)).unwrap_or_default();
        with_stack(|| self.effects.iter_mut().for_each(|effect| effect.shift(by, &mut self.services)));
        self.services.shift += by;
        self.control_groups.values_mut().for_each(|group| group.controls.shift(by));
        self.services.terrain.shift(by);
    }

    fn surface(&self, field: Option<HeightField>) -> Result<Option<Surface>, Error> {
        field.map(|field| Surface::new(field, self.space, &self.services.limits)).transpose()
    }
}
