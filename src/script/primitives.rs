//! `line`, `quad` and `fill`: from a table of fields to a style and numbers.

use mlua::{Lua, Value};

use super::convert::{boolean, expected, table};
use super::fault::Fault;
use super::paints::MOST_PAINTS;
use super::site::Site;
use super::state::{Mode, SharedState, State};
use super::textures;
use crate::diagnostic::Diagnostic;
use crate::formula::graph::{Term, ZERO};
use crate::formula::inputs::Rate;
use crate::formula::library::Val;
use crate::primitive::field::{ALPHA, COLOR, Field, Form, PIXELS, SOFT, Unset, WIDTH};
use crate::primitive::{Blend, FIELDS, Kind, Orientation, Primitive, Style};
use crate::trace::Sketch;

const ONE: Term = Term::Plain(1.0);
/// Past these, a colour or alpha was surely meant to run to 255.
const BRIGHTEST: f64 = 2.5;
const MOST_OPAQUE: f64 = 16.0;

/// The fields that are no numbers, and so belong to the style. A fill has no `fog`.
const STYLE_FIELDS: [&str; 6] = ["texture", "blend", "space", "depth_test", "lit", "fog"];

fn field_names(kind: Kind) -> impl Iterator<Item = &'static str> + Clone {
    let own = if kind == Kind::Fill { &STYLE_FIELDS[..5] } else { &STYLE_FIELDS };
    kind.fields().map(|field| field.name).chain(own.iter().copied())
}

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    for (name, owner, kind) in
        [("line", "`line`", Kind::Line), ("quad", "`quad`", Kind::Quad), ("fill", "`fill`", Kind::Fill)]
    {
        let blank = Reading::new(kind);
        let draw = state.function(lua, move |lua, state, fields: Value| {
            check_mode(state, kind, owner)?;
            let fields =
                table(&fields, owner).map_err(|fault| fault.hint(&format!("write `{name} {{ … }}`, with braces")))?;
            let mut call = blank.clone();
            state.fields(fields, owner, field_names(kind), |state, name, value| call.read(state, name, value))?;
            call.finish(owner)?;
            record(lua, state, &call)
        })?;
        lua.globals().set(name, draw)?;
    }
    Ok(())
}

fn check_mode(state: &State, kind: Kind, owner: &str) -> Result<(), Fault> {
    match (state.mode, kind) {
        _ if state.tracing.in_texture => Err(Fault::new(format!("{owner} cannot be called in a texture function"))
            .hint("return a colour and an alpha, and give the texture to a primitive")),
        (Mode::Load | Mode::Update, _) => Err(Fault::new(format!("{owner} cannot be called here"))
            .hint("draw in the effect's `draw`, or in a particle function")),
        (Mode::Trace | Mode::Sample, Kind::Fill) => {
            Err(Fault::new("`fill` cannot be called in a particle function").hint("call it in the effect's `draw`"))
        }
        _ => Ok(()),
    }
}

/// A call whose table is being read.
#[derive(Clone)]
struct Reading {
    style: Style,
    fields: [Term; FIELDS],
    /// One bit for the place of each field that the script gave.
    given: u32,
    /// The same for the fields that it must give, that may be absent, and that copy another.
    needed: u32,
    optional: u32,
    copying: u32,
    lit: Option<bool>,
}

impl Reading {
    fn new(kind: Kind) -> Reading {
        let is_fill = kind == Kind::Fill;
        let style = Style { kind, screen: is_fill, depth_test: !is_fill, fog: !is_fill, ..Style::default() };
        let mut call = Reading {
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

    fn has(&self, field: usize) -> bool {
        self.given & (1 << field) != 0
    }

    #[inline(always)]
    fn set(&mut self, field: usize, terms: &[Term]) {
        self.fields[field..][..terms.len()].copy_from_slice(terms);
        self.given |= 1 << field;
    }

    /// Returns whether this kind of primitive has such a field.
    #[inline(always)]
    fn read(&mut self, state: &mut State, name: &str, value: &Value) -> Result<bool, Fault> {
        let Some(field) = self.style.kind.field(name) else { return self.read_style(state, name, value) };
        let (at, what) = (field.at, field.quoted);
        match field.form {
            Form::Number => self.set(at, &[state.number(value, what)?]),
            Form::Vector => self.set(at, &state.vector(value, what)?),
            Form::Point => self.set(at, &state.vector(value, what)?[..2]),
            Form::Extent => self.set(at, &state.val(value, what)?.spread()[..2]),
            Form::Corners => self.read_corners(state, field, value)?,
            Form::Direction => self.read_direction(state, field, value)?,
        }
        Ok(true)
    }

    #[inline(always)]
    fn read_style(&mut self, state: &mut State, name: &str, value: &Value) -> Result<bool, Fault> {
        use Kind::{Line, Quad};
        match (self.style.kind, name) {
            (_, "texture") => textures::apply(state, value, &mut self.style)?,
            (_, "blend") => {
                let blends = [("alpha", Blend::Alpha), ("add", Blend::Add), ("multiply", Blend::Multiply)];
                self.style.blend = state.word(value, "`blend`", &blends)?;
            }
            (_, "space") => self.style.screen = state.word(value, "`space`", &[("world", false), ("screen", true)])?,
            (_, "depth_test") => self.style.depth_test = boolean(value, "`depth_test`")?,
            (_, "lit") => self.lit = Some(boolean(value, "`lit`")?),
            (Line | Quad, "fog") => self.style.fog = boolean(value, "`fog`")?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn read_direction(&mut self, state: &mut State, field: &Field, value: &Value) -> Result<(), Fault> {
        use Orientation::{Camera, Ground, Normal, Upright};
        self.style.orientation = if value.is_string() {
            state.word(value, field.quoted, &[("camera", Camera), ("upright", Upright), ("ground", Ground)])?
        } else {
            self.set(field.at, &state.vector(value, field.quoted)?);
            Normal
        };
        Ok(())
    }

    fn read_corners(&mut self, state: &mut State, field: &Field, value: &Value) -> Result<(), Fault> {
        let malformed = || expected(field.quoted, "`{ vec2(u, v), vec2(u, v) }`", value);
        let corners = value.as_table().ok_or_else(malformed)?;
        for (at, place, name) in [(field.at, 1, "min"), (field.at + 2, 2, "max")] {
            let by_place: Value = corners.raw_get(place).unwrap_or_default();
            let corner = if by_place.is_nil() { corners.raw_get(name).unwrap_or_default() } else { by_place };
            let Some(Val::Vector(terms)) = state.try_val(&corner)? else { return Err(malformed()) };
            self.set(at, &terms[..2]);
        }
        Ok(())
    }

    /// Leaves a line's width in the place of `width`, whichever its unit.
    fn settle_width(&mut self) -> Result<(), Fault> {
        match (self.has(WIDTH), self.has(PIXELS)) {
            (true, true) => return Err(Fault::new("a line has `width` or `pixels`, not both").in_field("pixels")),
            (true, false) => return Ok(()),
            (false, true) => {}
            (false, false) => self.set(PIXELS, &[ONE]),
        }
        self.fields[WIDTH] = self.fields[PIXELS];
        Ok(())
    }

    /// Fills in the defaults that depend on other fields.
    fn finish(&mut self, owner: &str) -> Result<(), Fault> {
        if self.style.kind == Kind::Line {
            self.settle_width()?;
        }
        let missing = (self.needed | self.copying) & !self.given;
        if missing != 0 {
            for field in self.style.kind.fields().filter(|field| missing & (1 << field.at) != 0) {
                let Unset::Like(other) = field.unset else {
                    let fault = Fault::new(format!("{owner} needs {}", field.quoted));
                    return Err(fault.hint("a field whose value is nil counts as missing"));
                };
                self.fields.copy_within(other..other + field.form.len(), field.at);
            }
        }
        self.style.present = self.given & self.optional;
        let world = !self.style.screen;
        self.style.soft = world && self.style.kind != Kind::Fill && self.has(SOFT);
        self.style.depth_test &= world;
        self.style.fog &= world;
        self.style.lit = self.lit.unwrap_or(world) && self.style.blend == Blend::Alpha;
        Ok(())
    }
}

fn record(lua: &Lua, state: &mut State, call: &Reading) -> mlua::Result<()> {
    let mut plain = Primitive { style: call.style, fields: [0.0; FIELDS] };
    for (field, term) in plain.fields.iter_mut().zip(&call.fields) {
        *field = term.plain().unwrap_or(0.0) as f32;
    }
    let finite = plain.is_finite();
    if state.mode != Mode::Sample {
        warn_of_slips(lua, state, &plain, finite);
    }
    if state.is_traced() {
        let limit = state.limits.primitive_calls;
        if state.tracing.calls.len() >= limit as usize {
            return Err(
                Fault::new(format!("the particle function is over the `primitive_calls` limit of {limit}")).into()
            );
        }
        if call.fields.iter().any(|&term| state.graph().rate(term) == Rate::Pixel) {
            let fault = Fault::new("a field is worked out from a pixel's value, which only its texture function has");
            return Err(fault.hint("declare that function's variables with `local`").into());
        }
        let local = call.style.paint.and_then(|paint| paint.checked_sub(MOST_PAINTS));
        let paint = local.map(|index| state.tracing.paints[usize::from(index)]);
        state.tracing.calls.push(Sketch { style: call.style, fields: call.fields, paint });
        state.tracing.call_sites.push(Site::here(lua));
        return Ok(());
    }
    let limit = state.limits.direct_primitives;
    if state.drawing.primitives.len() >= limit as usize {
        let fault = Fault::new(format!("`draw` is over the `direct_primitives` limit of {limit} in a frame"));
        return Err(fault.hint("an emitter draws many things far more cheaply").into());
    }
    if finite {
        state.drawing.primitives.push(plain);
    }
    Ok(())
}

#[inline]
fn warn_of_slips(lua: &Lua, state: &mut State, plain: &Primitive, finite: bool) {
    let (message, hint) = if !finite {
        (super::audit::NOT_FINITE, super::audit::NOT_FINITE_HINT)
    } else if f64::from(plain.vec3(COLOR).max_element()) > BRIGHTEST {
        ("`color` runs from 0 to 1, and this one is far above", "for 0..255, write `rgb(r, g, b)`")
    } else if f64::from(plain.fields[ALPHA]) > MOST_OPAQUE {
        ("`alpha` runs from 0 to 1, and this one is far above", "for 0..255, divide by 255")
    } else {
        return;
    };
    state.notes.warn(Site::here(lua), message, || Diagnostic::warning("", message).hint(hint.to_owned()));
}
