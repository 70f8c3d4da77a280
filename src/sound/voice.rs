//! The sounds that one instance has started, on its own clock.

use std::sync::Arc;

use glam::DVec3;

use crate::unique_id;

pub(crate) const LOUDEST: f64 = 4.0;
pub(crate) const PITCHES: [f64; 2] = [0.05, 16.0];
const MAX_VOICES: usize = 64;
/// Metres.
const USUAL_RANGE: f64 = 8.0;

/// What is `None` is left as it is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    pub pos: Option<DVec3>,
    pub volume: Option<f64>,
    pub pitch: Option<f64>,
    pub muffle: Option<f64>,
    pub range: Option<f64>,
}

#[derive(Clone)]
pub(crate) struct Start {
    pub path: Arc<str>,
    pub settings: Settings,
    pub delay: f64,
    pub is_looping: bool,
    /// Whether it moves with the instance.
    pub follows: bool,
}

/// The numbers are a sound's place among all that the instance's callbacks have started.
pub(crate) enum SoundCommand {
    Start(Box<Start>),
    Set(u64, Settings),
    Stop(u64),
}

#[derive(Clone)]
pub(crate) struct Voice {
    pub id: u64,
    /// `None` for a particle's.
    number: Option<u64>,
    pub path: Arc<str>,
    /// From the instance's origin, if it follows that.
    pos: Option<DVec3>,
    follows: bool,
    pub volume: f64,
    pub pitch: f64,
    pub muffle: f64,
    pub range: f64,
    pub is_looping: bool,
    is_from_init: bool,
    /// It had played so many seconds of its clip, or will have, at that time.
    played: (f64, f64),
}

impl Voice {
    /// Seconds into its clip. It is negative until it starts.
    pub(crate) fn played(&self, time: f64) -> f64 {
        self.played.0 + (time - self.played.1) * self.pitch
    }

    pub(crate) fn pos(&self, origin: DVec3) -> Option<DVec3> {
        self.pos.map(|pos| if self.follows { origin + pos } else { pos })
    }

    fn set(&mut self, settings: Settings, (time, origin): (f64, DVec3)) {
        if time > self.played.1 {
            self.played = (self.played(time), time);
        }
        self.pos = settings.pos.map(|pos| if self.follows { pos - origin } else { pos }).or(self.pos);
        self.volume = settings.volume.unwrap_or(self.volume);
        self.pitch = settings.pitch.unwrap_or(self.pitch);
        self.muffle = settings.muffle.unwrap_or(self.muffle);
        self.range = settings.range.unwrap_or(self.range);
    }

    /// As it plays on without its instance, on a clock that starts at 0.
    pub(crate) fn detached(&self, (time, origin): (f64, DVec3), opacity: f64) -> Voice {
        let played = (self.played.0, self.played.1 - time);
        Voice { pos: self.pos(origin), follows: false, volume: self.volume * opacity, played, ..self.clone() }
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        self.pos = self.pos.map(|pos| if self.follows { pos } else { pos + by });
    }
}

#[derive(Default)]
pub(crate) struct Voices {
    pub list: Vec<Voice>,
    /// How many its callbacks have started.
    pub played: u64,
}

impl Voices {
    /// Loops are kept even with the sound off, in case it is turned on.
    pub(crate) fn obey(&mut self, command: SoundCommand, moment: (f64, DVec3), has_sound: bool) {
        match command {
            SoundCommand::Start(start) => {
                self.played += 1;
                if has_sound || start.is_looping {
                    self.start(*start, Some(self.played - 1), moment);
                }
            }
            SoundCommand::Set(number, settings) => {
                self.list
                    .iter_mut()
                    .filter(|voice| voice.number == Some(number))
                    .for_each(|voice| voice.set(settings, moment));
            }
            SoundCommand::Stop(number) => self.list.retain(|voice| voice.number != Some(number)),
        }
    }

    /// When there are too many, the oldest that is no loop makes way.
    pub(crate) fn start(&mut self, start: Start, number: Option<u64>, moment: (f64, DVec3)) -> &mut Voice {
        if self.list.len() == MAX_VOICES {
            self.list.remove(self.list.iter().position(|voice| !voice.is_looping).unwrap_or(0));
        }
        let Start { path, settings, delay, is_looping, follows } = start;
        let (pos, played) = (follows.then_some(DVec3::ZERO), (0.0, moment.0 + delay));
        let voice = Voice {
            id: unique_id(),
            number,
            path,
            pos,
            follows,
            volume: 1.0,
            pitch: 1.0,
            muffle: 0.0,
            range: USUAL_RANGE,
            is_looping,
            is_from_init: false,
            played,
        };
        let voice = self.list.push_mut(voice);
        voice.set(settings, moment);
        voice
    }

    /// For a script that has lost its state, and so its names for them.
    pub(crate) fn end_loops(&mut self) {
        self.list.retain(|voice| !voice.is_looping);
    }

    /// Call it once the first `init` has been obeyed.
    pub(crate) fn end_init(&mut self) {
        self.list.iter_mut().for_each(|voice| voice.is_from_init = voice.number.is_some());
    }

    /// For what `init` asks after a reload. Its loops that are already sounding take the new settings and play on, and
    /// those that it no longer starts end.
    pub(crate) fn renew(&mut self, starts: Vec<Start>, moment: (f64, DVec3)) {
        let mut old: Vec<Voice> = self.list.extract_if(.., |voice| voice.is_looping && voice.is_from_init).collect();
        for start in starts {
            self.played += 1;
            if !start.is_looping {
                continue;
            }
            match old.iter().position(|voice| voice.path == start.path) {
                Some(place) if self.list.len() < MAX_VOICES => {
                    self.list.push_mut(old.remove(place)).set(start.settings, moment);
                }
                _ => self.start(start, Some(self.played - 1), moment).is_from_init = true,
            }
        }
    }
}
