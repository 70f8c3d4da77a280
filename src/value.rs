use std::collections::BTreeMap;

use serde::Serialize;

/// Plain data that passes between the host and a script: a param, or an event's data.
///
/// Vectors are in the scripts' own axes and metres; see [`Space::to_host`](crate::Space::to_host).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// Nothing.
    #[default]
    Nil,
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A vector, or a colour in 0..1.
    Vector([f32; 3]),
    /// Text: for a param, a choice or a colour as `"#rrggbb"`.
    Text(String),
    /// A table whose keys are 1, 2, 3 …
    List(Vec<Value>),
    /// Any other table.
    Table(BTreeMap<String, Value>),
}

impl Value {
    /// The field `key`, if this is a table that has one.
    pub fn get(&self, key: &str) -> Option<&Value> {
        match self {
            Value::Table(fields) => fields.get(key),
            _ => None,
        }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }
}

macro_rules! convert {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Value::$variant(value.into())
            }
        }
    )*};
}

convert!(bool => Bool, f64 => Number, f32 => Number, i32 => Number, [f32; 3] => Vector, &str => Text, String => Text);

/// Reads `#rrggbb`, or `#rgb`.
pub(crate) fn parse_color(text: &[u8]) -> Option<[f32; 3]> {
    let digits = match *text {
        [b'#', r, g, b] => [r, r, g, g, b, b],
        [b'#', ref digits @ ..] => digits.try_into().ok()?,
        _ => return None,
    };
    let digit = |at: usize| char::from(digits[at]).to_digit(16);
    let channel = |at| Some((digit(at)? * 16 + digit(at + 1)?) as f32 / 255.0);
    Some([channel(0)?, channel(2)?, channel(4)?])
}
