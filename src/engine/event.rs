//! Messages from scripts to the host.

use std::sync::Arc;

use super::controls::Handle;
use crate::value::Value;

/// What a script told the host with `fx:event`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The name that the script gave it.
    pub name: Arc<str>,
    /// What the script sent with it.
    pub data: Value,
    /// The effect that sent it.
    pub effect: Arc<str>,
    /// The instance that sent it, or [`Handle::WEATHER`].
    pub handle: Handle,
    /// How many seconds before the end of the update it fell due.
    pub age: f64,
}
