//! A frame as triangles, for any renderer.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use super::blocks::{Blocks, draw_runs};
use super::models::ModelMesher;
use super::pixels::Job;
use super::procedural::{ProceduralMesher, is_laid};
use super::segments::CornerEvaluator;
use super::thinning::CpuBudget;
use crate::formula::columns::Column;
use crate::formula::op::{LANES, Lanes};
use crate::frame::{Content, Draw, Frame, Source};
use crate::primitive::field::FRAME;
use crate::primitive::geometry::{PrimitiveColumns, SegmentMesh, Segmented, Sink, Strip, Vertex};
use crate::primitive::{Blend, FIELDS, Kind, Primitive, QUAD_INDICES, Style, light};
use crate::recycle::recycle;
use crate::texture::{Sheet, Texture};
use crate::trace::Call;
use crate::view::Viewpoint;

/// A preload makes room for so many, which is about 4 MB.
const PRELOADED_QUADS: usize = 16_384;

/// Triangles that are drawn alike. Cull neither side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// A range of [`Mesh::indices`].
    pub indices: Range<u32>,
    /// `None` stands for plain white.
    pub texture: Option<Arc<Texture>>,
    /// How it joins the image.
    pub blend: Blend,
    /// Whether the scenery hides it.
    pub depth_test: bool,
    /// Whether it is of solid meshes, which should write depth. They come far to near, so a host need not.
    pub is_solid: bool,
    pub(crate) soft: bool,
}

/// The triangles of a frame, from [`Frame::tessellate`].
///
/// Keep one for each set of uploaded textures. Besides reusing its memory, it remembers which
/// textures it has handed out, and reports only the changes.
#[derive(Debug, Default)]
pub struct Mesh {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) batches: Vec<Batch>,
    new_textures: Vec<Arc<Texture>>,
    freed_textures: Vec<u64>,
    known_textures: BTreeMap<u64, Weak<Texture>>,
    /// The id of the last one whose textures it has handed out.
    preload_list: u64,
    /// Whether solids will be in the depth that fills and lights read.
    pub(crate) solids_are_scenery: bool,
    /// Otherwise they are pools on the ground, which miss the solids.
    pub(crate) lights_use_depth: bool,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    blocks: Blocks,
    corner_evaluator: CornerEvaluator,
    segment_mesh: SegmentMesh,
    procedural_mesher: ProceduralMesher,
    model_mesher: ModelMesher,
    /// For each call. Their vertices are made block by block, and only the indices put them in order.
    strips: Vec<Vec<Strip>>,
    /// Each with its draw's place in the run of draws, and its call.
    sorted: Vec<(Strip, [u32; 2])>,
    /// The fields of primitives that were drawn directly.
    columns: Vec<Column>,
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}

impl Frame {
    /// Replaces the contents of `mesh` with this frame's triangles. What is out of view is left out.
    pub fn tessellate(&self, mesh: &mut Mesh) {
        mesh.make(self);
        mesh.note_textures(self);
    }
}

impl Mesh {
    /// One that is only measured, so that its ribbons and grids need few segments.
    pub(super) fn coarse() -> Mesh {
        Mesh { scratch: Scratch { blocks: Blocks::coarse(), ..Scratch::default() }, ..Mesh::default() }
    }

    /// For one that is only measured: texture functions then read this for the scene colour, on coarse grids.
    pub(super) fn assume_scene(&mut self, grey: f32) {
        self.scratch.procedural_mesher.pixels.scene_grey = Some(grey);
    }

    /// Leaves out the triangles that need more vertices. Returns whether there were any.
    #[cfg(gpu)]
    pub(crate) fn keep_vertices(&mut self, most: usize) -> bool {
        let is_over = self.vertices.len() > most;
        if is_over {
            self.vertices.truncate(most);
            let quads = self.indices.as_chunks_mut::<{ QUAD_INDICES.len() }>().0.iter_mut();
            quads.filter(|quad| quad.iter().any(|&index| index as usize >= most)).for_each(|quad| quad.fill(0));
        }
        is_over
    }

    pub(super) fn make(&mut self, frame: &Frame) {
        self.clear();
        self.add(frame, &frame.draws, &CpuBudget::of_whole(frame));
    }

    pub(super) fn note_textures(&mut self, frame: &Frame) {
        let gone = self.known_textures.extract_if(.., |_, texture| texture.strong_count() == 0);
        self.freed_textures.extend(gone.map(|(id, _)| id));
        let is_new = std::mem::replace(&mut self.preload_list, frame.preload_list.id) != frame.preload_list.id;
        let items = if is_new { &frame.preload_list.items[..] } else { &[] };
        if !items.is_empty() {
            touch(&mut self.vertices, 4 * PRELOADED_QUADS);
            touch(&mut self.indices, QUAD_INDICES.len() * PRELOADED_QUADS);
        }
        let preloaded = items.iter().filter_map(|(_, item)| item.source.texture(&item.style));
        for texture in self.batches.iter().filter_map(|batch| batch.texture.as_ref()).chain(preloaded) {
            if self.known_textures.insert(texture.id(), Arc::downgrade(texture)).is_none() {
                self.new_textures.push(texture.clone());
            }
        }
    }

    /// The corners.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Three for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// In the order to draw them.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// Textures to upload before drawing, which this mesh has not used before.
    pub fn new_textures(&self) -> &[Arc<Texture>] {
        &self.new_textures
    }

    /// The ids of textures that will never be used again.
    pub fn freed_textures(&self) -> &[u64] {
        &self.freed_textures
    }

    /// For a host that has lost its device: the next frame reports every texture as new.
    pub fn forget_textures(&mut self) {
        self.known_textures.clear();
        self.preload_list = 0;
    }

    pub(crate) fn clear(&mut self) {
        if recycle(&mut self.vertices) {
            (self.scratch.strips, self.scratch.sorted) = Default::default();
        }
        recycle(&mut self.indices);
        self.batches.clear();
        self.new_textures.clear();
        self.freed_textures.clear();
        self.scratch.procedural_mesher.begin_frame();
    }

    pub(crate) fn add(&mut self, frame: &Frame, draws: &[Draw], budget: &CpuBudget) {
        let mut scratch = std::mem::take(&mut self.scratch.strips);
        for run in draw_runs(draws) {
            match &run[0].content {
                Content::Direct(range) => {
                    scratch.resize_with(scratch.len().max(1), Vec::new);
                    let view = frame.view.for_layer(run[0].key.layer);
                    self.add_direct(frame, &view, &frame.direct[range.clone()], &run[0].source, &mut scratch[0]);
                }
                &Content::Call { group, .. } => {
                    self.make_strips(frame, run, group, budget, &mut scratch);
                    for (call, strips) in scratch[..frame.groups[group].trace.calls.len()].iter_mut().enumerate() {
                        let style = batch_style(frame, group, call);
                        if style.kind == Kind::Mesh {
                            strips.sort_by(|a, b| b.depth.total_cmp(&a.depth));
                        }
                        self.join(strips.drain(..), &style, run[0].source.texture(&style));
                    }
                }
                Content::Sorted { .. } => self.add_sorted(frame, run, budget, &mut scratch),
            }
        }
        self.scratch.strips = scratch;
    }

    /// Adds the corners of what `run` draws of one group. `strips` gets a list for each call.
    fn make_strips(
        &mut self,
        frame: &Frame,
        run: &[Draw],
        group: usize,
        budget: &CpuBudget,
        strips: &mut Vec<Vec<Strip>>,
    ) {
        let (group, source) = (&frame.groups[group], &run[0].source);
        let view = &frame.view.for_layer(run[0].key.layer);
        strips.resize_with(strips.len().max(group.trace.calls.len()), Vec::new);
        let Scratch { blocks, corner_evaluator, segment_mesh, procedural_mesher, model_mesher, .. } = &mut self.scratch;
        blocks.visit_simplified(frame, run, budget.share(group), &mut |call, block, smoothness| {
            let sink = &mut Sink { vertices: &mut self.vertices, strips: &mut strips[call] };
            let (sheet, maker) = (sheet_of(source.texture(&block.columns.style)), (frame, group, call));
            let job = group.trace.calls[call].procedural.as_ref().map(|procedural| Job {
                frame,
                view,
                source,
                group,
                procedural,
            });
            let style = &block.columns.style;
            let is_measured = procedural_mesher.pixels.scene_grey.is_some();
            match (job, style.segments) {
                (Some(job), _) if job.procedural.reads_scene_color && !is_measured => {}
                _ if let Some(model) = source.model(style) => {
                    let is_scenery = self.solids_are_scenery && style.blend == Blend::Solid;
                    let view = if is_scenery { &view.for_scenery(self.lights_use_depth) } else { view };
                    model_mesher.add(block, (model, style.texture.and(Some(sheet))), job, view, sink);
                }
                _ if style.kind == Kind::Light && !is_measured => block.each_living().for_each(|(lane, _)| {
                    light::add_pool(&block.columns.primitive(lane), &frame.world.terrain, view, smoothness, sink);
                }),
                (None, None) => block.columns.tessellate(sheet, view, sink),
                (None, Some(_)) => corner_evaluator
                    .visit(maker, block, |segmented, _| add_segmented(segmented, sheet, view, segment_mesh, sink)),
                (Some(job), None) => procedural_mesher.add(job, block, sink),
                (Some(job), Some(_)) => {
                    corner_evaluator.visit(maker, block, |segmented, member| {
                        procedural_mesher.add_segmented(job, block, (segmented, member), sink)
                    });
                    procedural_mesher.flush(job, block, sink);
                }
            }
        });
    }

    fn add_sorted(&mut self, frame: &Frame, run: &[Draw], budget: &CpuBudget, strips: &mut Vec<Vec<Strip>>) {
        let group_of = |place: usize| run[place].content.group().unwrap_or_default();
        let mut sorted = std::mem::take(&mut self.scratch.sorted);
        for place in 0..run.len() {
            self.make_strips(frame, &run[place..=place], group_of(place), budget, strips);
            for (call, strips) in (0..).zip(strips.iter_mut()) {
                sorted.extend(strips.drain(..).map(|strip| (strip, [place as u32, call])));
            }
        }
        // A stable sort, so that ties keep the order of spawn and never flicker.
        sorted.sort_by(|a, b| b.0.depth.total_cmp(&a.0.depth));
        for alike in sorted.chunk_by(|a, b| a.1 == b.1) {
            let [place, call] = alike[0].1.map(|index| index as usize);
            let style = batch_style(frame, group_of(place), call);
            self.join(alike.iter().map(|(strip, _)| *strip), &style, run[place].source.texture(&style));
        }
        sorted.clear();
        self.scratch.sorted = sorted;
    }

    fn add_direct(
        &mut self,
        frame: &Frame,
        view: &Viewpoint,
        primitives: &[Primitive],
        source: &Source,
        strips: &mut Vec<Strip>,
    ) {
        self.scratch.columns.resize(FIELDS, Column::default());
        let alike = primitives.chunk_by(|a, b| a.style == b.style && !a.style.is_tiled());
        for primitives in alike.flat_map(|alike| alike.chunks(LANES)) {
            let style = primitives[0].style;
            let (mut texture, mut sink) = (source.texture(&style), Sink { vertices: &mut self.vertices, strips });
            if style.is_tiled() {
                texture = texture.map(|texture| texture.tile(primitives[0].fields[FRAME]));
            }
            if style.segments.is_some() {
                for primitive in primitives {
                    let segmented = Segmented { primitive, corners: primitive.corners(&frame.corners) };
                    add_segmented(segmented, sheet_of(texture), view, &mut self.scratch.segment_mesh, &mut sink);
                }
            } else {
                to_columns(primitives, &mut self.scratch.columns).tessellate(sheet_of(texture), view, &mut sink);
            }
            self.join(strips.drain(..), &style, texture);
        }
    }

    /// Makes the triangles of some strips, in the last batch if that is drawn alike.
    fn join(&mut self, strips: impl Iterator<Item = Strip>, style: &Style, texture: Option<&Arc<Texture>>) {
        let start = self.indices.len() as u32;
        self.indices.extend(strips.flat_map(|strip| QUAD_INDICES.map(|corner| strip.first + corner)));
        let end = self.indices.len() as u32;

        let texture =
            texture.or_else(|| (style.kind.spec().has_width && !style.is_textured()).then(Texture::line_edges));
        let id = |texture: Option<&Arc<Texture>>| texture.map(|texture| texture.id());
        let (Style { depth_test, soft, .. }, is_solid) = (*style, style.blend == Blend::Solid);
        let blend = if is_solid { Blend::Alpha } else { style.blend };
        let is_alike = |last: &Batch| {
            (id(last.texture.as_ref()), last.blend, last.depth_test, last.is_solid, last.soft)
                == (id(texture), blend, depth_test, is_solid, soft)
        };
        match self.batches.last_mut() {
            _ if start == end => {}
            Some(last) if is_alike(last) => last.indices.end = end,
            _ => self.batches.push(Batch {
                indices: start..end,
                texture: texture.cloned(),
                blend,
                depth_test,
                is_solid,
                soft,
            }),
        }
    }
}

/// Reserving is not enough: the system hands out a page when it is first written, and that is the slow part.
fn touch<T: Clone + Default>(list: &mut Vec<T>, room: usize) {
    let len = list.len();
    list.resize(len.max(room), T::default());
    list.truncate(len);
}

fn add_segmented(
    segmented: Segmented,
    sheet: &Sheet,
    view: &Viewpoint,
    segment_mesh: &mut SegmentMesh,
    sink: &mut Sink,
) {
    if let Some(grid) = segment_mesh.lay(segmented, sheet, view) {
        grid.add_cells(&segment_mesh.vertices, sink);
    }
}

fn batch_style(frame: &Frame, group: usize, call: usize) -> Style {
    let Call { style, procedural, .. } = &*frame.groups[group].trace.calls[call];
    let is_laid = procedural.as_ref().is_some_and(|procedural| is_laid(style, procedural.reads_scenery, &frame.view));
    Style { depth_test: style.depth_test || is_laid, ..*style }
}

fn sheet_of(texture: Option<&Arc<Texture>>) -> &Sheet {
    Sheet::of(texture.map(Arc::as_ref))
}

/// The primitives must be of one style.
fn to_columns<'a>(primitives: &[Primitive], columns: &'a mut [Column]) -> PrimitiveColumns<'a> {
    for (lane, primitive) in primitives.iter().enumerate() {
        for (column, &value) in columns.iter_mut().zip(&primitive.fields) {
            column.0[lane] = value;
        }
    }
    PrimitiveColumns {
        style: primitives[0].style,
        len: primitives.len(),
        fields: std::array::from_fn(|field| Lanes::Each(&columns[field].0)),
        living: Lanes::Same(0.0),
        opacity: Lanes::Same(1.0),
    }
}
