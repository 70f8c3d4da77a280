//! The names that a file declares, reads and assigns.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

#[derive(Default)]
pub(crate) struct Outline {
    pub locals: Vec<Local>,
    pub global_reads: Vec<GlobalRead>,
    pub global_writes: HashSet<String>,
    /// The name and the line of each `function table:name(fx`.
    pub methods_taking_fx: Vec<(String, u32)>,
    pub(super) parts: Vec<Part>,
}

pub(crate) struct Local {
    pub name: String,
    pub line: u32,
    /// The bytes in which it can be seen.
    pub scope: Range<usize>,
    /// How many functions it is inside.
    pub(super) depth: usize,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Variable,
    Parameter,
    /// Of a numeric `for`.
    Counter,
    /// It starts as the result of `above` or `below`.
    Test,
}

pub(crate) struct GlobalRead {
    pub name: String,
    /// As in `math.pi`.
    pub field: Option<String>,
    pub line: u32,
    /// The byte at which it starts.
    pub at: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Name {
    /// A place in [`Outline::locals`].
    Local(usize),
    Global(String),
    /// Of any table. A string literal counts, since it may be used as a key.
    Field(String),
}

/// A function of the top level with all that is inside it, or the rest of a statement of the top level.
#[derive(Default)]
pub(super) struct Part {
    /// What it is assigned to.
    pub known_as: Vec<Name>,
    /// If it is a function.
    pub lines: Option<RangeInclusive<u32>>,
    /// Whether it is named as a callback is, which tells apart the functions of one line.
    pub is_named_as_callback: bool,
    /// Whether it is what the file returns.
    pub is_returned: bool,
    pub mentions: HashSet<Name>,
    /// Whether it indexes one of its parameters by what may be any string.
    pub has_computed_key: bool,
    /// Whether a function inside it assigns one of its locals, which may then outlive it.
    pub assigns_upvalue: bool,
    /// Of globals, and of locals of the top level.
    pub reads: Vec<Access>,
    pub writes: Vec<Access>,
}

/// A use of a variable, or of one of its fields.
pub(super) struct Access {
    pub variable: Name,
    /// The variable's name.
    pub label: String,
    /// [`ANY_INDEX`] stands for every key in brackets.
    pub field: Option<String>,
    pub line: u32,
}

pub(super) const ANY_INDEX: &str = "[…]";
