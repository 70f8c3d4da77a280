//! The project settings under `mizzle/`.

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

const QUALITY: &str = "mizzle/rendering/quality";
const LIGHTS: &str = "mizzle/rendering/max_lights";
const PIXELS_PER_METRE: &str = "mizzle/rendering/pixels_per_meter_2d";
const FLASH_SCALE: &str = "mizzle/accessibility/flash_scale";
const BUS: &str = "mizzle/audio/bus";

pub fn declare() {
    let mut settings = ProjectSettings::singleton();
    for (name, default, range) in [
        (QUALITY, 1.0.to_variant(), "0,1,0.01"),
        (LIGHTS, 8.to_variant(), "0,64,1"),
        (PIXELS_PER_METRE, 32.0.to_variant(), "1,512,1,or_greater"),
        (FLASH_SCALE, 1.0.to_variant(), "0,1,0.01"),
        (BUS, "Master".to_variant(), ""),
    ] {
        if !settings.has_setting(name) {
            settings.set_setting(name, &default);
        }
        settings.set_initial_value(name, &default);
        settings.set_as_basic(name, true);
        let mut info = VarDictionary::new();
        info.set("name", name);
        info.set("type", default.get_type().ord());
        info.set("hint", i32::from(!range.is_empty()));
        info.set("hint_string", range);
        settings.add_property_info(&info);
    }
}

fn number(name: &str, default: f32) -> f32 {
    let value = ProjectSettings::singleton().get_setting_with_override(name);
    value.try_to_relaxed().ok().filter(|number: &f32| number.is_finite()).unwrap_or(default)
}

/// They are read in every frame, so that a game's options menu can set them.
pub struct Settings {
    pub quality: f32,
    pub flash_scale: f32,
    pub lights: usize,
}

impl Settings {
    pub fn read() -> Settings {
        let lights = number(LIGHTS, 8.0).clamp(0.0, 64.0) as usize;
        Settings { quality: number(QUALITY, 1.0), flash_scale: number(FLASH_SCALE, 1.0), lights }
    }
}

pub fn pixels_per_metre() -> f32 {
    number(PIXELS_PER_METRE, 32.0).clamp(0.01, 1e5)
}

pub fn bus() -> StringName {
    StringName::from(&ProjectSettings::singleton().get_setting_with_override(BUS).stringify())
}

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}
