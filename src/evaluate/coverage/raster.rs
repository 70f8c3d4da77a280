//! Finds the light that a mesh's quads give the probes.

use glam::{Mat3, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::probes::{Cells, PLACES, PROBES};
use crate::evaluate::mesh::{Batch, Mesh};
use crate::primitive::QUAD_INDICES;
use crate::primitive::geometry::Vertex;
use crate::texture::Texture;

/// In units of half the view. What is narrower is too fine to flash by itself, and is averaged over its cells.
const FINE: f32 = 1.0 / 24.0;
const NEAREST_W: f32 = 1e-6;

/// Where a quad lies in the view.
pub(super) struct Outline {
    pub screens: f32,
    low: Vec2,
    high: Vec2,
    /// Across its longer side.
    width: f32,
}

impl Outline {
    /// Of the box around it.
    pub(super) fn corners(&self) -> [Vec2; 2] {
        [self.low, self.high]
    }

    pub(super) fn of(quad: &[Vertex]) -> Outline {
        if quad.iter().any(|corner| corner.position[3] < NEAREST_W) {
            let hits: usize =
                triangles(quad).map(|triangle| PLACES.iter().filter_map(|&at| triangle.weights(at)).count()).sum();
            return Outline { screens: hits as f32 / PROBES as f32, low: Vec2::NEG_ONE, high: Vec2::ONE, width: 2.0 };
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| Vec2::from_slice(&quad[at].position) / quad[at].position[3]);
        let area = ((b - a).perp_dot(c - a).abs() + (b - d).perp_dot(c - d).abs()) / 2.0;
        let (low, high) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
        let inside = (high.min(Vec2::ONE) - low.max(Vec2::NEG_ONE)).max(Vec2::ZERO).element_product();
        let screens = area / (high - low).element_product() * inside / 4.0;
        Outline {
            screens: if screens > 0.0 { screens.min(1.0) } else { 0.0 },
            low,
            high,
            width: area / (high - low).max_element(),
        }
    }
}

struct Triangle<'a> {
    corners: [&'a Vertex; 3],
    /// From a place in the view to each corner's weight, before they are made to add up to 1.
    to_weights: Mat3,
}

fn triangles(quad: &[Vertex]) -> impl Iterator<Item = Triangle<'_>> {
    QUAD_INDICES.as_chunks::<3>().0.iter().map(|indices| {
        let corners = indices.map(|index| &quad[index as usize]);
        let [a, b, c] = corners.map(|corner| Vec4::from(corner.position).xyw());
        let to_weights = Mat3::from_cols(b.cross(c), c.cross(a), a.cross(b)).transpose() * a.dot(b.cross(c)).recip();
        Triangle { corners, to_weights }
    })
}

impl Triangle<'_> {
    /// `None` outside it.
    fn weights(&self, place: Vec2) -> Option<Vec3> {
        let weights = self.to_weights * place.extend(1.0);
        Some(weights / weights.element_sum()).filter(|shares| weights.min_element() >= 0.0 && shares.is_finite())
    }
}

/// `blur` is how much of the quad's side to average the texture over.
fn shade<const N: usize>(corners: [&Vertex; N], weights: [f32; N], texture: Option<&Texture>, blur: Vec2) -> Vec4 {
    let (mut color, mut haze, mut uv) = (Vec4::ZERO, Vec3::ZERO, Vec2::ZERO);
    for (corner, weight) in corners.into_iter().zip(weights) {
        color += Vec4::from(corner.color) * weight;
        haze += Vec3::from(corner.haze) * weight;
        uv += Vec2::from(corner.uv) * weight;
    }
    let texel = texture.map_or(Vec4::ONE, |texture| Vec4::from(texture.sample(uv, blur).map(f32::from)) / 255.0);
    (color * texel + haze.extend(0.0)).max(Vec4::ZERO).min(Vec4::ONE)
}

/// Adds to `screens`, and finds no more light once that is over `most_screens`.
pub(super) fn rasterise(mesh: &Mesh, batch: &Batch, screens: &mut f32, most_screens: f32) -> Vec<(u8, Vec4)> {
    let (mut hits, mut fine, texture) = (Vec::new(), Vec::new(), batch.texture.as_deref());
    for indices in mesh.indices[batch.indices.start as usize..batch.indices.end as usize].chunks(QUAD_INDICES.len()) {
        let quad = &mesh.vertices[(indices[0] - QUAD_INDICES[0]) as usize..][..4];
        let outline = Outline::of(quad);
        *screens += outline.screens;
        if outline.screens == 0.0 || *screens > most_screens {
            continue;
        }
        let (cells, uv_size) =
            (Cells::around(outline.low, outline.high), (Vec2::from(quad[3].uv) - Vec2::from(quad[0].uv)).abs());
        if outline.width < FINE {
            let color = shade([0, 1, 2, 3].map(|at| &quad[at]), [0.25; 4], texture, uv_size);
            let cover = color.w * outline.screens * PROBES as f32 / cells.count() as f32;
            fine.resize(PROBES, Vec4::ZERO);
            cells.probes().for_each(|probe| fine[probe] += color.with_w(1.0) * cover);
            continue;
        }
        let blur = uv_size * (1.5 * FINE / outline.width);
        for triangle in triangles(quad) {
            let inside = cells.probes().filter_map(|probe| Some((probe as u8, triangle.weights(PLACES[probe])?)));
            hits.extend(inside.map(|(probe, weights)| (probe, shade(triangle.corners, weights.into(), texture, blur))));
        }
    }
    let averaged = (0..).zip(fine).filter(|(_, sum)| sum.w > 0.0);
    hits.extend(averaged.map(|(probe, sum)| (probe, (sum / sum.w).with_w(sum.w.min(1.0)))));
    hits
}
