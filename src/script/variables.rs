//! Finds the variables that would be nil, or never change, without a word from Lua.

use mlua::{Lua, Table, Value};

use super::api_error::ApiError;
use super::modules::File;
use super::sandbox::OUTSIDE;
use super::site::Site;
use crate::diagnostic::nearest;
use crate::syntax::outline::GlobalRead;

/// The first read of a global that nothing defines, or the first at `only`.
pub(super) fn undefined(lua: &Lua, files: &[File], only: Option<&Site>) -> Option<ApiError> {
    let globals: Table = lua.globals().get("_G").ok()?;
    let math: Table = globals.get("math").ok()?;
    let has = |table: &Table, name: &str| table.contains_key(name).unwrap_or(true);
    let is_assigned = |name: &str| files.iter().any(|file| file.outline().global_writes.contains(name));
    let mut reads = files.iter().flat_map(|file| file.outline().global_reads.iter().map(move |read| (file, read)));
    reads.find_map(|(file, read)| {
        let name = read.name.as_str();
        if only.is_some_and(|site| site.file != file.path || site.line != read.line) || is_assigned(name) {
            return None;
        }
        let error = match &read.field {
            Some(field) if name == "math" && !has(&math, field) => {
                let in_math = nearest(field, names_in(&math)).map(|meant| format!("math.{meant}"));
                let meant = if has(&globals, field) { Some(field.clone()) } else { in_math };
                ApiError::new(format!("there is no `math.{field}`")).maybe(meant.map(did_you_mean))
            }
            // Portable code may well test for these.
            _ if has(&globals, name) || OUTSIDE.contains(&name) => return None,
            _ => {
                let assigned = files.iter().flat_map(|file| file.outline().global_writes.iter().cloned());
                let mut known: Vec<String> = names_in(&globals).chain(assigned).collect();
                known.sort();
                ApiError::new(format!("there is no variable `{name}`")).hint(&advice(file, read, &known, &math))
            }
        };
        Some(error.at(Site { file: file.path.clone(), line: read.line }))
    })
}

fn names_in(table: &Table) -> impl Iterator<Item = String> + use<> {
    let mut names: Vec<String> = table.pairs::<String, Value>().flatten().map(|(name, _)| name).collect();
    names.sort();
    names.into_iter()
}

fn did_you_mean(name: String) -> String {
    format!("did you mean `{name}`?")
}

fn advice(file: &File, read: &GlobalRead, globals: &[String], math: &Table) -> String {
    let (name, locals) = (read.name.as_str(), &file.outline().locals);
    let visible = locals.iter().rev().filter(|local| local.scope.contains(&read.at)).map(|local| &local.name);
    let elsewhere = locals.iter().filter(|local| local.name == name).min_by_key(|local| local.line.abs_diff(read.line));
    match (name, elsewhere, nearest(name, visible.chain(globals))) {
        ("fx", ..) => {
            "`fx` exists only as an argument: write `function(p, fx)`, or `function(px, fx)` for a texture".into()
        }
        ("dt", ..) => {
            "`dt` is the last argument of an `update`: write `function(fx, dt)`, or `function(p, fx, dt)`".into()
        }
        _ if math.contains_key(name).unwrap_or(false) => did_you_mean(format!("math.{name}")),
        (_, Some(local), _) if local.scope.start > read.at => {
            format!("it is declared further down, on line {}: move that above this line", local.line)
        }
        (_, Some(local), _) => format!("the `{name}` on line {} exists only in its own block or function", local.line),
        (_, None, Some(meant)) => did_you_mean(meant.clone()),
        _ => nearest(name, names_in(math)).map_or(format!("declare it first, with `local {name} = …`"), |meant| {
            did_you_mean(format!("math.{meant}"))
        }),
    }
}
