//! Tables from which `point_on` picks a triangle, evenly by area.

use std::sync::Arc;

use glam::Vec3;

/// A triangle has as many of the slots as its share of the area.
pub(crate) const SLOTS: usize = 1024;
/// The numbers of one triangle.
#[cfg(gpu)]
pub(crate) const SLOT_LEN: usize = 9;
/// They all go to the GPU in each frame that reads one.
const MAX_SURFACES: usize = 128;

pub(crate) struct Surface {
    /// Which triangle is in each slot, and how many there were to choose from.
    choices: (Vec<u32>, usize),
    pub slots: Vec<[Vec3; 3]>,
}

impl Surface {
    /// With as many triangles as `earlier`, it keeps that one's choices, so that points follow a pose as it changes.
    pub(crate) fn new(count: usize, corners: impl Fn(usize) -> [Vec3; 3], earlier: Option<&Surface>) -> Surface {
        let kept = earlier.filter(|earlier| earlier.choices.1 == count).map(|earlier| earlier.choices.0.clone());
        let choices = kept.unwrap_or_else(|| choose(count, &corners));
        let finite = |corners: [Vec3; 3]| {
            if corners.iter().all(|corner| corner.is_finite()) { corners } else { [Vec3::ZERO; 3] }
        };
        Surface {
            slots: choices.iter().map(|&triangle| finite(corners(triangle as usize))).collect(),
            choices: (choices, count),
        }
    }
}

/// There must be at least one.
fn choose(count: usize, corners: impl Fn(usize) -> [Vec3; 3]) -> Vec<u32> {
    let mut total = 0.0;
    let add = |triangle: usize| {
        let [a, b, c] = corners(triangle);
        let area = (b - a).cross(c - a).length();
        total += if area.is_finite() { f64::from(area) } else { 0.0 };
        total
    };
    let sums: Vec<f64> = (0..count).map(add).collect();
    let at = |slot: usize| sums.partition_point(|sum| *sum < total * (slot as f64 + 0.5) / SLOTS as f64).min(count - 1);
    (0..SLOTS).map(|slot| at(slot) as u32).collect()
}

type Keyed = (u32, Arc<Surface>);

/// Those that formulas can read, each under a key that a 32-bit float can hold.
#[derive(Clone, Default)]
pub(crate) struct Surfaces(Option<Arc<Vec<Keyed>>>);

impl Surfaces {
    /// Never 0, which stands for none. The keys of models are odd, and those of the host's shapes even.
    pub(crate) fn key(hash: u64, is_model: bool) -> u32 {
        ((hash % 0x7F_FFFF) as u32 + 1) << 1 | u32::from(is_model)
    }

    pub(crate) fn all(&self) -> &[(u32, Arc<Surface>)] {
        self.0.as_ref().map_or(&[], |list| list)
    }

    /// Returns false if there is no room. It stays for as long as something else holds it.
    pub(crate) fn insert(&mut self, key: u32, surface: &Arc<Surface>) -> bool {
        let list = Arc::make_mut(self.0.get_or_insert_default());
        list.retain(|(other, surface)| *other != key && Arc::strong_count(surface) > 1);
        let has_room = list.len() < MAX_SURFACES;
        list.extend(has_room.then(|| (key, surface.clone())));
        has_room
    }

    /// The number of its first slot among them all, or −1.
    pub(crate) fn start_of(&self, key: f32) -> f32 {
        self.all().iter().position(|known| known.0 as f32 == key).map_or(-1.0, |place| (place * SLOTS) as f32)
    }

    pub(crate) fn number(&self, slot: f32, part: u8) -> f32 {
        let (slot, part) = (slot as usize, usize::from(part));
        self.all().get(slot / SLOTS).map_or(0.0, |(_, surface)| surface.slots[slot % SLOTS][part / 3][part % 3])
    }
}
