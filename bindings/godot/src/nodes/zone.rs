//! A part of the map with a weather of its own.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mizzle::{Zone, ZoneId};

use super::weather::offer_weathers;
use crate::refused;
use crate::settings::is_editor;
use crate::world::{self, Shared};

/// Gives a part of a 3D scene a weather of its own, with a soft border.
///
/// It is a circle about the node, or a [member polygon], and reaches from the ground to the sky. It can move. From outside
/// it shows as a curtain of rain or a bank of fog, if the scene has a [MizzleWeather].
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct MizzleZone {
    /// The name of a weather or a climate.
    #[export]
    #[var(set = set_weather)]
    weather: GString,
    /// The radius of its circle.
    #[export(range = (0.1, 500.0, 0.1, or_greater, suffix = "m"))]
    #[var(set = set_radius)]
    #[init(val = 30.0)]
    radius: f32,
    /// From 3 to 64 corners, as X and Z from the node. It replaces the circle, and does not turn with the node.
    #[export]
    #[var(set = set_polygon)]
    polygon: PackedVector2Array,
    /// How far inwards from its edge it fades in. At 0 that is a fifth of its radius.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set = set_border)]
    border: f32,
    added: Option<(Shared, ZoneId)>,
    base: Base<Node3D>,
}

#[godot_api]
impl MizzleZone {
    #[func]
    fn set_weather(&mut self, weather: GString) {
        self.weather = weather;
        self.renew();
    }

    #[func]
    fn set_radius(&mut self, radius: f32) {
        self.radius = radius;
        self.renew();
    }

    #[func]
    fn set_polygon(&mut self, polygon: PackedVector2Array) {
        self.polygon = polygon;
        self.renew();
    }

    #[func]
    fn set_border(&mut self, border: f32) {
        self.border = border;
        self.renew();
    }

    #[func]
    fn _retry(&mut self) {
        self.renew();
    }
}

impl MizzleZone {
    fn remove(&mut self) {
        if let Some((world, id)) = self.added.take() {
            world.borrow_mut().engine.remove_zone(id, 0);
        }
    }

    fn renew(&mut self) {
        self.remove();
        let node = self.base().clone();
        refused::forget(&node.clone().upcast());
        let is_wanted = node.is_inside_tree() && node.is_visible_in_tree() && !self.weather.is_empty();
        let Some(world) = is_wanted.then(|| world::of(&node, false)).flatten() else { return };
        let mut zone = Zone::circle(self.weather.to_string(), node.get_global_position().to_array(), self.radius);
        zone.border = (self.border > 0.0).then_some(self.border);
        // A polygon has too few corners while it is being drawn.
        let corners = self.polygon.as_slice().iter().filter(|_| self.polygon.len() >= 3);
        zone.corners = corners.map(|corner| [corner.x, 0.0, corner.y]).collect();
        let added = world.borrow_mut().engine.add_zone(&zone, 0);
        self.added = added.map_err(|error| refused::report(&node.upcast(), error)).ok().map(|id| (world, id));
    }
}

#[godot_api]
impl INode3D for MizzleZone {
    fn on_notification(&mut self, what: Node3DNotification) {
        match (what, &self.added) {
            (Node3DNotification::ENTER_TREE | Node3DNotification::VISIBILITY_CHANGED, _) => {
                self.base_mut().set_notify_transform(true);
                self.renew();
            }
            (Node3DNotification::EXIT_TREE, _) => self.remove(),
            (Node3DNotification::TRANSFORM_CHANGED, Some((world, id))) => {
                world.borrow_mut().engine.move_zone(*id, self.base().get_global_position().to_array());
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "weather" && is_editor() {
            offer_weathers(property);
        }
    }
}
