//! The corners of plain quads. `quad.wgsl` makes the same on the GPU.

use glam::Vec3;

use crate::formula::op::Lanes;
use crate::primitive::Orientation;
use crate::primitive::field::{ALPHA, COLOR, FACING, GLOW, PIVOT, POS, ROTATION, SIZE, SOFT, UP, UV};
use crate::primitive::geometry::{Clip, Geometry, Mask, Packet, Projector, Sink, Vertex, WIDTH, Wide, Wide2, Wide3};

/// The directions of the image's right and up, before it is rotated.
#[inline(always)]
fn axes(packet: &Packet, projector: &Projector) -> (Wide3, Wide3) {
    let Projector { style, view, .. } = projector;
    let (right, up): (Wide3, Wide3) = match style.orientation {
        _ if style.screen => (Vec3::X.into(), Vec3::NEG_Y.into()),
        Orientation::Camera => (view.right.into(), view.up.into()),
        Orientation::Upright => (view.right.with_y(0.0).normalize_or(Vec3::X).into(), Vec3::Y.into()),
        Orientation::Ground => (Vec3::X.into(), Vec3::NEG_Z.into()),
        Orientation::Normal => {
            let normal = packet.vector(FACING).normalize_or(Vec3::Z.into());
            let right = Wide3 { x: normal.z, y: Wide::ZERO, z: -normal.x }.normalize_or(Vec3::X.into());
            (right, normal.cross(right))
        }
    };
    if !style.has(UP) {
        return (right, up);
    }
    let wanted = packet.vector(UP);
    let turn = Wide2 { x: wanted.dot(right), y: wanted.dot(up) }.normalize_or(Wide2 { x: Wide::ZERO, y: Wide::ONE });
    (right * turn.y - up * turn.x, right * turn.x + up * turn.y)
}

#[inline(always)]
fn sum(a: &Clip, b: &Clip) -> Clip {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
}

#[inline(always)]
fn corner(place: &Clip, u: &Wide, v: &Wide, shaded: Vertex, lane: usize) -> Vertex {
    let position = [place[0].0[lane], place[1].0[lane], place[2].0[lane], place[3].0[lane]];
    Vertex { position, uv: [u.0[lane], v.0[lane]], ..shaded }
}

pub(super) struct QuadGeometry;

impl Geometry for QuadGeometry {
    #[inline(always)]
    fn is_visible(packet: &Packet, projector: &Projector) -> Mask {
        let (size, pivot) = (packet.pair(SIZE), packet.pair(PIVOT));
        let reach = size.x.abs() * ((pivot.x - 0.5).abs() + 0.5) + size.y.abs() * ((pivot.y - 0.5).abs() + 0.5);
        let [x, y, _, w] = projector.project(projector.relative(packet, POS));
        let slopes = projector.slopes;
        let is_out = (x.abs() - w).above(reach * slopes[0]) | (y.abs() - w).above(reach * slopes[1]);
        packet.alpha(ALPHA).above(0.0) & !is_out
    }

    #[inline(always)]
    fn add(packet: &Packet, projector: &Projector, sink: &mut Sink) {
        let (pos, size, pivot) = (projector.relative(packet, POS), packet.pair(SIZE), packet.pair(PIVOT));
        let (mut right, mut up) = axes(packet, projector);
        if !matches!(packet.columns.fields[ROTATION], Lanes::Same(0.0)) {
            let angle = packet.number(ROTATION);
            let (sin, cos) = (angle.sin(), angle.cos());
            (right, up) = (right * cos + up * sin, up * cos - right * sin);
        }
        let (right, down) = (right * size.x, up * -size.y);
        let top_left = projector.project(pos - right * pivot.x - down * pivot.y);
        let (right, down) = (projector.project_offset(right), projector.project_offset(down));
        let (top_right, bottom_left) = (sum(&top_left, &right), sum(&top_left, &down));
        let bottom_right = sum(&top_right, &down);

        let (start, extent) = projector.frames(packet);
        let (low, high) = (packet.pair(UV), packet.pair(UV + 2));
        let (left, far_side) = (start.x + low.x.saturate() * extent[0], start.x + high.x.saturate() * extent[0]);
        let (top, bottom) = (start.y + low.y.saturate() * extent[1], start.y + high.y.saturate() * extent[1]);
        let shade =
            projector.shade(packet.vector(COLOR), packet.alpha(ALPHA), pos, packet.number(SOFT), packet.number(GLOW));
        let depth = projector.depth(pos);

        let [x, y, z, w] = sum(&sum(&top_right, &bottom_left), &bottom_right);
        let is_finite = (x + y + z + w + shade.witness()).is_finite();
        for lane in 0..packet.len.min(WIDTH) {
            if is_finite.at(lane) {
                let shaded = shade.at(lane);
                let corners = [
                    corner(&top_left, &left, &top, shaded, lane),
                    corner(&top_right, &far_side, &top, shaded, lane),
                    corner(&bottom_left, &left, &bottom, shaded, lane),
                    corner(&bottom_right, &far_side, &bottom, shaded, lane),
                ];
                sink.add(corners, depth.0[lane]);
            }
        }
    }
}
