//! The climates of `pack.toml`.

use std::ops::RangeInclusive;

use serde::Deserialize;
use toml::Spanned;

use super::{Place, Read, Reader};
use crate::diagnostic::suggest;

pub(crate) const SEASONS: [&str; 4] = ["spring", "summer", "autumn", "winter"];
const MAX_WEATHERS: usize = 64;
/// Seconds.
const LASTS: RangeInclusive<f64> = 1.0..=1e7;
/// How many times as long as the shortest weather the longest may last. It bounds the cost of a forecast.
const MAX_RATIO: f64 = 1000.0;

#[derive(Clone, Debug)]
pub(crate) struct Climate {
    pub about: String,
    /// Seconds.
    pub fade: f64,
    pub season_days: f64,
    pub choices: Vec<Choice>,
    pub place: Place,
}

/// One of a climate's weathers.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub weather: String,
    pub chance: f64,
    /// The least and the most seconds.
    pub lasts: [f64; 2],
    /// From the first until the second, which may be on the next day.
    pub hours: Option<[f64; 2]>,
    pub seasons: [bool; SEASONS.len()],
    pub place: Place,
}

impl Choice {
    pub(crate) fn may_begin(&self, hour: f64, season: usize) -> bool {
        self.seasons[season] && self.hours_left(hour) > 0.0
    }

    /// Until its hours are over. It is 0 or less outside them.
    pub(crate) fn hours_left(&self, hour: f64) -> f64 {
        self.hours
            .map_or(f64::INFINITY, |[from, until]| (until - from).rem_euclid(24.0) - (hour - from).rem_euclid(24.0))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [climate.highlands]")]
pub(super) struct FileClimate {
    #[serde(default)]
    about: String,
    fade: Option<Spanned<f64>>,
    season_days: Option<Spanned<f64>>,
    #[serde(default)]
    weathers: Vec<FileChoice>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry such as { weather = \"storm\", lasts = [200, 400] }")]
struct FileChoice {
    weather: Spanned<String>,
    chance: Option<Spanned<f64>>,
    lasts: Option<Spanned<toml::Value>>,
    hours: Option<Spanned<toml::Value>>,
    seasons: Option<Spanned<Vec<Spanned<String>>>>,
}

fn number(value: &toml::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

fn pair(value: &toml::Value) -> Option<[f64; 2]> {
    let [first, second] = value.as_array()?.as_slice() else { return None };
    Some([number(first)?, number(second)?])
}

impl Reader {
    pub(super) fn climate(&self, place: Place, file: FileClimate) -> Read<Climate> {
        if !(1..=MAX_WEATHERS).contains(&file.weathers.len()) {
            let error = place.error(&format!("a climate has from 1 to {MAX_WEATHERS} `weathers`"));
            return Err(error
                .hint("write `weathers = [{ weather = \"clear\", lasts = [600, 1800] }]`".to_owned())
                .into());
        }
        let mut choices: Vec<_> = file.weathers.into_iter().map(|choice| self.choice(choice)).collect::<Read<_>>()?;
        choices.retain(|choice| choice.chance > 0.0);
        let longest = choices.iter().map(|choice| choice.lasts[1]).fold(0.0, f64::max);
        if let Some(brief) = choices.iter().find(|choice| choice.lasts[0] * MAX_RATIO < longest) {
            let message = format!("a climate's longest weather may last at most {MAX_RATIO} times its shortest");
            let hint = format!("have this one last at least {} seconds", longest / MAX_RATIO);
            return Err(brief.place.error(&message).hint(hint).into());
        }
        if let Some((hour, season)) = gap_in(&choices) {
            let is_seasonal = choices.iter().any(|choice| choice.seasons.contains(&false));
            let when = if is_seasonal { format!("hour {hour} in {season}") } else { format!("hour {hour}") };
            let error = place.error(&format!("no weather of this climate can begin at {when}"));
            return Err(error.hint("add one with a `chance`, and with no `hours` or `seasons`".to_owned()).into());
        }
        Ok(Climate {
            about: file.about,
            fade: self.number(file.fade, 20.0, 0.0..=86_400.0, "fade")?,
            season_days: self.number(file.season_days, 30.0, 0.25..=1e6, "season_days")?,
            choices,
            place,
        })
    }

    fn choice(&self, file: FileChoice) -> Read<Choice> {
        let place = self.place(&file.weather);
        let refuse = |place: Place, message: &str, hint: &str| Box::new(place.error(message).hint(hint.to_owned()));
        let usage = "write the least and the most seconds, as in `lasts = [200, 400]`";
        let given = file.lasts.ok_or_else(|| refuse(place.clone(), "this weather has no `lasts`", usage))?;
        let lasts = pair(given.get_ref()).or(number(given.get_ref()).map(|seconds| [seconds; 2]));
        let lasts = lasts.filter(|lasts| lasts.is_sorted() && lasts.iter().all(|seconds| LASTS.contains(seconds)));
        let message = format!("`lasts` must be two rising numbers from {} to {}", LASTS.start(), LASTS.end());
        let lasts = lasts.ok_or_else(|| refuse(self.place(&given), &message, usage))?;

        let hours = file.hours.map(|given| {
            let is_usable =
                |hours: &[f64; 2]| hours[0] != hours[1] && hours.iter().all(|hour| (0.0..=24.0).contains(hour));
            pair(given.get_ref()).filter(is_usable).ok_or_else(|| {
                let usage = "write `hours = [4, 9]`, or `hours = [22, 3]` to go past midnight";
                refuse(self.place(&given), "`hours` must be two different numbers from 0 to 24", usage)
            })
        });
        Ok(Choice {
            chance: self.number(file.chance, 1.0, 0.0..=1e9, "chance")?,
            lasts,
            hours: hours.transpose()?.filter(|[from, until]| (until - from).abs() < 24.0),
            seasons: file.seasons.map_or(Ok([true; 4]), |names| self.seasons(&names))?,
            weather: file.weather.into_inner(),
            place,
        })
    }

    fn seasons(&self, names: &Spanned<Vec<Spanned<String>>>) -> Read<[bool; 4]> {
        let all = || format!("choose from: {}", SEASONS.join(", "));
        if names.get_ref().is_empty() {
            return Err(self.place(names).error("`seasons` is empty").hint(all()).into());
        }
        if let Some(name) = names.get_ref().iter().find(|name| !SEASONS.contains(&name.get_ref().as_str())) {
            let error = self.place(name).error(&format!("there is no season `{}`", name.get_ref()));
            return Err(error.hint(suggest(name.get_ref(), SEASONS).unwrap_or_else(all)).into());
        }
        Ok(SEASONS.map(|season| names.get_ref().iter().any(|name| name.get_ref() == season)))
    }
}

/// An hour and a season at which nothing can begin. Any such stretch starts where some weather's hours end.
fn gap_in(choices: &[Choice]) -> Option<(f64, &'static str)> {
    let hours = choices.iter().filter_map(|choice| Some(choice.hours?[1] % 24.0)).chain([0.0]);
    let mut moments = hours.flat_map(|hour| (0..SEASONS.len()).map(move |season| (hour, season)));
    let gap = moments.find(|&(hour, season)| !choices.iter().any(|choice| choice.may_begin(hour + 1e-9, season)));
    gap.map(|(hour, season)| (hour, SEASONS[season]))
}
