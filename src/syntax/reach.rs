//! Follows names from some functions to all the code that they may run, through an effect's files.
//!
//! It goes by names alone, so it may find too much, and it misses a function that is only ever passed as a value.

use std::collections::{HashMap, HashSet};

use super::outline::{ANY_INDEX, Access, Key, Name, Outline, Part};

/// A file's place among the effect's, and a line of it.
pub(crate) type Place = (usize, u32);

/// A local belongs to one file, and other names to them all.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable<'a> {
    Local(usize, usize),
    Global(&'a str),
    Field(&'a str),
}

fn key(file: usize, name: &Name) -> Variable<'_> {
    match name {
        Name::Local(local) => Variable::Local(file, *local),
        Name::Global(name) => Variable::Global(name),
        Name::Field(name) | Name::Text(name) => Variable::Field(name),
    }
}

fn names(part: &Part, field: &str) -> bool {
    [Name::Field, Name::Text].into_iter().any(|name| part.mentions.contains(&name(field.into())))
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
        Reach::follow(files, entries, true, |file, part| entries.side_of(file, part) == Some(Side::Traced))
    }

    pub(crate) fn of_callbacks(files: &[&'a Outline], entries: &Entries) -> Reach<'a> {
        Reach::follow(files, entries, true, |file, part| entries.side_of(file, part) == Some(Side::Callback))
    }

    /// The same, erring on the side of too much: what a module returns has no name, and one function may hold both sides.
    pub(crate) fn all_of_callbacks(files: &[&'a Outline], entries: &Entries) -> Reach<'a> {
        Reach::widely(files, entries, true)
    }

    /// The same, but a mere string leads to no function of that name. To call one so is to [call the
    /// unknown](Self::calls_unknown).
    pub(crate) fn called_by_callbacks(files: &[&'a Outline], entries: &Entries) -> Reach<'a> {
        Reach::widely(files, entries, false)
    }

    fn widely(files: &[&'a Outline], entries: &Entries, follows_text: bool) -> Reach<'a> {
        let alone = Entries { callbacks: entries.callbacks.clone(), traced: Vec::new() };
        Reach::follow(files, entries, follows_text, |file, part| {
            alone.side_of(file, part).is_some() || (file > 0 && part.is_returned && !alone.callbacks.is_empty())
        })
    }

    fn follow(
        files: &[&'a Outline],
        entries: &Entries,
        follows_text: bool,
        is_root: impl Fn(usize, &Part) -> bool,
    ) -> Reach<'a> {
        let all =
            files.iter().enumerate().flat_map(|(file, outline)| outline.parts.iter().map(move |part| (file, part)));
        let (mut parts, mut rest): (Vec<_>, Vec<_>) = all.partition(|&(file, part)| is_root(file, part));
        rest.retain(|&(file, part)| entries.side_of(file, part).is_none());
        let mut by_name: HashMap<Variable, Vec<usize>> = HashMap::new();
        for (place, &(file, part)) in rest.iter().enumerate() {
            part.known_as.iter().for_each(|name| by_name.entry(key(file, name)).or_default().push(place));
        }
        let (mut found, mut next) = (HashSet::new(), 0);
        while let Some(&(file, part)) = parts.get(next) {
            let mentions = part.mentions.iter().filter(|name| follows_text || !matches!(name, Name::Text(_)));
            let named = mentions.filter_map(|name| by_name.remove(&key(file, name))).flatten();
            parts.extend(named.filter(|&place| found.insert(place)).map(|place| rest[place]));
            next += 1;
        }
        Reach { parts }
    }

    pub(crate) fn names_field(&self, field: &str) -> bool {
        self.parts.iter().any(|(_, part)| names(part, field))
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

    /// Whether it may run code that this has not found.
    pub(crate) fn calls_unknown(&self) -> bool {
        self.parts.iter().any(|(_, part)| part.calls_unknown)
    }

    /// Whether it may read an entry of a table that it assigns.
    pub(crate) fn reads_what_it_stores(&self) -> bool {
        let loads = || self.parts.iter().flat_map(|(_, part)| &part.loads);
        let mut stores = self.parts.iter().flat_map(|(_, part)| &part.stores);
        // Past this many, comparing them all could take seconds.
        stores.clone().count() > 256 || stores.any(|(stored, _)| loads().any(|loaded| loaded.may_equal(stored)))
    }

    /// Whether every call of the functions at `entries` makes all the assignments that this code has.
    pub(crate) fn always_stores(&self, entries: &Entries) -> bool {
        self.parts.iter().all(|&(file, part)| {
            part.stores.iter().all(|(_, is_sure)| *is_sure && entries.side_of(file, part).is_some())
        })
    }

    /// The same for its calls of a method, which must have a fixed string as their first argument.
    pub(crate) fn always_calls(&self, method: &str, entries: &Entries) -> bool {
        let key = Key::Name(method.into());
        self.parts.iter().filter(|(_, part)| names(part, method)).all(|&(file, part)| {
            let sure = part.sure_calls.iter().filter(|called| *called == method).count();
            entries.side_of(file, part).is_some() && sure == part.loads.iter().filter(|own| **own == key).count()
        })
    }

    /// Whether it indexes a parameter by a key that it works out, and which may be `field`.
    pub(crate) fn may_compute_key(&self, field: &str) -> bool {
        let field = Key::Name(field.into());
        self.parts.iter().flat_map(|(_, part)| &part.computed_keys).any(|key| key.may_equal(&field))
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

    fn writes(&self) -> HashMap<(Variable<'a>, Option<&'a str>), Place> {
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
