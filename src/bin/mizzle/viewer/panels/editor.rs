//! The script, whose numbers, colours and curves can be changed. All else is for a text editor.

mod color;
mod curve;
mod listing;

use egui::{Button, ComboBox, Label, Panel, RichText, ScrollArea, Ui};

use crate::messages::shown_from_here;
use crate::viewer::console::color_of;
use crate::viewer::studio::Studio;
use crate::viewer::studio::script::{Edit, OpenFile};
use crate::viewer::theme::WARM;

const HELP: &str = "Drag a number: with Shift finely, with Ctrl in whole steps. Click a colour or a curve.";
/// The most that a picker or a graph hides of the script, in points.
const SELECTED_HEIGHT: f32 = 290.0;
/// Of Undo and Redo.
const BUTTONS_WIDTH: f32 = 110.0;

pub fn show(ui: &mut Ui, studio: &mut Studio) {
    studio.script.refresh(&studio.scene);
    ui.horizontal_wrapped(|ui| toolbar(ui, studio));
    let Some(open) = &mut studio.script.open else {
        ui.label("This has no script.");
        return;
    };
    ui.add(Label::new(RichText::new(HELP).weak()).truncate());

    let mut edits = None;
    if let Some(token) = open.selected {
        let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6));
        Panel::bottom("selected").frame(frame).resizable(false).show(ui, |ui| edits = selected(ui, open, token));
    }
    let area = ScrollArea::vertical().id_salt(&open.path).auto_shrink(false);
    let problems = studio.scene.engine.problems().filter(|problem| problem.file == open.path);
    let marks: Vec<_> = problems.filter_map(|problem| Some((problem.line?, color_of(problem.severity)))).collect();
    if let Some(edits) = area.show(ui, |ui| listing::show(ui, open, &marks)).inner.or(edits) {
        studio.try_edits(&edits);
    }
}

/// A draft is saved when the button is let go, unless Escape comes first.
pub fn settle(context: &egui::Context, studio: &mut Studio) {
    if context.input(|input| input.key_pressed(egui::Key::Escape)) {
        studio.settle_draft(false);
    } else if !context.input(|input| input.pointer.any_down()) {
        studio.settle_draft(true);
    }
}

fn toolbar(ui: &mut Ui, studio: &mut Studio) {
    if let Some(path) = studio.script.open.as_ref().map(|open| open.path.clone()) {
        let mut chosen = path.clone();
        let width = (ui.available_width() - BUTTONS_WIDTH).min(200.0);
        let name = |path: &str| path.trim_start_matches("effects/").to_owned();
        ComboBox::from_id_salt("file").width(width).truncate().selected_text(name(&path)).show_ui(ui, |ui| {
            for path in &studio.script.paths {
                ui.selectable_value(&mut chosen, path.clone(), name(path));
            }
        });
        if chosen != path {
            studio.script.open(chosen, &studio.scene);
        }
    }
    if ui.add_enabled(studio.history.can_undo(), Button::new("Undo")).on_hover_text("Ctrl+Z").clicked() {
        studio.undo();
    }
    if ui.add_enabled(studio.history.can_redo(), Button::new("Redo")).on_hover_text("Ctrl+Shift+Z").clicked() {
        studio.redo();
    }
    if let Some(open) = studio.script.open.as_ref().filter(|open| open.home.is_none())
        && let Ok(own) = studio.scene.folders.own()
    {
        let copy = shown_from_here(&own.file(&open.path));
        let note = Label::new(RichText::new("A change saves a copy").color(WARM)).truncate();
        ui.add(note).on_hover_text(format!("This is bundled or zipped, so your version will be {copy}"));
    }
}

/// A colour's picker, or a curve's graph.
fn selected(ui: &mut Ui, open: &mut OpenFile, token: usize) -> Option<Vec<Edit>> {
    let is_escaped = open.draft.is_none() && ui.input(|input| input.key_pressed(egui::Key::Escape));
    let color = open.shown().color(token);
    let mut typed = None;
    ui.horizontal(|ui| {
        if ui.button("Close").clicked() || is_escaped {
            open.selected = None;
        }
        typed = color.and_then(|color| color::code(ui, color));
    });
    let Some(color) = color else { return curve::show(ui, open, token) };
    let chosen = color::picker(ui, color).or(typed)?;
    Some(open.saved.recolored(token, chosen))
}

/// How far the pointer has come since the button went down.
fn dragged_by(ui: &Ui) -> Option<egui::Vec2> {
    ui.input(|input| Some(input.pointer.interact_pos()? - input.pointer.press_origin()?))
}
