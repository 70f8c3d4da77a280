//! The panels' colours and headings.

use egui::{Color32, RichText, Ui};

pub const ACCENT: Color32 = Color32::from_rgb(0x7c, 0xc4, 0xf0);
pub const WARM: Color32 = Color32::from_rgb(0xff, 0xa8, 0x40);
pub const BACKGROUND: Color32 = Color32::from_rgb(0x11, 0x15, 0x1c);

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xc8);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(0xdc);
        style.visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(0x2a, 0x32, 0x3e);
        style.visuals.widgets.inactive.bg_fill = Color32::from_rgb(0x33, 0x3d, 0x4b);
        style.visuals.selection.bg_fill = Color32::from_rgb(0x25, 0x5a, 0x80);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.visuals.slider_trailing_fill = true;
        style.spacing.slider_width = 96.0;
    });
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).color(ACCENT).strong());
}
