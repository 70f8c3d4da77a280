//! Plays the engine's list of sounds with Godot's own players, through its buses.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use godot::classes::audio_stream_wav::{Format, LoopMode};
use godot::classes::{
    AudioEffectLowPassFilter, AudioServer, AudioStreamPlayer, AudioStreamPlayer2D, AudioStreamPlayer3D, AudioStreamWav,
};
use godot::prelude::*;
use mizzle::{Clip, Sound};

use crate::world::Place;
use crate::{settings, values};

/// Sounds that are everywhere have no filter of their own, so those that a script muffles share a bus that has one.
const MUFFLED_BUS: &str = "mizzle muffled";

struct Voice {
    /// The three kinds of player have the same properties, and no class in common.
    player: Gd<Node>,
    clip: u64,
    is_muffled: bool,
}

#[derive(Default)]
pub struct Sounds {
    voices: HashMap<u64, Voice>,
    /// By their clips, and whether they loop.
    streams: HashMap<(u64, bool), (Weak<Clip>, Gd<AudioStreamWav>)>,
    filter: Option<Gd<AudioEffectLowPassFilter>>,
}

impl Sounds {
    pub fn follow(&mut self, sounds: &[Sound], place: Place, parent: &mut Node) {
        let has_ended =
            |id: &u64, voice: &mut Voice| !sounds.iter().any(|own| own.id == *id && own.clip.id() == voice.clip);
        // Godot fades out a sound that is stopped.
        self.voices.extract_if(has_ended).for_each(|(_, mut voice)| voice.player.queue_free());
        self.streams.retain(|_, (clip, _)| clip.strong_count() > 0);
        if let Some(dullest) = sounds.iter().filter(|sound| sound.muffle > 0.0).map(Sound::cutoff).reduce(f32::min) {
            self.filter.get_or_insert_with(muffled_bus).set_cutoff(dullest);
        }
        for sound in sounds {
            let is_new = !self.voices.contains_key(&sound.id);
            if is_new {
                let voice = self.new_voice(sound, place);
                parent.add_child(&voice.player);
                self.voices.insert(sound.id, voice);
            }
            let Some(voice) = self.voices.get_mut(&sound.id) else { continue };
            voice.follow(sound, place);
            if is_new {
                voice.player.call("play", &[sound.time.to_variant()]);
            }
            voice.player.set("stream_paused", &(sound.pitch == 0.0).to_variant());
        }
    }

    fn new_voice(&mut self, sound: &Sound, place: Place) -> Voice {
        let mut player: Gd<Node> = match (sound.pos, place) {
            (None, _) => AudioStreamPlayer::new_alloc().upcast(),
            (_, Place::Spatial(_)) => {
                let mut player = AudioStreamPlayer3D::new_alloc();
                player.set_attenuation_filter_db(0.0);
                player.upcast()
            }
            (_, Place::Canvas(_)) => {
                let mut player = AudioStreamPlayer2D::new_alloc();
                player.set_attenuation(0.0);
                player.set_max_distance(1e9);
                player.upcast()
            }
        };
        let stream = self.streams.entry((sound.clip.id(), sound.is_looping));
        let (_, stream) =
            stream.or_insert_with(|| (Arc::downgrade(&sound.clip), stream_of(&sound.clip, sound.is_looping)));
        player.set("stream", &stream.to_variant());
        player.set("bus", &settings::bus().to_variant());
        Voice { player, clip: sound.clip.id(), is_muffled: false }
    }
}

impl Voice {
    fn follow(&mut self, sound: &Sound, place: Place) {
        let (player, decibels) = (&mut self.player, |gain: f32| (20.0 * gain.max(1e-4).log10()).to_variant());
        player.set("pitch_scale", &sound.pitch.max(0.01).to_variant());
        match (sound.pos, place) {
            (Some(pos), Place::Spatial(_)) => {
                player.set("position", &Vector3::from_array(pos).to_variant());
                player.set("unit_size", &sound.range.max(0.01).to_variant());
                player.set("volume_db", &decibels(sound.volume));
                player.set("max_db", &decibels(sound.volume));
            }
            (pos, _) => {
                pos.into_iter().for_each(|pos| player.set("position", &values::on_canvas(pos).to_variant()));
                player.set("volume_db", &decibels(sound.gain));
            }
        }
        if std::mem::replace(&mut self.is_muffled, sound.muffle > 0.0) != (sound.muffle > 0.0) {
            player.set("bus", &if self.is_muffled { MUFFLED_BUS.into() } else { settings::bus() }.to_variant());
        }
    }
}

fn stream_of(clip: &Clip, is_looping: bool) -> Gd<AudioStreamWav> {
    let mut stream = AudioStreamWav::new_gd();
    stream.set_format(Format::FORMAT_16_BITS);
    stream.set_stereo(clip.channels() == 2);
    stream.set_mix_rate(clip.sample_rate() as i32);
    stream.set_data(&PackedByteArray::from(bytemuck::cast_slice::<i16, u8>(clip.samples())));
    if is_looping {
        stream.set_loop_mode(LoopMode::FORWARD);
        stream.set_loop_end((clip.samples().len() / clip.channels() as usize) as i32);
    }
    stream
}

/// Returns its filter.
fn muffled_bus() -> Gd<AudioEffectLowPassFilter> {
    let mut server = AudioServer::singleton();
    if server.get_bus_index(MUFFLED_BUS) < 0 {
        let place = server.get_bus_count();
        server.add_bus();
        server.set_bus_name(place, MUFFLED_BUS);
        server.set_bus_send(place, &settings::bus());
        server.add_bus_effect(place, &AudioEffectLowPassFilter::new_gd());
    }
    let place = server.get_bus_index(MUFFLED_BUS);
    server
        .get_bus_effect(place, 0)
        .and_then(|effect| effect.try_cast().ok())
        .unwrap_or_else(AudioEffectLowPassFilter::new_gd)
}
