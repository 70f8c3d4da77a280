//! The controls of the clock and the zones.

use egui::{ComboBox, DragValue, Slider, SliderClamping, Ui};

use super::widgets::row;
use crate::args::{Hour, NamedHour};
use crate::scene::Scene;
use crate::viewer::studio::{Kind, Studio};

/// Seconds.
const FIRST_DAY_LENGTH: f64 = 120.0;
/// Metres.
const FIRST_RADIUS: f32 = 12.0;

/// Rows of a table.
pub fn clock(ui: &mut Ui, scene: &mut Scene) {
    row(ui, "hour", |ui| {
        for (named, name) in [(NamedHour::Day, "day"), (NamedHour::Dusk, "dusk"), (NamedHour::Night, "night")] {
            if ui.selectable_label(scene.sky.hour == Hour::Named(named), name).clicked() {
                scene.set_hour(Hour::Named(named));
            }
        }
    });
    let mut hour = scene.engine.hour();
    if row(ui, "clock", |ui| {
        ui.add(Slider::new(&mut hour, 0.0..=23.99).clamping(SliderClamping::Edits).max_decimals(2)).changed()
    }) {
        scene.set_hour(Hour::Number(hour));
    }
    let (mut runs, mut seconds) = (scene.sky.day_length.is_some(), scene.sky.day_length.unwrap_or(FIRST_DAY_LENGTH));
    let is_changed = row(ui, "day length", |ui| {
        let switched = ui.checkbox(&mut runs, "").on_hover_text("Set the clock running").changed();
        switched | ui.add_enabled(runs, DragValue::new(&mut seconds).range(5.0..=86_400.0).suffix(" s")).changed()
    });
    if is_changed {
        scene.sky.day_length = runs.then_some(seconds);
        scene.set_hour(Hour::Number(hour));
    }
}

/// Rows of a table.
pub fn zones(ui: &mut Ui, studio: &mut Studio) {
    row(ui, "add a zone", |ui| {
        let prompt = if studio.zone_to_place.is_some() { "click the ground" } else { "choose" };
        ComboBox::from_id_salt("zone").selected_text(prompt).show_ui(ui, |ui| {
            for entry in studio.library.entries.iter().filter(|entry| entry.kind != Kind::OneShot) {
                if ui.selectable_label(false, &entry.name).clicked() {
                    studio.zone_to_place = Some((entry.name.clone(), FIRST_RADIUS));
                }
            }
        });
    });
    let mut is_changed = false;
    studio.scene.sky.zones.retain_mut(|zone| {
        row(ui, &zone.weather.clone(), |ui| {
            let [x, _, z] = &mut zone.pos;
            for (number, name, least) in [(x, "x", -1e5), (z, "z", -1e5), (&mut zone.radius, "r", 1.0)] {
                is_changed |= ui.add(DragValue::new(number).range(least..=1e5).max_decimals(0).prefix(name)).changed();
            }
            let is_removed = ui.small_button("×").on_hover_text("Remove this zone").clicked();
            is_changed |= is_removed;
            !is_removed
        })
    });
    if is_changed {
        studio.scene.lay_zones();
    }
}
