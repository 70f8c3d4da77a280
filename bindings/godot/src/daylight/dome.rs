//! A plain likeness of the sky, from which Godot works out the ambient light and the reflections of its materials.

use godot::classes::sky::RadianceSize;
use godot::classes::{Shader, ShaderMaterial, Sky};
use godot::prelude::*;

use crate::values;

/// It is brighter above and towards the sun, so that things keep their shape on an overcast day.
const CODE: &str = "shader_type sky;
uniform vec3 ambient : source_color;
uniform vec3 sun;
void sky() {
    COLOR = ambient * mix(0.3, 1.1, smoothstep(-0.3, 0.2, EYEDIR.y)) * (1.0 + 0.7 * dot(EYEDIR.xz, sun.xz));
}
";
/// Godot filters the sky again whenever it changes, so a smaller change than this is left out.
const LEAST_CHANGE: f32 = 0.004;

pub struct Dome {
    sky: Gd<Sky>,
    material: Gd<ShaderMaterial>,
    shown: [Vector3; 2],
}

impl Dome {
    pub fn new() -> Dome {
        let (mut shader, mut material, mut sky) = (Shader::new_gd(), ShaderMaterial::new_gd(), Sky::new_gd());
        shader.set_code(CODE);
        material.set_shader(&shader);
        sky.set_material(&material);
        sky.set_radiance_size(RadianceSize::SIZE_32);
        Dome { sky, material, shown: [Vector3::splat(f32::MAX); 2] }
    }

    pub fn follow(&mut self, light: &mizzle::Environment) -> Gd<Sky> {
        let (ambient, sun) = (Vector3::from_array(light.ambient), Vector3::from_array(light.sun));
        if ambient.distance_to(self.shown[0]) > LEAST_CHANGE || sun.distance_to(self.shown[1]) > 4.0 * LEAST_CHANGE {
            self.shown = [ambient, sun];
            self.material.set_shader_parameter("ambient", &values::color(light.ambient).to_variant());
            self.material.set_shader_parameter("sun", &sun.to_variant());
        }
        self.sky.clone()
    }
}
