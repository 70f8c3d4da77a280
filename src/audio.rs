//! Plays the engine's sounds through kira.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Weak};
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Frame, Tween};

use crate::error::{Error, ErrorKind};
use crate::sound::{Clip, Sound};

/// Over which a change is made, so that it does not click.
const GLIDE: Tween =
    Tween { duration: Duration::from_millis(50), start_time: kira::StartTime::Immediate, easing: kira::Easing::Linear };
/// Seconds. A sound that is no further in than this starts from its beginning, so that it keeps its attack.
const LATE: f64 = 0.1;

/// The speakers.
///
/// ```no_run
/// # use mizzle::{Audio, Engine, Limits, Pack};
/// # let mut engine = Engine::new(Pack::builtin(), Limits::default());
/// let mut audio = Audio::new()?;
/// engine.set_sound(true);
/// // In each frame:
/// engine.update(1.0 / 60.0);
/// audio.play(engine.sounds());
/// # Ok::<(), mizzle::Error>(())
/// ```
pub struct Audio(Mixer<DefaultBackend>);

/// Mixes as [`Audio`] does, into memory and at any pace.
pub struct Recorder(Mixer<Memory>);

impl Audio {
    /// # Errors
    /// If there is no sound device.
    pub fn new() -> Result<Audio, Error> {
        let mixer =
            Mixer::new().map_err(|error| Error::new(ErrorKind::Io, format!("there is no sound device: {error}")))?;
        Ok(Audio(mixer))
    }

    /// Starts, steers and ends sounds, so that these are what is heard.
    pub fn play(&mut self, sounds: &[Sound]) {
        self.0.play(sounds);
    }
}

impl Recorder {
    /// Samples a second, in each of its two channels.
    pub const SAMPLE_RATE: u32 = 48_000;

    /// A silent one.
    pub fn new() -> Recorder {
        let Ok(mixer) = Mixer::new();
        Recorder(mixer)
    }

    /// Fills `out` with what `sounds` make next, left and right in turn.
    pub fn record(&mut self, sounds: &[Sound], out: &mut [f32]) {
        self.0.play(sounds);
        if let Some(renderer) = &mut self.0.manager.backend_mut().0 {
            renderer.on_start_processing();
            renderer.process(out, 2);
        }
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Recorder::new()
    }
}

impl std::fmt::Debug for Audio {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Audio").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}

struct Memory(Option<Renderer>);

impl Backend for Memory {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Memory, u32), Infallible> {
        Ok((Memory(None), Recorder::SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

struct Playing {
    sound: StaticSoundHandle,
    filter: FilterHandle,
    is_paused: bool,
    _track: TrackHandle,
}

struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    /// By the ids of the sound and of its clip.
    playing: HashMap<(u64, u64), Playing>,
    frames: HashMap<u64, (Weak<Clip>, Arc<[Frame]>)>,
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

impl<B: Backend<Settings: Default>> Mixer<B> {
    fn new() -> Result<Self, B::Error> {
        let manager = AudioManager::new(AudioManagerSettings::default())?;
        Ok(Mixer { manager, playing: HashMap::new(), frames: HashMap::new() })
    }

    fn play(&mut self, sounds: &[Sound]) {
        let key = |sound: &Sound| (sound.id, sound.clip.id());
        let gone = self.playing.extract_if(|known, _| sounds.iter().all(|sound| key(sound) != *known));
        gone.for_each(|(_, mut playing)| playing.sound.stop(GLIDE));
        self.frames.retain(|_, (clip, _)| clip.strong_count() > 0);
        for sound in sounds {
            match self.playing.get_mut(&key(sound)) {
                Some(playing) => playing.steer(sound),
                None if sound.pitch > 0.0 => {
                    let started = self.start(sound);
                    self.playing.extend(started.map(|playing| (key(sound), playing)));
                }
                None => {}
            }
        }
    }

    /// `None` if kira has no room, in which case it is tried again.
    fn start(&mut self, sound: &Sound) -> Option<Playing> {
        let clip = &sound.clip;
        let (_, frames) = self.frames.entry(clip.id()).or_insert_with(|| {
            let frame = |own: &[i16]| Frame::new(f32::from(own[0]) / 32768.0, f32::from(own[own.len() - 1]) / 32768.0);
            (Arc::downgrade(clip), clip.samples().chunks(clip.channels() as usize).map(frame).collect())
        });
        let is_late = sound.time > LATE;
        let data = StaticSoundData {
            sample_rate: clip.sample_rate(),
            frames: frames.clone(),
            settings: StaticSoundSettings::new(),
            slice: None,
        }
        .start_position(if is_late { sound.time } else { 0.0 })
        .fade_in_tween((is_late || sound.is_looping).then_some(GLIDE))
        .volume(decibels(sound.gain))
        .panning(sound.pan)
        .playback_rate(f64::from(sound.pitch));
        let mut track = TrackBuilder::new().persist_until_sounds_finish(true).sound_capacity(1).sub_track_capacity(0);
        let filter = track.add_effect(FilterBuilder::new().cutoff(f64::from(sound.cutoff())));
        let mut track = self.manager.add_sub_track(track).ok()?;
        let sound = track.play(if sound.is_looping { data.loop_region(..) } else { data }).ok()?;
        Some(Playing { sound, filter, is_paused: false, _track: track })
    }
}

impl Playing {
    fn steer(&mut self, sound: &Sound) {
        let is_paused = sound.pitch == 0.0;
        match (std::mem::replace(&mut self.is_paused, is_paused), is_paused) {
            (false, true) => self.sound.pause(GLIDE),
            (true, false) => self.sound.resume(GLIDE),
            (false, false) => self.sound.set_playback_rate(f64::from(sound.pitch), GLIDE),
            (true, true) => {}
        }
        self.sound.set_volume(decibels(sound.gain), GLIDE);
        self.sound.set_panning(sound.pan, GLIDE);
        self.filter.set_cutoff(f64::from(sound.cutoff()), GLIDE);
    }
}
