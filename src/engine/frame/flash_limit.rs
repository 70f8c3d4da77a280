//! Keeps full-screen fills safe to watch: the flash limit and the host's flash scale.

pub(super) mod fill;

use std::collections::{BTreeMap, VecDeque};

use glam::Vec4;

use super::flash_limit::fill::{Fill, MID_GREY, luminance};
use crate::evaluate::fill_sampler::ZONES;
use crate::frame::{Content, Draw, Frame};
use crate::srgb::to_linear;
use crate::view::{MAX_PARTS, Selection};

/// WCAG 2.3.1 counts a change of 0.1 in relative luminance; this leaves room for rounding.
const SWING: f32 = 0.09;
/// Three flashes, each there and back.
const MAX_SWINGS: usize = 6;
/// Seconds.
const WINDOW: f64 = 1.001;
/// Seconds that a change must last before it counts as steady and not as a flash.
const PATIENCE: f64 = 0.6;
/// How fast a steady change is then followed, in colour or alpha a second.
const SLEW: f32 = 1.0;

pub(crate) struct FlashLimit {
    pub limited: bool,
    pub scale: f32,
    views: BTreeMap<u8, FlashHistory>,
}

impl Default for FlashLimit {
    fn default() -> Self {
        FlashLimit { limited: true, scale: 1.0, views: BTreeMap::new() }
    }
}

#[derive(Default)]
struct FlashHistory {
    /// Of the last frame.
    time: f64,
    /// The most lately drawn is last.
    parts: Vec<PartHistory>,
    /// For a target that blends in linear light, and for one that blends in sRGB.
    counters: [[Counter; ZONES]; 2],
}

#[derive(Default)]
struct PartHistory {
    selection: Selection,
    time: f64,
    tracks: Vec<Track>,
    shown: Vec<Fill>,
}

impl FlashHistory {
    /// Leaves the other parts that are still being drawn.
    fn take_part(&mut self, selection: Selection, time: f64) -> PartHistory {
        let own = self.parts.iter().position(|part| part.selection == selection).map(|place| self.parts.remove(place));
        let last_frame = std::mem::replace(&mut self.time, time);
        if time > last_frame {
            self.parts.retain(|part| part.time >= last_frame);
        }
        self.parts.drain(..self.parts.len().saturating_sub(MAX_PARTS - 1));
        own.unwrap_or(PartHistory { selection, time: last_frame, ..PartHistory::default() })
    }
}

/// The fills of a whole view, in order, given those of one part.
fn whole<'a>(others: &'a [PartHistory], own: (Selection, &'a [Fill])) -> impl Iterator<Item = &'a Fill> {
    let mut parts: Vec<_> = others.iter().map(|part| (part.selection, &part.shown[..])).chain([own]).collect();
    parts.sort_by(|(a, _), (b, _)| a.layers().start.total_cmp(&b.layers().start).then(a.groups.cmp(&b.groups)));
    parts.into_iter().flat_map(|(_, fills)| fills)
}

impl FlashLimit {
    /// `fills` are those in `frame`, in order.
    pub(crate) fn apply(&mut self, frame: &mut Frame, mut fills: Vec<Fill>, time: f64) {
        let history = self.views.entry(frame.view.id).or_default();
        let mut part = history.take_part(frame.view.selection, time);
        let dt = time - std::mem::replace(&mut part.time, time);
        for fill in &mut fills {
            let is_its = |draw: &Draw| matches!(&draw.content, Content::Direct(range) if Some(range.start) == fill.at);
            fill.place = frame.draws.iter().position(is_its).unwrap_or_default();
        }
        let mut asked: Vec<usize> = fills.iter().map(|fill| fill.place).collect();
        asked.sort_unstable();
        follow(&mut part.tracks, &fills, time, dt as f32);
        if self.scale < 1.0 {
            let dimmed =
                |Track { fill, steady, .. }: &Track| fill.clone().with_rgba(steady.lerp(fill.rgba(), self.scale));
            fills = part.tracks.iter().map(dimmed).filter(|fill| !fill.primitive.is_transparent()).collect();
        }

        let (others, selection, ambient) = (&history.parts, part.selection, frame.view.ambient);
        let lights_of =
            |fills: &[Fill]| [true, false].map(|linear| luminance(whole(others, (selection, fills)), linear, ambient));
        let (counters, mut lights) = (history.counters.as_flattened_mut(), lights_of(&fills));
        let is_over_limit = |(counter, light): (&Counter, &f32)| counter.is_over_limit(*light, time);
        if self.limited && counters.iter().zip(lights.as_flattened()).any(is_over_limit) {
            fills = part.shown.iter().map(|fill| Fill { at: None, ..fill.clone() }).collect();
            lights = lights_of(&fills);
        }
        counters.iter_mut().zip(lights.as_flattened()).for_each(|(counter, light)| counter.record(*light, time));

        asked.iter().rev().for_each(|&place| drop(frame.draws.remove(place)));
        show(frame, &fills);
        part.shown = fills;
        history.parts.push(part);
    }
}

/// Each goes back to its place, but for one on the screen that is no longer asked for, which goes last.
fn show(frame: &mut Frame, fills: &[Fill]) {
    let place = |fill: &Fill| if fill.at.is_none() && fill.primitive.style.screen { usize::MAX } else { fill.place };
    let mut in_order: Vec<&Fill> = fills.iter().collect();
    in_order.sort_by_key(|fill| place(fill));
    for fill in in_order {
        let draw = Draw { source: fill.source.clone(), content: fill.add_to(frame) };
        frame.draws.insert(place(fill).min(frame.draws.len()), draw);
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

/// Brings the tracks up to date.
fn follow(tracks: &mut Vec<Track>, fills: &[Fill], time: f64, dt: f32) {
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

    fn is_over_limit(&self, light: f32, time: f64) -> bool {
        self.swing(light).is_some() && self.swings.len() >= MAX_SWINGS && time - self.swings[0] < WINDOW
    }

    fn record(&mut self, light: f32, time: f64) {
        if self.low.is_none() && self.high.is_none() {
            (self.low, self.high) = (Some(to_linear(MID_GREY)), Some(to_linear(MID_GREY)));
        }
        if let Some(rises) = self.swing(light) {
            (self.low, self.high) = if rises { (None, Some(light)) } else { (Some(light), None) };
            self.swings.push_back(time);
            self.swings.drain(..self.swings.len().saturating_sub(MAX_SWINGS));
        }
        (self.low, self.high) = (self.low.map(|low| low.min(light)), self.high.map(|high| high.max(light)));
    }
}
