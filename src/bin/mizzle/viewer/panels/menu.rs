//! The list of things to play, and its search.

use egui::{ScrollArea, Ui};

use crate::viewer::studio::Kind;
use crate::viewer::studio::Studio;
use crate::viewer::theme::heading;

pub fn show(ui: &mut Ui, studio: &mut Studio) {
    let search = ui.add(egui::TextEdit::singleline(&mut studio.search).hint_text("Search"));
    ui.horizontal(|ui| {
        ui.label("Fade");
        ui.add(egui::DragValue::new(&mut studio.fade).range(0.0..=60.0).speed(0.05).suffix(" s"));
    });
    let wanted = studio.search.trim().to_lowercase();
    let mut found: Vec<_> = studio.library.entries.iter().collect();
    found.retain(|entry| format!("{} {}", entry.name, entry.about).to_lowercase().contains(&wanted));
    let mut chosen = None;
    if search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        chosen = found.iter().copied().min_by_key(|entry| (entry.name != wanted, !entry.name.contains(&wanted)));
    }
    found.sort_by_key(|entry| entry.kind);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
            for group in found.chunk_by(|a, b| a.kind == b.kind) {
                heading(ui, title(group[0].kind));
                for &entry in group {
                    let line = ui.selectable_label(entry.name == studio.scene.subject, &entry.name);
                    if line.on_hover_text(&entry.about).clicked() {
                        chosen = Some(entry);
                    }
                }
            }
        });
    });
    if let Some(name) = chosen.map(|entry| entry.name.clone()) {
        studio.choose(&name);
    }
}

fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::Weather => "Weathers",
        Kind::Endless => "Effects",
        Kind::OneShot => "One-shots",
    }
}
