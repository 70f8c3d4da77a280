//! Pausing, stepping and scrubbing.

use egui::{Button, DragValue, Slider, Ui};

use crate::viewer::input::STEP;
use crate::viewer::studio::Studio;
use crate::viewer::theme::WARM;

/// Seconds of an endless effect that the slider grows by.
const STRETCH: f64 = 20.0;

/// Points. In a narrower panel the scrubber has a row of its own.
const ONE_ROW: f32 = 520.0;

pub fn show(ui: &mut Ui, studio: &mut Studio) {
    let is_wide = ui.available_width() >= ONE_ROW;
    ui.horizontal_wrapped(|ui| {
        transport(ui, studio);
        if is_wide {
            clock(ui, studio);
        }
    });
    if !is_wide {
        ui.horizontal(|ui| clock(ui, studio));
    }
}

fn transport(ui: &mut Ui, studio: &mut Studio) {
    if ui.button("⏮").on_hover_text("Restart (R)").clicked() {
        studio.restart();
    }
    if ui.button("⏪").on_hover_text("Step back (,)").clicked() {
        studio.step(-STEP);
    }
    let play = Button::new(if studio.paused { "▶" } else { "⏸" }).min_size([26.0, 0.0].into());
    studio.paused ^= ui.add(play).on_hover_text("Pause or play (Space)").clicked();
    if ui.button("⏩").on_hover_text("Step forward (.)").clicked() {
        studio.step(STEP);
    }
    ui.add(DragValue::new(&mut studio.speed).range(0.02..=4.0).speed(0.01).prefix("× "))
        .on_hover_text("Speed: drag for slow motion");
    ui.checkbox(&mut studio.looping, "Loop").on_hover_text("Start a one-shot again when it ends");
}

fn clock(ui: &mut Ui, studio: &mut Studio) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if ui
            .add(Button::new("GIF").selected(studio.capture.is_recording()))
            .on_hover_text("Save the next three seconds (G)")
            .clicked()
        {
            studio.record();
        }
        if ui.button("PNG").on_hover_text("Save a screenshot (P)").clicked() {
            studio.capture.screenshot();
        }
        ui.monospace(format!("{:7.2} s", studio.scene.time()));
        scrubber(ui, studio);
    });
}

fn scrubber(ui: &mut Ui, studio: &mut Studio) {
    let mut time = studio.scene.time();
    // The scale must hold still under the pointer.
    let id = ui.scope_id().with("length");
    let held = ui.data(|data| data.get_temp::<f64>(id)).filter(|_| ui.input(|input| input.pointer.any_down()));
    let own = studio.args.until.or(studio.ended).or(studio.scene.one_shot_duration());
    let length = held.unwrap_or(own.map_or(((time / STRETCH).floor() + 1.0) * STRETCH, |own| own.max(time).max(STEP)));
    ui.data_mut(|data| data.insert_temp(id, length));

    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    let slider =
        Slider::new(&mut time, 0.0..=length).show_value(false).smart_aim(false).clamping(egui::SliderClamping::Edits);
    let slider = ui.add(slider);
    // The knob stops short of each end by its own radius.
    let rail = slider.rect.x_range().shrink(slider.rect.height() / 2.5);
    for share in studio.cues.times().map(|time| time / length).filter(|share| (0.0..=1.0).contains(share)) {
        ui.painter().circle_filled(egui::pos2(egui::lerp(rail, share as f32), slider.rect.bottom()), 2.5, WARM);
    }
    if slider.changed() {
        studio.paused = true;
        studio.seek(time);
        // The clock beside it has been drawn already.
        ui.ctx().request_repaint();
    }
}
