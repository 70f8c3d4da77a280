//! Estimates an emitter's area and light from a few of its particles.
//!
//! The area is noisy, since few may be in view, so it is found as if all were opaque and can be smoothed. The light is the
//! mean of them all, in view or not, which is steady unless they change together.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::Light;
use super::probes::{Cells, PROBES};
use super::raster::Outline;
use crate::evaluate::blocks::{Block, Blocks};
use crate::evaluate::pixels::{Job, Pixels, Spot};
use crate::evaluate::segments::CornerEvaluator;
use crate::formula::op::Lanes;
use crate::formula::random::{combine, draw};
use crate::frame::{Draw, Frame, Group, Span};
use crate::model::Model;
use crate::primitive::field::{ALPHA, COLOR, FRAME, GLOW, POS};
use crate::primitive::geometry::{PrimitiveColumns, SegmentMesh, Sink, Strip, Vertex};
use crate::primitive::{Corner, Kind, Style, light, mesh};
use crate::srgb::GAMMA;
use crate::texture::Sheet;
use crate::view::Viewpoint;

/// About so many are taken. If one of them alone would pass the limit on overdraw, the next number is tried.
const SAMPLES: [usize; 3] = [24, 512, 8192];
const SAMPLES_PER_SEGMENTED: usize = 4;
/// Standard errors within which an area is in doubt.
const DOUBT: f32 = 2.0;
/// Screens. A grid that covers more is folded, and each of its real cells may cover as much as a coarse one.
const FOLDED: f32 = 2.5;
/// A mesh is taken to fill the square of this share of its reach.
const MODEL_SHARE: f32 = 0.6;
const FAINTEST: f32 = 0.002;

/// Of one primitive call.
pub(super) struct Estimate {
    pub call: usize,
    /// If every one were opaque, and by how much that may be out.
    pub screens: f32,
    pub doubt: f32,
    /// The share that are not transparent.
    pub shown: f32,
    /// The mean, premultiplied.
    color: Vec4,
    cells: Cells,
}

impl Estimate {
    /// Spread evenly over where the particles are. `None` if it is too faint to matter.
    pub(super) fn light(&self) -> Option<Light> {
        let cover = self.color.w * self.screens * PROBES as f32 / self.cells.count() as f32;
        let color = (self.color / self.color.w).with_w(cover.min(1.0));
        match self.cells {
            _ if cover.is_nan() || cover < FAINTEST => None,
            Cells::ALL => Some(Light::Even(color)),
            cells => Some(Light::AtProbes(cells.probes().map(|probe| (probe as u8, color)).collect())),
        }
    }
}

/// What the samples of one call add up to.
#[derive(Default)]
struct Tally {
    /// Of each that is in view.
    screens: Vec<f32>,
    count: f32,
    shown: f32,
    color: Vec4,
    bounds: Option<[Vec2; 2]>,
}

impl Tally {
    fn add_light(&mut self, color: Vec4) {
        self.count += 1.0;
        if color.w > 0.0 && color.is_finite() {
            self.shown += 1.0;
            self.color += color.with_w(1.0) * color.w;
        }
    }

    fn add_place(&mut self, place: Vec2) {
        let [low, high] = self.bounds.unwrap_or([place; 2]);
        self.bounds = Some([low.min(place), high.max(place)]);
    }

    fn add_quads(&mut self, vertices: &[Vertex], strips: &[Strip]) -> f32 {
        let mut screens = 0.0;
        for strip in strips {
            let outline = Outline::of(&vertices[strip.first as usize..][..4]);
            screens += outline.screens;
            outline.corners().into_iter().for_each(|corner| self.add_place(corner));
        }
        screens
    }

    /// `weight` is how many particles each sample stands for.
    fn estimate(&mut self, call: usize, weight: f32) -> Estimate {
        // One that passes close to the camera says little of the rest.
        if weight > 1.0 {
            self.screens.sort_unstable_by(|a, b| b.total_cmp(a));
            let second = self.screens.get(1).copied().unwrap_or(0.0);
            self.screens.iter_mut().take(1).for_each(|largest| *largest = second);
        }
        let (sum, squares) =
            self.screens.iter().fold((0.0, 0.0), |(sum, squares), one| (sum + one, squares + one * one));
        let count = self.count.max(1.0);
        Estimate {
            call,
            screens: sum * weight,
            doubt: DOUBT * (f32::max(squares - sum * sum / count, 0.0) * weight * (weight - 1.0)).sqrt(),
            shown: self.shown / count,
            color: self.color / count,
            cells: self.bounds.map_or(Cells::ALL, |[low, high]| Cells::around(low, high)),
        }
    }
}

#[derive(Default)]
pub(super) struct ParticleSampler {
    blocks: Blocks,
    spans: Vec<Span>,
    tallies: Vec<Tally>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    corner_evaluator: CornerEvaluator,
    segment_mesh: SegmentMesh,
    pixels: Pixels,
    vertices: Vec<Vertex>,
    strips: Vec<Strip>,
    /// Of each living sample, or of each that shows if it has segments: its lane, its slot, its place and its colour.
    lights: Vec<(usize, u32, Vec3, Vec4)>,
}

impl ParticleSampler {
    pub(super) fn new() -> ParticleSampler {
        ParticleSampler { blocks: Blocks::coarse(), ..ParticleSampler::default() }
    }

    /// `run` is of one group. `out` gets an estimate for each call that it draws.
    pub(super) fn estimate(&mut self, frame: &Frame, run: &[Draw], most_screens: f32, out: &mut Vec<Estimate>) {
        let Some(index) = run[0].content.group() else { return };
        let group = &frame.groups[index];
        let has_segments = group.trace.calls.iter().any(|call| call.style.segments.is_some());
        for samples in SAMPLES.map(|samples| if has_segments { samples / SAMPLES_PER_SEGMENTED } else { samples }) {
            let stride = choose(frame.spans_of(index), group.particles.div_ceil(samples), &mut self.spans);
            self.tallies.resize_with(self.tallies.len().max(group.trace.calls.len()), Tally::default);
            self.blocks.visit_spans(frame, run, &self.spans, &mut |call, block| {
                self.scratch.tally((frame, &run[0], call), block, &mut self.tallies[call]);
            });
            let mut largest = 0.0;
            out.clear();
            for (call, tally) in self.tallies.iter_mut().enumerate().filter(|(_, tally)| tally.count > 0.0) {
                largest = tally.screens.iter().copied().fold(largest, f32::max);
                out.push(tally.estimate(call, stride as f32));
                tally.screens.clear();
                *tally = Tally { screens: std::mem::take(&mut tally.screens), ..Tally::default() };
            }
            let is_sure = out.iter().any(|estimate| estimate.screens - estimate.doubt > most_screens);
            if stride == 1 || is_sure || largest * (stride as f32) < most_screens {
                return;
            }
        }
    }
}

/// Takes one particle in about `least_stride`, and the same ones from frame to frame. Returns the stride.
fn choose(spans: &[Span], least_stride: usize, chosen: &mut Vec<Span>) -> u32 {
    // It is odd, so that a script's `p.index % 2` is sampled on both sides.
    let stride = least_stride.next_power_of_two() as u32 | 1;
    chosen.clear();
    for span in spans {
        let first = stride - 1 - span.index.wrapping_add(span.seed) % stride;
        chosen.extend((first..span.count).step_by(stride as usize).map(|place| span.part(place, 1)));
    }
    stride
}

fn lit(color: Vec3, glow: f32, style: &Style, view: &Viewpoint) -> Vec3 {
    let light = if style.lit { view.ambient } else { Vec3::ONE };
    let brightening = if style.has(GLOW) { glow.max(0.0).powf(GAMMA.recip()) } else { 1.0 };
    (color.max(Vec3::ZERO).min(Vec3::ONE) * light * brightening).min(Vec3::ONE)
}

/// `None` behind the camera.
fn place_of(pos: Vec3, style: &Style, view: &Viewpoint) -> Option<Vec2> {
    if style.screen {
        return Some((pos.truncate() * view.scale_factor / view.size - 0.5) * Vec2::new(2.0, -2.0));
    }
    let clip = view.clip * (pos - view.eye).extend(1.0);
    (clip.w > 0.0).then(|| clip.xy() / clip.w)
}

impl Scratch {
    fn tally(&mut self, (frame, draw, call): (&Frame, &Draw, usize), block: &Block, tally: &mut Tally) {
        let Some(group) = draw.content.group().map(|group| &frame.groups[group]) else { return };
        let (style, view) = (&block.columns.style, &frame.view);
        self.lights.clear();
        if let Some(coarse) = style.segments {
            let real = group.style_of(call).segments.unwrap_or(coarse);
            let folds = (real.columns * real.rows) as f32 / (coarse.columns * coarse.rows) as f32;
            self.add_segmented((frame, group, call), block, folds, tally);
        } else {
            self.add_plain(block, draw.source.model(style), view, tally);
        }

        let procedural = group.trace.calls[call].procedural.as_ref();
        let job =
            procedural.map(|procedural| Job { frame, view: &frame.view, source: &draw.source, group, procedural });
        self.pixels.spots.clear();
        for (number, &(lane, slot, pos, _)) in (0..).zip(&self.lights) {
            let place = place_of(pos, style, view);
            place
                .map_or([Vec2::NEG_ONE, Vec2::ONE], |place| [place; 2])
                .into_iter()
                .for_each(|place| tally.add_place(place));
            if job.is_some() {
                let uv = Vec2::from([0, 1].map(|axis| draw_number(number, axis)));
                let place = place.unwrap_or_default().max(Vec2::NEG_ONE).min(Vec2::ONE);
                self.pixels.spots.push(Spot { place, uv, pos, normal: -view.forward, lane, slot });
            }
        }
        if let Some(job) = job {
            self.pixels.forget_scenery();
            self.pixels.find_scenery(job);
            self.pixels.run(job, block);
        }
        for (number, &(lane, .., color)) in self.lights.iter().enumerate() {
            let texel = match draw.source.texture(style) {
                Some(texture) => {
                    Some(texture.mean(block.columns.fields[FRAME].at(lane))).map(|mean| (mean / mean.w).with_w(mean.w))
                }
                None => job.and_then(|_| self.pixels.colors.get(number).copied()),
            };
            tally.add_light(color * texel.unwrap_or(Vec4::ONE));
        }
    }

    fn add_plain(&mut self, block: &Block, model: Option<&Model>, view: &Viewpoint, tally: &mut Tally) {
        let (columns, spec) = (&block.columns, block.columns.style.kind.spec());
        let mut opaque = PrimitiveColumns { opacity: Lanes::Same(1.0), ..*columns };
        spec.alphas.iter().for_each(|&alpha| opaque.fields[alpha] = Lanes::Same(1.0));
        self.vertices.clear();
        self.strips.clear();
        let sink = &mut Sink { vertices: &mut self.vertices, strips: &mut self.strips };
        opaque.tessellate(&Sheet::WHOLE, view, sink);
        for (model, (lane, _)) in model.into_iter().flat_map(|model| std::iter::repeat(model).zip(block.each_living()))
        {
            let own = opaque.primitive(lane);
            sink.add_outline(view.outline(own.vec3(POS) - view.eye, mesh::reach(&own, model) * MODEL_SHARE), Vec3::ONE);
        }
        for own in self.strips.chunk_by(|a, b| b.first == a.first + 2) {
            let screens = tally.add_quads(&self.vertices, own);
            tally.screens.push(screens);
        }
        for (lane, span) in block.spans.iter().enumerate().filter(|(lane, _)| columns.living.at(*lane) >= 0.0) {
            let vector = |field: usize| Vec3::from([0, 1, 2].map(|axis| columns.fields[field + axis].at(lane)));
            let alphas = spec.alphas.iter().map(|&alpha| columns.fields[alpha].at(lane).clamp(0.0, 1.0));
            let alpha = alphas.sum::<f32>() / spec.alphas.len() as f32 * span.opacity;
            let color = match columns.style.kind {
                Kind::Light => light::mean_color(&opaque.primitive(lane)),
                _ => lit(vector(COLOR), columns.fields[GLOW].at(lane), &columns.style, view),
            };
            self.lights.push((lane, span.slot, vector(POS), color.extend(alpha)));
        }
    }

    fn add_segmented(&mut self, maker: (&Frame, &Group, usize), block: &Block, folds: f32, tally: &mut Tally) {
        let Scratch { corner_evaluator, segment_mesh, vertices, strips, lights, .. } = self;
        let (style, view) = (&block.columns.style, &maker.0.view);
        corner_evaluator.visit(maker, block, |segmented, member| {
            let light = |corner: &Corner| {
                lit(corner.color, corner.glow, style, view).extend(1.0) * corner.alpha.clamp(0.0, 1.0)
            };
            let sum: Vec4 = segmented.corners.iter().map(light).sum();
            let alpha = sum.w / segmented.corners.len() as f32 * segmented.primitive.fields[ALPHA];
            lights.push((member.lane, member.spawn.slot, segmented.centre(), (sum / sum.w).with_w(alpha)));
            let Some(grid) = segment_mesh.lay(segmented, &Sheet::WHOLE, view) else { return };
            vertices.clear();
            strips.clear();
            grid.add_cells(&segment_mesh.vertices, &mut Sink { vertices, strips });
            let screens = tally.add_quads(vertices, strips);
            tally.screens.push(if screens > FOLDED { screens * folds } else { screens });
        });
    }
}

fn draw_number(sample: u32, axis: u32) -> f32 {
    draw(combine(0, sample), axis)
}
