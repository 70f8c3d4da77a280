//! The camera, which orbits its focus.

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::args::Viewpoint;

const NEAR: f32 = 0.05;
const PIXELS_PER_TILE: f32 = 32.0;
/// How deep the flat view sees, in metres.
const FLAT_DEPTH: f32 = 400.0;

#[derive(Clone, Copy)]
pub struct Camera {
    pub viewpoint: Viewpoint,
    pub eye: Vec3,
    pub focus: Vec3,
    /// Vertical, in degrees.
    pub fov: f32,
}

impl Camera {
    /// A good view of someone standing at `feet`.
    pub fn new(viewpoint: Viewpoint, feet: Vec3) -> Camera {
        let pitched =
            |degrees: f32, metres: f32| Vec3::new(0.0, degrees.to_radians().sin(), degrees.to_radians().cos()) * metres;
        let (focus, back, fov) = match viewpoint {
            Viewpoint::Eye => (Vec3::new(0.0, 2.2, 0.0), Vec3::new(2.4, -0.5, 7.6), 55.0),
            Viewpoint::Ro => (Vec3::Y, pitched(50.0, 70.0), 15.0),
            Viewpoint::Tiles => (Vec3::ZERO, pitched(55.0, 100.0), 15.0),
        };
        Camera { viewpoint, eye: feet + focus + back, focus: feet + focus, fov }
    }

    pub fn forward(&self) -> Vec3 {
        (self.focus - self.eye).normalize_or(Vec3::NEG_Z)
    }

    /// The way it faces, along the ground.
    pub fn heading(&self) -> Vec3 {
        self.forward().with_y(0.0).normalize_or(Vec3::NEG_Z)
    }

    pub fn view(&self) -> Mat4 {
        look_at_mat4(self.eye, self.focus, if self.forward().y.abs() > 0.99999 { Vec3::NEG_Z } else { Vec3::Y })
    }

    /// With reversed Z, which keeps depth precise to the horizon. `size` is in logical pixels.
    pub fn projection(&self, size: Vec2) -> Mat4 {
        if self.viewpoint == Viewpoint::Tiles {
            let half = size / PIXELS_PER_TILE / 2.0;
            return directx::orthographic(-half.x, half.x, -half.y, half.y, FLAT_DEPTH, 0.0);
        }
        directx::perspective_infinite_reverse(self.fov.to_radians(), size.x / size.y, NEAR)
    }

    /// Where the flat view's top left corner lies on its map, in logical pixels.
    pub fn scroll(&self, size: Vec2) -> Vec2 {
        if self.viewpoint != Viewpoint::Tiles {
            return Vec2::ZERO;
        }
        (self.focus.xz() * Vec2::new(1.0, -self.forward().y) * PIXELS_PER_TILE - size / 2.0).round()
    }

    /// The start and direction of the ray through a point of the view, both in logical pixels.
    pub fn ray(&self, point: Vec2, size: Vec2) -> (Vec3, Vec3) {
        let across = (point / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let unproject = (self.projection(size) * self.view()).inverse();
        let [near, far] = [1.0, 0.01].map(|depth| unproject.project_point3(across.extend(depth)));
        (near, (far - near).normalize_or(self.forward()))
    }

    /// Where a place shows in the view, in logical pixels; `None` behind the camera.
    pub fn project(&self, place: Vec3, size: Vec2) -> Option<Vec2> {
        let clip = self.projection(size) * self.view() * place.extend(1.0);
        (clip.w > NEAR).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size)
    }

    pub fn translate(&mut self, by: Vec3) {
        (self.eye, self.focus) = (self.eye + by, self.focus + by);
    }

    /// Turns by `radians` about the focus, and multiplies its distance by `zoom`. The flat view does neither.
    pub fn orbit(&mut self, radians: Vec2, zoom: f32) {
        if self.viewpoint == Viewpoint::Tiles {
            return;
        }
        let back = self.eye - self.focus;
        let yaw = back.x.atan2(back.z) - radians.x;
        let pitch = (back.y.atan2(back.xz().length()) + radians.y).clamp(-0.6, 1.55);
        let distance = (back.length() * zoom).clamp(1.0, 300.0);
        self.eye = self.focus + Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos()) * distance;
    }
}
