//! `line`, `quad` and `fill`: from a table of fields to a style and numbers.

use mlua::{Lua, Value};

use super::convert::{boolean, expected, table};
use super::fault::Fault;
use super::site::Site;
use super::state::{Mode, SharedState, State};
use super::textures;
use crate::diagnostic::Diagnostic;
use crate::formula::graph::{Term, ZERO};
use crate::formula::library::Val;
use crate::primitive::field::*;
use crate::primitive::{Blend, FIELDS, Kind, Orientation, Primitive, Style};

const ONE: Term = Term::Plain(1.0);
/// Past these, a colour or alpha was surely meant to run to 255.
const BRIGHTEST: f64 = 2.5;
const MOST_OPAQUE: f64 = 16.0;

#[rustfmt::skip]
pub(super) fn field_names(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Line => &[
            "from", "to", "width", "pixels", "width_to", "color", "color_to", "alpha", "alpha_to", "before", "after",
            "texture", "frame", "blend", "space", "depth_test", "lit", "fog", "soft",
        ],
        Kind::Quad => &[
            "pos", "size", "rotation", "facing", "up", "pivot", "color", "alpha", "texture", "frame", "uv",
            "blend", "space", "depth_test", "lit", "fog", "soft",
        ],
        Kind::Fill => &["color", "alpha", "texture", "tile", "offset", "frame", "blend"],
    }
}

pub(super) fn install(lua: &Lua, state: &SharedState) -> mlua::Result<()> {
    for (name, owner, kind) in
        [("line", "`line`", Kind::Line), ("quad", "`quad`", Kind::Quad), ("fill", "`fill`", Kind::Fill)]
    {
        let draw = state.function(lua, move |lua, state, fields: Value| {
            check_mode(state.mode, kind, owner)?;
            let fields =
                table(&fields, owner).map_err(|fault| fault.hint(&format!("write `{name} {{ … }}`, with braces")))?;
            let mut call = Call::new(kind);
            state.fields(fields, owner, field_names(kind), |state, name, value| call.read(state, name, value))?;
            call.finish(owner)?;
            record(lua, state, &call)
        })?;
        lua.globals().set(name, draw)?;
    }
    Ok(())
}

fn check_mode(mode: Mode, kind: Kind, owner: &str) -> Result<(), Fault> {
    match (mode, kind) {
        (Mode::Load | Mode::Update, _) => Err(Fault::new(format!("{owner} cannot be called here"))
            .hint("draw in the effect's `draw`, or in a particle function")),
        (Mode::Trace | Mode::Sample, Kind::Fill) => {
            Err(Fault::new("`fill` cannot be called in a particle function").hint("call it in the effect's `draw`"))
        }
        _ => Ok(()),
    }
}

struct Call {
    style: Style,
    fields: [Term; FIELDS],
    /// One bit for each field that the script gave.
    given: u32,
    lit: Option<bool>,
}

impl Call {
    fn new(kind: Kind) -> Call {
        let mut fields = [ZERO; FIELDS];
        fields[..=ALPHA].fill(ONE);
        match kind {
            Kind::Line => fields[WIDTH] = ONE,
            Kind::Quad => {
                fields[SIZE..][..2].fill(ONE);
                fields[PIVOT..][..2].fill(0.5.into());
                fields[UV_MAX..][..2].fill(ONE);
            }
            Kind::Fill => {}
        }
        let style =
            Style { kind, screen: kind == Kind::Fill, depth_test: true, fog: true, pixels: true, ..Style::default() };
        Call { style, fields, given: 0, lit: None }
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
        use Kind::{Fill, Line, Quad};
        match (self.style.kind, name) {
            (_, "color") => self.set(COLOR, &state.vector(value, "`color`")?),
            (_, "alpha") => self.set(ALPHA, &[state.number(value, "`alpha`")?]),
            (_, "frame") => self.set(FRAME, &[state.number(value, "`frame`")?]),
            (_, "texture") => self.style.texture = Some(textures::index(value)?),
            (_, "blend") => {
                let blends = [("alpha", Blend::Alpha), ("add", Blend::Add), ("multiply", Blend::Multiply)];
                self.style.blend = state.word(value, "`blend`", &blends)?;
            }

            (Quad, "pos") => self.set(POS, &state.vector(value, "`pos`")?),
            (Quad, "size") => self.set(SIZE, &state.val(value, "`size`")?.spread()[..2]),
            (Quad, "rotation") => self.set(ROTATION, &[state.number(value, "`rotation`")?]),
            (Quad, "up") => self.set(UP, &state.vector(value, "`up`")?),
            (Quad, "pivot") => self.set(PIVOT, &state.vector(value, "`pivot`")?[..2]),
            (Quad, "facing") => self.read_facing(state, value)?,
            (Quad, "uv") => self.read_uv(state, value)?,

            (Line, "from") => self.set(FROM, &state.vector(value, "`from`")?),
            (Line, "to") => self.set(TO, &state.vector(value, "`to`")?),
            (Line, "before") => self.set(BEFORE, &state.vector(value, "`before`")?),
            (Line, "after") => self.set(AFTER, &state.vector(value, "`after`")?),
            (Line, "width" | "pixels") if self.has(WIDTH) => {
                return Err(Fault::new("a line has `width` or `pixels`, not both"));
            }
            (Line, "width" | "pixels") => {
                self.style.pixels = name == "pixels";
                self.set(WIDTH, &[state.number(value, "a line's width")?]);
            }
            (Line, "width_to") => self.set(WIDTH_TO, &[state.number(value, "`width_to`")?]),
            (Line, "color_to") => self.set(COLOR_TO, &state.vector(value, "`color_to`")?),
            (Line, "alpha_to") => self.set(ALPHA_TO, &[state.number(value, "`alpha_to`")?]),

            (Line | Quad, "space") => {
                self.style.screen = state.word(value, "`space`", &[("world", false), ("screen", true)])?
            }
            (Line | Quad, "depth_test") => self.style.depth_test = boolean(value, "`depth_test`")?,
            (Line | Quad, "lit") => self.lit = Some(boolean(value, "`lit`")?),
            (Line | Quad, "fog") => self.style.fog = boolean(value, "`fog`")?,
            (Line | Quad, "soft") => self.set(SOFT, &[state.number(value, "`soft`")?]),

            (Fill, "tile") => self.set(TILE, &state.val(value, "`tile`")?.spread()[..2]),
            (Fill, "offset") => self.set(OFFSET, &state.vector(value, "`offset`")?[..2]),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn read_facing(&mut self, state: &mut State, value: &Value) -> Result<(), Fault> {
        self.style.facing = if value.is_string() {
            state.word(
                value,
                "`facing`",
                &[("camera", Orientation::Camera), ("upright", Orientation::Upright), ("ground", Orientation::Ground)],
            )?
        } else {
            self.set(NORMAL, &state.vector(value, "`facing`")?);
            Orientation::Normal
        };
        Ok(())
    }

    fn read_uv(&mut self, state: &mut State, value: &Value) -> Result<(), Fault> {
        let malformed = || expected("`uv`", "`{ vec2(u, v), vec2(u, v) }`", value);
        let corners = value.as_table().ok_or_else(malformed)?;
        for (field, place, name) in [(UV_MIN, 1, "min"), (UV_MAX, 2, "max")] {
            let by_place: Value = corners.raw_get(place).unwrap_or_default();
            let corner = if by_place.is_nil() { corners.raw_get(name).unwrap_or_default() } else { by_place };
            let Some(Val::Vector(terms)) = state.try_val(&corner)? else { return Err(malformed()) };
            self.set(field, &terms[..2]);
        }
        Ok(())
    }

    /// Fills in the defaults that depend on other fields.
    fn finish(&mut self, owner: &str) -> Result<(), Fault> {
        let required: &[_] = match self.style.kind {
            Kind::Line => &[(FROM, "from"), (TO, "to")],
            Kind::Quad => &[(POS, "pos")],
            Kind::Fill => &[],
        };
        if let Some((_, name)) = required.iter().find(|(field, _)| !self.has(*field)) {
            return Err(
                Fault::new(format!("{owner} needs `{name}`")).hint("a field whose value is nil counts as missing")
            );
        }
        match self.style.kind {
            Kind::Line => {
                for (far, near, len) in [(WIDTH_TO, WIDTH, 1), (COLOR_TO, COLOR, 3), (ALPHA_TO, ALPHA, 1)] {
                    if !self.has(far) {
                        self.fields.copy_within(near..near + len, far);
                    }
                }
                (self.style.has_before, self.style.has_after) = (self.has(BEFORE), self.has(AFTER));
            }
            Kind::Quad => self.style.has_up = self.has(UP),
            Kind::Fill => self.style.tiled = self.has(TILE),
        }
        let world = !self.style.screen;
        self.style.soft = world && self.has(SOFT);
        self.style.depth_test &= world;
        self.style.fog &= world;
        self.style.lit = self.lit.unwrap_or(world) && self.style.blend == Blend::Alpha;
        Ok(())
    }
}

fn record(lua: &Lua, state: &mut State, call: &Call) -> mlua::Result<()> {
    let mut plain = Primitive { style: call.style, fields: [0.0; FIELDS] };
    for (field, term) in plain.fields.iter_mut().zip(&call.fields) {
        *field = term.plain().unwrap_or(0.0) as f32;
    }
    let finite = plain.is_finite();
    if state.mode != Mode::Sample {
        warn_of_slips(lua, state, &plain, finite);
    }
    if state.in_particle() {
        let limit = state.limits.primitive_calls;
        if state.tracing.calls.len() >= limit as usize {
            return Err(
                Fault::new(format!("the particle function is over the `primitive_calls` limit of {limit}")).into()
            );
        }
        state.tracing.calls.push((call.style, call.fields));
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
