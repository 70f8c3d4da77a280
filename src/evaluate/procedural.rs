//! A primitive with a texture function as triangles: a grid, whose corners have the function's colours.

mod ground_fill;

use glam::{DMat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::blocks::Block;
use super::pixels::{Job, Pixels, Spot};
use super::segments::Member;
use crate::formula::op::LANES;
use crate::frame::Span;
use crate::primitive::geometry::{Grid, SegmentMesh, Segmented, Sink, Strip, Vertex, unprojection};
use crate::primitive::{Style, fill_corner};
use crate::texture::Sheet;
use crate::view::Viewpoint;
use ground_fill::{lay_on_ground, widen_sky};

/// A fill has about so many cells, whatever the view's size.
const FILL_CELLS: f32 = 900.0;
const MIN_FILL_CELLS: UVec2 = UVec2::new(4, 3);
/// A line or a quad has cells of about so many pixels.
const CELL_PIXELS: f32 = 10.0;
const MAX_CELLS: f32 = 24.0;
/// The most, where the result is only measured.
const MEASURED_CELLS: UVec2 = UVec2::new(8, 8);
/// The segments of a segmented one are divided until it has about so many along a side.
const MAX_SEGMENTED_CELLS: f32 = 48.0;
/// What finer grids than the coarsest may cost in a frame, and what each corner costs besides the function. In operations.
const MAX_DETAIL: usize = 1 << 27;
const CORNER_COST: usize = 256;

#[derive(Default)]
pub(super) struct ProceduralMesher {
    pub pixels: Pixels,
    grids: Vec<Grid>,
    /// One for each spot.
    corners: Vec<Vertex>,
    /// One primitive, before it is divided.
    plain: (Vec<Vertex>, Vec<Strip>),
    segment_mesh: SegmentMesh,
    normals: Vec<Vec3>,
    detail_spent: usize,
}

/// Whether the primitive is a fill that is laid on the ground and the sky, and so depth-tested.
pub(super) fn is_laid(style: &Style, reads_scenery: bool, view: &Viewpoint) -> bool {
    style.is_full_screen() && reads_scenery && !view.rays.is_flat
}

impl ProceduralMesher {
    pub(super) fn begin_frame(&mut self) {
        self.detail_spent = 0;
        self.pixels.forget_scenery();
    }

    pub(super) fn add(&mut self, job: Job, block: &Block, sink: &mut Sink) {
        let unproject = unprojection(&block.columns.style, job.view);
        for (lane, spawn) in block.each_living() {
            if block.columns.style.is_full_screen() {
                self.add_fill(job, block, (lane, &spawn));
            } else {
                self.add_shape(job, block, (lane, &spawn), unproject);
            }
            if self.corners.len() >= LANES {
                self.flush(job, block, sink);
            }
        }
        self.flush(job, block, sink);
    }

    /// Call [`flush`](Self::flush) after the last of a block.
    pub(super) fn add_segmented(
        &mut self,
        job: Job,
        block: &Block,
        (segmented, member): (Segmented, &Member),
        sink: &mut Sink,
    ) {
        let view = job.view;
        let Some(coarse) = self.segment_mesh.lay(segmented, &Sheet::WHOLE, view) else { return };
        let (vertices, row) = (std::mem::take(&mut self.segment_mesh.vertices), coarse.row_len());
        let longest = |(a, b): (usize, usize)| apart(&vertices[a], &vertices[b], view);
        let across = (1..vertices.len()).filter(|at| at % row != 0).map(|at| longest((at - 1, at))).fold(0.0, f32::max);
        let pixels = Vec2::new(across, coarse.pairs().map(longest).fold(0.0, f32::max));
        let splits =
            (pixels / CELL_PIXELS).ceil().min(MAX_SEGMENTED_CELLS / coarse.cells.as_vec2()).as_uvec2().max(UVec2::ONE);
        let grid = self.begin_grid(job, coarse.cells * splits, coarse.cells, coarse.depth);

        self.normals.clear();
        self.normals.extend(
            (0..vertices.len())
                .map(|at| fixed_normal(&block.columns.style, view).unwrap_or_else(|| normal_at(segmented, at, row))),
        );
        let unproject = unprojection(&block.columns.style, view);
        for place in grid.corners().map(|corner| corner * coarse.cells.as_vec2()) {
            let cell = place.as_uvec2().min(coarse.cells - 1);
            let (at, t) = (cell.y as usize * row + cell.x as usize, place - cell.as_vec2());
            let [top, bottom] = [at, at + row].map(|at| mix(&vertices[at], &vertices[at + 1], t.x));
            let normals = [at, at + row].map(|at| self.normals[at].lerp(self.normals[at + 1], t.x));
            let (vertex, normal) =
                (mix(&top, &bottom, t.y), normals[0].lerp(normals[1], t.y).normalize_or(-view.forward));
            let (place, uv, pos) = (place_of(&vertex), vertex.uv.into(), pos_of(&vertex, &unproject));
            self.pixels.spots.push(Spot { place, uv, pos, normal, lane: member.lane, slot: member.spawn.slot });
            self.corners.push(vertex);
        }
        self.segment_mesh.vertices = vertices;
        if self.corners.len() >= LANES {
            self.flush(job, block, sink);
        }
    }

    /// Falls back to `fewest` cells when the frame has had its detail.
    fn begin_grid(&mut self, job: Job, wanted: UVec2, fewest: UVec2, depth: f32) -> Grid {
        let wanted = if self.pixels.scene_grey.is_some() { wanted.min(MEASURED_CELLS).max(fewest) } else { wanted };
        let cost = (wanted + 1).element_product() as usize * (job.procedural.cost + CORNER_COST);
        let is_affordable = self.detail_spent + cost <= MAX_DETAIL;
        self.detail_spent += if is_affordable { cost } else { 0 };
        let grid = Grid { first: self.corners.len(), cells: if is_affordable { wanted } else { fewest }, depth };
        self.grids.push(grid);
        grid
    }

    fn add_fill(&mut self, job: Job, block: &Block, particle: (usize, &Span)) {
        let (view, fill) = (job.view, block.columns.primitive(particle.0));
        let columns = (FILL_CELLS * view.size.x / view.size.y).sqrt().clamp(4.0, FILL_CELLS / 4.0);
        let grid =
            self.begin_grid(job, Vec2::new(columns, FILL_CELLS / columns).round().as_uvec2(), MIN_FILL_CELLS, 0.0);
        for place in grid.corners().map(|corner| (corner - 0.5) * Vec2::new(2.0, -2.0)) {
            self.corners.push(fill_corner(&fill, place, view));
            self.pixels.spots.push(Spot::of_fill(&fill, particle, place, view));
        }
    }

    fn add_shape(&mut self, job: Job, block: &Block, (lane, spawn): (usize, &Span), unproject: DMat4) {
        let (view, (mut vertices, mut strips)) = (job.view, std::mem::take(&mut self.plain));
        block.columns.only(lane).tessellate(
            &Sheet::WHOLE,
            view,
            &mut Sink { vertices: &mut vertices, strips: &mut strips },
        );
        let pos = |vertex: &Vertex| pos_of(vertex, &unproject);
        for strip in strips.drain(..) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|corner| vertices[strip.first as usize + corner]);
            let normal = fixed_normal(&block.columns.style, view)
                .unwrap_or_else(|| (pos(&c) - pos(&a)).cross(pos(&b) - pos(&a)).normalize_or(-view.forward));
            let pixels =
                Vec2::new(apart(&a, &b, view).max(apart(&c, &d, view)), apart(&a, &c, view).max(apart(&b, &d, view)));
            let fewest = pixels.ceil().clamp(Vec2::ONE, Vec2::splat(2.0));
            let wanted = (pixels / CELL_PIXELS).ceil().clamp(fewest, Vec2::splat(MAX_CELLS));
            for corner in self.begin_grid(job, wanted.as_uvec2(), fewest.as_uvec2(), strip.depth).corners() {
                let vertex = mix(&mix(&a, &b, corner.x), &mix(&c, &d, corner.x), corner.y);
                let (place, uv) = (place_of(&vertex), vertex.uv.into());
                self.pixels.spots.push(Spot { place, uv, pos: pos(&vertex), normal, lane, slot: spawn.slot });
                self.corners.push(vertex);
            }
        }
        vertices.clear();
        self.plain = (vertices, strips);
    }

    pub(super) fn flush(&mut self, job: Job, block: &Block, sink: &mut Sink) {
        self.pixels.find_scenery(job);
        if is_laid(&block.columns.style, job.procedural.reads_scenery, job.view) {
            let lay = if block.columns.style.depth_test { widen_sky } else { lay_on_ground };
            self.grids.iter().for_each(|&grid| lay(grid, &mut self.pixels, &mut self.corners, job.frame));
        }
        self.pixels.row_len = if let [only] = self.grids[..] { Some(only.row_len()) } else { None };
        self.pixels.run(job, block);
        for (corner, color) in self.corners.iter_mut().zip(&self.pixels.colors) {
            corner.color = (Vec4::from(corner.color) * color).into();
        }
        self.grids.drain(..).for_each(|grid| grid.add_cells(&self.corners, sink));
        self.corners.clear();
        self.pixels.spots.clear();
    }
}

/// `None` if it depends on the corners.
fn fixed_normal(style: &Style, view: &Viewpoint) -> Option<Vec3> {
    if style.screen { Some(Vec3::Z) } else { style.kind.spec().has_width.then(|| -view.forward) }
}

/// Of a quad whose rows have `row` corners. It is zero where a row or a column shrinks to a point.
fn normal_at(segmented: Segmented, at: usize, row: usize) -> Vec3 {
    let (x, y, rows) = (at % row, at / row, segmented.corners.len() / row);
    let right = tangent(x, row - 1, |x| segmented.corners[y * row + x].pos);
    tangent(y, rows - 1, |y| segmented.corners[y * row + x].pos).cross(right).normalize_or_zero()
}

/// Along the parabola through the nearest three points, so that the two sides of a seam agree.
fn tangent(at: usize, last: usize, point: impl Fn(usize) -> Vec3) -> Vec3 {
    let first = at.saturating_sub(1).min(last.saturating_sub(2));
    let step = point(first + 1) - point(first);
    if last == 1 {
        return step;
    }
    step + (point(first + 2) - point(first + 1) - step) * ((at - first) as f32 - 0.5)
}

fn pos_of(vertex: &Vertex, unproject: &DMat4) -> Vec3 {
    let point = *unproject * Vec4::from(vertex.position).as_dvec4();
    (point.xyz() / point.w).as_vec3()
}

fn place_of(vertex: &Vertex) -> Vec2 {
    Vec2::from_slice(&vertex.position) / vertex.position[3].max(1e-6)
}

/// In physical pixels.
fn apart(a: &Vertex, b: &Vertex, view: &Viewpoint) -> f32 {
    ((place_of(a) - place_of(b)) * view.size / 2.0).length().min(f32::MAX)
}

fn mix(a: &Vertex, b: &Vertex, t: f32) -> Vertex {
    type Numbers = [f32; size_of::<Vertex>() / 4];
    let (a, b): (&Numbers, &Numbers) = (bytemuck::cast_ref(a), bytemuck::cast_ref(b));
    bytemuck::cast::<Numbers, _>(std::array::from_fn(|part| a[part] + (b[part] - a[part]) * t))
}
