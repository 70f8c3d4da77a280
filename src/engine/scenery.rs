//! The triangles that the host gives, and the work on them that is spread over updates.

mod cameras;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec3, Mat4, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Engine;
use crate::error::{Error, ErrorKind};
use crate::scenery::baker::Source;
use crate::scenery::intake::{FURTHEST, Intake};
use crate::scenery::{SceneryId, SceneryKind, Triangles, Work};
use crate::terrain::Terrain;
use crate::unique_id;
use crate::view::Viewpoint;
use cameras::Cameras;

/// For one update: about half a millisecond.
const BUDGET: Work = 50_000;

#[derive(Default)]
pub(super) struct SceneryState {
    /// How many triangles each part has.
    sizes: FxHashMap<SceneryId, usize>,
    total: usize,
    waiting: VecDeque<Intake>,
    cameras: Cameras,
    is_ready: bool,
}

impl Engine {
    /// Adds a part of the level. The ground, the roofs, the floors and what is indoors all follow from its triangles.
    ///
    /// `transform` places them in the host's world, as four columns. They are taken in over the next updates, a little
    /// in each, unless [`prepare_scenery`](Engine::prepare_scenery) is called. Those with no area are left out, and so,
    /// with a warning, are those with a vertex that is not finite or is over 1,000 km away.
    ///
    /// ```
    /// # use mizzle::{Engine, Limits, Pack, SceneryKind, Triangles};
    /// # let mut engine = Engine::new(Pack::builtin(), Limits::default());
    /// let deck = Triangles::new(vec![[0.0, 4.0, 0.0], [0.0, 4.0, 9.0], [9.0, 4.0, 0.0]], vec![0, 1, 2])?;
    /// let id = engine.add_scenery(deck, glam::Mat4::IDENTITY.to_cols_array_2d(), SceneryKind::Solid)?;
    /// engine.prepare_scenery([0.0, 0.0, 0.0]);
    /// assert_eq!(engine.surface_below([1.0, 9.0, 1.0]), [1.0, 4.0, 1.0]);
    /// engine.remove_scenery(id);
    /// # Ok::<(), mizzle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the transform is not finite, or the level would pass [`Limits::triangles`](crate::Limits::triangles).
    pub fn add_scenery(
        &mut self,
        triangles: Triangles,
        transform: impl Into<[[f32; 4]; 4]>,
        kind: SceneryKind,
    ) -> Result<SceneryId, Error> {
        self.check_room_for_triangles(triangles.count())?;
        let transform = Mat4::from_cols_array_2d(&transform.into()).as_dmat4();
        if !transform.is_finite() {
            return Err(Error::invalid("the scenery's transform is not finite"));
        }
        let terrain = &mut self.services.terrain;
        if terrain.scenery.is_none() {
            (terrain.scenery, terrain.offset) = (Some(Arc::default()), DVec3::ZERO);
        }
        let to_index = DMat4::from_translation(-terrain.offset) * DMat4::from_mat3(self.space.axes().inverse());
        let (id, state) = (SceneryId(unique_id()), &mut self.scenery);
        state.sizes.insert(id, triangles.count());
        (state.total, state.is_ready) = (state.total + triangles.count(), false);
        state.waiting.push_back(Intake::new(id, triangles, DAffine3::from_mat4(to_index * transform), kind));
        Ok(id)
    }

    pub(crate) fn check_room_for_triangles(&self, count: usize) -> Result<(), Error> {
        let limit = self.services.limits.triangles;
        if self.scenery.total.saturating_add(count) > limit as usize {
            let message = format!("{count} more triangles would pass the `triangles` limit of {limit}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    /// Takes a part out of the level. Returns false if it was not there.
    pub fn remove_scenery(&mut self, id: SceneryId) -> bool {
        let state = &mut self.scenery;
        let Some(size) = state.sizes.remove(&id) else { return false };
        if state.sizes.is_empty() {
            (*state, self.services.terrain.scenery, self.services.main_clipmap) = (SceneryState::default(), None, None);
            return true;
        }
        (state.total, state.is_ready) = (state.total - size, false);
        state.waiting.retain(|intake| intake.id != id);
        if let Some(bounds) = self.services.terrain.scenery.as_mut().and_then(|index| Arc::make_mut(index).remove(id)) {
            state.cameras.invalidate(Some(bounds));
        }
        true
    }

    /// Does at once all the work that the scenery still needs, for a camera that will look at `focus`. Call it behind a
    /// loading screen, so that the first frame is right.
    pub fn prepare_scenery(&mut self, focus: impl Into<[f32; 3]>) {
        let focus = self.usable("the focus is not finite", self.space.to_script(focus));
        if let Some(focus) = focus.filter(|_| self.services.terrain.scenery.is_some()) {
            self.scenery.cameras.expect(self.services.terrain.to_scenery(focus.as_vec3()));
        }
        self.work_on_scenery(Work::MAX / 2);
    }

    /// Whether the last update left no work on the scenery for later.
    pub fn is_scenery_ready(&self) -> bool {
        self.scenery.is_ready || self.scenery.sizes.is_empty()
    }

    pub(super) fn update_scenery(&mut self) {
        self.work_on_scenery(BUDGET);
    }

    /// The spaces under the triangles reach down to the ground field.
    pub(super) fn note_change_of_ground(&mut self) {
        self.scenery.cameras.invalidate(None);
    }

    fn work_on_scenery(&mut self, budget: Work) {
        let mut work = 0;
        // The clipmaps get the other half, so that a level which streams in does not hold them up.
        while work < budget / 2
            && let Some(intake) = self.scenery.waiting.pop_front()
            && let Some(index) = &mut self.services.terrain.scenery
        {
            match intake.step(Arc::make_mut(index), &mut work) {
                ControlFlow::Continue(intake) => self.scenery.waiting.push_front(intake),
                ControlFlow::Break(taken) => {
                    self.scenery.cameras.invalidate(Some(taken.bounds));
                    if taken.out_of_range > 0 {
                        self.warn_host(&format!(
                            "some triangles of the scenery are left out: a vertex is not finite, or is over {} km away",
                            FURTHEST / 1000.0
                        ));
                    }
                }
            }
        }
        let terrain @ Terrain { scenery: Some(index), .. } = &self.services.terrain else { return };
        let ground = |spot: Vec2| {
            let spot = (spot.as_dvec2() + terrain.offset.xz()).as_vec2();
            Some(terrain.ground.as_ref()?.blended(spot) - terrain.offset.y as f32)
        };
        let is_baked =
            self.scenery.cameras.bake(Source { index, ground: &ground }, self.services.time, &mut work, budget);
        self.scenery.is_ready = is_baked && self.scenery.waiting.is_empty();
    }

    /// The terrain as a view's frame has it. `has_focus` says whether the host gave one.
    pub(super) fn terrain_for(&mut self, view: &Viewpoint, has_focus: bool) -> Terrain {
        // An orthographic camera may stand anywhere.
        let focus = if has_focus || view.rays.is_parallel() { view.focus } else { view.eye };
        if self.views.keys().all(|&other| other >= view.id) {
            let eye = if view.rays.is_parallel() { focus } else { view.eye };
            self.lower_plane_under(if has_focus { eye.y.min(focus.y) } else { eye.y });
        }
        if self.services.terrain.scenery.is_none() {
            return self.services.terrain.clone();
        }
        let (terrain, cameras) = (&self.services.terrain, &mut self.scenery.cameras);
        let (number, has_jumped) = cameras.follow(view.id, terrain.to_scenery(focus), self.services.time);
        if has_jumped {
            self.update_scenery();
        }
        let terrain = &self.services.terrain;
        let clipmap = Some(Arc::new(self.scenery.cameras.clipmap(number, terrain.offset)));
        if number == 0 {
            self.services.main_clipmap = clipmap.clone();
        }
        Terrain { clipmap, ..terrain.clone() }
    }
}
