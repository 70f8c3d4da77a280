//! What a callback asks of the engine.

use std::sync::Arc;

use glam::DVec3;

use crate::formula::inputs::ATTR_SLOTS;
use crate::value::Value;

pub(crate) enum Command {
    Emit(Emit),
    Event { name: Arc<str>, data: Value, delay: f64 },
    Signal { name: Arc<str>, value: f64 },
    Stop,
}

pub(crate) struct Emit {
    pub emitter: usize,
    pub count: u32,
    pub pos: Option<DVec3>,
    pub life: [f32; 2],
    pub delay: f64,
    pub attrs: [f32; ATTR_SLOTS],
}
