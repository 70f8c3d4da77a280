//! What should be sounding: a plain list, for any mixer.

pub(crate) mod decode;
pub(crate) mod voice;

use std::sync::Arc;

use crate::unique_id;

/// A sound file, decoded. Its samples never change: saving its file makes a new one.
pub struct Clip {
    id: u64,
    path: String,
    samples: Vec<i16>,
    channels: u32,
    sample_rate: u32,
}

/// One entry of [`Engine::sounds`](crate::Engine::sounds).
///
/// A mixer starts a sound whose `id` is new at its `time`, follows the rest as they change, and fades out one that has left
/// the list over some 50 ms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sound {
    /// The same for as long as it sounds, and never used again.
    pub id: u64,
    /// What to play. It changes if the file is saved.
    pub clip: Arc<Clip>,
    /// Seconds into the clip.
    pub time: f64,
    /// Where it is, in the host's [`Space`](crate::Space). With `None` it is everywhere.
    pub pos: Option<[f32; 3]>,
    /// The distance within which it has its whole volume, in the host's units.
    pub range: f32,
    /// A factor of its amplitude, with the instance's fade.
    pub volume: f32,
    /// The same as the listener hears it, for a mixer that does not place sounds itself.
    pub gain: f32,
    /// From −1 on the listener's left to 1 on the right.
    pub pan: f32,
    /// A factor of its speed, with the instance's. It is 0 while that is paused.
    pub pitch: f32,
    /// From 0, which is clear, to 1, as through a wall.
    pub muffle: f32,
    /// Whether it starts again at its end.
    pub is_looping: bool,
}

impl Clip {
    pub(crate) fn decode(path: &str, bytes: &[u8]) -> Result<Clip, String> {
        let decode::Decoded { samples, channels, sample_rate } = decode::decode(bytes)?;
        Ok(Clip { id: unique_id(), path: path.into(), samples, channels, sample_rate })
    }

    /// Never 0, and never the same for two clips.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its path within `assets/`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// With the channels interleaved.
    pub fn samples(&self) -> &[i16] {
        &self.samples
    }

    /// 1 or 2.
    pub fn channels(&self) -> u32 {
        self.channels
    }

    /// Samples a second, in each channel.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// In seconds.
    pub fn duration(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.channels * self.sample_rate)
    }
}

impl std::fmt::Debug for Clip {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Clip").field("id", &self.id).field("path", &self.path).finish_non_exhaustive()
    }
}

impl Sound {
    /// The cutoff of the low-pass filter that its `muffle` stands for, in hertz.
    pub fn cutoff(&self) -> f32 {
        20_000.0 * 0.03_f32.powf(self.muffle)
    }
}
