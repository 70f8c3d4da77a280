//! How a game would draw the scene, what each effect costs, and the switches that hide emitters.

use egui::{Color32, RichText, Ui};

use super::widgets::{choice, row, table};
use crate::args::EvaluatorChoice;
use crate::renderer::HEAT;
use crate::scene::Drawing;
use crate::viewer::studio::{Part, Studio};
use crate::viewer::theme::heading;

pub fn show(ui: &mut Ui, studio: &mut Studio) {
    heading(ui, "As a game draws it");
    ways_of_drawing(ui, &mut studio.scene.drawing);
    heading(ui, "Cost");
    studio.monitor.graph(ui);
    let line = |stats: mizzle::EffectStats| {
        let text = format!("{} particles, {} draws, {} µs", stats.particles, stats.draw_calls, stats.time.as_micros());
        (stats.effect.to_owned(), text, stats.direct_primitives > 0)
    };
    for (effect, text, draws) in studio.scene.engine.stats().map(line).collect::<Vec<_>>() {
        ui.add_space(4.0);
        ui.strong(&effect);
        ui.label(text);
        let emitters = studio.scene.engine.effect_info(&effect).map(|info| info.emitters).unwrap_or_default();
        let direct = (draws || emitters.is_empty()).then_some(None);
        emitters
            .into_iter()
            .map(Some)
            .chain(direct)
            .for_each(|emitter| switches(ui, (effect.clone(), emitter), studio));
    }
}

fn ways_of_drawing(ui: &mut Ui, drawing: &mut Drawing) {
    table(ui, |ui| {
        row(ui, "with", |ui| {
            ui.selectable_value(&mut drawing.evaluator, EvaluatorChoice::Gpu, "the GPU")
                .on_hover_text("As the wgpu and OpenGL renderers draw it (V)");
            ui.selectable_value(&mut drawing.evaluator, EvaluatorChoice::Cpu, "triangles")
                .on_hover_text("As a game that takes plain triangles draws it (V)");
        });
        row(ui, "blending", |ui| choice(ui, &mut drawing.blending));
        row(ui, "bloom", |ui| {
            _ = ui.checkbox(&mut drawing.bloom, "").on_hover_text("Preview `glow` as a game with bloom shows it")
        });
        row(ui, "overdraw", |ui| {
            ui.checkbox(&mut drawing.overdraw, "").on_hover_text("Show how often each pixel is drawn over (O)");
        });
    });
    if drawing.overdraw {
        ui.horizontal(heat_legend);
    }
}

fn heat_legend(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (doublings, rgb) in HEAT.into_iter().enumerate() {
        let [_, r, g, b] = rgb.to_be_bytes();
        let ink = if doublings == 0 { Color32::WHITE } else { Color32::BLACK };
        ui.label(
            RichText::new(format!("  {}  ", 1 << doublings)).color(ink).background_color(Color32::from_rgb(r, g, b)),
        );
    }
    ui.label(" layers");
}

fn switches(ui: &mut Ui, part: Part, studio: &mut Studio) {
    ui.horizontal(|ui| {
        let is_solo = studio.solo.as_ref() == Some(&part);
        if ui.add(egui::Button::new("solo").small().selected(is_solo)).clicked() {
            studio.solo = (!is_solo).then(|| part.clone());
        }
        let mut shown = !studio.hidden.contains(&part);
        if ui.checkbox(&mut shown, part.1.as_deref().unwrap_or("draw")).changed() && !studio.hidden.remove(&part) {
            studio.hidden.insert(part);
        }
    });
}
