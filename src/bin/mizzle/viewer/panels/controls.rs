//! A control for every param, made from its declaration, and those of the scene.

use egui::{ComboBox, DragValue, Label, Slider, TextEdit, Ui};
use glam::Vec3;
use mizzle::{Param, ParamKind, Value};

use super::widgets::{NAME_WIDTH, choice, row, table, vector};
use super::world;
use crate::viewer::input;
use crate::viewer::studio::Studio;
use crate::viewer::theme::heading;

pub fn show(ui: &mut Ui, studio: &mut Studio) {
    ui.heading(&studio.scene.subject);
    if let Some(entry) = studio.library.find(&studio.scene.subject) {
        ui.label(&entry.about);
    }
    as_weather(ui, studio);
    scene(ui, studio);
    for (effect, params) in studio.scene.params() {
        if params.is_empty() {
            continue;
        }
        heading(ui, &effect);
        table(ui, |ui| {
            for (param, mut value) in params {
                ui.scope(|ui| {
                    ui.set_width(NAME_WIDTH);
                    ui.add(Label::new(&param.name).wrap()).on_hover_text(if param.about.is_empty() {
                        &param.name
                    } else {
                        &param.about
                    });
                });
                if edit(ui, &param, &mut value) {
                    studio.scene.tuning.params.entry(effect.clone()).or_default().insert(param.name, value);
                    studio.retune(false);
                }
                ui.end_row();
            }
        });
    }
}

fn as_weather(ui: &mut Ui, studio: &mut Studio) {
    ui.horizontal(|ui| {
        let usual = studio.name_to_save();
        let name = ui.add(TextEdit::singleline(&mut studio.weather_name).hint_text(usual).desired_width(136.0));
        let is_entered = name.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let save =
            ui.button("Save weather").on_hover_text("Write these values into pack.toml, under this name (Ctrl+S)");
        if save.clicked() || is_entered {
            studio.save_weather();
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Reset").on_hover_text("Go back to the values in the files").clicked() {
            studio.scene.tuning.reset();
            studio.retune(studio.paused);
        }
        if ui.button("Copy as weather").on_hover_text("Copy these values, to paste into pack.toml").clicked()
            && let Ok(text) = studio.weather_as_text()
        {
            ui.ctx().copy_text(text.clone());
            studio.console.note(format!("copied:\n{text}"));
        }
    });
}

fn scene(ui: &mut Ui, studio: &mut Studio) {
    heading(ui, "Scene");
    table(ui, |ui| {
        let scene = &mut studio.scene;
        let intensity = &mut scene.tuning.intensity;
        let mut changed = row(ui, "intensity", |ui| {
            ui.add(Slider::new(intensity, 0.0..=4.0).clamping(egui::SliderClamping::Never)).changed()
        });
        let mut wind = scene.mean_wind().into();
        if row(ui, "wind", |ui| vector(ui, &mut wind)) {
            (scene.tuning.wind, changed) = (Some(Vec3::from(wind)), true);
        }
        let reseeded = row(ui, "seed", |ui| ui.add(DragValue::new(&mut scene.tuning.seed).speed(0.1)).changed());
        world::clock(ui, scene);
        if row(ui, "atmosphere", |ui| ui.checkbox(&mut scene.wants_atmosphere, "").changed()) {
            scene.tend_atmosphere();
        }
        let mut viewpoint = scene.camera.viewpoint;
        if row(ui, "camera", |ui| choice(ui, &mut viewpoint)) {
            input::set_viewpoint(viewpoint, scene);
        }
        let mut motion = scene.motion;
        if row(ui, "motion", |ui| choice(ui, &mut motion)) {
            studio.set_motion(motion);
        }
        row(ui, "on click", |ui| {
            ComboBox::from_id_salt("on click")
                .selected_text(studio.click_effect.as_deref().unwrap_or("nothing"))
                .show_ui(ui, |ui| {
                    for name in studio.library.one_shots() {
                        ui.selectable_value(&mut studio.click_effect, Some(name.into()), name);
                    }
                });
        });
        world::zones(ui, studio);
        if changed || reseeded {
            studio.retune(reseeded || studio.paused);
        }
    });
}

/// Returns whether it was changed.
fn edit(ui: &mut Ui, param: &Param, value: &mut Value) -> bool {
    match (&param.kind, value) {
        (&ParamKind::Number { min, max }, Value::Number(number)) if min.is_finite() && max.is_finite() => {
            let slider = Slider::new(number, min..=max).clamping(egui::SliderClamping::Edits);
            ui.add(slider.logarithmic(min > 0.0 && max / min >= 30.0)).changed()
        }
        (&ParamKind::Number { min, max }, Value::Number(number)) => {
            let speed = param.default.as_number().unwrap_or(1.0).abs().max(0.1) / 100.0;
            ui.add(DragValue::new(number).range(min..=max).speed(speed)).changed()
        }
        (ParamKind::Color, Value::Vector(color)) => {
            let mut bytes = color.map(|part| (part * 255.0).round() as u8);
            let changed = ui.color_edit_button_srgb(&mut bytes).changed();
            *color = bytes.map(|byte| f32::from(byte) / 255.0);
            changed
        }
        (_, Value::Vector(parts)) => ui.horizontal(|ui| vector(ui, parts)).inner,
        (_, Value::Bool(on)) => ui.checkbox(on, "").changed(),
        (ParamKind::Choice(choices), Value::Text(chosen)) => {
            let before = chosen.clone();
            ComboBox::from_id_salt(&param.name).selected_text(&before).show_ui(ui, |ui| {
                choices.iter().for_each(|option| _ = ui.selectable_value(chosen, option.clone(), option));
            });
            *chosen != before
        }
        _ => false,
    }
}
