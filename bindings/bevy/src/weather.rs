//! The weather, the sky and the clock.

use std::collections::BTreeMap;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use mizzle::{Engine, Handle, Value};

use crate::MizzleSystems;
use crate::cameras::Cameras;
use crate::engine::{self, Mizzle, report_for};
use crate::params::{self, IntoParam, Params};
use crate::space::{Space, group_of};

/// Seconds of a day, while the hour is held.
const USUAL_DAY: f64 = 1440.0;
/// Seconds that a new weather has already lasted, so that the ground is wet or white.
const HEAD_START: f64 = 30.0;

/// Gives the world its weather, its sky and its time of day. If there are several, the newest is in charge.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct MizzleWeather {
    /// The name of a weather such as `storm`, or of a climate such as `temperate`. An empty one is no weather.
    pub name: String,
    /// How long a change of name takes, in seconds. 3 by default.
    pub fade: f64,
    /// How strong the weather is. 1 by default.
    pub intensity: f32,
    /// The time of day, from 0 to 24. It is 10 by default, and moves on by itself if there is a `day_length`.
    pub hour: f64,
    /// How long a day takes, in seconds. With none, as by default, the hour stays as it is.
    pub day_length: Option<f64>,
    /// Whether mizzle draws the sky, and drives the sun, the ambient light and the fog. There is none in 2D.
    pub sky: bool,
    /// Whether the weather also wets the ground, lays snow and hazes the air.
    pub atmosphere: bool,
    /// The player, about whom the weather gathers and by whom it judges what is indoors. By default that is the camera.
    #[entities]
    pub follow: Option<Entity>,
    /// Values for the params of whichever layers have them.
    #[reflect(ignore)]
    pub params: BTreeMap<String, Value>,
}

impl Default for MizzleWeather {
    fn default() -> Self {
        MizzleWeather::new("")
    }
}

impl MizzleWeather {
    /// With a sky and an atmosphere.
    pub fn new(name: impl Into<String>) -> Self {
        MizzleWeather {
            name: name.into(),
            fade: 3.0,
            intensity: 1.0,
            hour: 10.0,
            day_length: None,
            sky: true,
            atmosphere: true,
            follow: None,
            params: Params::new(),
        }
    }

    /// At this time of day.
    pub fn at_hour(self, hour: f64) -> Self {
        MizzleWeather { hour, ..self }
    }

    /// With a param set.
    pub fn with_param(mut self, name: impl Into<String>, value: impl IntoParam) -> Self {
        self.set_param(name, value);
        self
    }

    /// Sets a param in every layer that has it.
    pub fn set_param(&mut self, name: impl Into<String>, value: impl IntoParam) {
        self.params.insert(name.into(), value.into_param());
    }
}

/// What the engine has been told of the weather that is in charge.
#[derive(Resource, Default)]
pub(crate) struct Playing {
    name: Option<String>,
    /// The engine's count of reloads when the name was refused, since the next may mend it.
    failed_at: Option<u64>,
    /// The hour, and the length of a day.
    clock: Option<(f64, Option<f64>)>,
    params: Params,
    pub sky: Option<Handle>,
    atmosphere: Option<Handle>,
    has_started: bool,
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<MizzleWeather>().init_resource::<Playing>().add_systems(
        PostUpdate,
        (
            (choose, steer).chain().in_set(MizzleSystems::Steer),
            read_clock.in_set(MizzleSystems::Update).after(engine::update),
        ),
    );
}

fn choose(mut mizzle: ResMut<Mizzle>, mut playing: ResMut<Playing>, weathers: Query<(Entity, Ref<MizzleWeather>)>) {
    let current = mizzle.owners.get(&Handle::WEATHER).copied();
    let added = weathers.iter().filter(|(_, weather)| weather.is_added()).last();
    let chosen =
        added.or_else(|| weathers.get(current?).ok()).or_else(|| weathers.iter().last()).map(|(entity, _)| entity);
    if chosen == current {
        return;
    }
    if mizzle.owners.remove(&Handle::WEATHER).is_some() {
        let Playing { sky, atmosphere, .. } = std::mem::take(&mut *playing);
        mizzle.instance(Handle::WEATHER).reset_params().kill();
        sky.into_iter().chain(atmosphere).for_each(|handle| mizzle.instance(handle).kill());
    }
    mizzle.owners.extend(chosen.map(|entity| (Handle::WEATHER, entity)));
}

fn steer(
    mut mizzle: ResMut<Mizzle>,
    mut playing: ResMut<Playing>,
    cameras: Res<Cameras>,
    weathers: Query<(&MizzleWeather, &InheritedVisibility, Option<&RenderLayers>)>,
    transforms: Query<&GlobalTransform>,
) {
    let Some(&entity) = mizzle.owners.get(&Handle::WEATHER) else { return };
    let Ok((weather, visibility, layers)) = weathers.get(entity) else { return };
    let (space, engine, playing) = (mizzle.space, &mut mizzle.engine, &mut *playing);
    playing.follow_clock(weather, engine);
    playing.follow_name(weather, entity, engine);
    params::apply(&weather.params, &mut playing.params, &mut engine.instance(Handle::WEATHER), entity);
    switch("sky", &mut playing.sky, weather.sky && space == Space::Spatial, engine);
    switch("atmosphere", &mut playing.atmosphere, weather.atmosphere, engine);

    let group = group_of(layers);
    let handles = [playing.sky, playing.atmosphere, Some(Handle::WEATHER)].into_iter().flatten();
    for handle in handles.clone() {
        engine.instance(handle).set_visible(visibility.get() && group.is_some()).set_group(group.unwrap_or(0));
    }

    let camera = cameras.main().and_then(|camera| transforms.get(camera).ok());
    let followed = weather.follow.and_then(|entity| transforms.get(entity).ok());
    let under_camera = camera.map(|camera| engine.surface_below(space.to_engine(camera.translation())));
    let origin = followed.map(|own| space.to_engine(own.translation())).or(under_camera).unwrap_or_default();
    engine.instance(Handle::WEATHER).set_origin(origin).set_intensity(weather.intensity);
    if !std::mem::replace(&mut playing.has_started, true) {
        let forward = camera.filter(|_| space == Space::Spatial).map_or(Vec3::NEG_Z, |camera| *camera.forward());
        engine.instance(Handle::WEATHER).teleport(origin).set_forward([forward.x, 0.0, forward.z]);
        handles.for_each(|handle| _ = engine.instance(handle).skip(HEAD_START));
    }
}

impl Playing {
    fn follow_clock(&mut self, weather: &MizzleWeather, engine: &mut Engine) {
        let clock = (weather.hour, weather.day_length);
        if !weather.hour.is_finite() || self.clock.replace(clock) == Some(clock) {
            return;
        }
        let (hour, day) = (weather.hour.rem_euclid(24.0), f64::from(engine.day()));
        let running = weather.day_length.filter(|length| *length > 0.0);
        engine.hold_hour(running.is_none().then_some(hour));
        engine.set_day_length(running.unwrap_or(USUAL_DAY));
        if running.is_some() {
            engine.set_world_time((day + hour / 24.0) * engine.day_length());
        }
    }

    fn follow_name(&mut self, weather: &MizzleWeather, entity: Entity, engine: &mut Engine) {
        let may_be_mended = self.failed_at.is_some_and(|reloads| reloads != engine.reloads());
        if self.name.as_ref() == Some(&weather.name) && !may_be_mended {
            return;
        }
        (self.name, self.failed_at) = (Some(weather.name.clone()), None);
        let fade = if self.has_started { weather.fade } else { 0.0 };
        if weather.name.is_empty() {
            engine.clear_weather(fade);
        } else if let Err(error) = engine.set_weather(&weather.name, fade) {
            self.failed_at = Some(engine.reloads());
            report_for(entity, error);
        }
    }
}

fn switch(effect: &str, handle: &mut Option<Handle>, is_on: bool, engine: &mut Engine) {
    if let Some(unwanted) = handle.take_if(|handle| !is_on || !engine.is_playing(*handle)) {
        engine.instance(unwanted).kill();
    }
    if is_on && handle.is_none() {
        *handle = engine.play(effect).ok();
    }
}

fn read_clock(mizzle: Res<Mizzle>, mut playing: ResMut<Playing>, mut weathers: Query<&mut MizzleWeather>) {
    let in_charge = mizzle.owners.get(&Handle::WEATHER).and_then(|&entity| weathers.get_mut(entity).ok());
    if let Some(mut weather) = in_charge.filter(|weather| weather.day_length.is_some()) {
        weather.hour = mizzle.hour();
        playing.clock = Some((weather.hour, weather.day_length));
    }
}
