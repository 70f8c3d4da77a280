//! The light of the hour and the weather, which a sky's script hands to the host.

use glam::Vec3;

use super::{DEFAULT_SUN, DEFAULT_SUNLIGHT, Fog, View};

/// What a game should light its scene with, from [`Engine::environment`](crate::Engine::environment). Colours are sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// The direction towards the sun, or at night the moon. Its length is 1.
    pub sun: [f32; 3],
    /// The colour of its light, as the weather leaves it.
    pub sunlight: [f32; 3],
    /// The colour of the light in the shade.
    pub ambient: [f32; 3],
    /// What distant things fade into.
    pub fog_color: [f32; 3],
    /// The fog leaves `exp(-density × distance)` of a thing to be seen, in the host's units.
    pub fog_density: f32,
    /// Scripts are given the light under a clear sky, since they apply the weather themselves.
    pub(crate) clear_sunlight: [f32; 3],
    pub(crate) clear_ambient: [f32; 3],
}

/// The light of a new [`View`].
impl Default for Environment {
    fn default() -> Self {
        Environment {
            sun: DEFAULT_SUN.normalize().into(),
            sunlight: DEFAULT_SUNLIGHT.into(),
            ambient: [1.0; 3],
            fog_color: [1.0; 3],
            fog_density: 0.0,
            clear_sunlight: DEFAULT_SUNLIGHT.into(),
            clear_ambient: [1.0; 3],
        }
    }
}

impl Environment {
    /// The view, with this light wherever the host has left it as it was at first.
    pub(crate) fn light(&self, view: &View) -> View {
        let mut lit = view.clone();
        lit.sun = view.sun.or(Some(self.sun));
        if view.sun.is_none() && view.sunlight == DEFAULT_SUNLIGHT.to_array() {
            lit.sunlight = self.clear_sunlight;
        }
        if view.ambient == [1.0; 3] && !view.has_own_ambient {
            // Small things catch light from every side, and must still show after dark.
            let all_around = Vec3::from(self.clear_ambient) + Vec3::from(self.clear_sunlight) * 0.33;
            lit.ambient = (all_around * 1.25 + 0.1).min(Vec3::ONE).into();
        }
        // A 2D game's camera is at no distance in particular.
        if view.map.is_none() && !view.is_flat() {
            lit.fog = view.fog.or(Some(Fog::exponential(self.fog_color, self.fog_density)));
        }
        lit
    }
}
