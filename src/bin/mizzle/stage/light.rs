//! The hour's light under a clear sky. Colours are sRGB.

use glam::Vec3;

use crate::args::Hour;
use crate::color::hex;

/// A camera further than this from its focus sees through thinner fog, as RO's must.
const FOG_DISTANCE: f32 = 11.0;
const FOG_DENSITY: f32 = 0.0025;
/// How much the sun adds to what faces it.
pub const SUN_STRENGTH: f32 = 0.55;

pub struct Light {
    pub zenith: Vec3,
    /// Also the fog's colour.
    pub horizon: Vec3,
    /// Towards the sun, or the moon.
    pub to_sun: Vec3,
    pub sun: Vec3,
    pub shade: Vec3,
    pub fog_density: f32,
    pub lamp: f32,
    pub stars: f32,
}

impl Light {
    pub fn new(hour: Hour, camera_distance: f32) -> Light {
        let (colors, to_sun, lamp, stars) = match hour {
            Hour::Day => ([0x3f7fd0, 0xc4def0, 0xfff0d0, 0x96a4bd], Vec3::new(-0.42, 0.47, 0.78), 0.0, 0.0),
            Hour::Dusk => ([0x2c3570, 0xf0a070, 0xffa058, 0x767299], Vec3::new(-0.18, 0.2, -0.96), 0.8, 0.15),
            Hour::Night => ([0x050917, 0x17233f, 0x2c3c60, 0x2b3860], Vec3::new(0.16, 0.37, -0.915), 1.0, 1.0),
        };
        let [zenith, horizon, sun, shade] = colors.map(hex);
        let fog_density = FOG_DENSITY * (FOG_DISTANCE / camera_distance).min(1.0);
        Light { zenith, horizon, to_sun: to_sun.normalize(), sun, shade, fog_density, lamp, stars }
    }

    /// Small things catch light from every side, and they are what the stage is there to show.
    pub fn on_effects(&self) -> Vec3 {
        ((self.shade + self.sun * SUN_STRENGTH * 0.6) * 1.25 + 0.1).min(Vec3::ONE)
    }
}
