//! Prints, events, warnings and errors, as they come.

use std::collections::VecDeque;

use egui::{Color32, RichText, ScrollArea, Ui};
use mizzle::{Diagnostic, Event, Severity, Value};

use super::theme::ACCENT;
use crate::messages::say;
use crate::packs::brief;

const MOST_LINES: usize = 500;

#[derive(Default)]
pub struct Console(VecDeque<(Color32, String)>);

pub fn color_of(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => Color32::from_rgb(0xff, 0x7a, 0x70),
        Severity::Warning => Color32::from_rgb(0xf5, 0xc8, 0x5a),
        _ => Color32::from_gray(0xdc),
    }
}

impl Console {
    pub fn diagnostic(&mut self, diagnostic: Diagnostic) {
        self.tell(diagnostic.severity, brief(diagnostic).to_string());
    }

    pub fn note(&mut self, text: String) {
        self.tell(Severity::Print, text);
    }

    pub fn fail(&mut self, text: String) {
        self.tell(Severity::Error, text);
    }

    pub fn event(&mut self, event: &Event, time: f64) {
        let data = serde_json::to_string(&event.data).ok().filter(|_| event.data != Value::Nil).unwrap_or_default();
        self.add(ACCENT, &format!("{time:.2} s  {} sent {:?} {data}", event.effect, event.name));
    }

    /// In the terminal too.
    fn tell(&mut self, severity: Severity, text: String) {
        say(&text);
        self.add(color_of(severity), &text);
    }

    fn add(&mut self, color: Color32, text: &str) {
        self.0.extend(text.lines().map(|line| (color, line.to_owned())));
        self.0.drain(..self.0.len().saturating_sub(MOST_LINES));
    }

    pub fn show(&self, ui: &mut Ui, if_empty: &str) {
        ui.separator();
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if self.0.is_empty() {
            area.show(ui, |ui| ui.label(if_empty));
            return;
        }
        let height = ui.text_style_height(&egui::TextStyle::Monospace);
        area.stick_to_bottom(true).show_rows(ui, height, self.0.len(), |ui, rows| {
            for (color, line) in self.0.range(rows) {
                ui.add(egui::Label::new(RichText::new(line).monospace().color(*color)).truncate());
            }
        });
    }
}
