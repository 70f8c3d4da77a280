//! Prints, events, warnings and errors, as they come.

use std::collections::VecDeque;

use egui::{Color32, RichText, ScrollArea, Ui};
use mizzle::{Diagnostic, Event, Severity, Value};

use super::theme::ACCENT;
use crate::messages::say;
use crate::packs::brief;

const MAX_LINES: usize = 500;

#[derive(Default)]
pub struct Console {
    lines: VecDeque<(Color32, String)>,
    had_errors: bool,
}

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

    /// Tells when the last error has gone, since its lines stay here.
    pub fn follow_errors(&mut self, has_errors: bool) {
        if self.had_errors && !has_errors {
            self.note("no errors are left".into());
        }
        self.had_errors = has_errors;
    }

    pub fn event(&mut self, event: &Event, time: f64) {
        let data = match &event.data {
            Value::Nil => String::new(),
            data => serde_json::to_string(&rounded(data)).unwrap_or_default(),
        };
        self.add(ACCENT, &format!("{time:.2} s  {} sent {:?} {data}", event.effect, event.name));
    }

    /// In the terminal too.
    fn tell(&mut self, severity: Severity, text: String) {
        say(&text);
        self.add(color_of(severity), &text);
    }

    fn add(&mut self, color: Color32, text: &str) {
        self.lines.extend(text.lines().map(|line| (color, line.to_owned())));
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    pub fn show(&self, ui: &mut Ui, if_empty: &str) {
        ui.separator();
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if self.lines.is_empty() {
            // Sharing the lines' area would stop that from following its end.
            area.id_salt("help").show(ui, |ui| ui.label(if_empty));
            return;
        }
        let height = ui.text_style_height(&egui::TextStyle::Monospace);
        area.stick_to_bottom(true).show_rows(ui, height, self.lines.len(), |ui, rows| {
            for (color, line) in self.lines.range(rows) {
                ui.add(egui::Label::new(RichText::new(line).monospace().color(*color)).truncate());
            }
        });
    }
}

/// To thousandths, so that it fits on a line.
fn rounded(value: &Value) -> Value {
    let round = |number: f64| (number * 1000.0).round() / 1000.0;
    match value {
        Value::Number(number) => Value::Number(round(*number)),
        Value::Vector(parts) => Value::Vector(parts.map(|part| round(part.into()) as f32)),
        Value::List(items) => Value::List(items.iter().map(rounded).collect()),
        Value::Table(fields) => Value::Table(fields.iter().map(|(key, field)| (key.clone(), rounded(field))).collect()),
        other => other.clone(),
    }
}
