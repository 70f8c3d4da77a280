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
    let is_new_subject = studio.library.is_described() && has_changed(ui, &studio.scene.subject);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
            for group in found.chunk_by(|a, b| a.kind == b.kind) {
                heading(ui, title(group[0].kind));
                for &entry in group {
                    let is_subject = entry.name == studio.scene.subject;
                    let line = ui.selectable_label(is_subject, &entry.name);
                    if is_subject && is_new_subject {
                        line.scroll_to_me(None);
                    }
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

/// Since this was last asked.
fn has_changed(ui: &Ui, subject: &str) -> bool {
    let id = ui.scope_id().with("subject");
    ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<String>(id), subject.into()) != subject)
}

fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::Weather => "Weathers",
        Kind::Endless => "Effects",
        Kind::OneShot => "One-shots",
    }
}
