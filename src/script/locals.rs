//! An instance's `fx.state`, and its passage into a reloaded script.

use std::collections::HashMap;

use mlua::{Lua, Table, Value};

use super::{Outcome, Script};

pub(crate) struct Locals {
    table: Table,
    /// Keeps the table readable after its script has been replaced.
    _vm: Lua,
}

impl Locals {
    pub(super) fn table(&self) -> &Table {
        &self.table
    }
}

impl Script {
    pub(crate) fn new_locals(&self) -> Outcome<Locals> {
        let table = self.lua.create_table().map_err(|error| self.explain(&error))?;
        Ok(Locals { table, _vm: self.lua.clone() })
    }

    /// Lays the plain data of `old` over `fresh` by top-level key.
    pub(crate) fn inherit(&self, fresh: &Locals, old: &Locals) -> Outcome<()> {
        let mut copier = Copier { lua: &self.lua, copies: HashMap::new(), pending: Vec::new(), whole: true };
        // mlua holds only so many references at once, so the copies are kept in a table.
        let copied = self.lua.create_table().and_then(|shelf| {
            shelf.raw_push(&fresh.table)?;
            copier.copies.insert(old.table.to_pointer() as usize, 1);
            old.table.for_each(|key: Value, value: Value| {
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
    const MOST_TABLES: usize = 100_000;

    fn copy(&mut self, value: &Value, shelf: &Table) -> mlua::Result<Value> {
        Ok(match value {
            Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::Vector(_) => value.clone(),
            Value::String(text) => Value::String(self.lua.create_string(text.as_bytes())?),
            Value::Table(table) if self.copies.len() < Self::MOST_TABLES => {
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
