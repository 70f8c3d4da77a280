//! One sound as an audio source. Bevy's players have no pan, filter or fade, so the source has its own.

use std::f32::consts::TAU;
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::audio::{ChannelCount, Decodable, SampleRate, Source};
use bevy::prelude::*;
use mizzle::{Clip, Sound};

const RATE: u32 = 48_000;
/// Seconds over which a change is made, so that it does not click.
const GLIDE: f32 = 0.015;
/// Seconds. A sound that is no further in than this starts from its beginning, so that it keeps its attack.
const LATE: f64 = 0.1;
/// The controls are read again after so many samples.
const BLOCK: u32 = 256;

#[derive(Clone, Copy, Default)]
struct Controls {
    /// Left and right.
    gains: Vec2,
    pitch: f32,
    /// The share of the way that the low-pass filter goes in each sample.
    openness: f32,
}

/// What the `AudioPlayer` of an effect's sound plays. To set the effects' volume, set that of the `AudioSink` beside it.
#[derive(Asset, TypePath, Clone)]
pub struct MizzleSound {
    clip: Arc<Clip>,
    /// Seconds into the clip.
    start: f64,
    is_looping: bool,
    controls: Arc<Mutex<Controls>>,
}

impl MizzleSound {
    pub(crate) fn new(sound: &Sound, speed: f32) -> Self {
        let start = if sound.time > LATE { sound.time } else { 0.0 };
        let own = MizzleSound { clip: sound.clip.clone(), start, is_looping: sound.is_looping, controls: default() };
        own.steer(sound, speed);
        own
    }

    pub(crate) fn steer(&self, sound: &Sound, speed: f32) {
        let pitch = sound.pitch * speed;
        // The power is the same wherever it is panned.
        let sides = Vec2::new(1.0 - sound.pan, 1.0 + sound.pan).map(f32::sqrt);
        let openness = if sound.muffle > 0.0 { 1.0 - (-TAU * sound.cutoff() / RATE as f32).exp() } else { 1.0 };
        if let Ok(mut controls) = self.controls.lock() {
            *controls = Controls { gains: if pitch > 0.0 { sides * sound.gain } else { Vec2::ZERO }, pitch, openness };
        }
    }

    pub(crate) fn fade_out(&self) {
        if let Ok(mut controls) = self.controls.lock() {
            controls.gains = Vec2::ZERO;
        }
    }

    /// Silence lies past the end of one that does not loop.
    fn sample(&self, place: usize) -> Vec2 {
        let (samples, channels) = (self.clip.samples(), self.clip.channels() as usize);
        let place = if self.is_looping { place % (samples.len() / channels).max(1) } else { place };
        let own = samples.get(place * channels..(place + 1) * channels);
        own.map_or(Vec2::ZERO, |own| Vec2::new(own[0].into(), own[channels - 1].into()) / 32768.0)
    }
}

impl Decodable for MizzleSound {
    type Decoder = Decoder;

    fn decoder(&self) -> Decoder {
        let controls = self.controls.lock().map(|controls| *controls).unwrap_or_default();
        Decoder {
            sound: self.clone(),
            controls,
            gains: if self.start > 0.0 || self.is_looping { Vec2::ZERO } else { controls.gains },
            place: self.start * f64::from(self.clip.sample_rate()),
            filtered: default(),
            count: 0,
        }
    }
}

/// The samples of a [`MizzleSound`], left and right in turn. It never ends, and its entity is despawned instead.
pub struct Decoder {
    sound: MizzleSound,
    controls: Controls,
    gains: Vec2,
    /// In the clip's own samples.
    place: f64,
    /// After each of the filter's two poles.
    filtered: [Vec2; 2],
    count: u32,
}

impl Decoder {
    fn advance(&mut self) {
        let (whole, Controls { gains, pitch, openness }) = (self.place as usize, self.controls);
        let sample = self.sound.sample(whole).lerp(self.sound.sample(whole + 1), self.place.fract() as f32);
        self.filtered[0] = self.filtered[0].lerp(sample, openness);
        self.filtered[1] = self.filtered[1].lerp(self.filtered[0], openness);
        self.gains = self.gains.lerp(gains, 1.0 / (GLIDE * RATE as f32));
        self.place += f64::from(pitch) * f64::from(self.sound.clip.sample_rate()) / f64::from(RATE);
    }
}

impl Iterator for Decoder {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        // The audio thread must not wait for the game's.
        if self.count == 0
            && let Ok(controls) = self.sound.controls.try_lock()
        {
            self.controls = *controls;
        }
        let side = self.count as usize % 2;
        if side == 0 {
            self.advance();
        }
        self.count = (self.count + 1) % BLOCK;
        Some(self.filtered[1][side] * self.gains[side])
    }
}

impl Source for Decoder {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { NonZero::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { NonZero::new(RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
