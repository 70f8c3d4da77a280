//! What a callback asks of the engine.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use super::declaration::EmitterDeclaration;
use super::site::Site;
use crate::formula::inputs::ATTR_SLOTS;
use crate::sound::voice::SoundCommand;
use crate::value::Value;

/// Seconds.
pub(crate) const MAX_DELAY: f64 = 1e6;

pub(crate) enum Command {
    Emit(Emit),
    Event { name: Arc<str>, data: Value, delay: f64 },
    Signal { name: Arc<str>, value: f64 },
    Stop,
    After { delay: f64, timer: Timer },
    Child(Box<ChildCommand>),
    Sound(SoundCommand),
}

/// The function that was given to `fx:after`. Only the script that made it can run it.
pub(crate) struct Timer(pub(super) mlua::Function);

/// What a parent tells a child.
#[derive(Clone)]
pub(crate) struct ChildCommand {
    /// Its place among all that the parent has played. `None` stands for every child.
    pub child: Option<u64>,
    pub action: ChildAction,
    pub child_controls: ChildControls,
    pub(super) site: Site,
}

impl ChildCommand {
    pub(crate) fn for_all(action: ChildAction) -> ChildCommand {
        ChildCommand { child: None, action, child_controls: ChildControls::default(), site: Site::default() }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum ChildAction {
    Play { effect: Arc<str>, delay: f64, follow: bool },
    Set,
    Stop,
    StopIfEndless,
}

/// What is `None` is left as it is.
#[derive(Clone, Default)]
pub(crate) struct ChildControls {
    pub pos: Option<DVec3>,
    pub target: Option<DVec3>,
    pub forward: Option<DVec3>,
    pub up: Option<DVec3>,
    pub scale: Option<f64>,
    pub intensity: Option<f64>,
    pub params: BTreeMap<String, Value>,
}

impl ChildControls {
    /// Takes from `earlier` whatever this leaves as it is.
    pub(crate) fn or(self, mut earlier: ChildControls) -> ChildControls {
        earlier.params.extend(self.params);
        ChildControls {
            pos: self.pos.or(earlier.pos),
            target: self.target.or(earlier.target),
            forward: self.forward.or(earlier.forward),
            up: self.up.or(earlier.up),
            scale: self.scale.or(earlier.scale),
            intensity: self.intensity.or(earlier.intensity),
            params: earlier.params,
        }
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        self.pos.iter_mut().chain(&mut self.target).for_each(|position| *position += by);
    }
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
