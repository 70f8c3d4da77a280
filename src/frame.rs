//! What one view shows at one moment: the plain data that the engine hands to a renderer.

mod cached_image;
mod copying;
mod numbers;
mod order;
mod preload_list;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::formula::inputs::{BEFORE_CORNERS, World};
use crate::model::Model;
use crate::primitive::{Corner, Kind, Primitive, Style, Topology};
use crate::texture::Texture;
use crate::trace::Trace;
use crate::trace::procedural::Procedural;
use crate::view::Viewpoint;
pub(crate) use cached_image::CachedImage;
use numbers::Numbers;
pub(crate) use numbers::NumbersPool;
#[cfg(gpu)]
pub(crate) use preload_list::PreloadItem;
pub(crate) use preload_list::PreloadList;

/// Everything that one [`View`](crate::View) shows, from [`Engine::frame`](crate::Engine::frame).
///
/// It borrows nothing, so it can go to another thread. Give it to a `Renderer`, or
/// [`tessellate`](Frame::tessellate) it for a renderer of your own.
#[derive(Default)]
pub struct Frame {
    pub(crate) view: Viewpoint,
    pub(crate) world: World,
    /// In the order to draw them.
    pub(crate) draws: Vec<Draw>,
    pub(crate) groups: Vec<Group>,
    pub(crate) spans: Vec<Span>,
    /// For each group, one for each of its slots.
    pub(crate) members: Vec<Member>,
    /// Instance data, which is worked out once a frame, and attrs. Each starts on a multiple of four.
    pub(crate) data: Numbers,
    /// Columns of particles' states. They are apart from the data, which renderers copy and compare.
    pub(crate) states: Numbers,
    pub(crate) direct: Vec<Primitive>,
    /// Of the primitives from `draw` with segments.
    pub(crate) corners: Vec<Corner>,
    /// From the one that matters most, each with how much it does.
    pub(crate) lights: Vec<(f32, Light)>,
    /// The cached textures that it samples, in the order to draw them.
    pub(crate) cached: Vec<Arc<CachedImage>>,
    /// Of all that is preloaded.
    pub(crate) preload_list: Arc<PreloadList>,
}

/// What an effect's primitives refer to.
pub(crate) struct Source {
    pub effect: Arc<str>,
    /// Of its script.
    pub path: Arc<str>,
    pub textures: Vec<Arc<Texture>>,
    pub models: Vec<Arc<Model>>,
}

impl Source {
    /// A mesh with none of its own has its model's.
    pub(crate) fn texture(&self, style: &Style) -> Option<&Arc<Texture>> {
        match style.texture {
            Some(index) => self.textures.get(usize::from(index)),
            None => self.model(style)?.texture.as_ref().filter(|_| style.procedural.is_none()),
        }
    }

    pub(crate) fn model(&self, style: &Style) -> Option<&Model> {
        self.models.get(usize::from(style.model?)).map(Arc::as_ref)
    }
}

/// A light, for a host that has lights of its own. From [`Frame::lights`], in the host's [`Space`](crate::Space).
///
/// At a share `s` of its radius, it gives `strength × (1 − s²)² / (2 + 32 s²)`, where white in daylight is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The same from frame to frame.
    pub id: u64,
    /// Where it is.
    pub pos: [f32; 3],
    /// sRGB.
    pub color: [f32; 3],
    /// It fades to 0 as the light nears the end of the list.
    pub strength: f32,
    /// Where it has faded to nothing.
    pub radius: f32,
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub source: Arc<Source>,
    pub content: Content,
    pub key: SortKey,
}

/// Where something comes in the drawing order.
#[derive(Clone, Copy, Default)]
pub(crate) struct SortKey {
    pub screen: bool,
    pub layer: f64,
    /// That of its effect's nearest instance, unless it is on the screen or surrounds the camera.
    pub depth: Option<f32>,
}

impl SortKey {
    pub(crate) fn new(screen: bool, layer: f64) -> SortKey {
        SortKey { screen, layer, depth: None }
    }

    pub(crate) fn is_in_layer_of(self, other: SortKey) -> bool {
        self.screen == other.screen && self.layer == other.layer
    }
}

/// Where an instance stands in one view.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    /// Metres in front of the camera, or [`SURROUNDING`](crate::primitive::SURROUNDING).
    pub depth: f32,
    /// The share of their segments that its ribbons and grids need.
    pub smoothness: f32,
    /// Whether it is far back in a crowd, where the order of its own particles does not show.
    pub is_far: bool,
}

impl Member {
    pub(crate) fn at(depth: f32) -> Member {
        Member { depth, smoothness: 1.0, is_far: false }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum Content {
    /// One primitive call of a group's particle function.
    Call { group: usize, call: usize },
    /// All of a group's calls in one space, far to near. Draws in a row with the same `pool` are sorted as one.
    Sorted { group: usize, screen: bool, pool: Option<u64> },
    /// A range of [`Frame::direct`].
    Direct(Range<usize>),
}

impl Content {
    pub(crate) fn pool(&self) -> Option<(bool, u64)> {
        match *self {
            Content::Sorted { screen, pool, .. } => Some((screen, pool?)),
            _ => None,
        }
    }

    pub(crate) fn group(&self) -> Option<usize> {
        match *self {
            Content::Call { group, .. } | Content::Sorted { group, .. } => Some(group),
            Content::Direct(_) => None,
        }
    }
}

/// The particles of one emitter, over all the instances that share its trace.
#[derive(Clone)]
pub(crate) struct Group {
    /// `None` for what `draw` made with a texture function.
    pub emitter: Option<Arc<str>>,
    pub trace: Arc<Trace>,
    /// By instance, from far to near.
    pub spans: Range<usize>,
    /// Among [`Frame::members`].
    pub members: Range<usize>,
    /// Where the first instance's data starts in [`Frame::data`], and where the last one's attrs end.
    pub instances: usize,
    pub data_end: usize,
    /// Where its first column starts in [`Frame::states`], and the length of each.
    pub states: usize,
    pub column_len: usize,
    pub particles: usize,
    /// Of the models that each particle draws.
    pub triangles: usize,
    /// Whether it is the last to be thinned.
    pub essential: bool,
    /// If its particles cannot change together while this stays the same: a hash of all that they read.
    pub steady_key: Option<u64>,
    /// In place of its one call's, for what `draw` made.
    pub segments: Option<Topology>,
}

impl Group {
    pub(crate) fn empty(trace: Arc<Trace>) -> Group {
        let spans = 0..0;
        Group {
            emitter: None,
            trace,
            spans,
            members: 0..0,
            instances: 0,
            data_end: 0,
            states: 0,
            column_len: 0,
            particles: 0,
            triangles: 0,
            essential: true,
            steady_key: None,
            segments: None,
        }
    }

    pub(crate) fn style_of(&self, call: usize) -> Style {
        let style = self.trace.calls[call].style;
        Style { segments: self.segments.or(style.segments), ..style }
    }

    #[cfg(gpu)]
    pub(crate) fn topology_of(&self, call: usize, model: Option<&Model>) -> Topology {
        let of_model = |model: &Model| Topology { columns: model.triangles.len() as u32, rows: 0 };
        model.map(of_model).or(self.style_of(call).segments).unwrap_or(Topology::QUAD)
    }
}

/// Particles that were spawned at even intervals along a straight line. It is also the vertex
/// shader's instance record.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Span {
    /// Of the first and oldest.
    pub age: f32,
    pub age_step: f32,
    pub life: f32,
    pub life_spread: f32,
    pub index: u32,
    pub count: u32,
    pub seed: u32,
    /// Which of the group's instances it belongs to.
    pub slot: u32,
    pub origin: [f32; 3],
    pub opacity: f32,
    pub step: [f32; 3],
    /// Where its attrs start in [`Frame::data`], in fours.
    pub attrs: u32,
    /// What to add to a particle's index, to find its place in its group's columns.
    pub state: u32,
}

/// The instance that drew a primitive with a texture function, and which of its primitives that is.
#[derive(Clone, Copy)]
pub(crate) struct DrawnBy {
    pub slot: u32,
    pub seed: u32,
    pub index: u32,
}

impl Span {
    pub(crate) fn first_state(&self) -> usize {
        self.index.wrapping_add(self.state) as usize
    }

    /// At most `count` particles, from the one at `start`.
    pub(crate) fn part(&self, start: u32, count: u32) -> Span {
        Span {
            age: self.age - self.age_step * start as f32,
            index: self.index.wrapping_add(start),
            count: count.min(self.count - start),
            origin: [0, 1, 2].map(|axis| self.origin[axis] + self.step[axis] * start as f32),
            ..*self
        }
    }
}

impl Frame {
    /// Leaves out whatever `keep` refuses. It is given an effect's name and an emitter's, or
    /// `None` for what the effect's `draw` made.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, Option<&str>) -> bool) {
        let mut draws = std::mem::take(&mut self.draws);
        draws.retain(|draw| keep(&draw.source.effect, self.emitter(draw)));
        self.draws = draws;
    }

    pub(crate) fn drop_empty_draws(&mut self) {
        self.draws.retain(|draw| match &draw.content {
            Content::Direct(range) => !range.is_empty(),
            Content::Call { group, .. } | Content::Sorted { group, .. } => !self.groups[*group].spans.is_empty(),
        });
    }

    pub(crate) fn emitter(&self, draw: &Draw) -> Option<&str> {
        draw.content.group().and_then(|group| self.groups[group].emitter.as_deref())
    }

    /// Adds primitives that `draw` made as particles of `trace`, and returns their group. `instances` has one for each slot.
    pub(crate) fn add_procedural<'a>(
        &mut self,
        trace: &Arc<Trace>,
        instances: &[f32],
        primitives: impl IntoIterator<Item = (DrawnBy, &'a Primitive)>,
    ) -> usize {
        let (first_instance, first_span) = (self.data.len(), self.spans.len());
        self.data.extend_from_slice(instances);
        let (mut segments, first_member) = (None, self.members.len());
        for (DrawnBy { slot, seed, index }, primitive) in primitives {
            self.members.resize(first_member + slot as usize + 1, Member::at(primitive.depth));
            let attrs = (self.data.len() / 4) as u32;
            self.spans.push(Span { life: 1.0, index, count: 1, seed, slot, opacity: 1.0, attrs, ..Span::default() });
            self.data.extend_from_slice(&primitive.fields);
            self.data.resize(attrs as usize * 4 + BEFORE_CORNERS, 0.0);
            self.data.extend_from_slice(bytemuck::cast_slice(primitive.corners(&self.corners)));
            let padded = self.data.len().next_multiple_of(4);
            self.data.resize(padded, 0.0);
            segments = primitive.style.segments;
        }
        let spans = first_span..self.spans.len();
        self.groups.push(Group {
            particles: spans.len(),
            spans,
            members: first_member..self.members.len(),
            instances: first_instance,
            data_end: self.data.len(),
            segments,
            ..Group::empty(trace.clone())
        });
        self.groups.len() - 1
    }

    /// Takes back the last [`add_procedural`](Self::add_procedural).
    pub(crate) fn remove_procedural(&mut self) {
        if let Some(group) = self.groups.pop() {
            self.spans.truncate(group.spans.start);
            self.members.truncate(group.members.start);
            self.data.truncate(group.instances);
        }
    }

    /// Whether a texture function or a light reads the scene colour, so that a host need copy it only then.
    pub fn reads_picture(&self) -> bool {
        self.procedurals().any(|procedural| procedural.reads_scene_color) || self.draws_lights()
    }

    pub(crate) fn draws_lights(&self) -> bool {
        self.draws.iter().any(|draw| self.is_light(draw))
    }

    pub(crate) fn is_light(&self, draw: &Draw) -> bool {
        matches!(draw.content, Content::Call { group, call } if self.groups[group].style_of(call).kind == Kind::Light)
    }

    /// The lights that matter most to this view, at most `most` of them. They fade in and out at the end of the list.
    /// It has them all only if the view turned [`draws_lights`](crate::View::draws_lights) off.
    pub fn lights(&self, most: usize) -> impl Iterator<Item = Light> {
        /// A light is whole once it matters so many times as much as the first that is left out.
        const WHOLE: f32 = 1.5;
        let cut = self.lights.get(most).map_or(0.0, |(importance, _)| *importance);
        self.lights.iter().take(most).map(move |&(importance, light)| {
            let share = if cut > 0.0 { ((importance / cut - 1.0) / (WHOLE - 1.0)).min(1.0) } else { 1.0 };
            Light { strength: light.strength * share, ..light }
        })
    }

    pub(crate) fn procedurals(&self) -> impl Iterator<Item = &Procedural> {
        self.groups.iter().flat_map(|group| &group.trace.calls).filter_map(|call| call.procedural.as_ref())
    }

    /// How many a renderer must hold in its data texture.
    pub(crate) fn numbers(&self) -> usize {
        self.data.len() + self.states.len()
    }

    pub(crate) fn member_of(&self, group: usize, span: &Span) -> Member {
        self.members[self.groups[group].members.start + span.slot as usize]
    }

    pub(crate) fn spans_of(&self, group: usize) -> &[Span] {
        &self.spans[self.groups[group].spans.clone()]
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Frame").field("draws", &self.draws.len()).finish_non_exhaustive()
    }
}
