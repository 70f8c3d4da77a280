//! A curve's graph, whose points can be dragged. One of colours is a gradient.

use egui::emath::RectTransform;
use egui::{Align2, Color32, CursorIcon, FontId, Mesh, Pos2, Rect, Sense, Ui, pos2, vec2};

use super::dragged_by;
use crate::viewer::studio::script::{Edit, Key, OpenFile, Text, round_step};
use crate::viewer::theme::{ACCENT, WARM};

/// Points.
const HEIGHT: f32 = 150.0;
const BORDER: egui::Vec2 = vec2(14.0, 18.0);
const RADIUS: f32 = 6.0;
/// Across the graph, at least.
const STEPS: f32 = 50.0;

pub fn show(ui: &mut Ui, open: &mut OpenFile, token: usize) -> Option<Vec<Edit>> {
    let (saved, keys) = (open.saved.curve(token), open.shown().curve(token));
    if keys.is_empty() || keys.len() != saved.len() {
        return None;
    }
    let (area, painter) = ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let plot = area.rect.shrink2(BORDER);
    // It is scaled to what is saved, so that it holds still under a drag.
    let bounds = bounds_of(&saved);
    let to_screen = RectTransform::from_to(bounds, Rect::from_min_max(plot.left_bottom(), plot.right_top()));
    let point = |key: &Key| {
        plot.clamp(to_screen * pos2(key.time as f32, key.number.map_or(bounds.center().y, |value| value as f32)))
    };
    let points: Vec<Pos2> = keys.iter().map(point).collect();

    painter.rect_filled(area.rect, 4, Color32::from_black_alpha(140));
    draw_line(&painter, plot, &keys, &points);
    let mut edits = None;
    for (number, (key, &point)) in keys.iter().zip(&points).enumerate() {
        let grip = Rect::from_center_size(point, egui::Vec2::splat(RADIUS * 3.0));
        let grip =
            ui.interact(grip, area.id.with(number), Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        painter.circle_filled(point, RADIUS + 3.0, Color32::BLACK);
        painter.circle(point, RADIUS, color_of(key).unwrap_or(WARM), (1.5, Color32::WHITE));
        if let Some(value) = key.number {
            let align = if point.x > plot.center().x { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM };
            painter.text(point - vec2(0.0, RADIUS + 1.0), align, value, FontId::monospace(11.0), Color32::LIGHT_GRAY);
        }
        if grip.hovered() || grip.dragged() {
            let value = key.number.map_or(String::new(), |value| format!(", {value}"));
            let corner = area.rect.left_top() + vec2(6.0, 3.0);
            painter.text(corner, Align2::LEFT_TOP, format!("{}{value}", key.time), FontId::monospace(11.0), WARM);
        }
        if grip.clicked() && key.color.is_some() {
            open.selected = Some(key.value_token);
        }
        if grip.dragged() {
            edits = dragged_by(ui).map(|by| moved(&open.saved, &saved, number, by / to_screen.scale(), bounds.size()));
        }
    }
    edits
}

/// Times from 0 to 1, and values from 0, and whatever else the keys reach.
fn bounds_of(keys: &[Key]) -> Rect {
    let mut bounds = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 0.0));
    for key in keys {
        bounds.extend_with(pos2(key.time as f32, key.number.unwrap_or(0.0) as f32));
    }
    bounds.max.y += if bounds.height() > 0.0 { bounds.height() * 0.2 } else { 1.0 };
    bounds
}

fn color_of(key: &Key) -> Option<Color32> {
    key.color.map(|[r, g, b]| Color32::from_rgb(r, g, b))
}

/// A curve is level before its first key and after its last.
fn draw_line(painter: &egui::Painter, plot: Rect, keys: &[Key], points: &[Pos2]) {
    let last = keys.len() - 1;
    let mut corners: Vec<(Pos2, &Key)> = points.iter().copied().zip(keys).collect();
    corners.insert(0, (pos2(plot.left(), points[0].y), &keys[0]));
    corners.push((pos2(plot.right(), points[last].y), &keys[last]));
    if keys.iter().all(|key| key.color.is_none()) {
        painter.rect_stroke(plot, 0, (1.0, Color32::from_gray(0x38)), egui::StrokeKind::Middle);
        painter.line(corners.iter().map(|(point, _)| *point).collect(), (2.0, ACCENT));
        return;
    }
    let mut gradient = Mesh::default();
    for (point, key) in corners {
        let first = gradient.vertices.len() as u32;
        for y in [plot.top(), plot.bottom()] {
            gradient.colored_vertex(pos2(point.x, y), color_of(key).unwrap_or(Color32::GRAY));
        }
        if first > 0 {
            gradient.add_triangle(first - 2, first - 1, first);
            gradient.add_triangle(first - 1, first, first + 1);
        }
    }
    painter.add(gradient);
}

/// A key stays between its neighbours.
fn moved(text: &Text, keys: &[Key], number: usize, by: egui::Vec2, span: egui::Vec2) -> Vec<Edit> {
    let key = &keys[number];
    let time_step = round_step((span.x / STEPS).into());
    let earliest = keys[..number].last().map_or(f64::MIN, |before| (before.time / time_step + 0.5).ceil() * time_step);
    let latest = keys.get(number + 1).map_or(f64::MAX, |after| (after.time / time_step - 0.5).floor() * time_step);
    let time = (key.time + f64::from(by.x)).clamp(earliest.min(key.time), latest.max(key.time));
    let new_time = text.moved(key.time_token, time, time_step);
    let value_step = round_step((span.y / STEPS).into());
    let new_value = key.number.and_then(|value| text.moved(key.value_token, value + f64::from(by.y), value_step));
    new_time.into_iter().chain(new_value).collect()
}
