//! An instance's handle, and the values that its host and its parent have set.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::model::surface::Surface;
use crate::param::Param;
use crate::past::Pose;
use crate::value::Value;
use crate::zone::NO_ZONE;

const SERIAL_BITS: u32 = 44;
/// Seconds: the `catch_up` of an instance on the world's clock, if its script has none.
pub(crate) const WORLD_CATCH_UP: f64 = 30.0;

/// Names one playing of an effect. It is never reused, and once the instance has ended it does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub(crate) u64);

impl Handle {
    /// The weather, whichever it is. What is set through this handle reaches all its layers, and
    /// holds through changes of weather.
    pub const WEATHER: Handle = Handle(1);

    pub(crate) fn new(effect: usize, serial: u64) -> Handle {
        Handle((effect as u64 + 1) << SERIAL_BITS | serial)
    }

    /// It rises with each instance that is made.
    pub(crate) fn serial(self) -> u64 {
        self.0 & ((1 << SERIAL_BITS) - 1)
    }

    pub(crate) fn effect(self) -> usize {
        ((self.0 >> SERIAL_BITS) as usize).wrapping_sub(1)
    }
}

/// What the host has set, in the scripts' space.
#[derive(Clone)]
pub(crate) struct Controls {
    pub origin: DVec3,
    pub teleported: bool,
    pub forward: DVec3,
    pub up: DVec3,
    pub is_mirrored: bool,
    pub target: Option<DVec3>,
    pub scale: f64,
    pub intensity: f64,
    pub opacity: f64,
    pub speed: f64,
    pub is_hidden: bool,
    /// One bit, for a view's mask.
    pub group: u32,
    pub duration: Option<f64>,
    pub params: BTreeMap<String, Value>,
    /// With its key. Its positions are those that it would have had before any shift of the origin.
    pub shape: Option<(u32, Arc<Surface>)>,
}

impl Default for Controls {
    fn default() -> Self {
        Controls {
            origin: DVec3::ZERO,
            teleported: false,
            forward: DVec3::NEG_Z,
            up: DVec3::Y,
            is_mirrored: false,
            shape: None,
            target: None,
            scale: 1.0,
            intensity: 1.0,
            opacity: 1.0,
            speed: 1.0,
            is_hidden: false,
            group: 1,
            duration: None,
            params: BTreeMap::new(),
        }
    }
}

impl Controls {
    /// `up`, at right angles to `forward`.
    pub(crate) fn upright(&self) -> DVec3 {
        let square = |up: DVec3| Some(up.reject_from_normalized(self.forward)).filter(|up| up.length_squared() > 1e-12);
        // It has pitched up or down from facing −Z.
        let pitched = DVec3::Z * self.forward.y.signum();
        square(self.up).or_else(|| square(DVec3::Y)).unwrap_or(pitched).normalize() + 0.0
    }

    /// `up` is what [`upright`](Self::upright) gives.
    pub(crate) fn right_of(&self, up: DVec3) -> DVec3 {
        self.forward.cross(up) * if self.is_mirrored { -1.0 } else { 1.0 } + 0.0
    }

    /// Whether `change` would leave them as they are. It must not touch the params or the shape.
    pub(crate) fn stay_under(&self, change: impl Fn(&mut Controls)) -> bool {
        let plain = |own: &Controls| {
            let vectors = ([own.origin, own.forward, own.up], own.target);
            let numbers = ([own.scale, own.intensity, own.opacity, own.speed], own.duration, own.group);
            (vectors, numbers, [own.teleported, own.is_mirrored, own.is_hidden])
        };
        let mut changed = Controls { params: BTreeMap::new(), shape: None, ..*self };
        change(&mut changed);
        plain(&changed) == plain(self)
    }

    /// Whether a view with this mask shows it.
    pub(crate) fn is_chosen_by(&self, groups: u32) -> bool {
        !self.is_hidden && self.group & groups != 0
    }

    pub(crate) fn pose(&self) -> Pose {
        [self.origin, self.target.unwrap_or(self.origin), self.forward, self.upright()]
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        self.origin += by;
        self.target = self.target.map(|target| target + by);
    }
}

/// Where a layer of the weather, or an instance that follows the weather, stands among the zones and in time.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// Its slot in the [`ZoneMap`](crate::zone::ZoneMap).
    pub zone: u8,
    /// The weight of that slot at the weather's origin.
    pub presence: f64,
    /// The same for the layers of one weather. The signals of different weathers add up.
    pub source: u64,
    pub is_follower: bool,
    /// The world's time when it began, if its age follows that clock.
    pub began: Option<f64>,
    /// Whether it takes part in a replay.
    pub is_catching_up: bool,
}

impl Default for Placement {
    fn default() -> Self {
        Placement { zone: NO_ZONE, presence: 1.0, source: 0, is_follower: false, began: None, is_catching_up: false }
    }
}

impl Placement {
    pub(crate) fn of_follower(self) -> Placement {
        Placement { source: u64::MAX, is_follower: true, ..self }
    }

    /// What it draws and sounds around the player is multiplied by this. A follower asks `in_zone` itself.
    pub(crate) fn fade(&self) -> f64 {
        if self.is_follower { 1.0 } else { self.presence }
    }
}

/// What a parent asks of one child.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    pub intensity: f64,
    pub opacity: f64,
    pub params: BTreeMap<String, Value>,
}

impl Overrides {
    pub(crate) fn blend(&self, to: &Overrides, t: f64, params: &[Param]) -> Overrides {
        let mix = |from: f64, to: f64| from + (to - from) * t;
        let named = |param: &&Param| self.params.contains_key(&param.name) || to.params.contains_key(&param.name);
        let params = params.iter().filter(named).map(|param| {
            let [from, to] = [self, to].map(|overrides| param.encode_or_default(overrides.params.get(&param.name)));
            (param.name.clone(), param.decode(from.lerp(to, if param.is_switch() { t.round() } else { t })))
        });
        Overrides {
            intensity: mix(self.intensity, to.intensity),
            opacity: mix(self.opacity, to.opacity),
            params: params.collect(),
        }
    }
}
