//! Lights the scene from mizzle's sky. Without that sky, it lights the effects from the scene.

mod dome;

use godot::classes::environment::{AmbientSource, FogMode, ReflectionSource};
use godot::classes::node::InternalMode;
use godot::classes::{Camera3D, DirectionalLight3D, Environment, WorldEnvironment};
use godot::prelude::*;
use mizzle::{Fog, View};

use crate::values;
use dome::Dome;

/// What it changes is put back afterwards, so that the scene is saved as its author made it.
#[derive(Default)]
pub struct Daylight {
    sun: Option<Gd<DirectionalLight3D>>,
    dome: Option<Dome>,
    originals: Vec<(Gd<Object>, &'static str, Variant)>,
    /// For a scene that has no sun, or no environment.
    added: Vec<Gd<Node>>,
}

impl Daylight {
    pub fn follow(&mut self, light: &mizzle::Environment, owner: &mut Node, camera: Option<Gd<Camera3D>>) {
        let Some(world) = owner.get_viewport().and_then(|viewport| viewport.find_world_3d()) else { return };
        if self.sun.as_ref().is_none_or(|sun| !sun.is_instance_valid() || !sun.is_inside_tree()) {
            self.sun = Some(sun_near(owner).unwrap_or_else(|| {
                let mut sun = self.add(DirectionalLight3D::new_alloc(), owner);
                sun.set_shadow(true);
                sun
            }));
        }
        if let Some(sun) = self.sun.clone() {
            let towards = Vector3::from_array(light.sun);
            let up = if towards.y.abs() < 0.999 { Vector3::UP } else { Vector3::BACK };
            let right = up.cross(towards).normalized();
            let basis = Basis::from_cols(right, towards.cross(right), towards);
            self.remember(sun.clone().upcast(), "transform");
            sun.clone().set_global_basis(basis);
            self.set(&sun, "light_color", values::color(light.sunlight));
        }

        let environment = camera.and_then(|camera| camera.get_environment()).or_else(|| world.get_environment());
        let environment = environment.unwrap_or_else(|| {
            let environment = Environment::new_gd();
            self.add(WorldEnvironment::new_alloc(), owner).set_environment(&environment);
            environment
        });
        let dome = self.dome.get_or_insert_with(Dome::new).follow(light);
        self.set(&environment, "sky", dome);
        self.set(&environment, "ambient_light_source", AmbientSource::SKY);
        self.set(&environment, "ambient_light_sky_contribution", 1.0);
        self.set(&environment, "reflected_light_source", ReflectionSource::SKY);
        self.set(&environment, "fog_enabled", true);
        self.set(&environment, "fog_mode", FogMode::EXPONENTIAL);
        self.set(&environment, "fog_light_color", values::color(light.fog_color));
        self.set(&environment, "fog_density", light.fog_density);
    }

    /// Until the next [`follow`](Self::follow).
    pub fn restore(&mut self) {
        for (mut object, name, value) in
            self.originals.drain(..).rev().filter(|(object, ..)| object.is_instance_valid())
        {
            object.set(name, &value);
        }
    }

    pub fn end(&mut self) {
        self.restore();
        self.sun = None;
        self.added.drain(..).filter(Gd::is_instance_valid).for_each(|mut node| node.queue_free());
    }

    fn add<T: Inherits<Node>>(&mut self, node: Gd<T>, owner: &mut Node) -> Gd<T> {
        let added = self.added.push_mut(node.clone().upcast());
        owner.add_child_ex(&*added).internal(InternalMode::BACK).done();
        node
    }

    fn remember(&mut self, object: Gd<Object>, name: &'static str) {
        let is_same = |known: &Gd<Object>| known.instance_id_unchecked() == object.instance_id();
        if !self.originals.iter().any(|(known, own, _)| is_same(known) && *own == name) {
            self.originals.push((object.clone(), name, object.get(name)));
        }
    }

    fn set<T: Inherits<Object>>(&mut self, object: &Gd<T>, name: &'static str, value: impl ToGodot) {
        let (mut object, value) = (object.clone().upcast::<Object>(), value.to_variant());
        // Setting some of these has the inspector start afresh, even for the same value.
        if object.get(name) != value {
            self.remember(object.clone(), name);
            object.set(name, &value);
        }
    }
}

/// The first in the same viewport.
fn sun_near(node: &Node) -> Option<Gd<DirectionalLight3D>> {
    let viewport = node.get_viewport()?;
    let found = viewport.find_children_ex("*").type_("DirectionalLight3D").owned(false).done();
    let mut suns = found.iter_shared().filter_map(|own| own.try_cast::<DirectionalLight3D>().ok());
    suns.find(|sun| {
        sun.is_visible_in_tree() && !sun.is_queued_for_deletion() && sun.get_viewport() == Some(viewport.clone())
    })
}

pub fn environment_of(camera: &Gd<Camera3D>) -> Option<Gd<Environment>> {
    camera.get_environment().or_else(|| camera.get_world_3d()?.get_environment())
}

pub fn light_from_scene(camera: &Gd<Camera3D>, view: &mut View) {
    let Some(environment) = environment_of(camera) else { return };
    let rgb = |Color { r, g, b, .. }: Color| [r, g, b];
    if environment.get_ambient_source() == AmbientSource::COLOR {
        let light = (environment.get_ambient_light_color().srgb_to_linear() * environment.get_ambient_light_energy())
            .linear_to_srgb();
        // Small things catch light from every side, and must still show after dark.
        view.ambient = rgb(light).map(|channel| (channel * 1.5 + 0.1).min(1.0));
    }
    let color = rgb(environment.get_fog_light_color());
    view.fog = environment.is_fog_enabled().then(|| match environment.get_fog_mode() {
        FogMode::DEPTH => Fog::linear(color, environment.get_fog_depth_begin(), environment.get_fog_depth_end()),
        _ => Fog::exponential(color, environment.get_fog_density()),
    });
}
