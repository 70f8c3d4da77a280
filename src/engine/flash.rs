//! Keeps full-screen fills safe to watch: the flash limit and the host's flash scale.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::controls::Handle;
use crate::frame::{Content, Draw, Frame, Source};
use crate::primitive::field::{ALPHA, COLOR, FRAME};
use crate::primitive::{Blend, Primitive};

/// WCAG 2.3.1 counts a change of 0.1 in relative luminance; this leaves room for rounding.
const SWING: f32 = 0.09;
/// Three flashes, each there and back.
const MOST_SWINGS: usize = 6;
/// Seconds.
const WINDOW: f64 = 1.001;
/// In sRGB.
const MID_GREY: f32 = 0.5;
/// Seconds that a change must last before it counts as steady and not as a flash.
const PATIENCE: f64 = 0.6;
/// How fast a steady change is then followed, in colour or alpha a second.
const SLEW: f32 = 1.0;

#[derive(Clone)]
pub(super) struct Fill {
    pub owner: Handle,
    /// Its place in [`Frame::direct`], if it is there.
    pub at: Option<usize>,
    pub source: Arc<Source>,
    pub primitive: Primitive,
}

impl Fill {
    fn rgba(&self) -> Vec4 {
        Vec4::from_slice(&self.primitive.fields[COLOR..=ALPHA]).clamp(Vec4::ZERO, Vec4::ONE)
    }

    fn with_rgba(mut self, rgba: Vec4) -> Fill {
        rgba.write_to_slice(&mut self.primitive.fields[COLOR..=ALPHA]);
        self
    }

    fn is_like(&self, other: &Fill) -> bool {
        self.owner == other.owner && self.primitive.style == other.primitive.style
    }
}

pub(super) struct Flashes {
    pub limited: bool,
    pub scale: f32,
    views: BTreeMap<u8, History>,
}

impl Default for Flashes {
    fn default() -> Self {
        Flashes { limited: true, scale: 1.0, views: BTreeMap::new() }
    }
}

#[derive(Default)]
struct History {
    time: f64,
    tracks: Vec<Track>,
    shown: Vec<Fill>,
    /// For a target that blends in linear light, and for one that blends in sRGB.
    counters: [Counter; 2],
}

impl Flashes {
    /// `fills` are those in `frame`, in order.
    pub(super) fn tame(&mut self, frame: &mut Frame, mut fills: Vec<Fill>, time: f64) {
        let history = self.views.entry(frame.view.id).or_default();
        let dt = time - std::mem::replace(&mut history.time, time);
        let asked: Vec<usize> = fills.iter().filter_map(|fill| fill.at).collect();
        let steady = follow(&mut history.tracks, &fills, time, dt as f32);
        if self.scale < 1.0 {
            fills = steady.map(|(fill, steady)| fill.clone().with_rgba(steady.lerp(fill.rgba(), self.scale))).collect();
            fills.retain(|fill| !fill.primitive.is_transparent());
        }

        let lights = |fills: &[Fill]| [true, false].map(|linear| luminance(fills, linear));
        let refuses = |(counter, light): (&mut Counter, f32)| counter.refuses(light, time);
        if self.limited && history.counters.iter_mut().zip(lights(&fills)).any(refuses) {
            fills = history.shown.iter().map(|fill| Fill { at: None, ..fill.clone() }).collect();
        }
        history.counters.iter_mut().zip(lights(&fills)).for_each(|(counter, light)| counter.record(light, time));

        let dropped = |at: usize| asked.contains(&at) && fills.iter().all(|fill| fill.at != Some(at));
        frame.draws.retain(|draw| !matches!(&draw.content, Content::Direct(range) if dropped(range.start)));
        for fill in &fills {
            let at = fill.at.unwrap_or_else(|| {
                frame.direct.push(fill.primitive);
                let at = frame.direct.len() - 1;
                frame.draws.push(Draw { source: fill.source.clone(), content: Content::Direct(at..at + 1) });
                at
            });
            frame.direct[at] = fill.primitive;
        }
        history.shown = fills;
    }
}

/// One fill from frame to frame, and what it would be without its flashes.
struct Track {
    /// As last asked for; transparent once it is no longer drawn.
    fill: Fill,
    steady: Vec4,
    /// Which way the fill has differed from `steady`, and since when.
    pull: Vec4,
    since: f64,
}

/// Brings the tracks up to date, and returns each one's fill and steady colour.
fn follow<'a>(
    tracks: &'a mut Vec<Track>,
    fills: &[Fill],
    time: f64,
    dt: f32,
) -> impl Iterator<Item = (&'a Fill, Vec4)> + use<'a> {
    let mut old = std::mem::take(tracks);
    for fill in fills {
        tracks.push(match old.iter().position(|track| track.fill.is_like(fill)) {
            Some(place) => Track { fill: fill.clone(), ..old.remove(place) },
            None => Track { fill: fill.clone(), steady: fill.rgba().with_w(0.0), pull: Vec4::ZERO, since: time },
        });
    }
    tracks.extend(old.into_iter().filter(|track| track.steady.w > 0.0).map(|track| {
        let gone = Fill { at: None, ..track.fill }.with_rgba(track.steady.with_w(0.0));
        Track { fill: gone, ..track }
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
    tracks.iter().map(|track| (&track.fill, track.steady))
}

/// Counts the swings of luminance, each measured from the last extreme.
#[derive(Default)]
struct Counter {
    /// The darkest since the last fall and the brightest since the last rise, where they apply.
    low: Option<f32>,
    high: Option<f32>,
    swings: VecDeque<f64>,
}

impl Counter {
    fn swing(&self, light: f32) -> Option<bool> {
        let (rises, falls) =
            (self.low.is_some_and(|low| light - low >= SWING), self.high.is_some_and(|high| high - light >= SWING));
        (rises || falls).then_some(rises)
    }

    fn refuses(&mut self, light: f32, time: f64) -> bool {
        self.swing(light).is_some() && self.swings.len() >= MOST_SWINGS && time - self.swings[0] < WINDOW
    }

    fn record(&mut self, light: f32, time: f64) {
        if self.low.is_none() && self.high.is_none() {
            (self.low, self.high) = (Some(to_linear(MID_GREY)), Some(to_linear(MID_GREY)));
        }
        if let Some(rises) = self.swing(light) {
            (self.low, self.high) = if rises { (None, Some(light)) } else { (Some(light), None) };
            self.swings.push_back(time);
            self.swings.drain(..self.swings.len().saturating_sub(MOST_SWINGS));
        }
        (self.low, self.high) = (self.low.map(|low| low.min(light)), self.high.map(|high| high.max(light)));
    }
}

/// Of a mid-grey scene under `fills`.
fn luminance(fills: &[Fill], blends_linear: bool) -> f32 {
    let to_target = |color: Vec3| if blends_linear { color.map(to_linear) } else { color };
    let scene = fills.iter().fold(to_target(Vec3::splat(MID_GREY)), |scene, fill| {
        let Primitive { style, fields } = &fill.primitive;
        let texel = fill.source.texture(style).map_or(Vec4::ONE, |texture| texture.mean(fields[FRAME]));
        let alpha = fill.rgba().w * texel.w;
        let source = to_target(fill.rgba().xyz() * texel.xyz() / texel.w.max(1e-6)) * alpha;
        match style.blend {
            Blend::Alpha => source + scene * (1.0 - alpha),
            Blend::Add => (source + scene).min(Vec3::ONE),
            Blend::Multiply => source * scene + scene * (1.0 - alpha),
        }
    });
    if blends_linear { scene } else { scene.map(to_linear) }.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}
