//! Finds what an effect may use from its code alone, before any callback has run.

use super::api_error::ApiError;
use super::modules::File;
use super::site::Site;
use super::state::Functions;
use super::uses::{Use, Uses};
use crate::syntax::reach::{Entries, Reach};

/// It also refuses a traced function that reads a variable which callbacks change, since it would never see a change.
pub(super) fn foresee(files: &[File], functions: &Functions) -> Result<Uses, ApiError> {
    let place = |function| {
        let site = Site::of(function);
        Some((files.iter().position(|file| file.path == site.file)?, site.line))
    };
    let entries = Entries {
        callbacks: functions.callbacks().filter_map(place).collect(),
        traced: functions.traced().filter_map(place).collect(),
    };
    let outlines: Vec<_> = files.iter().map(|file| &file.outline).collect();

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
    let use_of = |field| match (reach.names_field(field), reach.has_computed_key()) {
        (true, _) => Use::Yes,
        (false, true) => Use::Maybe,
        (false, false) => Use::No,
    };
    let follows_view = |reach: &Reach| {
        ["camera", "screen", "scene"].into_iter().any(|field| reach.names_field(field))
            || ["wrap", "fill"].into_iter().any(|name| reach.names_global(name))
    };
    Ok(Uses {
        follows_view: follows_view(&reach) || follows_view(&readers),
        layers_fills: reach.names_global("fill") && reach.names_field("layer"),
        past: use_of("past"),
        signals: use_of("signals"),
        ignores_fog: reach.names_field("fog"),
        keeps_values: reach.keeps_values(),
    })
}
