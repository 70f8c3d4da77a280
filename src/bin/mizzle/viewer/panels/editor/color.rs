//! A colour's picker, and its code for typing or pasting.

use egui::color_picker::{Alpha, color_picker_color32};
use egui::ecolor::HexColor;
use egui::{Color32, TextEdit, Ui};

use crate::viewer::theme::WARM;

/// Points.
const PICKER_WIDTH: f32 = 170.0;
const CODE_WIDTH: f32 = 72.0;

/// Returns the colour if it was changed.
pub fn picker(ui: &mut Ui, [r, g, b]: [u8; 3]) -> Option<[u8; 3]> {
    let mut color = Color32::from_rgb(r, g, b);
    ui.spacing_mut().slider_width = PICKER_WIDTH;
    color_picker_color32(ui, &mut color, Alpha::Opaque).then(|| [color.r(), color.g(), color.b()])
}

/// Returns a colour when Enter is pressed on its code.
pub fn code(ui: &mut Ui, [r, g, b]: [u8; 3]) -> Option<[u8; 3]> {
    let id = ui.scope_id().with("code");
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| format!("#{r:02x}{g:02x}{b:02x}"));
    let field = ui.add(TextEdit::singleline(&mut typed).code_editor().lock_focus(false).desired_width(CODE_WIDTH));
    let color = parse(&typed);
    if color.is_none() {
        ui.colored_label(WARM, "Type #rrggbb or #rgb");
    }
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if is_entered { color } else { None }
}

/// Paint programs copy it with or without the `#`.
fn parse(code: &str) -> Option<[u8; 3]> {
    let color = HexColor::from_str_without_hash(code.trim().trim_start_matches('#')).ok()?.color();
    color.is_opaque().then(|| [color.r(), color.g(), color.b()])
}
