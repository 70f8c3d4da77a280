//! Works out a climate's weather from the seed and the world's time alone.
//!
//! Time is cut into epochs. Each is filled with weathers from its own seed, so any time costs the same to look up.

use std::ops::Range;

use crate::engine::Engine;
use crate::engine::calendar::MAX_TIME;
use crate::error::Error;
use crate::formula::random::derive;
use crate::pack::manifest::climate::{Choice, Climate, SEASONS};

/// An epoch is so many times as long as the longest weather.
const EPOCH_WEATHERS: f64 = 16.0;
/// How often the last of an epoch is drawn again, so that its last weather lasts as long as it may.
const ENDINGS: u32 = 64;

/// A stretch of time in which a climate has one weather. From [`Engine::forecast`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Period {
    /// The weather's name. It may be the same as the one before.
    pub weather: String,
    /// The world's time when it begins to fade in.
    pub start: f64,
    /// The same for the next.
    pub end: f64,
}

impl Engine {
    /// The weathers of a climate, from the one at the world's time `from`, for this seed and the engine's
    /// [day length](Engine::set_day_length). Nothing need be playing.
    ///
    /// ```
    /// # let engine = mizzle::Engine::new(mizzle::Pack::builtin(), Default::default());
    /// let storm = engine.forecast("highlands", 7, 0.0)?.find(|period| period.weather == "storm");
    /// # assert!(storm.is_some());
    /// # Ok::<(), mizzle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the pack has no such climate, or the time is not from 0 to 10⁹.
    pub fn forecast(&self, climate: &str, seed: u64, from: f64) -> Result<impl Iterator<Item = Period>, Error> {
        let climate = self.catalog.climate(climate).ok_or_else(|| self.catalog.no_climate(climate))?;
        if !(0.0..=MAX_TIME).contains(&from) {
            return Err(Error::invalid("the world's time is not from 0 to 10⁹ seconds"));
        }
        Ok(Forecaster { climate, seed, day_length: self.day_length() }.periods(from))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Forecaster<'a> {
    pub climate: &'a Climate,
    pub seed: u64,
    pub day_length: f64,
}

impl<'a> Forecaster<'a> {
    pub(super) fn periods(self, from: f64) -> impl Iterator<Item = Period> + use<'a> {
        let length = (self.longest() * EPOCH_WEATHERS).ceil();
        let starts = ((from / length) as u64..).map(move |epoch| epoch as f64 * length);
        let epochs =
            starts.take_while(|start| *start <= MAX_TIME).flat_map(move |start| self.epoch(start..start + length));
        let named =
            |(choice, Range { start, end }): (&Choice, _)| Period { weather: choice.weather.clone(), start, end };
        epochs.skip_while(move |(_, span)| span.end <= from).map(named)
    }

    fn longest(&self) -> f64 {
        self.climate.choices.iter().map(|choice| choice.lasts[1]).fold(1.0, f64::max)
    }

    fn epoch(&self, span: Range<f64>) -> Vec<(&'a Choice, Range<f64>)> {
        let (mut list, mut time, longest) = (Vec::new(), span.start, self.longest());
        while span.end - time > 2.0 * longest {
            let (choice, [_, length, _]) = self.draw(time, 0);
            time = list.push_mut((choice, time..time + length)).1.end;
        }
        let kept = list.len();
        for ending in 0..ENDINGS {
            list.truncate(kept);
            if self.add_ending(time..span.end, ending, &mut list) {
                return list;
            }
        }
        // No choice of lengths fits, so the last goes on for longer.
        list.last_mut().into_iter().for_each(|last| last.1.end = span.end);
        list
    }

    /// Returns whether it has filled the span.
    fn add_ending(&self, span: Range<f64>, ending: u32, list: &mut Vec<(&'a Choice, Range<f64>)>) -> bool {
        let mut time = span.start;
        loop {
            let (choice, [least, length, most]) = self.draw(time, ending);
            if span.end - time <= most {
                let fits = span.end - time >= least;
                list.extend(fits.then_some((choice, time..span.end)));
                return fits;
            }
            time = list.push_mut((choice, time..time + length)).1.end;
        }
    }

    /// A weather to begin at `time`, and its least length, a random one, and its most.
    fn draw(&self, time: f64, attempt: u32) -> (&'a Choice, [f64; 3]) {
        let seed = derive(derive(self.seed, &time.to_le_bytes()), &attempt.to_le_bytes());
        let random = |stream: &[u8]| (derive(seed, stream) >> 11) as f64 / (1u64 << 53) as f64;
        let (day, choices) = (time / self.day_length, &self.climate.choices);
        let (hour, season) = (day.fract() * 24.0, (day / self.climate.season_days) as usize % SEASONS.len());

        let mut possible = choices.iter().filter(|choice| choice.may_begin(hour, season));
        let mut left = random(b"weather") * possible.clone().map(|choice| choice.chance).sum::<f64>();
        let first = possible.clone().next().unwrap_or(&choices[0]);
        let chosen = possible.find(|choice| {
            left -= choice.chance;
            left < 0.0
        });
        let choice = chosen.unwrap_or(first);
        let [least, most] = choice.lasts;
        let most = most.min(choice.hours_left(hour) / 24.0 * self.day_length).max(least);
        // Whole seconds add up exactly, and read well.
        (choice, [least, (least + (most - least) * random(b"length")).round().clamp(least, most), most])
    }
}
