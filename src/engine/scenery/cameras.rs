//! Gives each camera a clipmap. Those that are close together, as two eyes or a mirror are, share one.

use glam::{DVec3, Vec3, Vec3Swizzles};

use crate::scenery::baker::{Baker, Source};
use crate::scenery::clipmap::Clipmap;
use crate::scenery::{Bounds, Work};

const MAX_CLIPMAPS: usize = 4;
/// Metres.
const SHARING_DISTANCE: f32 = 24.0;
/// Seconds after which a view that has not been drawn gives up its clipmap.
const PATIENCE: f64 = 1.0;

struct Camera {
    /// The view that it follows, and when that was last drawn.
    owner: Option<(u8, f64)>,
    baker: Baker,
}

impl Camera {
    fn is_in_use(&self, time: f64) -> bool {
        self.owner.is_some_and(|(_, drawn)| time - drawn <= PATIENCE)
    }
}

#[derive(Default)]
pub(super) struct Cameras(Vec<Camera>);

impl Cameras {
    /// Readies the first clipmap for a view that is still to come.
    pub(super) fn expect(&mut self, focus: Vec3) {
        if self.0.is_empty() {
            self.0.push(Camera { owner: None, baker: Baker::new() });
        }
        self.0[0].baker.set_focus(focus);
    }

    /// Returns the number of the view's clipmap, and whether that has been left with nothing by a jump.
    pub(super) fn follow(&mut self, view: u8, focus: Vec3, time: f64) -> (usize, bool) {
        let distance = |camera: &Camera| camera.baker.focus().xz().distance(focus.xz());
        let find = |test: &dyn Fn(&Camera) -> bool| self.0.iter().position(test);
        let nearest = (0..self.0.len()).min_by(|&a, &b| distance(&self.0[a]).total_cmp(&distance(&self.0[b])));
        let number = find(&|camera| camera.owner.is_some_and(|(owner, _)| owner == view))
            .or(nearest.filter(|&nearest| distance(&self.0[nearest]) <= SHARING_DISTANCE))
            .or_else(|| find(&|camera| !camera.is_in_use(time)))
            .or(nearest.filter(|_| self.0.len() == MAX_CLIPMAPS))
            .unwrap_or(self.0.len());
        let is_new = number == self.0.len();
        if is_new {
            self.0.push(Camera { owner: None, baker: Baker::new() });
        }
        let camera = &mut self.0[number];
        let was_lost = camera.baker.is_lost() && !is_new;
        if !camera.is_in_use(time) || camera.owner.is_some_and(|(owner, _)| view <= owner) {
            camera.owner = Some((view, time));
            camera.baker.set_focus(focus);
        }
        (number, camera.baker.is_lost() && !was_lost)
    }

    pub(super) fn clipmap(&self, number: usize, offset: DVec3) -> Clipmap {
        self.0[number].baker.clipmap(number, offset)
    }

    pub(super) fn invalidate(&mut self, bounds: Option<Bounds>) {
        self.0.iter_mut().for_each(|camera| camera.baker.invalidate(bounds));
    }

    /// Each gets an equal share of what is left of the budget. Returns whether they all have nothing left to do.
    pub(super) fn bake(&mut self, source: Source, time: f64, work: &mut Work, budget: Work) -> bool {
        let mut are_done = true;
        for (number, camera) in self.0.iter_mut().enumerate().rev() {
            if number == 0 || camera.is_in_use(time) {
                let share = budget.saturating_sub(*work) / (number + 1);
                are_done &= camera.baker.bake(source, work, *work + share);
            }
        }
        are_done
    }
}
