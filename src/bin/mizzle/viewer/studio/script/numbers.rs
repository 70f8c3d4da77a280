//! Reads a number in a script, and writes it again as it is dragged.

use super::text::{Edit, Text};
use super::tokens::TokenKind;

/// A drag of so many points doubles a number, or brings it to 0.
const POINTS_TO_DOUBLE: f64 = 150.0;
const POINTS_A_WHOLE_STEP: f64 = 16.0;
/// Fields that refuse a fraction, or round it.
const COUNTS: [&str; 10] =
    ["burst", "columns", "count", "frame", "history", "layer", "margin", "rows", "segments", "spacing"];

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Usual,
    Fine,
    Whole,
}

impl Text {
    pub fn number(&self, token: usize) -> Option<f64> {
        if !self.is(token, TokenKind::Number) {
            return None;
        }
        let written = self.word(token).replace('_', "").to_lowercase();
        let (sign, digits) = written.strip_prefix('-').map_or((1.0, &*written), |digits| (-1.0, digits));
        let size = match digits.split_at_checked(2) {
            Some(("0x", digits)) => u64::from_str_radix(digits, 16).ok()? as f64,
            Some(("0b", digits)) => u64::from_str_radix(digits, 2).ok()? as f64,
            _ => digits.parse().ok()?,
        };
        f64::is_finite(size).then_some(sign * size)
    }

    /// The number after a drag of so many `points` to the right.
    pub fn dragged(&self, token: usize, points: f64, pace: Pace) -> Option<Edit> {
        let start = self.number(token)?;
        let size = if start == 0.0 { 1.0 } else { start.abs() };
        let speed = size / POINTS_TO_DOUBLE * if pace == Pace::Fine { 0.1 } else { 1.0 };
        let step = round_step(speed * 3.0);
        let looks_whole = start.fract() == 0.0 && (self.counts(token) || (size >= 10.0 && pace != Pace::Fine));
        if step < 1.0 && (looks_whole || pace == Pace::Whole) {
            return self.moved(token, start + points * speed.max(POINTS_A_WHOLE_STEP.recip()), 1.0);
        }
        self.moved(token, start + points * speed, step)
    }

    /// The number as the multiple of `step` nearest to `value`, or `None` if it has not moved half a step.
    pub fn moved(&self, token: usize, value: f64, step: f64) -> Option<Edit> {
        let start = self.number(token)?;
        let decimals = (-step.log10().round()).max(0.0) as usize;
        // By way of text, since 3 × 0.1 is not 0.3. Adding 0 drops the sign of −0.
        let rounded = format!("{:.decimals$}", (value / step).round() * step).parse::<f64>().ok()? + 0.0;
        let has_moved = (value - start).abs() >= step / 2.0 && rounded != start;
        (has_moved && rounded.is_finite()).then(|| (token, rounded.to_string()))
    }

    /// Whether it is an index, a loop's bound or one of the [`COUNTS`].
    fn counts(&self, token: usize) -> bool {
        let is_in_a_list =
            |before: &usize| self.is(*before, TokenKind::Number) || matches!(self.word(*before), "," | "{");
        let Some(before) = (0..token).rev().find(|before| !is_in_a_list(before)) else { return false };
        let back = |steps: usize| before.checked_sub(steps).map_or("", |token| self.word(token));
        back(0) == "[" || (back(0) == "=" && (COUNTS.contains(&back(1)) || back(2) == "for"))
    }
}

/// The greatest power of ten that is no more than `size`.
pub fn round_step(size: f64) -> f64 {
    10_f64.powf(size.log10().floor())
}
