//! The errors that the Lua API raises.

use std::fmt;

use super::site::Site;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Mistake,
    /// The step budget or the deadline.
    Runaway,
    Memory,
}

/// An error that the API raises. It is boxed because the calls that may raise one are hot.
#[derive(Clone, Debug)]
pub(super) struct Fault(pub Box<Details>);

#[derive(Clone, Debug)]
pub(super) struct Details {
    pub message: String,
    pub hint: Option<String>,
    /// The field to point at, in a call that spans lines.
    pub field: Option<String>,
    /// Where it happened, if the stack does not say.
    pub site: Option<Site>,
    pub cause: Cause,
}

impl Fault {
    pub(super) fn new(message: impl Into<String>) -> Fault {
        Fault(Box::new(Details { message: message.into(), hint: None, field: None, site: None, cause: Cause::Mistake }))
    }

    pub(super) fn hint(self, hint: &str) -> Fault {
        self.maybe(Some(hint.into()))
    }

    pub(super) fn maybe(mut self, hint: Option<String>) -> Fault {
        self.0.hint = hint;
        self
    }

    pub(super) fn in_field(mut self, field: &str) -> Fault {
        self.0.field.get_or_insert_with(|| field.into());
        self
    }

    pub(super) fn at(mut self, site: Site) -> Fault {
        self.0.site = Some(site);
        self
    }

    pub(super) fn cause(mut self, cause: Cause) -> Fault {
        self.0.cause = cause;
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Fault {}

impl From<Fault> for mlua::Error {
    fn from(fault: Fault) -> Self {
        mlua::Error::external(fault)
    }
}
