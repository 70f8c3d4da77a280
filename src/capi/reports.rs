//! Events, signals, diagnostics and stats.

use std::borrow::Cow;
use std::ffi::{CString, c_char};

use super::playing::MizzleHandle;
use super::{MizzleEngine, MizzleVec3, c_string, text, with};
use crate::value::parse_color;
use crate::{Diagnostic, Error, Handle, Severity, Value};

/// The last record of one kind that the host asked for, and the strings that it points to.
pub(super) struct Lent<T> {
    record: Option<T>,
    strings: Vec<CString>,
}

impl<T> Default for Lent<T> {
    fn default() -> Self {
        Lent { record: None, strings: Vec::new() }
    }
}

impl<T> Lent<T> {
    pub(super) fn lend(&mut self, make: impl FnOnce(&mut dyn FnMut(&str) -> *const c_char) -> Option<T>) -> *const T {
        self.strings.clear();
        self.record = make(&mut |text| self.strings.push_mut(c_string(text)).as_ptr());
        self.record.as_ref().map_or(std::ptr::null(), std::ptr::from_ref)
    }
}

/// What a script told the host with `fx:event`.
#[repr(C)]
pub struct MizzleEvent {
    pub name: *const c_char,
    pub effect: *const c_char,
    pub handle: MizzleHandle,
    /// How many seconds before the end of the update it fell due.
    pub age: f64,
}

/// What a script passed to `print`.
pub const MIZZLE_PRINT: u32 = 0;
/// It plays, but probably not as meant.
pub const MIZZLE_WARNING: u32 = 1;
/// Something failed to load or run.
pub const MIZZLE_ERROR: u32 = 2;

/// A message about a script, a texture or pack.toml. A part that it lacks is an empty string, or line 0.
#[repr(C)]
pub struct MizzleDiagnostic {
    /// `MIZZLE_PRINT`, `MIZZLE_WARNING` or `MIZZLE_ERROR`.
    pub severity: u32,
    pub line: u32,
    pub file: *const c_char,
    pub message: *const c_char,
    pub excerpt: *const c_char,
    pub hint: *const c_char,
    /// All of the above, ready to log.
    pub text: *const c_char,
}

/// What one effect costs, as of the last update and the last draw list.
#[repr(C)]
pub struct MizzleStats {
    pub effect: *const c_char,
    pub instances: u64,
    pub particles: u64,
    pub draw_calls: u64,
    /// Spent in its scripts and its spawns, without tessellating.
    pub seconds: f64,
}

/// One of the last update's events, counting from 0, or null past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_event(engine: *mut MizzleEngine, index: usize) -> *const MizzleEvent {
    unsafe {
        with(engine, |MizzleEngine { engine, events, .. }| {
            Ok(events.lend(|text| {
                let event = engine.events().get(index)?;
                Some(MizzleEvent {
                    name: text(&event.name),
                    effect: text(&event.effect),
                    handle: event.handle.0,
                    age: event.age,
                })
            }))
        })
    }
}

/// `path` is null or empty for the data itself.
unsafe fn event_data(
    engine: &crate::Engine,
    index: usize,
    path: *const c_char,
) -> Result<Option<Cow<'_, Value>>, Error> {
    let path = if path.is_null() { "" } else { unsafe { text(path) }? };
    let data = engine.events().get(index).map(|event| Cow::Borrowed(&event.data));
    Ok(path.split('.').filter(|key| !key.is_empty()).fold(data, |value, key| match value? {
        Cow::Borrowed(Value::List(items)) => items.get(key.parse::<usize>().ok()?.checked_sub(1)?).map(Cow::Borrowed),
        Cow::Borrowed(Value::Vector(parts)) => {
            ["x", "y", "z"].iter().position(|axis| *axis == key).map(|axis| Cow::Owned(parts[axis].into()))
        }
        Cow::Borrowed(table) => table.get(key).map(Cow::Borrowed),
        Cow::Owned(_) => None,
    }))
}

/// A number in an event's data, or `otherwise`. A boolean is 0 or 1. `path` is a field, such as
/// "distance", "hits.1.damage" or "color.x", or null for the data itself. It is not converted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_event_number(
    engine: *mut MizzleEngine,
    index: usize,
    path: *const c_char,
    otherwise: f64,
) -> f64 {
    let number = |value: &Value| if let Value::Bool(on) = value { Some(f64::from(*on)) } else { value.as_number() };
    unsafe { with(engine, |engine| Ok(event_data(&engine.engine, index, path)?.as_deref().and_then(number))) }
        .unwrap_or(otherwise)
}

/// A position or direction in an event's data, converted to the host's space, or `otherwise`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_event_vector(
    engine: *mut MizzleEngine,
    index: usize,
    path: *const c_char,
    otherwise: MizzleVec3,
) -> MizzleVec3 {
    let read = |engine: &mut MizzleEngine| match unsafe { event_data(&engine.engine, index, path) }?.as_deref() {
        Some(Value::Vector(vector)) => Ok(Some(engine.engine.space().to_host(*vector).into())),
        _ => Ok(None),
    };
    unsafe { with(engine, read) }.unwrap_or(otherwise)
}

/// A colour in an event's data, or any vector as the script gave it, or `otherwise`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_event_color(
    engine: *mut MizzleEngine,
    index: usize,
    path: *const c_char,
    otherwise: MizzleVec3,
) -> MizzleVec3 {
    let read = |engine: &mut MizzleEngine| match unsafe { event_data(&engine.engine, index, path) }?.as_deref() {
        Some(&Value::Vector(vector)) => Ok(Some(vector.into())),
        Some(Value::Text(text)) => Ok(parse_color(text.as_bytes()).map(Into::into)),
        _ => Ok(None),
    };
    unsafe { with(engine, read) }.unwrap_or(otherwise)
}

/// A string in an event's data, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_event_text(
    engine: *mut MizzleEngine,
    index: usize,
    path: *const c_char,
) -> *const c_char {
    let read = |engine: &mut MizzleEngine| {
        let Some(Cow::Borrowed(Value::Text(found))) = (unsafe { event_data(&engine.engine, index, path) })? else {
            return Ok(std::ptr::null());
        };
        engine.event_text = c_string(found);
        Ok(engine.event_text.as_ptr())
    };
    unsafe { with(engine, read) }
}

/// All of an event's data as JSON, as `mizzle dump` writes it, or null past the last event. It is not converted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_event_json(engine: *mut MizzleEngine, index: usize) -> *const c_char {
    let read = |engine: &mut MizzleEngine| {
        let Some(event) = engine.engine.events().get(index) else { return Ok(std::ptr::null()) };
        let json = serde_json::to_string(&event.data).map_err(|error| Error::invalid(error.to_string()))?;
        engine.event_json = c_string(&json);
        Ok(engine.event_json.as_ptr())
    };
    unsafe { with(engine, read) }
}

/// The largest value that any instance holds for a signal, such as "flash" or "wetness"; 0 if none does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_signal(engine: *mut MizzleEngine, name: *const c_char) -> f64 {
    unsafe { with(engine, |engine| Ok(engine.engine.signal(text(name)?))) }
}

/// The same among one instance and the effects that it has played, such as one campfire's "light".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_signal_of(engine: *mut MizzleEngine, handle: MizzleHandle, name: *const c_char) -> f64 {
    unsafe { with(engine, |engine| Ok(engine.engine.signal_of(Handle(handle), text(name)?))) }
}

fn describe(found: &Diagnostic, text: &mut dyn FnMut(&str) -> *const c_char) -> MizzleDiagnostic {
    MizzleDiagnostic {
        severity: match found.severity {
            Severity::Print => MIZZLE_PRINT,
            Severity::Warning => MIZZLE_WARNING,
            Severity::Error => MIZZLE_ERROR,
        },
        line: found.line.unwrap_or(0),
        file: text(&found.file),
        message: text(&found.message),
        excerpt: text(found.excerpt.as_deref().unwrap_or_default()),
        hint: text(found.hint.as_deref().unwrap_or_default()),
        text: text(&found.to_string()),
    }
}

/// Takes the oldest diagnostic that has not been taken, or returns null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_next_diagnostic(engine: *mut MizzleEngine) -> *const MizzleDiagnostic {
    unsafe {
        with(engine, |MizzleEngine { engine, diagnostics, untaken, .. }| {
            if untaken.len() == 0 {
                *untaken = engine.take_diagnostics().into_iter();
            }
            Ok(diagnostics.lend(|text| untaken.next().map(|found| describe(&found, text))))
        })
    }
}

/// One of the errors and warnings that still stand, counting from 0, or null past the last. A good save clears them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_problem(engine: *mut MizzleEngine, index: usize) -> *const MizzleDiagnostic {
    unsafe {
        with(engine, |MizzleEngine { engine, problems, .. }| {
            Ok(problems.lend(|text| engine.problems().nth(index).map(|found| describe(found, text))))
        })
    }
}

/// The cost of one of the effects that are playing, counting from 0, or null past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_stats(engine: *mut MizzleEngine, index: usize) -> *const MizzleStats {
    unsafe {
        with(engine, |MizzleEngine { engine, stats, stats_list, .. }| {
            if index == 0 || stats_list.next != index {
                let own = |cost: crate::EffectStats| {
                    let record = MizzleStats {
                        effect: std::ptr::null(),
                        instances: cost.instances as u64,
                        particles: cost.particles,
                        draw_calls: cost.draw_calls as u64,
                        seconds: cost.time.as_secs_f64(),
                    };
                    (cost.effect.to_owned(), record)
                };
                stats_list.all = engine.stats().map(own).collect();
            }
            stats_list.next = index.wrapping_add(1);
            Ok(stats
                .lend(|text| stats_list.all.get(index).map(|(name, cost)| MizzleStats { effect: text(name), ..*cost })))
        })
    }
}

#[derive(Default)]
pub(super) struct StatsList {
    all: Vec<(String, MizzleStats)>,
    next: usize,
}
