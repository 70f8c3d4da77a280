//! What a viewport and its camera are to mizzle.

use godot::classes::environment::ToneMapper;
use godot::classes::{Camera3D, RenderingServer, SubViewport, Viewport};
use godot::prelude::*;
use mizzle::godot::Surface;
use mizzle::{Engine, Map, View};

use crate::{daylight, values};

/// With no camera, it is 2D.
pub fn surface_of(viewport: &Gd<Viewport>, camera: Option<&Gd<Camera3D>>) -> Surface {
    let method = RenderingServer::singleton().get_current_rendering_method();
    let (is_linear, is_mobile) = (method != "gl_compatibility", method == "mobile");
    let Some(camera) = camera else { return Surface::Canvas { is_linear: is_linear && viewport.is_using_hdr_2d() } };
    // Mobile and Compatibility make room for bright colours in buffers that end at 1.
    let headroom = match daylight::environment_of(camera).filter(|_| !is_linear) {
        Some(own) if own.get_tonemapper() != ToneMapper::LINEAR || own.get_tonemap_exposure() != 1.0 => None,
        _ if viewport.is_using_hdr_2d() => Some(1.0),
        Some(own) if own.is_glow_enabled() && !viewport.has_transparent_background() => Some(4.0),
        _ if is_mobile => Some(2.0),
        _ => Some(1.0),
    };
    Surface::Spatial { is_linear, headroom }
}

/// In the target's pixels, and how many of those make one of the game's.
fn size_of(viewport: &Gd<Viewport>) -> (Vector2, f32) {
    let stretch = viewport.get_stretch_transform().scale();
    match viewport.clone().try_cast::<SubViewport>() {
        Ok(inner) => (inner.get_size().to_vector2(), stretch.y),
        Err(_) => ((viewport.get_visible_rect().size * stretch).round(), stretch.y),
    }
}

pub fn view_of_camera(camera: &Gd<Camera3D>, viewport: &Gd<Viewport>, engine: &mut Engine) -> View {
    let ((size, stretch), scale) = (size_of(viewport), viewport.get_scaling_3d_scale());
    // Godot's depth buffer runs from 1 at the near plane to 0 at the far one.
    let projection = camera.get_camera_projection().cols.map(|own| [own.x, own.y, (own.w - own.z) / 2.0, own.w]);
    let to_camera = values::columns(camera.get_camera_transform().affine_inverse());
    let mut view = View::new(to_camera, projection, (size * scale).to_array().map(|side| side as u32));
    view.scale_factor = stretch * scale;
    if engine.environment().is_none() {
        daylight::light_from_scene(camera, &mut view);
    }
    view
}

pub fn view_of_canvas(viewport: &Gd<Viewport>) -> Option<View> {
    let (size, stretch) = size_of(viewport);
    let to_pixels =
        viewport.get_stretch_transform() * viewport.get_global_canvas_transform() * viewport.get_canvas_transform();
    let scale = Some(to_pixels.determinant().abs().sqrt()).filter(|scale| scale.is_normal())?;
    let centre = to_pixels.affine_inverse() * (size / 2.0);
    let mut map = Map::new([centre.x, centre.y, 0.0], crate::settings::pixels_per_metre());
    map.zoom = scale / stretch;
    let mut view = View::of_map(map, size.to_array().map(|side| side as u32));
    view.scale_factor = stretch;
    view.map_transform = [to_pixels.a, to_pixels.b].map(|axis| (axis / scale).to_array());
    Some(view)
}
