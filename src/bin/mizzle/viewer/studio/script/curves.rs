//! Reads the keys of `curve(t, { t1, v1 }, …)`, which is known by its first token.

use std::ops::Range;

use super::text::Text;

/// A key whose time is a number. Its value may be something that cannot be dragged.
pub struct Key {
    pub time_token: usize,
    pub time: f64,
    pub value_token: usize,
    pub number: Option<f64>,
    pub color: Option<[u8; 3]>,
}

impl Text {
    /// Empty if the token starts no curve.
    pub fn curve(&self, token: usize) -> Vec<Key> {
        if self.word(token) != "curve" || self.word(token + 1) != "(" {
            return Vec::new();
        }
        self.items(token + 1).into_iter().skip(1).filter_map(|item| self.key(item)).collect()
    }

    fn key(&self, tokens: Range<usize>) -> Option<Key> {
        if self.word(tokens.start) != "{" {
            return None;
        }
        let [time, value] = self.items(tokens.start).try_into().ok()?;
        let lone_number = |item: &Range<usize>| self.number(item.start).filter(|_| item.len() == 1);
        Some(Key {
            time_token: time.start,
            time: lone_number(&time)?,
            value_token: value.start,
            number: lone_number(&value),
            color: self.color(value.start).filter(|_| value.len() == self.color_length(value.start)),
        })
    }

    /// The tokens of each item in the brackets that `opening` opens; none if they are not closed soon.
    fn items(&self, opening: usize) -> Vec<Range<usize>> {
        const MAX_TOKENS: usize = 2000;
        let mut items = Vec::new();
        let mut start = opening + 1;
        let mut depth = 0;
        for token in (opening + 1..self.tokens.len()).take(MAX_TOKENS) {
            match self.word(token) {
                "(" | "{" | "[" => depth += 1,
                ")" | "}" | "]" if depth > 0 => depth -= 1,
                ")" | "}" | "]" => {
                    items.extend((start < token).then_some(start..token));
                    return items;
                }
                "," | ";" if depth == 0 => items.push(std::mem::replace(&mut start, token + 1)..token),
                _ => {}
            }
        }
        Vec::new()
    }
}
