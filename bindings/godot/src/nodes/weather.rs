//! The weather, the sky and the clock.

use godot::classes::CanvasItem;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use mizzle::{Engine, Handle};

use super::params::{self, Params};
use crate::daylight::Daylight;
use crate::settings::is_editor;
use crate::world::{self, Shared, World};
use crate::{log, pack, refused, values};

/// Seconds of a day, while the hour is held.
const USUAL_DAY: f64 = 1440.0;
/// Seconds that the weather has already lasted when the node enters the tree, so that the ground is wet or white.
const HEAD_START: f64 = 30.0;

/// Gives a scene its weather, its sky and its time of day.
///
/// Add one to a scene and pick a [member weather]. In 3D, the level's meshes keep the rain out, and the sky drives the
/// scene's [DirectionalLight3D] and [Environment]. Put a mesh in the group `mizzle_ignore` to have the weather pass through
/// it, or in `mizzle_water` to make it water. Under a [Node2D], it is the weather of a 2D game that is seen from above.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct MizzleWeather {
    /// The name of a weather such as `storm`, or of a climate such as `temperate`, in which the weather changes by itself.
    #[export]
    #[var(set = set_weather)]
    weather: GString,
    /// How long a change of [member weather] takes, in seconds.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = 3.0)]
    fade: f64,
    /// How strong the weather is.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    intensity: f32,
    /// The time of day, from 0 to 24. It moves on by itself if there is a [member day_length].
    #[export(range = (0.0, 24.0, 0.01))]
    #[var(set = set_hour)]
    #[init(val = 10.0)]
    hour: f64,
    /// How long a day takes, in seconds. At 0, and in the editor, the [member hour] stays as it is.
    #[export(range = (0.0, 3600.0, 1.0, or_greater, suffix = "s"))]
    #[var(set = set_day_length)]
    day_length: f64,
    /// Whether mizzle draws the sky, and drives the scene's sun, ambient light and fog. Turn it off to keep your own.
    #[export]
    #[init(val = true)]
    sky: bool,
    /// Whether the weather also wets the ground, lays snow and hazes the air.
    #[export]
    #[init(val = true)]
    atmosphere: bool,
    /// The player, about whom the weather gathers and by whom it judges what is indoors. By default that is the camera.
    #[export]
    follow: NodePath,
    params: Params,
    /// While it is in the tree.
    joined: Option<Shared>,
    /// The same, while it is in charge there.
    world: Option<Shared>,
    /// The sky and the atmosphere.
    companions: [Option<Handle>; 2],
    daylight: Daylight,
    has_started: bool,
    base: Base<Node>,
}

#[godot_api]
impl MizzleWeather {
    /// A weather's script has called `fx:event`, as `thunder` does for each strike. Its data's `pos` is a global position.
    #[signal]
    fn event(name: StringName, data: Variant);

    /// The largest number that any effect has set under this name with `fx:signal`, such as `wetness` or `flash`, or 0.
    #[func]
    fn get_value(&self, name: GString) -> f64 {
        self.ask(|world| world.engine.signal(&name.to_string()))
    }

    /// The wind's velocity, with its gusts.
    #[func]
    fn get_wind(&self) -> Vector3 {
        self.ask(|world| Vector3::from_array(world.engine.wind()))
    }

    /// From 0 in the open to 1 in a closed room.
    #[func]
    fn get_indoors(&self, position: Vector3) -> f32 {
        self.ask(|world| world.engine.indoors(position.to_array()))
    }

    /// Seconds since the first midnight. Save it with the seed that you gave to [method synchronize].
    #[func]
    fn get_world_time(&self) -> f64 {
        self.ask(|world| world.engine.world_time())
    }

    /// Gives every player who passes the same two numbers the same weather, lightning and lying snow.
    #[func]
    fn synchronize(&mut self, seed: i64, world_time: f64) {
        self.ask(|world| world.engine.synchronize(seed as u64, world_time, None));
    }

    /// Loads an effect or a weather and builds its shaders, so that its first play causes no hitch.
    #[func]
    fn preload_effect(&mut self, name: GString) {
        if let Some(Err(error)) = self.ask(|world| Some(world.engine.preload(&name.to_string()))) {
            log::node_error(&self.base(), error);
        }
    }

    /// The `instances`, `particles`, `draw_calls` and `shaders_pending` of the worlds that [param node]'s viewport shows.
    #[func]
    fn get_stats(node: Gd<Node>) -> VarDictionary {
        let mut sums = [0; 4];
        for world in [false, true].into_iter().filter_map(|is_2d| world::existing(&node, is_2d)) {
            let World { engine, cameras, .. } = &*world.borrow();
            let effects = engine.stats().map(|own| [own.instances, own.particles as usize, 0, 0]);
            for counts in effects.chain(cameras.counts().map(|(draws, pending)| [0, 0, draws, pending])) {
                sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count as i64);
            }
        }
        let mut stats = VarDictionary::new();
        for (name, sum) in ["instances", "particles", "draw_calls", "shaders_pending"].into_iter().zip(sums) {
            stats.set(name, sum);
        }
        stats
    }

    #[func]
    fn set_weather(&mut self, weather: GString) {
        if !std::mem::replace(&mut self.weather, weather).is_empty() {
            self.params.clear();
        }
        self.base_mut().notify_property_list_changed();
        self.play_weather(if self.has_started { self.fade } else { 0.0 });
    }

    #[func]
    fn set_hour(&mut self, hour: f64) {
        self.hour = if hour.is_finite() { hour.rem_euclid(24.0) } else { self.hour };
        self.set_clock();
    }

    #[func]
    fn set_day_length(&mut self, seconds: f64) {
        self.day_length = seconds;
        self.set_clock();
    }

    #[func]
    fn _retry(&mut self) {
        self.play_weather(self.fade);
    }

    #[func]
    fn _follow_reload(&mut self) {
        if self.params.differ_from(&params::declared_by(&self.weather, true)) {
            self.base_mut().notify_property_list_changed();
        }
    }
}

impl MizzleWeather {
    fn ask<R: Default>(&self, ask: impl FnOnce(&mut World) -> R) -> R {
        self.world.as_ref().map(|world| ask(&mut world.borrow_mut())).unwrap_or_default()
    }

    fn is_clock_running(&self) -> bool {
        self.day_length > 0.0 && !is_editor()
    }

    fn set_clock(&self) {
        self.ask(|World { engine, .. }| {
            engine.hold_hour((!self.is_clock_running()).then_some(self.hour));
            if self.is_clock_running() {
                let day = f64::from(engine.day());
                engine.set_day_length(self.day_length);
                engine.set_world_time((day + self.hour / 24.0) * engine.day_length());
            } else {
                engine.set_day_length(USUAL_DAY);
            }
        });
    }

    fn play_weather(&self, fade: f64) {
        refused::forget(&self.base());
        self.ask(|World { engine, .. }| {
            engine.instance(Handle::WEATHER).reset_params();
            if self.weather.is_empty() {
                return engine.clear_weather(fade);
            }
            match engine.set_weather(&self.weather.to_string(), fade) {
                Ok(()) => self.params.apply(None, engine, Handle::WEATHER, &self.base()),
                Err(error) => refused::report(&self.base(), error),
            }
        });
    }

    fn enter(&mut self) {
        let node = self.base().clone();
        let is_2d = node.get_parent().is_some_and(|parent| parent.try_cast::<CanvasItem>().is_ok());
        let Some(shared) = world::of(&node, is_2d) else { return };
        // The newest takes over, as when one scene enters the tree before another has left it.
        let earlier = shared.borrow().weathers.last().copied();
        if let Some(mut earlier) = earlier.and_then(|id| Gd::<Self>::try_from_instance_id(id).ok()) {
            earlier.bind_mut().step_down();
        }
        shared.borrow_mut().weathers.push(node.instance_id());
        self.joined = Some(shared);
        self.take_charge();
    }

    fn take_charge(&mut self) {
        (self.world, self.has_started) = (self.joined.clone(), false);
        self.ask(|world| {
            world.owners.insert(Handle::WEATHER, self.base().instance_id());
            world.is_stale = true;
        });
        self.set_clock();
        self.play_weather(0.0);
        self.follow_pause();
    }

    fn step_down(&mut self) {
        self.ask(|world| {
            self.companions.iter().flatten().for_each(|&handle| world.engine.instance(handle).kill());
            world.engine.instance(Handle::WEATHER).reset_params().kill();
            world.owners.remove(&Handle::WEATHER);
        });
        (self.world, self.companions) = Default::default();
        self.daylight.end();
    }

    fn leave(&mut self) {
        let (Some(shared), own) = (self.joined.take(), self.base().instance_id()) else { return };
        let was_in_charge = self.world.is_some();
        self.step_down();
        shared.borrow_mut().weathers.retain(|id| *id != own);
        let next = shared.borrow().weathers.last().copied().filter(|_| was_in_charge);
        if let Some(mut next) = next.and_then(|id| Gd::<Self>::try_from_instance_id(id).ok()) {
            next.bind_mut().take_charge();
        }
    }

    pub(super) fn steer(&mut self) {
        let Some(shared) = self.world.clone() else { return };
        let world = &mut *shared.borrow_mut();
        let wanted = [self.sky && !world.place.is_2d(), self.atmosphere];
        for ((name, handle), is_wanted) in ["sky", "atmosphere"].into_iter().zip(&mut self.companions).zip(wanted) {
            follow_switch(name, handle, is_wanted, &mut world.engine);
        }
        self.place(world);
    }

    pub(super) fn light_scene(&mut self) {
        if self.is_clock_running() {
            self.hour = self.ask(|world| world.engine.hour());
        }
        let has_sky = self.companions[0].is_some();
        let (light, camera) =
            self.ask(|world| (world.engine.environment().filter(|_| has_sky), world.cameras.main_camera()));
        let (mut daylight, mut node) = (std::mem::take(&mut self.daylight), self.base().clone());
        let released = self.base_mut();
        match light {
            Some(light) => daylight.follow(&light, &mut node, camera),
            None => daylight.end(),
        }
        drop(released);
        self.daylight = daylight;
    }

    fn place(&mut self, World { engine, cameras, place, .. }: &mut World) {
        let followed = (!self.follow.is_empty()).then(|| self.base().get_node_or_null(&self.follow)).flatten();
        let position = followed.filter(|node| node.is_inside_tree()).map(|node| node.get("global_position"));
        let flat = |Vector2 { x, y }| Vector3::new(x, y, 0.0);
        let followed = position.and_then(|own| own.try_to().ok().or_else(|| own.try_to().ok().map(flat)));
        let under = |eye: Vector3| if place.is_2d() { eye.to_array() } else { engine.surface_below(eye.to_array()) };
        let Some(origin) = followed.map(|own: Vector3| own.to_array()).or_else(|| cameras.main_position().map(under))
        else {
            return;
        };
        let mut weather = engine.instance(Handle::WEATHER);
        weather.set_origin(origin).set_intensity(self.intensity);
        if !std::mem::replace(&mut self.has_started, true) {
            weather.teleport(origin).skip(HEAD_START);
            if let Some(back) = cameras.main_camera().map(|camera| camera.get_camera_transform().basis.col_c()) {
                weather.set_forward([-back.x, 0.0, -back.z]);
            }
            self.companions.iter().flatten().for_each(|&handle| _ = engine.instance(handle).skip(HEAD_START));
        }
    }

    fn follow_pause(&self) {
        let speed = if self.base().can_process() { 1.0 } else { 0.0 };
        let handles = self.companions.into_iter().flatten().chain([Handle::WEATHER]);
        self.ask(|world| handles.for_each(|handle| _ = world.engine.instance(handle).set_speed(speed)));
    }
}

fn follow_switch(effect: &str, handle: &mut Option<Handle>, is_on: bool, engine: &mut Engine) {
    match (*handle, is_on) {
        (None, true) => *handle = engine.play(effect).ok(),
        (Some(playing), false) => {
            engine.instance(playing).kill();
            *handle = None;
        }
        _ => {}
    }
}

#[godot_api]
impl INode for MizzleWeather {
    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as Told;
        match what {
            Told::ENTER_TREE => self.enter(),
            Told::EXIT_TREE => self.leave(),
            Told::PAUSED | Told::UNPAUSED | Told::ENABLED | Told::DISABLED if self.world.is_some() => {
                self.follow_pause()
            }
            Told::EDITOR_PRE_SAVE => self.daylight.restore(),
            _ => {}
        }
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.params.list(params::declared_by(&self.weather, true))
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "weather" && is_editor() {
            offer_weathers(property);
        }
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.params.get(&params::name_in(&property)?).or_else(|| self.on_property_get_revert(property))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(name) = params::name_in(&property) else { return false };
        self.params.set(name.clone(), value);
        self.ask(|world| self.params.apply(Some(&name), &mut world.engine, Handle::WEATHER, &self.base()));
        true
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        params::default_of(&params::name_in(&property)?, &params::declared_by(&self.weather, true))
    }
}

/// Any effect can be the weather.
pub(super) fn offer_weathers(property: &mut PropertyInfo) {
    pack::with_catalogue(|engine| {
        values::offer(property, engine.weathers().chain(engine.climates()).chain(engine.effects()));
    });
}
