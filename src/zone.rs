//! Where zones lie, and how much of the weather at a spot is each one's. `world.wgsl` gives the same answers.

use std::sync::Arc;

use glam::Vec2;

/// The slot of an instance that is no part of the weather, or of any instance while there are no zones.
pub(crate) const NO_ZONE: u8 = 0;
/// The slot of what lies outside every zone. The zones of a [`ZoneMap`] follow it.
pub(crate) const OUTSIDE: u8 = 1;

/// A circle or a polygon on the ground.
#[derive(Clone)]
pub(crate) struct Outline {
    pub centre: Vec2,
    /// For a polygon, that of a circle around it.
    pub radius: f32,
    /// Metres inwards from its edge, over which it fades in.
    pub border: f32,
    /// From the centre. A circle has none.
    pub corners: Arc<[Vec2]>,
}

impl Outline {
    /// From its edge. It is negative inside.
    pub(crate) fn distance(&self, spot: Vec2) -> f32 {
        let spot = spot - self.centre;
        if self.corners.is_empty() {
            return spot.length() - self.radius;
        }
        let (mut nearest, mut is_inside) = (f32::MAX, false);
        for (from, to) in self.edges() {
            let (edge, offset) = (to - from, spot - from);
            let along = (offset.dot(edge) / edge.length_squared().max(1e-12)).clamp(0.0, 1.0);
            nearest = nearest.min((offset - edge * along).length_squared());
            is_inside ^= (from.y > spot.y) != (to.y > spot.y) && (edge.perp_dot(offset) > 0.0) == (edge.y > 0.0);
        }
        if is_inside { -nearest.sqrt() } else { nearest.sqrt() }
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    fn share(&self, spot: Vec2) -> f32 {
        if spot.distance_squared(self.centre) >= self.radius * self.radius {
            return 0.0;
        }
        let depth = (-self.distance(spot) / self.border).clamp(0.0, 1.0);
        depth * depth * (3.0 - 2.0 * depth)
    }
}

/// The zones that are near, each with its strength. A later one covers an earlier.
#[derive(Clone, Default)]
pub(crate) struct ZoneMap(Option<Arc<Vec<(Outline, f32)>>>);

impl ZoneMap {
    pub(crate) fn replace(&mut self, zones: impl Iterator<Item = (Outline, f32)>) {
        let list = Arc::make_mut(self.0.get_or_insert_default());
        list.clear();
        list.extend(zones);
    }

    pub(crate) fn zones(&self) -> &[(Outline, f32)] {
        self.0.as_ref().map_or(&[], |list| list)
    }

    pub(crate) fn outline(&self, slot: u8) -> Option<&Outline> {
        Some(&self.zones().get(usize::from(slot.checked_sub(OUTSIDE + 1)?))?.0)
    }

    /// The weights of all the slots but [`NO_ZONE`] add up to 1.
    pub(crate) fn weight(&self, slot: u8, spot: Vec2) -> f32 {
        let mut weight = 1.0;
        for (own, (outline, strength)) in (OUTSIDE + 1..).zip(self.zones()) {
            if own >= slot && slot != NO_ZONE {
                let share = outline.share(spot) * strength;
                weight *= if own == slot { share } else { 1.0 - share };
            }
        }
        weight
    }

    /// Whether the slot may have any weight within `reach` metres of the spot.
    pub(crate) fn comes_within(&self, slot: u8, spot: Vec2, reach: f32) -> bool {
        let hides =
            |(outline, strength): &(Outline, f32)| *strength == 1.0 && outline.distance(spot) < -reach - outline.border;
        slot == NO_ZONE
            || (self.outline(slot).is_none_or(|outline| outline.distance(spot) < reach)
                && !self.zones().iter().skip(usize::from(slot - OUTSIDE)).any(hides))
    }

    /// As RGBA texels: the count, and then each zone's circle, its strength and its edges.
    #[cfg(gpu)]
    pub(crate) fn write(&self, data: &mut Vec<f32>) {
        data.extend([self.zones().len() as f32, 0.0, 0.0, 0.0]);
        for (outline, strength) in self.zones() {
            let Outline { centre, radius, border, corners } = outline;
            data.extend([centre.x, centre.y, *radius, *border, *strength, corners.len() as f32, 0.0, 0.0]);
            data.extend(outline.edges().flat_map(|(from, to)| [from.x, from.y, to.x, to.y]));
        }
    }
}
