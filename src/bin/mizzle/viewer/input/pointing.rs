//! Between the window's points and the scene's places.

use egui::{Pos2, Response};
use glam::{Vec2, Vec3};

use crate::scene::Scene;

/// How far the pointer reaches into the scene, and in what steps, in metres.
const REACH: f32 = 400.0;
const STRIDE: f32 = 0.25;
const FINE_STRIDE: f32 = 0.01;

/// What the pointer is on, if the floor that the figure is on were `lift` metres higher. `area` is the part of the window that shows the scene.
pub fn ground_under(pointer: Pos2, lift: f32, area: &Response, scene: &Scene) -> Option<Vec3> {
    let from_corner = (pointer - area.rect.min) * area.ctx.zoom_factor();
    let (start, direction) = scene.camera.ray(Vec2::new(from_corner.x, from_corner.y), view_size(area));
    let lifted = |point: Vec3| scene.floor_at(point.with_y(scene.origin.y - lift)) + Vec3::Y * lift;
    let is_above = |point: Vec3| point.y > lifted(point).y;
    let starts_above = is_above(start);
    let crossing = |from: Vec3, reach: f32, stride: f32| {
        let mut points = (0..=(reach / stride) as u32 + 1).map(|step| from + direction * step as f32 * stride);
        points.find(|&point| is_above(point) != starts_above)
    };
    crossing(crossing(start, REACH, STRIDE)? - direction * STRIDE, STRIDE, FINE_STRIDE).map(lifted)
}

/// `None` behind the camera.
pub fn point_of(place: Vec3, area: &Response, scene: &Scene) -> Option<Pos2> {
    let pixel = scene.camera.project(place, view_size(area))?;
    Some(area.rect.min + egui::vec2(pixel.x, pixel.y) / area.ctx.zoom_factor())
}

/// In logical pixels. The scene itself learns of a new size only after the panels are laid out.
fn view_size(area: &Response) -> Vec2 {
    Vec2::new(area.rect.width(), area.rect.height()) * area.ctx.zoom_factor()
}
