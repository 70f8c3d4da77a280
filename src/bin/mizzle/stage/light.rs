//! The stage's light, as a game would take it from the sky. Colours are sRGB.

use glam::Vec3;
use mizzle::Environment;

use crate::color::hex;

/// A camera further than this from its focus sees through thinner fog, as RO's must.
const FOG_DISTANCE: f32 = 11.0;
/// How much the sun adds to what faces it.
pub const SUN_STRENGTH: f32 = 0.55;
/// The lamp is out when the shade is as bright as the first, and fully lit at the second.
const LAMP_TIME: [f32; 2] = [0.56, 0.44];
/// The sine of the sun's least height, so that shadows end somewhere.
const LOWEST_SUN: f32 = 0.04;

pub struct Light {
    /// The fog's colour, and what shows where no sky is drawn.
    pub horizon: Vec3,
    /// Towards the sun, or the moon.
    pub to_sun: Vec3,
    pub sun: Vec3,
    pub shade: Vec3,
    pub fog_density: f32,
    pub lamp: f32,
}

impl Light {
    /// With no sky it is a plain day.
    pub fn new(sky: Option<Environment>, camera_distance: f32) -> Light {
        let given = sky.unwrap_or_default();
        let (shade, horizon) =
            sky.map_or((hex(0x96a4bd), hex(0xc4def0)), |sky| (sky.ambient.into(), sky.fog_color.into()));
        let brightness = Vec3::dot(shade, Vec3::new(0.3, 0.55, 0.15));
        Light {
            horizon,
            to_sun: Vec3::from(given.sun).with_y(given.sun[1].max(LOWEST_SUN)).normalize(),
            sun: given.sunlight.into(),
            shade,
            fog_density: given.fog_density * (FOG_DISTANCE / camera_distance).min(1.0),
            lamp: ((LAMP_TIME[0] - brightness) / (LAMP_TIME[0] - LAMP_TIME[1])).clamp(0.0, 1.0),
        }
    }
}
