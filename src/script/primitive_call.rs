//! From the table of a primitive's call to a style and numbers.

use mlua::{Function, Value};

use super::api_error::ApiError;
use super::convert::{boolean, expected, plain_vector, whole};
use super::state::State;
use super::{models, textures};
use crate::formula::graph::{Term, ZERO};
use crate::primitive::field::{CORNER_POS, Field, Form, PIXELS, POS, SOFT, Unset, WIDTH};
use crate::primitive::{Blend, FIELDS, Kind, Orientation, SegmentSpec, Style, Topology};

pub(super) const ONE: Term = Term::Plain(1.0);
/// Along a side, and in all.
const MAX_SEGMENTS: u32 = 1024;
const MAX_CELLS: u32 = 4096;

/// The fields that a ribbon or grid was given as functions.
pub(super) type Functions = Vec<(&'static Field, Function)>;

pub(super) fn field_names(kind: Kind) -> impl Iterator<Item = &'static str> + Clone {
    kind.fields().map(|field| field.name).chain(kind.spec().options.iter().copied())
}

/// A call whose table is being read.
#[derive(Clone)]
pub(super) struct PrimitiveCall {
    pub style: Style,
    pub fields: [Term; FIELDS],
    /// One bit for the place of each field that the script gave.
    given: u32,
    /// The same for the fields that it must give, that may be absent, and that copy another.
    needed: u32,
    optional: u32,
    copying: u32,
    lit: Option<bool>,
}

impl PrimitiveCall {
    pub(super) fn new(kind: Kind) -> PrimitiveCall {
        let is_fill = kind.spec().is_full_screen;
        let blend = match kind {
            Kind::Mesh => Blend::Solid,
            Kind::Light => Blend::Add,
            _ => Blend::Alpha,
        };
        let style = Style { kind, screen: is_fill, depth_test: !is_fill, fog: !is_fill, blend, ..Style::default() };
        let mut call = PrimitiveCall {
            style,
            fields: [ZERO; FIELDS],
            given: 0,
            needed: 0,
            optional: 0,
            copying: 0,
            lit: is_fill.then_some(false),
        };
        for field in kind.fields() {
            match field.unset {
                Unset::Is(values) => (field.at..).zip(values).for_each(|(at, &value)| call.fields[at] = value.into()),
                Unset::Like(_) => call.copying |= 1 << field.at,
                Unset::Absent => call.optional |= 1 << field.at,
                Unset::Needed => call.needed |= 1 << field.at,
            }
        }
        call
    }

    pub(super) fn has(&self, field: usize) -> bool {
        self.given & (1 << field) != 0
    }

    #[inline(always)]
    fn set(&mut self, field: usize, terms: &[Term]) {
        self.fields[field..][..terms.len()].copy_from_slice(terms);
        self.given |= 1 << field;
    }

    /// Returns whether this kind of primitive has such a field.
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        state: &mut State,
        name: &str,
        value: &Value,
        functions: &mut Functions,
    ) -> Result<bool, ApiError> {
        if let Value::Function(function) = value
            && let Some(field) = self.per_corner_field(name)
        {
            if field.at != POS {
                self.set(field.at, &[ONE; 3][..field.form.len()]);
            }
            functions.push((field, function.clone()));
            return Ok(true);
        }
        let Some(field) = self.style.kind.field(name) else { return self.read_style(state, name, value) };
        let (at, what) = (field.at, field.quoted);
        match field.form {
            Form::Number => self.set(at, &[state.number(value, what)?]),
            Form::Vector => self.set(at, &state.vector(value, what)?),
            Form::Point => self.set(at, &state.vector(value, what)?[..2]),
            Form::Extent => self.set(at, &state.val(value, what)?.spread()[..2]),
            Form::Scale => self.set(at, &state.val(value, what)?.spread()),
            Form::Corners => self.read_corners(state, field, value)?,
            Form::Direction => self.read_direction(state, field, value)?,
        }
        Ok(true)
    }

    #[cold]
    fn per_corner_field(&self, name: &str) -> Option<&'static Field> {
        let kind = self.style.kind;
        match kind.spec().segments.as_ref()? {
            _ if name == CORNER_POS.name => Some(&CORNER_POS),
            segments => kind.field(name).filter(|_| segments.per_corner.contains(&name)),
        }
    }

    #[inline(always)]
    fn read_style(&mut self, state: &mut State, name: &str, value: &Value) -> Result<bool, ApiError> {
        let spec = self.style.kind.spec();
        match (name, &spec.segments) {
            _ if !spec.options.contains(&name) => return Ok(false),
            ("texture", _) => textures::apply(state, value, &mut self.style)?,
            ("model", _) => self.style.model = Some(models::named(value)?),
            ("blend", _) => {
                let blends = [
                    ("alpha", Blend::Alpha),
                    ("add", Blend::Add),
                    ("multiply", Blend::Multiply),
                    ("solid", Blend::Solid),
                ];
                let known = if self.style.kind == Kind::Mesh { &blends[..] } else { &blends[..3] };
                self.style.blend = state.word(value, "`blend`", known)?;
            }
            ("space", _) => self.style.screen = state.word(value, "`space`", &[("world", false), ("screen", true)])?,
            ("depth_test", _) => self.style.depth_test = boolean(value, "`depth_test`")?,
            ("lit", _) => self.lit = Some(boolean(value, "`lit`")?),
            ("fog", _) => self.style.fog = boolean(value, "`fog`")?,
            ("segments", Some(segments)) => self.style.segments = Some(read_segments(segments, value)?),
            ("pos", Some(_)) => {
                let hint = "a straight line has `from` and `to`; one with `segments` has `pos = function(s) … end`";
                return Err(expected("a line's `pos`", "a function", value).hint(hint));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn read_direction(&mut self, state: &mut State, field: &Field, value: &Value) -> Result<(), ApiError> {
        use Orientation::{Camera, Ground, Normal, Upright};
        self.style.orientation = if value.is_string() {
            state.word(value, field.quoted, &[("camera", Camera), ("upright", Upright), ("ground", Ground)])?
        } else {
            self.set(field.at, &state.vector(value, field.quoted)?);
            Normal
        };
        Ok(())
    }

    fn read_corners(&mut self, state: &mut State, field: &Field, value: &Value) -> Result<(), ApiError> {
        let malformed = || expected(field.quoted, "`{ vec2(u, v), vec2(u, v) }`", value);
        let corners = value.as_table().ok_or_else(malformed)?;
        for (at, place, name) in [(field.at, 1, "min"), (field.at + 2, 2, "max")] {
            let by_place: Value = corners.raw_get(place).unwrap_or_default();
            let corner = if by_place.is_nil() { corners.raw_get(name).unwrap_or_default() } else { by_place };
            let corner = state.try_val(&corner)?.filter(|val| val.kind().is_vector()).ok_or_else(malformed)?;
            self.set(at, &corner.spread()[..2]);
        }
        Ok(())
    }

    /// Leaves a line's width in the place of `width`, whichever its unit.
    fn settle_width(&mut self) -> Result<(), ApiError> {
        match (self.has(WIDTH), self.has(PIXELS)) {
            (true, true) => return Err(ApiError::new("a line has `width` or `pixels`, not both").in_field("pixels")),
            (true, false) => return Ok(()),
            (false, true) => {}
            (false, false) => self.set(PIXELS, &[ONE]),
        }
        self.fields[WIDTH] = self.fields[PIXELS];
        Ok(())
    }

    /// Fills in the defaults that depend on other fields.
    pub(super) fn finish(&mut self, owner: &str) -> Result<(), ApiError> {
        if self.style.kind.spec().has_width {
            self.settle_width()?;
        }
        let needed = if self.style.segments.is_some() { 0 } else { self.needed };
        let missing = (needed | self.copying) & !self.given;
        if missing != 0 {
            for field in self.style.kind.fields().filter(|field| missing & (1 << field.at) != 0) {
                let Unset::Like(other) = field.unset else {
                    let error = ApiError::new(format!("{owner} needs {}", field.quoted));
                    return Err(error.hint("a field whose value is nil counts as missing"));
                };
                self.fields.copy_within(other..other + field.form.len(), field.at);
            }
        }
        if self.style.kind == Kind::Mesh && self.style.model.is_none() {
            return Err(ApiError::new("`mesh` needs `model`")
                .hint("write `model = model \"shard.glb\"`, or use `lib/std/models`"));
        }
        let is_solid = self.style.blend == Blend::Solid;
        self.style.depth_test |= is_solid;
        self.style.present = self.given & self.optional;
        let world = !self.style.screen;
        self.style.soft = world && !is_solid && self.has(SOFT);
        self.style.depth_test &= world;
        self.style.fog &= world;
        self.style.lit = self.lit.unwrap_or(world) && (self.style.blend == Blend::Alpha || is_solid);
        Ok(())
    }
}

fn read_segments(spec: &SegmentSpec, value: &Value) -> Result<Topology, ApiError> {
    let count = |value: &Value| whole(value, "`segments`", 1, MAX_SEGMENTS);
    let (columns, rows) = match value {
        _ if spec.is_ribbon => (count(value)?, 1),
        _ if let Some(v) = plain_vector(value) => {
            (count(&Value::Number(v.x.into()))?, count(&Value::Number(v.y.into()))?)
        }
        _ => (count(value)?, count(value)?),
    };
    if columns * rows > MAX_CELLS {
        return Err(ApiError::new(format!("{columns} × {rows} `segments` are over the limit of {MAX_CELLS}")));
    }
    Ok(Topology { columns, rows })
}
