//! The hour's light, as the weather's signals change it. Colours are sRGB.

use glam::Vec3;

use crate::args::Hour;
use crate::color::hex;

/// A camera further than this from its focus sees through thinner fog, as RO's must.
const FOG_DISTANCE: f32 = 11.0;

pub struct Light {
    pub zenith: Vec3,
    /// Also the fog's colour.
    pub horizon: Vec3,
    pub clouds: Vec3,
    pub sun: Vec3,
    pub ambient: Vec3,
    pub on_effects: Vec3,
    pub fog_density: f32,
    pub lamp: f32,
    pub stars: f32,
    pub overcast: f32,
    pub wetness: f32,
    pub snow: f32,
}

impl Light {
    pub fn new(hour: Hour, signal: impl Fn(&str) -> f32, camera_distance: f32) -> Light {
        // The zenith, the horizon, the clouds, the sun and the shade: under a clear sky, then under a storm.
        let (clear, stormy, lamp, stars) = match hour {
            Hour::Day => (
                [0x3f7fd0, 0xc4def0, 0xffffff, 0x857657, 0x96a4bd],
                [0x2b333f, 0x5d6977, 0x49525f, 0x0c0c0c, 0x79879b],
                0.0,
                0.0,
            ),
            Hour::Dusk => (
                [0x2c3570, 0xf0a070, 0xf7a58a, 0x94562b, 0x676591],
                [0x1d1d2e, 0x574a58, 0x3a3346, 0x120a06, 0x595873],
                0.8,
                0.15,
            ),
            Hour::Night => (
                [0x050917, 0x17233f, 0x232e4b, 0x141c2c, 0x2b3860],
                [0x06080e, 0x161c29, 0x12161f, 0x030406, 0x283350],
                1.0,
                1.0,
            ),
        };
        let (gloom, haze, dust, flash, snow) =
            (signal("gloom"), signal("haze"), signal("dust"), signal("flash"), signal("snow"));
        let overcast = (gloom * 1.6).max(haze * 1.4).max(dust).min(1.0);
        let [zenith, horizon, clouds, sun, ambient] = [0, 1, 2, 3, 4].map(|part| {
            // The colour goes out of the sky well before the light does.
            let (clear, stormy) = (hex(clear[part]), hex(stormy[part]));
            let greyed = stormy * clear.element_sum() / stormy.element_sum();
            clear.lerp(greyed, overcast * 0.85).lerp(stormy, gloom)
        });
        let daylight = (ambient + sun * 0.5).element_sum() / 2.6;
        let air = horizon.lerp(hex(0xd6a566) * daylight.min(1.0), dust);
        let veil = (haze * 1.1).max(dust * 0.85).min(1.0);
        let lightning = hex(0xb4c0ff) * flash;
        let (sun, ambient) =
            (sun * (1.0 - overcast * 0.7), ambient.lerp(air, dust * 0.5) + sun * overcast * 0.3 + lightning * 0.22);
        Light {
            zenith: zenith.lerp(air, veil) + lightning * 0.1,
            horizon: air + lightning * 0.16,
            clouds: clouds.lerp(air, veil) + lightning * 0.34,
            sun,
            ambient,
            // Small things catch light from every side, and they are what the stage is there to show.
            on_effects: ((ambient + sun * 0.6) * 1.25 + 0.1).min(Vec3::ONE),
            fog_density: (0.0035 + 0.013 * gloom + 0.06 * haze * haze + 0.012 * haze + 0.02 * dust)
                * (FOG_DISTANCE / camera_distance).min(1.0),
            lamp: f32::max(lamp, gloom * 0.7),
            stars: stars * (1.0 - overcast),
            overcast,
            wetness: signal("wetness"),
            snow,
        }
    }
}
