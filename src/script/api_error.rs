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
pub(super) struct ApiError(pub Box<Details>);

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

impl ApiError {
    pub(super) fn new(message: impl Into<String>) -> ApiError {
        ApiError(Box::new(Details {
            message: message.into(),
            hint: None,
            field: None,
            site: None,
            cause: Cause::Mistake,
        }))
    }

    pub(super) fn hint(self, hint: &str) -> ApiError {
        self.maybe(Some(hint.into()))
    }

    pub(super) fn maybe(mut self, hint: Option<String>) -> ApiError {
        self.0.hint = hint;
        self
    }

    pub(super) fn in_field(mut self, field: &str) -> ApiError {
        self.0.field.get_or_insert_with(|| field.into());
        self
    }

    pub(super) fn at(mut self, site: Site) -> ApiError {
        self.0.site = Some(site);
        self
    }

    pub(super) fn cause(mut self, cause: Cause) -> ApiError {
        self.0.cause = cause;
        self
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for ApiError {}

impl From<ApiError> for mlua::Error {
    fn from(error: ApiError) -> Self {
        mlua::Error::external(error)
    }
}
