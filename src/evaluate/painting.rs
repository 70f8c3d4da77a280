//! A primitive with a texture function as triangles: a grid, whose corners have the function's colours.

use glam::{DMat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::blocks::Block;
use super::geometry::{Sink, Strip, Vertex, add_block, fill_corner, unprojection};
use super::pixels::{Job, Pixels, Spot};
use super::scenery::Sight;
use crate::formula::op::LANES;
use crate::frame::Span;
use crate::primitive::{Kind, Style};
use crate::texture::Sheet;
use crate::view::Viewpoint;

/// A fill has about so many cells, whatever the view's size.
const FILL_CELLS: f32 = 1300.0;
const FEWEST_FILL_CELLS: UVec2 = UVec2::new(4, 3);
/// A line or a quad has cells of about so many pixels.
const CELL_PIXELS: f32 = 10.0;
const MOST_CELLS: f32 = 24.0;
/// What finer grids than the coarsest may cost in a frame, and what each corner costs besides the function. In sums.
const MOST_DETAIL: usize = 1 << 27;
const CORNER_COST: usize = 256;
/// How far above the ground a fill lies, so that its flat cells clear the hills: in metres, and for each metre away.
const LIFT: [f32; 2] = [0.1, 0.005];
/// A corner this many times as far as the one below it is over the brow of a hill.
const BROW: f32 = 1.6;

/// Its corners are counted row by row.
#[derive(Clone, Copy)]
struct Grid {
    first: usize,
    cells: UVec2,
    depth: f32,
}

impl Grid {
    /// From 0 to 1.
    fn corners(self) -> impl Iterator<Item = Vec2> {
        let cells = self.cells;
        (0..=cells.y).flat_map(move |y| (0..=cells.x).map(move |x| UVec2::new(x, y).as_vec2() / cells.as_vec2()))
    }

    fn row_len(self) -> usize {
        self.cells.x as usize + 1
    }
}

#[derive(Default)]
pub(super) struct Painter {
    pixels: Pixels,
    grids: Vec<Grid>,
    /// One for each spot.
    corners: Vec<Vertex>,
    /// One primitive, before it is divided.
    plain: (Vec<Vertex>, Vec<Strip>),
    detail_spent: usize,
}

/// Whether the primitive is a fill that is laid on the ground and the sky, and so depth-tested.
pub(super) fn is_laid(style: &Style, reads_scenery: bool, view: &Viewpoint) -> bool {
    style.kind == Kind::Fill && reads_scenery && !view.rays.is_flat
}

impl Painter {
    pub(super) fn begin_frame(&mut self) {
        self.detail_spent = 0;
        self.pixels.forget_scenery();
    }

    pub(super) fn add(&mut self, job: Job, block: &Block, sink: &mut Sink) {
        if job.paint.reads_picture {
            return;
        }
        let unproject = unprojection(&block.style, &job.frame.view);
        for (lane, birth) in block.each_living() {
            if block.style.kind == Kind::Fill {
                self.add_fill(job, block, (lane, &birth));
            } else {
                self.add_shape(job, block, (lane, &birth), unproject);
            }
            if self.corners.len() >= LANES {
                self.flush(job, block, sink);
            }
        }
        self.flush(job, block, sink);
    }

    /// Falls back to `fewest` cells when the frame has had its detail.
    fn begin_grid(&mut self, job: Job, wanted: UVec2, fewest: UVec2, depth: f32) -> Grid {
        let cost = (wanted + 1).element_product() as usize * (job.paint.cost + CORNER_COST);
        let is_affordable = self.detail_spent + cost <= MOST_DETAIL;
        self.detail_spent += if is_affordable { cost } else { 0 };
        let grid = Grid { first: self.corners.len(), cells: if is_affordable { wanted } else { fewest }, depth };
        self.grids.push(grid);
        grid
    }

    fn add_fill(&mut self, job: Job, block: &Block, particle: (usize, &Span)) {
        let (view, fill) = (&job.frame.view, block.primitive(particle.0));
        let columns = (FILL_CELLS * view.size.x / view.size.y).sqrt().clamp(4.0, FILL_CELLS / 4.0);
        let grid =
            self.begin_grid(job, Vec2::new(columns, FILL_CELLS / columns).round().as_uvec2(), FEWEST_FILL_CELLS, 0.0);
        for place in grid.corners().map(|corner| (corner - 0.5) * Vec2::new(2.0, -2.0)) {
            self.corners.push(fill_corner(&fill, place, view));
            self.pixels.spots.push(Spot::of_fill(&fill, particle, place, view));
        }
    }

    fn add_shape(&mut self, job: Job, block: &Block, (lane, birth): (usize, &Span), unproject: DMat4) {
        let (view, (mut vertices, mut strips)) = (&job.frame.view, std::mem::take(&mut self.plain));
        add_block(&block.only(lane), &Sheet::WHOLE, view, &mut Sink { vertices: &mut vertices, strips: &mut strips });
        let pos = |vertex: &Vertex| {
            let point = unproject * Vec4::from(vertex.position).as_dvec4();
            (point.xyz() / point.w).as_vec3()
        };
        for strip in strips.drain(..) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|corner| vertices[strip.first as usize + corner]);
            let normal = match block.style.kind {
                _ if block.style.screen => Vec3::Z,
                Kind::Line => -view.forward,
                _ => (pos(&c) - pos(&a)).cross(pos(&b) - pos(&a)).normalize_or(-view.forward),
            };
            let pixels =
                Vec2::new(apart(&a, &b, view).max(apart(&c, &d, view)), apart(&a, &c, view).max(apart(&b, &d, view)));
            let fewest = pixels.ceil().clamp(Vec2::ONE, Vec2::splat(2.0));
            let wanted = (pixels / CELL_PIXELS).ceil().clamp(fewest, Vec2::splat(MOST_CELLS));
            for corner in self.begin_grid(job, wanted.as_uvec2(), fewest.as_uvec2(), strip.depth).corners() {
                let vertex = mix(&mix(&a, &b, corner.x), &mix(&c, &d, corner.x), corner.y);
                let (place, uv) = (place_of(&vertex), vertex.uv.into());
                self.pixels.spots.push(Spot { place, uv, pos: pos(&vertex), normal, lane, slot: birth.slot });
                self.corners.push(vertex);
            }
        }
        vertices.clear();
        self.plain = (vertices, strips);
    }

    fn flush(&mut self, job: Job, block: &Block, sink: &mut Sink) {
        self.pixels.find_scenery(job);
        if is_laid(&block.style, job.paint.reads_scenery, &job.frame.view) {
            let lay = if block.style.depth_test { widen_sky } else { lay_on_ground };
            self.grids.iter().for_each(|&grid| lay(grid, &mut self.pixels, &mut self.corners, &job.frame.view));
        }
        self.pixels.run(job, block);
        for (corner, color) in self.corners.iter_mut().zip(&self.pixels.colors) {
            corner.color = (Vec4::from(corner.color) * color).into();
        }
        self.grids.drain(..).for_each(|grid| add_cells(grid, &self.corners[grid.first..], sink));
        self.corners.clear();
        self.pixels.spots.clear();
    }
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

/// The places of a grid's corners that have a corner below them, with that one's.
fn with_next_row(grid: Grid) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    (grid.first..grid.first + grid.row_len() * grid.cells.y as usize).map(move |at| (at, at + grid.row_len()))
}

/// For a fill that lies behind all scenery: the depth test cuts it off more exactly than the grid could.
fn widen_sky(grid: Grid, pixels: &mut Pixels, _: &mut [Vertex], view: &Viewpoint) {
    for (above, at) in with_next_row(grid).rev() {
        if pixels.sights[above].is_sky() {
            let (start, step) = view.rays.through(pixels.spots[at].place);
            pixels.sights[at] = Sight::sky(view.eye + start, step.normalize_or_zero());
        }
    }
}

fn lay_on_ground(grid: Grid, pixels: &mut Pixels, corners: &mut [Vertex], view: &Viewpoint) {
    let lifted = |at: usize| {
        let (sight, step) = (&pixels.sights[at], view.rays.through(pixels.spots[at].place).1);
        let nearer = (LIFT[0] + LIFT[1] * sight.distance) / step.dot(sight.normal).abs().max(0.02);
        let most = if view.rays.is_parallel() { f32::MAX } else { sight.depth / 2.0 };
        sight.depth - nearer.min(most)
    };
    let end = grid.first + grid.row_len() * (grid.cells.y as usize + 1);
    for (at, corner) in (grid.first..end).zip(&mut corners[grid.first..]) {
        let (own, below) =
            (lifted(at), if at + grid.row_len() < end { lifted(at + grid.row_len()) } else { f32::INFINITY });
        let depth = if below > 0.0 && own > below * BROW { below } else { own };
        corner.position[2] = if depth.is_finite() { view.rays.z_at(depth) } else { view.rays.sky_z };
    }
}

/// Leaves out those that are wholly transparent.
fn add_cells(grid: Grid, corners: &[Vertex], sink: &mut Sink) {
    let shows = |corner: &Vertex| corner.color[3] > 0.0;
    for row in 0..grid.cells.y as usize {
        let (top, bottom) = corners[row * grid.row_len()..][..2 * grid.row_len()].split_at(grid.row_len());
        let mut is_joined = false;
        for (top, bottom) in top.windows(2).zip(bottom.windows(2)) {
            let was_joined = std::mem::replace(&mut is_joined, top.iter().chain(bottom).any(shows));
            if is_joined && !was_joined {
                sink.vertices.extend([top[0], bottom[0]]);
            }
            if is_joined {
                sink.strips.push(Strip { first: sink.vertices.len() as u32 - 2, depth: grid.depth });
                sink.vertices.extend([top[1], bottom[1]]);
            }
        }
    }
}
