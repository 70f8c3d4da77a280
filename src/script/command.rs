//! What a callback asks of the engine.

use std::sync::Arc;

use glam::DVec3;

use super::declaration::EmitterDeclaration;
use crate::formula::inputs::ATTR_SLOTS;
use crate::value::Value;

/// Seconds.
pub(crate) const LONGEST_DELAY: f64 = 1e6;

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
    /// How many `p:emit` calls in a row led to it.
    pub generation: u8,
}

impl Emit {
    /// With the defaults of `emitter`, which is the effect's at `index`.
    pub(crate) fn new(index: usize, emitter: &EmitterDeclaration, count: u32) -> Emit {
        Emit {
            emitter: index,
            count,
            pos: None,
            life: emitter.life,
            delay: 0.0,
            attrs: emitter.defaults,
            generation: 0,
        }
    }
}
