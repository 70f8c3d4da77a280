//! The corners of straight lines. `line.wgsl` makes the same on the GPU.
//!
//! A line is widened on the screen, and fades over one pixel at each edge: by `Texture::line_edges`, unless it has a
//! texture of its own. So it has four rails of corners: an edge, both sides of the solid middle, and the other edge.

use glam::Vec3;

use crate::primitive::field::{
    self, AFTER, ALPHA, ALPHA_TO, BEFORE, COLOR, COLOR_TO, FROM, GLOW, PIXELS, SOFT, TO, WIDTH_TO,
};
use crate::primitive::geometry::{
    Clip, Geometry, Mask, Packet, Projector, Shade, Sink, Vertex, WIDTH, Wide, Wide2, Wide3,
};

/// Lines are cut off this many metres in front of the camera, where projecting them still works.
pub(super) const NEAREST: f32 = 0.01;
/// A mitre reaches at most twice the line's half width.
const SHARPEST_MITRE: f32 = 0.5;
/// Where each rail lies in the texture of edges.
pub(super) const EDGE_TEXELS: [f32; 4] = [0.5 / 3.0, 0.5, 0.5, 2.5 / 3.0];

/// One end of the part of each line that is in front of the camera.
struct End {
    /// From 0 at `from` to 1 at `to`.
    along: Wide,
    is_cut: Mask,
    /// In pixels.
    centre: Wide2,
    width: Wide,
    z: Wide,
}

/// The corners at one end.
struct Rails {
    places: [Wide2; 4],
    z: Wide,
    u: Wide,
    v: [Wide; 4],
    shade: Shade,
}

impl Rails {
    #[inline(always)]
    fn corner(&self, rail: usize, lane: usize, is_textured: bool) -> Vertex {
        let mut vertex = self.shade.at(lane);
        vertex.position = [self.places[rail].x.0[lane], self.places[rail].y.0[lane], self.z.0[lane], 1.0];
        vertex.uv = [self.u.0[lane], self.v[rail].0[lane]];
        if is_textured && (rail == 0 || rail == 3) {
            vertex.color[3] = 0.0;
        }
        vertex
    }

    #[inline(always)]
    fn is_finite(&self) -> Mask {
        let [first, .., last] = self.places;
        (first.x + first.y + last.x + last.y + self.z + self.shade.witness()).is_finite()
    }
}

struct Lines<'a> {
    packet: &'a Packet<'a>,
    projector: &'a Projector<'a>,
    points: [Wide3; 2],
    clips: [Clip; 2],
    nearest: f32,
}

impl Lines<'_> {
    #[inline(always)]
    fn to_pixels(&self, [x, y, _, w]: Clip) -> Wide2 {
        let size = self.projector.view.size;
        Wide2 { x: x * (size.x / 2.0), y: y * (size.y / 2.0) } * (Wide::ONE / w)
    }

    #[inline(always)]
    fn end(&self, which: usize) -> End {
        let Lines { packet, projector, clips: [a, b], .. } = self;
        let is_cut = self.clips[which][3].below(self.nearest);
        let along = is_cut.pick((Wide::from(self.nearest) - a[3]) / (b[3] - a[3]), which as f32);
        let clip = [a[0].mix(b[0], along), a[1].mix(b[1], along), a[2].mix(b[2], along), a[3].mix(b[3], along)];
        let unit = if projector.style.screen || projector.style.has(PIXELS) {
            projector.view.scale_factor.into()
        } else {
            Wide::from(projector.view.pixels_per_metre) / clip[3]
        };
        let width = packet.number(field::WIDTH).mix(packet.number(WIDTH_TO), along).max(0.0) * unit;
        End { along, is_cut, centre: self.to_pixels(clip), width, z: clip[2] / clip[3] }
    }

    /// The way across the line at an end that has a neighbour at `joint`.
    #[inline(always)]
    fn mitre(&self, end: &End, joint: usize, normal: Wide2) -> Wide2 {
        if !self.projector.style.has(joint) {
            return normal;
        }
        let neighbour = self.projector.project(self.projector.relative(self.packet, joint));
        let onward = (self.to_pixels(neighbour) - end.centre) * if joint == AFTER { 1.0 } else { -1.0 };
        let mitre = (normal + onward.normalize_or(Wide2 { x: Wide::ZERO, y: Wide::ZERO }).perp()).normalize_or(normal);
        let across = mitre * (Wide::ONE / mitre.dot(normal).max(SHARPEST_MITRE));
        across.only_if(neighbour[3].above(self.nearest) & !end.is_cut, normal)
    }

    #[inline(always)]
    fn rails(&self, end: &End, across: Wide2, widest: Wide) -> Rails {
        let Lines { packet, projector, points, .. } = self;
        // An end thinner than a pixel is drawn a pixel wide, and dimmed so that the whole line keeps its light.
        let dimming = (Wide::ONE - end.width).max(0.0) * 3.0 / (widest.max(1.0) + 2.0);
        let color = packet.vector(COLOR).mix(packet.vector(COLOR_TO), end.along);
        let alpha = packet.alpha(ALPHA).mix(packet.alpha(ALPHA_TO), end.along) * (Wide::ONE - dimming);
        let shade = projector.shade(
            color,
            alpha,
            points[0].mix(points[1], end.along),
            packet.number(SOFT),
            packet.number(GLOW),
        );

        let (half, pixel) = (end.width.max(1.0) * 0.5, 2.0 / projector.view.size);
        let offsets = [half + 0.5, half - 0.5, -half + 0.5, -half - 0.5];
        let mut rails = Rails { places: [across; 4], z: end.z, u: 0.5.into(), v: [Wide::ZERO; 4], shade };
        for rail in 0..4 {
            let place = end.centre + across * offsets[rail];
            rails.places[rail] = Wide2 { x: place.x * pixel.x, y: place.y * pixel.y };
            rails.v[rail] = EDGE_TEXELS[rail].into();
        }
        if projector.style.is_textured() {
            let (start, extent) = projector.frames(packet);
            rails.u = start.x + end.along * extent[0];
            for (v, offset) in rails.v.iter_mut().zip(offsets) {
                *v = start.y + (Wide::from(0.5) - offset / (half * 2.0 + 1.0)) * extent[1];
            }
        }
        rails
    }
}

pub(super) struct LineGeometry;

impl Geometry for LineGeometry {
    #[inline(always)]
    fn is_visible(packet: &Packet, projector: &Projector) -> Mask {
        let (a, b) =
            (projector.project(projector.relative(packet, FROM)), projector.project(projector.relative(packet, TO)));
        // A mitre reaches as far as the whole width, and the soft edge a little further.
        let width = packet.number(field::WIDTH).max(packet.number(WIDTH_TO)).max(0.0);
        let (pixels, pixels_by_depth) = if projector.style.screen || projector.style.has(PIXELS) {
            (width * projector.view.scale_factor + 2.0, Wide::ZERO)
        } else {
            (Wide::from(2.0), width * projector.view.pixels_per_metre)
        };
        let is_out = are_beyond(0, [&a, &b], pixels, pixels_by_depth, projector)
            | are_beyond(1, [&a, &b], pixels, pixels_by_depth, projector);
        packet.alpha(ALPHA).max(packet.alpha(ALPHA_TO)).above(0.0) & !is_out
    }

    #[inline(always)]
    fn add(packet: &Packet, projector: &Projector, sink: &mut Sink) {
        let points = [projector.relative(packet, FROM), projector.relative(packet, TO)];
        let clips = [projector.project(points[0]), projector.project(points[1])];
        let nearest = NEAREST * Vec3::from_slice(&projector.rows[3]).length();
        let lines = Lines { packet, projector, points, clips, nearest };
        let (start, finish) = (lines.end(0), lines.end(1));
        let run = finish.centre - start.centre;
        // It is not finite where the line has no length.
        let normal = run.perp() * (Wide::ONE / run.dot(run).sqrt());
        let widest = start.width.max(finish.width);
        let a = lines.rails(&start, lines.mitre(&start, BEFORE, normal), widest);
        let b = lines.rails(&finish, lines.mitre(&finish, AFTER, normal), widest);

        let shows = clips[0][3].max(clips[1][3]).above(nearest) & a.is_finite() & b.is_finite();
        let (has_middle, is_textured) = (widest.above(1.0), projector.style.is_textured());
        let depth = projector.depth((points[0] + points[1]) * 0.5);
        for lane in 0..packet.len.min(WIDTH) {
            if !shows.at(lane) {
                continue;
            }
            let first = [a.corner(0, lane, is_textured), b.corner(0, lane, is_textured)];
            let last = [a.corner(3, lane, is_textured), b.corner(3, lane, is_textured)];
            if is_textured || has_middle.at(lane) {
                let second = [a.corner(1, lane, is_textured), b.corner(1, lane, is_textured)];
                let third = [a.corner(2, lane, is_textured), b.corner(2, lane, is_textured)];
                sink.add(
                    [first[0], first[1], second[0], second[1], third[0], third[1], last[0], last[1]],
                    depth.0[lane],
                );
            } else {
                sink.add([first[0], first[1], last[0], last[1]], depth.0[lane]);
            }
        }
    }
}

/// Whether both ends are past the same edge of the view, by more than the pixels given.
#[inline(always)]
fn are_beyond(axis: usize, [a, b]: [&Clip; 2], pixels: Wide, pixels_by_depth: Wide, projector: &Projector) -> Mask {
    let pixel = 2.0 / projector.view.size[axis];
    let (stretch, margin) = (pixels * pixel + 1.0, pixels_by_depth * pixel);
    let (edge_a, edge_b) = (a[3] * stretch + margin, b[3] * stretch + margin);
    (a[axis].above(edge_a) & b[axis].above(edge_b)) | (a[axis].below(-edge_a) & b[axis].below(-edge_b))
}
