//! What an effect's file declares, as plain data.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::site::Site;
use crate::formula::inputs::ATTR_SLOTS;
use crate::formula::library::ValKind;
use crate::param::Param;

#[derive(Default)]
pub(crate) struct Declaration {
    pub about: String,
    /// In order of name.
    pub params: Vec<Param>,
    /// The names of those whose default is a `vec2`.
    pub pair_params: Vec<String>,
    /// The entries of `fx.state` that traced functions can read, in order of name.
    pub state: Vec<StateEntry>,
    pub tick: f64,
    pub duration: Option<f64>,
    pub linger: f64,
    pub layer: f64,
    /// A skip runs only the ticks of its last so many seconds.
    pub catch_up: Option<f64>,
    /// Metres from its origin and its target within which it promises to draw.
    pub radius: Option<f64>,
    /// Whether it shares the weather's origin and clock, and has a copy in each zone.
    pub follows_weather: bool,
    pub emitters: Vec<EmitterDeclaration>,
    pub cached: Vec<Caching>,
}

/// A texture function that is drawn into an image, and kept.
pub(crate) struct Caching {
    /// Its places among the texture functions of the top level, and among the effect's textures.
    pub procedural: u8,
    pub texture: u16,
    pub size: [u32; 2],
    /// The least seconds between two drawings.
    pub every: f64,
}

pub(crate) struct StateEntry {
    pub name: String,
    pub default: DVec3,
    pub kind: ValKind,
}

pub(crate) struct EmitterDeclaration {
    pub name: Arc<str>,
    /// Its name, as a seed.
    pub stream: u64,
    pub rate: SpawnRate,
    pub burst: u32,
    pub life: [f32; 2],
    pub prewarm: bool,
    pub stagger: bool,
    pub layer: f64,
    pub sort: Sort,
    /// Whether the host's quality leaves it alone.
    pub essential: bool,
    /// Whether it has an `init` or an `update`.
    pub is_stateful: bool,
    /// Seconds that `p.state_at` can look back.
    pub history: Option<f64>,
    /// In order of name.
    pub attrs: Vec<Attr>,
    pub defaults: [f32; ATTR_SLOTS],
    pub(super) site: Site,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SpawnRate {
    PerSecond(f64),
    Function,
}

/// Among what an emitter's primitives are drawn from far to near.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    Never,
    Emitter,
    Scene,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Attr {
    pub name: Arc<str>,
    pub slot: usize,
    pub kind: ValKind,
}

impl Attr {
    pub(crate) fn slots(&self) -> Range<usize> {
        self.slot..self.slot + self.kind.slots()
    }
}
