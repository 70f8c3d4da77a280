//! Finds what an effect may use from its code alone, before any callback has run.

use super::api_error::ApiError;
use super::declaration::Declaration;
use super::modules::File;
use super::site::Site;
use super::state::Functions;
use super::uses::{TickMemory, Use, Uses};
use crate::syntax::reach::{Entries, Reach};

/// It also refuses a traced function that reads a variable which callbacks change, since it would never see a change.
pub(super) fn foresee(files: &[File], functions: &Functions, declaration: &Declaration) -> Result<Uses, ApiError> {
    let place = |function| {
        let site = Site::of(function);
        Some((files.iter().position(|file| file.path == site.file)?, site.line))
    };
    let entries = Entries {
        callbacks: functions.callbacks().filter_map(place).collect(),
        traced: functions.traced().filter_map(place).collect(),
    };
    let outlines: Vec<_> = files.iter().map(|file| file.outline()).collect();

    let (readers, writers) = (Reach::of_traced(&outlines, &entries), Reach::of_callbacks(&outlines, &entries));
    if let Some((name, read, write)) = readers.read_of_what_is_set_by(&writers) {
        let message = format!(
            "a traced function cannot read `{name}`, which a callback changes at {}:{}",
            files[write.0].path, write.1
        );
        let hint = "declare it in `effect { state = { … } }`, and use it as an entry of `fx.state` in both places";
        return Err(ApiError::new(message).hint(hint).at(Site { file: files[read.0].path.clone(), line: read.1 }));
    }

    let reach = Reach::all_of_callbacks(&outlines, &entries);
    let called = Reach::called_by_callbacks(&outlines, &entries);
    let use_of = |field| match (reach.names_field(field), called.may_compute_key(field)) {
        (true, _) => Use::Yes,
        (false, true) => Use::Maybe,
        (false, false) => Use::No,
    };
    let follows_view = |reach: &Reach| {
        ["camera", "screen", "scene"].into_iter().any(|field| reach.names_field(field))
            || ["wrap", "fill"].into_iter().any(|name| reach.names_global(name))
    };
    let surrounds =
        |reach: &Reach| reach.names_field("focus") || ["wrap", "fill"].into_iter().any(|name| reach.names_global(name));
    let ticking = functions.rates.iter().chain([&functions.update]).flatten();
    let tick_entries = Entries { callbacks: ticking.filter_map(place).collect(), traced: Vec::new() };
    let ticks = Reach::called_by_callbacks(&outlines, &tick_entries);
    // A timer may read what a tick has left.
    let is_timed = called.names_field("after") && !tick_entries.callbacks.is_empty();
    Ok(Uses {
        ticks: if is_timed { TickMemory::All } else { tick_memory(&ticks, &tick_entries, declaration) },
        emits: use_of("emit") != Use::No,
        surrounds: declaration.radius.is_none() && (surrounds(&reach) || surrounds(&readers)),
        follows_view: follows_view(&reach) || follows_view(&readers),
        layers_fills: reach.names_global("fill") && reach.names_field("layer"),
        past: use_of("past"),
        signals: use_of("signals"),
        ignores_fog: reach.names_field("fog"),
        keeps_values: reach.keeps_values(),
        shares_values: called.keeps_values(),
    })
}

/// In any doubt it answers [`TickMemory::All`].
fn tick_memory(ticks: &Reach, entries: &Entries, declaration: &Declaration) -> TickMemory {
    let names_any =
        |fields: &[&str]| fields.iter().any(|field| ticks.names_field(field) || ticks.may_compute_key(field));
    let acts = names_any(&["event", "play", "stop", "sound", "delay"]) || ticks.names_global("print");
    let is_opaque = ticks.calls_unknown()
        || ["table", "rawget", "rawset", "next", "unpack", "setmetatable", "pcall", "xpcall", "_G"]
            .into_iter()
            .any(|name| ticks.names_global(name));
    // What only some ticks store is lost with them. `catch_up = 0` says that the picture can do without it.
    let remembers = ticks.keeps_values()
        || ticks.reads_what_it_stores()
        || !(ticks.always_stores(entries) || declaration.catch_up == Some(0.0));
    // These have no history from which a tick could be run again later.
    let signals_are_lost = ticks.names_field("signal")
        && (!ticks.always_calls("signal", entries) || names_any(&["wind", "signals", "past", "detail"]));
    match acts || is_opaque || remembers || signals_are_lost {
        true => TickMemory::All,
        false if ticks.names_field("emit") => TickMemory::Recent,
        false => TickMemory::Last,
    }
}
