//! What formulas read from outside.

use glam::{DVec3, Vec2, Vec3};

use crate::model::surface::Surfaces;
use crate::terrain::Terrain;
use crate::wind::Drift;
use crate::zone::ZoneMap;

/// Seconds. It stands for no end at all, since formulas have no infinity.
pub(crate) const ENDLESS: f32 = 1e9;
/// Seconds, of a life that has an end.
pub(crate) const MAX_LIFE: f32 = 1e6;
/// The most numbers that an emitter's attrs can take up.
pub(crate) const ATTR_SLOTS: usize = 24;
/// The numbers that hold the instance's forward, up and velocity at spawn, as whole RGBA texels.
pub(crate) const POSE_SLOTS: usize = 12;

/// The numbers of one corner of a ribbon or grid, and those before the first among its attrs.
pub(crate) const CORNER_LEN: usize = 9;
pub(crate) const BEFORE_CORNERS: usize = 28;

/// How often a value changes, from the slowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rate {
    /// Once a frame, for each instance.
    Frame,
    Particle,
    /// Of a primitive with segments.
    Corner,
    Pixel,
}

/// A value that differs from one particle, corner or pixel to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Varying {
    Age,
    Life,
    Index,
    Origin(u8),
    Attr(u8),
    /// A spawn's pose is stored just before its attrs.
    Pose(u8),
    /// These two exist while a particle's state is simulated. The second is the step's length.
    State(u8),
    Step,
    /// With an axis, which is 0 for a number.
    Pixel(Pixel, u8),
    /// u, v, and the corner's number, counted row by row.
    Corner(u8),
    /// One of the values that a particle works out for its corners, or for its pixels.
    Carried(u16),
}

/// What a texture function is told of its pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pixel {
    Uv,
    Screen,
    Pos,
    Normal,
    Ray,
    ScenePos,
    SceneNormal,
    SceneDistance,
    SceneSky,
    /// Whether the scene colour has the effects that were drawn before.
    SceneHasEffects,
}

impl Pixel {
    pub(crate) fn is_scenery(self) -> bool {
        matches!(self, Pixel::ScenePos | Pixel::SceneNormal | Pixel::SceneDistance | Pixel::SceneSky)
    }
}

/// What a texture function can read colours from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureSource {
    /// The host's, at an offset in pixels.
    Scene,
    /// At u, v and a frame. A graph has its place among the effect's textures, and a kernel its place among its own.
    Texture { index: u16, is_sheet: bool },
}

/// One number of a table that an instance or a particle has. It is read at a knot, which is a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TableRead {
    Past(u8),
    /// Of the corners that `draw` worked out, which follow its primitive's fields in the attrs.
    Corner(u8),
    /// Of a particle's state. Once a trace knows which are read, each becomes a column.
    StateValue(StateValue),
    /// Each knot is one column further on.
    Column(u16),
}

/// What a particle function can ask of a particle's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StateValue {
    Now(u8),
    /// Knot 0 is now, and the rest are its history, from the newest.
    Then(u8),
    /// Seconds since the newest knot of the history.
    Lead,
    /// 0 if it has been killed, and otherwise 1.
    Alive,
}

/// A read of the world's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lookup {
    /// Of x and z.
    Ground,
    /// Of x and z; far below everything where there is no roof.
    Roof,
    /// The same, where there is no water.
    Water,
    /// These two are of x, z and y.
    SurfaceBelow,
    Indoors,
    /// Of x, z and a slot.
    Zone,
    /// Along one axis, of the seconds to look back.
    Drift(u8),
    /// Of a surface's key, which is the same for every particle: its first slot.
    SurfaceStart,
    /// One number of the triangle in a slot.
    Surface(u8),
}

impl Lookup {
    pub(crate) fn arity(self) -> usize {
        match self {
            Lookup::Drift(_) | Lookup::SurfaceStart | Lookup::Surface(_) => 1,
            Lookup::Ground | Lookup::Roof | Lookup::Water => 2,
            Lookup::SurfaceBelow | Lookup::Indoors | Lookup::Zone => 3,
        }
    }

    pub(crate) fn is_height(self) -> bool {
        matches!(self, Lookup::Ground | Lookup::Roof | Lookup::Water | Lookup::SurfaceBelow)
    }
}

/// A raycast has six operands and seven results, so it takes several nodes. The value of the first two kinds is a place in
/// the evaluator's list of vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RayStep {
    /// Of x, y and z.
    Point,
    /// Of two points.
    Cast,
    /// Of a cast: the three axes of where it ends, those of the normal, and whether it hit.
    Result(u8),
}

/// The data behind every [`Lookup`].
#[derive(Clone, Default)]
pub(crate) struct World {
    pub terrain: Terrain,
    pub drift: Drift,
    pub surfaces: Surfaces,
    pub zones: ZoneMap,
}

impl World {
    /// The operands' lengths must be a multiple of 64.
    #[inline(always)]
    pub(crate) fn look_up_each(&self, lookup: Lookup, [a, b, c]: [&[f32]; 3], out: &mut [f32]) {
        match lookup {
            Lookup::Ground => self.terrain.grounds(a, b, out),
            Lookup::SurfaceBelow if self.terrain.is_open() => self.terrain.grounds(a, b, out),
            Lookup::Roof => self.terrain.roofs(a, b, out),
            Lookup::Drift(axis) => self.drift.along(axis.into(), a, out),
            _ => (0..out.len()).for_each(|lane| out[lane] = self.look_up(lookup, [a[lane], b[lane], c[lane]])),
        }
    }

    /// Its answer, if that is the same everywhere.
    pub(crate) fn constant(&self, lookup: Lookup) -> Option<f32> {
        match lookup {
            Lookup::Zone if self.zones.zones().is_empty() => Some(1.0),
            Lookup::Indoors if self.terrain.is_open() => Some(0.0),
            Lookup::Water if self.terrain.scenery.is_none() => Some(self.terrain.water_level(Vec2::ZERO)),
            _ => None,
        }
    }

    pub(crate) fn look_up(&self, lookup: Lookup, [a, b, c]: [f32; 3]) -> f32 {
        let (spot, point) = (Vec2::new(a, b), Vec3::new(a, c, b));
        match lookup {
            Lookup::Ground => self.terrain.ground(spot),
            Lookup::Roof => self.terrain.roof(spot),
            Lookup::Water => self.terrain.water_level(spot),
            Lookup::SurfaceBelow => self.terrain.surface_below(point),
            Lookup::Indoors => self.terrain.indoors(point),
            Lookup::Zone => self.zones.weight(c as u8, spot),
            Lookup::Drift(axis) => self.drift.at(axis.into(), a),
            Lookup::SurfaceStart => self.surfaces.start_of(a),
            Lookup::Surface(part) => self.surfaces.number(a, part),
        }
    }
}

/// A value that all the particles of an instance share in one frame. A number uses x alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shared {
    Time,
    Intensity,
    Scale,
    Remaining,
    /// Seconds by which the instance has fallen behind the wind's history, through being paused or slowed.
    WindDelay,
    /// Whether the host has given a ground of either kind, solid triangles, and water.
    HasGround,
    HasScenery,
    HasWater,
    /// Of the shape that the host gave the instance, or 0.
    ShapeKey,
    Hour,
    Day,
    WorldTime,
    Quality,
    Detail,
    FlashScale,
    /// Whether an effect that is not hidden gives the environment.
    HasSky,
    /// Whether the instance runs on the world's clock.
    IsSynchronized,
    ZoneSlot,
    ZoneRadius,
    Origin,
    ZonePos,
    Forward,
    Up,
    Right,
    Target,
    Wind,
    Shift,
    Screen,
    Sun,
    Sunlight,
    Ambient,
    CameraPos,
    CameraVelocity,
    CameraFocus,
    CameraForward,
    CameraRight,
    CameraUp,
    CameraScroll,
    /// Metres a pixel are x times the depth, plus y.
    CameraPixel,
    /// From here follow the effect's params, its declared state, and the signals that it reads.
    Params,
}

const POSITIONS: [Shared; 6] =
    [Shared::Origin, Shared::ZonePos, Shared::Target, Shared::Shift, Shared::CameraPos, Shared::CameraFocus];

/// As in a [`Pose`](crate::past::Pose).
pub(crate) const POSE: [Shared; 4] = [Shared::Origin, Shared::Target, Shared::Forward, Shared::Up];

impl Shared {
    pub(crate) fn is_number(self) -> bool {
        (self as usize) < Shared::Origin as usize
    }

    pub(crate) fn is_pair(self) -> bool {
        matches!(self, Shared::Screen | Shared::CameraScroll)
    }

    /// Whether it moves when the host shifts its origin.
    pub(crate) fn is_position(self) -> bool {
        POSITIONS.contains(&self)
    }
}

/// Every [`Shared`] value before the params.
#[derive(Clone, Copy)]
pub(crate) struct SharedValues([DVec3; Shared::Params as usize]);

impl Default for SharedValues {
    fn default() -> Self {
        SharedValues([DVec3::ZERO; Shared::Params as usize])
    }
}

impl SharedValues {
    pub(crate) fn set(&mut self, input: Shared, value: DVec3) {
        self.0[input as usize] = value;
    }

    pub(crate) fn get(&self, input: Shared) -> DVec3 {
        self.0[input as usize]
    }

    /// As they would be after a shift of the origin.
    pub(crate) fn shifted(mut self, by: DVec3) -> SharedValues {
        POSITIONS.into_iter().for_each(|position| self.0[position as usize] += by);
        self
    }

    pub(crate) fn set_number(&mut self, input: Shared, value: f64) {
        self.0[input as usize].x = value;
    }

    /// One axis of a [`slot`](Self::slot).
    #[inline(always)]
    pub(crate) fn number(&self, params: &[DVec3], slot: usize, axis: usize) -> f64 {
        let (list, at) = if slot < self.0.len() { (&self.0[..], slot) } else { (params, slot - self.0.len()) };
        bytemuck::cast_slice(list).get(3 * at + axis).copied().unwrap_or_default()
    }

    /// `slot` counts through the shared values and then the params.
    pub(crate) fn slot(&self, params: &[DVec3], slot: usize) -> DVec3 {
        self.0.get(slot).or_else(|| params.get(slot - self.0.len())).copied().unwrap_or_default()
    }
}
