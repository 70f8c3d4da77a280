//! Cuts convex polygons to the view, and into the tiles of a texture.

use glam::{Vec2, Vec3, Vec4};

use crate::primitive::geometry::Vertex;

/// Clip-space w, which in perspective is the depth in the host's units.
const NEAREST: f32 = 0.01;
/// A quad, and one more for each of the nine lines that can cut it.
const MAX_CORNERS: usize = 13;

#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub clip: Vec4,
    pub uv: Vec2,
    pub color: Vec4,
}

/// Each is positive on the side that is in view.
const EDGES: [fn(&Corner) -> f32; 5] = [
    |corner| corner.clip.w - NEAREST,
    |corner| corner.clip.w + corner.clip.x,
    |corner| corner.clip.w - corner.clip.x,
    |corner| corner.clip.w + corner.clip.y,
    |corner| corner.clip.w - corner.clip.y,
];

impl Corner {
    /// With no shader to add the haze, it joins the colour.
    pub(super) fn of(vertex: &Vertex) -> Corner {
        let color = Vec4::from(vertex.color) + Vec3::from(vertex.haze).extend(0.0);
        Corner { clip: vertex.position.into(), uv: vertex.uv.into(), color }
    }

    pub(super) fn is_in_view(&self) -> bool {
        EDGES.iter().all(|edge| edge(self) >= 0.0)
    }

    fn lerp(self, to: Corner, t: f32) -> Corner {
        Corner { clip: self.clip.lerp(to.clip, t), uv: self.uv.lerp(to.uv, t), color: self.color.lerp(to.color, t) }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Polygon {
    corners: [Corner; MAX_CORNERS],
    len: usize,
}

impl Polygon {
    pub(super) fn new(corners: &[Corner]) -> Polygon {
        let mut polygon = Polygon::default();
        corners.iter().for_each(|corner| polygon.push(*corner));
        polygon
    }

    pub(super) fn corners(&self) -> &[Corner] {
        &self.corners[..self.len]
    }

    fn push(&mut self, corner: Corner) {
        if let Some(place) = self.corners.get_mut(self.len) {
            *place = corner;
            self.len += 1;
        }
    }

    /// The part where `side` is not negative.
    fn cut(&self, side: impl Fn(&Corner) -> f32) -> Polygon {
        let (mut kept, corners) = (Polygon::default(), self.corners());
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (here, there) = (side(from), side(to));
            if here >= 0.0 {
                kept.push(*from);
            }
            if here * there < 0.0 {
                kept.push(from.lerp(*to, here / (here - there)));
            }
        }
        kept
    }

    pub(super) fn in_view(self) -> Polygon {
        EDGES.iter().fold(self, |polygon, edge| polygon.cut(edge))
    }

    /// Its parts between the whole numbers of one coordinate, each moved into 0..1.
    fn strips(self, axis: usize) -> impl Iterator<Item = Polygon> {
        let places = self.corners().iter().map(|corner| corner.uv[axis]);
        let (low, high) = (places.clone().fold(f32::MAX, f32::min), places.fold(f32::MIN, f32::max));
        (low.floor() as i32..high.ceil() as i32).map(move |start| {
            let start = start as f32;
            let mut strip = self.cut(|corner| corner.uv[axis] - start).cut(|corner| start + 1.0 - corner.uv[axis]);
            strip.corners.iter_mut().for_each(|corner| corner.uv[axis] -= start);
            strip
        })
    }

    pub(super) fn tiles(self) -> impl Iterator<Item = Polygon> {
        self.strips(1).flat_map(|row| row.strips(0))
    }
}
