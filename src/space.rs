use glam::{DMat3, DVec3, Vec3};

use crate::error::Error;

/// The host's axes, handedness and units.
///
/// Scripts work in metres with Y up, right-handed. Once the engine is told the host's space, every
/// position, direction, distance and matrix that the host passes is in that space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// Columns: one metre along each of the scripts' axes.
    axes: DMat3,
}

impl Default for Space {
    fn default() -> Self {
        Space::METRES_Y_UP
    }
}

impl Space {
    /// The scripts' own space, and the default.
    pub const METRES_Y_UP: Space = Space { axes: DMat3::IDENTITY };

    /// Ragnarok Online's: east, down and north, five units to the metre.
    pub const RAGNAROK: Space = Space { axes: DMat3::from_diagonal(DVec3::new(5.0, -5.0, -5.0)) };

    /// Takes the host's coordinates of one metre east, one metre up and one metre south, which are
    /// the scripts' +X, +Y and +Z.
    ///
    /// ```
    /// // Centimetres, left-handed, X north, Y east, Z up.
    /// let space = mizzle::Space::new([0.0, 100.0, 0.0], [0.0, 0.0, 100.0], [-100.0, 0.0, 0.0])?;
    /// assert_eq!(space.to_host([0.0, 2.0, 0.0]), [0.0, 0.0, 200.0]);
    /// # Ok::<(), mizzle::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the three are not of one length and at right angles.
    pub fn new(east: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>, south: impl Into<[f32; 3]>) -> Result<Space, Error> {
        let axes = DMat3::from_cols(wide(east), wide(up), wide(south));
        let squares = axes.transpose() * axes * axes.x_axis.length_squared().recip();
        if squares.abs_diff_eq(DMat3::IDENTITY, 1e-3) {
            Ok(Space { axes })
        } else {
            Err(Error::invalid("a space's axes must be of one length and at right angles"))
        }
    }

    /// Converts a position or direction from a script, such as one in an event's data.
    pub fn to_host(&self, vector: impl Into<[f32; 3]>) -> [f32; 3] {
        (self.axes * wide(vector)).as_vec3().to_array()
    }

    pub(crate) fn axes(&self) -> DMat3 {
        self.axes
    }

    pub(crate) fn units_per_metre(&self) -> f64 {
        self.axes.x_axis.length()
    }

    /// `None` if `vector` is not finite.
    pub(crate) fn to_script(self, vector: impl Into<[f32; 3]>) -> Option<DVec3> {
        let converted = self.axes.transpose() * wide(vector) / self.axes.x_axis.length_squared();
        converted.as_vec3().is_finite().then_some(converted + 0.0)
    }
}

pub(crate) fn wide(vector: impl Into<[f32; 3]>) -> DVec3 {
    Vec3::from(vector.into()).as_dvec3()
}
