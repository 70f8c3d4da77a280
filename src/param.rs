use glam::{DVec3, Vec3};

use crate::diagnostic::{number_text, range_text, suggest, with_hint};
use crate::error::Error;
use crate::value::{Value, parse_color};

/// One of an effect's params, as its script declares it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// Its name.
    pub name: String,
    /// What it does; may be empty.
    pub about: String,
    /// What it accepts.
    pub kind: ParamKind,
    /// Its value until the host or a weather sets it. A colour's is a vector.
    pub default: Value,
}

/// What a [`Param`] accepts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamKind {
    /// A number. A side with no bound is infinite.
    Number {
        /// The least allowed.
        min: f64,
        /// The most allowed.
        max: f64,
    },
    /// Two or three numbers.
    Vector,
    /// `"#rrggbb"`, or a vector in 0..1.
    Color,
    /// True or false.
    Bool,
    /// One of these words.
    Choice(Vec<String>),
}

impl Param {
    /// `value` in the form that [`default`](Param::default) has: `"#ff0000"` becomes a vector, say.
    ///
    /// # Errors
    /// If this param does not allow it.
    pub fn accept(&self, value: &Value) -> Result<Value, Error> {
        self.encode(value).map(|encoded| self.decode(encoded)).map_err(Error::invalid)
    }

    /// Whether scripts see it as a plain value even in a particle function.
    pub(crate) fn is_switch(&self) -> bool {
        matches!(self.kind, ParamKind::Bool | ParamKind::Choice(_))
    }

    /// The form that the engine keeps: a boolean is 0 or 1, and a choice is its place in the list.
    pub(crate) fn encode(&self, value: &Value) -> Result<DVec3, String> {
        let name = &self.name;
        let encoded = match (&self.kind, value) {
            (&ParamKind::Number { min, max }, &Value::Number(number)) if number.is_finite() => {
                // A host's f32 may fall just outside a bound that it was meant to equal.
                if !(min as f32..=max as f32).contains(&(number as f32)) {
                    return Err(format!(
                        "param `{name}` must be {}, not {}",
                        range_text(min, max, number),
                        number_text(number)
                    ));
                }
                Some(DVec3::X * number)
            }
            (ParamKind::Bool, &Value::Bool(on)) => Some(DVec3::X * f64::from(on)),
            (ParamKind::Choice(choices), Value::Text(word)) => match choices.iter().position(|choice| choice == word) {
                Some(place) => Some(DVec3::X * place as f64),
                None => {
                    return Err(with_hint(format!("param `{name}` has no choice `{word}`"), suggest(word, choices)));
                }
            },
            (ParamKind::Vector, _) => vector(value),
            (ParamKind::Color, _) => {
                vector(value).filter(|color| color.min_element() >= 0.0 && color.max_element() <= 1.0)
            }
            _ => None,
        };
        encoded.ok_or_else(|| format!("param `{name}` must be {}", self.kind.description()))
    }

    pub(crate) fn decode(&self, encoded: DVec3) -> Value {
        match &self.kind {
            ParamKind::Number { .. } => Value::Number(encoded.x),
            ParamKind::Vector | ParamKind::Color => Value::Vector(encoded.as_vec3().to_array()),
            ParamKind::Bool => Value::Bool(encoded.x != 0.0),
            ParamKind::Choice(choices) => {
                choices.get(encoded.x as usize).map_or(Value::Nil, |word| word.as_str().into())
            }
        }
    }

    /// `value` if it is valid, and otherwise the default.
    pub(crate) fn encode_or_default(&self, value: Option<&Value>) -> DVec3 {
        value.and_then(|value| self.encode(value).ok()).or_else(|| self.encode(&self.default).ok()).unwrap_or_default()
    }
}

impl ParamKind {
    fn description(&self) -> String {
        match self {
            ParamKind::Number { .. } => "a finite number".into(),
            ParamKind::Vector => "a vector of two or three finite numbers".into(),
            ParamKind::Color => "a colour: \"#rrggbb\", or three numbers in 0..1".into(),
            ParamKind::Bool => "true or false".into(),
            ParamKind::Choice(choices) => format!("one of: {}", choices.join(", ")),
        }
    }
}

fn vector(value: &Value) -> Option<DVec3> {
    let vector = match value {
        Value::Vector(vector) => *vector,
        Value::Text(text) => parse_color(text.as_bytes())?,
        Value::List(items) => match items[..] {
            [Value::Number(x), Value::Number(y)] => [x as f32, y as f32, 0.0],
            [Value::Number(x), Value::Number(y), Value::Number(z)] => [x as f32, y as f32, z as f32],
            _ => return None,
        },
        _ => return None,
    };
    Some(Vec3::from(vector).as_dvec3()).filter(|vector| vector.is_finite())
}

/// The param called `name`, or a message that suggests another.
pub(crate) fn find<'a>(
    params: impl IntoIterator<Item = &'a Param> + Clone,
    owner: &str,
    name: &str,
) -> Result<&'a Param, String> {
    params.clone().into_iter().find(|param| param.name == name).ok_or_else(|| {
        with_hint(
            format!("`{owner}` has no param `{name}`"),
            suggest(name, params.into_iter().map(|param| &param.name)),
        )
    })
}
