//! Brings the camera as near as it can be with all that the subject draws in view.

use glam::{Vec2, Vec3};
use mizzle::{Drawn, Primitives, Shape};

use super::Scene;
use crate::args::Viewpoint;
use crate::camera::Camera;

/// Degrees. From a little above, what lies on the ground shows too.
const PITCH: f32 = 20.0;
const FOV: f32 = 30.0;
/// The part of the view that is filled. The rest is for what happens between a dry run's steps.
const FILLED: f32 = 0.96;
/// What has less alpha may be cut off.
const FAINT: f32 = 0.02;
/// Metres from the eye to its focus.
const NEAREST_FOCUS: f32 = 1.0;

/// Two opposite sides of the view, pushed out until everything lies between them.
struct Wedge {
    across: Vec3,
    forward: Vec3,
    /// Of each side, against `forward`.
    slope: f32,
    reach: [f32; 2],
}

impl Scene {
    /// Returns false, and leaves the camera, if the subject has no bounds or draws nothing in the world.
    pub fn fit_camera(&mut self, fov: Option<f64>) -> bool {
        let info = self.engine.effect_info(&self.subject);
        let has_bounds = info.is_ok_and(|info| info.duration.is_some() || info.radius.is_some());
        if !has_bounds || self.camera.viewpoint == Viewpoint::Tiles {
            return false;
        }
        let usual = self.camera;
        if usual.viewpoint == Viewpoint::Eye {
            let (rise, back) = PITCH.to_radians().sin_cos();
            self.camera.eye = usual.focus + Vec3::new(0.0, rise, back) * usual.eye.distance(usual.focus);
            self.camera.fov = fov.map_or(FOV, |degrees| degrees as f32);
        }
        self.restart();
        let fitted = self.dry_run_framing();
        self.camera = fitted.unwrap_or(usual);
        self.restart();
        fitted.is_some()
    }

    fn dry_run_framing(&mut self) -> Option<Camera> {
        let forward = self.camera.forward();
        let right = forward.cross(Vec3::Y).normalize();
        let slope = (self.camera.fov.to_radians() / 2.0).tan() * FILLED;
        let size = self.logical_size();
        let mut sides = Wedge::new(right, forward, slope * size.x / size.y);
        let mut ends = Wedge::new(right.cross(forward), forward, slope);

        let mut room = Primitives::default();
        self.watch_through(&mut |frame| {
            for drawn in frame.evaluate(&mut room).filter(|drawn| drawn.space == "world" && drawn.alpha > FAINT) {
                for (centre, radius) in balls_around(&drawn) {
                    sides.take_in(centre, radius);
                    ends.take_in(centre, radius);
                }
            }
        });

        let eye = sides.middle() + ends.middle() + forward * sides.tip().min(ends.tip());
        let focus = eye + forward * (self.origin - eye).dot(forward).max(NEAREST_FOCUS);
        // To the centimetre, so that it can be typed again.
        let [eye, focus] = [eye, focus].map(|point| (point * 100.0).round() / 100.0);
        (eye.is_finite() && eye != focus).then_some(Camera { eye, focus, ..self.camera })
    }
}

impl Wedge {
    fn new(across: Vec3, forward: Vec3, slope: f32) -> Wedge {
        Wedge { across, forward, slope, reach: [f32::NEG_INFINITY; 2] }
    }

    fn take_in(&mut self, centre: Vec3, radius: f32) {
        for (reach, way) in self.reach.iter_mut().zip([self.across, -self.across]) {
            let outwards = way - self.forward * self.slope;
            *reach = reach.max(centre.dot(outwards) + radius * outwards.length());
        }
    }

    fn middle(&self) -> Vec3 {
        self.across * (self.reach[0] - self.reach[1]) / 2.0
    }

    /// How far along `forward` its sides meet.
    fn tip(&self) -> f32 {
        -(self.reach[0] + self.reach[1]) / (2.0 * self.slope)
    }
}

/// Their centres and radii.
fn balls_around(drawn: &Drawn) -> Vec<(Vec3, f32)> {
    let around = |points: &[[f32; 3]], radius| points.iter().map(|&point| (Vec3::from(point), radius)).collect();
    let is_bent = !drawn.points.is_empty();
    match drawn.shape {
        Shape::Line { width, .. } if is_bent => around(&drawn.points, width.unwrap_or(0.0) / 2.0),
        Shape::Line { from, to, width, .. } => around(&[from, to], width.unwrap_or(0.0) / 2.0),
        Shape::Mesh { pos, .. } => around(&[pos], drawn.reach),
        Shape::Quad { .. } if is_bent => around(&drawn.points, 0.0),
        Shape::Quad { pos, size, pivot, .. } => {
            let corner = Vec2::from(size).abs() * ((Vec2::from(pivot) - 0.5).abs() + 0.5);
            // A texture's corners are nearly always clear.
            around(&[pos], if drawn.texture.is_some() { corner.max_element() } else { corner.length() })
        }
        _ => Vec::new(),
    }
}
