//! Converts between Bevy's world and the engine's.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use mizzle::InstanceMut;

/// The engine has this many groups, which stand for Bevy's first render layers.
const GROUPS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Space {
    Spatial,
    /// The ground, seen from above, with north along Y.
    Flat {
        pixels_per_meter: f32,
    },
}

impl Space {
    pub fn to_engine(self, point: Vec3) -> [f32; 3] {
        match self {
            Space::Spatial => point.to_array(),
            Space::Flat { pixels_per_meter } => [point.x / pixels_per_meter, 0.0, -point.y / pixels_per_meter],
        }
    }

    pub fn to_world(self, [x, y, z]: [f32; 3]) -> Vec3 {
        match self {
            Space::Spatial => Vec3::new(x, y, z),
            Space::Flat { pixels_per_meter } => Vec3::new(x, -z, 0.0) * pixels_per_meter,
        }
    }

    pub fn to_meters(self, length: f32) -> f32 {
        self.to_engine(Vec3::X * length)[0]
    }

    /// It faces along −Z in 3D, and along X in 2D.
    pub fn place(self, instance: &mut InstanceMut, transform: &GlobalTransform) {
        if self == Space::Spatial {
            instance.set_transform(transform.to_matrix().to_cols_array_2d());
            return;
        }
        let axes = Mat2::from_mat3a(transform.affine().matrix3);
        instance.set_origin(self.to_engine(transform.translation())).set_scale(axes.determinant().abs().sqrt());
        instance.set_forward(self.to_engine(axes.x_axis.extend(0.0)));
    }
}

/// The group of an effect that is on these layers. It has none if no camera could see it.
pub(crate) fn group_of(layers: Option<&RenderLayers>) -> Option<u32> {
    Some(groups_of(layers).trailing_zeros()).filter(|&group| (group as usize) < GROUPS)
}

/// The groups that a camera with these layers sees.
pub(crate) fn groups_of(layers: Option<&RenderLayers>) -> u32 {
    layers.map_or(1, |layers| layers.iter().filter(|&layer| layer < GROUPS).map(|layer| 1 << layer).sum())
}
