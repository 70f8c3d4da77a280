//! `mizzle render -o NAME.wav`: what the camera hears.

use std::io::Cursor;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use mizzle::Recorder;

use crate::args::SceneArgs;
use crate::files::write_whole;
use crate::scene::{Playback, Scene};
use crate::wrong_call;

const STEPS_A_SECOND: u32 = 60;
const MAX_SECONDS: u64 = 600;

pub fn write(out: &Path, mut scene: Scene, args: &SceneArgs) -> Result<ExitCode> {
    if args.until.is_none() {
        return Err(wrong_call("a .wav needs --until, to say how long it is"));
    }
    scene.listen();
    let args = SceneArgs { fps: Some(STEPS_A_SECOND.into()), ..args.clone() };
    let mut playback = Playback::new(&mut scene, &args, 0.0)?;
    if playback.frames > MAX_SECONDS * u64::from(STEPS_A_SECOND) {
        return Err(wrong_call(format!("a .wav can be at most {MAX_SECONDS} seconds long")));
    }
    let sample_rate = Recorder::SAMPLE_RATE;
    let spec =
        hound::WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let (mut bytes, mut recorder) = (Cursor::new(Vec::new()), Recorder::new());
    let mut wav = hound::WavWriter::new(&mut bytes, spec)?;
    let mut samples = [0.0; (2 * Recorder::SAMPLE_RATE / STEPS_A_SECOND) as usize];
    while playback.next(&mut scene).is_some() {
        recorder.record(scene.engine.sounds(), &mut samples);
        samples.iter().try_for_each(|sample| wav.write_sample((sample * 32767.0) as i16))?;
    }
    wav.finalize()?;
    write_whole(out, |file| Ok(file.write_all(bytes.get_ref())?))?;
    Ok(scene.report())
}
