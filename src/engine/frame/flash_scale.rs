//! The player's flash scale: dims the sudden changes of fills, and leaves the steady ones.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use crate::engine::controls::Handle;
use crate::evaluate::coverage::CoverageSampler;
use crate::evaluate::coverage::probes::{Cells, GRID};
use crate::frame::{Content, Draw, DrawnBy, Frame};
use crate::primitive::field::{ALPHA, COLOR};
use crate::primitive::{Blend, Primitive};
use crate::trace::Trace;

/// Seconds that a change must last before it counts as steady and not as a flash.
const PATIENCE: f64 = 0.6;
/// How fast a steady change is then followed, in colour or alpha a second.
const SLEW: f32 = 1.0;
/// A texture function's change is judged over squares of so many probes, so that a moving pattern is no flash.
const ZONE: u32 = 4;
/// A change that is smaller than this, besides the slew, is never sudden.
const SLIGHT: f32 = 0.01;

/// With all that is needed to draw it again.
#[derive(Clone)]
pub(crate) struct Fill {
    pub owner: Handle,
    /// As it was in the frame that asked for it.
    pub draw: Draw,
    pub primitive: Primitive,
    pub procedural: Option<Arc<ProceduralFill>>,
}

/// Its texture function, as it was in one frame.
pub(crate) struct ProceduralFill {
    pub trace: Arc<Trace>,
    pub instance_data: Vec<f32>,
    pub maker: DrawnBy,
}

impl Fill {
    fn rgba(&self) -> Vec4 {
        Vec4::from_slice(&self.primitive.fields[COLOR..=ALPHA]).clamp(Vec4::ZERO, Vec4::ONE)
    }

    fn with_rgba(mut self, rgba: Vec4) -> Fill {
        rgba.write_to_slice(&mut self.primitive.fields[COLOR..=ALPHA]);
        self
    }

    /// Adds it to the frame's data, and returns what draws it.
    fn add_to(&self, frame: &mut Frame) -> Draw {
        Draw { content: add_fill(frame, &self.primitive, self.procedural.as_deref()), ..self.draw.clone() }
    }

    /// The mean of its texture function over each zone, premultiplied.
    fn zones(&self, frame: &mut Frame, sampler: &mut CoverageSampler) -> Vec<Vec4> {
        let draw = self.add_to(frame);
        let colors = sampler.sample_fill(frame, &draw);
        frame.remove_procedural();
        let starts = (0..GRID.y / ZONE).flat_map(|y| (0..GRID.x / ZONE).map(move |x| UVec2::new(x, y) * ZONE));
        let sum = |start: UVec2| -> Vec4 {
            let spots = Cells(start, start + ZONE - 1).probes().filter_map(|probe| colors.get(probe));
            spots.map(|color| color.with_w(1.0) * color.w).sum()
        };
        starts.map(|start| sum(start) / (ZONE * ZONE) as f32).collect()
    }
}

pub(crate) fn add_fill(frame: &mut Frame, fill: &Primitive, procedural: Option<&ProceduralFill>) -> Content {
    let Some(ProceduralFill { trace, instance_data, maker }) = procedural else {
        frame.direct.push(*fill);
        return Content::Direct(frame.direct.len() - 1..frame.direct.len());
    };
    Content::Call { group: frame.add_procedural(trace, instance_data, [(*maker, fill)]), call: 0 }
}

/// One fill from frame to frame, and what it would be without its flashes.
pub(crate) struct Track {
    /// As last asked for; transparent once it is no longer drawn.
    fill: Fill,
    is_asked_for: bool,
    steady: Vec4,
    /// Which way the fill has differed from `steady`, and since when.
    pull: Vec4,
    since: f64,
    /// Its texture function before a sudden change, and when that began.
    steady_procedural: Option<Arc<ProceduralFill>>,
    changed_at: f64,
}

/// Brings the tracks up to date with a frame's fills.
pub(crate) fn follow(tracks: &mut Vec<Track>, fills: Vec<Fill>, time: f64, dt: f32) {
    let mut old = std::mem::take(tracks);
    for fill in fills {
        let is_same =
            |track: &Track| track.fill.owner == fill.owner && track.fill.primitive.style == fill.primitive.style;
        tracks.push(match old.iter().position(is_same) {
            Some(place) => Track { fill, is_asked_for: true, ..old.remove(place) },
            None => Track {
                steady: fill.rgba().with_w(0.0),
                fill,
                is_asked_for: true,
                pull: Vec4::ZERO,
                since: time,
                steady_procedural: None,
                changed_at: time,
            },
        });
    }
    tracks.extend(old.into_iter().filter(|track| track.steady.w > 0.0).map(|track| Track {
        fill: track.fill.with_rgba(track.steady.with_w(0.0)),
        is_asked_for: false,
        ..track
    }));
    for track in tracks.iter_mut() {
        let pull = track.fill.rgba() - track.steady;
        if pull.dot(std::mem::replace(&mut track.pull, pull)) <= 0.0 {
            track.since = time;
        }
        if time - track.since > PATIENCE {
            track.steady += pull.clamp_length_max(SLEW * dt);
        }
    }
}

/// Replaces the frame's fills, whose tracks must be up to date.
pub(crate) fn dim(
    frame: &mut Frame,
    tracks: &mut [Track],
    scale: f32,
    (time, dt): (f64, f32),
    sampler: &mut CoverageSampler,
) {
    for track in tracks {
        let fills = track.dimmed(frame, scale, (time, dt), sampler);
        let shown = fills.iter().filter(|fill| !fill.primitive.is_transparent());
        let draws: Vec<Draw> = shown.map(|fill| fill.add_to(frame)).collect();
        let asked = frame.draws.iter().position(|draw| track.is_asked_for && draw.content == track.fill.draw.content);
        let end = frame.draws.len();
        frame.draws.splice(asked.map_or(end..end, |place| place..place + 1), draws);
    }
    frame.sort_draws();
}

impl Track {
    /// After a sudden change in its texture function, the steady one is drawn too, and the two are cross-faded.
    fn dimmed(
        &mut self,
        frame: &mut Frame,
        scale: f32,
        (time, dt): (f64, f32),
        sampler: &mut CoverageSampler,
    ) -> Vec<Fill> {
        let rgba = self.steady.lerp(self.fill.rgba(), scale);
        let now = self.fill.clone().with_rgba(rgba);
        let is_comparable = |steady: &Arc<ProceduralFill>| {
            now.procedural.as_ref().is_some_and(|own| Arc::ptr_eq(&own.trace, &steady.trace))
        };
        let share = scale + (time - self.changed_at - PATIENCE).max(0.0) as f32 * SLEW;
        if let Some(steady) = self.steady_procedural.clone().filter(|steady| is_comparable(steady) && share < 1.0) {
            let before = Fill { procedural: Some(steady), ..now.clone() };
            let (old, new) = (before.zones(frame, sampler), now.zones(frame, sampler));
            if old.iter().zip(&new).any(|(old, new)| !old.abs_diff_eq(*new, SLIGHT + SLEW * dt)) {
                // The new one hides a part of the old one already.
                let cover = new.iter().map(|zone| zone.w).sum::<f32>() / new.len() as f32 * rgba.w;
                let hidden = if now.primitive.style.blend == Blend::Alpha { share * cover } else { 0.0 };
                let faded = |fill: Fill, share: f32| fill.with_rgba(rgba.with_w(rgba.w * share));
                return vec![faded(before, (1.0 - share) / (1.0 - hidden)), faded(now, share)];
            }
        }
        (self.steady_procedural, self.changed_at) = (now.procedural.clone(), time);
        vec![now]
    }
}
