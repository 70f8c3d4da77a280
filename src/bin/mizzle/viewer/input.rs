//! The mouse and the keys, where no panel wants them.

pub mod handles;
mod pointing;

use clap::ValueEnum;
use egui::{Key, Response};
use glam::{Vec2, Vec3};

use super::studio::Studio;
use crate::args::{Hour, NamedHour, Viewpoint};
use crate::camera::Camera;
use crate::scene::Scene;
use pointing::ground_under;

pub const STEP: f64 = 1.0 / 60.0;
pub const HELP: &str = "Drag to orbit, scroll to zoom, W A S D to walk. Drag a ring to move it; with Shift, up and down. Click to play a one-shot there; right-click to aim it. H hides the panels. U mutes.";
/// Metres a second.
const WALK: f32 = 4.0;
const RUN: f32 = 20.0;
const RADIANS_PER_POINT: f32 = 0.006;
const ZOOM_PER_POINT: f32 = 0.003;
/// How far the camera stays above the ground, in metres.
const CLEARANCE: f32 = 0.3;

/// `area` is the part of the window that shows the scene.
pub fn mouse(area: &Response, studio: &mut Studio) {
    let scroll = if area.hovered() { area.ctx.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    let drag = Vec2::new(area.drag_delta().x, area.drag_delta().y);
    let scene = &mut studio.scene;
    if drag != Vec2::ZERO || scroll != 0.0 {
        scene.camera.orbit(drag * RADIANS_PER_POINT, (-scroll * ZOOM_PER_POINT).exp());
        scene.camera.eye.y = scene.camera.eye.y.max(scene.engine.ground_at(scene.camera.eye)[1] + CLEARANCE);
    }
    let pointer = area.interact_pointer_pos().filter(|_| area.clicked() || area.secondary_clicked());
    if let Some(spot) = pointer.and_then(|at| ground_under(at, 0.0, area, scene)) {
        match studio.zone_to_place.take() {
            Some((weather, radius)) => {
                studio.scene.sky.zones.push(mizzle::Zone::circle(weather, spot, radius));
                studio.scene.lay_zones();
            }
            None => studio.fire_at(spot, area.secondary_clicked()),
        }
    }
}

pub fn keys(context: &egui::Context, studio: &mut Studio) {
    if context.text_edit_focused() {
        return;
    }
    let input = context.input(Clone::clone);
    let pressed = input.events.iter().filter_map(|event| match event {
        egui::Event::Key { key, pressed: true, modifiers, .. } => Some((*key, *modifiers)),
        _ => None,
    });
    for (key, modifiers) in pressed {
        match key {
            _ if modifiers.command => command(key, modifiers.shift, studio),
            Key::E => studio.script.is_shown ^= true,
            Key::H => studio.panels_shown ^= true,
            Key::Space => studio.paused ^= true,
            Key::R => studio.restart(),
            Key::Period => studio.step(STEP),
            Key::Comma => studio.step(-STEP),
            Key::OpenBracket | Key::PageUp => studio.choose_neighbour(-1),
            Key::CloseBracket | Key::PageDown => studio.choose_neighbour(1),
            Key::C => set_viewpoint(next::<Viewpoint>(studio.scene.camera.viewpoint), &mut studio.scene),
            Key::T => {
                let named = if let Hour::Named(now) = studio.scene.sky.hour { next(now) } else { NamedHour::Day };
                studio.scene.sky.day_length = None;
                studio.scene.set_hour(Hour::Named(named));
            }
            Key::M => studio.set_motion(next(studio.scene.motion)),
            Key::V => studio.scene.drawing.evaluator = next(studio.scene.drawing.evaluator),
            Key::B => studio.scene.drawing.blending = next(studio.scene.drawing.blending),
            Key::U => studio.is_muted ^= true,
            Key::O => studio.scene.drawing.overdraw ^= true,
            Key::P => studio.capture.screenshot(),
            Key::G => studio.record(),
            _ => {}
        }
    }

    let held = |keys: [Key; 2]| f32::from(keys.iter().any(|&key| input.key_down(key)) && !input.modifiers.command);
    let ahead = studio.scene.camera.heading();
    let way = ahead * (held([Key::W, Key::ArrowUp]) - held([Key::S, Key::ArrowDown]))
        + ahead.cross(Vec3::Y) * (held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]));
    if let Some(way) = way.try_normalize() {
        studio.scene.stage.heading = way;
        studio.scene.walk(way * if input.modifiers.shift { RUN } else { WALK } * input.stable_dt.min(0.25));
        context.request_repaint();
    }
}

/// With Ctrl, or ⌘.
fn command(key: Key, with_shift: bool, studio: &mut Studio) {
    match key {
        _ if studio.script.has_draft() => {}
        Key::S => studio.save_weather(),
        Key::Z if !with_shift => studio.undo(),
        Key::Z | Key::Y => studio.redo(),
        _ => {}
    }
}

pub fn set_viewpoint(viewpoint: Viewpoint, scene: &mut Scene) {
    scene.camera = Camera::new(viewpoint, scene.floor_at(scene.origin));
}

fn next<T: ValueEnum + Copy + PartialEq>(now: T) -> T {
    T::value_variants().iter().cycle().skip_while(|&&choice| choice != now).nth(1).copied().unwrap_or(now)
}
