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
    /// Of a `local function`.
    Function,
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
    /// Of any table.
    Field(String),
    /// A name that need not lead to any code: a string literal, a key in a table's constructor, or a field of `fx`.
    Text(String),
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
    /// The strings that it works out, and by which it indexes one of its parameters.
    pub computed_keys: Vec<Key>,
    /// Whether a function inside it assigns one of its locals, which may then outlive it.
    pub assigns_upvalue: bool,
    /// Of globals, and of locals of the top level.
    pub reads: Vec<Access>,
    pub writes: Vec<Access>,
    /// The keys that its functions read, of any table. A method's name counts.
    pub loads: Vec<Key>,
    /// Those that they assign, each with whether every call does so.
    pub stores: Vec<(Key, bool)>,
    /// The methods that every call of it calls, with a string as their first argument.
    pub sure_calls: Vec<String>,
    /// Whether it calls a value that no name leads to, such as a parameter.
    pub calls_unknown: bool,
}

/// What is known of a table's key.
#[derive(Clone, PartialEq)]
pub(super) enum Key {
    Name(String),
    StartsWith(String),
    Number,
    Any,
}

impl Key {
    pub(super) fn may_equal(&self, other: &Key) -> bool {
        match (self, other) {
            (Key::Any, _) | (_, Key::Any) => true,
            (Key::Name(name), Key::StartsWith(start)) | (Key::StartsWith(start), Key::Name(name)) => {
                name.starts_with(start)
            }
            (Key::StartsWith(a), Key::StartsWith(b)) => a.starts_with(b) || b.starts_with(a),
            _ => self == other,
        }
    }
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
