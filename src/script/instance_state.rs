//! An instance's `fx.state`: how it starts, what traced functions read of it, and its passage into a reloaded script.

use std::collections::HashMap;

use glam::DVec3;
use mlua::{Lua, Table, Value};

use super::api_error::ApiError;
use super::convert::{describe, finite, plain_number, plain_vector};
use super::declaration::{Declaration, StateEntry};
use super::pairs;
use super::site::Site;
use super::state::State;
use super::{Outcome, Script};
use crate::diagnostic::{Diagnostic, nearest};
use crate::formula::inputs::Shared;
use crate::formula::library::ValKind;

pub(crate) struct InstanceState {
    table: Table,
    /// Keeps the table readable after its script has been replaced.
    _vm: Lua,
}

impl InstanceState {
    pub(super) fn table(&self) -> &Table {
        &self.table
    }

    fn get(&self, entry: &StateEntry) -> Value {
        self.table.raw_get(&*entry.name).unwrap_or_default()
    }
}

fn has_type(value: &Value, entry: &StateEntry) -> bool {
    match entry.kind {
        _ if value.is_nil() => true,
        ValKind::Boolean => value.is_boolean(),
        ValKind::Number => plain_number(value).is_some(),
        ValKind::Pair => plain_vector(value).is_some_and(|vector| vector.z == 0.0),
        ValKind::Vector => value.is_string() || plain_vector(value).is_some(),
    }
}

fn invalid(entry: &StateEntry, value: &Value) -> Diagnostic {
    let wanted = entry.kind.phrase().trim_start_matches("a ");
    let message = format!("`fx.state.{}` must stay a finite {wanted}, and is {}", entry.name, describe(value));
    Diagnostic::warning("", &message).hint("until it is one again, traced functions read its first value".to_owned())
}

/// `fx.state.NAME`, in a traced function.
pub(super) fn read_declared(lua: &Lua, state: &mut State, name: &str) -> mlua::Result<Value> {
    let Declaration { params, state: entries, .. } = &*state.declaration;
    let Some(place) = entries.iter().position(|entry| entry.name == name) else {
        let declare =
            format!("write `effect {{ state = {{ {name} = 0 }} }}`, or pass it at spawn in the emitter's `attrs`");
        let hint =
            nearest(name, entries.iter().map(|entry| &*entry.name)).map(|meant| format!("did you mean `{meant}`?"));
        let message = format!(
            "a traced function can read only declared numbers, vectors and booleans, and `fx.state.{name}` is none"
        );
        return Err(ApiError::new(message).hint(&hint.unwrap_or(declare)).into());
    };
    let kind = entries[place].kind;
    let val = state.shared_slot(Shared::Params as usize + params.len() + place, kind, false);
    state.give_as(lua, kind, val)
}

impl Script {
    pub(crate) fn new_locals(&self) -> Outcome<InstanceState> {
        let table = self.lua.create_table().map_err(|error| self.explain(&error))?;
        let (locals, declared) =
            (InstanceState { table, _vm: self.lua.clone() }, self.state.lock().first_state.clone());
        declared.map_or(Ok(()), |declared| self.lay_over(&locals, &declared))?;
        Ok(locals)
    }

    /// Keeps what an earlier version of the script held, but for declared entries whose type has changed.
    pub(crate) fn inherit(&self, fresh: &InstanceState, old: &InstanceState) -> Outcome<()> {
        for entry in self.declaration.state.iter().filter(|entry| !has_type(&old.get(entry), entry)) {
            old.table.raw_set(&*entry.name, Value::Nil).map_err(|error| self.explain(&error))?;
        }
        self.lay_over(fresh, &old.table)
    }

    /// Sets a declared number. Returns false if there is none of that name.
    pub(crate) fn set_state(&self, locals: &InstanceState, name: &str, value: f64) -> bool {
        self.declares_number(name) && locals.table.raw_set(name, value).is_ok()
    }

    pub(crate) fn declares_number(&self, name: &str) -> bool {
        self.declaration.state.iter().any(|entry| entry.name == name && entry.kind == ValKind::Number)
    }

    /// Adds what traced functions read after the params.
    pub(crate) fn add_state(&self, locals: Option<&InstanceState>, inputs: &mut Vec<DVec3>) {
        let state = &mut *self.state.lock();
        for entry in &self.declaration.state {
            let read = |state: &mut State, value: Value| {
                if entry.kind == ValKind::Boolean {
                    return DVec3::splat((!matches!(value, Value::Nil | Value::Boolean(false))).into());
                }
                state.of_kind(entry.kind, &value, "").and_then(|val| finite(val, "")).unwrap_or_else(|_| {
                    state.notes.warn(Site::default(), "state", || invalid(entry, &value));
                    entry.default
                })
            };
            inputs.push(locals.map_or(entry.default, |locals| read(state, locals.get(entry))));
        }
    }

    /// Adds what they read after that.
    pub(crate) fn add_signals(&self, inputs: &mut Vec<DVec3>) {
        let state = self.state.lock();
        inputs.extend(state.traced_signals.iter().map(|name| DVec3::splat(state.signals.get(name))));
    }

    /// Copies the plain data of `old` by top-level key.
    fn lay_over(&self, fresh: &InstanceState, old: &Table) -> Outcome<()> {
        let mut copier = Copier { lua: &self.lua, copies: HashMap::new(), pending: Vec::new(), whole: true };
        // mlua holds only so many references at once, so the copies are kept in a table.
        let copied = self.lua.create_table().and_then(|shelf| {
            shelf.raw_push(&fresh.table)?;
            copier.copies.insert(old.to_pointer() as usize, 1);
            old.for_each(|key: Value, value: Value| {
                copier.whole = true;
                let (key, value) = (copier.copy(&key, &shelf)?, copier.copy(&value, &shelf)?);
                copier.fill(&shelf)?;
                // Where functions were lost on the way, what `init` made is the better value.
                if !key.is_nil() && (copier.whole || fresh.table.raw_get::<Value>(&key)?.is_nil()) {
                    fresh.table.raw_set(key, value)?;
                }
                Ok(())
            })
        });
        copied.map_err(|error| self.explain(&error))
    }
}

/// Copies tables between VMs without recursion, keeping cycles and shared parts.
struct Copier<'a> {
    lua: &'a Lua,
    /// From an old table's address to its copy's place on the shelf.
    copies: HashMap<usize, usize>,
    pending: Vec<(Table, usize)>,
    whole: bool,
}

impl Copier<'_> {
    const MAX_TABLES: usize = 100_000;

    fn copy(&mut self, value: &Value, shelf: &Table) -> mlua::Result<Value> {
        Ok(match value {
            Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::Vector(_) => value.clone(),
            Value::String(text) => Value::String(self.lua.create_string(text.as_bytes())?),
            _ if let Some(pair) = pairs::of(value) => pairs::to_lua(self.lua, pair)?,
            Value::Table(table) if self.copies.len() < Self::MAX_TABLES => {
                self.whole &= !table.has_metatable();
                let next = self.copies.len() + 1;
                let place = *self.copies.entry(table.to_pointer() as usize).or_insert(next);
                if place == next {
                    shelf.raw_push(self.lua.create_table()?)?;
                    self.pending.push((table.clone(), place));
                }
                shelf.raw_get(place)?
            }
            _ => {
                self.whole = false;
                Value::Nil
            }
        })
    }

    fn fill(&mut self, shelf: &Table) -> mlua::Result<()> {
        while let Some((old, place)) = self.pending.pop() {
            let copy: Table = shelf.raw_get(place)?;
            old.for_each(|key: Value, value: Value| match (self.copy(&key, shelf)?, self.copy(&value, shelf)?) {
                (Value::Nil, _) => Ok(()),
                (key, value) => copy.raw_set(key, value),
            })?;
        }
        Ok(())
    }
}
