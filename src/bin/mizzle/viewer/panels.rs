//! Where each panel goes, and the list of things to play.

use egui::{Color32, Frame, Panel, Rect, RichText, ScrollArea, Sense, Ui};
use mizzle::Severity;

use super::studio::Studio;
use super::theme::{BACKGROUND, heading};
use super::{console, controls, costs, input, timeline};

const MOST_PROBLEMS: usize = 3;

/// Returns the area that is left for the scene.
pub fn show(ui: &mut Ui, studio: &mut Studio) -> Rect {
    input::keys(ui.ctx(), studio);
    if studio.panels_shown {
        let frame = Frame::new().fill(BACKGROUND).inner_margin(8);
        Panel::left("library").frame(frame).resizable(false).exact_size(150.0).show(ui, |ui| library(ui, studio));
        Panel::right("controls").frame(frame).resizable(false).exact_size(262.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                controls::show(ui, studio);
                costs::show(ui, studio);
            });
        });
        Panel::bottom("timeline").frame(frame).resizable(false).exact_size(112.0).show(ui, |ui| {
            timeline::show(ui, studio);
            studio.console.show(ui, input::HELP);
        });
    }
    let area = ui.available_rect_before_wrap();
    egui::CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
        input::mouse(&ui.interact(ui.max_rect(), ui.scope_id().with("scene"), Sense::CLICK | Sense::DRAG), studio);
        problems(ui, studio);
    });
    // Otherwise Space and the arrows would go on working the last control that was clicked.
    if let Some(focused) = ui.memory(|memory| memory.focused()).filter(|_| !ui.ctx().text_edit_focused()) {
        ui.memory_mut(|memory| memory.surrender_focus(focused));
    }
    area
}

fn library(ui: &mut Ui, studio: &mut Studio) {
    let search = ui.add(egui::TextEdit::singleline(&mut studio.search).hint_text("Search"));
    ui.horizontal(|ui| {
        ui.label("Fade");
        ui.add(egui::DragValue::new(&mut studio.fade).range(0.0..=60.0).speed(0.05).suffix(" s"));
    });
    let wanted = studio.search.trim().to_lowercase();
    let mut found: Vec<_> = studio
        .entries
        .iter()
        .filter(|entry| format!("{} {}", entry.name, entry.about).to_lowercase().contains(&wanted))
        .collect();
    let mut chosen = None;
    if search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        chosen = found
            .iter()
            .min_by_key(|entry| (entry.name != wanted, !entry.name.contains(&wanted)))
            .map(|entry| entry.name.clone());
    }
    found.sort_by_key(|entry| (!entry.is_weather, entry.is_one_shot));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
            for group in found.chunk_by(|a, b| (a.is_weather, a.is_one_shot) == (b.is_weather, b.is_one_shot)) {
                heading(
                    ui,
                    if group[0].is_weather {
                        "Weathers"
                    } else if group[0].is_one_shot {
                        "One-shots"
                    } else {
                        "Effects"
                    },
                );
                for entry in group {
                    if ui
                        .selectable_label(entry.name == studio.scene.subject, &entry.name)
                        .on_hover_text(&entry.about)
                        .clicked()
                    {
                        chosen = Some(entry.name.clone());
                    }
                }
            }
        });
    });
    if let Some(name) = chosen {
        studio.choose(&name);
    }
}

/// What still stands, over the scene, whether or not the panels are shown.
fn problems(ui: &mut Ui, studio: &Studio) {
    let mut standing: Vec<_> = Vec::new();
    for problem in studio.scene.engine.problems() {
        if !standing.contains(&problem) {
            standing.push(problem);
        }
    }
    let subject = format!("/{}.lua", studio.scene.subject);
    standing.sort_by_key(|problem| (!problem.file.ends_with(&subject), problem.severity != Severity::Error));
    for problem in standing.into_iter().take(MOST_PROBLEMS) {
        let color = console::color_of(problem.severity);
        Frame::new().fill(BACKGROUND).stroke((1.0, color)).corner_radius(4).inner_margin(8).outer_margin(6).show(
            ui,
            |ui| {
                let line = problem.line.map_or(String::new(), |line| format!(":{line}"));
                ui.label(RichText::new(format!("{}{line}: {}", problem.file, problem.message)).color(color).strong());
                if let Some(excerpt) = &problem.excerpt {
                    ui.label(RichText::new(excerpt).monospace().color(Color32::WHITE));
                }
                if let Some(hint) = &problem.hint {
                    ui.label(hint);
                }
            },
        );
    }
}
