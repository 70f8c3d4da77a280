//! Reads and rewrites `"#rrggbb"`, `"#rgb"` and `rgb(r, g, b)`. Each is known by its first token.

use super::text::{Edit, Text};

const RGB_CALL: [(usize, &str); 5] = [(0, "rgb"), (1, "("), (3, ","), (5, ","), (7, ")")];
const RGB_CHANNELS: [usize; 3] = [2, 4, 6];

impl Text {
    pub fn color(&self, token: usize) -> Option<[u8; 3]> {
        if RGB_CALL.iter().all(|&(offset, word)| self.word(token + offset) == word) {
            let [r, g, b] = RGB_CHANNELS.map(|offset| self.number(token + offset).map(|channel| channel.round() as u8));
            return Some([r?, g?, b?]);
        }
        let digits = self.string(token)?.strip_prefix('#')?;
        let digits: Vec<u8> = digits.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
        match digits[..] {
            [r, g, b] => Some([r, g, b].map(|digit| digit * 17)),
            [_, _, _, _, _, _] => Some([0, 2, 4].map(|at| digits[at] * 16 + digits[at + 1])),
            _ => None,
        }
    }

    /// How many tokens the colour has.
    pub(super) fn color_length(&self, token: usize) -> usize {
        if self.word(token) == "rgb" { 8 } else { 1 }
    }

    /// It keeps its form, its quotes and the case of its letters.
    pub fn recolored(&self, token: usize, color: [u8; 3]) -> Vec<Edit> {
        if self.color(token).is_none_or(|old| old == color) {
            return Vec::new();
        }
        let old = self.word(token);
        if old == "rgb" {
            let channels = RGB_CHANNELS.into_iter().zip(color);
            return channels.filter_map(|(offset, channel)| self.moved(token + offset, channel.into(), 1.0)).collect();
        }
        let [r, g, b] = color;
        let quote = &old[..1];
        let new = format!("{quote}#{r:02x}{g:02x}{b:02x}{quote}");
        vec![(token, if old.contains(char::is_uppercase) { new.to_uppercase() } else { new })]
    }
}
