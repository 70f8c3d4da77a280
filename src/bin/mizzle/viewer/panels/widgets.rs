//! Controls that several panels use.

use clap::ValueEnum;
use egui::{DragValue, Grid, Ui};

/// Points.
pub const NAME_WIDTH: f32 = 72.0;

/// Two columns: names, and their controls.
pub fn table(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    Grid::new(ui.next_auto_id()).num_columns(2).min_col_width(NAME_WIDTH).show(ui, rows);
}

pub fn row<R>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    ui.label(name);
    let result = ui.horizontal(control).inner;
    ui.end_row();
    result
}

/// Returns whether any was clicked.
pub fn choice<T: ValueEnum + Copy + PartialEq>(ui: &mut Ui, chosen: &mut T) -> bool {
    let named = T::value_variants().iter().filter_map(|&option| Some((option, option.to_possible_value()?)));
    named
        .fold(false, |clicked, (option, name)| clicked | ui.selectable_value(chosen, option, name.get_name()).clicked())
}

pub fn vector(ui: &mut Ui, parts: &mut [f32; 3]) -> bool {
    parts
        .iter_mut()
        .fold(false, |changed, part| changed | ui.add(DragValue::new(part).speed(0.05).max_decimals(2)).changed())
}
