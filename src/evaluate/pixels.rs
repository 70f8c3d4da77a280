//! Runs a texture function on the CPU, at some spots of its primitives.

use glam::{Vec2, Vec3, Vec4};

use super::blocks::{Block, Blocks};
use super::scenery::{self, Hit};
use crate::formula::columns::{Inputs, Machine};
use crate::formula::inputs::{Pixel, TextureSource, Varying};
use crate::formula::op::{LANES, Lanes};
use crate::frame::{CachedImage, Frame, Group, Source, Span};
use crate::primitive::Primitive;
use crate::primitive::field::{OFFSET, TILE};
use crate::texture::Texture;
use crate::trace::procedural::Procedural;
use crate::view::Viewpoint;

/// Operations that the CPU spends on its copy of a cached texture.
const COPY_COST: usize = 1 << 19;

/// One call's texture function, and all that it reads.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub frame: &'a Frame,
    /// The frame's, as it holds for this draw's layer.
    pub view: &'a Viewpoint,
    pub source: &'a Source,
    pub group: &'a Group,
    pub procedural: &'a Procedural,
}

#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// In the view, from −1 to 1 with y up.
    pub place: Vec2,
    pub uv: Vec2,
    pub pos: Vec3,
    pub normal: Vec3,
    /// Its particle's lane in the block, and instance's slot in the group.
    pub lane: usize,
    pub slot: u32,
}

fn to_screen(place: Vec2, view: &Viewpoint) -> Vec2 {
    (place * Vec2::new(0.5, -0.5) + 0.5) * view.size / view.scale_factor
}

impl Spot {
    pub(super) fn halfway_to(&self, other: &Spot) -> Spot {
        Spot {
            place: self.place.midpoint(other.place),
            uv: self.uv.midpoint(other.uv),
            pos: self.pos.midpoint(other.pos),
            ..*self
        }
    }

    pub(super) fn of_fill(fill: &Primitive, (lane, spawn): (usize, &Span), place: Vec2, view: &Viewpoint) -> Spot {
        let (screen, (start, step)) = (to_screen(place, view), view.rays.through(place));
        let moved = screen - fill.vec2(OFFSET);
        let uv = match fill.style.is_tiled() {
            true => (moved / fill.vec2(TILE).max(Vec2::splat(0.01))).fract_gl(),
            false => moved / view.size * view.scale_factor,
        };
        let (pos, normal) =
            if fill.style.screen { (screen.extend(0.0), Vec3::Z) } else { (view.eye + start + step, -view.forward) };
        Spot { place, uv, pos, normal, lane, slot: spawn.slot }
    }
}

#[derive(Default)]
pub(super) struct Pixels {
    pub spots: Vec<Spot>,
    /// How many make a row, if they are one grid.
    pub row_len: Option<usize>,
    /// What the scene colour is taken to be, where the result is only measured. By default it is mid-grey.
    pub scene_grey: Option<f32>,
    /// One for each spot, if the function reads the scenery.
    pub hits: Vec<Hit>,
    /// One for each spot, in 0..1, after [`run`](Self::run).
    pub colors: Vec<Vec4>,
    /// Those that `hits` were last found for, since the fills of a frame have the same.
    places: Vec<Vec2>,
    found: Vec<Hit>,
    machine: Machine,
    owners: Vec<(usize, usize)>,
}

impl Pixels {
    /// Call it whenever the view or the ground may have changed.
    pub(super) fn forget_scenery(&mut self) {
        self.places.clear();
    }

    pub(super) fn find_scenery(&mut self, job: Job) {
        self.hits.clear();
        if !job.procedural.reads_scenery {
            return;
        }
        if !self.spots.iter().map(|spot| &spot.place).eq(&self.places) {
            self.places.clear();
            self.places.extend(self.spots.iter().map(|spot| spot.place));
            self.found.clear();
            scenery::look(&job.frame.view, &job.frame.world.terrain, &self.places, &mut self.found);
        }
        self.hits.extend(self.found.iter().take(self.spots.len()));
    }

    /// After [`find_scenery`](Self::find_scenery).
    pub(super) fn run(&mut self, job: Job, block: &Block) {
        self.colors.clear();
        for (first, spots) in (0..).step_by(LANES).zip(self.spots.chunks(LANES)) {
            let instance_start =
                |spot: &Spot| job.group.instances + spot.slot as usize * job.group.trace.instance_data.len();
            self.owners.clear();
            self.owners.extend(spots.chunk_by(|a, b| a.slot == b.slot).map(|own| (instance_start(&own[0]), own.len())));
            self.machine.begin(&job.procedural.schedule, &job.frame.data, &self.owners);

            let hits = self.hits.get(first..).unwrap_or_default();
            let inputs = Inputs {
                len: spots.len(),
                identity: &[0; LANES],
                tick: 0,
                fill: &|own, out| fill(own, spots, hits, block, &job.frame.view, out),
                fetch: &|source, args, out| {
                    fetch(job, source, args, (self.row_len, self.scene_grey), &mut out[..spots.len()])
                },
                read_table: &|_, _, _| (),
                world: &job.frame.world,
            };
            let mut channels = [Lanes::Same(0.0); 4];
            channels
                .iter_mut()
                .zip(self.machine.run(&job.procedural.schedule, 0, &inputs))
                .for_each(|(out, lanes)| *out = lanes);
            self.colors.extend((0..spots.len()).map(|lane| {
                let color = Vec4::from(channels.map(|channel| channel.at(lane)));
                if color.is_nan() { Vec4::ZERO } else { color.clamp(Vec4::ZERO, Vec4::ONE) }
            }));
        }
    }
}

fn fill(own: Varying, spots: &[Spot], hits: &[Hit], block: &Block, view: &Viewpoint, out: &mut [f32]) {
    fn gather<T>(items: &[T], out: &mut [f32], value: impl Fn(&T) -> f32) {
        out.iter_mut().zip(items).for_each(|(out, item)| *out = value(item));
    }
    let (part, axis) = match own {
        Varying::Pixel(part, axis) => (part, usize::from(axis)),
        Varying::Carried(index) => return gather(spots, out, |spot| block.carried[usize::from(index)].at(spot.lane)),
        _ => return,
    };
    match part {
        Pixel::Uv => gather(spots, out, |spot| spot.uv[axis]),
        Pixel::Screen => gather(spots, out, |spot| to_screen(spot.place, view)[axis]),
        Pixel::Pos => gather(spots, out, |spot| spot.pos[axis]),
        Pixel::Normal => gather(spots, out, |spot| spot.normal[axis]),
        Pixel::Ray => gather(spots, out, |spot| view.rays.through(spot.place).1.normalize_or_zero()[axis]),
        Pixel::ScenePos => gather(hits, out, |hit| hit.pos[axis]),
        Pixel::SceneNormal => gather(hits, out, |hit| hit.normal[axis]),
        Pixel::SceneDistance => gather(hits, out, |hit| hit.distance),
        Pixel::SceneHasEffects => out.fill(0.0),
        Pixel::SceneSky => gather(hits, out, |hit| hit.is_sky().into()),
    }
}

fn fetch(
    job: Job,
    source: TextureSource,
    [u, v, frame]: [Lanes; 3],
    (row_len, scene_grey): (Option<usize>, Option<f32>),
    out: &mut [f32],
) {
    let texture = match source {
        TextureSource::Texture { index, .. } => {
            job.source.textures.get(usize::from(job.procedural.kernel.textures[usize::from(index)].0))
        }
        TextureSource::Scene => None,
    };
    let grey = scene_grey.map_or(128, |grey| (grey * 255.0) as u8);
    let Some(texture) = texture else { return out.fill(f32::from_le_bytes([grey, grey, grey, 255])) };
    let (uv, last) = (|lane| Vec2::new(u.at(lane), v.at(lane)), out.len() - 1);
    let image = job.frame.cached_image(texture).map(|image| image.copy.get_or_init(|| copy_of(image)));
    let only_tile = image.or_else(|| if let Lanes::Same(frame) = frame { Some(&**texture.tile(frame)) } else { None });
    for (lane, out) in out.iter_mut().enumerate() {
        // Detail finer than the spots would only flicker. One neighbour may lie in another row, and far off.
        let gap = |other: usize| if other > last { Vec2::MAX } else { (uv(other) - uv(lane)).abs() };
        let along = |step: usize| gap(lane + step).min(gap(lane.wrapping_sub(step)));
        let spacing = 2.0 * along(1).max(row_len.filter(|len| 2 * len <= last).map_or(Vec2::ZERO, along));
        *out = f32::from_le_bytes(only_tile.unwrap_or_else(|| texture.tile(frame.at(lane))).sample(uv(lane), spacing));
    }
}

fn copy_of(image: &CachedImage) -> Texture {
    let (frame, mut pixels) = (&image.frame, Pixels::default());
    let (group, source, view) = (&frame.groups[0], &frame.draws[0].source, &frame.view);
    let Some(procedural) = &group.trace.calls[0].procedural else { return Texture::cached("") };
    let share = (COPY_COST as f32 / (procedural.cost.max(32) as f32 * view.size.element_product())).sqrt().min(1.0);
    let size = (view.size * share).ceil().as_uvec2();
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| Vec2::new(x as f32, y as f32) + 0.5));
    let places = places.map(|texel| (texel / size.as_vec2() - 0.5) * Vec2::new(2.0, -2.0));
    Blocks::default().visit(frame, &frame.draws, 1.0, &mut |_, block| {
        let fill = block.columns.primitive(0);
        pixels.spots.extend(places.clone().map(|place| Spot::of_fill(&fill, (0, &block.spans[0]), place, view)));
        pixels.row_len = Some(size.x as usize);
        pixels.run(Job { frame, view, source, group, procedural }, block);
    });
    let bytes = pixels.colors.iter().flat_map(|color| color.to_array().map(|part| (part * 255.0).round() as u8));
    let pixels = image::RgbaImage::from_vec(size.x, size.y, bytes.collect());
    pixels.map_or_else(|| Texture::cached(""), Texture::of_pixels)
}
