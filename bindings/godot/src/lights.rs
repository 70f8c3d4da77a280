//! The effects' lights, as Godot's own.

use godot::classes::gradient_texture_2d::Fill;
use godot::classes::light_3d::Param;
use godot::classes::{Gradient, GradientTexture2D, OmniLight3D, PointLight2D};
use godot::prelude::*;
use mizzle::Light;

use crate::values;
use crate::world::Place;

/// With this power of the distance, and this factor, Godot's falloff is near to mizzle's.
const DECAY: f32 = 1.1;
const FIT: f32 = 0.04;
/// Pixels across the texture of a 2D light.
const SIDE: i32 = 128;

#[derive(Default)]
pub struct Lights {
    omni: Vec<Gd<OmniLight3D>>,
    flat: Vec<Gd<PointLight2D>>,
    lit: usize,
}

impl Lights {
    pub fn follow(&mut self, lights: &[Light], place: Place, parent: &mut Node) {
        for number in 0..std::mem::replace(&mut self.lit, lights.len()).max(lights.len()) {
            match place {
                Place::Spatial(_) => self.set_omni(number, lights.get(number), parent),
                Place::Canvas(_) => self.set_flat(number, lights.get(number), parent),
            }
        }
    }

    fn set_omni(&mut self, number: usize, light: Option<&Light>, parent: &mut Node) {
        if number == self.omni.len() {
            let node = self.omni.push_mut(OmniLight3D::new_alloc());
            node.set_param(Param::ATTENUATION, DECAY);
            node.set_physics_interpolation_mode(godot::classes::node::PhysicsInterpolationMode::OFF);
            parent.add_child(&*node);
        }
        let node = &mut self.omni[number];
        node.set_visible(light.is_some());
        let Some(light) = light else { return };
        node.set_position(Vector3::from_array(light.pos));
        // Otherwise the server would hear of it only in the next frame.
        node.force_update_transform();
        node.set_color(values::color(light.color));
        node.set_param(Param::RANGE, light.radius);
        node.set_param(Param::ENERGY, FIT * light.strength * light.radius.powf(DECAY));
    }

    fn set_flat(&mut self, number: usize, light: Option<&Light>, parent: &mut Node) {
        if number == self.flat.len() {
            let texture = self.flat.first().and_then(|first| first.get_texture()).unwrap_or_else(|| falloff().upcast());
            let node = self.flat.push_mut(PointLight2D::new_alloc());
            node.set_texture(&texture);
            parent.add_child(&*node);
        }
        let node = &mut self.flat[number];
        node.set_visible(light.is_some());
        let Some(light) = light else { return };
        node.set_position(Vector2::new(light.pos[0], light.pos[1]));
        node.set_color(values::color(light.color));
        node.set_texture_scale(2.0 * light.radius / SIDE as f32);
        node.set_energy(light.strength / 2.0);
    }
}

/// As [`Light`] gives it, over its value in the middle.
fn falloff() -> Gd<GradientTexture2D> {
    let shares = (0..=16).map(|step| step as f32 / 16.0);
    let grey = |share: f32| values::color([(1.0 - share * share).powi(2) / (1.0 + 16.0 * share * share); 3]);
    let (mut gradient, mut texture) = (Gradient::new_gd(), GradientTexture2D::new_gd());
    gradient.set_offsets(&shares.clone().collect());
    gradient.set_colors(&shares.map(grey).collect());
    texture.set_gradient(&gradient);
    texture.set_width(SIDE);
    texture.set_height(SIDE);
    texture.set_fill(Fill::RADIAL);
    texture.set_fill_from(Vector2::splat(0.5));
    texture.set_fill_to(Vector2::new(1.0, 0.5));
    texture
}
