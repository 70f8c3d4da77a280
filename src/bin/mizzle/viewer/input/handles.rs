//! The origin and the target, as rings to drag about the scene.

use egui::{Align2, Color32, CursorIcon, FontId, Rect, Response, Sense, Ui, vec2};
use glam::Vec3;

use super::pointing::{ground_under, point_of};
use crate::args::Motion;
use crate::scene::Scene;
use crate::viewer::studio::Kind;
use crate::viewer::studio::Studio;
use crate::viewer::theme::WARM;

const ORIGIN: Color32 = Color32::from_rgb(0x60, 0xf0, 0xd0);
/// Points.
const RADIUS: f32 = 8.0;
const GRIP: f32 = 26.0;

pub fn show(ui: &mut Ui, area: &Response, studio: &mut Studio) {
    let scene = &mut studio.scene;
    let (origin, target) = (scene.origin, scene.origin + scene.aim);
    // Weather has no use for a target, and a sword's point is its own.
    let is_aimed = !studio.library.is(&scene.subject, Kind::Weather) && scene.motion != Motion::Swing;
    let new_target = if is_aimed { handle(ui, area, "target", WARM, target, scene) } else { None };
    let new_origin = handle(ui, area, "origin", ORIGIN, origin, scene);
    if new_origin.is_some() || new_target.is_some() {
        scene.place(new_origin.unwrap_or(origin), new_target.unwrap_or(target));
        studio.show_change();
    }
}

/// Returns where it has been dragged to.
fn handle(ui: &mut Ui, area: &Response, name: &str, color: Color32, place: Vec3, scene: &Scene) -> Option<Vec3> {
    let foot = scene.floor_at(place);
    let seen_at = point_of(place, area, scene);
    // Out of sight it waits at the edge, where it can still be taken.
    let centre = area.rect.shrink(GRIP).clamp(seen_at.unwrap_or(area.rect.center_bottom()));
    let grip = ui.interact(Rect::from_center_size(centre, vec2(GRIP, GRIP)), area.id.with(name), Sense::DRAG);
    let grip = grip.on_hover_cursor(CursorIcon::Grab);

    let painter = ui.painter_at(area.rect);
    if let Some(foot) = point_of(foot, area, scene).filter(|_| seen_at == Some(centre)) {
        painter.line_segment([centre, foot], (1.5, color));
    }
    if let Some(way) = seen_at.filter(|at| *at != centre).map(|at| (at - centre).normalized()) {
        painter.arrow(centre + way * RADIUS, way * (GRIP - RADIUS - 2.0), (2.0, color));
    }
    let is_active = grip.hovered() || grip.dragged();
    painter.circle_stroke(centre, RADIUS, (5.0, Color32::from_black_alpha(110)));
    painter.circle(centre, RADIUS, color.gamma_multiply(if is_active { 0.6 } else { 0.0 }), (3.0, color));
    // As `--origin` and `--target` take it.
    let label = if is_active { format!("{name} {:.1},{:.1},{:.1}", place.x, place.y, place.z) } else { name.into() };
    for (offset, ink) in [(1.0, Color32::BLACK), (0.0, Color32::WHITE)] {
        let top = centre + vec2(offset, RADIUS + 3.0 + offset);
        painter.text(top, Align2::CENTER_TOP, &label, FontId::proportional(12.0), ink);
    }

    let moved = grip.drag_delta();
    if moved == egui::Vec2::ZERO {
        return None;
    }
    if ui.input(|input| input.modifiers.shift) {
        let points_a_metre = seen_at?.distance(point_of(place + Vec3::Y, area, scene)?).max(RADIUS);
        return Some(place.with_y((place.y - moved.y / points_a_metre).max(foot.y)));
    }
    ground_under(grip.interact_pointer_pos()?, place.y - foot.y, area, scene)
}
