//! Follows names from some functions to all the code that they may run, through an effect's files.
//!
//! It goes by names alone, so it may find too much, and it misses a function that is only ever passed as a value.

use std::collections::{HashMap, HashSet};

use super::outline::{ANY_INDEX, Access, Name, Outline, Part};

/// A file's place among the effect's, and a line of it.
pub(crate) type Place = (usize, u32);

/// A local belongs to one file, and other names to them all.
type Key<'a> = (Option<usize>, &'a Name);

fn key(file: usize, name: &Name) -> Key<'_> {
    (matches!(name, Name::Local(_)).then_some(file), name)
}

/// Where an effect's functions start.
pub(crate) struct Entries {
    pub callbacks: Vec<Place>,
    pub traced: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Callback,
    Traced,
}

impl Entries {
    fn side_of(&self, file: usize, part: &Part) -> Option<Side> {
        let holds =
            |place: &Place| place.0 == file && part.lines.as_ref().is_some_and(|lines| lines.contains(&place.1));
        match (self.callbacks.iter().any(holds), self.traced.iter().any(holds)) {
            (true, is_traced) if !is_traced || part.is_named_as_callback => Some(Side::Callback),
            (_, true) => Some(Side::Traced),
            _ => None,
        }
    }
}

pub(crate) struct Reach<'a> {
    /// Each with its file.
    parts: Vec<(usize, &'a Part)>,
}

impl<'a> Reach<'a> {
    pub(crate) fn of_traced(files: &[&'a Outline], entries: &Entries) -> Reach<'a> {
        Reach::follow(files, entries, |file, part| entries.side_of(file, part) == Some(Side::Traced))
    }

    pub(crate) fn of_callbacks(files: &[&'a Outline], entries: &Entries) -> Reach<'a> {
        Reach::follow(files, entries, |file, part| entries.side_of(file, part) == Some(Side::Callback))
    }

    /// The same, erring on the side of too much: what a module returns has no name, and one function may hold both sides.
    pub(crate) fn all_of_callbacks(files: &[&'a Outline], entries: &Entries) -> Reach<'a> {
        let alone = Entries { callbacks: entries.callbacks.clone(), traced: Vec::new() };
        Reach::follow(files, entries, |file, part| {
            alone.side_of(file, part).is_some() || (file > 0 && part.is_returned && !alone.callbacks.is_empty())
        })
    }

    fn follow(files: &[&'a Outline], entries: &Entries, is_root: impl Fn(usize, &Part) -> bool) -> Reach<'a> {
        let all =
            files.iter().enumerate().flat_map(|(file, outline)| outline.parts.iter().map(move |part| (file, part)));
        let (mut parts, mut rest): (Vec<_>, Vec<_>) = all.partition(|&(file, part)| is_root(file, part));
        rest.retain(|&(file, part)| entries.side_of(file, part).is_none());
        let mut by_name: HashMap<Key, Vec<usize>> = HashMap::new();
        for (place, &(file, part)) in rest.iter().enumerate() {
            part.known_as.iter().for_each(|name| by_name.entry(key(file, name)).or_default().push(place));
        }
        let (mut found, mut next) = (HashSet::new(), 0);
        while let Some(&(file, part)) = parts.get(next) {
            let named = part.mentions.iter().filter_map(|name| by_name.remove(&key(file, name))).flatten();
            parts.extend(named.filter(|&place| found.insert(place)).map(|place| rest[place]));
            next += 1;
        }
        Reach { parts }
    }

    pub(crate) fn names_field(&self, field: &str) -> bool {
        let name = Name::Field(field.into());
        self.parts.iter().any(|(_, part)| part.mentions.contains(&name))
    }

    pub(crate) fn names_global(&self, global: &str) -> bool {
        let name = Name::Global(global.into());
        self.parts.iter().any(|(_, part)| part.mentions.contains(&name))
    }

    /// Whether it assigns a variable that outlives the call, or a field of one.
    pub(crate) fn keeps_values(&self) -> bool {
        let may_edit_table = |part: &Part| {
            let is_edit = |name: &str| part.mentions.contains(&Name::Field(name.into()));
            !part.reads.is_empty() && ["insert", "remove", "clear"].into_iter().any(is_edit)
        };
        self.parts.iter().any(|(_, part)| !part.writes.is_empty() || part.assigns_upvalue || may_edit_table(part))
    }

    pub(crate) fn has_computed_key(&self) -> bool {
        self.parts.iter().any(|(_, part)| part.has_computed_key)
    }

    /// The first variable of the top level that this code reads and only `writers` assign: its text, and both places.
    pub(crate) fn read_of_what_is_set_by(&self, writers: &Reach) -> Option<(String, Place, Place)> {
        let (theirs, own) = (writers.writes(), self.writes());
        let reads = self.parts.iter().flat_map(|&(file, part)| part.reads.iter().map(move |read| (file, read)));
        let conflicts = reads.filter_map(|(file, read)| {
            // A table that is read as a whole may be measured, or looped over.
            let targets =
                [None, read.field.as_deref().or(Some(ANY_INDEX))].map(|field| (key(file, &read.variable), field));
            let target = targets.into_iter().find(|target| theirs.contains_key(target) && !own.contains_key(target))?;
            Some((text_of(read, target.1), (file, read.line), theirs[&target]))
        });
        conflicts.min_by_key(|conflict| conflict.1)
    }

    fn writes(&self) -> HashMap<(Key<'a>, Option<&'a str>), Place> {
        let writes = self.parts.iter().flat_map(|&(file, part)| part.writes.iter().map(move |write| (file, write)));
        let mut writes: Vec<_> = writes.collect();
        // Of several places, the map keeps the last.
        writes.sort_by_key(|&(file, write)| std::cmp::Reverse((file, write.line)));
        let entry = |(file, write): (usize, &'a Access)| {
            ((key(file, &write.variable), write.field.as_deref()), (file, write.line))
        };
        writes.into_iter().map(entry).collect()
    }
}

fn text_of(access: &Access, field: Option<&str>) -> String {
    match field {
        None | Some(ANY_INDEX) => access.label.clone(),
        Some(field) => format!("{}.{field}", access.label),
    }
}
