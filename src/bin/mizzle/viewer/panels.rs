//! Where each panel goes.

mod controls;
mod costs;
mod editor;
mod menu;
mod timeline;
mod widgets;
mod world;

use egui::{Color32, Frame, Panel, Rect, RichText, ScrollArea, Sense, Ui};
use mizzle::Severity;

use super::studio::Studio;
use super::theme::BACKGROUND;
use super::{console, input};

const MAX_PROBLEMS: usize = 3;
/// Points.
const CONTROLS_WIDTH: f32 = 262.0;

/// Returns the area that is left for the scene.
pub fn show(ui: &mut Ui, studio: &mut Studio) -> Rect {
    input::keys(ui.ctx(), studio);
    if studio.panels_shown {
        let frame = Frame::new().fill(BACKGROUND).inner_margin(8);
        Panel::left("library").frame(frame).resizable(false).exact_size(150.0).show(ui, |ui| menu::show(ui, studio));
        let width = if studio.script.is_shown {
            (ui.available_width() * 0.46).clamp(CONTROLS_WIDTH, 700.0)
        } else {
            CONTROLS_WIDTH
        };
        Panel::right("workbench").frame(frame).resizable(false).exact_size(width).show(ui, |ui| workbench(ui, studio));
        Panel::bottom("timeline").frame(frame).resizable(false).exact_size(112.0).show(ui, |ui| {
            timeline::show(ui, studio);
            studio.console.show(ui, input::HELP);
        });
    }
    let area = ui.available_rect_before_wrap();
    egui::CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
        let scene = ui.interact(area, ui.scope_id().with("scene"), Sense::CLICK | Sense::DRAG);
        input::mouse(&scene, studio);
        if studio.panels_shown {
            input::handles::show(ui, &scene, studio);
        }
        problems(ui, studio);
    });
    editor::settle(ui.ctx(), studio);
    // Otherwise Space and the arrows would go on working the last control that was clicked.
    if let Some(focused) = ui.memory(|memory| memory.focused()).filter(|_| !ui.ctx().text_edit_focused()) {
        ui.memory_mut(|memory| memory.surrender_focus(focused));
    }
    area
}

fn workbench(ui: &mut Ui, studio: &mut Studio) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut studio.script.is_shown, false, "Controls");
        ui.selectable_value(&mut studio.script.is_shown, true, "Script").on_hover_text("Drag any number in it (E)");
    });
    ui.separator();
    if studio.script.is_shown {
        return editor::show(ui, studio);
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        controls::show(ui, studio);
        costs::show(ui, studio);
    });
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
    for problem in standing.into_iter().take(MAX_PROBLEMS) {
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
