//! Finds the viewports that show a world, and draws a frame for each.

mod views;

use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{Camera3D, RenderingServer, SubViewport, Viewport};
use godot::prelude::*;
use mizzle::{Engine, Light};

use crate::drawing::{Drawing, Resources, Stage};
use crate::log;
use crate::settings::is_editor;
use crate::world::Place;
use views::{surface_of, view_of_camera, view_of_canvas};

/// Each camera sees its own draws alone, on a visual layer past the twenty that a game can use. The editor has some.
const LAYERS: [u32; 12] = [20, 21, 22, 23, 31, 24, 25, 26, 27, 28, 29, 30];
const LAYERS_IN_EDITOR: usize = 5;

struct Shown {
    viewport: Gd<Viewport>,
    /// In 3D.
    camera: Option<Gd<Camera3D>>,
    drawing: Drawing,
}

#[derive(Default)]
pub struct Cameras {
    /// All in the tree, the outermost first.
    viewports: Vec<InstanceId>,
    /// By the ids of their views. The first is the main one.
    shown: Vec<Option<Shown>>,
    resources: Resources,
    has_warned: bool,
}

impl Cameras {
    pub fn look_at(&mut self, id: InstanceId) {
        let is_viewport = Gd::<Viewport>::try_from_instance_id(id).is_ok();
        if is_viewport && !self.viewports.contains(&id) {
            self.viewports.push(id);
        }
    }

    pub fn clear(&mut self) {
        self.shown.clear();
    }

    pub fn choose(&mut self, place: Place, engine: &mut Engine) {
        self.viewports.retain(|&id| id.lookup_validity());
        let all = self.viewports.iter().filter_map(|&id| Gd::<Viewport>::try_from_instance_id(id).ok());
        let mut wanted: Vec<Gd<Viewport>> = all.filter(|viewport| is_showing(viewport, place)).collect();
        for shown in &mut self.shown {
            shown.take_if(|own| !own.viewport.is_instance_valid() || !wanted.contains(&own.viewport));
        }
        wanted.retain(|viewport| self.shown.iter().flatten().all(|own| own.viewport != *viewport));
        self.shown.resize_with(if is_editor() { LAYERS_IN_EDITOR } else { LAYERS.len() }, || None);
        for viewport in wanted {
            let Some(id) = self.shown.iter().position(Option::is_none) else {
                if !std::mem::replace(&mut self.has_warned, true) {
                    log::error(format!("mizzle draws in at most {} viewports of one world", self.shown.len()));
                }
                break;
            };
            let stage = match place {
                Place::Spatial(scenario) => Stage::Scenario { scenario, layer: 1 << LAYERS[id] },
                Place::Canvas(_) => Stage::canvas_over(viewport.get_viewport_rid()),
            };
            self.shown[id] = Some(Shown { viewport, camera: None, drawing: Drawing::new(stage) });
        }
        if let Some(position) = self.main_position().filter(|_| place.is_2d()) {
            engine.set_listener(position.to_array(), [1.0, 0.0, 0.0]);
        }
    }

    fn main(&self) -> Option<&Shown> {
        self.shown.iter().flatten().find(|own| own.viewport.is_instance_valid())
    }

    pub fn main_camera(&self) -> Option<Gd<Camera3D>> {
        self.main().filter(|own| own.drawing.is_spatial())?.viewport.get_camera_3d()
    }

    /// In 2D, the middle of the view.
    pub fn main_position(&self) -> Option<Vector3> {
        let main = self.main()?;
        if main.drawing.is_spatial() {
            return Some(self.main_camera()?.get_camera_transform().origin);
        }
        Some(Vector3::from_array(view_of_canvas(&main.viewport)?.map?.centre))
    }

    /// The editor draws only when something has changed.
    pub fn ask_for_a_frame(&mut self) {
        self.shown.iter_mut().flatten().for_each(|own| own.drawing.touch());
    }

    /// Each view's draw calls, and how many of them wait for a shader.
    pub fn counts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.shown.iter().flatten().map(|own| own.drawing.counts())
    }

    /// Returns the lights that matter most to the main view.
    pub fn draw(&mut self, place: Place, engine: &mut Engine, most_lights: usize) -> Vec<Light> {
        let (mut server, mut lights) = (RenderingServer::singleton(), None);
        self.resources.begin_frame();
        for (id, shown) in self.shown.iter_mut().enumerate() {
            let Some(shown) = shown.as_mut().filter(|own| own.viewport.is_instance_valid()) else { continue };
            if !place.is_2d() {
                shown.follow_camera(1 << LAYERS[id], &mut server);
            }
            let view = match &shown.camera {
                Some(camera) => Some(view_of_camera(camera, &shown.viewport, engine)),
                None => view_of_canvas(&shown.viewport).filter(|_| place.is_2d()),
            };
            let Some(mut view) = view else { continue };
            (view.id, view.draws_lights) = (id as u8, false);
            let surface = surface_of(&shown.viewport, shown.camera.as_ref());
            let (frame, eye) = (engine.frame(&view), shown.camera.as_ref().map(|camera| camera.get_camera_transform()));
            let parent = shown.viewport.get_viewport_rid();
            shown.drawing.draw(&frame, surface, (eye.unwrap_or_default().origin, parent), &mut self.resources);
            lights.get_or_insert_with(|| frame.lights(most_lights).collect());
        }
        lights.unwrap_or_default()
    }
}

impl Shown {
    /// The server's camera is told, and the node's own mask is left as it is.
    fn follow_camera(&mut self, layer: u32, server: &mut RenderingServer) {
        let camera = self.viewport.get_camera_3d();
        if self.camera.as_ref().is_some_and(|old| old.is_instance_valid() && Some(old) != camera.as_ref()) {
            self.release_camera();
        }
        self.camera = camera;
        if let Some(camera) = &self.camera {
            let others = if is_editor() { &LAYERS[..LAYERS_IN_EDITOR] } else { &LAYERS };
            let mask = others.iter().fold(camera.get_cull_mask(), |mask, other| mask & !(1 << other));
            server.camera_set_cull_mask(camera.get_camera_rid(), mask | layer);
        }
    }

    fn release_camera(&mut self) {
        if let Some(camera) = self.camera.take().filter(Gd::is_instance_valid) {
            RenderingServer::singleton().camera_set_cull_mask(camera.get_camera_rid(), camera.get_cull_mask());
        }
    }
}

impl Drop for Shown {
    fn drop(&mut self) {
        self.release_camera();
    }
}

fn is_showing(viewport: &Gd<Viewport>, place: Place) -> bool {
    let inner = viewport.clone().try_cast::<SubViewport>().ok();
    viewport.is_inside_tree()
        && inner.is_none_or(|inner| inner.get_update_mode() != UpdateMode::DISABLED)
        && (place.is_2d() || (!viewport.is_3d_disabled() && viewport.get_camera_3d().is_some()))
        && place.shows_in(viewport)
}
