//! What the view does to the primitives of one style: projection, light and fog.

use glam::{DMat4, Mat4, Vec3, Vec4};

use super::packet::Packet;
use super::vertex::Vertex;
use super::wide::{Wide, Wide2, Wide3};
use crate::primitive::field::{FRAME, GLOW};
use crate::primitive::{Blend, Orientation, Style};
use crate::texture::Sheet;
use crate::view::Viewpoint;
use crate::view::lamps::{BRIGHTNESS, SPREAD};

/// The most `glow`: many such layers still fit a half float.
const BRIGHTEST: f32 = 1000.0;

/// x, y, z and w.
pub(crate) type Clip = [Wide; 4];

pub(crate) struct Projector<'a> {
    pub style: Style,
    pub view: &'a Viewpoint,
    /// Of the matrix that takes what [`relative`](Self::relative) gives to clip space.
    pub rows: [[f32; 4]; 4],
    pub eye: Vec3,
    pub forward: Vec3,
    /// How far a metre can carry a point across the view's sides, and across its top and bottom.
    pub slopes: [f32; 2],
    sheet: &'a Sheet,
}

/// All of a vertex but its place and its texture coordinates.
pub(crate) struct Shade {
    color: Wide3,
    alpha: Wide,
    haze: Wide3,
    soft: Wide,
}

impl Shade {
    /// It is finite if the whole shade is, since fog that is not spoils every channel alike.
    #[inline(always)]
    pub(crate) fn witness(&self) -> Wide {
        self.alpha + self.color.x
    }

    #[inline(always)]
    pub(crate) fn at(&self, lane: usize) -> Vertex {
        let Shade { color, alpha, haze, soft } = self;
        Vertex {
            position: [0.0; 4],
            uv: [0.0; 2],
            color: [color.x.0[lane], color.y.0[lane], color.z.0[lane], alpha.0[lane]],
            haze: [haze.x.0[lane], haze.y.0[lane], haze.z.0[lane]],
            soft: soft.0[lane],
        }
    }
}

/// Multiplies an sRGB value in linear light. The curve goes on past 1.
#[inline(always)]
fn brighten(srgb: Wide, glow: Wide) -> Wide {
    use crate::srgb::{GAMMA, LINEAR_KNEE, OFFSET, SLOPE, SRGB_KNEE};
    let linear = srgb.above(SRGB_KNEE).pick((((srgb + OFFSET) / (1.0 + OFFSET)).log() * GAMMA).exp(), srgb / SLOPE);
    let light = linear * glow.above(BRIGHTEST).pick(BRIGHTEST, glow.max(0.0));
    light.above(LINEAR_KNEE).pick((light.log() / GAMMA).exp() * (1.0 + OFFSET) - OFFSET, light * SLOPE)
}

/// From clip space back to the world, or to logical pixels.
pub(crate) fn unprojection(style: &Style, view: &Viewpoint) -> DMat4 {
    let projector = Projector::new(style, view, &Sheet::WHOLE);
    let mut rows = Mat4::from_cols_array_2d(&projector.rows);
    if style.screen {
        rows.z_axis.z = 1.0;
    }
    DMat4::from_translation(projector.eye.as_dvec3()) * rows.transpose().as_dmat4().inverse()
}

impl<'a> Projector<'a> {
    pub(crate) fn new(style: &Style, view: &'a Viewpoint, sheet: &'a Sheet) -> Projector<'a> {
        let (mut clip, mut eye, mut forward) = (view.clip.transpose(), view.eye, view.forward);
        if style.screen {
            let scale = 2.0 * view.scale_factor / view.size;
            let (x, y) = (Vec4::new(scale.x, 0.0, 0.0, -1.0), Vec4::new(0.0, -scale.y, 0.0, 1.0));
            clip = Mat4::from_cols(x, y, Vec4::W * 0.5, Vec4::W);
            (eye, forward) = (Vec3::ZERO, Vec3::ZERO);
        } else if style.orientation == Orientation::Ground {
            clip.z_axis = view.lifted_depth;
        }
        let row = |row: usize| clip.col(row).truncate();
        let slopes = [0, 1].map(|axis| (row(3) + row(axis)).length().max((row(3) - row(axis)).length()));
        Projector { style: *style, view, rows: clip.to_cols_array_2d(), eye, forward, slopes, sheet }
    }

    /// A position from the eye, or in logical pixels.
    #[inline(always)]
    pub(crate) fn relative(&self, packet: &Packet, field: usize) -> Wide3 {
        packet.vector(field) - self.eye.into()
    }

    #[inline(always)]
    pub(crate) fn depth(&self, point: Wide3) -> Wide {
        point.dot(self.forward.into()) + 0.0
    }

    #[inline(always)]
    fn along(&self, row: usize, v: Wide3) -> Wide {
        let [x, y, z, _] = self.rows[row];
        v.x * x + v.y * y + v.z * z
    }

    #[inline(always)]
    pub(crate) fn project_offset(&self, offset: Wide3) -> Clip {
        [self.along(0, offset), self.along(1, offset), self.along(2, offset), self.along(3, offset)]
    }

    #[inline(always)]
    pub(crate) fn project(&self, point: Wide3) -> Clip {
        let ([x, y, z, w], rows) = (self.project_offset(point), &self.rows);
        [x + rows[0][3], y + rows[1][3], z + rows[2][3], w + rows[3][3]]
    }

    #[inline(always)]
    fn hidden_by_haze(&self, distance: Wide, height: Wide) -> Wide {
        let haze = &self.view.haze;
        let thinness = (height - haze.floor).max(0.0) * haze.thinning + 1.0;
        let hidden = Wide::ONE - ((distance - haze.start).max(0.0) * -haze.density / thinness).exp();
        hidden * (hidden * haze.ease + (1.0 - haze.ease))
    }

    /// Light adds up as the squares of sRGB values, near enough.
    #[inline(always)]
    fn light_at(&self, point: Wide3) -> Wide3 {
        let view = self.view;
        if view.lamps[0].radius <= 0.0 || self.style.screen {
            return view.ambient.into();
        }
        let mut light = Wide3::from(view.ambient * view.ambient);
        for lamp in view.lamps() {
            let way = point - lamp.pos.into();
            let far = (way.dot(way) / (lamp.radius * lamp.radius)).saturate();
            light = light
                + Wide3::from(lamp.color * BRIGHTNESS) * ((Wide::ONE - far) * (Wide::ONE - far) / (far * SPREAD + 1.0));
        }
        Wide3 { x: light.x.sqrt(), y: light.y.sqrt(), z: light.z.sqrt() }
    }

    /// Lit and fogged as at `point`.
    #[inline(always)]
    pub(crate) fn shade(&self, color: Wide3, alpha: Wide, point: Wide3, soft: Wide, glow: Wide) -> Shade {
        let light = if self.style.lit { self.light_at(point) } else { Vec3::ONE.into() };
        self.shade_in(light, (color, alpha), point, soft, glow)
    }

    /// The same in a given light.
    #[inline(always)]
    pub(crate) fn shade_in(
        &self,
        light: Wide3,
        (color, mut alpha): (Wide3, Wide),
        point: Wide3,
        soft: Wide,
        glow: Wide,
    ) -> Shade {
        let Projector { style, view, .. } = self;
        let mut color =
            Wide3 { x: color.x.saturate() * light.x, y: color.y.saturate() * light.y, z: color.z.saturate() * light.z };
        if style.has(GLOW) {
            color = Wide3 { x: brighten(color.x, glow), y: brighten(color.y, glow), z: brighten(color.z, glow) };
        }
        let mut haze = Wide3::from(Vec3::ZERO);
        if style.fog && (view.fog != Vec3::ZERO || view.haze.density > 0.0) {
            let distance = point.dot(point).sqrt();
            let mut clear =
                (Wide::ONE - ((distance - view.fog.x) * view.fog.y).saturate()) * (distance * -view.fog.z).exp();
            let mut veil = Wide3::from(view.fog_color) * (Wide::ONE - clear);
            if view.haze.density > 0.0 {
                let hidden = self.hidden_by_haze(distance, point.y + view.eye.y);
                clear = clear * (Wide::ONE - hidden);
                veil = veil * (Wide::ONE - hidden) + Wide3::from(view.haze.color) * hidden;
            }
            if matches!(style.blend, Blend::Alpha | Blend::Solid) {
                (color, haze) = (color * clear, veil);
            } else {
                alpha = alpha * clear;
            }
        }
        Shade { color, alpha, haze, soft: if style.soft { soft } else { Wide::ZERO } }
    }

    /// The texture coordinates of each frame's top left corner, and a frame's size.
    #[inline(always)]
    pub(crate) fn frames(&self, packet: &Packet) -> (Wide2, [f32; 2]) {
        let (grid, (start, size)) = (self.sheet.grid.as_vec2(), self.sheet.inset());
        let mut cell = Wide2 { x: Wide::ZERO, y: Wide::ZERO };
        if grid.element_product() > 1.0 {
            let frame = packet.number(FRAME).floor().modulo(grid.element_product());
            cell.y = ((frame + 0.5) / grid.x).floor();
            cell.x = frame - cell.y * grid.x;
        }
        (Wide2 { x: (cell.x + start.x) / grid.x, y: (cell.y + start.y) / grid.y }, (size / grid).into())
    }
}
