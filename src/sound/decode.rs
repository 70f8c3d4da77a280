//! Reads Ogg Vorbis and WAV files.

use std::io::Cursor;

pub(crate) const MAX_FILE_MIB: usize = 32;
const MAX_SECONDS: usize = 60;
const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 4000..=192_000;
const DAMAGED: &str = "it is damaged or cut short: export it again";

pub(super) struct Decoded {
    pub samples: Vec<i16>,
    pub channels: u32,
    pub sample_rate: u32,
}

impl Decoded {
    fn new(channels: u32, sample_rate: u32) -> Result<Decoded, String> {
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels: export it as mono or stereo"));
        }
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(format!("its sample rate of {sample_rate} is not from 4,000 to 192,000"));
        }
        Ok(Decoded { samples: Vec::new(), channels, sample_rate })
    }

    fn check_length(&self, samples: usize) -> Result<(), String> {
        let fits = samples <= MAX_SECONDS * (self.channels * self.sample_rate) as usize;
        if fits { Ok(()) } else { Err(format!("it is over the limit of {MAX_SECONDS} seconds")) }
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Decoded, String> {
    let decoded = match bytes {
        // The decoder can panic on a damaged setup header.
        [b'O', b'g', b'g', b'S', ..] => std::panic::catch_unwind(|| vorbis(bytes)).map_err(|_| DAMAGED)?,
        [b'R', b'I', b'F', b'F', ..] => wav(bytes),
        _ => Err("it is neither Ogg Vorbis nor WAV: export it as one of those".into()),
    }?;
    if decoded.samples.len() < 2 * decoded.channels as usize { Err("it has no samples".into()) } else { Ok(decoded) }
}

fn vorbis(bytes: &[u8]) -> Result<Decoded, String> {
    let is_opus = bytes.get(28..36) == Some(b"OpusHead");
    let mut reader = lewton::inside_ogg::OggStreamReader::new(Cursor::new(bytes))
        .map_err(|_| if is_opus { "it holds Opus, not Vorbis: export it as Ogg Vorbis or WAV" } else { DAMAGED })?;
    let mut decoded = Decoded::new(reader.ident_hdr.audio_channels.into(), reader.ident_hdr.audio_sample_rate)?;
    while let Some(packet) = reader.read_dec_packet_itl().map_err(|_| DAMAGED)? {
        decoded.check_length(decoded.samples.len() + packet.len())?;
        decoded.samples.extend(packet);
    }
    // The last packet is padded, and a loop would have a gap.
    let frames = reader.get_last_absgp().and_then(|frames| usize::try_from(frames).ok()).unwrap_or(usize::MAX);
    let whole = decoded.samples.len() / decoded.channels as usize;
    decoded.samples.truncate(frames.min(whole) * decoded.channels as usize);
    Ok(decoded)
}

fn wav(bytes: &[u8]) -> Result<Decoded, String> {
    let in_words = |error| match error {
        hound::Error::Unsupported => "it is compressed: export it as plain PCM".to_owned(),
        _ => DAMAGED.into(),
    };
    let reader = hound::WavReader::new(bytes).map_err(in_words)?;
    let spec = reader.spec();
    let mut decoded = Decoded::new(spec.channels.into(), spec.sample_rate)?;
    decoded.check_length(reader.len() as usize)?;
    let spare_bits = 32_u32.saturating_sub(spec.bits_per_sample.into()).min(31);
    let samples: Result<Vec<i16>, _> = match spec.sample_format {
        hound::SampleFormat::Float => {
            reader.into_samples::<f32>().map(|sample| Ok((sample? * 32767.0) as i16)).collect()
        }
        hound::SampleFormat::Int => {
            reader.into_samples::<i32>().map(|sample| Ok((sample? << spare_bits >> 16) as i16)).collect()
        }
    };
    decoded.samples = samples.map_err(in_words)?;
    Ok(decoded)
}
